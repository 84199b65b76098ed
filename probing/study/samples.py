"""Which sentences each kind of measurement uses.

Samples are taken from the front of a seeded order, so a larger one contains a smaller one, and two
models studied with one seed see the same sentences. Held out means held out: dev and test leave out
the sentences of the training sample, and a sample for mutual information has no sentence twice.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from probing.birdseye.layout import MIN_NODES
from probing.corpus.graph import Graph
from probing.corpus.reading import Reading, Skipped
from probing.corpus.split_names import SPLITS
from probing.encoders.protocol import Words
from probing.errors import ProbingError
from probing.formalisms import formalism_named
from probing.limits import MAX_EDGES, MAX_MI_NODES, MAX_WORDS
from probing.storage import digest
from probing.study.manifest import INFORMATION, LeftOut, SamplePart
from probing.study.source import Corpus
from probing.study.splitting import Order

_LEAST_TRAINING_SENTENCES = 8
_DEV_SENTENCES_OF_A_SAMPLE = 1000  # enough to choose a layer, which is all that dev does


@dataclass(frozen=True)
class Sample:
    members: tuple[int, ...]  # places in the corpus
    drawn: tuple[int, ...] = ()  # of dev or test: the places before seen sentences were left out

    @cached_property
    def key(self) -> str:
        return digest(self.members)

    @cached_property
    def stored_key(self) -> str:
        """Return the sample's name in a task's key. Leaving out seen sentences changes no fit."""
        return digest(self.drawn or self.members)

    def __len__(self) -> int:
        return len(self.members)


class Sampler:
    """A sampler draws a study's samples from its corpus.

    `order` is a stored study's split, and `kept` names those of its samples that keep a few seen or
    repeated sentences.
    """

    def __init__(
        self,
        corpus: Corpus,
        seed: int,
        refusal: Callable[[Words], str | None],
        order: Order | None = None,
        kept: Collection[tuple[int, SamplePart]] = (),
    ) -> None:
        self.corpus = corpus
        self.order = order or corpus.split(seed).order
        self.refusal = refusal
        self._kept = kept
        self._reasons: dict[int, str | None] = {}
        self._left_out: dict[tuple[int, SamplePart], int] = {}
        self.outside_mi_limits: set[int] = set()

    def skipped(self) -> list[dict[str, object]]:
        """Return the sentences that the samples so far could not use."""
        return [
            {
                "file": self.corpus.files[index],
                "line": self.corpus.graphs[index].line,
                "reason": reason,
            }
            for index, reason in sorted(self._reasons.items())
            if reason
        ]

    def left_out(self) -> list[LeftOut]:
        """Return the counts of seen and repeated sentences that the samples so far left out."""
        counts = self._left_out.items()
        return [LeftOut(size, part, count) for (size, part), count in counts if count]

    def structural(self, size: int | None) -> tuple[Sample, Sample, Sample]:
        """Return train, dev and test, with no sentence of the first in the other two."""
        train, dev, test = self.drawn(size)
        if len(train) < _LEAST_TRAINING_SENTENCES or not dev or not test:
            first = next(filter(None, self._reasons.values()), None)
            raise ProbingError(
                f"{self.corpus.name} has too few usable sentences: {len(train)} to train on, "
                f"{len(dev)} for dev and {len(test)} for test. Give at least 10 different ones, "
                "and some hundreds for results that mean something."
                + (f" One was skipped because {first}" if first else "")
            )
        return train, self._unseen(dev, "dev", train), self._unseen(test, "test", train)

    def drawn(self, size: int | None) -> tuple[Sample, Sample, Sample]:
        """Return train, dev and test, with the seen sentences still in.

        Where train is cut to `size`, so are dev and test.
        """
        size = size if size and size < len(self.order["train"]) else None
        sizes = {"train": size, "dev": size and min(size, _DEV_SENTENCES_OF_A_SAMPLE), "test": size}
        train, dev, test = (self.usable(self.order[name][: sizes[name]]) for name in SPLITS)
        return train, dev, test

    def information(self, size: int) -> Sample:
        """Return a sample for mutual information. It uses dev and test only if train runs out."""
        first_copies: dict[int, int] = {}
        drawn: list[int] = []
        for index in self.suited_to_information():
            drawn.append(index)
            first_copies.setdefault(self.corpus.keys[index], index)
            if len(first_copies) == size:
                break
        with_repeats = self.usable(drawn[:size])
        if (len(with_repeats), INFORMATION) in self._kept:
            return with_repeats
        sample = self.usable(first_copies.values())
        self._left_out[len(sample), INFORMATION] = len(drawn) - len(first_copies)
        return sample

    def suited_to_information(self) -> Iterator[int]:
        """Yield the places of the sentences whose size suits mutual information, in order."""
        for index in (index for name in SPLITS for index in self.order[name]):
            if MIN_NODES <= len(self.corpus.graphs[index].anchors) <= MAX_MI_NODES:
                yield index
            else:
                self.outside_mi_limits.add(index)

    def usable(self, indices: Iterable[int]) -> Sample:
        """Return a sample of the sentences that can be probed. `skipped` then lists the rest."""
        return Sample(tuple(filter(self.is_usable, indices)))

    def is_usable(self, index: int) -> bool:
        if index not in self._reasons:
            self._reasons[index] = self._reason(self.corpus.graphs[index])
        return not self._reasons[index]

    def seen_in(self, train: Sample, sample: Sample) -> set[int]:
        """Return the places in `sample` of the sentences that `train` holds too."""
        trained = {self.corpus.keys[index] for index in train.members}
        return {index for index in sample.members if self.corpus.keys[index] in trained}

    def _unseen(self, sample: Sample, part: SamplePart, train: Sample) -> Sample:
        seen = self.seen_in(train, sample)
        if not seen or (len(train), part) in self._kept:
            return sample
        if len(seen) == len(sample):
            raise ProbingError(
                f"Every {part} sentence of {self.corpus.name} is also a training sentence, so "
                f"nothing is left to score. Give a {part} split of other sentences, or one file "
                "for a new study to split."
            )
        self._left_out[len(train), part] = len(seen)
        return Sample(tuple(each for each in sample.members if each not in seen), sample.members)

    def _reason(self, graph: Graph) -> str | None:
        return why_unusable(graph) or self.refusal(graph.words)


def why_unusable(graph: Graph) -> str | None:
    """Return why no model could be probed on the aligned graph, or None if one could.

    A study, `probing check` and the report on an upload all ask here, so their counts agree.
    """
    if not graph.words:
        return "the graph has no sentence. Add a `# ::snt` line."
    if len(graph.words) > MAX_WORDS:
        return f"the sentence has {len(graph.words)} words, over the limit of {MAX_WORDS}."
    if len(graph.edges) > MAX_EDGES:
        return f"the graph has {len(graph.edges):,} edges, over the limit of {MAX_EDGES:,}."
    if not any(node.words for node in graph.nodes):
        if formalism_named(graph.kind).aligner or graph.edges:
            return "no node is aligned to a word."
        return "the graph has no edges, so none of its words can be probed."
    return None


def usable_part(reading: Reading) -> Reading:
    """Return the reading with the graphs that a study would skip moved to `skipped`."""
    usable = Reading(reading.format, skipped=list(reading.skipped))
    for graph in reading.graphs:
        reason = why_unusable(formalism_named(graph.kind).aligned(graph))
        if reason:
            usable.skipped.append(Skipped(graph.line, reason))
        else:
            usable.graphs.append(graph)
    usable.skipped.sort(key=lambda skipped: skipped.line)
    return usable
