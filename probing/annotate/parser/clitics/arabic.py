"""Arabic as PUD has it: a pronoun that is written onto a word is a word, as in `كتاب ك`.

News is in the third person, so the rules here are for the first and the second.
"""

import re

from probing.annotate.parser.clitics.rules import word_set
from probing.annotate.parser.frequencies import per_million

_PARTICLE_AND_PRONOUN = re.compile(
    "([وف]?)(ل(?=أن))?(ل|ب|مع|عند|من|عن|لدي|علي|إلي|في|أن|إن|لكن|بعد|قبل|أمام|بين|حول|مثل)"
    "(ك|كم|كما|نا|ني|ي|ه|ها|هم|هما)"
)
_LOOK_ALIKES = word_set("""
    لكن ولكن بني لني معني ذلك كذلك لذلك بذلك تلك هناك هنالك أولئك ملك سمك يملك
    تملك أملك نملك يترك ترك شارك يشارك مبارك ضحك يضحك حكم يحكم تحكم حاكم التي الذي لكي ثاني حوالي
    فيني وفي علي إلي بي ولي عامي مالك بارك سنوات سنين
""")
_COMMON_PER_MILLION = 20
_SHORTEST_STEM = 3
_SHORT_STEMS = word_set("أب أم أخ يد جد عم رب حب")
_TIMES_RARER = 3  # A word that has a pronoun is at least so much rarer with the article.


def cut(pieces: list[str]) -> list[str]:
    written = "".join(pieces)
    if written in ("ابني", "وابني"):  # `my son`, whose `ن` is its own
        return [word for word in (written[:-4], "ابن", "ي") if word]
    if written in _LOOK_ALIKES:
        return pieces
    particle = _PARTICLE_AND_PRONOUN.fullmatch(written)
    if particle:
        return [word for word in particle.groups() if word]
    *before, last = _without_proclitic(pieces)
    if last in _LOOK_ALIKES or last.startswith("ال"):
        return [*before, last]
    for pronoun in ("كما", "كم", "ك", "ني", "ي", "نا"):
        stem = last.removesuffix(pronoun)
        if stem != last and _takes_pronoun(stem, pronoun):
            return [*before, stem, pronoun]
    return [*before, last]


def _without_proclitic(pieces: list[str]) -> list[str]:
    """Take `ب` off a common noun, and the future's `س` off a verb in the first person."""
    *before, last = pieces
    letter, stem = last[0], last[1:]
    if len(stem) < _SHORTEST_STEM or per_million("ال" + last, "ar"):
        return pieces
    is_future = letter == "س" and stem[0] in "أن" and not last.startswith("سأل")
    is_noun = per_million("ال" + stem, "ar") > _COMMON_PER_MILLION
    if (is_future and per_million(stem, "ar")) or (letter == "ب" and is_noun):
        return [*before, letter, stem]
    return pieces


def _takes_pronoun(stem: str, pronoun: str) -> bool:
    """Whether the stem is seen with other pronouns, and the whole is not seen with the article.

    The article tells `مصري`, which is an adjective, from `بيتي`, which is `my house`.
    """
    whole = per_million(stem + pronoun, "ar")
    if len(stem) < _SHORTEST_STEM:
        return stem in _SHORT_STEMS and pronoun != "ني"
    if _TIMES_RARER * per_million("ال" + stem + pronoun, "ar") > whole:
        return False
    others = {"ه", "ها", "ك", "ني"} - {pronoun}
    if not any(per_million(stem + other, "ar") for other in others):
        return False
    alone = re.sub("ت$", "ة", stem)  # `سيارة` is written `سيارت` before a pronoun
    as_noun = max(per_million("ال" + one, "ar") for one in (stem, alone))
    if pronoun == "نا":  # On a verb in the past it is the subject, which PUD leaves on.
        return as_noun > per_million(stem, "ar")
    if pronoun == "ي":  # A verb takes `ني` instead.
        return _TIMES_RARER * as_noun > whole
    return max(per_million(stem, "ar"), as_noun) > 0
