"""How common a word is, which tells a stem with a clitic from a word that only looks like one."""

from functools import cache

# The small lists end at one use in a million words, and many forms of Spanish verbs are rarer.
_WITH_LARGE_LIST = frozenset({"es"})


def per_million(word: str, code: str) -> float:
    """Uses in a million words. It is 0 for an unlisted word, and in a language that has no list."""
    return 1e6 * _frequencies(code).get(word, 0)


@cache
def _frequencies(code: str) -> dict[str, float]:
    import wordfreq

    if code not in wordfreq.available_languages("small"):
        return {}
    return wordfreq.get_frequency_dict(code, "large" if code in _WITH_LARGE_LIST else "small")
