import json

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing.corpus.formats import read_graphs
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.exports.files import sentence_contents
from probing.sentence.corrections import (
    Attachment,
    Tagging,
    attachments,
    corrected,
    corrections_between,
    with_attachments,
    with_head,
    with_label,
    with_tags,
)
from probing.sentence.relations import label_menu
from tests.sentence_support import NUMBERED, exact_analysis

WORDS = ["She", "saw", "men", "with", "hats"]
TREE = Graph.from_heads(WORDS, [2, 0, 2, 5, 2], ["nsubj", "root", "obj", "case", "obl"])
MENDED = Graph.from_heads(WORDS, [2, 0, 2, 5, 3], ["nsubj", "root", "obj", "case", "nmod"])


def test_a_new_head_and_label_change_the_score_and_not_the_probes_tree():
    given = exact_analysis(TREE, embedded=MENDED)
    tree = with_label(with_head(TREE, 4, 2), 4, "nmod")
    assert tree == MENDED
    after = corrected(given, corrections_between(TREE, tree))
    assert (given.view().uuas, after.view().uuas) == (0.75, 1.0)
    assert after.view().edges == given.view().edges
    assert (after.origin, after.corrected) == ("corrected", {4})


def test_a_correction_that_changes_nothing_is_none():
    given = exact_analysis(TREE)
    assert corrected(given, (Attachment(4, 1, "obl"),)) is given


def test_a_new_tag_is_in_every_export_and_what_went_with_the_old_one_is_not():
    [tree] = read_graphs(NUMBERED).graphs
    given = exact_analysis(tree)
    assert corrected(given, (), (Tagging(2, "NOUN"),)) is given
    after = corrected(given, (), (Tagging(2, "VERB"),))
    files, _ = sentence_contents(after.view(), ["conllu", "json", "tex", "svg"])
    for name in ("reference.conllu", "probe.conllu"):
        assert "3\towls\t_\tVERB\t_\t_\t" in files[name]
        assert "5\tMaria\tMaria\tPROPN\tNNP\tNumber=Sing\t" in files[name]
    assert "tree_origin = corrected" in files["reference.conllu"]
    assert json.loads(files["sentence.json"])["reference_tags"][2] == "VERB"
    assert "The tag of owls is changed to VERB" in files["tree.svg"]
    assert "changed)" not in files["tree.svg"]
    assert "NOUN" not in files["tree.svg"] + files["tree.tex"]


@pytest.mark.parametrize(
    ("tags", "edges"),
    [
        ({5: "SYM"}, 5),
        ({1: "PUNCT"}, 3),
        ({2: "PUNCT"}, 3),
        ({3: "PUNCT"}, 3),
        (dict.fromkeys(range(5), "PUNCT"), 0),
    ],
)
def test_a_change_of_punctuation_is_scored_as_its_exported_tree_would_be(tags, edges):
    [tree] = read_graphs(NUMBERED).graphs
    view = corrected(exact_analysis(tree), (), tuple(map(Tagging._make, tags.items()))).view()
    files, _ = sentence_contents(view, ["conllu", "svg"])
    [exported] = read_graphs(files["reference.conllu"]).graphs
    again = exact_analysis(exported).view()
    assert (view.counts, view.edges) == (again.counts, again.edges)
    assert view.counts.whole == len(view.edges) == edges


def test_an_untagged_tree_takes_a_tag():
    assert with_tags(TREE, [Tagging(1, "VERB")]).upos == ("_", "VERB", "_", "_", "_")


def test_a_new_root_takes_the_old_one():
    assert attachments(with_head(TREE, 2, None))[1:3] == [(1, 2, "dep"), (2, None, "root")]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda: with_head(TREE, 2, 2), "“men” cannot be its own head"),
        (lambda: with_head(MENDED, 2, 3), r"cycle \(men → hats → with → men\).*give “with” a head"),
        (lambda: with_head(TREE, 1, 0), "“saw” is the root: first make another word the root"),
        (lambda: with_head(TREE, 1, 5), "no word 6"),
        (lambda: with_head(TREE, -1, 0), "no word 0"),
        (lambda: with_label(TREE, 0, "root"), "no other word has"),
        (lambda: with_label(TREE, 1, "obj"), "The root has the label root"),
        (lambda: with_label(TREE, 0, "a\tb"), "cannot be a label"),
        (lambda: with_attachments(TREE, [Attachment(0, None, "root")]), "both be roots"),
        (lambda: with_tags(TREE, [Tagging(0, "verb")]), "is no tag. Choose from: ADJ, ADP"),
        (lambda: with_tags(TREE, [Tagging(5, "VERB")]), "no word 6"),
    ],
)
def test_an_edit_that_breaks_the_tree_is_explained(edit, message):
    with pytest.raises(ProbingError, match=message):
        edit()


@given(st.lists(st.tuples(st.integers(0, 4), st.none() | st.integers(0, 4)), max_size=4))
def test_corrections_are_taken_exactly_when_they_leave_a_tree(edits):
    heads = {word: head for word, head, _ in attachments(TREE)} | dict(edits)
    plain = nx.DiGraph([(head, word) for word, head in heads.items() if head is not None])
    plain.add_nodes_from(heads)
    changes = [Attachment(word, head, "dep") for word, head in edits]
    if nx.is_arborescence(plain):
        tree = with_attachments(TREE, changes)
        assert {edge[:2] for edge in tree.edges} == set(plain.edges)
        assert with_attachments(TREE, corrections_between(TREE, tree)) == tree
    else:
        with pytest.raises(ProbingError):
            with_attachments(TREE, changes)


def test_labels_follow_the_trees_scheme():
    assert label_menu(TREE)["nmod"]
    other = Graph.from_heads(WORDS, [2, 0, 2, 2, 4], ["nsubj", "root", "dobj", "prep", "pobj"])
    assert list(label_menu(other)) == ["dep", "dobj", "nsubj", "pobj", "prep"]
