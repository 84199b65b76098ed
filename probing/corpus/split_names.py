"""The words by which a file's name says which split it holds."""

import re
from pathlib import PurePath

SPLITS = ("train", "dev", "test")
_SPLIT_OF_WORD = {
    "train": "train", "training": "train",
    "dev": "dev", "devel": "dev", "development": "dev",
    "val": "dev", "valid": "dev", "validation": "dev",
    "test": "test",
}  # fmt: skip


def split_named_in(path: PurePath) -> str | None:
    """Return the split that a file's name, or else its folder's, says it is."""
    words = re.findall("[a-z]+", str(path.with_suffix("")).lower())
    named = [_SPLIT_OF_WORD[word] for word in words if word in _SPLIT_OF_WORD]
    return named[-1] if named else None
