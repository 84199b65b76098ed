"""A language as a value, and which one a text is in.

A text is taken to be in the language expected of it until that is all but ruled out. So a name or
a sentence of nonsense words stays in the language of its surroundings. py3langid judges the
letters. A few words have too few letters for that, so each word's frequency is looked up as well.
"""

import math
import re
import threading
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from probing.bounded_cache import BoundedCache
from probing.corpus.kana import has_kana, is_japanese
from probing.errors import ProbingError, shorten

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

# Not all of py3langid's 140: its dialects and creoles take short English sentences for their own.
_IDENTIFIED = dict(re.findall(r"(\w+) (\w+)", """
    am Amharic  ar Arabic  bg Bulgarian  bn Bengali  ca Catalan  cs Czech  cy Welsh  da Danish
    de German  el Greek  en English  es Spanish  et Estonian  eu Basque  fa Persian  fi Finnish
    fr French  ga Irish  gu Gujarati  he Hebrew  hi Hindi  hr Croatian  hu Hungarian  hy Armenian
    id Indonesian  is Icelandic  it Italian  ja Japanese  ka Georgian  km Khmer  kn Kannada
    ko Korean  la Latin  lt Lithuanian  lv Latvian  ml Malayalam  my Burmese  nl Dutch  no Norwegian
    pa Punjabi  pl Polish  pt Portuguese  ro Romanian  ru Russian  si Sinhala  sk Slovak
    sl Slovenian  sr Serbian  sv Swedish  sw Swahili  ta Tamil  te Telugu  th Thai  tr Turkish
    uk Ukrainian  ur Urdu  vi Vietnamese  zh Chinese
"""))  # fmt: skip
_NAMES = _IDENTIFIED | {"und": "an unknown language", "mul": "many languages"}
_CODES = {name.lower(): code for code, name in _IDENTIFIED.items()} | {"eng": "en", "xx": "mul"}
_CODE = re.compile(r"[a-z]{2,3}")
_CODE_LIKE = re.compile(r"(?=[!-~]*$).*[0-9@/_=]")  # such as an address, which is in no language
_UD_FILE_NAME = re.compile(r"([a-z]{2,3})_\w+-ud-")

_RULED_OUT = 0.05
_LEAST_WORDS = 4
_RULED_OUT_IF_SHORT = 0.005  # for a word fewer
_LEAST_TO_NAME, _LEAST_TO_NAME_BY_SCRIPT = 0.2, 0.5
_LIKELY_ODDS, _LEAST_IF_LIKELY = 5, 0.1
_LEAST_OTHER_LETTERS, _LEAST_OTHER_SHARE = 3, 0.25  # in another script, which needs fewer words
_JUDGED_WORDS, _JUDGED_LETTERS = 2000, 100  # of a text, and of a word

_MOST_WORDS_IF_SHORT = 8
_PLAIN_BY_LETTERS = 0.5  # from this chance on, the expected language needs no word looked up
_LEAST_IF_UNCOUNTED = 0.4  # the chance by its letters that a language with no word list needs
# A rival's lead is log10 of its odds against the expected language.
_DOUBTFUL_LEAD, _SURE_LEAD = 2.0, 3.5
_LEAD_OF_A_NAME = 2.5  # what a foreign name gains in an English text, and so does not count
_LETTERS = re.compile(r"[^\W\d_]+")

_identifier: "BoundedCache[LanguageIdentifier]" = BoundedCache(room=1)


@dataclass(frozen=True)
class Language:
    code: str  # ISO 639

    @classmethod
    def of(cls, stored: str) -> "Language":
        """Return the language for a code, a tag such as en-GB, or a name in English."""
        code = re.split("[-_]", stored.strip().lower())[0]
        return cls(_CODES.get(code, code))

    @classmethod
    def chosen(cls, given: str | None) -> "Language | None":
        """Return the language that a user typed, or None if they typed none. Refuse a bad code."""
        if given and not _CODE.fullmatch(cls.of(given).code):
            raise ProbingError(
                f"There is no language {shorten(given)}. Give its ISO 639 code, such as en or de."
            )
        return cls.of(given) if given else None

    @property
    def name(self) -> str:
        return _NAMES.get(self.code, f"the language {self.code}")

    def differs_from(self, other: "Language") -> bool:
        """Tell whether the two languages surely differ.

        All that is known of an unknown language is that it is not English.
        """
        pair = {self, other}
        return len(pair) > 1 and MANY not in pair and (UNKNOWN not in pair or ENGLISH in pair)


