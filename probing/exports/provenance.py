"""What a saved chart or file says of itself: its model, corpus, recipe and kind of band."""

import math
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd

from probing.encoders.names import BASELINE_RULES, describe
from probing.findings.exhibit import Chart, Exhibit, Point, Series
from probing.structural.families import FAMILIES, all_measures
from probing.study.intervals import ESTIMATES
from probing.study.store import Study
from probing.study.table import RANDOM_SUBSPACE

if TYPE_CHECKING:
    from probing.sentence.result import LayerView

_MOST_NAMED, _LONGEST_PART = 4, 48
_BANDS = {
    "seeds": "95% t interval over seeds",
    "paired": "95% t interval of the paired gap to the controls",
    "range": "lowest to highest random control",
}


class Provenance(NamedTuple):
    models: tuple[str, ...]  # as a legend names them
    corpora: tuple[str, ...]
    recipes: tuple[str, ...]  # such as `recipe relative` or `probe near`
    band: str = ""

    @classmethod
    def of_rows(cls, rows: pd.DataFrame, band: str = "") -> "Provenance":
        """Of rows of the results table."""
        models = (describe(name) for name in rows["model"].unique() if name not in BASELINE_RULES)
        own = rows[(rows["variant"] != "") & ~rows["model"].isin(BASELINE_RULES)]
        methods = own[["measure", "variant"]].drop_duplicates().itertuples(index=False)
        recipes = (recipe_of(*each) for each in methods)
        return cls(_distinct(models), _distinct(rows["corpus"]), _distinct(recipes), band)

    @classmethod
    def of_exhibit(cls, exhibit: Exhibit) -> "Provenance":
        """Its rows may also hold the other probes' scores that its table shows."""
        rows, axis = exhibit.rows, exhibit.chart.y_title.removesuffix(" (%)")
        drawn = rows["measure"].isin([n for n, m in all_measures().items() if m.title == axis])
        return cls.of_rows(rows[drawn] if drawn.any() else rows, bands_of(exhibit.chart))

    @classmethod
    def of_probe(cls, model: str, corpus: str, kind: str, band: str = "") -> "Provenance":
        """`model` is its full name."""
        return cls((describe(model),), (corpus,), (f"probe {kind}",), band)

    @classmethod
    def of_chart(cls, chart: Chart, corpus: str, method: str) -> "Provenance":
        """Of one that has no rows with it."""
        drawn = (each.subject for each in chart.series if each.role in ("measured", "baseline"))
        models = (
            describe(name) for name in drawn if name not in (*BASELINE_RULES, RANDOM_SUBSPACE)
        )
        return cls(_distinct(models), (corpus,), (method,), bands_of(chart))

    @classmethod
    def of_comparison(cls, first: Study, second: Study, measure: str, variant: str) -> "Provenance":
        models = _distinct(describe(study.model.name) for study in (first, second))
        return cls(models, (first.corpus.name,), (recipe_of(measure, variant),))

    @classmethod
    def of_view(cls, view: "LayerView", kind: str = "") -> "Provenance":
        """Of one sentence, under its probe or that of `kind`."""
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
        if recipes := ", ".join(self.recipes):
            said.append(f"{recipes[0].upper()}{recipes[1:]}.")
        return " ".join([*said, f"{self.band}." * bool(self.band)]).strip()

    def stem(self, name: str) -> str:
        """A file's name, without its suffix. `name` is a slug.

        >>> Provenance(("BERT", "GPT-2"), ("ud-ewt",), ("recipe paper",)).stem("mig")
        'mig-paper_bert-and-1-more_ud-ewt'
        """
        if len(self.recipes) == 1 and (recipe := slug(self.recipes[0].split()[1])) not in name:
            name += f"-{recipe}"
        firsts = (
            slug(names[0]) + f"-and-{len(names) - 1}-more" * (len(names) > 1)
            for names in (self.models, self.corpora)
            if names
        )
        return "_".join(filter(None, [name, *firsts]))

    def stamped(self, table: pd.DataFrame) -> pd.DataFrame:
        """With the columns `model`, `corpus` and `recipe`, and `band` for `low` and `high`."""
        names = {"model": self.models, "corpus": self.corpora, "recipe": self.recipes}
        cells = {"band": self.band} if "low" in table else {}
        cells |= {column: "; ".join(each) for column, each in names.items()}
        return table.assign(**{name: cell for name, cell in cells.items() if name not in table})


def recipe_of(measure: str, variant: str) -> str:
    if measure in ESTIMATES:
        return f"recipe {variant}"
    for name, family in FAMILIES.items():  # the depth probe's rows have the variant `paper`
        if family.variant == variant and measure in (each.name for each in family.measures):
            return f"probe {name}"
    return f"probe {variant}"


def band_of(series: Series, point: Point) -> str:
    """What its low and high are. Empty if it has none."""
    if math.isnan(series.band_at(point)[0]):
        return ""
    if series.band in _BANDS:
        return _BANDS[series.band]
    if len(point.fits) > 1:
        return "95% t interval over repeats"
    return "95% bootstrap interval over test sentences"


def has_band(series: Series) -> bool:
    """In a chart of lines."""
    return series.role in ("measured", "baseline") and not series.flat


def bands_of(chart: Chart) -> str:
    """What is drawn around the values."""
    if chart.kind == "boxes":
        return "Dots: repeats. Boxes: their middle half"
    drawn = [s for s in chart.series if chart.kind == "bars" or chart.kind == "lines" * has_band(s)]
    kinds = _distinct(band_of(series, point) for series in drawn for point in series.points)
    noun = "Whiskers" if chart.kind == "bars" else "Bands"
    return f"{noun}: {'; '.join(kinds)}" if kinds else "No interval is drawn"


def slug(text: str) -> str:
    """Safe in a file's name on any system, and in LaTeX's commands."""
    return "-".join(re.findall(r"[^\W_]+", text.lower()))[:_LONGEST_PART].rstrip("-")


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(names)))


def _some(names: tuple[str, ...]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names) if rest < 2 else f"{', '.join(names[:_MOST_NAMED])} and {rest} more"
