"""Abbreviations outside English, from spaCy's lists, and whether one ends its sentence."""

import json
from collections.abc import Sequence
from functools import cache

from probing.annotate.parser.frequencies import per_million
from probing.annotate.parser.shipped import ENGLISH_ONLY
from probing.annotate.parser.words import Word
from probing.corpus.language import Language

_NOT_IN_SPACY = {
    "hi": "डॉ. डा. प्रो. श्री. पं. स्व. कु. रु.",
    "es": "Dña. Sres. Sto. Sta. Excmo.",
    "fr": "Pr. Me. Mgr. bd. env.",
    "pt": "Dra. Prof. Profa. Srta. Eng. Exmo.",
}
# spaCy lists these, but they are ordinary words too, which may end a sentence.
_WORDS_TOO = {
    "de": "Jan. So. Do. Mo. Mi. Di. Sa. Red. gem. sog. jun. sen. al.",
    "es": "vol.",
    "fi": "as. til. vast. per. par. ed. ala. so. yo.",
    "fr": "sept. No. Vol. Me.",
    "pt": "dom. Art. art.",
    "ru": "кот. им. ус. зим. пер. стр. ком. мар. сен. дек. туп. у. с. к. наст. киш. ал. чел. руб.",
    "tr": "bul. Bul. Kur. Av. Yar. sok. Sok. böl. Böl. doğ. tel. Tel. Org. Ped.",
}
# These close a list or a date, so a capital after them starts a sentence.
_CLOSING = "etc. usw. usf. uvm. jne. yms. ym. tms. vb. т.д. т.п. др. пр. J.-C. a.C. d.C."
_OPENER_PER_MILLION = 500  # A word that is as common as this is no name.
_VOWELS = frozenset("aeiouyáéíóúäöüåæøаеиоуіяъαεηιουωάέήίόύώ")
_MOST_PIECES = 10
_DOT_STANDS_ALONE = frozenset({"hi"})  # in the treebank
_CUT_IN_PUD = frozenset({"I.", "II.", "III.", "IV.", "н.э."})
ABBREVIATIONS_FILE = ENGLISH_ONLY.folder / "abbreviations.json"


@cache
def stored_abbreviations() -> dict[str, list[str]]:
    """The abbreviations of each language that has any, by its code."""
    return json.loads(ABBREVIATIONS_FILE.read_bytes())


def join_abbreviations(words: Sequence[Word], language: Language) -> list[Word]:
    """Give each abbreviation its dots, unless the last of them ends the sentence."""
    if language.code in _DOT_STANDS_ALONE:
        return list(words)
    joined: list[Word] = []
    for index, word in enumerate(words):
        joined.append(word)
        is_last = index + 1 == len(words)
        if is_last or not word.form.endswith("."):
            continue
        following = words[index + 1].form
        if not word.space_after and following[0].isalpha() and len(following) < 3:
            continue  # a longer abbreviation may go on
        size = _pieces_of_abbreviation(joined, language)
        form = "".join(piece.form for piece in joined[len(joined) - size :])
        if size > 1 and not ends_sentence(form, following, language):
            joined[-size:] = [word._replace(form=form)]
    return joined


def is_abbreviation(form: str, language: Language) -> bool:
    if not form.endswith(".") or len(form) == 1:
        return False
    listed = _abbreviations(language)
    # At the start of a sentence it has a capital.
    return form in listed or (len(form) > 2 and form[0].lower() + form[1:] in listed)


def ends_sentence(abbreviation: str, following: str, language: Language) -> bool:
    """Whether the abbreviation's dot is a full stop too, by the word that follows."""
    if following[0].islower() or following[0].isdigit() or following[0] in ",;:)]":
        return False
    if abbreviation in _CLOSING.split() or _is_word_too(abbreviation, language):
        return True
    is_title = abbreviation.istitle() and abbreviation.count(".") == 1
    if is_title or not following[0].isupper() or len(following.rstrip(".")) < len(following):
        return False
    return per_million(following.lower(), language.code) >= _OPENER_PER_MILLION


def _is_word_too(abbreviation: str, language: Language) -> bool:
    if language.code in _WORDS_TOO:
        return bool({abbreviation, abbreviation.lower()} & set(_WORDS_TOO[language.code].split()))
    # Nobody has read this language's list, so whatever is common and can be spoken is a word.
    bare = abbreviation.lower().removesuffix(".")
    can_be_spoken = bare != "prof" and not _VOWELS.isdisjoint(bare)
    return can_be_spoken and per_million(bare, language.code) > 0


def _pieces_of_abbreviation(words: Sequence[Word], language: Language) -> int:
    """How many of the last words spell an abbreviation, with no letter or digit just before it."""
    last = words[-_MOST_PIECES - 1 :]
    start = len(last) - 1
    while start > 0 and not last[start - 1].space_after:
        start -= 1
    while start < len(last) - 1 and not last[start].form[0].isalnum():
        start += 1  # past an opening bracket or quote
    form = "".join(word.form for word in last[start:])
    return len(last) - start if is_abbreviation(form, language) else 0


@cache
def _abbreviations(language: Language) -> frozenset[str]:
    listed = set(stored_abbreviations().get(language.code, ())) - _CUT_IN_PUD
    return frozenset(listed | set(_NOT_IN_SPACY.get(language.code, "").split()))
