"""Text to words: spaCy's English tokenizer, with its rules moved towards those of the treebank.

In any other language only punctuation comes off here, and `splitter.py` goes on from there.
"""

import re
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from probing.corpus.language import ENGLISH, Language
from probing.corpus.reading import is_blank, split_lines, without_surrogates
from probing.errors import ProbingError
from probing.limits import MAX_TYPED_CHARACTERS

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer

# spaCy's rules take quadratic time in the length of a run without spaces.
LONGEST_RUN = 100

_MODIFIER = "[\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_ICON = f"[\u231a-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff]{_MODIFIER}*"
EMOJI = f"[\U0001f1e6-\U0001f1ff]{{2}}|{_ICON}(?:\u200d{_ICON})*"
DEVANAGARI = re.compile("[\u0900-\u097f]")
# Hindi is often typed with a pipe for its full stop.
_PIPE_AS_STOP = rf"(?<={DEVANAGARI.pattern})\|{{1,2}}|\|{{1,2}}(?={DEVANAGARI.pattern})"
_ALWAYS_A_WORD = re.compile(
    f"({EMOJI}|</?[A-Za-z]{{1,10}}>|[。！？，、；：「」（）،؛؟।॥]|{_PIPE_AS_STOP})"
)
_RUN = re.compile(r"[^\s\x00-\x1f\x7f]+")
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_EDGE_PUNCTUATION = "\"'“”‘’()[]<>.,;:!?"

# The treebank splits at a hyphen, except after a prefix.
_BOUND_PREFIXES = """anti arch bi co counter cross de e ex extra hyper inter intra macro micro mid
    mis multi neo non over post pre pro pseudo psycho quasi re semi socio sub super tri ultra un"""
_ABBREVIATIONS = """approx. Attn. Capt. Col. cf. dept. Dept. eg. etc. ext. Fig. Fri. Ft. ie. Lt.
    Mon. Reps. Sgt. Sr. Thur. Thurs. Tue. Tues. ft. hr. hrs. lb. lbs. oz. al. AL. Ave. Blvd. Ch.
    Chap. Eq. Eqn. Eqs. eq. Figs. Rd. Ref. Refs. resp. Sec. Sect. Tab. Univ. viz. Vol. Vols. vol."""
_TITLES = "Dr. Dra. Prof. Hr. Fr. Sr. Sra. Mme. Mlle. Nr. St."  # in other languages
# spaCy takes these for a contraction, an abbreviation, one word or a smiley.
_UNWANTED_RULES = "id Id wed Wed Miss. Mass. Ill. Wash. Ore. and/or ): 8)"
_STOPS = r"(?<!\.[A-Za-z])[.!?…]{2,}"  # but not the last dot of `U.S.?`
_MARK_RUNS = _STOPS + r"|-{2,}|\*{2,}|={2,}|_{2,}|\+{3,}|<{2,}|>{2,}|\${2,}|''|``|‘’|’’"
_OPENING = r"""[…,:;!?¿¡()\[\]{}<>_#*&'"“”`‘’„«»$£€¥₹©]"""
_CLOSING = r"""[…,:;!?()\[\]{}<>_*&'"“”`‘’«»—–®™]"""
_INNER_MARKS = (
    _STOPS,
    r"-{2,}|[…—–!?;()\[\]\"“”]",
    r"(?<!\.[A-Za-z])\.(?=[\"”’']?\[)",
)  # `1453.[2]`
_INITIALS = r"(?:[A-Za-z]\.){2,}"
_TELEPHONE = r"(?:\d-)?(?:\d{3}-)?\d{3}-\d{4}|\d-\d{4}|\d{5}-\d{4}"

_ADDRESS = re.compile(r"(?i)[a-z]+://.+|www\..+|[\w.+-]+@[\w.-]*\w")

_lock = threading.Lock()
# The first use of spaCy imports it and torch, which two threads cannot safely do at once.
SPACY_LOCK = threading.Lock()

Run = tuple[int, str]  # a line, and characters between spaces on it


class Word(NamedTuple):
    form: str
    space_after: bool
    line: int
    contraction: str | None = None  # on its first word, as it was written; empty on the others

    @property
    def written(self) -> str:
        return self.form if self.contraction is None else self.contraction


def check_typed_length(text: str, limit: int | None = MAX_TYPED_CHARACTERS) -> None:
    if limit is not None and len(text) > limit:
        raise ProbingError(
            f"The text has {len(text):,} characters, over the limit of {limit:,}. "
            "Shorten it, or give it as a file on the command line."
        )


def paragraphs(text: str) -> Iterator[list[Run]]:
    """Between blank lines, each run of visible characters with its line."""
    runs: list[Run] = []
    text = without_surrogates(text).replace("\u2029", "\n\n")
    for number, line in enumerate([*split_lines(text), ""], start=1):
        raws = [] if is_blank(line) else _RUN.findall(line)
        stripped = [raw.strip(_INVISIBLE) for raw in raws]
        found = [(number, run) for run in stripped if run]
        runs += found
        if runs and not found:
            yield runs
            runs = []


