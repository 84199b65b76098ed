"""This plans the checks of a probe: its control task, its recall, its rank, and nonsense words."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from probing.corpus.language import ENGLISH
from probing.corpus.twin import twin_words
from probing.structural.reader import Reader
from probing.structural.readers import DEPTH, PAPER
from probing.study.best_layer import choose_layer
from probing.study.plan_probes import Done
from probing.study.samples import Sample, Sampler
from probing.study.store import Study
from probing.study.tasks import diagnostics, phrases
from probing.study.tasks.structural import FitProbe, Scored, UsesProbe
from probing.study.tasks.task import Task

_RANKS = tuple(2**power for power in range(9))


class _Checks(NamedTuple):
    """The kinds of task that check one kind of structure."""

    baseline: type[Scored]
    control_task: type[FitProbe]
    at_best_layer: tuple[type[UsesProbe], ...]
    nonsense: type[UsesProbe]


_OF_EDGES = _Checks(
    diagnostics.DiagnoseLinear,
    diagnostics.FitArbitraryTrees,
    (diagnostics.FindFailures, diagnostics.PredictRecall),
    diagnostics.ScoreNonsense,
)
_OF_PHRASES = _Checks(
    phrases.DiagnoseBranching,
    phrases.FitArbitraryPhrases,
    (phrases.FindMissedPhrases, phrases.PredictPhraseRecall),
    phrases.ScoreNonsensePhrases,
)


class DiagnosticsPlan:
    def __init__(self, sampler: Sampler, samples: tuple[Sample, Sample, Sample]) -> None:
        self.notices: list[str] = []
        self._samples = samples
        self._size = len(samples[0])
        self._has_phrases = sampler.corpus.formalism.has_phrases
        self._checks = _OF_PHRASES if self._has_phrases else _OF_EDGES
        self._has_twins = self._can_read_twins(sampler)

    def tasks(
        self, readers: Sequence[Reader], planned: Sequence[Task], stored: Study | None, done: Done
    ) -> Iterator[Task]:
        """Yield the checks of the probes that the `planned` tasks fit at each layer."""
        fits = [task for task in planned if isinstance(task, FitProbe) and task.reader.by_layer]
        if not fits:
            return
        yield self._checks.baseline(*self._samples)
        for reader in readers:
            if reader.by_layer and reader.draws_tree:
                names = (reader.name, DEPTH.name) if self._has_phrases else (reader.name,)
                own = tuple(fit for fit in fits if fit.kind in names)
                is_fitted = all(map(done, own))
                yield from self._of_reader(reader, own, stored if is_fitted else None)

    def _of_reader(
        self, reader: Reader, fits: tuple[FitProbe, ...], fitted: Study | None
    ) -> Iterator[Task]:
        """Until the probes are `fitted`, the first layer stands in for the best."""

        def using_probe(task: type[UsesProbe], layer: int) -> Task:
            probes: dict[str, Any] = {}
            if fitted:
                probes["probe"] = fitted.probe(reader.name, layer, self._size)
            if fitted and self._has_phrases:
                probes["depth"] = fitted.probe(DEPTH.name, layer, self._size)
            return task(*self._samples, reader.name, layer, after=fits, **probes)

        layers = sorted({fit.layer for fit in fits})
        best = choose_layer(fitted, reader.name, self._size).layer if fitted else layers[0]
        for task in self._checks.at_best_layer:
            yield using_probe(task, best)
        if reader is PAPER:
            for rank in _RANKS:
                yield diagnostics.VaryRank(*self._samples, reader.name, best, rank, after=fits)
        if reader.has_control_task:
            for layer in layers:
                yield self._checks.control_task(*self._samples, reader.name, layer)
        if self._has_twins:
            for layer in layers:
                yield using_probe(self._checks.nonsense, layer)

    def _can_read_twins(self, sampler: Sampler) -> bool:
        corpus = sampler.corpus
        if corpus.language != ENGLISH.code:
            return False
        for place in self._samples[2].members:
            reason = sampler.refusal(twin_words(corpus.graphs[place]))
            if reason:
                self.notices.append(
                    "The check with nonsense words is left out. The model cannot read the twin of "
                    f"{corpus.files[place]}, line {corpus.graphs[place].line}: {reason}"
                )
                return False
        return True
