"""How encoders are named. A transformer goes by its hub name or folder; any other has a prefix.

>>> describe("decay0"), short_name("decay0")
('Nearby words (Decay0)', 'Decay0 of bert-base-uncased input embeddings')
"""

import os
import re
from pathlib import Path

from probing.public_names import is_withheld

DEFAULT_MODEL = "google-bert/bert-base-uncased"
DEFAULT_DECODER = "openai-community/gpt2"
MULTILINGUAL_MODEL = "google-bert/bert-base-multilingual-cased"
GIVEN = "vectors"  # the prefix of what came from Python: arrays, or a model in memory
LINEAR = "linear"
RIGHT_BRANCHING = "right-branching"
LEFT_BRANCHING = "left-branching"
# The trees that need no model.
BASELINE_RULES = {
    LINEAR: "joins each word to the next",
    RIGHT_BRANCHING: "makes a phrase of each word with all that follow it",
    LEFT_BRANCHING: "makes a phrase of each word with all that come before it",
}
# What people see in place of a baseline's name. A bare prefix is built on the default model.
_BASELINE_TITLES = {
    LINEAR: "Next-word chain",
    "untrained": "Untrained BERT",
    "embeddings": "BERT's embeddings",
    "decay0": "Nearby words (Decay0)",
    "proj0": "Random LSTM (Proj0)",
    "spacy:en_core_web_lg": "spaCy's vectors",
}
GENSIM_DATA_NAME = re.compile(r"(glove|word2vec|fasttext|conceptnet)-[\w-]+")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")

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
    GIVEN: "{}",
}
_NOT_BASELINES = ("", "elmo", GIVEN)
# What a bare prefix is built on.
_USUAL_REST = {
    "embeddings": DEFAULT_MODEL,
    "untrained": DEFAULT_MODEL,
    "decay0": f"embeddings:{DEFAULT_MODEL}",
    "proj0": f"embeddings:{DEFAULT_MODEL}",
}
# The hub still answers to these names from before every model had an owner.
_OWNER_OF_OLD_NAME = {
    "bert-": "google-bert",
    "gpt2": "openai-community",
    "roberta-": "FacebookAI",
    "xlm-roberta-": "FacebookAI",
    "distil": "distilbert",
    "t5-": "google-t5",
}


def split_name(name: str) -> tuple[str, str]:
    """Return a name's prefix, which is empty for a transformer, and the rest of the name."""
    if name in _USUAL_REST:
        return name, _USUAL_REST[name]
    prefix, colon, rest = name.partition(":")
    return (prefix, rest) if colon and prefix in _TITLES else ("", name)


def full_name(model: str) -> str:
    """Return an encoder's one spelling, in which paths are absolute and hub names have an owner."""
    model = model.strip()
    prefix, rest = split_name(model)
    if model == LINEAR or prefix == GIVEN:
        return model
    if prefix in _USUAL_REST:
        rest = full_name(rest)
        usual = prefix in ("decay0", "proj0") and rest == _USUAL_REST[prefix]
        return prefix if usual else f"{prefix}:{rest}"
    # Unlike Path's, these tests say no to a name that no file could have.
    exists = os.path.exists if prefix else os.path.isdir
    path = os.path.expanduser(rest)  # noqa: PTH111
    if rest and exists(path):
        rest = str(Path(path).resolve())
    elif not prefix and "/" not in rest:
        owners = [owner for start, owner in _OWNER_OF_OLD_NAME.items() if rest.startswith(start)]
        rest = "/".join([*owners[:1], rest])
    return f"{prefix}:{rest}" if prefix else rest


def built_on(name: str, model: str) -> str:
    """Complete the name of a baseline that names no model with `model`. Other names stay.

    >>> built_on("proj0", "gpt2"), built_on("untrained:roberta-base", "gpt2")
    ('proj0:embeddings:gpt2', 'untrained:roberta-base')
    """
    name = name.strip()
    prefix, rest = split_name(name)
    if name in _USUAL_REST:
        return f"{prefix}:{rest.replace(DEFAULT_MODEL, model)}"
    return f"{prefix}:{built_on(rest, model)}" if prefix in _USUAL_REST else name


def source_of(name: str) -> tuple[str, str]:
    """Return where the weights come from, as the innermost prefix and the rest of the name.

    The prefix is empty for a transformer.
    """
    prefix, rest = split_name(name)
    return source_of(rest) if prefix in _USUAL_REST else (prefix, rest)


def names_a_path(name: str) -> bool:
    """Whether loading it might read a file or folder that the name chooses.

    >>> [names_a_path(name) for name in ("owner/model", "proj0:embeddings:~/mine", "static:a.txt")]
    [False, True, True]
    """
    prefix, source = source_of(name.strip())
    source = source.strip()
    if prefix == GIVEN:
        return False
    if is_withheld(source):  # loading refuses it, unless it is the name of something here
        return os.path.exists(source)  # noqa: PTH110
    pattern = {"": _HUB_NAME, "static": GENSIM_DATA_NAME}.get(prefix)
    return not (pattern and pattern.fullmatch(source)) or os.path.exists(source)  # noqa: PTH110


def describe(name: str) -> str:
    """Return the name for a legend or a table: a baseline's title, or else the short name."""
    for baseline, title in _BASELINE_TITLES.items():
        if split_name(name) == split_name(baseline):
            return title
    return short_name(name)


def as_in_file_names(label: str) -> str:
    """Put short names in place of baselines' titles, so that no title decides a file's name.

    >>> as_in_file_names("Untrained BERT, layer 6")
    'untrained bert-base-uncased, layer 6'
    """
    for baseline, title in _BASELINE_TITLES.items():
        label = label.replace(title, short_name(baseline))
    return label


def short_name(name: str) -> str:
    """Return the name without its owner or folders, and with its prefixes spelt out."""
    if name in BASELINE_RULES:
        return name.capitalize()
    prefix, rest = split_name(name)
    if prefix:
        return _TITLES[prefix].format(short_name(rest))
    return re.split(r"[/\\]", name.rstrip("/\\"))[-1]


def is_baseline(name: str) -> bool:
    """Whether these vectors come from no model that was trained to read a sentence."""
    return name == LINEAR or split_name(name)[0] not in _NOT_BASELINES
