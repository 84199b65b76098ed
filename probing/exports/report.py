"""Every figure and table of some studies, by name, and all of them as a folder."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple, NoReturn, TypeVar

from probing.encoders.names import as_in_file_names, describe
from probing.errors import ProbingError, shorten
from probing.exports.booktabs import document_of
from probing.exports.difference import DIFFERENCE, paired_difference
from probing.exports.pair_curves import pairs_by_step
from probing.exports.provenance import Provenance
from probing.exports.results import (
    PICTURES,
    TABLES,
    Result,
    ResultFigure,
    ResultTable,
    scores_table,
)
from probing.exports.runs import Pool, Studies, family_of, pools_of, rank_note
from probing.exports.seeds import are_alike, pooled
from probing.exports.side_by_side import SideBySide, quantities
from probing.figures.plotly_base import CONFIG
from probing.findings.catalogue import CHARTS, ListedChart
from probing.findings.chart_views import ChartView
from probing.findings.exhibit import Exhibit
from probing.findings.languages import shipped_results
from probing.findings.wording import slug
from probing.output_folder import OutputFolder
from probing.storage import absolute
from probing.structural.readers import all_measures
from probing.study import transfer

_Kind = TypeVar("_Kind", ResultFigure, ResultTable)
INDEX = "index.html"
_ALL_TABLES = "tables.tex"
_PLOTLY = "plotly.min.js"
_TITLES = {"mig": "MIG", "mi": "Mutual information"}


class _Entry(NamedTuple):
    name: str  # The names of the entry's results start with this.
    make: Callable[[], Sequence[Result]]


class Report:
    """The figures and tables of some studies.

    Studies that differ only by seed are pooled, and checkpoints make a training curve.
    """

    def __init__(self, studies: Studies | Mapping[str, Studies]) -> None:
        self._is_languages = studies == transfer.NAME if isinstance(studies, str) else False
        self.pools = [] if self._is_languages else pools_of(studies)
        self.studies = [study for pool in self.pools for study in pool.studies]
        self._by_chart: dict[ListedChart, list[_Entry]] = {}

    @property
    def figures(self) -> list[str]:
        """List the names of the figures."""
        return [each.name for each in self._results() if isinstance(each, ResultFigure)]

    @property
    def tables(self) -> list[str]:
        """List the names of the tables. A figure's name gives a table too: that of its points."""
        return [each.name for each in self._results() if isinstance(each, ResultTable)]

    def figure(self, name: str) -> ResultFigure:
        """Return the first figure whose name starts with these words, such as `uuas` or `mig`."""
        return self._first(ResultFigure, name) or self._refuse("figure", name, self.figures)

    def table(self, name: str = "scores") -> ResultTable:
        """Return the table of this name, or one whose name starts with these words.

        If no table has exactly this name and a figure matches, the figure's points are returned.
        """
        figure = self._first(ResultFigure, name)
        if figure:
            table = self._first(ResultTable, name)
            return table if table and table.name == name else figure.table
        offered = self._first(ResultTable, name)
        return offered or self._refuse("table", name, self.tables + self.figures)

    def save(
        self, folder: str | Path, only: str | Iterable[str] = (), formats: str | Iterable[str] = ()
    ) -> list[Path]:
        """Write index.html, and each result as files. `only` takes the starts of names.

        It writes nothing if it would replace a file of yours, or one that was changed.
        """
        from plotly.offline import get_plotlyjs

        from probing.exports.report_page import report_page

        target = absolute(folder)
        chosen = _chosen_formats(formats)
        results = self._chosen(_names(only))
        files: dict[Result, list[Path]] = {}
        contents: dict[str, str | bytes] = {}
        pictures: dict[Result, bytes] = {
            each: each.picture("svg") for each in results if isinstance(each, ResultFigure)
        }
        stems = _unique(result.source.stem(result.name) for result in results)
        for result, stem in zip(results, stems, strict=True):
            offered = (*PICTURES, *TABLES) if result in pictures else TABLES
            files[result] = [target / f"{stem}.{each}" for each in offered if each in chosen]
            for path in files[result]:
                contents[path.name] = _content(result, path.suffix[1:], pictures)
        paths = [path for each in files.values() for path in each]
        whole: dict[str, str | bytes] = {INDEX: report_page(self.studies, files, pictures)}
        tables = [path.stem for path in paths if path.suffix == ".tex"]
        if tables:
            whole[_ALL_TABLES] = document_of(tables)
        if any(path.suffix == ".html" for path in paths):
            whole[_PLOTLY] = get_plotlyjs()
        return OutputFolder(target).write(whole | contents)

    def __repr__(self) -> str:
        return f"<Report of {'; '.join(pool.label for pool in self.pools) or transfer.NAME}>"

    def _chosen(self, names: Sequence[str]) -> list[Result]:
        found = {name: list(self._results(name)) for name in names or [""]}
        for name, matches in found.items():
            if not matches:
                self._refuse("result", name, self.tables + self.figures)
        return list(dict.fromkeys(result for results in found.values() for result in results))

    def _first(self, kind: type[_Kind], name: str) -> _Kind | None:
        found = [each for each in self._results(name, lazily=True) if isinstance(each, kind)]
        return min(found, key=lambda each: each.name != name, default=None)

    def _results(self, name: str = "", lazily: bool = False) -> Iterator[Result]:
        """Yield the results whose names start with `name`, making only those that could match."""
        wanted = _words(name)
        for entry in self._entries(name):
            if _could_match(entry.name, name):
                found = [
                    each for each in entry.make() if _words(each.name)[: len(wanted)] == wanted
                ]
                yield from found
                if lazily and found:
                    return

    def _refuse(self, what: str, name: str, offered: Sequence[str]) -> NoReturn:
        if not offered:
            raise ProbingError("There are no results yet. Run the study's command to its end.")
        hint = ""
        if "training" in str(name):
            hint = " A training curve needs studies of two steps of one run."
        raise ProbingError(
            f"There is no {what} {shorten(str(name))}.{hint} Choose from: {', '.join(offered)}."
        )

    def _entries(self, name: str) -> Iterator[_Entry]:
        """Yield the entries of the measures, then of each listed chart that could have `name`."""
        yield from self._by_measure
        for chart in list(CHARTS.values()):
            if _could_match(chart.name, name):
                if chart not in self._by_chart:
                    made = self._of_chart(chart)
                    self._by_chart[chart] = [_Entry(own, cache(make)) for own, make in made]
                yield from self._by_chart[chart]

    @cached_property
    def _by_measure(self) -> list[_Entry]:
        return [_Entry(name, cache(make)) for name, make in self._of_measures()]

    def _of_measures(self) -> Iterator[_Entry]:
        """Yield the charts of the source "measures", and their tables, with the pools together."""
        measures = [SideBySide(each, self.pools) for each in quantities(self.studies)]
        tabled = [each for each in measures if each.quantity.measure != "mi"]
        for method, alike in _by_method(tabled).items():
            name = f"scores-{slug(method)}"
            yield _Entry(name, partial(_scores, name, alike))
        for form, how, make, among in (
            ("training-{}", "over training", SideBySide.by_step, tabled),
            ("{}", "by layer", SideBySide.by_layer, measures),
            ("{}-by-depth", "by relative depth", SideBySide.by_depth, tabled),
        ):
            for each in among:
                measure = each.quantity.measure
                name = form.format(slug("-".join(each.quantity)))
                title = f"{_TITLES.get(measure) or all_measures()[measure].title} {how}"
                yield _Entry(name, partial(_figure, name, title, partial(make, each), self.pools))
        title = "The paired difference, by layer and at the best layers"
        gaps = partial(paired_difference, self.pools)
        yield _Entry(DIFFERENCE, partial(_figure, DIFFERENCE, title, gaps, self.pools))
        name, title = "training-pairs", "Accuracy on minimal pairs over training"
        curves = partial(pairs_by_step, self.pools)
        yield _Entry(name, partial(_figure, name, title, curves, self.pools))

    def _of_chart(self, chart: ListedChart) -> Iterable[_Entry]:
        if chart.source == "study":
            return self._of_each_pool(chart)
        if chart.name == DIFFERENCE:  # The seeds of one pool are not compared with each other.
            views = list(chart.views([pool.side for pool in self.pools]))
        elif chart.source == "studies" and self.studies:
            views = list(chart.views(tuple(self.studies)))
        elif chart.source == "languages" and self._is_languages:
            views = list(chart.views(shipped_results()))
        else:
            return []
        names = _unique(map(chart.name_of, views))
        return [
            _Entry(name, partial(_of_view, name, chart, view, self.pools))
            for name, view in zip(names, views, strict=True)
        ]

    def _of_each_pool(self, chart: ListedChart) -> Iterator[_Entry]:
        by_name: dict[str, dict[Pool, dict[int, ChartView]]] = {}
        for pool in self.pools:
            for seed, study in zip(pool.seeds, pool.studies, strict=True):
                for view in chart.views(study):
                    by_name.setdefault(chart.name_of(view), {}).setdefault(pool, {})[seed] = view
        suffixes = dict(zip(self.pools, _unique(map(_suffix, self.pools)), strict=True))
        for name, by_pool in by_name.items():
            for pool, by_seed in by_pool.items():
                own = f"{name}-{suffixes[pool]}" if len(self.pools) > 1 else name
                yield _Entry(own, partial(_of_pool, own, chart, pool, by_seed))


