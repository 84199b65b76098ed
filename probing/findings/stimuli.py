"""An experiment on a table of stimuli, as charts, a table and sentences."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from probing.behaviour.experiment import DISTANCE, SURPRISAL, Experiment
from probing.behaviour.stimuli_contrasts import Contrast
from probing.behaviour.surprisal import measure_title
from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Series
from probing.findings.names import model_title
from probing.findings.wording import Estimate, counted, decimal, listed

Row = Mapping[Any, Any]  # of an experiment's summary

_FEW_ITEMS = 10
_ITEMS_ECHOED = 4


def surprisal_exhibit(experiment: Experiment) -> Exhibit:
    """Return each contrast's difference in bits, for the whole sentence and for each region."""
    rows = _rows_of(experiment, SURPRISAL)
    points_by_part: dict[str, list[Point]] = {}
    for row in rows:
        part = _part(row)
        name = part if len(experiment.contrasts) == 1 else f"{_contrast(row)}, {part.lower()}"
        points_by_part.setdefault(part, []).append(_point(name, row))
    series = [
        Series(part, experiment.model, points, whiskers=True, band="items")
        for part, points in points_by_part.items()
    ]
    title = measure_title(experiment.is_pseudo)
    of_what = str(experiment.contrasts[0]) if len(experiment.contrasts) == 1 else "difference"
    return Exhibit(
        Chart("dots", series, "", f"{title}, {of_what} (bits)"),
        _preferences(experiment),
        _sample(experiment),
        answer=_answer(experiment, rows),
        table=_table(rows),
        title=f"{title} by condition",
    )


def distance_exhibit(experiment: Experiment) -> Exhibit | None:
    """Return each contrast's difference in the probe's distance, by layer, if there is one."""
    if experiment.probe is None:
        return None
    rows = _rows_of(experiment, DISTANCE)
    series = []
    for contrast in experiment.contrasts:
        points = [_point(row["layer"], row) for row in rows if _contrast(row) == contrast]
        series.append(Series(str(contrast), experiment.model, points, band="items"))
    at_best = [row for row in rows if row["layer"] == experiment.probe.best_layer]
    findings = [
        Finding(
            f"At layer {row['layer']}, which its study chose, the probe puts the two regions "
            f"{decimal(row['mean_first'])} steps apart in “{row['first']}” and "
            f"{decimal(row['mean_second'])} in “{row['second']}”: a difference of "
            f"{decimal(row['difference'])}{_interval(row)}."
        )
        for row in at_best
    ]
    return Exhibit(
        Chart("lines", series, "Layer", "Difference in distance (tree steps)", from_zero=True),
        findings,
        _sample(experiment),
        table=_table(at_best),
        title="The probe's distance between the two regions",
    )


def words_taken(experiment: Experiment) -> list[str]:
    """Say which words each region holds in the first items, so that a miscount is seen."""
    stimuli = experiment.stimuli
    first_items = stimuli.items[:_ITEMS_ECHOED]
    table = experiment.table
    said = []
    for region, own in table[table["item"].isin(first_items)].groupby("region"):
        by_item = []
        for item in first_items:
            texts = own["text"][own["item"] == item].unique()
            by_item.append(f"{' or '.join(f'“{text}”' for text in texts)} in item {item}")
        rest = ", and so on" if len(stimuli.items) > len(first_items) else ""
        said.append(f"Region {region} is {', '.join(by_item)}{rest}.")
    return said


def _rows_of(experiment: Experiment, measure: str) -> list[Row]:
    summary = experiment.summary
    return list(summary[summary["measure"] == measure].to_dict("records"))


def _contrast(row: Row) -> Contrast:
    return Contrast(row["first"], row["second"])


def _part(row: Row) -> str:
    if row["measure"] == DISTANCE:
        return f"Layer {row['layer']}"
    return "Whole sentence" if pd.isna(row["region"]) else f"Region {row['region']}"


def _point(x: float | str, row: Row) -> Point:
    return Point(x, row["difference"], row["low"], row["high"])


def _interval(row: Row) -> str:
    if math.isnan(row["low"]):
        return ""
    return f" (95% interval {decimal(row['low'])} to {decimal(row['high'])})"


def _table(rows: list[Row]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Contrast": str(_contrast(row)),
            "Where": _part(row),
            "First": Estimate(row["mean_first"]),
            "Second": Estimate(row["mean_second"]),
            "Difference": Estimate(row["difference"], row["low"], row["high"], signed=True),
            "First is higher in": f"{row['second_lower']:,} of {row['items']:,}",
        }
        for row in rows
    )


def _sample(experiment: Experiment) -> str:
    stimuli = experiment.stimuli
    return (
        f"{stimuli.sheet.name}: {counted(len(stimuli.items), 'item')} in "
        f"{len(stimuli.conditions):,} conditions. Each interval stands alone, with no correction "
        "for the number of comparisons."
    )


def _answer(experiment: Experiment, rows: list[Row]) -> Answer:
    """Give the largest difference at a marked region, or in whole sentences if none is marked."""
    candidates = [row for row in rows if not pd.isna(row["region"])] or rows
    row = max(candidates, key=lambda row: abs(row["difference"]))
    if row["difference"] < 0:
        turned = {"first": row["second"], "second": row["first"], "difference": -row["difference"]}
        row = {**row, **turned, "low": -row["high"], "high": -row["low"]}
    where = "over the whole sentence" if pd.isna(row["region"]) else f"at region {row['region']}"
    text = (
        f"{model_title(experiment.model)} is {decimal(row['difference'])} bits more surprised "
        f"{where} in “{row['first']}” than in “{row['second']}”{_interval(row)}"
    )
    if len(candidates) > 1:
        text += f", the largest of {len(candidates)} such differences"
    items = counted(row["items"], "item")
    if row["items"] == 1:
        limit = Finding("One item gives no interval, and says little. Add more.", "warning")
    elif row["low"] <= 0:
        limit = Finding(f"The interval holds 0, so these {items} show no clear effect.", "warning")
    elif row["items"] < _FEW_ITEMS:
        limit = Finding(f"That rests on only {items}, and holds for sentences like them.")
    else:
        limit = Finding(f"That is a mean over {items}, and holds for sentences like them.")
    return Answer(f"{text}.", limit)


def _preferences(experiment: Experiment) -> list[Finding]:
    """For minimal pairs, count the items in which each whole sentence has the fewer bits."""
    findings = []
    if len(experiment.stimuli.conditions) == 2:
        row = _rows_of(experiment, SURPRISAL)[0]
        counts = [
            f"“{row['first']}” in {row['first_lower']:,} of {counted(row['items'], 'item')}",
            f"“{row['second']}” in {row['second_lower']:,}",
        ]
        ties = row["items"] - row["first_lower"] - row["second_lower"]
        if ties:
            counts.append(f"neither in {ties:,}")
        findings.append(
            Finding(f"By the bits of the whole sentence, the model prefers {listed(counts)}.")
        )
    if _lengths_differ(experiment):
        findings.append(
            Finding(
                "Some of the compared sentences differ in length. Every word adds bits, so the "
                "whole sentence's difference partly measures that.",
                "warning",
            )
        )
    return findings


def _lengths_differ(experiment: Experiment) -> bool:
    stimuli = experiment.stimuli
    lengths = {(row.item, row.condition): len(row.typed.words) for row in stimuli.rows}
    return any(
        lengths[item, first] != lengths[item, second]
        for item in stimuli.items
        for first, second in experiment.contrasts
    )
