"""Which of two nearly equal sentences a model prefers, over many such minimal pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Series
from probing.findings.names import model_title, probe_in_prose, study_title
from probing.findings.peers import probe_peers
from probing.findings.structural import Probes, Score, best_score
from probing.findings.wording import Estimate, counted, listed, percent
from probing.interventions.blimp import PHENOMENA, all_suites
from probing.measures import PAIRS_TOO_LONG, POOLED_PAIR_ACCURACY
from probing.structural.readers import PAPER, UUAS
from probing.study.catalog import origin
from probing.study.compare import pair_causes, shared_pairs
from probing.study.intervals import wilson
from probing.study.pair_results import (
    ALL_PAIRS,
    PairedAccuracy,
    paired_accuracy,
    phenomena_of,
    suite_rows,
)
from probing.study.store import Study
from probing.study.table import WHOLE_SENTENCES, select

ACCURACY_AXIS = "Pairs judged rightly (%)"
CHANCE = 0.5
NOT_COMPARABLE = (
    "A masked model such as BERT is judged by pseudo-surprisal, which is not comparable with the "
    "surprisal of a decoder such as GPT-2, so a gap between the two kinds may be the method's."
)
_ALL = "All pairs"
_MOST_AS_DOTS = 2  # More models than this would hide each other's dots, so they make a grid.
_MOST_DRAWN = 8
_LEAST_FOR_CORRELATION = 10  # models
# Kauf and Ivanova (2023) scored all of BLiMP with the same pseudo-surprisal, "word-l2r".
_PUBLISHED = {"google-bert/bert-base-cased": 0.847, "FacebookAI/roberta-base": 0.867}


class Accuracy(NamedTuple):
    point: Point  # Its x is the title of what is pooled, and its interval is Wilson's.
    pairs: int


def has_pairs(study: Study) -> bool:
    return bool((study.results["measure"] == POOLED_PAIR_ACCURACY.name).any())


def overall(study: Study) -> Accuracy:
    return accuracies(study)[0]


def accuracies(study: Study) -> list[Accuracy]:
    """Return the accuracy on all pairs, on each phenomenon, and on each suite that is in none."""
    found = []
    for row in shown_rows(study).to_dict("records"):
        title = row["group"]
        if row["measure"] == POOLED_PAIR_ACCURACY.name:
            title = _ALL if row["group"] == ALL_PAIRS else PHENOMENA[row["group"]]
        else:
            title = _own_title(title)
        point = Point(title, row["value"], *wilson(row["value"], row["sentences"]))
        found.append(Accuracy(point, row["sentences"]))
    return found


def shown_rows(study: Study) -> pd.DataFrame:
    """Return the rows behind `accuracies`, in the same order."""
    suites = suite_rows(study.results)
    own = suites[~suites["group"].isin(all_suites())]
    return pd.concat([select(study.results, POOLED_PAIR_ACCURACY.name, group=None), own])


def pairs_key(study: Study) -> frozenset[str]:
    """Return what two studies share only if they judged the very same pairs."""
    return frozenset(suite_rows(study.stored_rows)["task"])


def on_the_same_pairs(studies: Sequence[Study]) -> list[tuple[Study, ...]]:
    """Group the studies that judged the same pairs. A model stands once in each group.

    The corpus and the seed play no part in judging a pair, so they make no new result.
    """
    groups: dict[frozenset[str], dict[tuple[str, str], Study]] = {}
    for study in filter(has_pairs, studies):
        by_model = groups.setdefault(pairs_key(study), {})
        by_model.setdefault((study.model.name, study.model.revision), study)
    return [tuple(by_model.values()) for by_model in groups.values()]


def describe_pairs(study: Study) -> str:
    """Say which pairs the study judged, such as `3,350 pairs from 67 suites of BLiMP`."""
    suites = suite_rows(study.results)
    text = f"{counted(suites['sentences'].sum(), 'pair')} from {counted(len(suites), 'suite')}"
    published = suites["group"].isin(all_suites()).sum()
    if published == len(suites):
        return f"{text} of BLiMP"
    return f"{text}, {published} of them BLiMP's" if published else text


def by_phenomenon(studies: Sequence[Study]) -> Exhibit | None:
    """Show each phenomenon's accuracy, easiest first, for studies that judged the same pairs."""
    if not studies:
        return None
    labels = _labels(studies)
    found = [accuracies(study) for study in studies]
    means = np.mean([[each.point.value for each in own] for own in found], axis=0)
    order = [0, *sorted(range(1, len(means)), key=lambda place: -means[place])]
    columns: dict[str, Sequence[object]] = {
        "Kind of pair": [found[0][place].point.x for place in order],
        "Pairs": [f"{found[0][place].pairs:,}" for place in order],
    }
    series: list[Series] = []
    for study, label, own in zip(studies, labels, found, strict=True):
        points = [own[place].point for place in order]
        columns[label] = list(map(_estimate, points))
        model = study.model.name
        variation = sum(each.subject == model for each in series)
        series.append(
            Series(label, model, points, variation=variation, band="pairs", whiskers=True)
        )
    sample = f"Each model judged the same {describe_pairs(studies[0])}. {_too_long(studies[0])}"
    if len(series) > _MOST_DRAWN:
        sample += f" Of {len(series)} models, {_MOST_DRAWN} are drawn, and the table has all."
        places = np.linspace(0, len(series) - 1, _MOST_DRAWN).round()
        series = [series[int(place)] for place in places]
    findings = [*_extremes(found[0], means), *filter(None, map(outside_check, studies))]
    if len(studies) > 1:
        findings.append(Finding(NOT_COMPARABLE, "warning"))
    chart = Chart("dots", series, "", ACCURACY_AXIS, percent=True)
    return Exhibit(
        chart if len(series) <= _MOST_AS_DOTS else _as_grid(series),
        findings,
        sample.strip(),
        pd.concat(map(shown_rows, studies)),
        _answer(labels, [own[0] for own in found]),
        pd.DataFrame(columns),
    )


