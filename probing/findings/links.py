"""Link prediction: is the graph in its embedding, and what does a probe's accuracy depend on?"""

from collections.abc import Sequence

import pandas as pd

from probing.birdseye.recipes import RECIPES, recipe_title
from probing.findings import published
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Repeat, Series
from probing.findings.points import by_setting, highest, mean_of, point_of, with_setting
from probing.findings.prominence import peak_of
from probing.findings.wording import counted, decimal, listed, marked, repeats_in, sentences_in
from probing.study.store import Study
from probing.study.table import POSITION, control_title

_DEPTH = "hidden_layers"
_DEPTH_AXIS = "Hidden layers of the classifier"
_EMBEDDINGS = {"offsets": "offsets", "deepwalk": "DeepWalk"}


def restored_graph(study: Study) -> Exhibit | None:
    """Show how well edges are restored from each recipe's embedding (the paper's Table 1)."""
    every = _auc(study)
    rows = every[(every["variant"] != "") | (every["control"] == POSITION)]
    position = _position(rows)
    series, findings = [], []
    for recipe, (embedding, _) in RECIPES.items():
        points = by_setting(rows[rows["variant"] == recipe], _DEPTH)
        if points:
            name = f"{_EMBEDDINGS[embedding]} ({recipe_title(recipe)})"
            series.append(Series(name, recipe, points))
            findings.append(_restored(name, points))
    if not series:
        return None
    chance = highest(point for each in position for point in each.points)
    if chance:
        findings.append(Finding(f"Word position alone reaches {decimal(chance.value, 3)}."))
    exact = rows[rows["setting"] == "decoder=square_root"]
    if not exact.empty:
        area = decimal(point_of(exact).value, 3)
        findings.append(
            Finding(f"With no classifier, a matrix square root of the offsets scores {area}.")
        )
    chart = Chart(
        "lines", [*series, *position, *published.restored(study.corpus.graph)], _DEPTH_AXIS, "AUC"
    )
    return Exhibit(chart, findings, _sample(rows, series), rows)


def accuracy_by_depth(study: Study) -> Exhibit | None:
    """Show the same word vectors under classifiers of growing depth (Figures 5 and 6)."""
    every = with_setting(_auc(study), _DEPTH)
    rows = every[(every["variant"] == "") & (every["group"] == "")]
    words = rows[rows["control"] == ""]
    layers = sorted(words["layer"].unique(), reverse=True)
    series = [
        Series(
            f"layer {layer}",
            study.model.name,
            by_setting(words[words["layer"] == layer], _DEPTH),
            variation=place,
        )
        for place, layer in enumerate(layers)
    ]
    if not series:
        return None
    grid = pd.DataFrame({each.name: {p.x: p.value for p in each.points} for each in series})
    by_probe = (grid.max() - grid.min()).max()
    text = f"Changing only the classifier moves AUC by up to {decimal(by_probe)}"
    if len(series) > 1:
        by_layer = (grid.max(axis=1) - grid.min(axis=1)).max()
        text += f"; changing only the model's layer, by up to {decimal(by_layer)}"
    findings = [Finding(f"{text}.")]
    position = _position(rows)
    chance = highest(point for each in position for point in each.points)
    best = highest(point for each in series for point in each.points)
    if chance and best:
        text = (
            f"Word position alone reaches {decimal(chance.value, 3)}, and the model's vectors "
            f"{decimal(best.value, 3)}."
        )
        findings.append(Finding(text))
    chart = Chart("lines", [*series, *position], _DEPTH_AXIS, "AUC")
    return Exhibit(chart, findings, _sample(rows, series), rows)