ENGLISH, UNKNOWN, MANY = Language("en"), Language("und"), Language("mul")
CHINESE, JAPANESE = Language("zh"), Language("ja")
LANGUAGES = tuple(map(Language, sorted(_IDENTIFIED, key=_IDENTIFIED.__getitem__)))


class _Rival(NamedTuple):
    language: Language
    lead: float


def identify(
    words: Sequence[str], expected: Language = ENGLISH, likely: Collection[Language] = ()
) -> Language:
    """Return the language of these words, which is `expected` unless that is all but ruled out.

    The first call with enough words to go by loads py3langid, which takes about a second.
    In a close call with a neighbour, as Russian has with Bulgarian, a `likely` language wins.
    """
    judged = _judged(words)
    if not _can_be_looked_up(judged, expected):
        found = _by_letters(judged, expected, likely)
        text = " ".join(judged)
        if found in (CHINESE, JAPANESE) and has_kana(text):
            return JAPANESE if is_japanese(text) else CHINESE
        return found
    rival = _strongest_rival(judged, expected, likely)
    return rival.language if rival and rival.lead >= _SURE_LEAD else expected


def close_rival(
    words: Sequence[str], taken: Language, likely: Collection[Language] = ()
) -> Language | None:
    """Return the language that a short text may well be in, though `taken` to be in another."""
    judged = _judged(words)
    if not _can_be_looked_up(judged, taken):
        return None
    rival = _strongest_rival(judged, taken, likely)
    return rival.language if rival and rival.lead >= _DOUBTFUL_LEAD else None


def _judged(words: Sequence[str]) -> list[str]:
    """Return words from all over the text, without numbers, marks and addresses."""
    step = len(words) // _JUDGED_WORDS + 1
    spread = (word[:_JUDGED_LETTERS] for word in words[::step])
    return [word for word in spread if any(map(str.isalpha, word)) and not _CODE_LIKE.match(word)]


def _is_in_latin_script(judged: Sequence[str]) -> bool:
    """A Greek letter or two in a formula do not change the script."""
    letters = [letter for word in judged for letter in word if letter.isalpha()]
    others = len(letters) - sum(map(_is_latin, letters))
    if others == len(letters) > 1:
        return False
    return others < _LEAST_OTHER_LETTERS or others < _LEAST_OTHER_SHARE * len(letters)


def _can_be_looked_up(judged: Sequence[str], expected: Language) -> bool:
    """Whether the text is short, but more than one word, and the word lists can speak for it."""
    from probing.corpus.word_frequencies import COUNTED_LANGUAGES

    if len(judged) > _MOST_WORDS_IF_SHORT or expected.code not in COUNTED_LANGUAGES:
        return False
    distinct = set(_LETTERS.findall(" ".join(judged).casefold()))
    return len(distinct) > 1 and _is_in_latin_script(judged)


