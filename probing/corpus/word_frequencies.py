"""How common a text's words are in each language, by the lists of the wordfreq package."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probing.bounded_cache import BoundedCache

# For each language in Latin script that wordfreq has counted, the name of its list.
_LISTS = {
    code: code
    for code in "ca cs da de en es fi fr hu id is it lt lv nl pl pt ro sk sl sv tr vi".split()  # noqa: SIM905
} | {"hr": "sh", "no": "nb"}
COUNTED_LANGUAGES = frozenset(_LISTS)
# A list ends at one word in a million. This is the log10 of the frequency of a word that it lacks.
_UNLISTED = -7.5
_WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_ELISION = re.compile(r"^(qu|[cdjlmnst])'(?=[aeiouhàâèéêîô])")  # the lists part `l'eau` in two


class _WordList(NamedTuple):
    """Words are kept as their hashes, since all the lists as dictionaries would take 150 MB."""

    hashes: np.ndarray  # sorted
    log_frequencies: np.ndarray

    def look_up(self, hashes: np.ndarray) -> np.ndarray:
        places = np.searchsorted(self.hashes, hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, self.log_frequencies[places], _UNLISTED)


_lists: BoundedCache[dict[str, _WordList]] = BoundedCache(room=1)


def log_frequencies(words: Sequence[str]) -> dict[str, float]:
    """Return, for each language, the sum of log10 of the frequency of each distinct word."""
    text = unicodedata.normalize("NFC", " ".join(words).replace("İ", "i").replace("’", "'"))
    forms = {
        part for word in _WORD.findall(text.casefold()) for part in _ELISION.split(word) if part
    }
    hashes = np.array([hash(form) for form in sorted(forms)], dtype=np.int64)
    lists = _lists.get(None, _read_lists)
    return {code: float(each.look_up(hashes).sum()) for code, each in lists.items()}


def _read_lists() -> dict[str, _WordList]:
    import wordfreq

    files = wordfreq.available_languages("small")
    return {code: _word_list(wordfreq.read_cBpack(files[name])) for code, name in _LISTS.items()}


def _word_list(bands: list[list[str]]) -> _WordList:
    """The words of band n have the frequency 10 ** (-n / 100)."""
    hashes = np.fromiter((hash(word) for band in bands for word in band), dtype=np.int64)
    of_band = np.arange(len(bands), dtype=np.float32) / -100
    of_word = np.repeat(of_band, [len(band) for band in bands])
    order = np.argsort(hashes)
    return _WordList(hashes[order], of_word[order])
