"""Turkish as PUD has it: the copula after a noun or an adjective is a word, as in `hasta ydı`."""

import re

from probing.annotate.parser.clitics.rules import word_set
from probing.annotate.parser.frequencies import per_million

_I = "[ıiuü]"
_PAST = f"{_I}(?:m|n|k|n{_I}z|l[ae]r)?"
_ANY_COPULA = re.compile(f"{_I}[mz]|s{_I}n(?:{_I}z)?|[dt]{_PAST}|[dt]{_I}r|m{_I}ş")
# After other words, `-im` may be a possessive and `-di` a verb's tense. These forms cannot be.
_PLAIN_COPULA = re.compile(
    f"(.{{2,}}[aeıioöuü])(y{_I}[mz]|yd{_PAST}|ym{_I}ş|yken)|(.{{3,}})(s{_I}n(?:{_I}z)?)"
)
# These are hardly ever anything but a predicate.
_PREDICATES = word_set("""
    değil var yok hazır yorgun üzgün memnun emin meşgul aç tok haklı güzel kızgın pişman mutsuz
""")
_WHOLE = word_set("değildir samsun diyeyim yiyeyim")
_VERBS_TOO = word_set("aç var")
_VERB_FORM = re.compile(
    f".*(?:yor|m[ae]kt[ae]|[ae]c[ae]k|m{_I}ş|m[ae]l[ıi]|m[ae]z|[aeıiuü]r|s[ae]|[dt]{_I})"
)


def cut(pieces: list[str]) -> list[str]:
    written = "".join(pieces)
    word = written.replace("İ", "i").replace("I", "ı").lower()
    if word in _WHOLE:
        return [written]
    for size in range(2, len(word)):
        stem, ending = word[:size], word[size:]
        if stem in _PREDICATES and _ANY_COPULA.fullmatch(ending):
            if stem in _VERBS_TOO and not re.fullmatch("ı[mz]|sın(ız)?", ending):
                return pieces
            return [written[:size], written[size:]]
    found = _PLAIN_COPULA.fullmatch(word)
    stem = (found[1] or found[3]) if found else ""
    # In `polisin` and `otobüsün`, the `s` belongs to the noun.
    is_genitive = per_million(stem + "s", "tr") > per_million(stem, "tr") and word[len(stem)] == "s"
    if len(pieces) == 1 and stem and not is_genitive and _is_nominal(stem):
        return [written[: len(stem)], written[len(stem) :]]
    return pieces


def _is_nominal(stem: str) -> bool:
    """Whether it is a common word that is no form of a verb, as `gel` and `gele` are."""
    if _VERB_FORM.fullmatch(stem) and stem != "kedi":
        return False
    # `gele` and `gide` are the optatives of `gelmek` and `gitmek`.
    is_optative = stem[-1] in "ae" and _is_root(re.sub("d$", "t", stem[:-1].removesuffix("y")))
    return per_million(stem, "tr") > 0 and not _is_root(stem) and not is_optative


def _is_root(stem: str) -> bool:
    return per_million(stem + "mak", "tr") + per_million(stem + "mek", "tr") > 0
