"""Names of models, tokenizers and pipelines as other people may see them.

A path tells its reader the user's name and projects, so whatever is made to be handed on has `...`
in place of the folders. No name on the Hugging Face hub starts with a dot.

>>> public_name("untrained:/home/ann/secret/tuned"), public_name("google/electra-small")
('untrained:.../tuned', 'google/electra-small')
"""

import re
from pathlib import Path
from urllib.parse import quote, unquote

from probing.errors import ProbingError

_WITHHELD = ".../"
# A study may have been made on another system, so the paths of every system are recognised.
_PREFIXES_AND_PATH = re.compile(r"((?:\w{2,}:\s*)*)((?:~\w*|[A-Za-z]:)?[/\\].*)", re.DOTALL)
_CHECKPOINT = re.compile(r"checkpoint-[0-9]+")
_TOKENIZER_IN_REVISION = re.compile(r"(?<=\+tokenizer=)[^@+]*")


def public_name(name: str) -> str:
    """The name without its folders. A Trainer's checkpoint keeps the name of its run.

    >>> public_name("/home/ann/lr-3e5/checkpoint-500")
    '.../lr-3e5/checkpoint-500'
    """
    match = _PREFIXES_AND_PATH.fullmatch(name)
    if not match:
        return name
    prefixes, path = match.groups()
    parts = re.split(r"[/\\]", path.rstrip("/\\"))
    kept = parts[-2:] if _CHECKPOINT.fullmatch(parts[-1]) else parts[-1:]
    return prefixes + _WITHHELD + "/".join(kept)


def is_withheld(source: str) -> bool:
    """Whether `public_name` took the folders out of this name, which has no prefix."""
    return source.startswith(_WITHHELD)


def check_not_withheld(source: str) -> None:
    """Refuse to look for a model whose folder is not known, on the disk or on the hub."""
    if is_withheld(source):
        raise ProbingError(
            f"This study came from an archive, which does not say where its model {source} is. "
            "Give the model's folder beside the study, as --model in `probing sentence`, `rewire` "
            "or `evaluate`, or as model= in Python. Its results open without the model."
        )


def tokenizer_near(model: str, withheld: str) -> str:
    """The folder of a study's separate tokenizer, which is found by its name near the model's."""
    name, folder = Path(withheld).name, Path(model)
    if folder.is_absolute():
        for place in (folder / name, folder.parent / name):
            if place.is_dir():
                return str(place)
    raise ProbingError(
        f"This study came from an archive, which does not say where its tokenizer {name} is. Put "
        "that folder, under that name, inside the model's folder or beside it."
    )


def public_revision(revision: str) -> str:
    """A model's revision, without the folders of the tokenizer that it may name.

    >>> public_revision("1f2e+last+tokenizer=/home/ann/pieces@9c8d")
    '1f2e+last+tokenizer=.../pieces@9c8d'
    """

    def without_folders(match: re.Match[str]) -> str:
        name = public_name(unquote(match[0], errors="surrogateescape"))
        return quote(name, errors="surrogateescape")

    return _TOKENIZER_IN_REVISION.sub(without_folders, revision)


def same_vectors(first_revision: str, second_revision: str) -> bool:
    """Whether two revisions are equal, wherever their tokenizer's folder lies."""
    return public_revision(first_revision) == public_revision(second_revision)
