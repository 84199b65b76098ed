"""From settings to the list of tasks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from probing.birdseye.perturb import FAMILIES, Family, Group, default_groups, least_budget
from probing.corpus.graph import NO_TAG, Graph
from probing.encoders.names import LINEAR
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.structural.probe import DISTANCE_VARIANTS, PROBE_KINDS, ProbeKind
from probing.study.diagnostic_tasks import DiagnoseLinear, FindFailures, FitArbitraryTrees, VaryRank
from probing.study.information_tasks import EstimateInformation, Note
from probing.study.reliability_tasks import InvertOffsets, PredictLinks, RecoverGaussians
from probing.study.samples import Sample, Sampler
from probing.study.settings import Settings
from probing.study.structural_tasks import FitProbe, ScoreLinear
from probing.study.table import (
    LOWER_BOUND,
    NOISY_GRAPH,
    POSITION,
    RANDOM_WORDS,
    TAG_WINDOW,
    UPPER_BOUND,
    WRONG_GRAPH,
    Row,
)
from probing.study.task import Task

_LEAST_MI_SENTENCES = 20
_RELIABILITY_SENTENCES = 1000
_RELIABILITY_REPEATS = 3
_SIDE_BY_SIDE_REPEATS = 5
_NOISE_SHARES = tuple(tenths / 10 for tenths in range(1, 11))
_TRUE_NATS = (0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
_HIDDEN_LAYERS = range(6)
_RANKS = tuple(2**power for power in range(9))


class Planner:
    def __init__(self, settings: Settings, sampler: Sampler, model: ModelCard) -> None:
        self.settings, self.sampler = settings, sampler
        self.notices: list[str] = []
        for layer in (*settings.layers, *settings.mil_layers):
            if not 0 <= layer < model.layers:
                raise ProbingError(
                    f"{model.name} has no layer {layer}. Choose from 0 (the embeddings) to "
                    f"{model.layers - 1}."
                )
        self.layers = sorted(settings.layers or range(model.layers))
        self.kinds = [kind for kind in PROBE_KINDS if settings.wants(kind)]
        if settings.wants("diagnostics") and "paper" not in self.kinds:
            self.kinds.insert(0, "paper")
        # The chain is its own answer: there is no probe to fit.
        self._probed_layers = [] if model.name == LINEAR else self.layers

    def tasks(self) -> list[Task]:
        tasks = list(self._structural())
        if any(map(self.settings.wants, ("mig", "mil", "reliability"))):
            for recipe in self.settings.chosen_recipes:
                tasks += self._information(recipe)
        if self.settings.wants("reliability"):
            tasks += self._links()
        return list({task.key: task for task in tasks}.values())

    def diagnostics(self, best_layer: Callable[[ProbeKind, int], int | None]) -> list[Task]:
        """These follow `tasks`, which find each kind of probe's best layer on a sample of a size.

        Until it is known, any layer stands for it.
        """
        if not self.settings.wants("diagnostics") or not self._probed_layers:
            return []
        samples = self.sampler.structural(self.settings.training_sentences)
        best = {
            kind: self.layers[0] if (layer := best_layer(kind, len(samples[0]))) is None else layer
            for kind in DISTANCE_VARIANTS
            if kind in self.kinds
        }
        return [
            DiagnoseLinear(*samples),
            *(FindFailures(*samples, kind, layer) for kind, layer in best.items()),
            *(VaryRank(*samples, "paper", best["paper"], rank) for rank in _RANKS),
            *(FitArbitraryTrees(*samples, "paper", layer) for layer in self.layers),
        ]

    def _structural(self) -> Iterator[Task]:
        if self.kinds:
            samples = self.sampler.structural(self.settings.training_sentences)
            yield ScoreLinear(*samples)
            for layer in self._probed_layers:
                yield from (FitProbe(*samples, kind, layer) for kind in self.kinds)

    def _sample(self, size: int) -> Sample | None:
        sample = self.sampler.information(size)
        if len(sample) >= _LEAST_MI_SENTENCES:
            return sample
        self._notice(
            f"Mutual information is left out: it needs at least {_LEAST_MI_SENTENCES} sentences of "
            f"5 to 128 aligned words, and the sample has {len(sample)}."
        )
        return None

    def _information(self, recipe: str) -> Iterator[Task]:
        size, repeats = self.settings.effort(recipe)
        if not (sample := self._sample(size)):
            return
        bases = [EstimateInformation(sample, recipe, repeat) for repeat in range(repeats)]
        if self.settings.wants("mig"):
            yield from self._mig(bases, self.layers)
        if self.settings.wants("mil"):
            for family in FAMILIES:
                yield from self._mil(bases, family)
        if self.settings.wants("reliability"):
            yield from self._reliability(bases)

    def _mig(self, bases: list[EstimateInformation], layers: Sequence[int]) -> Iterator[Task]:
        tagged = all(graph.upos for graph in self._graphs(bases[0].sample)) and any(
            tag != NO_TAG for graph in self._graphs(bases[0].sample) for tag in graph.upos
        )
        for control in (LOWER_BOUND, UPPER_BOUND, POSITION, *[TAG_WINDOW] * tagged):
            yield from (replace(base, control=control) for base in bases)
        for layer in layers:
            for base in bases:
                yield replace(base, layer=layer)
                yield replace(base, layer=layer, control=WRONG_GRAPH)

    def _mil(self, bases: list[EstimateInformation], family: Family) -> Iterator[Task]:
        sample, recipe = bases[0].sample, bases[0].recipe
        counts, kept, budget = self._groups(family, sample)
        # Chosen groups have a budget of their own, and stand apart from the usual ones.
        setting = f"budget={budget}" if self._chosen(family) else ""
        note = Row(len(sample), f"nodes_in_{family}", 0, recipe, setting)
        notes = [
            note._replace(group=group.name, value=count, flag="" if group in kept else "too rare")
            for group, count in counts.items()
        ]
        if notes:
            yield Note((*notes, note._replace(measure="budget", group=family, value=budget)))
        if not kept:
            return
        yield from (replace(base, control=LOWER_BOUND) for base in bases)
        for layer in self.settings.mil_layers or self.layers[-1:]:
            for base in bases:
                yield replace(base, layer=layer)
                perturbed = replace(base, layer=layer, setting=setting, budget=budget)
                yield from (replace(perturbed, group=group) for group in kept)
                yield replace(perturbed, group=Group(family, family), control=RANDOM_WORDS)

    def _chosen(self, family: Family) -> list[Group]:
        return [Group(family, name) for name in getattr(self.settings, family)]

    def _groups(self, family: Family, sample: Sample) -> tuple[dict[Group, int], list[Group], int]:
        """Each group's count of nodes, the groups that are common enough, and their budget."""
        graphs = self._graphs(sample)
        groups = self._chosen(family)
        if not self.settings.tags and not self.settings.relations:
            groups = default_groups(family, graphs)
        counts = {group: len(group.rows(graphs)) for group in groups}
        least = least_budget(sum(len(graph.anchors) for graph in graphs))
        kept = [group for group in groups if counts[group] >= least]
        for group in groups:
            if group not in kept:
                self._notice(
                    f"The group {group.name} is left out: it has {counts[group]} nodes in "
                    f"{len(sample)} sentences, and a budget needs at least {least}."
                )
        return counts, kept, min((counts[group] for group in kept), default=0)

    def _three_layers(self) -> list[int]:
        return sorted({self.layers[0], self.layers[len(self.layers) * 7 // 13], self.layers[-1]})

    def _reliability_sample(self) -> Sample | None:
        sizes = [self.settings.effort(recipe).sentences for recipe in self.settings.chosen_recipes]
        return self._sample(min(_RELIABILITY_SENTENCES, *sizes))

    def _reliability(self, bases: list[EstimateInformation]) -> Iterator[Task]:
        """Every recipe on one sample, so that they can stand side by side."""
        if not (sample := self._reliability_sample()):
            return
        if sample != bases[0].sample:
            bases = [replace(b, sample=sample, setting=f"sentences={len(sample)}") for b in bases]
        yield from self._mig(bases[:_SIDE_BY_SIDE_REPEATS], self._three_layers())
        for base in bases[:_RELIABILITY_REPEATS]:
            yield RecoverGaussians(base.recipe, base.repeat, _TRUE_NATS)
            for noise in _NOISE_SHARES:
                yield replace(base, control=NOISY_GRAPH, noise=noise, setting=f"noise={noise:g}")

    def _links(self) -> Iterator[Task]:
        if not (sample := self._reliability_sample()):
            return
        recipes = self.settings.chosen_recipes
        repeats = min(_RELIABILITY_REPEATS, self.settings.effort(recipes[0]).repeats)
        _, kept, budget = self._groups("relations", sample)
        bases = [
            PredictLinks(sample, n, repeat) for repeat in range(repeats) for n in _HIDDEN_LAYERS
        ]
        yield InvertOffsets(sample)
        yield from bases
        yield from (replace(base, recipe=recipe) for recipe in recipes for base in bases)
        for layer in self._three_layers():
            yield from (replace(base, layer=layer, groups=tuple(kept)) for base in bases)
        deepest = [base for base in bases if base.hidden_layers == _HIDDEN_LAYERS[-1]]
        for base in deepest:
            last = replace(base, layer=self.layers[-1], groups=tuple(kept), budget=budget)
            yield from (replace(last, corrupted=group) for group in kept)

    def _graphs(self, sample: Sample) -> list[Graph]:
        return [self.sampler.corpus.graphs[index] for index in sample.members]

    def _notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