def accuracy_by_relation(study: Study) -> Exhibit | None:
    """Show each relation's AUC at the last layer (the paper's Table 2)."""
    rows = with_setting(_auc(study), _DEPTH)
    rows = rows[rows["group"] != ""]
    if rows.empty:
        return None
    layer = rows["layer"].max()
    rows = rows[rows["layer"] == layer]
    series = [
        Series(str(group), study.model.name, by_setting(part, _DEPTH))
        for group, part in rows.groupby("group")
    ]
    grid = pd.DataFrame({each.name: {p.x: p.value for p in each.points} for each in series})
    # A lead that the table's three decimals do not show is no lead.
    grid = grid.dropna().round(3)
    leaders = grid[grid.eq(grid.max(axis=1), axis=0).sum(axis=1) == 1].idxmax(axis=1)
    if grid.empty or len(series) < 2:
        text = "There are not two relations with defined scores to rank."
    elif leaders.empty:
        text = "No relation leads alone under any classifier."
    elif leaders.nunique() == 1:
        under = f"{len(leaders)} of {counted(len(grid), 'classifier')}"
        text = f"{leaders.iloc[0]} has the highest mean under {under}, and no other leads alone."
    else:
        wins = (
            f"{name} with {listed(f'{depth:g}' for depth in leaders.index[leaders == name])}"
            for name in leaders.unique()
        )
        text = f"Which relation leads depends on the classifier's hidden layers: {'; '.join(wins)}."
    cells = {
        each.name: {f"{point.x:g}": marked(decimal(point.value, 3), point) for point in each.points}
        for each in sorted(series, key=peak_of, reverse=True)
    }
    table = pd.DataFrame(cells).T.fillna("").rename_axis("Hidden layers").reset_index()
    chart = Chart("lines", series, _DEPTH_AXIS, "AUC")
    return Exhibit(
        chart, [Finding(text)], f"Layer {layer}, {_sample(rows, series)}", rows, table=table
    )


def accuracy_when_corrupted(study: Study) -> Exhibit | None:
    """Show each relation's change in AUC when one relation's words become noise (Appendix G)."""
    every = _auc(study)
    every = every[every["group"] != ""]
    rows = every[every["setting"].str.contains(";corrupted=")]
    if rows.empty:
        return None
    layer = rows["layer"].max()
    rows = rows[rows["layer"] == layer]
    series = []
    depth = rows["setting"].iloc[0].partition(";")[0]
    clean = every[(every["setting"] == depth) & (every["layer"] == layer)]
    before = {group: point_of(part) for group, part in clean.groupby("group")}
    for setting, part in rows.groupby("setting"):
        changes = [
            _change(point_of(scored, str(group)), before[group])
            for group, scored in part.groupby("group")
            if group in before
        ]
        series.append(Series(str(setting).partition(";corrupted=")[2], study.model.name, changes))
    judged = [
        each for each in series if len(each.points) > 1 and all(p.defined for p in each.points)
    ]
    drops = {each.name: min(each.points, key=lambda point: point.value) for each in judged}
    own = sum(drop.x == name and drop.value < 0 for name, drop in drops.items())
    if judged:
        text = (
            f"In {own} of {counted(len(judged), 'case')}, the corrupted relation is the one whose "
            "mean falls most."
        )
    else:
        text = "There are not two relations with defined scores to compare."
    findings = [Finding(text)]
    side_effects = [
        (point.value, each.name, point.x)
        for each in judged
        for point in each.points
        if point.x != each.name
    ]
    largest_drop = min(side_effects, default=None)
    if largest_drop is not None and largest_drop[0] < 0:
        change, corrupted, other = largest_drop
        text = (
            f"The largest side effect: corrupting {corrupted} lowers {other} by "
            f"{decimal(-change, 3)}."
        )
        findings.append(Finding(text))
    hidden = counted(int(depth.partition("=")[2]), "hidden layer")
    chart = Chart("grid", series, "Relation that is scored", "Words corrupted")
    sample = f"The classifier reads layer {layer} and has {hidden}. {_sample(rows, series)}"
    return Exhibit(chart, findings, sample, pd.concat([rows, clean]))


def _auc(study: Study) -> pd.DataFrame:
    return study.select("auc", setting=None, control=None, group=None)


def _position(rows: pd.DataFrame) -> list[Series]:
    points = by_setting(rows[rows["control"] == POSITION], _DEPTH)
    return [Series(control_title(POSITION), POSITION, points, "control")] if points else []


def _restored(name: str, points: Sequence[Point]) -> Finding:
    best = highest(points)
    if best is None:
        return Finding(f"AUC from {name} is undefined.", "warning")
    first = next(point for point in points if round(point.value, 3) == round(best.value, 3))
    depth = counted(int(first.x), "hidden layer")
    return Finding(
        f"From {name}, edges are restored with AUC {decimal(best.value, 3)} at best, with {depth}."
    )


def _change(after: Point, before: Point) -> Point:
    clean = {fit.repeat: fit for fit in before.fits}
    fits = (
        Repeat(fit.repeat, fit.value - clean[fit.repeat].value, fit.flag or clean[fit.repeat].flag)
        for fit in after.fits
        if fit.repeat in clean
    )
    return mean_of(fits, after.x)


def _sample(rows: pd.DataFrame, series: Sequence[Series]) -> str:
    repeats = repeats_in(point for each in series for point in each.points)
    return f"The scores use {sentences_in(rows)}, of which a quarter are held out, and {repeats}."
