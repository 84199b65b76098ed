"""Words as a language's treebank has them: `im` is `in dem`, and Chinese needs no spaces.

A splitter is data: weights that say at each place between two characters whether a word ends
there, and a list of contractions. A space always ends a word. The rules in `clitics/` overrule it.
"""

import gzip
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from probing.annotate.parser.chinese import HAN
from probing.annotate.parser.clitics.rules import APOSTROPHE, HYPHEN, CliticRules
from probing.annotate.parser.clues import Gaps, contraction_clues, folded, kind_of
from probing.annotate.parser.shipped import MULTILINGUAL
from probing.annotate.parser.vowel_marks import places_in_marked, without_vowel_marks
from probing.annotate.parser.words import LONGEST_RUN, Run, Word, split_words
from probing.corpus.language import MANY, Language
from probing.errors import ProbingError
from probing.storage import write_whole

SPLITTERS_FILE = "splitting.json.gz"
_UNSPACED = re.compile(f"{HAN.pattern}{{7}}")  # longer than a word
_LONGEST_ACRONYM = 4
_SPACED = re.compile(f"{HAN.pattern} {HAN.pattern}")
_WRITTEN_WORD = re.compile(rf"[^\W\d_]+(?:(?:{HYPHEN}|{APOSTROPHE})[^\W\d_]+)*")


@dataclass(frozen=True)
class Splitter:
    weights: Mapping[str, int] = field(default_factory=dict)  # by clue
    contractions: Mapping[str, Sequence[str]] = field(default_factory=dict)  # in lower case
    known: frozenset[str] = frozenset()  # its words, if it ever cuts between two letters
    clitics: frozenset[str] = frozenset()  # words of one letter that are never written alone

    def split(self, runs: Sequence[Run], rules: CliticRules) -> list[Word]:
        """Cut the runs into words. Contractions are still whole."""
        bare = [(line, without_vowel_marks(run)) for line, run in runs]
        is_split_already = bool(self.known) and self._is_split_already(bare)
        within_words = bool(self.known) and not is_split_already
        words = []
        for (line, run), gaps in zip(runs, gaps_of(bare), strict=True):
            cuts = set(gaps.ruled)
            for place in gaps.open_places(within_words):
                if self._says_yes(gaps.clues(place, self.known)):
                    cuts.add(place)
                else:
                    cuts.discard(place)
            cuts |= {0, len(gaps.run)}
            if not is_split_already:
                cuts = _cuts_by_rule(gaps.run, cuts, rules)
            if len(gaps.run) < len(without_vowel_marks(run)):
                run = gaps.run  # An invisible character stood alone in it, and is dropped.
            spans = pairwise(places_in_marked(run, sorted(cuts)))
            words += [Word(run[start:stop], stop == len(run), line) for start, stop in spans]
        return words

    def expand(self, sentence: Sequence[Word], rules: CliticRules) -> list[Word]:
        """Each contraction gives way to its words, and the first of them keeps what was typed."""
        tokens = [word.form for word in sentence]
        words = []
        is_shouted = len(tokens) > 2 and "".join(tokens).isupper()
        for index, word in enumerate(sentence):
            in_capitals = len(word.form) > 1 and word.form.isupper()
            # In capitals it is more often a name, as `AM` and `DOS` are. After a hyphen it is a
            # pronoun, as in `deu-nos`, or a part of a compound.
            is_name = in_capitals and not is_shouted and len(word.form) <= _LONGEST_ACRONYM
            if is_name or _follows_hyphen(sentence, index):
                words.append(word)
                continue
            parts = rules.expand(tokens, index) or self._learned_words(tokens, index)
            if len(parts) < 2:
                words.append(word)
                continue
            if in_capitals:
                parts = [part.upper() for part in parts]
            elif word.form[0].isupper():
                parts = [parts[0].capitalize(), *parts[1:]]
            words.append(Word(parts[0], False, word.line, word.form))
            words += [Word(part, False, word.line, "") for part in parts[1:]]
            words[-1] = words[-1]._replace(space_after=word.space_after)
        return _with_typed_forms(words)

    def _learned_words(self, tokens: Sequence[str], index: int) -> Sequence[str]:
        parts = self.contractions.get(tokens[index].lower())
        if parts and self._says_yes(contraction_clues(tokens, index)):
            return parts
        return [tokens[index]]

    def _says_yes(self, clues: Iterable[str]) -> bool:
        return sum(self.weights.get(clue, 0) for clue in clues) > 0

    def _is_split_already(self, runs: Sequence[Run]) -> bool:
        """Whether the writer put spaces where the language has none. Those spaces then decide."""
        text = " ".join(run for _, run in runs)
        if HAN.search(text):
            return bool(_SPACED.search(text)) and not _UNSPACED.search(text)
        return any(folded(run) in self.clitics for _, run in runs)


