"""The task that asks which sentence of each minimal pair the model prefers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from probing.behaviour.scoring import total_bits
from probing.encoders.loading import language_model_of
from probing.measures import PAIR_ACCURACY, PAIRS, PAIRS_TOO_LONG
from probing.storage import digest
from probing.study.scores_file import scores_bytes
from probing.study.store import pairs_file
from probing.study.table import WHOLE_SENTENCES, Row
from probing.study.tasks.task import Outcome, Task
from probing.study.tasks.workbench import Workbench

GoodAndBad = tuple[str, str]


@dataclass(frozen=True)
class JudgePairs(Task, stored_as="JudgePairs"):
    """A pair is right if its good sentence has fewer bits in all. A tie is not right."""

    STAGE = "Minimal pairs"
    RUNS_MODEL = True
    suite: str
    pairs: tuple[GoodAndBad, ...]
    too_long: int = 0  # The model cannot read this many others.
    is_whole_suite: bool = field(default=False, compare=False)

    def describe(self) -> str:
        return "Minimal pairs, for each suite"

    def files(self) -> Sequence[str]:
        return (pairs_file(self.key),)

    def replaces(self) -> dict[str, object]:
        """A suite's largest sample is the one shown, so a file that has shrunk must push it out."""
        return {"variant": WHOLE_SENTENCES, "group": self.suite} if self.is_whole_suite else {}

    def seconds(self, bench: Workbench) -> float:
        words = sum(len(sentence.split()) for pair in self.pairs for sentence in pair)
        return words * 12 * bench.model.width**2 * bench.model.layers * 6e-11

    def run(self, bench: Workbench) -> Outcome:
        model = language_model_of(bench.encoder())
        # Sentences with the same pieces are scored once, so that rounding cannot break their tie.
        pieces = [tuple(model.cut(sentence).ids) for pair in self.pairs for sentence in pair]
        sentences = dict(zip(pieces, (each for pair in self.pairs for each in pair), strict=True))
        bits = dict(zip(sentences, total_bits(model, list(sentences.values())), strict=True))
        good, bad = np.array([bits[each] for each in pieces]).reshape(-1, 2).T
        is_right = good < bad

        values = {PAIR_ACCURACY.name: is_right.mean(), PAIRS.name: len(self.pairs)}
        if self.too_long:
            values[PAIRS_TOO_LONG.name] = self.too_long
        rows = [
            Row(len(self.pairs), measure, value, WHOLE_SENTENCES, group=self.suite)
            for measure, value in values.items()
        ]
        scores = scores_bytes({"right": is_right, "margin": bad - good}, self._pair_numbers())
        return Outcome(rows, {pairs_file(self.key): scores})

    def _pair_numbers(self) -> list[int]:
        """Return a number for each pair, by which two studies match their pairs without the text.

        It has 48 bits, since scores are read as floats.
        """
        seen = Counter[GoodAndBad]()
        numbers = []
        for pair in self.pairs:
            numbers.append(int(digest([self.suite, *pair, seen[pair]])[:12], 16))
            seen[pair] += 1
        return numbers