def beside_uuas(studies: Sequence[Study]) -> Exhibit | None:
    """Show each model's accuracy beside its probe's UUAS, where the probes can be compared."""
    size, scores = _comparable_uuas(studies)
    if not scores:
        return None
    labels = dict(zip(studies, _labels(studies), strict=True))
    accuracy = [overall(study).point._replace(x=labels[study]) for study in scores]
    uuas = [score.point._replace(x=labels[study]) for study, score in scores.items()]
    series = [
        Series("Pairs judged rightly", "relative", accuracy, band="pairs", whiskers=True),
        Series("Links that the probe finds (UUAS)", PAPER.name, uuas, whiskers=True),
    ]
    findings = []
    if len(scores) > 1:
        best_pairs, best_uuas = (max(each, key=lambda at: at.value).x for each in (accuracy, uuas))
        text = f"{best_pairs} has the highest accuracy, and {best_uuas} the highest UUAS."
        if best_pairs == best_uuas:
            text = f"{best_pairs} has both the highest accuracy and the highest UUAS."
        second, first = sorted(accuracy, key=lambda point: point.value)[-2:]
        if first.low <= second.high:
            text += f" The interval of the highest accuracy overlaps that of {second.x}."
        findings.append(Finding(text))
    if len(scores) < _LEAST_FOR_CORRELATION:
        text = (
            f"So few models, {len(scores)} here, allow no correlation: this cannot show whether a "
            "model with a clearer tree judges sentences better."
        )
        findings.append(Finding(text, "warning"))
    sample = (
        f"Accuracy is on {describe_pairs(studies[0])}. UUAS is that of the "
        f"{probe_in_prose(PAPER.name)}, fitted on {size:,} sentences, at the best of the layers "
        "that were probed, chosen on development sentences."
    )
    absent = [label for study, label in labels.items() if study not in scores]
    if absent:
        sample += f" No such probe was fitted for {listed(absent)}."
    table = {
        "Model": [point.x for point in accuracy],
        "Accuracy": list(map(_estimate, accuracy)),
        UUAS.title: list(map(_estimate, uuas)),
        "Layer": [str(score.point.x) for score in scores.values()],
    }
    rows = [*(shown_rows(study)[:1] for study in scores), *(each.rows for each in scores.values())]
    chart = Chart("dots", series, "", "Out of 100", percent=True)
    return Exhibit(chart, findings, sample, pd.concat(rows), table=pd.DataFrame(table))


