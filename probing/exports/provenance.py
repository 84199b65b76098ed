"""What a saved chart or file says of itself: its model, corpus, recipe and kind of band."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from probing.birdseye.recipes import recipe_in_prose
from probing.encoders.names import BASELINE_RULES, as_in_file_names, describe
from probing.findings.exhibit import Chart, Exhibit, Point, Series
from probing.findings.names import probe_in_prose, reader_of
from probing.findings.wording import slug
from probing.measures import Uncertainty, names_with
from probing.study.table import RANDOM_SUBSPACE, WHOLE_SENTENCES

if TYPE_CHECKING:
    from probing.sentence.result import LayerView

_MOST_NAMED = 4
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
    band: str = ""

    @classmethod
    def of_rows(cls, rows: pd.DataFrame, band: str = "") -> "Provenance":
        """Read the provenance from rows of the results table."""
        models = (describe(name) for name in rows["model"].unique() if name not in BASELINE_RULES)
        # Pairs that are judged whole involve neither a probe nor the study's corpus.
        is_of_pairs = rows["variant"] == WHOLE_SENTENCES
        corpora = rows["corpus"].mask(is_of_pairs, "minimal pairs")
        own = rows[(rows["variant"] != "") & ~rows["model"].isin(BASELINE_RULES) & ~is_of_pairs]
        methods = own[["measure", "variant"]].drop_duplicates().itertuples(index=False)
        recipes = (recipe_of(*each) for each in methods)
        return cls(_distinct(models), _distinct(corpora), _distinct(recipes), band)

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
        return cls((describe(model),), (corpus,), (f"probe {kind}",), band)

    @classmethod
    def of_chart(cls, chart: Chart, corpus: str, method: str) -> "Provenance":
        """Return the provenance of a chart that comes with no rows of the results table."""
        drawn = (each.subject for each in chart.series if each.role in ("measured", "baseline"))
        models = (
            describe(name) for name in drawn if name not in (*BASELINE_RULES, RANDOM_SUBSPACE)
        )
        return cls(_distinct(models), (corpus,), (method,), bands_of(chart))

    @classmethod
    def of_view(cls, view: "LayerView", kind: str = "") -> "Provenance":
        """Return the provenance of one sentence, under its view's probe or that of `kind`."""
        probes = view.analysis.probes
        return cls(
            (f"{describe(probes.model.name)}, layer {view.layer}",),
            (probes.corpus.name,),
            (f"probe {kind or view.variant} fitted on it",),
        )

    @property
    def line(self) -> str:
        parts = {"Model": _some(self.models), "Corpus": _some(self.corpora)}
        said = [f"{name}: {text}." for name, text in parts.items() if text]
        recipes = ", ".join(map(_titled, self.recipes))
        if recipes:
            said.append(f"{recipes[0].upper()}{recipes[1:]}.")
        if self.band:
            said.append(f"{self.band}.")
        return " ".join(said).strip()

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


def _titled(method: str) -> str:
    """Put the title in place of the name in a method such as `probe near fitted on it`."""
    kind, name, *rest = method.split()
    title = f"recipe {recipe_in_prose(name)}" if kind == "recipe" else probe_in_prose(name)
    return " ".join([title, *rest])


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
        return "Dots: repeats. Boxes: their middle half"
    drawn = [
        series
        for series in chart.series
        if chart.kind == "bars" or series.whiskers or (chart.kind == "lines" and has_band(series))
    ]
    kinds = _distinct(band_of(series, point) for series in drawn for point in series.points)
    has_whiskers = chart.kind == "bars" or any(series.whiskers for series in drawn)
    noun = "Whiskers" if has_whiskers else "Bands"
    return f"{noun}: {'; '.join(kinds)}" if kinds else "No interval is drawn"


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(names)))


def _some(names: tuple[str, ...]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names) if rest < 2 else f"{', '.join(names[:_MOST_NAMED])} and {rest} more"
