"""Arabic's vowel marks and stretched letters are optional, so they must not move a cut."""

import re
from collections.abc import Iterable

_MARKS = "\u064b-\u065f\u0670\u06d6-\u06ed"
_LETTERS = "\u0621-\u063f\u0641-\u064a\u0671"
# A tatweel that joins no two letters, as before a number, is a word of its own in PUD.
_OPTIONAL = re.compile(f"(?<=[{_LETTERS}])(?:[{_MARKS}\u0640]+(?=[{_LETTERS}])|[{_MARKS}]+)")
_PLAIN_ALEF = str.maketrans("ٱ", "ا")


def without_vowel_marks(run: str) -> str:
    return _OPTIONAL.sub("", run).translate(_PLAIN_ALEF)


def places_in_marked(run: str, places: Iterable[int]) -> list[int]:
    """Where places in `without_vowel_marks(run)` lie in `run`. A mark stays with its letter."""
    left_out = {at for found in _OPTIONAL.finditer(run) for at in range(*found.span())}
    kept = [at for at in range(len(run) + 1) if at not in left_out]
    return [kept[place] for place in places]
