"""What the project's words mean, for the pages' help, the lessons and reports.

A meaning is plain text, and uses only the terms above it.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple


class Term(NamedTuple):
    name: str
    meaning: str
    spelt: str = ""  # a pattern, where the name and its plural are not all its forms

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<![\w-])(?:{self.spelt or re.escape(self.name) + 's?'})\b", re.I)


_GRAMMAR = (
    Term("edge", "A link between two words, drawn as an arc."),
    Term("tree", "Edges that join all the words of a sentence, with no loop."),
    Term("graph", "Points joined by edges. A tree is a graph with no loop."),
    Term("syntax", "Grammar, or how a sentence's words fit together.", "syntax|syntactic"),
    Term("semantics", "What a sentence means: who did what to whom.", "semantics?"),
    Term("head", "The word that another hangs from. In “red car”, it is “car”."),
    Term("dependent", "A word that hangs from a head. In “red car”, it is “red”."),
    Term("root", "The word at the top of a tree, most often the main verb."),
    Term("depth", "The number of edges from a word up to the root."),
    Term("dependency tree", "A tree whose edges go from each head to its dependents."),
    Term("relation", "The job that a dependent does for its head, such as subject or object."),
    Term("tag", "A word's part of speech, such as noun or verb."),
    Term(
        "grammatical feature",
        "Something that a word's form can mark, such as number: “key” is singular, “keys” plural.",
    ),
    Term("word label", "One fact about a word, such as its tag or a grammatical feature."),
    Term("phrase", "A run of words that acts as one unit, such as “the red car”."),
    Term(
        "AMR",
        "Abstract Meaning Representation: a graph of who did what to whom. Its points are "
        "concepts, not words.",
    ),
    Term("corpus", "A collection of sentences.", "corpus|corpora"),
    Term("treebank", "Many sentences, each with a tree drawn by people."),
    Term("gold", "Marked by people, and taken as the right answer."),
    Term("UD", "Universal Dependencies: one way to draw trees for many languages."),
    Term("EWT", "The English Web Treebank, of blogs, emails and reviews."),
    Term("parser", "A program that draws a sentence's tree. It can be wrong.", "pars(?:ers?|ing)"),
    Term("reference", "The tree to compare with: a gold one, or else a parser's."),
    Term("agreement", "A verb's form follows its subject: “the key looks”, but “the keys look”."),
    Term("distractor", "A noun that stands between a subject and its verb."),
    Term(
        "garden path",
        "A sentence that leads you to a wrong reading at first: “While we ate the soup got cold”.",
        "garden[- ]paths?",
    ),
    Term("minimal pair", "Two sentences that differ in one point, such as one word."),
)
_MODELS = (
    Term("vector", "A list of numbers. Think of it as a point in space."),
    Term("language model", "A program that has learned, from much text, to guess words."),
    Term("BERT", "A language model that learned by guessing hidden words. It was shown no trees."),
    Term("GPT-2", "A language model that learned by guessing the next word."),
    Term("decoder", "A language model such as GPT-2, in which a word sees only those before it."),
    Term(
        "masked model",
        "A language model such as BERT, which fills in a blank from the words on both sides.",
    ),
    Term(
        "layer",
        "One of a model's stages, each of which rewrites every word's vector. At layer 0 a word "
        "has not yet seen the others.",
    ),
    Term("attention", "How much each word looks at each other word, as a layer rewrites it."),
    Term(
        "attention head",
        "One of a layer's parts, each with its own attention. It is not the head of a word. "
        "8-11 is the eleventh of layer 8.",
    ),
    Term("LSTM", "An older kind of network, which reads a sentence word by word."),
    Term("embedding", "A vector that stands for something: a word, or a place in a graph."),
)
_PROBES = (
    Term("probe", "A small model trained to read one thing from a language model's vectors."),
    Term(
        "structural probe",
        "A probe that moves vectors until their squared distances count the edges between words.",
    ),
    Term("labelled probe", "A probe that also reads which word is the head, and the relation."),
    Term("rank", "How many numbers a probe keeps of each vector.", "rank(?= \\d)"),
    Term("spanning tree", "The tree that joins all the words by the shortest distances."),
    Term(
        "development sentences",
        "Sentences kept out of training and used to make choices, such as the best layer.",
    ),
    Term("test sentences", "Sentences kept out of training and of every choice, for the score."),
    Term(
        "UUAS", "Undirected unlabelled attachment score: the share of the given tree's edges found."
    ),
    Term(
        "UAS",
        "Unlabelled attachment score: the share of words with the same head as in the given tree.",
    ),
    Term(
        "LAS", "Labelled attachment score: the share of words whose head and relation both match."
    ),
    Term(
        "DSpr",
        "Distance Spearman correlation: 1 if the probe orders words from near to far as the tree "
        "does, and 0 by chance.",
    ),
    Term(
        "NSpr",
        "Norm Spearman correlation: 1 if the probe orders words by depth as the tree does, and 0 "
        "by chance.",
    ),
    Term(
        "bracket F1",
        "A score for phrases. It is 100% if all the given ones are found, and no others.",
    ),
    Term("baseline", "A simple method to compare with. Only the gap above it is to be credited."),
    Term("next-word chain", "A rule to beat, which just joins each word to the next."),
    Term(
        "fixed offset",
        "A rule to beat, which links each word to the one a set number of places away.",
    ),
    Term(
        "control",
        "The same test with the thing of interest taken away. If it still scores well, the test "
        "measures something else.",
    ),
    Term(
        "control task",
        "A probe trained on arbitrary trees or labels, to see what it learns by heart.",
    ),
    Term(
        "commonest label",
        "A rule to beat, which gives each word the label that it had most often in training.",
    ),
    Term("hard word", "A word whose commonest label is wrong, such as “book” in “book a room”."),
    Term(
        "selectivity",
        "A probe's score on the real task minus its score on the control task. It is low if the "
        "probe can learn anything by heart.",
    ),
    Term(
        "hidden layer",
        "An extra step inside a probe, made of hidden units, which lets it learn more by itself. "
        "A linear probe has none.",
    ),
    Term(
        "compression",
        "How many times shorter the word labels can be written with a probe's help. It is high if "
        "the probe learns them from few examples.",
    ),
    Term("interval", "The range in which a score would probably fall on other such sentences."),
    Term(
        "study", "A set of probes trained and scored on one model and one corpus.", "stud(?:y|ies)"
    ),
)
_INFORMATION = (
    Term("mutual information", "How much knowing one thing tells you about another."),
    Term("nat", "A unit of information. About 0.7 nats answer one even yes-or-no question."),
    Term(
        "critic",
        "A small network that learns to match a word's vector with its place in the graph. Its "
        "success measures their mutual information.",
    ),
    Term("lower bound", "A value that the truth is at least as large as."),
    Term("noise", "Random numbers, which tell nothing."),
    Term(
        "MIG",
        "Mutual Information of the Graph: how much a layer's vectors tell of the whole graph, "
        "from 0 (noise) to 1 (the graph itself).",
    ),
    Term(
        "MIL",
        "Mutual Information of a Local part: the share of information lost when one kind of word "
        "is put in the wrong place in the graph.",
    ),
    Term("Bird's Eye", "A probe that asks how much the vectors tell of a whole graph."),
    Term("Worm's Eye", "A probe that asks which kinds of word the information is about."),
    Term(
        "recipe", "One way to measure MIG: how a graph becomes numbers, and which critic is used."
    ),
    Term(
        "tag window",
        "A baseline with no model: the tags of a word and of two words on each side.",
        "tag[- ]window",
    ),
    Term(
        "link prediction",
        "Guessing from two words' vectors whether an edge joins them.",
    ),
    Term(
        "AUC",
        "Area under the curve: how often a true edge is scored above a false one. Chance is 0.5.",
    ),
)
_SURPRISE = (
    Term(
        "bit",
        "A unit of surprise. One chance in 2 is 1 bit, one in 4 is 2, and one in 1,000 about 10.",
        "bits|(?<=1 )bit|(?<=one )bit",  # and not what a dog did
    ),
    Term("surprisal", "How unexpected a word is to a model, given the words before it, in bits."),
    Term(
        "pseudo-surprisal",
        "How unexpected a hidden word is to a masked model that sees all the others, later ones "
        "too. It cannot be compared with surprisal.",
    ),
)
_USE = (
    Term("edit", "A change to a layer's vectors, made so that the probe reads another tree."),
    Term("erasing", "Taking from the vectors all that the probe can read.", "eras(?:e|ed|ing)"),
    Term("BLiMP", "A public set of sentence pairs, each with one right and one wrong sentence."),
)
TOPICS = {
    "Grammar": _GRAMMAR,
    "Models": _MODELS,
    "Probes and their scores": _PROBES,
    "Information": _INFORMATION,
    "Surprise": _SURPRISE,
    "Use": _USE,
}
TERMS = {term.name: term for terms in TOPICS.values() for term in terms}

_RELATIONS = {
    "acl": "clause that describes a noun", "acl:relcl": "relative clause",
    "advcl": "clause that says when, why or how", "advmod": "adverb",
    "amod": "adjective that describes a noun", "appos": "second name for the same thing",
    "aux": "helping verb", "aux:pass": "helping verb of a passive",
    "case": "preposition or case marker", "cc": "joining word, such as “and”",
    "ccomp": "clause that is an object", "clf": "counting word that goes with a noun",
    "compound": "part of a compound", "compound:prt": "particle of a verb, as in “give up”",
    "conj": "later item of an “and” or an “or”", "cop": "linking verb, such as “is”",
    "csubj": "clause that is a subject", "dep": "unclear relation",
    "det": "determiner, such as “the”", "discourse": "interjection or filler",
    "dislocated": "word moved to the edge of its clause", "expl": "empty “it” or “there”",
    "fixed": "part of a fixed expression", "flat": "later part of a name or a date",
    "goeswith": "part of a word that was split", "iobj": "indirect object",
    "list": "later item of a list", "mark": "word that opens a clause, such as “that”",
    "nmod": "noun that describes a noun", "nmod:poss": "owner", "nsubj": "subject",
    "nsubj:pass": "subject of a passive", "nummod": "number that counts a noun", "obj": "object",
    "obl": "noun that says where, when or how", "obl:agent": "doer in a passive",
    "orphan": "word whose head was left out", "parataxis": "clause set beside another",
    "punct": "punctuation", "ref": "relative pronoun", "reparandum": "slip that is then corrected",
    "root": "the word that has no head", "vocative": "person spoken to",
    "xcomp": "clause that borrows its subject", "obl+nmod": "noun that modifies",
    # Stanford's older names.
    "prep": "preposition", "pobj": "object of a preposition", "nn": "part of a compound",
    "dobj": "object",
}  # fmt: skip
_ROLES = {
    "ARG0": "the doer", "ARG1": "the one that it is done to", "ARG2": "a third party, or a tool",
    "ARG3": "a further role, often the start", "ARG4": "a further role, often the end",
    "accompanier": "with whom", "age": "how old", "beneficiary": "for whom", "cause": "why",
    "concession": "despite what", "condition": "if what", "consist": "made of what",
    "degree": "how much", "destination": "where to", "direction": "which way",
    "domain": "what is described", "duration": "how long", "frequency": "how often",
    "instrument": "with what", "location": "where", "manner": "how", "mod": "what kind",
    "mode": "a command or an exclamation", "name": "its name", "op": "item of a list or a name",
    "part": "a part of it", "polarity": "negation", "poss": "owner", "purpose": "what for",
    "quant": "how many", "source": "where from", "time": "when", "topic": "about what",
    "unit": "in what unit",
    # The groups of Worm's Eye.
    "arg": "core role, such as ARG0", "general": "other role, such as time",
}  # fmt: skip
_PHRASES = {
    "S": "clause", "SBAR": "clause inside another", "SBARQ": "question with a question word",
    "SINV": "clause with its verb first", "SQ": "yes-or-no question", "NP": "noun phrase",
    "VP": "verb phrase", "PP": "prepositional phrase", "ADJP": "adjective phrase",
    "ADVP": "adverb phrase", "NML": "noun modifier of several words", "QP": "quantity",
    "PRN": "aside", "PRT": "particle", "FRAG": "fragment", "WHNP": "noun phrase such as “which”",
    "WHADVP": "adverb phrase such as “when”",
}  # fmt: skip
_TAGS = {
    "ADJ": "adjective", "ADP": "preposition or postposition", "ADV": "adverb",
    "AUX": "helping verb", "CCONJ": "joining word", "DET": "determiner", "INTJ": "interjection",
    "NOUN": "noun", "NUM": "number", "PART": "particle", "PRON": "pronoun", "PROPN": "proper noun",
    "PUNCT": "punctuation", "SCONJ": "word that opens a clause", "SYM": "symbol", "VERB": "verb",
    "X": "other",
    # Those of the Penn Treebank that Worm's Eye shows.
    "NN": "singular noun", "VBZ": "verb in the present, such as “keeps”",
    "IN": "preposition, or a word such as “because”", "DT": "determiner", "JJ": "adjective",
    "NNP": "proper noun", "NNS": "plural noun",
}  # fmt: skip
_PENN_TAGS = {
    "CC": "joining word", "CD": "number", "EX": "“there” in “there is”", "FW": "foreign word",
    "JJR": "adjective such as “bigger”", "JJS": "adjective such as “biggest”",
    "MD": "verb such as “can” or “will”", "NNPS": "plural proper noun",
    "PDT": "word before a determiner", "POS": "the ending “'s”", "PRP": "pronoun",
    "PRP$": "pronoun such as “her” in “her car”", "RB": "adverb", "RBR": "adverb such as “sooner”",
    "RBS": "adverb such as “soonest”", "RP": "particle of a verb", "TO": "the word “to”",
    "UH": "interjection", "VB": "bare verb, such as “keep”", "VBD": "verb in the past",
    "VBG": "verb in “-ing”", "VBN": "past participle, such as “taken”",
    "VBP": "verb in the present, such as “are”", "WDT": "determiner such as “which”",
    "WP": "pronoun such as “who”", "WRB": "adverb such as “when”",
}  # fmt: skip
_FEATURE_VALUES = {
    "Case": {
        "Nom": "nominative", "Acc": "accusative", "Gen": "genitive", "Dat": "dative",
        "Ins": "instrumental", "Loc": "locative", "Voc": "vocative", "Abl": "ablative",
        "Par": "partitive", "Ine": "inessive", "Ill": "illative", "Ela": "elative",
        "Ade": "adessive", "All": "allative", "Ess": "essive", "Tra": "translative",
        "Erg": "ergative", "Abs": "absolutive",
    },
    "Number": {"Sing": "singular", "Plur": "plural", "Dual": "two", "Ptan": "only ever plural"},
    "Gender": {"Masc": "masculine", "Fem": "feminine", "Neut": "neuter", "Com": "common"},
    "Tense": {"Pres": "present", "Fut": "future", "Imp": "imperfect", "Pqp": "pluperfect"},
    "Mood": {"Ind": "indicative", "Imp": "imperative", "Sub": "subjunctive", "Cnd": "conditional"},
    "VerbForm": {"Fin": "finite", "Inf": "infinitive", "Part": "participle", "Ger": "gerund"},
}  # fmt: skip
_LABELS = _RELATIONS | _ROLES | _PHRASES | _TAGS
# One spelling can mean several things, so a word's label is explained only under its own property.
_WORD_LABELS = {"upos": _TAGS, "xpos": _TAGS | _PENN_TAGS, "deprel": _RELATIONS} | _FEATURE_VALUES


def meaning(name: str) -> str:
    return TERMS[name].meaning


def explained(*names: str) -> str:
    """Return the terms' meanings as Markdown, a paragraph each, for a control's help.

    >>> explained("noise")
    '**Noise**: Random numbers, which tell nothing.'
    """
    return "\n\n".join(f"**{name[0].upper()}{name[1:]}**: {meaning(name)}" for name in names)


def terms_in(text: str) -> list[str]:
    """Return the names of the terms that the text uses, in the glossary's order.

    >>> terms_in("Probes read corpora.")
    ['corpus', 'probe']
    """
    return [name for name, term in TERMS.items() if term.pattern.search(text)]


def label_meaning(label: str) -> str:
    """Explain a relation, an AMR role, a phrase label or a tag. An unknown one gives "".

    >>> [label_meaning(each) for each in ("obj", "nsubj:outer", ":op2", "NP-SBJ", "mine")]
    ['object', 'subject', 'item of a list or a name', 'noun phrase', '']
    >>> label_meaning("ARG0-of")
    'the doer, read backwards'
    """
    label = label.removeprefix(":")
    if label in _LABELS:
        return _LABELS[label]
    if label == "consist-of":  # its "-of" is no inversion
        return _ROLES["consist"]
    if label.endswith("-of"):
        forwards = label_meaning(label.removesuffix("-of"))
        if forwards:
            return f"{forwards}, read backwards"
    return _LABELS.get(re.sub(r":.*|(?<=[A-Z])-.*|(?<=^op)\d+$", "", label), "")


def value_meaning(property_name: str, value: str) -> str:
    """Explain one value of a word's property. An unknown one gives "".

    >>> value_meaning("Mood", "Imp"), value_meaning("Tense", "Imp"), value_meaning("mine", "NOUN")
    ('imperative', 'imperfect', '')
    """
    return _WORD_LABELS.get(property_name, {}).get(value, "")


def glosses(labels: Iterable[str]) -> str:
    """Return each known label with its meaning, in one line. Unknown labels are left out.

    >>> glosses(["JJ", "mine", "DT"])
    'JJ: adjective. DT: determiner.'
    """
    meanings = [(label, label_meaning(label)) for label in labels]
    return " ".join(f"{label}: {said}." for label, said in meanings if said)
