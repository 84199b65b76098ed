"""What a saved chart or file says of itself: its model, corpus, recipe and kind of band."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from probing.birdseye.recipes import recipe_in_prose
from probing.corpus.named import NAMED_CORPORA
from probing.encoders.names import BASELINE_RULES, as_in_file_names, describe
from probing.findings.exhibit import Chart, Exhibit, Point, Series
from probing.findings.names import model_title, probe_in_prose, reader_of
from probing.findings.wording import listed, slug
from probing.measures import Uncertainty, names_with
from probing.study.table import RANDOM_SUBSPACE, WHOLE_SENTENCES

if TYPE_CHECKING:
    from probing.sentence.result import LayerView

_MOST_NAMED = 4
_FITTED = " fitted on it"  # ends a method whose corpus trained the probe, and was not measured
_BANDS = {
    "wilson": "95% Wilson interval over test links",
    "pairs": "95% Wilson interval over minimal pairs",
    "paired pairs": "95% interval of the difference on the same minimal pairs",
    "seeds": "95% t interval over seeds",
    "paired": "95% t interval of the paired gap to the controls",
    "range": "lowest to highest random control",
    "difference": "95% paired interval of the difference",
    "items": "95% t interval over items",
    "wilson-items": "95% Wilson interval over items",
}


class Provenance(NamedTuple):
    models: tuple[str, ...]  # as a legend names them
    corpora: tuple[str, ...]
    recipes: tuple[str, ...]  # such as `recipe relative` or `probe near`
    band: str = ""  # a sentence without its full stop
    titles: tuple[tuple[str, str], ...] = ()  # a model's name in a legend, with its title

    @classmethod
    def of_rows(cls, rows: pd.DataFrame, band: str = "") -> "Provenance":
        """Read the provenance from rows of the results table."""
        names = [name for name in rows["model"].unique() if name not in BASELINE_RULES]
        models = _distinct(map(describe, names))
        # Pairs that are judged whole involve neither a probe nor the study's corpus.
        is_of_pairs = rows["variant"] == WHOLE_SENTENCES
        corpora = rows["corpus"].mask(is_of_pairs, "minimal pairs")
        own = rows[(rows["variant"] != "") & ~rows["model"].isin(BASELINE_RULES) & ~is_of_pairs]
        methods = own[["measure", "variant"]].drop_duplicates().itertuples(index=False)
        recipes = (recipe_of(*each) for each in methods)
        return cls(models, _distinct(corpora), _distinct(recipes), band, _titles(names))

    @classmethod
    def of_exhibit(cls, exhibit: Exhibit) -> "Provenance":
        """Read the provenance from the rows of the measure that the exhibit draws.

        An exhibit's rows may also hold the other probes' scores that its table shows.
        """
        rows = exhibit.rows
        drawn = rows["measure"] == exhibit.chart.measure
        return cls.of_rows(rows[drawn] if drawn.any() else rows, bands_of(exhibit.chart))

    @classmethod
    def of_probe(cls, model: str, corpus: str, kind: str, band: str = "") -> "Provenance":
        """Return the provenance of one probe. `model` is the model's full name."""
        return cls((describe(model),), (corpus,), (f"probe {kind}",), band, _titles([model]))

    @classmethod
    def of_chart(cls, chart: Chart, corpus: str, method: str) -> "Provenance":
        """Return the provenance of a chart that comes with no rows of the results table."""
        drawn = (each.subject for each in chart.series if each.role in ("measured", "baseline"))
        names = [name for name in drawn if name not in (*BASELINE_RULES, RANDOM_SUBSPACE)]
        models = _distinct(map(describe, names))
        return cls(models, (corpus,), (method,), bands_of(chart), _titles(names))

    @classmethod
    def of_view(cls, view: "LayerView", kind: str = "") -> "Provenance":
        """Return the provenance of one sentence, under its view's probe or that of `kind`."""
        probes = view.analysis.probes
        return cls(
            (f"{describe(probes.model.name)}, layer {view.layer}",),
            (probes.corpus.name,),
            (f"probe {kind or view.variant}{_FITTED}",),
            titles=_titles([probes.model.name]),
        )

    @property
    def line(self) -> str:
        """Say in full sentences what was measured, on what and how, and what the bands are.

        >>> Provenance.of_probe("openai-community/gpt2", "ud-ewt", "near").line
        'The results are for GPT-2 on UD English EWT, with the near-pairs probe.'
        """
        return " ".join(filter(None, (self.opening(), self.band and f"{self.band}.")))

    def opening(self, rest: str = "") -> str:
        """Return a caption's first sentence. It names no method if the `rest` names one."""
        models, corpora = self.models_in_prose, self.corpora_in_prose
        method = ""
        if self.methods and not any(each.lower() in rest.lower() for each in self.methods):
            method = listed(f"the {each}" for each in self.methods)
        if method and corpora and self.recipes[0].endswith(_FITTED):
            method += f" fitted on {corpora}"
            corpora = ""
        subject = " on ".join(filter(None, (models, corpora)))
        if not subject:
            return f"The results come from {method}." if method else ""
        return f"The results are for {subject}{method and f', with {method}'}."

    @property
    def models_in_prose(self) -> str:
        """List the models by title. What follows a comma, such as a step, goes in brackets."""
        names = []
        for model in self.titled_apart(self.models):
            name, _, detail = model.partition(", ")
            names.append(f"{name} ({detail})" if detail else name)
        return _some(names)

    @property
    def corpora_in_prose(self) -> str:
        """List the corpora by title. Many parts of one corpus go by the title of the whole."""
        titles = []
        for name in self.corpora:
            corpus = NAMED_CORPORA.get(name)
            if corpus and corpus.part_of and len(self.corpora) > _MOST_NAMED:
                corpus = NAMED_CORPORA[corpus.part_of]
            titles.append(corpus.title if corpus else name)
        return _some(_distinct(titles))

    @property
    def methods(self) -> list[str]:
        """List the probes and recipes by title, as each follows "the" in a sentence."""
        return [_method_title(method) for method in self.recipes]

    def titled(self, text: str) -> str:
        """Put each model's title in place of its name, wherever that stands as a whole word."""
        for name, title in self.titles:
            text = re.sub(rf"(?<![^\s(“]){re.escape(name)}(?=[,.:;)”]*(\s|$))", title, text)
        return text

    def titled_apart(self, labels: Sequence[str]) -> list[str]:
        """Return the labels with titles, or as they are if titles would make two of them alike."""
        titled = [self.titled(label) for label in labels]
        return titled if len(set(titled)) == len(set(labels)) else list(labels)

    def stem(self, name: str) -> str:
        """Return a file's name, without its suffix. `name` is a slug.

        >>> Provenance(("BERT", "GPT-2"), ("ud-ewt",), ("recipe paper",)).stem("mig")
        'mig-paper_bert-and-1-more_ud-ewt'
        """
        if len(self.recipes) == 1:
            recipe = slug(self.recipes[0].split()[1])
            if recipe not in name:
                name += f"-{recipe}"
        parts = [name]
        for names in (self.models, self.corpora):
            if len(names) == 1:
                parts.append(slug(as_in_file_names(names[0])))
            elif names:
                parts.append(f"{slug(as_in_file_names(names[0]))}-and-{len(names) - 1}-more")
        return "_".join(filter(None, parts))

    def stamped(self, table: pd.DataFrame) -> pd.DataFrame:
        """Add any missing columns `model`, `corpus` and `recipe`, and `band` if there is `low`."""
        names = {"model": self.models, "corpus": self.corpora, "recipe": self.recipes}
        cells = {"band": self.band} if "low" in table else {}
        cells |= {column: "; ".join(each) for column, each in names.items()}
        return table.assign(**{name: cell for name, cell in cells.items() if name not in table})


