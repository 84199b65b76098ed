"""An English sentence's nonsense twin: its function words and endings, around invented stems."""

import re
from itertools import cycle

from probing.corpus.graph import Graph

_STEMS = {
    "NOUN": ("wug", "blick", "zorb", "snib", "frell", "tove", "quib", "dran"),
    "PROPN": ("Zemba", "Torvik", "Plin"),
    "VERB": ("gorp", "flurb", "dack", "spelch", "kront", "vesk"),
    "ADJ": ("glorpy", "mimsy", "frobish", "zandy"),
    "ADV": ("blorply", "snerkly"),
}
_TAKES_A_PARTICIPLE = re.compile(
    r"(?i)am|is|are|was|were|be|been|being|ha(s|d|ve|ving)|['’](ve|re)"
)
_JOINS_LEFT = re.compile(r"(?i) (?=[.,;:!?)]+( |$)|(n['’]t|['’](s|d|m|ll|re|ve))( |$))")


def can_have_twin(tree: Graph | None) -> bool:
    return tree is not None and any(_is_content(tree, word) for word in range(len(tree.upos)))


def nonsense_twin(tree: Graph) -> str:
    """Return the sentence with invented stems. A repeated word gets the same stem each time."""
    unused = {tag: cycle(stems) for tag, stems in _STEMS.items()}
    stems: dict[tuple[str, str], str] = {}
    words = list(tree.words)
    for place, (word, tag) in enumerate(zip(tree.words, tree.upos, strict=True)):
        if not _is_content(tree, place):
            continue
        key = (word.lower(), tag)
        if key not in stems:
            stems[key] = next(unused[tag])
        invented = _inflected(stems[key], _ending(tree, place))
        words[place] = invented.capitalize() if word[0].isupper() else invented
        if place and words[place - 1].lower() == "an":  # every stem starts with a consonant
            words[place - 1] = words[place - 1][0]
    return _JOINS_LEFT.sub("", " ".join(words))


def _is_content(tree: Graph, place: int) -> bool:
    tag = tree.upos[place]
    return tag in _STEMS and (tag != "ADV" or tree.words[place].lower().endswith("ly"))


def _ending(tree: Graph, place: int) -> str:
    word, tag = tree.words[place].lower(), tree.upos[place]
    if tag in ("NOUN", "VERB") and re.search(r"[^siu]s$", word):
        return "s"
    if tag != "VERB":
        return ""
    if re.search(r"[aeiouy].*ing$", word):
        return "ing"
    # Spelling does not tell "wrote" from "hunt", so the verb's dependents decide.
    dependents = [
        (edge.label, tree.words[edge.dependent]) for edge in tree.edges if edge.head == place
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
