"""Which sentences each kind of measurement uses.

Samples are taken from the front of a seeded order, so a larger one contains a smaller one, and two
models studied with one seed see the same sentences.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from probing.birdseye.layout import MIN_NODES
from probing.corpus.graph import Graph
from probing.encoders.protocol import Words
from probing.errors import ProbingError
from probing.limits import MAX_EDGES, MAX_MI_NODES, MAX_WORDS
from probing.storage import digest
from probing.study.source import SPLITS, Corpus

_LEAST_TRAINING_SENTENCES = 8
_DEV_SENTENCES_OF_A_SAMPLE = 1000  # enough to choose a layer, which is all that dev does


@dataclass(frozen=True)
class Sample:
    members: tuple[int, ...]  # places in the corpus

    @cached_property
    def key(self) -> str:
        return digest(self.members)

    def __len__(self) -> int:
        return len(self.members)


class Sampler:
    def __init__(self, corpus: Corpus, seed: int, refusal: Callable[[Words], str | None]) -> None:
        self.corpus = corpus
        self.order = corpus.split(seed)
        self._refusal = refusal
        self._reasons: dict[int, str | None] = {}
        self.outside_mi_limits: set[int] = set()

    def skipped(self) -> list[dict[str, object]]:
        """The sentences that the samples so far could not use."""
        return [
            {
                "file": self.corpus.files[index],
                "line": self.corpus.graphs[index].line,
                "reason": reason,
            }
            for index, reason in sorted(self._reasons.items())
            if reason
        ]

    def structural(self, size: int | None) -> tuple[Sample, Sample, Sample]:
        """Train, dev and test. Where train is cut to `size`, so are the other two."""
        size = size if size and size < len(self.order["train"]) else None
        sizes = {"train": size, "dev": size and min(size, _DEV_SENTENCES_OF_A_SAMPLE), "test": size}
        train, dev, test = (self._usable(self.order[name][: sizes[name]]) for name in SPLITS)
        if len(train) < _LEAST_TRAINING_SENTENCES or not dev or not test:
            first = next(filter(None, self._reasons.values()), None)
            raise ProbingError(
                f"{self.corpus.name} has too few usable sentences: {len(train)} to train on, "
                f"{len(dev)} for dev and {len(test)} for test. Give at least 10, and some hundreds "
                "for results that mean something."
                + (f" One was skipped because {first}" if first else "")
            )
        return train, dev, test

    def information(self, size: int) -> Sample:
        """Training sentences first; dev and test only where those run out."""
        chosen: list[int] = []
        for index in (index for name in SPLITS for index in self.order[name]):
            if len(chosen) == size:
                break
            if MIN_NODES <= len(self.corpus.graphs[index].anchors) <= MAX_MI_NODES:
                chosen.append(index)
            else:
                self.outside_mi_limits.add(index)
        return self._usable(chosen)

    def _usable(self, indices: list[int]) -> Sample:
        for index in indices:
            if index not in self._reasons:
                self._reasons[index] = self._reason(self.corpus.graphs[index])
        return Sample(tuple(index for index in indices if not self._reasons[index]))

    def _reason(self, graph: Graph) -> str | None:
        if not graph.words:
            return "the graph has no sentence. Add a `# ::snt` line."
        if len(graph.words) > MAX_WORDS:
            return f"the sentence has {len(graph.words)} words, over the limit of {MAX_WORDS}."
        if len(graph.edges) > MAX_EDGES:
            return f"the graph has {len(graph.edges):,} edges, over the limit of {MAX_EDGES:,}."
        if not graph.anchors:
            return "no node is aligned to a word."
        return self._refusal(graph.words)
