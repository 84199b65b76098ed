"""Estimates of mutual information, as tasks. MIG and MIL are derived from their rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from probing.birdseye import variables
from probing.birdseye.layout import Layout, lay_out
from probing.birdseye.perturb import Group, perturbed
from probing.birdseye.recipes import RECIPES, estimate
from probing.birdseye.variables import Estimate, Fit, Variable
from probing.sinks import damped
from probing.storage import derive_seed
from probing.study.samples import Sample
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
from probing.study.task import Outcome, Task, anchors_in
from probing.study.workbench import Workbench

_MOST_ON_ONE_LAYOUT = 4
_MOST_IN_A_STACK = 8
_MOST_VALUES_IN_A_STACK = 150_000_000


def layer_variable(bench: Workbench, sample: Sample, layer: int) -> Variable:
    def load() -> Variable:
        return Variable(damped(np.concatenate(bench.anchor_vectors(sample, layer))))

    return bench.keep("large", ("rows", sample.key, layer), load)


def lengths_in(sample: Sample, bench: Workbench) -> list[int]:
    return [len(graph.anchors) for graph in bench.sample_graphs(sample)]


def sample_rows(rows: np.ndarray, budget: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).choice(rows, budget, replace=False)


@dataclass(frozen=True)
class EstimateInformation(Task):
    """I(X; Z). X is a layer, or else what `control` names. Z is the graph's embedding."""

    STAGE = "Mutual information"
    sample: Sample
    recipe: str
    repeat: int
    layer: int | None = None
    control: str = ""
    setting: str = ""
    noise: float = 0.0  # the share of noise in X, for NOISY_GRAPH
    group: Group | None = None  # perturbs `budget` of its nodes, or of all for RANDOM_WORDS
    budget: int = 0

    @property
    def _additive(self) -> bool:
        return not RECIPES[self.recipe].holds_out

    def describe(self) -> str:
        measure = "MIL" if self.group else "Noise check" if self.noise else "MIG and controls"
        return f"{measure}, recipe {self.recipe}, on {len(self.sample):,} sentences"

    def needs_vectors(self) -> Sequence[Sample]:
        return () if self.layer is None else (self.sample,)

    def needs_walks(self) -> Sequence[Sample]:
        return (self.sample,) if RECIPES[self.recipe].embedding == "deepwalk" else ()

    def seconds(self, bench: Workbench) -> float:
        width = 128 if self.layer is None else bench.model.width
        if self._additive:
            return len(self.sample) * (4e-4 + 1e-6 * width)
        epochs = 5 if self.control in (LOWER_BOUND, WRONG_GRAPH, POSITION) else 10
        return 0.1 + anchors_in(self.sample, bench) * epochs * (2e-6 + 4e-9 * width)

    def company(self, bench: Workbench) -> tuple[Hashable, int]:
        if not self._additive:
            return (self.sample.key, self.recipe, self.repeat, self.layer), _MOST_ON_ONE_LAYOUT
        # A stack shares one width of X.
        source = (
            "graph" if self.control in (LOWER_BOUND, UPPER_BOUND, NOISY_GRAPH) else self.control
        )
        room = _MOST_VALUES_IN_A_STACK // (anchors_in(self.sample, bench) * bench.model.width)
        shared = (self.sample.key, self.recipe, source if self.layer is None else "layer")
        return shared, max(1, min(room, _MOST_IN_A_STACK))

    @classmethod
    def run_together(
        cls, tasks: Sequence["EstimateInformation"], bench: Workbench
    ) -> list[Outcome]:
        fits = [task.fit(bench) for task in tasks]
        # Layouts in one company differ at most in their wrong graphs, which are in Z by now.
        layout = tasks[0].layout(bench)
        estimates = estimate(fits, RECIPES[tasks[0].recipe], layout, bench.device)
        return [task._outcome(each, layout) for task, each in zip(tasks, estimates, strict=True)]

    def fit(self, bench: Workbench) -> Fit:
        # Every fit of a repeat starts from one seed, so differences between them are paired.
        seed = derive_seed(bench.seed, "fit", self.repeat)
        return Fit(self._x(bench), self._z(bench, self.layout(bench)), seed)

    def layout(self, bench: Workbench) -> Layout:
        seed = derive_seed(bench.seed, "layout", self.repeat)
        return lay_out(lengths_in(self.sample, bench), seed, held_out=not self._additive)

    def _x(self, bench: Workbench) -> Variable:
        if self.layer is not None:
            return layer_variable(bench, self.sample, self.layer)
        if self.control == POSITION:
            return variables.position_vectors(lengths_in(self.sample, bench))
        if self.control == TAG_WINDOW:
            return variables.tag_window_vectors(bench.sample_graphs(self.sample))
        embedding = bench.embedding(self.sample, RECIPES[self.recipe].embedding)
        if self.control == LOWER_BOUND:
            return variables.pure_noise(len(embedding))
        if self.control == UPPER_BOUND:
            return variables.nearly(embedding)
        # The paper mixes in standard noise. The offsets are ten times smaller than that, and would
        # drown at the first step, so their noise is as large as they are.
        size = 1.0 if RECIPES[self.recipe].embedding == "deepwalk" else float(embedding.std())
        return Variable(embedding, 1 - self.noise, self.noise * size, one_scale=True)

    def _z(self, bench: Workbench, layout: Layout) -> Variable:
        recipe = RECIPES[self.recipe]
        embedding = bench.embedding(self.sample, recipe.embedding)
        if self.control == WRONG_GRAPH:
            return Variable(embedding[layout.wrong_rows], one_scale=True)
        if self.group is None:
            return Variable(embedding, one_scale=True)
        group, graphs = self.group, bench.sample_graphs(self.sample)
        if self.control == RANDOM_WORDS:
            rows = np.arange(len(embedding))
        else:
            rows = bench.keep(
                "group", (self.sample.key, group), lambda: group.rows(graphs), room=32
            )
        rows = sample_rows(rows, self.budget, derive_seed(bench.seed, "nodes", self.repeat, group))
        return perturbed(embedding, rows, recipe, graphs[0].kind, layout)

    def _outcome(self, result: Estimate, layout: Layout) -> Outcome:
        group = self.group.name if self.group else ""
        row = Row(
            len(self.sample), "mi", result.value, self.recipe, self.setting, self.control,
            group, self.layer, self.repeat, result.flag,
        )  # fmt: skip
        if self.control != LOWER_BOUND:
            return Outcome([row])
        return Outcome(
            [row, row._replace(measure="no_peer", value=layout.left_out, control="", flag="")]
        )


@dataclass(frozen=True)
class Note(Task):
    """Rows that the plan already knows, such as a perturbation budget."""

    STAGE = "Mutual information"
    rows: tuple[Row, ...]

    def run(self, bench: Workbench) -> Outcome:
        return Outcome(list(self.rows))
