"""Estimates of mutual information, as tasks. MIG and MIL are derived from their rows."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from probing.birdseye import variables
from probing.birdseye.doubts import TOO_RARE, UNDEFINED, join_doubts
from probing.birdseye.layout import Layout, lay_out
from probing.birdseye.perturb import LEAST_NODES, Group, perturbed
from probing.birdseye.recipes import RECIPES, estimate, recipe_in_prose
from probing.birdseye.shares import group_rows
from probing.birdseye.variables import WIDTH, Estimate, Fit, Variable
from probing.storage import derive_seed
from probing.study.migrations.outdated import method_version
from probing.study.samples import Sample
from probing.study.table import (
    LOWER_BOUND,
    NAMED_BY_POSITION,
    NOISY_GRAPH,
    POSITION,
    RANDOM_WORDS,
    TAG_WINDOW,
    UPPER_BOUND,
    WRONG_GRAPH,
    Row,
)
from probing.study.tasks.task import Outcome, Task, anchors_in
from probing.study.tasks.workbench import Embedded, Workbench
from probing.training.sinks import damped

_MOST_ON_ONE_LAYOUT = 6
_MOST_IN_A_STACK = 10
_MOST_VALUES_IN_A_STACK = 250_000_000


def layer_variable(bench: Workbench, embedded: Embedded, layer: int) -> Variable:
    def load() -> Variable:
        vectors = bench.anchor_vectors(bench.embedded_graphs(embedded), layer)
        return Variable(damped(np.concatenate(vectors)))

    return bench.keep("large", ("rows", embedded, layer), load)


def lengths_in(embedded: Embedded, bench: Workbench) -> list[int]:
    return [len(graph.anchors) for graph in bench.embedded_graphs(embedded)]


def sample_rows(rows: np.ndarray, budget: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).choice(rows, budget, replace=False)


@dataclass(frozen=True)
class EstimateInformation(Task, stored_as="EstimateInformation"):
    """This task estimates I(X; Z), where Z is the graph's embedding.

    X is a layer, or else what `control` names.
    """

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
    def version(self) -> int:
        return method_version(self.recipe)

    @property
    def embedded(self) -> Embedded:
        return Embedded(self.sample, RECIPES[self.recipe].walks, self.setting == NAMED_BY_POSITION)

    @property
    def fitted(self) -> "EstimateInformation":
        """Return the task that stands for this one's critic."""
        return self

    @property
    def _additive(self) -> bool:
        return not RECIPES[self.recipe].holds_out

    def describe(self) -> str:
        if self.group:
            measure = "MIL"
        elif self.noise:
            measure = "Noise check"
        else:
            measure = "MIG and controls"
        return (
            f"{measure}, recipe {recipe_in_prose(self.recipe)}, on {len(self.sample):,} sentences"
        )

    def needs_vectors(self) -> Sequence[Sample]:
        return () if self.layer is None else (self.sample,)

    def needs_walks(self) -> Sequence[Embedded]:
        return (self.embedded,) if self.embedded.walks else ()

    def seconds(self, bench: Workbench) -> float:
        width = WIDTH if self.layer is None else bench.model.width
        if self._additive:
            return len(self.sample) * (4e-4 + 1e-6 * width)
        epochs = 5 if self.control in (LOWER_BOUND, WRONG_GRAPH, POSITION) else 10
        return 0.1 + anchors_in(self.sample, bench) * epochs * (2e-6 + 4e-9 * width)

    def batch(self, bench: Workbench) -> tuple[Hashable, int]:
        if not self._additive:
            return (self.sample.key, self.recipe, self.repeat, self.layer), _MOST_ON_ONE_LAYOUT
        # A stack shares one width of X.
        source: str | int = "layer" if self.layer is not None else self.control
        source = UPPER_BOUND if source == NOISY_GRAPH else source
        most_columns = _MOST_VALUES_IN_A_STACK // anchors_in(self.sample, bench)
        if self.layer is not None and most_columns < _MOST_IN_A_STACK * bench.model.width:
            # The sample is too large to hold a layer for each fit, so they all share one.
            source = self.layer
        # Each fit may have a Z of its own.
        room = min(max(most_columns // WIDTH, 1), _MOST_IN_A_STACK)
        return (self.sample.key, self.recipe, source), room

    @classmethod
    def run_together(
        cls, tasks: Sequence["EstimateInformation"], bench: Workbench
    ) -> list[Outcome]:
        distinct = dict.fromkeys(task.fitted for task in tasks)
        fits = {fitted: fitted.fit(bench) for fitted in distinct}
        # Layouts in one batch differ at most in their wrong graphs, which are in Z by now.
        layout = tasks[0].layout(bench)
        recipe = RECIPES[tasks[0].recipe]
        results = estimate(list(fits.values()), recipe, layout, bench.device)
        estimates = dict(zip(fits, results, strict=True))
        return [Outcome(task.rows(estimates[task.fitted], layout, bench)) for task in tasks]

    def fit(self, bench: Workbench) -> Fit:
        # Every fit of a repeat starts from one seed, so differences between them are paired.
        seed = derive_seed(bench.seed, "fit", self.repeat)
        return Fit(self._x(bench), self._z(bench, self.layout(bench)), seed)

    def layout(self, bench: Workbench) -> Layout:
        seed = derive_seed(bench.seed, "layout", self.repeat)
        return lay_out(lengths_in(self.embedded, bench), seed, held_out=not self._additive)

    def _x(self, bench: Workbench) -> Variable:
        if self.layer is not None:
            return layer_variable(bench, self.embedded, self.layer)
        if self.control in (POSITION, TAG_WINDOW):
            return bench.keep("large", (self.control, self.embedded), lambda: self._coded(bench))
        recipe = RECIPES[self.recipe]
        embedding = bench.embedding(self.embedded)
        if self.control == LOWER_BOUND:
            width = bench.model.width if recipe.published else WIDTH
            return variables.pure_noise(len(embedding), width)
        if self.control == UPPER_BOUND:
            return Variable(embedding) if recipe.published else variables.nearly(embedding)
        # The paper mixes in standard noise. The offsets are ten times smaller than that, and would
        # drown at the first step, so their noise is as large as they are.
        size = 1.0 if recipe.walks else float(embedding.std())
        return Variable(embedding, 1 - self.noise, self.noise * size, one_scale=True)

    def _coded(self, bench: Workbench) -> Variable:
        if self.control == POSITION:
            return variables.position_vectors(lengths_in(self.embedded, bench))
        return variables.tag_window_vectors(bench.embedded_graphs(self.embedded))

    def _z(self, bench: Workbench, layout: Layout) -> Variable:
        embedding = bench.embedding(self.embedded)
        if self.control == WRONG_GRAPH:
            return Variable(embedding[layout.wrong_rows], one_scale=True)
        if self.group is None:
            return Variable(embedding, one_scale=True)
        group = self.group
        graphs = bench.embedded_graphs(self.embedded)
        if self.control == RANDOM_WORDS:
            rows = np.arange(len(embedding))
        else:
            rows = bench.keep("group", (self.embedded, group), lambda: group.rows(graphs), room=32)
        rows = sample_rows(rows, self.budget, derive_seed(bench.seed, "nodes", self.repeat, group))
        return perturbed(embedding, rows, RECIPES[self.recipe], graphs[0].kind, layout)

    def rows(self, result: Estimate, layout: Layout, bench: Workbench) -> list[Row]:
        group = self.group.name if self.group else ""
        row = Row(
            len(self.sample),
            "mi",
            result.value,
            self.recipe,
            self.setting,
            self.control,
            group,
            self.layer,
            self.repeat,
            result.flag,
        )
        if self.control != LOWER_BOUND:
            return [row]
        unused = len(self.sample) - len(bench.embedded_graphs(self.embedded)) + layout.left_out
        return [row, row._replace(measure="no_peer", value=unused, control="", flag="")]


@dataclass(frozen=True)
class SplitInformation(EstimateInformation, stored_as="SplitInformation"):
    """This task gives a critic's bound for each kind of held-out word.

    It costs nothing when it runs beside the task that fits that critic.
    """

    groups: tuple[Group, ...] = ()

    @property
    def fitted(self) -> EstimateInformation:
        return EstimateInformation(self.sample, self.recipe, self.repeat, self.layer, self.control)

    def describe(self) -> str:
        recipe = recipe_in_prose(self.recipe)
        return f"MIG by kind of word, recipe {recipe}, on {len(self.sample):,} sentences"

    def rows(self, result: Estimate, layout: Layout, bench: Workbench) -> list[Row]:
        graphs = bench.embedded_graphs(self.embedded)
        key = (self.embedded, self.groups)
        members = bench.keep("groups", key, lambda: group_rows(graphs, self.groups))
        bounds = np.full(len(layout.wrong_rows), np.nan) if result.by_row is None else result.by_row
        scored = np.isfinite(bounds)
        rows = []
        whole = super().rows(result, layout, bench)[0]._replace(measure="word_mi")
        for name, chosen in ({"": scored} | members).items():
            own = bounds[chosen & scored]
            if not len(own):
                doubt = UNDEFINED
            elif len(own) < LEAST_NODES:
                doubt = TOO_RARE
            else:
                doubt = ""
            value = own.mean() if len(own) else math.nan
            rows.append(
                whole._replace(group=name, value=value, flag=join_doubts(whole.flag, doubt))
            )
        return rows


@dataclass(frozen=True)
class Note(Task, stored_as="Note"):
    """This task stores rows that the plan already knows, such as a perturbation budget."""

    STAGE = "Mutual information"
    rows: tuple[Row, ...]

    @property
    def version(self) -> int:
        return method_version(self.rows[0].variant)

    def run(self, bench: Workbench) -> Outcome:
        return Outcome(list(self.rows))
