"""Text to sentences of words. No language model is needed.

spaCy's `sentencizer` is not used, since it ignores spaces: it leaves the opening quote of a
sentence with the one before, and it knows neither `!!` nor a sentence that ends in `etc.`
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from probing.annotate.parser.abbreviations import (
    ends_sentence,
    is_abbreviation,
    join_abbreviations,
)
from probing.annotate.parser.clitics import spanish
from probing.annotate.parser.clitics.languages import rules_of
from probing.annotate.parser.frequencies import per_million
from probing.annotate.parser.lines import LABEL, OPENER, passages
from probing.annotate.parser.splitter import Splitter, shipped_splitters
from probing.annotate.parser.vowel_marks import without_vowel_marks
from probing.annotate.parser.words import (
    DEVANAGARI,
    EMOJI,
    Run,
    Word,
    check_typed_length,
    split_words,
)
from probing.corpus.language import ENGLISH, Language, close_rival, identify
from probing.corpus.named import PUD, parts_of
from probing.limits import MAX_TYPED_CHARACTERS

_STOP = re.compile(r"[.!?…。！？؟।॥]+")
_PIPES = re.compile(r"\|{1,2}")  # typed for `।` and `॥`, which most keyboards lack
_ELLIPSIS = re.compile(r"[.…]{2,}|…")
_CLOSER = re.compile(r"""["'”’»」）)\]}*]+|</\w+>""")
_OTHER_CLOSERS = frozenset("“‘«»")
_FACE = re.compile(rf"[:;=]-?[()DPp]+|{EMOJI}")
_ABBREVIATION = re.compile(r"(?:[A-Za-z]+\.)+")
# These may end a sentence; a title such as `Dr.` may not.
_FINAL_ABBREVIATION = re.compile(
    r"(?i)(etc|al|ave|blvd|rd|resp|inc|ltd|corp|co|jr|ft|hrs?|lbs?|oz)\.|(?!e\.g|i\.e|p\.s|v\.)([a-z]\.)+"
)
# One word with such a pronoun is French, though it is too short to be identified.
_FRENCH_SENTENCE = re.compile(r"(?i)[^\W\d]{2,20}[sez]-(y|moi|toi)[.!?]*")
_LONGEST_NOTE = 4  # in words, brackets included: `[citation needed]`
_LONGEST_ABBREVIATION = 4
_LAST_DAY = 31


class TypedSentence(NamedTuple):
    words: list[Word]
    language: Language


def split_text(text: str, limit: int | None = MAX_TYPED_CHARACTERS) -> list[tuple[str, ...]]:
    """The words of each sentence, split as in UD English EWT. Safe to call from any thread.

    >>> split_text("Owls can't re-read.  Why\\nnot?")
    [('Owls', 'ca', "n't", 're-read', '.'), ('Why', 'not', '?')]
    """
    check_typed_length(text, limit)
    return [tuple(word.form for word in words) for words, _ in split_sentences(text)]


def split_sentences(
    text: str,
    language: Language | None = None,
    expected: Language = ENGLISH,
    splitters: Mapping[Language, Splitter] | None = None,
) -> Iterator[TypedSentence]:
    """As `split_text`, lazily and with no limit, keeping each word's line and spacing.

    Unless `language` is given, a sentence that is too short to show its own has that of the one
    before it, of its paragraph, of the text, or else `expected`.
    """

    def splitter_of(own: Language) -> Splitter | None:
        if own == ENGLISH:  # it has rules of its own
            return None
        return (shipped_splitters() if splitters is None else splitters).get(own)

    def words_of(runs: list[Run], own: Language) -> list[Word]:
        if own == ENGLISH:
            return split_words(runs)
        splitter = splitter_of(own)
        words = splitter.split(runs, rules_of(own)) if splitter else split_words(runs, own)
        return join_abbreviations(words, own)

    of_text = language or identify_typed(text.split(), expected)
    for runs in passages(text):
        own = of_passage = language or identify_typed([run for _, run in runs], of_text)
        for words in _sentences(words_of(runs, of_passage), of_passage):
            typed = _runs_of(words)
            own = language or identify_typed([run for _, run in typed], own)
            if own != of_passage:
                words = words_of(typed, own)
            splitter = splitter_of(own)
            if splitter:
                words = splitter.expand(words, rules_of(own))
            yield TypedSentence(_with_full_stop(words), own)


def identify_typed(runs: Sequence[str], expected: Language = ENGLISH) -> Language:
    """Identify the language of typed text, which is most likely one that the parser learned."""
    found = identify(list(map(without_vowel_marks, runs)), expected, parts_of(PUD))
    if found == ENGLISH and len(runs) == 1 and _is_spanish_sentence(runs[0]):
        return Language("es")
    if len(runs) <= 2 and any(_FRENCH_SENTENCE.fullmatch(run) for run in runs):
        return Language("fr")
    return found


def _is_spanish_sentence(run: str) -> bool:
    """One word is too little to identify, unless it is a verb with its pronouns, as `Dámelo` is."""
    word = run.strip("¡¿.!?…").lower()
    if not word.isalpha() or per_million(word, ENGLISH.code):
        return False
    return spanish.expand([word], 0) is not None


