"""What the user typed, where the splitter took a word apart."""

import unicodedata
from collections.abc import Sequence

from probing.annotate.parser.words import Word
from probing.corpus.contractions import Contraction
from probing.corpus.language import CHINESE, ENGLISH, Language


def contractions_of_words(words: Sequence[Word], language: Language) -> tuple[Contraction, ...]:
    """Each typed word that gave way to others, as `zum` does, or was cut, as `comerlo` is.

    English has none, since its parts always spell the word. Nor has Chinese, which has no spaces
    to say what a typed word is.
    """
    if language in (ENGLISH, CHINESE):
        return ()
    starts = [place for place in range(len(words)) if not _continues_a_word(words, place)]
    return tuple(
        Contraction(start, stop - 1, "".join(word.written for word in words[start:stop]))
        for start, stop in zip(starts, [*starts[1:], len(words)], strict=True)
        if stop - start > 1
    )


def _continues_a_word(words: Sequence[Word], place: int) -> bool:
    if place == 0:
        return False
    before, word = words[place - 1], words[place]
    if not word.written:
        return True
    return not before.space_after and _is_letter(before.form[-1]) and _is_letter(word.form[0])


def _is_letter(character: str) -> bool:
    """A vowel mark counts as one, and an emoji's variation selector does not."""
    is_selector = "\ufe00" <= character <= "\ufe0f"
    return unicodedata.category(character)[0] in "LM" and not is_selector
