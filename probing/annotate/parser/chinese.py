"""What a dictionary says of Chinese characters. A treebank of 680 sentences lacks most words.

OpenCC maps traditional characters to simplified ones, and the dictionary is jieba's. Without it,
word F1 on dev is about four points lower.
"""

import re
from functools import cache, lru_cache
from typing import Any

HAN = re.compile("[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]")


@lru_cache(maxsize=2**14)
def simplified(character: str) -> str:
    """The treebank is in traditional characters, and the dictionary in simplified ones."""
    return _converter().convert(character)[0] if HAN.match(character) else character


def dictionary_words(text: str) -> list[tuple[int, int, str]]:
    """For each character, its place in jieba's word, and that word's length and part of speech."""
    import rjieba

    return [(at, len(word), tag) for word, tag in rjieba.tag(text) for at in range(len(word))]


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