def _scores(name: str, measures: Sequence[SideBySide]) -> list[Result]:
    source = _source(measures[0].by_layer(), measures[0].pools)
    return [scores_table(name, "Scores at the best layer", measures, source)]


def _figure(
    name: str, title: str, make: Callable[[], Exhibit | None], pools: Sequence[Pool]
) -> list[Result]:
    exhibit = make()
    return [ResultFigure(name, title, exhibit, _source(exhibit, pools))] if exhibit else []


def _of_view(name: str, chart: ListedChart, view: ChartView, pools: Sequence[Pool]) -> list[Result]:
    exhibit = chart.exhibit_of(view)
    if not exhibit:
        return []
    source = _source(exhibit, pools)
    figures = [ResultFigure(name, exhibit.title, exhibit, source)] if exhibit.chart.series else []
    return [*figures, *_own_table(name, chart, view, exhibit, source)]


def _of_pool(
    name: str, chart: ListedChart, pool: Pool, by_seed: Mapping[int, ChartView]
) -> list[Result]:
    """Return a pool's results: one figure if its seeds show the same things, or else one each."""
    exhibits: dict[int, Exhibit] = {}
    for seed, view in by_seed.items():
        made = chart.exhibit_of(view)
        if made:
            exhibits[seed] = made
    results: list[Result] = []
    is_pooled = len(exhibits) > 1 and are_alike(list(exhibits.values()))
    if is_pooled:
        mean = pooled(exhibits)
        results.append(ResultFigure(name, mean.title, mean, _source(mean, [pool])))
    for seed, exhibit in exhibits.items():
        own = f"{name}-seed-{seed}" if len(pool.studies) > 1 else name
        source = _source(exhibit, [pool])
        if exhibit.chart.series and not is_pooled:
            results.append(ResultFigure(own, exhibit.title, exhibit, source))
        results += _own_table(own, chart, by_seed[seed], exhibit, source)
    return results