def _cuts_by_rule(run: str, cuts: set[int], rules: CliticRules) -> set[int]:
    """Let the rules cut each written word of the run. `cuts` holds the run's two ends too."""
    ruled = set(cuts)
    for written in _WRITTEN_WORD.finditer(run):
        start, stop = written.span()
        # Otherwise it is a part of something longer, such as an address.
        if start in cuts and stop in cuts and stop - start <= LONGEST_RUN:
            places = [place for place in range(start, stop + 1) if place in cuts]
            pieces = rules.cut([run[left:right] for left, right in pairwise(places)])
            ruled.difference_update(places)
            ruled.update(accumulate(map(len, pieces), initial=start))
    return ruled


def _follows_hyphen(sentence: Sequence[Word], index: int) -> bool:
    if index < 2 or sentence[index - 1].space_after or sentence[index - 2].space_after:
        return False
    return bool(re.fullmatch(HYPHEN, sentence[index - 1].form))


def _with_typed_forms(words: list[Word]) -> list[Word]:
    """Mark the words that were cut from one another between two letters, as a contraction's are."""
    groups: list[list[Word]] = []
    for word in words:
        if groups and _were_one_word(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    marked = []
    for first, *others in groups:
        if others:
            first = first._replace(contraction="".join(one.written for one in (first, *others)))
        marked += [first, *(other._replace(contraction="") for other in others)]
    return marked


def _were_one_word(left: Word, right: Word) -> bool:
    if right.contraction == "":
        return True
    # Chinese characters are of another kind, since no space parts Chinese words.
    return not left.space_after and {kind_of(left.form[-1]), kind_of(right.form[0])} <= {"a", "A"}


def gaps_of(runs: Sequence[Run]) -> list[Gaps]:
    pieces: list[list[str]] = [[]]
    for word in split_words(runs, MANY):
        pieces[-1].append(word.form)
        if word.space_after:
            pieces.append([])
    return [Gaps(own, "".join(following[:1])) for own, following in pairwise(pieces)]


def save_splitters(splitters: Mapping[Language, Splitter], folder: Path) -> None:
    stored = {language.code: vars(splitter) for language, splitter in splitters.items()}
    text = json.dumps(
        stored, ensure_ascii=False, sort_keys=True, separators=(",", ":"), default=sorted
    )
    write_whole(folder / SPLITTERS_FILE, gzip.compress(text.encode(), mtime=0))


def load_splitters(folder: Path) -> dict[Language, Splitter]:
    try:
        stored = json.loads(gzip.decompress((folder / SPLITTERS_FILE).read_bytes()))
        return {
            Language(code): Splitter(
                row["weights"],
                row["contractions"],
                frozenset(row["known"]),
                frozenset(row["clitics"]),
            )
            for code, row in stored.items()
        }
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise ProbingError(
            f"Cannot load {folder / SPLITTERS_FILE} ({error}). Install Parsescope again."
        ) from error


@cache
def shipped_splitters() -> dict[Language, Splitter]:
    return load_splitters(MULTILINGUAL.folder)
