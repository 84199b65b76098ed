"""A study's cross-validation, as a chart, a table and sentences."""

from collections import Counter

import pandas as pd

from probing.encoders.names import LINEAR, describe
from probing.findings.comparison import measure_title
from probing.findings.exhibit import Exhibit, Finding, Point, Repeat, Series
from probing.findings.names import CHAIN, model_title
from probing.findings.peers import layer_series
from probing.findings.structural import score_chart
from probing.findings.wording import Estimate, counted, listed, score_estimate
from probing.measures import Measure
from probing.study.cross_validation import CrossValidation, cross_validations
from probing.study.store import Study

BY_LAYER = "layer, cross-validated"  # the heading of the summary's table
CHOSEN = "Chosen on dev"
FEW_TEST_SENTENCES = 100  # With fewer, an interval of UUAS is some six points wide or more.
TRAINING_VARIANCE = (
    "The intervals resample the sentences, and leave out the variance of training the probes."
)


def over_folds(study: Study, reader_name: str) -> Exhibit | None:
    """Show a probe's cross-validated score by layer, beside the chosen layers and the chain."""
    validation = cross_validations(study).get(reader_name)
    if not validation:
        return None
    measure = validation.reader.chooser
    layered = validation.by_layer(measure.name)
    chosen = validation.at_chosen_layers(measure.name)
    chain = validation.of_chain(measure.name)
    model = study.model.name
    series = [
        layer_series(study, model_title(model), _points(validation, layered), []),
        Series(CHOSEN, model, _points(validation, chosen), flat=True),
    ]
    if not chain.empty:
        series.append(
            Series(describe(LINEAR), LINEAR, _points(validation, chain), "baseline", True)
        )
    findings = [Finding(_headline(validation, as_printed=False))]
    if validation.undecided_folds():
        findings.append(Finding(_undecided(validation), "warning"))
    return Exhibit(
        score_chart(measure.name, series),
        findings,
        f"{_method(validation)} {TRAINING_VARIANCE}",
        pd.concat([layered, chosen, chain]),
        table=_scores_at_chosen_layers(validation),
    )


def fold_table(study: Study) -> pd.DataFrame:
    """Return each probe's cross-validated score by layer, at the chosen layers and of the chain."""
    columns = {}
    for validation in cross_validations(study).values():
        reader = validation.reader
        measure = reader.chooser.name
        layered = validation.by_layer(measure)
        column = dict(zip(map(str, layered["layer"]), layered["value"], strict=True))
        column[CHOSEN] = validation.at_chosen_layers(measure)["value"].mean()
        column[describe(LINEAR)] = validation.of_chain(measure)["value"].mean()
        columns[measure_title(measure, reader.variant)] = column
    table = pd.DataFrame(columns).rename_axis(BY_LAYER)
    order = sorted(table.index, key=lambda name: (0, int(name)) if name.isdigit() else (1, name))
    return table.loc[order]


def fold_notes(study: Study) -> list[str]:
    """Return each probe's cross-validated score as a sentence, and how the scores were made."""
    validations = cross_validations(study).values()
    notes = []
    for validation in validations:
        notes.append(f"{_headline(validation, as_printed=True)} {_undecided(validation)}".strip())
    notes += dict.fromkeys(f"{_method(each)} {TRAINING_VARIANCE}" for each in validations)
    return notes


def chosen_layers_text(validation: CrossValidation) -> str:
    """Name the layers that the folds chose, as in `layer 6 (2 folds) and layer 7 (3 folds)`."""
    counts = Counter(validation.chosen_layers())
    if len(counts) == 1:
        return f"layer {min(counts)}"
    return listed(f"layer {layer} ({counted(counts[layer], 'fold')})" for layer in sorted(counts))


def _method(validation: CrossValidation) -> str:
    return (
        f"Cross-validation in {validation.folding.folds} folds tests each of "
        f"{len(validation.scores()['sentence']):,} sentences once. A fold's probe is fitted on at "
        f"most {validation.folding.sentences:,} other sentences, and its layer is chosen on "
        "development sentences of its own."
    )


def _headline(validation: CrossValidation, as_printed: bool) -> str:
    """Give the score at the chosen layers. A printed summary has all of its scores out of 1."""
    measure = validation.reader.chooser

    def written(rows: pd.DataFrame) -> Estimate:
        if as_printed:
            return Estimate(*validation.interval(rows.iloc[0]), digits=3)
        return _cell(validation, measure, rows)

    score = written(validation.at_chosen_layers(measure.name))
    tested = counted(len(validation.scores()["sentence"]), "test sentence")
    text = (
        f"{validation.reader.title}, cross-validated: {measure.title} {score} on {tested}, at "
        f"{chosen_layers_text(validation)}."
    )
    chain = validation.of_chain(measure.name)
    if not chain.empty:
        text += f" The {CHAIN} gets {written(chain)}."
    return text


def _undecided(validation: CrossValidation) -> str:
    count = validation.undecided_folds()
    if not count:
        return ""
    return (
        f"In {counted(count, 'fold')}, the development sentences are too few to choose a layer, "
        "so the middle one stands in."
    )


def _points(validation: CrossValidation, rows: pd.DataFrame) -> list[Point]:
    points = []
    for _, row in rows.iterrows():
        layer = 0 if pd.isna(row["layer"]) else int(row["layer"])
        fit = Repeat(0, row["value"], row["flag"])
        points.append(Point(layer, *validation.interval(row), (fit,)))
    return points


def _cell(validation: CrossValidation, measure: Measure, rows: pd.DataFrame) -> Estimate:
    row = rows.iloc[0]
    return score_estimate(*validation.interval(row), measure.is_share, row["flag"])


def _scores_at_chosen_layers(validation: CrossValidation) -> pd.DataFrame:
    reader = validation.reader
    layers = ", ".join(map(str, sorted(set(validation.chosen_layers()))))
    own: dict[str, object] = {"Model": model_title(validation.study.model.name), "Layers": layers}
    chain: dict[str, object] = {"Model": describe(LINEAR), "Layers": "–"}
    has_chain = False
    for measure in reader.measures:
        own[measure.title] = _cell(validation, measure, validation.at_chosen_layers(measure.name))
        rows = validation.of_chain(measure.name)
        chain[measure.title] = "–" if rows.empty else _cell(validation, measure, rows)
        has_chain = has_chain or not rows.empty
    return pd.DataFrame([own, chain] if has_chain else [own])