def _own_table(
    name: str, chart: ListedChart, view: ChartView, exhibit: Exhibit, source: Provenance
) -> list[Result]:
    """Return the table that an exhibit has beside its points, if the catalogue asks for it."""
    cells = exhibit.table
    if not chart.table or not view.with_table or cells is None or cells.empty:
        return []
    if exhibit.chart.series:
        name += "-summary"
    data = source.stamped(cells.map(str))
    return [ResultTable(name, chart.table, cells, data, source, exhibit.sample)]


def _source(exhibit: Exhibit, pools: Sequence[Pool]) -> Provenance:
    """Return the exhibit's provenance, with its models named as their studies name them.

    A run's checkpoints are one model, and the user's own name for it is not the model's.
    """
    source = Provenance.of_exhibit(exhibit)._replace(band="")
    shown = set(exhibit.rows["study"])
    studies = [study for pool in pools for study in pool.studies if study.name in shown]
    models = []
    for study in studies:
        model = describe(family_of(study))
        if study.step is not None and len(pools) == 1:
            model += f", step {study.step}"
        models.append(model + rank_note(study))
    return source._replace(models=tuple(dict.fromkeys(models)) or source.models)


def _content(result: Result, format: str, pictures: Mapping[Result, bytes]) -> str | bytes:
    if isinstance(result, ResultFigure) and format == "html":  # all share one copy of Plotly
        return result.plotly().to_html(CONFIG, include_plotlyjs=_PLOTLY, div_id="chart")
    if isinstance(result, ResultFigure) and format == "svg":
        return pictures[result]
    return result.content(format)


def _by_method(measures: Sequence[SideBySide]) -> dict[str, list[SideBySide]]:
    """Group the measures by method. A recipe gets a prefix, as a probe may have the same name."""
    methods: dict[str, list[SideBySide]] = {}
    for each in measures:
        prefix = "mig-" if each.quantity.is_information else ""
        methods.setdefault(prefix + each.quantity.method, []).append(each)
    return methods


def _suffix(pool: Pool) -> str:
    run = slug(as_in_file_names(pool.run))
    if pool.step is None:
        return run
    return f"{run}-step-{pool.step}"


def _unique(names: Iterable[str]) -> list[str]:
    given: list[str] = []
    for name in names:
        given.append(f"{name}-{len(given) + 1}" if name in given else name)
    return given


def _could_match(start: str, wanted: str) -> bool:
    """Say whether a name that begins with the words of `start` could begin with `wanted`."""
    return all(a == b for a, b in zip(_words(start), _words(wanted), strict=False))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", str(name).lower())


def _names(given: str | Iterable[str]) -> list[str]:
    names = given.split(",") if isinstance(given, str) else given
    cleaned = [str(name).strip().lower() for name in names]
    return [name for name in cleaned if name]


def _chosen_formats(given: str | Iterable[str]) -> Collection[str]:
    known = PICTURES + TABLES
    unknown = [name for name in _names(given) if name not in known]
    if unknown:
        raise ProbingError(
            f"There is no format {shorten(unknown[0])}. Choose from: {', '.join(known)}."
        )
    return _names(given) or known
