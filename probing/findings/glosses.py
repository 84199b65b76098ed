"""The usual groups of Worm's Eye in plain words. spaCy's glossary would cost its slow import."""

from collections.abc import Iterable

_MEANINGS = {
    "IN": "preposition or subordinator", "DT": "determiner", "JJ": "adjective",
    "NNP": "proper noun", "NNS": "plural noun",
    "ADP": "adposition", "DET": "determiner", "ADJ": "adjective", "PROPN": "proper noun",
    "NOUN": "noun",
    "nsubj": "subject", "det": "determiner", "case": "preposition or case marker",
    "obl+nmod": "noun that modifies", "compound": "part of a compound",
    "prep": "preposition", "pobj": "object of a preposition", "nn": "part of a compound",
    "arg": "core role, such as ARG0", "general": "other role, such as time",
    "op": "item of a list or a name",
    "NP": "noun phrase", "VP": "verb phrase", "PP": "prepositional phrase", "S": "clause",
    "NML": "noun modifier of several words", "ADJP": "adjective phrase", "ADVP": "adverb phrase",
}  # fmt: skip


def glosses(groups: Iterable[str]) -> str:
    """Of those that are known.

    >>> glosses(["JJ", "mine", "DT"])
    'JJ: adjective. DT: determiner.'
    """
    return " ".join(f"{group}: {_MEANINGS[group]}." for group in groups if group in _MEANINGS)
