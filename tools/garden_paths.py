"""Score GPT-2 and two models' trees on SAP's garden paths: python -m tools.garden_paths

It writes assets/studies/sap-garden-paths.csv, which holds scores and none of the sentences.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from probing.behaviour.garden_paths import (
    AMBIGUOUS,
    CONSTRUCTIONS,
    EFFECT,
    PLAIN,
    POSITION_COLUMN,
    Item,
    Moment,
    read_items,
    sap_condition,
    tally_readings,
)
from probing.behaviour.prefixes import prefix_parses
from probing.behaviour.stimuli_table import Stimuli, read_stimuli, sheet_of_text
from probing.behaviour.typed import typed_text
from probing.corpus.named import SAP, fetch_sap
from probing.corpus.reading import read_text
from probing.encoders.loading import load_encoder
from probing.errors import ProbingError
from probing.findings.garden_paths import AS_TYPED, COLUMNS, GPT2, LEADING_SPACE, TABLE
from probing.sentence.experiments import run_experiment
from probing.sentence.probes import load_probes
from probing.storage import write_whole
from probing.structural.labelled import LABELLED
from probing.study.catalog import find_study
from probing.study.intervals import wilson

_STUDIES = ("ewt-bert-base", "ewt-gpt2")

Row = dict[str, object]


def with_leading_space(stimuli: Stimuli) -> Stimuli:
    """Put a space before each sentence, as the benchmark's authors did."""
    rows = []
    for row in stimuli.rows:
        typed = typed_text(f" {row.typed.text}", row.typed.language)
        regions = tuple((start + 1, end + 1) for start, end in row.regions)
        rows.append(row._replace(typed=typed, regions=regions))
    return replace(stimuli, rows=tuple(rows))


def effect_rows(stimuli: Stimuli, model: str, condition: str) -> Iterator[Row]:
    """Yield the deciding verb's bits in the garden path, minus those in its plain twin."""
    contrasts = [
        (sap_condition(construction, AMBIGUOUS), sap_condition(construction, PLAIN))
        for construction in CONSTRUCTIONS
    ]
    summary = run_experiment(stimuli, model, contrasts=contrasts).summary
    at_verb = summary.dropna(subset="region").set_index("first")
    for construction in CONSTRUCTIONS:
        effect = at_verb.loc[sap_condition(construction, AMBIGUOUS)]
        yield {
            "model": model,
            "measure": EFFECT,
            "construction": construction.name,
            "condition": condition,
            "moment": Moment.AT.value,
            "value": effect["difference"],
            "low": effect["low"],
            "high": effect["high"],
            "items": effect["items"],
        }


def tree_rows(items: Sequence[Item], study: str) -> Iterator[Row]:
    """Yield the shares of trees with each reading, at the labelled probe's best layer on dev."""
    probes = load_probes(find_study(study))
    stack = probes.stacks[LABELLED.name]
    layer = stack.best_layer
    probe = stack.fitted[stack.layers.index(layer)]
    encoder = load_encoder(probes.model.name, probes.model.revision)
    for kind in product(CONSTRUCTIONS, (AMBIGUOUS, PLAIN)):
        construction, condition = kind
        own = [item for item in items if (item.construction, item.condition) == kind]
        parses = [prefix_parses(encoder, probe, layer, item.words) for item in own]
        for tally in tally_readings(own, parses):
            share = tally.found / tally.items
            low, high = wilson(share, tally.items)
            yield {
                "model": probes.model.name,
                "measure": tally.measure,
                "variant": LABELLED.name,
                "layer": layer,
                "construction": construction.name,
                "condition": condition,
                "moment": tally.moment.value,
                "value": share,
                "low": max(low, 0.0),
                "high": high,
                "items": tally.items,
            }


def measure(path: Path) -> pd.DataFrame:
    stimuli = read_stimuli(sheet_of_text(read_text(path), path.name), [POSITION_COLUMN])
    rows = [
        *effect_rows(stimuli, GPT2, AS_TYPED),
        *effect_rows(with_leading_space(stimuli), GPT2, LEADING_SPACE),
    ]
    items = read_items(stimuli)
    for study in _STUDIES:
        rows += tree_rows(items, study)
    return pd.DataFrame(rows, columns=list(COLUMNS)).assign(corpus=SAP).astype({"layer": "Int64"})


def main() -> None:
    try:
        table = measure(fetch_sap())
        write_whole(TABLE, table.to_csv(index=False, float_format="%.4f", lineterminator="\n"))
    except ProbingError as error:
        sys.exit(str(error))
    print(f"Wrote {len(table)} rows to {TABLE}.")


if __name__ == "__main__":
    main()