def split_words(runs: Iterable[Run], language: Language = ENGLISH) -> list[Word]:
    words = []
    with _lock:
        tokenizer = _tokenizer() if language == ENGLISH else _plain_tokenizer()
        # Otherwise spaCy keeps every word that it has seen, for as long as a server runs.
        with tokenizer.vocab.memory_zone():
            for line, run in runs:
                forms = _split_run(run, tokenizer)
                *joined, last = (form for form in forms if form.strip(_INVISIBLE))
                words += [Word(form, False, line) for form in joined]
                words.append(Word(last, True, line))
    return words


def is_one_word(piece: str) -> bool:
    """Whether it is an address, an emoji, a tag, a pipe or a long run of code, in any language."""
    is_code = len(piece) > LONGEST_RUN and piece.isascii()
    if is_code or piece in ("|", "||"):
        return True
    return bool(_ALWAYS_A_WORD.fullmatch(piece) or (piece.isascii() and _ADDRESS.fullmatch(piece)))


def _split_run(run: str, tokenizer: "Tokenizer") -> Iterator[str]:
    for index, part in enumerate(_ALWAYS_A_WORD.split(run)):
        if index % 2:
            yield part
        elif len(part) <= LONGEST_RUN:
            yield from (token.text for token in tokenizer(part))
        else:
            # An address, or a script without spaces: only the marks at its ends come off.
            start = len(part) - len(part.lstrip(_EDGE_PUNCTUATION))
            stop = max(start, len(part.rstrip(_EDGE_PUNCTUATION)))
            yield from (part[:start], part[start:stop], part[stop:])


@cache
def _tokenizer() -> "Tokenizer":
    from spacy.lang.char_classes import ALPHA, ALPHA_LOWER, ALPHA_UPPER
    from spacy.lang.en import English
    from spacy.symbols import ORTH

    defaults = English.Defaults
    unwanted = set(_UNWANTED_RULES.split())
    rules = {
        word: pieces
        for word, pieces in defaults.tokenizer_exceptions.items()
        if word not in unwanted
    }
    rules["wanna"] = [{ORTH: "wan"}, {ORTH: "na"}]
    rules |= {word: [{ORTH: word}] for word in [*_ABBREVIATIONS.split(), "b/c", "w/"]}
    after_no_prefix = "".join(rf"(?<!\b{prefix})" for prefix in _BOUND_PREFIXES.split())
    prefixes = [_MARK_RUNS, r"\+(?![0-9])", rf"-(?=[{ALPHA}])", "[~§%=—–]", _OPENING]
    suffixes = [
        _MARK_RUNS,
        r"(?i:(?<=\w)(?:n['’]t|['’`´](?:s|m|d|ll|re|ve)))",
        r"(?<=[0-9])(?:[+%$€£¥kK]|(?i:[ap]m|[kcm]?m|[km]?g|[kmgt]b|ft|lbs?|mph|oz|hrs?|mins?))",
        rf"(?<!^[{ALPHA_UPPER}])\.|(?<=^I)\.",
        r"(?<=\w)-",
        _CLOSING,
    ]
    infixes = [
        *_INNER_MARKS,
        rf"(?<=[{ALPHA_LOWER}]{{2}})\.(?=[{ALPHA_UPPER}][{ALPHA_LOWER}])",
        rf"(?<=[{ALPHA}]),|,(?=[{ALPHA}])",
        rf"(?=[-‐‑]\w)(?<=[\w.%])(?i:{after_no_prefix})[-‐‑]",
        r"(?<=[0-9])[+*^](?=[0-9])",
        rf"(?<=[{ALPHA}0-9])[:<>=/](?=[{ALPHA}])|(?<=[{ALPHA}])/(?=[0-9])",
    ]
    return _assembled(rules, prefixes, suffixes, infixes)


@cache
def _plain_tokenizer() -> "Tokenizer":
    from spacy.symbols import ORTH

    rules = {title: [{ORTH: title}] for title in _TITLES.split()}
    # The dot stays on an initial.
    suffixes = [_MARK_RUNS, r"(?<!^[A-Z])\.", "%", r"\|{1,2}", _CLOSING]
    return _assembled(rules, [_MARK_RUNS, "[—–]", _OPENING], suffixes, list(_INNER_MARKS))


def _assembled(
    rules: dict, prefixes: list[str], suffixes: list[str], infixes: list[str]
) -> "Tokenizer":
    from spacy.lang.tokenizer_exceptions import URL_MATCH
    from spacy.tokenizer import Tokenizer
    from spacy.vocab import Vocab

    whole = [_INITIALS, _TELEPHONE, r"[\w.+-]+@[\w.-]*\w"]
    return Tokenizer(
        Vocab(),
        rules=rules,
        prefix_search=re.compile(f"^(?:{'|'.join(prefixes)})").search,
        suffix_search=re.compile(f"(?:{'|'.join(suffixes)})$").search,
        infix_finditer=re.compile("|".join(infixes)).finditer,
        token_match=re.compile("|".join(whole)).fullmatch,
        url_match=URL_MATCH,
    )