def recipe_of(measure: str, variant: str) -> str:
    """Name the method behind a row of results, such as `recipe relative` or `probe near`."""
    if measure in names_with(Uncertainty.REPEATS):
        return f"recipe {variant}"
    return f"probe {reader_of(measure, variant)}"


def _method_title(method: str) -> str:
    kind, name = method.split()[:2]
    return f"recipe {recipe_in_prose(name)}" if kind == "recipe" else probe_in_prose(name)


def _titles(models: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Pair the short names of well-known models with their titles.

    A name that a user's own model shares gets no title, since the two could not be told apart.
    """
    titles: dict[str, set[str]] = {}
    for model in models:
        titles.setdefault(describe(model), set()).add(model_title(model))
    return tuple((name, min(found)) for name, found in titles.items() if name not in found)


def band_of(series: Series, point: Point) -> str:
    """Say what the point's low and high ends are. The text is empty if it has none."""
    if math.isnan(series.band_at(point)[0]):
        return ""
    if series.band in _BANDS:
        return _BANDS[series.band]
    if len(point.fits) > 1:
        return "95% t interval over repeats"
    return "95% bootstrap interval over test sentences"


def has_band(series: Series) -> bool:
    """Say whether a chart of lines draws a band around this series."""
    return series.role in ("measured", "baseline") and not series.flat


def bands_of(chart: Chart) -> str:
    """Say what the chart draws around its values."""
    if chart.kind == "boxes":
        return "Each dot is a repeat, and a box holds their middle half"
    drawn = [
        series
        for series in chart.series
        if chart.kind == "bars" or series.whiskers or (chart.kind == "lines" and has_band(series))
    ]
    kinds = _distinct(band_of(series, point) for series in drawn for point in series.points)
    has_whiskers = chart.kind == "bars" or any(series.whiskers for series in drawn)
    noun = "Whiskers" if has_whiskers else "Bands"
    return f"{noun} show {_each_of(kinds)}" if kinds else "No interval is drawn"


def brackets_of(drawn: Sequence[Series]) -> str:
    """Say what stands in brackets in a table of these series."""
    kinds = _distinct(band_of(series, point) for series in drawn for point in series.points)
    return f"Brackets give {_each_of(kinds)}" if kinds else "No interval is given"


def _each_of(kinds: Iterable[str]) -> str:
    return ", or ".join(f"the {kind}" for kind in kinds)


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(names)))


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMED
    if rest >= 2:
        return listed([*names[:_MOST_NAMED], f"{rest} more"])
    return listed(names) if names else ""