def differences(first: Study, second: Study) -> dict[str, PairedAccuracy]:
    """Return second minus first under the titles of `accuracies`, on the pairs that both judged."""
    shared = shared_pairs(first, second)
    if not shared:
        return {}
    groups = {_ALL: list(shared)}
    groups |= {PHENOMENA[name]: suites for name, suites in phenomena_of(shared).items()}
    groups |= {_own_title(suite): [suite] for suite in shared if suite not in all_suites()}
    return {
        title: paired_accuracy(shared[suite] for suite in suites)
        for title, suites in groups.items()
    }


def difference_by_phenomenon(first: Study, second: Study) -> Exhibit | None:
    found = differences(first, second)
    if not found:
        return None
    points = [Point(title, each.difference, each.low, each.high) for title, each in found.items()]
    name = f"{second.name} minus {first.name}"
    series = Series(name, second.model.name, points, band="paired pairs", whiskers=True)
    whole = found[_ALL]
    text = (
        f"On the {counted(whole.pairs, 'pair')} that both judged, the accuracy of {second.name} "
        f"differs from that of {first.name} by {percent(whole.difference, signed=True)} points "
        f"(95% interval {percent(whole.low)} to {percent(whole.high)})."
    )
    findings = [Finding(text)]
    for cause in pair_causes(first, second):
        findings.append(Finding(f"The studies also differ in {cause}.", "warning"))
    return Exhibit(
        Chart("dots", [series], "", "Accuracy, second − first (points)", percent=True),
        findings,
        f"Each interval holds for its own row, so one in twenty misses by chance. {NOT_COMPARABLE}",
        pd.concat(map(shown_rows, (first, second))),
    )


def outside_check(study: Study) -> Finding | None:
    """Set the accuracy beside the published one, if the model has one and judged BLiMP evenly."""
    published = _PUBLISHED.get(study.model.name)
    suites = suite_rows(study.results)
    is_blimp = set(suites["group"]) == set(all_suites()) and suites["sentences"].nunique() == 1
    if published is None or not is_blimp:
        return None
    point = overall(study).point
    agrees = point.low <= published <= point.high
    return Finding(
        f"As an outside check, {model_title(study.model.name)} scores {_with_interval(point)}. "
        f"Kauf and Ivanova (2023) report {percent(published)}% on all of BLiMP, which is "
        f"{'inside' if agrees else 'outside'} that interval.",
        "passed" if agrees else "warning",
    )


def pair_table(study: Study) -> pd.DataFrame:
    """Return the study's accuracies as numbers, for its summary. It is empty if there are none."""
    rows = {
        each.point.x: (each.point.value, each.point.low, each.point.high)
        for each in accuracies(study)
    }
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["Accuracy", "Low", "High"])
    return table.rename_axis("kind of pair")


def pair_notes(study: Study) -> list[str]:
    if not has_pairs(study):
        return []
    note = (
        f"Minimal pairs: the good sentence has fewer bits in {_with_interval(overall(study).point)}"
        f" of {describe_pairs(study)}. {_too_long(study)}"
    )
    check = outside_check(study)
    return [note.strip(), check.text] if check else [note.strip()]


