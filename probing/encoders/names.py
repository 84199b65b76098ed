"""How encoders are named. A transformer goes by its hub name or folder; any other has a prefix.

>>> describe("decay0:embeddings:google-bert/bert-base-uncased")
'Decay0 of bert-base-uncased input embeddings'
"""

import re

# What each prefix is called, given a short name for the rest.
_TITLES = {
    "embeddings": "{} input embeddings",
    "untrained": "untrained {}",
    "decay0": "Decay0 of {}",
    "proj0": "Proj0 of {}",
    "static": "{}",
    "spacy": "{} vectors",
    "elmo": "ELMo ({})",
    "elmo0": "ELMo0 ({})",
    "vectors": "{}",
}
_NOT_BASELINES = ("", "elmo", "vectors")


def split_name(name: str) -> tuple[str, str]:
    """The prefix, which is empty for a transformer, and the rest."""
    prefix, colon, rest = name.partition(":")
    return (prefix, rest) if colon and prefix in _TITLES else ("", name)


def describe(name: str) -> str:
    """A short name for a legend or a table."""
    if name == "linear":
        return "Linear"
    prefix, rest = split_name(name)
    if prefix:
        return _TITLES[prefix].format(describe(rest))
    return re.split(r"[/\\]", name.rstrip("/\\"))[-1]


def is_baseline(name: str) -> bool:
    """Whether these vectors come from no model that was trained to read a sentence."""
    return name == "linear" or split_name(name)[0] not in _NOT_BASELINES
