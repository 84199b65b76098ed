"""Spanish pronouns that are written onto a verb: `dámelo` is `da me lo`.

Only infinitives, gerunds and imperatives take them. spaCy's lists of Spanish lemmas say which
stems are verbs, and which look-alikes, such as `pétalo`, are words of their own.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from probing.annotate.parser.clitics.rules import contraction_table, word_set
from probing.annotate.parser.frequencies import per_million

_CONTRACTIONS = contraction_table("al=a+el del=de+el dele=dé+le deme=dé+me")
_PRONOUNS = re.compile("(se)?(te|os)?(me|nos)?(l[oae]s?)?")
_LONGEST_PRONOUNS = 8
_LONGEST_WORD = 30
_SHORTEST_RARE_VERB = 5
_NO_ACCENT = str.maketrans("áéíóú", "aeiou")
_ACCENT = str.maketrans("aeiou", "áéíóú")
# These need no accent before one pronoun, since they are stressed on their last syllable.
_SHORT_IMPERATIVE = re.compile(
    "da|di|den|haz|ve|ven|sal|(?:des|re)haz"
    "|(?:com|dis|ex|pro|re|su)?pon|(?:con|de|man|ob|re|sos)?ten"
)
_LOOK_ALIKES = word_set("""
    dios velo velos vela velas vele veles veme venos veos vese dise dite salte salme
    sale sales sala salas salle salo salos
    miércoles ángeles dante pésame cábala médanos manaos oleos enteros viveros
""")
_IRREGULAR_STEM = re.compile(
    r"\w*(?:dig|hag|pong|teng|veng|traig|caig|salg|valg)|huel|oig|oy|vay|ve|se|sep|d|est"
)
# Each pair undoes one way in which a verb's stem changes: `piensa`, `pide`, `busque`.
_VOWEL_CHANGES = ("ie", "e"), ("ie", "i"), ("ue", "o"), ("ue", "u"), ("i", "e"), ("u", "o")
_SPELLING_CHANGES = (
    ("qu", "c"), ("gu", "g"), ("c", "z"), ("z", "c"), ("j", "g"),
    ("zc", "c"), ("g", "gu"), ("y", ""),
)  # fmt: skip


class _Lemmas(NamedTuple):
    verbs: frozenset[str]  # without accents
    others: frozenset[str]


def cut(pieces: list[str]) -> list[str]:
    """A word of letters alone stays whole here, so that `expand` sees all of it."""
    written = "".join(pieces)
    return [written] if written.isalpha() else pieces


def expand(tokens: Sequence[str], index: int) -> list[str] | None:
    word = tokens[index].lower()
    if word in _CONTRACTIONS:
        return _CONTRACTIONS[word]
    is_name = tokens[index].istitle() and index > 0 and tokens[index - 1].isalpha()
    if is_name or word in _LOOK_ALIKES or len(word) > _LONGEST_WORD:
        return None
    for start in range(max(len(word) - _LONGEST_PRONOUNS, 2), len(word) - 1):
        ending = _PRONOUNS.fullmatch(word, start)
        if ending:
            pronouns = [pronoun for pronoun in ending.groups() if pronoun]
            verb = _verb_of(word[:start], pronouns)
            if verb:
                return [verb, *pronouns]
    return None


def _verb_of(host: str, pronouns: list[str]) -> str | None:
    """The verb as it is spelled alone, or None if `host` is no verb that takes these pronouns."""
    word, bare = host + "".join(pronouns), host.translate(_NO_ACCENT)
    if pronouns == ["os"] and not {bare, bare + "r"} & _lemmas().verbs:
        return None  # Many plurals end in `-eros` and `-eos`, so only a common verb counts.
    if re.search("[aeo]ír$", host) and _is_infinitive(bare):
        return host  # `oír` has its accent when it stands alone, too
    if _is_infinitive(bare) or _is_gerund(bare):
        return bare
    if pronouns == ["os"]:  # `sentad` loses its last letter in `sentaos`
        is_imperative = host[-1] in "aeí" and _is_infinitive(bare + "r")
        return bare + "d" if is_imperative and not _is_other_word(word) else None
    if _SHORT_IMPERATIVE.fullmatch(bare):
        return re.sub("(?<=..)[eo](?=n$)", lambda vowel: vowel[0].translate(_ACCENT), bare)
    if _is_other_word(word):
        return None
    if host == "dé":
        return host
    if bare.endswith("d") and _is_infinitive(bare[:-1] + "r"):
        return bare
    if host == bare and not _lacks_its_accent(word):
        return None
    if bare.endswith("mo") and pronouns[0] in ("nos", "se"):  # `vamos` in `vámonos`
        is_verb = bare == "vamo" or _is_imperative(bare.removesuffix("mo"))
        return bare + "s" if is_verb else None
    if not _is_imperative(re.sub("(n|mos)$", "", bare)):
        return None
    # In `envíalo` the accent belongs to the verb.
    return host if re.search("[íú][ae]n?$|[aeo]h?[íú]", host) else bare


def _is_infinitive(word: str) -> bool:
    if not word.endswith(("ar", "er", "ir")):
        return False
    if word in _lemmas().verbs:
        return True
    # spaCy lists only the common verbs. A rarer one shows itself by its other forms.
    endings = ("ando", "ado") if word.endswith("ar") else ("iendo", "ido")
    forms = [word, *(word[:-2] + ending for ending in endings)]
    return len(word) >= _SHORTEST_RARE_VERB and all(per_million(form, "es") for form in forms)


def _is_gerund(word: str) -> bool:
    if word.endswith("ando"):
        return _is_infinitive(word.removesuffix("ando") + "ar")
    return word.endswith(("iendo", "yendo", "ñendo"))


def _is_imperative(word: str) -> bool:
    stem = word[:-1]
    if not word.endswith(("a", "e")):
        return False
    if _IRREGULAR_STEM.fullmatch(stem):
        return True
    return any(_is_infinitive(one + end) for one in _stems(stem) for end in ("ar", "er", "ir"))


def _stems(stem: str) -> Iterator[str]:
    """The stems that the infinitive may have."""
    spellings = [stem]
    spellings += [stem.removesuffix(a) + b for a, b in _SPELLING_CHANGES if stem.endswith(a)]
    for spelling in spellings:
        yield spelling
        for changed, plain in _VOWEL_CHANGES:
            before, found, after = spelling.rpartition(changed)
            if found:
                yield before + plain + after


def _is_other_word(word: str) -> bool:
    singulars = {word, word.removesuffix("s"), word.removesuffix("es")}
    singulars |= {one[:-1] + "o" for one in singulars if one.endswith("a")}
    return not singulars.isdisjoint(_lemmas().others)


def _lacks_its_accent(word: str) -> bool:
    """Whether this is a hasty spelling, as `digame` is of `dígame` and `tomate` is not."""
    spellings = (
        word[:place] + letter.translate(_ACCENT) + word[place + 1 :]
        for place, letter in enumerate(word[:-3])
    )
    return any(per_million(one, "es") > per_million(word, "es") for one in spellings)


@cache
def _lemmas() -> _Lemmas:
    from spacy.util import load_language_data, registry

    by_class: Any = load_language_data(registry.lookups.get("es")["lemma_index"])
    verbs = frozenset(verb.translate(_NO_ACCENT) for verb in by_class["verb"])
    return _Lemmas(verbs, frozenset(by_class["noun"] + by_class["adj"]))
