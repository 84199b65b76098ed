"""One measure of several studies: by layer, by training step, and as a table of best scores."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import NamedTuple

import numpy as np
import pandas as pd
from plotly.colors import sample_colorscale

from probing.birdseye.recipes import RECIPES
from probing.errors import ProbingError
from probing.exports.runs import Pool
from probing.exports.seeds import is_one_size, pooled
from probing.figures.series_style import style_of
from probing.findings import mig, structural
from probing.findings.catalogue import CHARTS
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Series
from probing.findings.peers import DEPTH_AXIS, by_depth, graphs_of
from probing.findings.points import highest
from probing.findings.wording import listed
from probing.structural.readers import PAPER
from probing.study.best_layer import choose_shared_layer
from probing.study.compare import why_not_comparable
from probing.study.differences import probe_differences, reading_differences
from probing.study.store import Study

_MOST_CHECKPOINTS = 6
_MOST_TICKS = 13
_UNEVEN = 8  # the last step over the median one, from which steps stand on a log scale


class Quantity(NamedTuple):
    measure: str
    method: str  # a reader, or a recipe

    @property
    def is_information(self) -> bool:
        return self.measure in ("mig", "mi")

    def sizes(self, study: Study) -> dict[int, int]:
        """Return the size of each sample that has the quantity, with its number of layers."""
        variant = self.method if self.is_information else study.readers[self.method].variant
        measure = "mig" if self.is_information else self.measure
        rows = study.select(measure, variant=variant, sentences=None).dropna(subset="layer")
        layers = rows.groupby("sentences")["layer"].nunique()
        return dict(zip(layers.index.tolist(), layers.tolist(), strict=True))

    def probes(self, study: Study, size: int) -> structural.Probes:
        draws_tree = study.readers[self.method].draws_tree
        variant = self.method if draws_tree else PAPER.name
        return structural.Probes(size, variant, study.corpus.formalism)

    def exhibit(self, study: Study, size: int) -> Exhibit:
        """Chart the quantity by layer: the study's own series, then baselines and controls."""
        if self.is_information:
            view = mig.View(self.method, size, nats=self.measure == "mi")
            return CHARTS["mig"].make(study, (), view)
        return CHARTS["scores"].make(study, (), self.probes(study, size), self.measure)


class Measured(NamedTuple):
    pool: Pool  # the seeds that have the quantity
    sizes: list[int]
    exhibit: Exhibit

    @property
    def curve(self) -> Series:
        return self.exhibit.chart.series[0]


class Best(NamedTuple):
    pool: Pool | None  # None for a baseline or a control
    series: Series  # of one point
    layers: str


class StepAxis(NamedTuple):
    places: dict[int, float]  # by step
    title: str
    ticks: list[tuple[float, str]]


def step_axis(all_steps: Sequence[int]) -> StepAxis:
    steps = sorted(set(all_steps))
    is_log = len(steps) > 3 and steps[-1] > _UNEVEN * max(median(steps), 1)
    places = {step: math.log10(1 + step) if is_log else step for step in steps}
    is_named = is_log or len(steps) <= _MOST_TICKS
    ticks = [(place, str(step)) for step, place in places.items() if is_named]
    return StepAxis(places, "Training step (log scale)" if is_log else "Training step", ticks)


def quantities(studies: Sequence[Study]) -> Iterator[Quantity]:
    """Return the quantities that any of the studies has measured."""
    offered: dict[Quantity, list[Study]] = {}
    for study in studies:
        probes = [
            (measure.name, reader_name)
            for reader_name, reader in study.readers.items()
            if reader.by_layer
            for measure in reader.measures
        ]
        estimates = [(name, recipe) for name in ("mig", "mi") for recipe in RECIPES]
        for each in (*probes, *estimates):
            offered.setdefault(Quantity(*each), []).append(study)
    return (quantity for quantity, among in offered.items() if any(map(quantity.sizes, among)))


