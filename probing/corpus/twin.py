"""An English sentence's nonsense twin: its function words and endings, around invented stems.

Nouns, names, verbs, adjectives and adverbs in -ly are replaced, and capitals are kept. In a corpus
with no tags, every word outside the list of function words is replaced.
"""

import re
from itertools import cycle

from probing.corpus.function_words import CLOSED_CLASS
from probing.corpus.graph import NO_TAG, UNIVERSAL_TAGS, Graph
from probing.corpus.punctuation import PENN_WORD_TAGS

_STEMS = {
    "NOUN": ("wug", "blick", "zorb", "snib", "frell", "tove", "quib", "dran"),
    "PROPN": ("Zemba", "Torvik", "Plin"),
    "VERB": ("gorp", "flurb", "dack", "spelch", "kront", "vesk"),
    "ADJ": ("glorpy", "mimsy", "frobish", "zandy"),
    "ADV": ("blorply", "snerkly"),
}
# The first of these that begins a Penn Treebank tag gives its universal tag.
_PENN_PREFIXES = {"NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "JJ": "ADJ", "RB": "ADV"}
_TAKES_A_PARTICIPLE = re.compile(
    r"(?i)am|is|are|was|were|be|been|being|ha(s|d|ve|ving)|['’](ve|re)"
)
_JOINS_LEFT = re.compile(r"(?i) (?=[.,;:!?)]+( |$)|(n['’]t|['’](s|d|m|ll|re|ve))( |$))")


def can_have_twin(tree: Graph | None) -> bool:
    """Say whether the tree's own tags show a content word."""
    if tree is None:
        return False
    return any(tag in _STEMS and _content_tag(tree, word) for word, tag in enumerate(tree.upos))


def nonsense_twin(tree: Graph) -> str:
    """Return the twin as a person would type it."""
    return _JOINS_LEFT.sub("", " ".join(twin_words(tree)))


def twin_words(graph: Graph) -> tuple[str, ...]:
    """Return a word for each of the graph's. A repeated word gets the same stem each time."""
    unused = {tag: cycle(stems) for tag, stems in _STEMS.items()}
    stems: dict[tuple[str, str], str] = {}
    words = list(graph.words)
    for place, word in enumerate(graph.words):
        tag = _content_tag(graph, place)
        if not tag:
            continue
        key = (word.lower(), tag)
        if key not in stems:
            stems[key] = next(unused[tag])
        invented = _inflected(stems[key], _ending(graph, place, tag))
        words[place] = invented.capitalize() if word[0].isupper() else invented
        if place and words[place - 1].lower() == "an":  # every stem starts with a consonant
            words[place - 1] = words[place - 1][0]
    return tuple(words)


def _content_tag(graph: Graph, place: int) -> str:
    """Return the universal tag of a content word, and "" for a word that the twin keeps."""
    word = graph.words[place].lower()
    tag = graph.upos[place].upper() if graph.upos else NO_TAG
    if tag not in UNIVERSAL_TAGS:
        if word in CLOSED_CLASS or not any(map(str.isalpha, word)):
            return ""
        tag = _from_penn(tag) if tag in PENN_WORD_TAGS else _by_spelling(graph, place)
    is_content = tag in _STEMS and (tag != "ADV" or word.endswith("ly"))
    return tag if is_content else ""


def _from_penn(tag: str) -> str:
    return next((ours for start, ours in _PENN_PREFIXES.items() if tag.startswith(start)), "")


def _by_spelling(graph: Graph, place: int) -> str:
    """Guess an untagged word's class, as far as is needed to keep its ending."""
    word = graph.words[place]
    if place and word[0].isupper():
        return "PROPN"
    if word.endswith("ly"):
        return "ADV"
    return "VERB" if word.endswith(("ed", "ing")) else "NOUN"


def _ending(graph: Graph, place: int, tag: str) -> str:
    word = graph.words[place].lower()
    if tag in ("NOUN", "VERB") and re.search(r"[^siu]s$", word):
        return "s"
    if tag != "VERB":
        return ""
    if re.search(r"[aeiouy].*ing$", word):
        return "ing"
    # Spelling does not tell "wrote" from "hunt", so a Penn tag or the verb's dependents decide.
    if graph.xpos and graph.xpos[place] in PENN_WORD_TAGS:
        return "ed" if graph.xpos[place] in ("VBD", "VBN") else ""
    dependents = [
        (label, graph.words[graph.anchors[dependent].word])
        for head, dependent, label in graph.anchor_edges()
        if graph.anchors[head].word == place
    ]
    auxiliaries = [form for label, form in dependents if label.startswith("aux")]
    if auxiliaries:
        return "ed" if _TAKES_A_PARTICIPLE.fullmatch(auxiliaries[-1]) else ""
    has_subject = any("subj" in label for label, _ in dependents)
    return "ed" if has_subject or word.endswith("ed") else ""


def _inflected(stem: str, ending: str) -> str:
    if ending == "s" and stem.endswith("ch"):
        return stem + "es"
    return stem + ending