def rival_of_english(words: Sequence[str]) -> Language | None:
    """The language that a short sentence may be in, though it is taken to be English."""
    return close_rival(words, ENGLISH, parts_of(PUD))


def _sentences(words: list[Word], language: Language) -> Iterator[list[Word]]:
    start = index = 0
    while index < len(words):
        stop = _after_trailing_marks(words, index, language)
        if stop == len(words) or _ends_sentence(words, start, index, stop, language):
            yield words[start:stop]
            start = stop
        index = stop


def _runs_of(words: list[Word]) -> list[Run]:
    typed = "".join(word.form + " " if word.space_after else word.form for word in words)
    return [(words[0].line, run) for run in typed.split()]


def _after_trailing_marks(words: list[Word], index: int, language: Language) -> int:
    """Return the place after a stop and the stops, closers, smileys and footnotes on it."""
    stop = index + 1
    if _is_stop(words, index) or _FINAL_ABBREVIATION.fullmatch(words[index].form):
        while stop < len(words):
            clinging = _clinging(words, stop, language)
            if not clinging:
                break
            stop += clinging
    return stop


def _is_stop(words: list[Word], index: int) -> bool:
    if _PIPES.fullmatch(words[index].form):
        return any(DEVANAGARI.search(word.form) for word in words[max(index - 3, 0) : index])
    return bool(_STOP.fullmatch(words[index].form))


def _clinging(words: list[Word], index: int, language: Language) -> int:
    """How many words from here on belong with the mark before."""
    form = words[index].form
    touches = not words[index - 1].space_after
    if form == "[" and touches:
        note = [word.form for word in words[index : index + _LONGEST_NOTE + 1]]
        return note.index("]") + 1 if "]" in note else 0
    if language != ENGLISH and form in _OTHER_CLOSERS:
        # German closes with `“` or `«`, and French puts a space before `»`.
        stands_free = words[index].space_after or not words[index + 1].form[0].isalnum()
        if stands_free and (touches or form == "»"):
            return 1
    return bool(
        _STOP.fullmatch(form) or _FACE.fullmatch(form) or (touches and _CLOSER.fullmatch(form))
    )


def _ends_sentence(
    words: list[Word], start: int, index: int, stop: int, language: Language
) -> bool:
    """Whether the sentence from `start` ends with the marks from `index` to `stop`."""
    mark, following = words[index].form, words[stop].form
    if index <= start + 1 and LABEL.fullmatch("".join(w.form for w in words[start:index]) + mark):
        return False  # it stays with its item
    if language != ENGLISH and stop == index + 1 and is_abbreviation(mark, language):
        return ends_sentence(mark, following, language)
    if _FINAL_ABBREVIATION.fullmatch(mark):
        has_own_stop = any(_STOP.fullmatch(word.form) for word in words[index + 1 : stop])
        return has_own_stop or following == "I" or bool(OPENER.fullmatch(following))
    if not _is_stop(words, index) or following[0] in ",;:)]":
        return False
    is_danda = mark[0] in "।॥|"
    leans = index > start and words[index - 1].space_after and not words[stop - 1].space_after
    if leans and not is_danda:
        return False  # the mark leans on the next word, as in `!important`
    if index == start + 1 and words[start].form.isdigit():
        return False  # the number of an item, however large
    if mark == "." and stop == index + 1 and index > start:
        before = words[index - 1]
        if not before.space_after and _is_abbreviated(before.form, following, language):
            return False
    if _ELLIPSIS.fullmatch(mark):
        return following[0].isupper() and words[stop - 1].space_after
    # "Why?" she asked.
    closer = words[stop - 1].form
    return not ((_CLOSER.fullmatch(closer) or closer in _OTHER_CLOSERS) and following[0].islower())


def _is_abbreviated(word: str, following: str, language: Language) -> bool:
    """Whether the dot between these two is that of an abbreviation, and no full stop."""
    is_short = len(word) <= _LONGEST_ABBREVIATION
    goes_on = following[0].islower() or following[0].isdigit()
    if language != ENGLISH:  # `bzw. die`, `z. B.`, `am 3. Mai`
        if is_abbreviation(f"{word}.", language):
            return not ends_sentence(f"{word}.", following, language)
        is_ordinal = word.isdecimal() and len(word) <= 2 and int(word) <= _LAST_DAY
        is_cased = word.lower() != word.upper()  # in Korean, most words are short
        goes_on = following[0].islower() or (goes_on and is_cased)
        return is_ordinal or (is_short and goes_on) or (len(word) == 1 and is_cased)
    return (word == "pp" and following.isdigit()) or (is_short and word.istitle() and goes_on)


def _with_full_stop(sentence: list[Word]) -> list[Word]:
    """The treebank gives the dot of a last abbreviation to the sentence."""
    last = sentence[-1]
    if len(sentence) == 1 or not _ABBREVIATION.fullmatch(last.form):
        return sentence
    if last.contraction is not None:
        return sentence
    return [*sentence[:-1], Word(last.form[:-1], False, last.line), last._replace(form=".")]
