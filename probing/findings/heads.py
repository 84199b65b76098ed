"""What a study found in single attention heads, gathered from its rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from probing.structural.heads import (
    ALL,
    ARCS,
    BEST_HEAD,
    DIRECTIONS,
    FIXED_OFFSET,
    HEAD_ACCURACY,
    OFFSET,
    Direction,
    Head,
    head_setting,
)
from probing.study.intervals import wilson
from probing.study.table import select


@dataclass(frozen=True, eq=False)
class RelationHeads:
    """Every head's test accuracy for one relation. All choices were made on dev."""

    relation: str
    arcs: int  # in the test sentences
    grid: np.ndarray  # (layer, head) accuracies, from 0 to 1
    directions: np.ndarray  # (layer, head) values of `Direction`
    best: Head
    offset: int  # the place of the word that is depended on, less the dependent's
    offset_accuracy: float

    @property
    def direction(self) -> Direction:
        return self.directions[self.best.layer - 1, self.best.number - 1]

    @property
    def accuracy(self) -> float:
        return float(self.best.of(self.grid))

    @property
    def low(self) -> float:
        return wilson(self.accuracy, self.arcs)[0]

    @property
    def high(self) -> float:
        return wilson(self.accuracy, self.arcs)[1]


def head_findings(results: pd.DataFrame) -> dict[str, RelationHeads]:
    """Return the heads by relation, from the largest sample of one study's results.

    The group `all` comes first, and then the commonest. A study without attention gives nothing.
    """
    names = [measure.name for measure in (ARCS, BEST_HEAD, HEAD_ACCURACY, OFFSET)]
    rows = results[results["measure"].isin(names)]
    rows = rows[rows["sentences"] == rows["sentences"].max()]
    found = [_of_relation(str(relation), own) for relation, own in rows.groupby("group")]
    found.sort(key=lambda each: (each.relation != ALL, -each.arcs))
    return {each.relation: each for each in found}


def head_table(results: pd.DataFrame) -> pd.DataFrame:
    """Return each relation's best head beside the fixed offset, for a study's summary."""
    rows = {
        f"{relation} (head {found.best}, offset {found.offset:+d})": {
            "best head": found.accuracy,
            "fixed offset": found.offset_accuracy,
        }
        for relation, found in head_findings(results).items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("relation")


def _of_relation(relation: str, rows: pd.DataFrame) -> RelationHeads:
    headline = {(row.measure, row.control): row for row in rows[rows["setting"] == ""].itertuples()}
    heads = select(rows[rows["setting"] != ""], HEAD_ACCURACY.name, setting=None, group=None)
    layers = int(heads["layer"].max())
    per_layer = len(heads) // layers
    named = {
        head_setting(number + 1, direction): (number, direction)
        for number in range(per_layer)
        for direction in DIRECTIONS
    }
    grid = np.zeros((layers, per_layer))
    directions = np.empty(grid.shape, dtype=object)
    for layer, setting, value in heads[["layer", "setting", "value"]].to_numpy():
        number, direction = named[setting]
        grid[layer - 1, number] = value
        directions[layer - 1, number] = direction
    best = headline[BEST_HEAD.name, ""]
    return RelationHeads(
        relation=relation,
        arcs=int(headline[ARCS.name, ""].value),
        grid=grid,
        directions=directions,
        best=Head(int(best.layer), int(best.value)),
        offset=int(headline[OFFSET.name, ""].value),
        offset_accuracy=float(headline[HEAD_ACCURACY.name, FIXED_OFFSET].value),
    )
