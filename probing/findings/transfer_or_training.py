"""Transfer against training on a corpus, as a chart, a table and one sentence."""

import pandas as pd

from probing.birdseye.doubts import explain_doubts, join_doubts
from probing.corpus.scheme import SCHEME_TITLES, scheme_title
from probing.encoders.names import describe
from probing.findings.exhibit import Chart, Exhibit, Finding, Point, Repeat, Series
from probing.findings.folds import FEW_TEST_SENTENCES, TRAINING_VARIANCE, chosen_layers_text
from probing.findings.names import model_title, probe_in_prose
from probing.findings.structural import score_text
from probing.findings.wording import DAGGER, Estimate, counted, listed, score_estimate
from probing.study.differences import is_same_model, probe_differences
from probing.study.intervals import Interval
from probing.study.transfer_or_training import Side, TransferOrTraining

TITLE = "Transfer against training"
_TRANSFERRED = "Transferred"
_TRAINED = "Trained"
_DIFFERENCE = "Difference"


def verdict(result: TransferOrTraining) -> str:
    """Say in one sentence which probe does better, by how much, and on how many sentences."""
    measure = result.reader.chooser
    gap = result.difference
    if gap.low > 0:
        conclusion = "training does better"
    elif gap.high < 0:
        conclusion = "transfer does better"
    else:
        conclusion = "these sentences cannot tell the two apart"
    if gap.excludes_zero and confounds(result):
        conclusion += ", though more than the training corpus differs"
    trained, transferred = (
        score_text(measure.name, side.score.value) for side in (result.trained, result.transferred)
    )
    return (
        f"On {counted(result.sentences, 'sentence')} of {result.trained.study.corpus.name}, the "
        f"{probe_in_prose(result.reader.name)} scores {measure.title} {trained} when trained on "
        f"that corpus and {transferred} when transferred from {result.transferred.study.name}, a "
        f"difference of {_difference(result)}, so {conclusion}."
    )


def confounds(result: TransferOrTraining) -> list[str]:
    """Return a warning for whatever sets the two probes apart besides their training corpora."""
    source, own = result.transferred.study, result.trained.study
    warnings = []
    if not is_same_model(source, own):
        warnings.append(
            f"The probes read different models, {source.model.name} and {own.model.name}, so the "
            "difference is not that of training alone."
        )
    differences = probe_differences(source, own)
    if differences:
        warnings.append(f"The two studies also differ in {listed(differences)}.")
    learned, given = source.corpus.scheme, own.corpus.scheme
    if learned != given and {learned, given} <= set(SCHEME_TITLES):
        warnings.append(
            f"The transferred probe learned {scheme_title(learned)}, and the corpus follows "
            f"{scheme_title(given)}, which chooses other heads."
        )
    return warnings


def transfer_exhibit(result: TransferOrTraining) -> Exhibit:
    """Show both scores and the baseline. The table adds their paired difference."""
    measure = result.reader.chooser
    series = [
        _bar(_TRANSFERRED, result.transferred),
        _bar(_TRAINED, result.trained),
        Series(
            describe(result.baseline_name),
            result.baseline_name,
            [Point(describe(result.baseline_name), *result.baseline)],
            "baseline",
        ),
    ]
    y_title = f"{measure.title} (%)" if measure.is_share else measure.title
    chart = Chart("bars", series, "", y_title, percent=measure.is_share, from_zero=True)
    findings = [Finding(text, "warning") for text in (*confounds(result), *_limits(result))]
    return Exhibit(chart, findings, _method(result), table=_table(result), title=TITLE)


def transfer_rows(result: TransferOrTraining) -> pd.DataFrame:
    """Return the table as numbers. A share is out of 1, as in a study's results."""
    source, own = result.transferred, result.trained
    other = [each.flag for each in probe_differences(source.study, own.study)]
    if not is_same_model(source.study, own.study):
        other.append("other model")
    both = join_doubts(source.flag, own.flag, *other)
    lines = [
        ("transferred", source.study.model.name, *source.score, source.flag),
        ("trained", own.study.model.name, *own.score, own.flag),
        ("baseline", result.baseline_name, *result.baseline, ""),
        ("difference", "", *result.difference, both),
    ]
    table = pd.DataFrame(lines, columns=["series", "model", "value", "low", "high", "flag"])
    return table.round(5).assign(
        corpus=own.study.corpus.name,
        measure=result.reader.chooser.name,
        variant=result.reader.variant,
        test_sentences=result.sentences,
    )


def _bar(name: str, side: Side) -> Series:
    point = Point(name, *side.score, (Repeat(0, side.score.value, side.flag),))
    return Series(name, side.study.model.name, [point])


def _difference(result: TransferOrTraining) -> Estimate:
    is_share = result.reader.chooser.is_share
    return Estimate(*result.difference, 1 if is_share else 2, is_share, signed=True)


def _table(result: TransferOrTraining) -> pd.DataFrame:
    measure = result.reader.chooser

    def cell(score: Interval, flag: str = "") -> Estimate:
        return score_estimate(*score, measure.is_share, flag)

    lines: list[tuple[object, ...]] = []
    for name, side in ((_TRANSFERRED, result.transferred), (_TRAINED, result.trained)):
        if side.layer:
            layers = [side.layer.layer]
        else:
            assert result.validation
            layers = sorted(set(result.validation.chosen_layers()))
        shown = ", ".join(map(str, layers))
        lines.append((name, f"{side.fitted_on:,}", shown, cell(side.score, side.flag)))
    lines.append((describe(result.baseline_name), "–", "–", cell(result.baseline)))
    lines.append((_DIFFERENCE, "–", "–", _difference(result)))
    return pd.DataFrame(lines, columns=["Probe", "Fitted on", "Layer", measure.title])


def models_of(result: TransferOrTraining) -> tuple[str, ...]:
    sides = result.transferred, result.trained
    return tuple(dict.fromkeys(model_title(side.study.model.name) for side in sides))


def _method(result: TransferOrTraining) -> str:
    if result.validation:
        text = [
            f"The trained probe is cross-validated in {result.validation.folding.folds} folds, at "
            f"{chosen_layers_text(result.validation)}. Each layer was chosen on development "
            "sentences, and the transferred probe's on those of its own study."
        ]
    else:
        text = ["Only the test split is compared. Each study chose its layer on its own dev split."]
    if result.left_out:
        text.append(
            "Left out, since the transferred probe was trained on them: "
            f"{counted(result.left_out, 'sentence')}."
        )
    text.append("The difference is trained minus transferred, paired by sentence.")
    return " ".join([*text, TRAINING_VARIANCE])


def _limits(result: TransferOrTraining) -> list[str]:
    limits = []
    if result.left_out is None:
        limits.append("It is not known whether the transferred probe was trained on any of them.")
    for side in (result.transferred, result.trained):
        if side.layer and not side.layer.is_best:
            limits.append(f"{side.study.name}: {side.layer.note}")
    if result.validation and result.validation.undecided_folds():
        folds = counted(result.validation.undecided_folds(), "fold")
        limits.append(f"In {folds}, dev was too small to choose, and the middle layer stands in.")
    can_fold = not result.validation and not result.trained.study.corpus.formalism.has_phrases
    if can_fold and result.sentences < FEW_TEST_SENTENCES:
        limits.append("The test set is small. Cross-validation would compare every sentence.")
    flags = join_doubts(result.transferred.flag, result.trained.flag)
    if flags:
        limits.append(" ".join([f"{DAGGER} Flagged: {flags}.", *explain_doubts([flags])]))
    return limits