def _as_grid(models: Sequence[Series]) -> Chart:
    """Turn a series for each model into a grid with a column for each."""
    rows = []
    for points in zip(*(model.points for model in models), strict=True):
        cells = [point._replace(x=model.name) for point, model in zip(points, models, strict=True)]
        rows.append(Series(str(points[0].x), _ALL, cells, band="pairs"))
    return Chart("grid", rows, ACCURACY_AXIS, "Kind of pair", percent=True, from_zero=True)


def _own_title(suite: str) -> str:
    """A user's suite keeps its name, unless that would merge it with a pooled row."""
    return f"{suite} (suite)" if suite in (_ALL, *PHENOMENA.values()) else suite


def _labels(studies: Sequence[Study]) -> list[str]:
    """Name each study by its model. One with a step, or a model that comes twice, needs more."""
    titles = [model_title(study.model.name) for study in studies]
    labels = []
    for study, title in zip(studies, titles, strict=True):
        if titles.count(title) == 1:
            labels.append(title)
        elif origin(study) == "shipped":
            labels.append(study_title(study))
        else:
            labels.append(f"{title} ({study.name})")
    return [
        label if labels.count(label) == 1 else f"{label} {number}"
        for number, label in enumerate(labels, start=1)
    ]


def _too_long(study: Study) -> str:
    counts = select(study.results, PAIRS_TOO_LONG.name, variant=WHOLE_SENTENCES, group=None)
    shown = counts.merge(suite_rows(study.results)[["group", "sentences"]])
    if shown.empty:
        return ""
    return f"Pairs left out as too long for the model: {int(shown['value'].sum()):,}."


def _answer(labels: Sequence[str], totals: Sequence[Accuracy]) -> Answer:
    values = [each.point.value for each in totals]
    pairs = counted(totals[0].pairs, "pair")
    text = f"{labels[0]} prefers the grammatical sentence in {values[0]:.0%} of {pairs}"
    if len(values) > 1:
        text = (
            f"These {len(values)} models prefer the grammatical sentence in {min(values):.0%} to "
            f"{max(values):.0%} of {pairs}"
        )
    limit = "A sentence can also win because its words are commoner, with no grammar at all."
    return Answer(f"{text}, where guessing gives {CHANCE:.0%}.", Finding(limit))


def _extremes(rows: Sequence[Accuracy], means: np.ndarray) -> list[Finding]:
    """Name the easiest and the hardest row. The first row pools the others, and is passed over."""
    parts = means[1:]
    if parts.max() == parts.min():
        return []
    easiest, hardest = (rows[1 + int(place)].point.x for place in (parts.argmax(), parts.argmin()))
    text = (
        f"The mean accuracy is highest for “{easiest}” ({parts.max():.0%}), and lowest for "
        f"“{hardest}” ({parts.min():.0%})."
    )
    return [Finding(text)]


def _comparable_uuas(studies: Sequence[Study]) -> tuple[int, dict[Study, Score]]:
    """Return the sample on which the most models' probes can be compared, and their scores."""
    best: tuple[int, dict[Study, Score]] = (0, {})
    probed = [each for each in studies if not each.corpus.formalism.has_phrases]
    for study in probed:
        rows = study.select(UUAS.name, variant=PAPER.variant, sentences=None)
        for size in sorted(set(rows["sentences"].tolist()), reverse=True):
            alike = [study, *probe_peers(study, probed)]
            alike = [each for each in alike if each.probe_layers(PAPER.name, size)]
            if len(alike) <= len(best[1]):
                continue
            probes = Probes(size, PAPER.name, study.corpus.formalism)
            scores = {each: best_score(each, probes, UUAS.name) for each in alike}
            best = size, {each: at for each, at in scores.items() if at and at.can_be_ranked}
    return best


def _estimate(point: Point) -> Estimate:
    return Estimate(point.value, point.low, point.high, digits=1, percent=True)


def _with_interval(point: Point) -> str:
    return f"{percent(point.value)}% (95% interval {percent(point.low)} to {percent(point.high)})"