def _strongest_rival(
    judged: Sequence[str], expected: Language, likely: Collection[Language]
) -> _Rival | None:
    """Return the likeliest other language, by the words' frequencies and their letters together.

    There is none if the letters leave no doubt of the expected language.
    """
    from probing.corpus.word_frequencies import log_frequencies

    text = " ".join(judged)
    chances = _chances(text)
    if chances[expected.code] >= _PLAIN_BY_LETTERS:
        return None
    scores = log_frequencies(judged)
    # English borrows words such as `crème`, and mostly writes them without their accents.
    bare = _without_accents(text)
    bare_score = log_frequencies([bare])[ENGLISH.code]
    if bare_score > scores[ENGLISH.code]:
        scores[ENGLISH.code] = bare_score
        chances[ENGLISH.code] = max(chances[ENGLISH.code], _chances(bare)[ENGLISH.code])
    by_letters = max(chances, key=chances.__getitem__)
    if by_letters not in scores and chances[by_letters] >= _LEAST_IF_UNCOUNTED:
        # Latin has no word list, for one, so its words count as in the language that suits best.
        scores[by_letters] = max(scores.values())
    for code in scores:
        scores[code] += math.log10(chances[code] + 1e-9)
        if Language(code) in (expected, *likely):
            scores[code] += math.log10(_LIKELY_ODDS)
    own = scores.pop(expected.code)
    strongest = max(scores, key=scores.__getitem__)
    lead = scores[strongest] - own
    if not any(part.islower() for part in _LETTERS.findall(" ".join(judged))):
        lead -= _LEAD_OF_A_NAME
    return _Rival(Language(strongest), lead)


def _by_letters(
    judged: Sequence[str], expected: Language, likely: Collection[Language]
) -> Language:
    is_latin = _is_in_latin_script(judged)
    distinct = set(judged)
    if not is_latin or len(distinct) >= _LEAST_WORDS:
        threshold = _RULED_OUT
    elif len(distinct) == _LEAST_WORDS - 1 and any(map(str.islower, distinct)):  # so not a name
        threshold = _RULED_OUT_IF_SHORT
    else:
        return expected
    text = " ".join(judged)
    chances = _chances(text)
    favoured = {one.code for one in likely if chances.get(one.code, 0) >= _LEAST_IF_LIKELY}
    odds = {
        code: chance * _LIKELY_ODDS if code in favoured else chance
        for code, chance in chances.items()
    }
    code = max(odds, key=odds.__getitem__)
    sure = sum(sorted(chances.values())[-2:]) if code in favoured else chances[code]
    if sure < (_LEAST_TO_NAME if is_latin else _LEAST_TO_NAME_BY_SCRIPT):
        return UNKNOWN if expected == ENGLISH and not is_latin else expected
    if expected == ENGLISH and is_latin and _is_english_but_for_accents(text):
        return expected
    if expected.code in chances:
        return Language(code) if chances[expected.code] < threshold else expected
    # A language that py3langid is not asked about would be taken for a neighbour of it.
    return Language(code) if expected == MANY or Language(code) == ENGLISH else expected


def language_of_corpus(file_name: str, sentences: Sequence[Sequence[str]]) -> Language:
    """Return the language in a UD file's name, or else that of sentences from all over the file."""
    ud_name = _UD_FILE_NAME.match(file_name)
    if ud_name:
        return Language(ud_name[1])
    step = len(sentences) // 100 + 1
    return identify([word for words in sentences[::step] for word in words])


def runs_right_to_left(words: Iterable[str]) -> bool:
    """Tell whether most words are in a right-to-left script, so no language need be known."""
    firsts = (next(filter(str.isalpha, word), "") for word in words)
    backward = [unicodedata.bidirectional(first) in ("R", "AL") for first in firsts if first]
    return 2 * sum(backward) > len(backward)


def prepare_to_identify() -> None:
    """Unpack the identifier on another core, while the caller imports what else it needs."""
    import py3langid  # noqa: F401  (here, since two threads must not both import NumPy)

    threading.Thread(target=_identifier.get, args=(None, _load)).start()


def _chances(text: str) -> dict[str, float]:
    return dict(_identifier.get(None, _load).rank(text))


def _is_english_but_for_accents(text: str) -> bool:
    """py3langid would take `Zoë ate a crème brûlée` for French."""
    bare = _without_accents(text)
    return bare != text and _chances(bare)[ENGLISH.code] >= 2 * _RULED_OUT


def _without_accents(text: str) -> str:
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _is_latin(letter: str) -> bool:
    if letter.isascii():
        return True
    plain_letter = unicodedata.normalize("NFKC", letter)[0]
    return "LATIN" in unicodedata.name(plain_letter, "")


def _load() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(_IDENTIFIED))
    return identifier
