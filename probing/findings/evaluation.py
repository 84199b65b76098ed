"""The table of `probing evaluate`, in words and figures."""

import math
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from probing.birdseye.doubts import explain_doubts, join_doubts
from probing.encoders.names import describe
from probing.findings.folds import FEW_TEST_SENTENCES
from probing.findings.wording import DAGGER, Estimate, counted, score_estimate
from probing.structural.readers import all_measures
from probing.study.best_layer import choose_layer
from probing.study.store import Study
from probing.study.table import OTHER_CHECKPOINT, TRAINED_SENTENCES, select


def introduce_evaluation(study: Study, table: pd.DataFrame) -> Iterator[str]:
    probed = table[table["layer"].notna()]
    model, corpus = probed["model"].iloc[0], probed["corpus"].iloc[0]
    yield f"The probes of {study.name}, reading {model} on {corpus}. Nothing is refitted."
    flags = join_doubts(*probed["flag"])
    if OTHER_CHECKPOINT in flags:
        yield f"This is not the checkpoint that they were fitted to, {study.model.name}."
    scored = select(table, "test_sentences").set_index("sentences")["value"]
    for size, seen in select(table, TRAINED_SENTENCES)[["sentences", "value"]].to_numpy():
        training = f"among the {size:,.0f} that the probes were trained on"
        if math.isnan(seen):
            left_out = f"It is not known whether any is {training}."
        else:
            left_out = f"Left out, as {training}: {seen:,.0f}."
        yield f"{counted(int(scored[size]), 'sentence')} scored. {left_out}"
    if scored.min() < FEW_TEST_SENTENCES:
        yield (
            "So few sentences give a rough score. To test every sentence of a small corpus, study "
            "it with cross-validation (--folds 5), and give that study here as --against."
        )
    yield "In brackets are 95% intervals. * marks the layer that the study chose on its dev split."
    if flags:
        yield " ".join([f"{DAGGER} Flagged: {flags}.", *explain_doubts([flags])])


def evaluation_tables(study: Study, table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """Yield a table of text for each reader, with a row for each layer and baseline."""
    for reader_name, reader in study.readers.items():
        names = [measure.name for measure in reader.measures]
        rows = table[table["measure"].isin(names)]
        own = rows[rows["layer"].notna() & (rows["variant"] == reader.variant)]
        if own.empty:
            continue
        choice = choose_layer(study, reader_name)
        size = own["sentences"].iloc[0]
        best = choice.layer if choice.is_best else None
        lines = {
            f"layer {at}{' *' if at == best else ''}": part for at, part in own.groupby("layer")
        }
        baselines = rows[rows["layer"].isna() & (rows["sentences"] == size)]
        lines |= {describe(str(name)): part for name, part in baselines.groupby("model")}
        yield pd.DataFrame(
            [
                [title, *(str(score_cell(select(part, name))) for name in names)]
                for title, part in lines.items()
            ],
            columns=[reader.title, *(measure.title for measure in reader.measures)],
        )


def score_cell(rows: pd.DataFrame) -> Estimate | str:
    """Return the first row's value with its interval, or an empty cell if there is no row."""
    if rows.empty:
        return ""
    row = rows.iloc[0]
    is_share = all_measures()[row["measure"]].is_share
    cell = score_estimate(row["value"], row["low"], row["high"], is_share, row["flag"])
    return replace(cell, flagged=bool(row["flag"]))
