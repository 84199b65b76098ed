"""The checks behind the Reliability page, as tasks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from probing.birdseye.doubts import UNDEFINED
from probing.birdseye.layout import lay_out
from probing.birdseye.offsets import offset_embedding, steps_from_offsets
from probing.birdseye.perturb import Group
from probing.birdseye.recipes import RECIPES, estimate
from probing.birdseye.variables import Fit, Variable, correlated_gaussians, position_vectors
from probing.storage import derive_seed
from probing.study.migrations.outdated import method_version
from probing.study.samples import Sample
from probing.study.table import POSITION, Row
from probing.study.tasks.information import layer_variable, lengths_in, sample_rows
from probing.study.tasks.task import Outcome, Task, anchors_in
from probing.study.tasks.workbench import Embedded, Workbench

_GAUSSIAN_SENTENCES = 1000
_GAUSSIAN_LENGTH = 16


@dataclass(frozen=True)
class PredictLinks(Task, stored_as="PredictLinks"):
    """This task predicts links from a layer, from a recipe's embedding, or else from position."""

    STAGE = "Reliability"
    sample: Sample
    hidden_layers: int
    repeat: int
    layer: int | None = None
    recipe: str = ""
    groups: tuple[Group, ...] = ()  # also scored one by one
    corrupted: Group | None = None  # `budget` of its words become noise
    budget: int = 0

    @property
    def version(self) -> int:
        return method_version(self.recipe)

    @property
    def embedded(self) -> Embedded:
        return Embedded(self.sample, bool(self.recipe) and RECIPES[self.recipe].walks)

    def describe(self) -> str:
        return f"Link prediction, on {len(self.sample):,} sentences"

    def needs_vectors(self) -> Sequence[Sample]:
        return () if self.layer is None else (self.sample,)

    def needs_walks(self) -> Sequence[Embedded]:
        return (self.embedded,) if self.embedded.walks else ()

    def seconds(self, bench: Workbench) -> float:
        return 0.3 + anchors_in(self.sample, bench) * 3e-5 * (1 + self.hidden_layers)

    def run(self, bench: Workbench) -> Outcome:
        from probing.birdseye.links import predict_links

        seed = derive_seed(bench.seed, "links", self.repeat)
        graphs = bench.embedded_graphs(self.embedded)
        estimates = predict_links(
            graphs, self._input(bench), self.hidden_layers, seed, self.groups, bench.device
        )
        setting = f"hidden_layers={self.hidden_layers}"
        if self.corrupted:
            setting += f";corrupted={self.corrupted.name}"
        control = "" if self.recipe or self.layer is not None else POSITION
        rows = [
            Row(
                len(self.sample),
                "auc",
                value,
                self.recipe,
                setting,
                control,
                group,
                self.layer,
                self.repeat,
                UNDEFINED if np.isnan(value) else flag,
            )
            for group, (value, flag, _) in estimates.items()
        ]
        return Outcome(rows)

    def _input(self, bench: Workbench) -> Variable:
        if self.recipe:
            return Variable(bench.embedding(self.embedded), one_scale=True)
        if self.layer is None:
            return position_vectors(lengths_in(self.embedded, bench))
        clean = layer_variable(bench, self.embedded, self.layer)
        if not self.corrupted:
            return clean
        rows = self.corrupted.rows(bench.sample_graphs(self.sample))
        noise = np.zeros((len(clean.values), 1), dtype=np.float32)
        noise[sample_rows(rows, self.budget, derive_seed(bench.seed, "words", self.repeat))] = 1
        return Variable(clean.values, keep=1 - noise, noise=noise)


@dataclass(frozen=True)
class InvertOffsets(Task, stored_as="InvertOffsets"):
    """The offset embedding needs no classifier: a matrix square root gives the graph back."""

    STAGE = "Reliability"
    sample: Sample

    def run(self, bench: Workbench) -> Outcome:
        from probing.birdseye.links import area_under_curve, linked_pairs

        graphs = bench.sample_graphs(self.sample)
        steps = (steps_from_offsets(offset_embedding(graph)) for graph in graphs)
        scores = np.concatenate([each[np.triu_indices(len(each), 1)] for each in steps])
        linked = np.concatenate([linked_pairs(graph) for graph in graphs])
        area = area_under_curve(scores[linked], scores[~linked])
        return Outcome([Row(len(graphs), "auc", area, "relative", "decoder=square_root")])


@dataclass(frozen=True)
class RecoverGaussians(Task, stored_as="RecoverGaussians"):
    """This task tests a critic on variables of known mutual information.

    The variables are laid out as sentences of 16 words.
    """

    STAGE = "Reliability"
    recipe: str
    repeat: int
    true_nats: tuple[float, ...]

    def describe(self) -> str:
        return "Gaussians of known mutual information"

    def seconds(self, bench: Workbench) -> float:
        return 0.7 * len(self.true_nats)

    def run(self, bench: Workbench) -> Outcome:
        seed = derive_seed(bench.seed, "gaussians", self.repeat)
        rng = np.random.default_rng(seed)
        words = _GAUSSIAN_SENTENCES * _GAUSSIAN_LENGTH
        fits = [Fit(*correlated_gaussians(nats, words, rng), seed) for nats in self.true_nats]
        recipe = RECIPES[self.recipe]
        layout = lay_out([_GAUSSIAN_LENGTH] * _GAUSSIAN_SENTENCES, seed, recipe.holds_out)
        estimates = estimate(fits, recipe, layout, bench.device)
        rows = [
            Row(
                _GAUSSIAN_SENTENCES,
                "gaussian_mi",
                value,
                self.recipe,
                f"true_mi={nats:g}",
                repeat=self.repeat,
                flag=flag,
            )
            for nats, (value, flag, _) in zip(self.true_nats, estimates, strict=True)
        ]
        return Outcome(rows)