@dataclass
class SideBySide:
    """One quantity of several pools, on the sample that most of the studies have.

    Of such samples, it takes the largest that was measured at the most layers.
    """

    quantity: Quantity
    pools: Sequence[Pool]

    @cached_property
    def measured(self) -> list[Measured]:
        sizes = {study: self.quantity.sizes(study) for pool in self.pools for study in pool.studies}

        def near(study: Study, size: int) -> list[int]:
            return [each for each in sizes[study] if is_one_size([each, size])]

        def merit(size: int) -> tuple[int, int, int]:
            studies = sum(1 for study in sizes if near(study, size))
            layers = max(each.get(size, 0) for each in sizes.values())
            return studies, layers, size

        shared = max(set().union(*sizes.values()), key=merit)
        found = []
        for whole in self.pools:
            pool = whole._replace(studies=tuple(study for study in whole.studies if sizes[study]))
            chosen = [max(near(study, shared) or sizes[study]) for study in pool.studies]
            if not chosen:
                continue
            if not is_one_size(chosen):
                raise ProbingError(
                    f"The seeds of {pool.label} were fitted on {listed(chosen)} sentences, and "
                    "cannot be pooled. Run them with the same --preset and --sentences."
                )
            exhibits = map(self.quantity.exhibit, pool.studies, chosen)
            alike = [_renamed(exhibit, pool.label) for exhibit in exhibits]
            found.append(Measured(pool, chosen, pooled(dict(zip(pool.seeds, alike, strict=True)))))
        return found

    def by_layer(self) -> Exhibit:
        if len(self.pools) == 1:
            return self.measured[0].exhibit
        drawn = [each for run in self._runs for each in _spaced(run)]
        curves = [replace(each.curve, variation=0) for each in drawn]
        if sum(len(run) > 1 for run in self._runs) == 1:
            places = [place for place, each in enumerate(drawn) if each.pool.step is not None]
            for place, colour in zip(places, _early_to_late(len(places)), strict=True):
                curves[place] = replace(curves[place], look=(colour, *style_of(curves[place])[1:3]))
        note = ""
        if len(drawn) < len(self.measured):
            note = f"Of {len(self.measured)} checkpoints or models, {len(drawn)} are drawn."
        chart = replace(self._chart, series=[*curves, *self._others])
        return self._exhibit(chart, note)

    def by_depth(self) -> Exhibit | None:
        """Chart the scores by relative depth, if the models differ in their number of layers."""
        owners = {each.curve.name: each.pool.studies[0] for each in self.measured}
        if len({study.model.layers for study in owners.values()} - {1}) < 2:
            return None
        whole = self.by_layer()
        series = [
            by_depth(each, owners[each.name]) if each.name in owners else _at_highest(each)
            for each in whole.chart.series
        ]
        return replace(whole, chart=replace(whole.chart, series=series, x_title=DEPTH_AXIS))

    def by_step(self) -> Exhibit | None:
        """Chart the best scores by training step, if any run has several checkpoints.

        A model with no step is a level line.
        """
        if all(len(run) == 1 for run in self._runs):
            return None
        axis = step_axis([each.pool.step for each in self.measured if each.pool.step is not None])
        series = []
        for run in self._runs:
            bests = [self._best(each).series for each in run]
            points = [
                best.points[0]._replace(x=axis.places.get(each.pool.step or 0, 0))
                for each, best in zip(run, bests, strict=True)
            ]
            first = run[0].pool
            drawn = replace(bests[0], name=first.run, points=points, flat=first.step is None)
            band = "seeds" if any(best.band == "seeds" for best in bests) else drawn.band
            # One band must not be of two kinds.
            points = [
                point
                if best.band == band or point.by_sentence
                else Point(point.x, point.value, fits=point.fits[:1])
                for point, best in zip(points, bests, strict=True)
            ]
            series.append(replace(drawn, points=points, band=band, step=math.inf, variation=0))
        chart = replace(
            self._chart,
            series=[*series, *map(_at_highest, self._others)],
            x_title=axis.title,
            ticks=axis.ticks,
        )
        return self._exhibit(chart, self._which_layer)

    def bests(self) -> tuple[list[Best], Exhibit]:
        """Return each pool at its best layer, then the baselines and controls.

        The exhibit that comes with them holds their rows, notes and warnings.
        """
        others = [Best(None, _at_highest(each), "") for each in self._others]
        bests = [*map(self._best, self.measured), *others]
        chart = replace(self._chart, series=[best.series for best in bests])
        return bests, self._exhibit(chart, self._which_layer)

    @property
    def _which_layer(self) -> str:
        if self.quantity.is_information:
            return "Each score is at its highest layer, picked after looking, which flatters it."
        return "Each score is at the layer that was best on dev, or the middle one if none was."

    @property
    def _chart(self) -> Chart:
        return self.measured[0].exhibit.chart

    @property
    def _runs(self) -> list[list[Measured]]:
        names = dict.fromkeys(each.pool.run for each in self.measured)
        return [[each for each in self.measured if each.pool.run == name] for name in names]

    @cached_property
    def _others(self) -> list[Series]:
        """List each baseline and control once for a corpus. If studies differ, take the highest."""
        found: dict[tuple[str, str], list[Series]] = {}
        corpora = {each.pool.studies[0].corpus.fingerprint for each in self.measured}
        for each in self.measured:
            study = each.pool.studies[0]
            corpus = f", {study.corpus.name}, {graphs_of(study)}" if len(corpora) > 1 else ""
            for series in each.exhibit.chart.series[1:]:
                found.setdefault((series.name, corpus), []).append(series)
        others = []
        for (name, corpus), alike in found.items():
            tops = [getattr(highest(series.points), "value", -math.inf) for series in alike]
            name += corpus
            if len(set(tops)) > 1:
                name += " (highest)"
            others.append(replace(alike[tops.index(max(tops))], name=name))
        return others

    def _best(self, measured: Measured) -> Best:
        pool = measured.pool
        curve = measured.curve
        if self.quantity.is_information:
            top = highest(curve.points) or curve.points[0]
        else:
            sizes = dict(zip(pool.studies, measured.sizes, strict=True))
            layer = choose_shared_layer(sizes, self.quantity.method).layer
            top = next(point for point in curve.points if point.x == layer)
        return Best(pool, replace(curve, points=[top]), "" if curve.flat else str(top.x))

    def _exhibit(self, chart: Chart, note: str) -> Exhibit:
        samples: dict[str, list[Measured]] = {}
        for each in self.measured:
            samples.setdefault(each.exhibit.sample, []).append(each)
        said = []
        for sample, alike in samples.items():
            if len(samples) > 1:
                said.append(f"{listed(each.pool.label for each in alike)}: {sample}")
            else:
                said.append(sample)
        has_it = {each.pool.label for each in self.measured}
        absent = [pool.label for pool in self.pools if pool.label not in has_it]
        if absent:
            said.append(f"This was not measured for {listed(absent)}.")
        corpora = {each.pool.studies[0].corpus.fingerprint for each in self.measured}
        sizes = [size for each in self.measured for size in each.sizes]
        if len(corpora) > 1 or not is_one_size(sizes):
            said.append("The samples differ, which moves the scores too.")
        said += self._other_causes()
        warnings = [
            Finding(f"{each.pool.label}: {finding.text}", "warning")
            for each in self.measured
            for finding in each.exhibit.findings
            if finding.tone == "warning"
        ]
        rows = pd.concat(each.exhibit.rows for each in self.measured)
        return Exhibit(chart, warnings, " ".join(filter(None, [note, *said])), rows)

    def _other_causes(self) -> list[str]:
        """Say what else sets the studies apart, so that their gaps are not put on the models."""
        first, *others = [study for each in self.measured for study in each.pool.studies]
        differences = reading_differences if self.quantity.is_information else probe_differences
        causes = [each.what for other in others for each in differences(first, other)]
        for other in others:
            same_corpus = other.corpus.fingerprint == first.corpus.fingerprint
            if same_corpus and other.seed == first.seed and why_not_comparable(first, other):
                causes.append("split")
        if not causes:
            return []
        what = listed(dict.fromkeys(causes))
        return [f"The studies differ in {what}, so a gap need not come from the models."]


def _renamed(exhibit: Exhibit, name: str) -> Exhibit:
    own, *rest = exhibit.chart.series
    return replace(exhibit, chart=replace(exhibit.chart, series=[replace(own, name=name), *rest]))


def _at_highest(series: Series) -> Series:
    if series.flat:
        return series
    name = series.name.removesuffix(" (highest)")
    if len(series.points) > 1:
        name += " (highest)"
    return replace(
        series, name=name, points=[highest(series.points) or series.points[0]], flat=True
    )


def _spaced(run: list[Measured]) -> list[Measured]:
    places = np.linspace(0, len(run) - 1, min(len(run), _MOST_CHECKPOINTS)).round()
    return [run[int(place)] for place in places]


def _early_to_late(count: int) -> list[str]:
    shades = sample_colorscale("Viridis", np.linspace(0.8, 0, count).tolist(), colortype="tuple")
    return ["#" + bytes(round(255 * part) for part in shade).hex() for shade in shades]
