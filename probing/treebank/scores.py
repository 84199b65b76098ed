"""A bank's scores under a study's probes: stored for its test sentences, computed for the rest."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from probing.corpus.reading import Skipped
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis
from probing.sentence.run import analyse_all
from probing.server.pacing import paced
from probing.structural.readers import baselines_of, tree_measure
from probing.study.store import Study
from probing.treebank.bank import Bank
from probing.treebank.usage import places_in, usage_in

UNSCORED = -1
# The model is locked for a whole batch, so a batch is short.
_WORDS_PER_BATCH = {True: 100, False: 500}  # by whether the server is shared


class Scores(NamedTuple):
    """For each sentence, a score's two counts. All are `UNSCORED` where it has no score yet."""

    found: np.ndarray
    edges: np.ndarray
    linear: np.ndarray  # the same two, for the baseline that word order alone gives
    linear_edges: np.ndarray

    def shares(self) -> np.ndarray:
        """Return the share of edges found, or NaN where there is no score or nothing to find."""
        return np.where(self.edges > 0, self.found / np.maximum(self.edges, 1), np.nan)


class Scorebook:
    """One bank under one study, at every layer. Threads may share it: they write equal values."""

    def __init__(self, bank: Bank, study: Study, probes: ProbeSet) -> None:
        self.probes = probes
        stacks = {reader_name: probes.stacks[reader_name] for reader_name in probes.layer_variants}
        self.usage = {
            reader_name: usage_in(bank, study, stack.sentences)
            for reader_name, stack in stacks.items()
        }
        self.refused: dict[int, str] = {}  # by place: why the model cannot read it
        self.measure = tree_measure(probes.corpus.formalism)
        self.baseline = baselines_of(self.measure.name)[0]
        self._linear = np.full((2, len(bank)), UNSCORED, np.int16)
        self._counts = {
            reader_name: np.full((len(stack.layers), 2, len(bank)), UNSCORED, np.int16)
            for reader_name, stack in stacks.items()
        }
        places = places_in(study, bank)
        if places is not None:
            self._copy_stored(study, places)

    def at(self, variant: str, layer: int) -> Scores:
        found, edges = self._counts[variant][self.probes.stacks[variant].layers.index(layer)].copy()
        return Scores(found, edges, *np.where(found == UNSCORED, UNSCORED, self._linear))

    def waiting(self, places: np.ndarray, variant: str) -> np.ndarray:
        """Return those of `places`, in order, that may yet be scored."""
        lacking = (self._counts[variant] == UNSCORED).any(axis=(0, 1))
        lacking[list(self.refused)] = False
        return places[lacking[places]]

    def record(self, place: int, result: Analysis | Skipped) -> None:
        """Keep a sentence's result, or the reason why it was skipped.

        A stored score stands, so that the test sentences still sum to the study's result.
        """
        if isinstance(result, Skipped):
            self.refused[place] = result.reason
            return
        self._linear[:, place] = result.baseline_counts
        for reader_name, counts in self._counts.items():
            new, old = list(result.counts_by_layer(reader_name).values()), counts[..., place]
            counts[..., place] = np.where(old == UNSCORED, new, old)

    def _copy_stored(self, study: Study, places: np.ndarray) -> None:
        here = np.full(study.corpus.sentences, -1)
        here[places] = np.arange(len(places))

        def copy(into: np.ndarray, stored: dict[str, np.ndarray]) -> None:
            ours = here[stored["sentence"].astype(int)]
            into[:, ours[ours >= 0]] = [stored[name][ours >= 0] for name in ("found", "edges")]

        for reader_name, counts in self._counts.items():
            stack = self.probes.stacks[reader_name]
            copy(self._linear, study.sentence_scores(self.baseline, 0, stack.sentences))
            for row, layer in zip(counts, stack.layers, strict=True):
                copy(row, study.sentence_scores(reader_name, layer, stack.sentences))


def scorebook(bank: Bank, study: Study, probes: ProbeSet) -> Scorebook:
    return bank.scorebooks.get((probes.study, probes.key), lambda: Scorebook(bank, study, probes))


def portion(shared: bool) -> int:
    """Return how many sentences one request scores."""
    return 50 if shared else 500


def score(bank: Bank, book: Scorebook, places: Sequence[int], shared: bool) -> Iterator[int]:
    """Score the sentences into `book`, and yield how many are done after each batch.

    What is done is kept if the caller stops early.
    """
    done = 0
    for batch in _batches(bank, places, _WORDS_PER_BATCH[shared]):
        with paced(shared):
            results = analyse_all(map(bank.sentence, batch), book.probes)
            for place, result in zip(batch, results, strict=True):
                book.record(place, result)
        done += len(batch)
        yield done


def _batches(bank: Bank, places: Sequence[int], words: int) -> Iterator[list[int]]:
    """Yield the places in order, in batches of up to `words` words or of one longer sentence.

    Taking the short sentences first would flatter the UUAS of a run that is stopped.
    """
    batch: list[int] = []
    for place in places:
        if batch and bank.lengths[[*batch, place]].sum() > words:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch
