"""A study's headline numbers, in a few small tables."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from probing.birdseye.doubts import explain_doubts, join_doubts
from probing.birdseye.recipes import RECIPES, recipe_title
from probing.encoders.names import describe
from probing.findings.folds import FEW_TEST_SENTENCES, fold_notes, fold_table
from probing.findings.heads import head_table
from probing.findings.mig import main_rows
from probing.findings.names import method_title
from probing.findings.over_baselines import over_baselines
from probing.findings.structural import Probes, best_score, seed_notes
from probing.findings.wording import Estimate, counted, decimal, listed
from probing.measures import Measure
from probing.structural.reader import Reader
from probing.structural.readers import PAPER, all_measures, baselines_of
from probing.study.best_layer import choose_layer
from probing.study.cross_validation import cross_validations
from probing.study.held_out import left_out_notes
from probing.study.intervals import Interval
from probing.study.manifest import LeftOut
from probing.study.seeds import fit_rows
from probing.study.store import Study
from probing.study.table import POSITION, RANDOM_WORDS, TAG_WINDOW, WRONG_GRAPH, control_title
from probing.study.wrong_values import mean_of_repeats
from probing.validation import record


class Summary(NamedTuple):
    tables: list[pd.DataFrame]
    notes: list[str]


class Headline(NamedTuple):
    title: str
    value: float  # a share; NaN where undefined
    layer: int
    baseline: str
    baseline_value: float
    flag: str
    meaning: str = ""  # empty for MIG, whose layer is the highest and not the best on dev
    no_best: str = ""  # what to tell the user if the layer only stands in for the best
    low: float = math.nan  # of a probe's 95% interval
    high: float = math.nan
    test_sentences: int = 0  # 0 for MIG


def headlines(study: Study) -> list[Headline]:
    """Return the main measures, each at its best layer and beside its baseline."""
    found = []
    for reader_name, reader in study.readers.items():
        size = study.probe_sentences(reader_name)
        if size and reader.by_layer:
            choice = choose_layer(study, reader_name)
            measure = reader.measures[0]
            layer = choice.layer
            rows = fit_rows(study, measure.name, variant=reader.variant, sentences=size)
            own = rows[rows["layer"] == layer]
            chain = baselines_of(measure.name)[0]
            other = study.select(measure.name, model=chain, sentences=size)
            if other.empty:
                baseline_name = "Layer 0"
                other = rows[rows["layer"] == 0]
            else:
                baseline_name = describe(chain)
            interval = _interval(study, reader, size, measure)
            found.append(
                Headline(
                    _title(reader, measure),
                    own["value"].mean(),
                    layer,
                    baseline_name,
                    other["value"].mean(),
                    join_doubts(*own["flag"]),
                    measure.meaning,
                    choice.note,
                    interval.low,
                    interval.high,
                    _test_sentences(study, size),
                )
            )
    for recipe in RECIPES:
        mig = _best_mig(study, recipe)
        if mig:
            return [*found, mig]
    return found


def headline_notes(found: Sequence[Headline]) -> list[str]:
    """Say on how many sentences the probes' headlines rest, with their intervals in percent."""
    by_count: dict[int, list[str]] = {}
    for each in found:
        if each.test_sentences:
            ends = f"{decimal(100 * each.low, 1)} to {decimal(100 * each.high, 1)}"
            interval = ends if math.isfinite(each.low) else "undefined"
            by_count.setdefault(each.test_sentences, []).append(f"{interval} for {each.title}")
    return [
        f"On {counted(count, 'test sentence')}, the 95% interval is {listed(intervals)}."
        for count, intervals in by_count.items()
    ]


def would_gain_from_folds(study: Study) -> bool:
    """Say whether the study tests its probes on few sentences, and could test them on all."""
    is_possible = not study.corpus.formalism.has_phrases and not cross_validations(study)
    has_layers = any(
        reader.by_layer and study.probe_sentences(name) for name, reader in study.readers.items()
    )
    return is_possible and has_layers and 0 < _fewest_tested(study) < FEW_TEST_SENTENCES


def _fewest_tested(study: Study) -> int:
    """Return the size of the smallest test set behind a headline, or 0 if there is no probe."""
    sizes = filter(None, map(study.probe_sentences, study.readers))
    return min((_test_sentences(study, size) for size in sizes), default=0)


def _test_sentences(study: Study, size: int) -> int:
    counts = study.select("test_sentences", sentences=size)["value"].dropna()
    return int(max(counts, default=0))


def _interval(study: Study, reader: Reader, size: int, measure: Measure) -> Interval:
    """Return the test score at the layer that is shown, with its 95% interval."""
    score = best_score(study, Probes(size, reader.name, study.corpus.formalism), measure.name)
    if not score:
        return Interval(math.nan, math.nan, math.nan)
    return Interval(score.point.value, score.point.low, score.point.high)


def _title(reader: Reader, measure: Measure) -> str:
    if reader.variant == PAPER.variant:
        return measure.title
    return f"{measure.title} ({reader.title})"


def _under(heading: str, recipe: str) -> str:
    return f"{heading} ({recipe_title(recipe)})"


def _best_mig(study: Study, recipe: str) -> Headline | None:
    """Return the highest MIG, beside the higher of the two controls that ought to score 0."""
    rows = main_rows(study, recipe)
    real = rows[rows["control"] == ""]
    means = pd.Series(_means(real, "layer"), dtype=float).dropna()
    if means.empty:
        return None
    layer = int(means.idxmax())
    here = rows[(rows["layer"].fillna(layer) == layer)]
    controls = _means(here[here["control"].isin([POSITION, WRONG_GRAPH])], "control")
    controls = {name: value for name, value in controls.items() if not math.isnan(value)}
    control = max(controls, key=controls.__getitem__, default=POSITION)
    flag = join_doubts(*real["flag"][real["layer"] == layer])
    value = controls.get(control, math.nan)
    return Headline(_under("MIG", recipe), means.max(), layer, control_title(control), value, flag)


def summarise(study: Study, studies: Sequence[Study] = ()) -> Summary:
    """Return the study's tables and notes. Its baselines are looked for among `studies`."""
    tables = [_by_layer(study), fold_table(study), _by_group(study), head_table(study.results)]
    return Summary([table for table in tables if not table.empty], _notes(study, studies))


def _by_layer(study: Study) -> pd.DataFrame:
    columns = {}
    for reader in study.readers.values():
        if not reader.by_layer:
            continue
        # To keep the table narrow, only the paper's probes show their correlations.
        for measure in reader.measures:
            if not measure.is_share and reader.variant != PAPER.variant:
                continue
            size = study.probe_sentences(reader.name)
            rows = fit_rows(study, measure.name, variant=reader.variant, sentences=size)
            if not rows.empty:
                linear = {
                    describe(name): study.select(measure.name, model=name, sentences=size)[
                        "value"
                    ].mean()
                    for name in baselines_of(measure.name)
                }
                columns[_title(reader, measure)] = _means(rows, "layer") | linear
    for recipe in RECIPES:
        rows = main_rows(study, recipe)
        if not rows.empty:
            control = rows["control"]
            means = _means(rows[control.isin([POSITION, TAG_WINDOW])], "control")
            flat = {control_title(name): mean for name, mean in means.items()}
            wrong = _means(rows[control == WRONG_GRAPH], "layer")
            columns[_under("MIG", recipe)] = _means(rows[control == ""], "layer") | flat
            columns[_under(control_title(WRONG_GRAPH), recipe)] = wrong
    table = pd.DataFrame(columns).rename_axis("layer")
    order = sorted(table.index, key=lambda name: (0, int(name)) if name.isdigit() else (1, name))
    return table.loc[order]


def _by_group(study: Study) -> pd.DataFrame:
    columns = {}
    for recipe in RECIPES:
        rows = study.select("mil", variant=recipe, control=None, group=None, setting=None)
        names = rows["group"].where(
            rows["control"] == "", control_title(RANDOM_WORDS) + " (" + rows["group"] + ")"
        )
        for (layer, setting), part in rows.assign(group=names).groupby(["layer", "setting"]):
            heading = f"MIL, layer {layer} {setting}".strip()
            columns[_under(heading, recipe)] = _means(part, "group")
    return pd.DataFrame(columns).rename_axis("group")


def _means(rows: pd.DataFrame, by: str) -> dict[str, float]:
    return {str(key): mean_of_repeats(part) for key, part in rows.groupby(by)}


def _test_score(study: Study, reader: Reader, size: int) -> str:
    """Write the probe's main score, never without its interval and its count of sentences."""
    measure = reader.measures[0]
    score = Estimate(*_interval(study, reader, size, measure), digits=3)
    return f"{measure.title} {score} on {counted(_test_sentences(study, size), 'test sentence')}"


def _probe_note(study: Study, studies: Sequence[Study], reader: Reader, size: int) -> str:
    score = _test_score(study, reader, size)
    if not reader.by_layer:
        return (
            f"{reader.title}: {score}, from all layers together, fitted on "
            f"{min(size, reader.most_sentences):,} sentences."
        )
    choice = choose_layer(study, reader.name)
    fitted = f"{reader.title}: {score}, fitted on {size:,} sentences"
    if not choice.is_best:
        return f"{fitted}. {choice.note}"
    margins = over_baselines(study, studies, reader.name)
    return f"{fitted}; best on dev at layer {choice.layer}. {margins}".strip()


def _test_set_notes(study: Study) -> list[str]:
    tested = _fewest_tested(study)
    if not tested:
        return []
    notes = ["In brackets are 95% intervals."]
    if tested < FEW_TEST_SENTENCES and not cross_validations(study):
        text = f"The test set is small: with {counted(tested, 'sentence')}, a score is rough."
        if would_gain_from_folds(study):
            text += " Cross-validation would test every sentence of the corpus once."
        notes.append(text)
    return notes


def _notes(study: Study, studies: Sequence[Study]) -> list[str]:
    notes = []
    for reader_name, reader in study.readers.items():
        size = study.probe_sentences(reader_name)
        if size:
            notes.append(_probe_note(study, studies, reader, size))
    notes += seed_notes(study)
    notes += fold_notes(study)
    notes += _test_set_notes(study)
    notes += left_out_notes(record(LeftOut, each) for each in study.manifest.get("left_out", ()))
    if study.corpus.origin_note():
        notes.append(study.corpus.origin_note())
    for recipe in RECIPES:
        rows = main_rows(study, recipe)
        if not rows.empty:
            repeats = rows["repeat"].nunique()
            noun = "repeat" if repeats == 1 else "repeats"
            size = rows["sentences"].max()
            notes.append(
                f"{_under('MIG', recipe)}: mean of {repeats} {noun} on {size:,} sentences."
            )
    shown = study.results[study.results["measure"].isin([*all_measures(), "mig", "mil"])]
    doubts = shown[shown["flag"] != ""].groupby(["measure", "variant", "flag"]).size()
    notes += [
        f"Flagged as {flag}: {count:,} values of {measure} ({method_title(measure, variant)})."
        for (measure, variant, flag), count in doubts.items()
    ]
    return notes + explain_doubts(shown["flag"])
