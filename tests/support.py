"""Sentences made by rule, so that tests need no corpus."""

import random

import numpy as np

from probing.corpus.conll import write_conllu
from probing.corpus.graph import Graph

TINY_BERT = "google/bert_uncased_L-2_H-128_A-2"

_WORDS = {
    ("DET", "DT"): ["the", "a", "every", "that"],
    ("ADJ", "JJ"): ["small", "old", "quiet", "green", "clever"],
    ("NOUN", "NN"): ["owl", "baker", "river", "lamp", "child", "garden"],
    ("NOUN", "NNS"): ["owls", "bakers", "boats", "stones"],
    ("PROPN", "NNP"): ["Maria", "Paris", "Oscar"],
    ("VERB", "VBD"): ["saw", "followed", "painted", "found"],
    ("ADP", "IN"): ["near", "under", "with", "behind"],
    ("PUNCT", "."): ["."],
}


def toy_sentence(rng, name=""):
    """Subject, verb, object and a few prepositional phrases, with their UD tree."""
    rows = []

    def word(upos, xpos):
        rows.append({"form": rng.choice(_WORDS[upos, xpos]), "upos": upos, "xpos": xpos})
        return len(rows)

    def attach(dependent, head, label):
        rows[dependent - 1].update(head=head, label=label)

    def noun_phrase():
        if rng.random() < 0.2:
            return word("PROPN", "NNP")
        before = [(word("DET", "DT"), "det")]
        before += [(word("ADJ", "JJ"), "amod") for _ in range(rng.randrange(3))]
        noun = word("NOUN", rng.choice(["NN", "NNS"]))
        for dependent, label in before:
            attach(dependent, noun, label)
        return noun

    subject = noun_phrase()
    verb = word("VERB", "VBD")
    attach(verb, 0, "root")
    attach(subject, verb, "nsubj")
    attach(noun_phrase(), verb, "obj")
    for _ in range(rng.randrange(2)):
        preposition = word("ADP", "IN")
        noun = noun_phrase()
        attach(preposition, noun, "case")
        attach(noun, verb, "obl")
    attach(word("PUNCT", "."), verb, "punct")
    columns = ([row[key] for row in rows] for key in ("form", "head", "label", "upos", "xpos"))
    return Graph.from_heads(*columns, id=name)


def toy_graphs(count, seed=0):
    rng = random.Random(seed)
    return [toy_sentence(rng, f"toy-{number}") for number in range(count)]


def toy_conllu(count, seed=0):
    return "".join(map(write_conllu, toy_graphs(count, seed)))


def random_tree(rng, length):
    """Any shape of tree, over the words w0, w1, ..."""
    order = rng.sample(range(length), length)
    heads = [0] * length
    for place, word in enumerate(order[1:], start=1):
        heads[word] = rng.choice(order[:place]) + 1
    return Graph.from_heads([f"w{index}" for index in range(length)], heads)


def exact_embedding(tree, width):
    """One axis for each edge: squared distances are tree distances, and squared norms depths."""
    head_of = {edge.dependent: edge.head for edge in tree.edges}
    points = np.zeros((len(tree.nodes), width))
    for word in range(len(tree.nodes)):
        node = word
        while node in head_of:
            points[word, node], node = 1, head_of[node]
    return points
