"""Text to sentences of words, by rule. No model is needed.

spaCy's `sentencizer` is not used, since it ignores spaces: it leaves the opening quote of a
sentence with the one before, and it knows neither `!!` nor a sentence that ends in `etc.`
"""

import re
from collections.abc import Iterator

from probing.annotate.parser.words import EMOJI, Word, check_typed_length, paragraphs, split_words
from probing.limits import MAX_TYPED_CHARACTERS

_STOP = re.compile(r"[.!?…。！？؟]+")
_ELLIPSIS = re.compile(r"[.…]{2,}|…")
_CLOSER = re.compile(r"""["'”’»」）)\]}*]+|</\w+>""")
_FACE = re.compile(rf"[:;=]-?[()DPp]+|{EMOJI}")
_ABBREVIATION = re.compile(r"(?:[A-Za-z]+\.)+")
# These may end a sentence; a title such as `Dr.` may not.
_FINAL_ABBREVIATION = re.compile(
    r"(?i)(etc|inc|ltd|corp|co|jr|ft|hrs?|lbs?|oz)\.|(?!e\.g|i\.e|p\.s|v\.)([a-z]\.)+"
)
_OPENER = re.compile(
    "A|After|And|But|He|How|However|I|If|In|It|My|Our|She|So|That|The|Then|There|These|They|This"
    "|We|What|When|Why|You"
)


def split_text(text: str, limit: int | None = MAX_TYPED_CHARACTERS) -> list[tuple[str, ...]]:
    """The words of each sentence, split as in UD English EWT. Safe to call from any thread.

    >>> split_text("Owls can't re-read.  Why\\nnot?")
    [('Owls', 'ca', "n't", 're-read', '.'), ('Why', 'not', '?')]
    """
    check_typed_length(text, limit)
    return [tuple(word.form for word in sentence) for sentence in split_sentences(text)]


def split_sentences(text: str) -> Iterator[list[Word]]:
    """As `split_text`, lazily and with no limit, keeping each word's line and spacing."""
    for runs in paragraphs(text):
        words = split_words(runs)
        start = index = 0
        while index < len(words):
            stop = _after_trailing_marks(words, index)
            if stop == len(words) or _ends_sentence(words, start, index, stop):
                yield _with_full_stop(words[start:stop])
                start = stop
            index = stop


def _after_trailing_marks(words: list[Word], index: int) -> int:
    """Past a stop and what clings to it: more stops, closing quotes and brackets, smileys."""
    stop = index + 1
    if _STOP.fullmatch(words[index].form) or _FINAL_ABBREVIATION.fullmatch(words[index].form):
        while stop < len(words) and (
            _STOP.fullmatch(words[stop].form)
            or _FACE.fullmatch(words[stop].form)
            or (_CLOSER.fullmatch(words[stop].form) and not words[stop - 1].space_after)
        ):
            stop += 1
    return stop


def _ends_sentence(words: list[Word], start: int, index: int, stop: int) -> bool:
    """Whether the sentence from `start` ends with the marks from `index` to `stop`."""
    mark, following = words[index].form, words[stop].form
    if _FINAL_ABBREVIATION.fullmatch(mark):
        has_own_stop = any(_STOP.fullmatch(word.form) for word in words[index + 1 : stop])
        return has_own_stop or bool(_OPENER.fullmatch(following))
    if not _STOP.fullmatch(mark) or following[0] in ",;:)]":
        return False
    if index > start and words[index - 1].space_after and not words[stop - 1].space_after:
        return False  # the mark leans on the next word, as in `!important`
    if index == start + 1 and words[start].form.isdigit():
        return False  # the number of an item in a list
    if mark == "." and following.isdigit() and words[index - 1].form in ("No", "Nos", "pp"):
        return False
    if _ELLIPSIS.fullmatch(mark):
        return following[0].isupper() and words[stop - 1].space_after
    # "Why?" she asked.
    return not (_CLOSER.fullmatch(words[stop - 1].form) and following[0].islower())


def _with_full_stop(sentence: list[Word]) -> list[Word]:
    """The treebank gives the dot of a last abbreviation to the sentence."""
    last = sentence[-1]
    if len(sentence) == 1 or not _ABBREVIATION.fullmatch(last.form):
        return sentence
    return [*sentence[:-1], Word(last.form[:-1], False, last.line), last._replace(form=".")]
