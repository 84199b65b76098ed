"""The Word labels page: how well each layer tells one property of a word, beside its controls."""

import math
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from probing.birdseye.doubts import join_doubts
from probing.corpus.language import Language
from probing.encoders.names import is_baseline, split_name
from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Repeat, Series
from probing.findings.names import model_title, property_in_prose, study_title
from probing.findings.peers import LAYER_AXIS, labels_for, layer_series, peers_of
from probing.findings.points import point_of
from probing.findings.word_curves import WordCurves, word_curves, word_samples
from probing.findings.word_tables import layer_table, share_cell
from probing.findings.wording import (
    counted,
    decimal,
    listed,
    percent,
)
from probing.glossary import value_meaning
from probing.structural.words import (
    COMPRESSION,
    HARD_ACCURACY,
    LABELLED_WORDS,
    SELECTIVITY,
    WORD_ACCURACY,
)
from probing.study.differences import reading_differences
from probing.study.intervals import score_difference
from probing.study.store import Study
from probing.study.table import ARBITRARY_LABELS, COMMONEST_LABEL
from probing.study.word_differences import accuracy_rows, property_differences

_MOST_CONFUSIONS = 8
_COMMONEST = "The word's commonest label"
_RIGHT = "Words labelled rightly (%)"


def compared_samples(study: Study, name: str, studies: Sequence[Study]) -> list[int]:
    """Return the sizes of a property's samples, first those on which most peers can be compared."""
    peers = [each for each in peers_of(study, studies) if not reading_differences(study, each)]
    shared = [size for peer in peers for size in word_samples(peer, name)]
    return sorted(word_samples(study, name), key=lambda size: -shared.count(size))


def accuracy_by_layer(
    study: Study, name: str, studies: Sequence[Study], sentences: int | None = None
) -> Exhibit | None:
    """Show the probe's accuracy beside the commonest label, the control task and other models."""
    curves = word_curves(study, name, sentences)
    if not curves:
        return None
    peers, left_out = _peers(curves, studies)
    shown = [curves, *peers]
    series = _model_series(shown, WORD_ACCURACY.name)
    commonest = curves.commonest()
    control = curves.curve(WORD_ACCURACY.name, ARBITRARY_LABELS)
    series += [
        Series(_COMMONEST, COMMONEST_LABEL, [commonest], "baseline", flat=True),
        replace(
            layer_series(study, "Control task", control, ()),
            subject=ARBITRARY_LABELS,
            role="control",
        ),
    ]
    best = curves.at_best(WORD_ACCURACY.name)
    findings = [
        Finding(
            f"Layer {curves.best_layer}, the best on the development sentences, gets "
            f"{percent(best.value)}%{_interval_text(best)}."
        ),
        *(_against_peer(curves, peer, len(peers)) for peer in peers),
    ]
    if not is_baseline(study.model.name) and not any(map(_is_untrained, peers)):
        findings.append(
            Finding("No untrained model was scored on this sample, so no gap to one is claimed.")
        )
    if left_out:
        findings.append(Finding(f"Not drawn: {listed(left_out)}."))
    rows = [curves.rows(WORD_ACCURACY.name, control=None)]
    rows += [peer.rows(WORD_ACCURACY.name) for peer in peers]
    kept = (_COMMONEST, *_leading_peers(shown))
    return Exhibit(
        replace(_chart(series, WORD_ACCURACY.name, _RIGHT), kept=kept),
        findings,
        curves.sample,
        pd.concat(rows),
        _answer(curves, peers),
        layer_table(curves),
    )


def hard_words(
    study: Study, name: str, studies: Sequence[Study], sentences: int | None = None
) -> Exhibit | None:
    """Show the accuracy on just those words for which the commonest label is wrong."""
    curves = word_curves(study, name, sentences)
    if not curves:
        return None
    shown = [curves, *_peers(curves, studies)[0]]
    rows = pd.concat(each.rows(HARD_ACCURACY.name) for each in shown)
    if not curves.hard_words:
        finding = Finding("The commonest label is right for every test word, so none is hard.")
        return Exhibit(Chart("lines", [], "", ""), [finding], curves.sample, rows)
    series = _model_series(shown, HARD_ACCURACY.name)
    text = (
        f"The commonest label is wrong for {curves.hard_words:,} of the {curves.words:,} test "
        "words."
    )
    findings = [Finding(text), _best_and_first(curves, HARD_ACCURACY.name, "gets {}% of them")]
    chart = _chart(series, HARD_ACCURACY.name, "Hard words labelled rightly (%)")
    return Exhibit(replace(chart, from_zero=True), findings, curves.sample, rows)


def selectivity_by_layer(study: Study, name: str, sentences: int | None = None) -> Exhibit | None:
    """Show accuracy minus the control task's, for the linear probe and any with a hidden layer."""
    curves = word_curves(study, name, sentences)
    if not curves:
        return None
    series = [layer_series(study, "Linear probe", curves.curve(SELECTIVITY.name), ())]
    rows = [curves.rows(SELECTIVITY.name)]
    findings = [_best_and_first(curves, SELECTIVITY.name, "has a selectivity of {} points")]
    for units in curves.hidden_widths:
        points = curves.curve(SELECTIVITY.name, hidden=units)
        series.append(layer_series(study, f"With {counted(units, 'hidden unit')}", points, series))
        rows.append(curves.rows(SELECTIVITY.name, hidden=units))
        findings += _against_linear(curves, units)
    chart = _chart(series, SELECTIVITY.name, "Selectivity (points out of 100)")
    return Exhibit(replace(chart, from_zero=True), findings, curves.sample, pd.concat(rows))


def compression_by_layer(
    study: Study, name: str, studies: Sequence[Study], sentences: int | None = None
) -> Exhibit | None:
    """Show how many times shorter the labels can be written with the help of each layer."""
    curves = word_curves(study, name, sentences)
    if not curves:
        return None
    shown = [curves, *_peers(curves, studies)[0]]
    series = _model_series(shown, COMPRESSION.name)
    defined = [point for point in series[0].points if point.defined]
    if defined:
        top = max(defined, key=lambda point: point.value)
        finding = Finding(f"Compression is highest at layer {top.x}: {decimal(top.value, 1)}.")
    else:
        finding = Finding("Compression is undefined on this sample.", "warning")
    sample = (
        f"Compression is measured on the {counted(curves.sentences, 'training sentence')}, and "
        "has no interval. It grows with the sample: compare only equal ones."
    )
    chart = Chart(
        "lines",
        series,
        LAYER_AXIS,
        "Compression (times shorter)",
        from_zero=True,
        measure=COMPRESSION.name,
    )
    rows = pd.concat(each.rows(COMPRESSION.name) for each in shown)
    return Exhibit(chart, [finding], sample, rows)


def confusions(study: Study, name: str, sentences: int | None = None) -> Exhibit | None:
    """Show the commonest mistakes of the best layer, each as a share of all its mistakes."""
    curves = word_curves(study, name, sentences)
    if not curves:
        return None
    mistakes = curves.words - int(curves.best_scores["right"].sum())
    found, rows = curves.confusions()
    found = found[:_MOST_CONFUSIONS]
    sample = f"These are the mistakes at layer {curves.best_layer}. {curves.sample}"
    if not found:
        text = "Its mistakes are not counted yet." if mistakes else "The probe makes no mistake."
        rows = curves.rows(WORD_ACCURACY.name)
        return Exhibit(Chart("dots", [], "", ""), [Finding(text)], sample, rows)
    points = [Point(f"{each.gold} read as {each.read_as}", each.words / mistakes) for each in found]
    table = pd.DataFrame(
        {
            "True label": [value_title(name, each.gold) for each in found],
            "Read as": [value_title(name, each.read_as) for each in found],
            "Words": [f"{each.words:,}" for each in found],
            "Of all mistakes": [f"{point.value:.0%}" for point in points],
        }
    )
    worst = found[0]
    text = (
        f"The probe gets {mistakes:,} of {counted(curves.words, 'test word')} wrong. Most often, "
        f"{value_title(name, worst.gold)} is read as {value_title(name, worst.read_as)}."
    )
    series = [Series("Share of all mistakes", study.model.name, points)]
    chart = Chart("dots", series, "", "Share of all mistakes (%)", percent=True, from_zero=True)
    return Exhibit(chart, [Finding(text)], sample, rows, table=table)


def by_language(study: Study, name: str, sentences: int | None = None) -> Exhibit | None:
    """Show the best layer's accuracy in each language that marks the property."""
    curves = word_curves(study, name, sentences)
    if not curves or not curves.languages:
        return None
    probe, commonest, words, used = {}, {}, {}, []
    for code in curves.languages:
        title = Language(code).name
        rows = curves.rows(WORD_ACCURACY.name, language=code)
        rows = rows[rows["layer"] == curves.best_layer]
        guessed = curves.rows(WORD_ACCURACY.name, COMMONEST_LABEL, language=code)
        counts = curves.rows(LABELLED_WORDS.name, language=code)
        probe[title] = point_of(rows, title)
        commonest[title] = point_of(guessed, title)
        words[title] = int(counts["value"].iloc[0])
        used += [rows, guessed, counts]
    titles = sorted(probe, key=lambda title: -probe[title].value)
    series = [
        Series("The probe", study.model.name, [probe[title] for title in titles]),
        Series(_COMMONEST, COMMONEST_LABEL, [commonest[title] for title in titles], "baseline"),
    ]
    table = pd.DataFrame({"Language": titles, "Test words": [f"{words[t]:,}" for t in titles]})
    for each in series:
        table[each.name] = list(map(share_cell, each.points))
    gains = {title: probe[title].value - commonest[title].value for title in titles}
    widest = max(titles, key=gains.__getitem__)
    text = (
        f"The probe is above the commonest label in {sum(gain > 0 for gain in gains.values())} of "
        f"{counted(len(titles), 'language')}. It fares best against it in {widest}: "
        f"{percent(probe[widest].value)}% against {percent(commonest[widest].value)}%."
    )
    caveat = "Languages differ in how many values they have, so their scores are no ranking."
    sample = (
        f"One probe reads layer {curves.best_layer} for all languages. A language that seldom or "
        "never marks this label has no row. These scores have no intervals."
    )
    chart = Chart("dots", series, "", _RIGHT, percent=True, from_zero=True)
    return Exhibit(chart, [Finding(text), Finding(caveat)], sample, pd.concat(used), table=table)


def difference_by_layer(first: Study, second: Study, name: str) -> Exhibit | None:
    """Show the second study's accuracy minus the first's, with the paired interval."""
    differences = pd.DataFrame(property_differences(first, second, name))
    if differences.empty:
        return None
    points = []
    for row in differences.to_dict("records"):
        fit = Repeat(0, row["difference"], row["flag"])
        points.append(Point(row["layer"], fit.value, row["low"], row["high"], (fit,)))
    series = [Series(f"{second.name} − {first.name}", second.model.name, points, whiskers=True)]
    doubts = join_doubts(*differences["flag"])
    findings = [Finding(f"These differences are flagged: {doubts}.", "warning")] if doubts else []
    size = int(differences["sentences"].iloc[0])
    sample = (
        f"Probes were fitted on {counted(size, 'sentence')}. The intervals are paired by test "
        "sentence, and leave out the chance in fitting a probe."
    )
    rows = pd.concat(accuracy_rows(study, name) for study in (first, second))
    chart = _chart(series, WORD_ACCURACY.name, "Accuracy, second − first (points)")
    return Exhibit(chart, findings, sample, rows)


def value_title(name: str, value: str) -> str:
    """Return a value of the property `name`, spelled out if it is a well-known one.

    >>> value_title("upos", "PROPN"), value_title("Case", "Acc"), value_title("mine", "X")
    ('PROPN (proper noun)', 'Acc (accusative)', 'X')
    """
    meaning = value_meaning(name, value)
    return f"{value} ({meaning})" if meaning else value


def _peers(curves: WordCurves, studies: Sequence[Study]) -> tuple[list[WordCurves], list[str]]:
    """Return the other models to draw, the untrained one first, and why any others are not drawn.

    Accuracy grows with the sample, so only probes that saw the same sentences are compared.
    """
    equal = []
    left_out = []
    for peer in peers_of(curves.study, studies):
        theirs = word_curves(peer, curves.name, curves.sentences) or word_curves(peer, curves.name)
        if not theirs:
            continue
        reasons = [each.flag for each in reading_differences(curves.study, peer)]
        if theirs.sentences != curves.sentences:
            reasons.append(f"fitted on {counted(theirs.sentences, 'sentence')}")
        if reasons:
            left_out.append(f"{study_title(peer)} ({', '.join(reasons)})")
        else:
            equal.append(theirs)
    equal.sort(key=lambda each: not _is_untrained(each))
    return equal, left_out


def _is_untrained(curves: WordCurves) -> bool:
    return split_name(curves.study.model.name)[0] == "untrained"


def _leading_peers(shown: Sequence[WordCurves]) -> list[str]:
    """Return the labels of the best other model and of the best untrained one, if there are any."""
    labels = labels_for([each.study for each in shown])
    peers = dict(zip(labels[1:], shown[1:], strict=True))
    ranked = sorted(peers, key=lambda label: -peers[label].at_best(WORD_ACCURACY.name).value)
    trained = [label for label in ranked if not is_baseline(peers[label].study.model.name)]
    untrained = [label for label in ranked if _is_untrained(peers[label])]
    return trained[:1] + untrained[:1]


def _model_series(shown: Sequence[WordCurves], measure: str) -> list[Series]:
    series: list[Series] = []
    labels = labels_for([each.study for each in shown])
    for label, each in zip(labels, shown, strict=True):
        points = each.points(measure) if measure == COMPRESSION.name else each.curve(measure)
        series.append(layer_series(each.study, label, points, series))
    return series


def _chart(series: Sequence[Series], measure: str, y_title: str) -> Chart:
    drawn = [each for each in series if each.points]
    return Chart("lines", drawn, LAYER_AXIS, y_title, percent=True, measure=measure)


def _interval_text(point: Point) -> str:
    if math.isnan(point.low):
        return ""
    return f" (95% interval {percent(point.low)} to {percent(point.high)})"


def _best_and_first(curves: WordCurves, measure: str, predicate: str) -> Finding:
    """Give a measure at the best layer and at the first. `predicate` has a gap for the value."""
    best = curves.at_best(measure)
    text = f"Layer {best.x}, the chosen one, {predicate.format(percent(best.value))}."
    for first in curves.points(measure)[:1]:
        if first.x != best.x:
            text += f" Layer {first.x} {predicate.format(percent(first.value))}."
    return Finding(text)


def _against_peer(curves: WordCurves, peer: WordCurves, comparisons: int) -> Finding:
    own_label, label = labels_for([curves.study, peer.study])
    text = f"At its best layer, {label} gets {percent(peer.at_best(WORD_ACCURACY.name).value)}%."
    gap = score_difference(WORD_ACCURACY.name, peer.best_scores, curves.best_scores, comparisons)
    if not gap.excludes_zero:
        return Finding(f"{text} The gap to {own_label} may be chance.")
    side = "above" if gap.value > 0 else "below"
    return Finding(f"{text} {own_label} is {percent(abs(gap.value))} points {side} that.")


def _against_linear(curves: WordCurves, units: int) -> list[Finding]:
    """Compare a probe with a hidden layer to the linear one, at the linear one's best layer."""
    if curves.best_layer not in set(curves.rows(SELECTIVITY.name, hidden=units)["layer"]):
        return []

    def both(measure: str) -> str:
        values = (curves.at_best(measure, hidden=each).value for each in (None, units))
        return "from {} to {}".format(*map(percent, values))

    text = (
        f"At layer {curves.best_layer}, a hidden layer of {counted(units, 'unit')} takes accuracy "
        f"{both(WORD_ACCURACY.name)}, and selectivity {both(SELECTIVITY.name)}."
    )
    return [Finding(text)]


def _answer(curves: WordCurves, peers: Sequence[WordCurves]) -> Answer:
    study = curves.study
    best = curves.at_best(WORD_ACCURACY.name)
    commonest = curves.commonest()
    source = model_title(study.model.name)
    if study.model.layers > 1:
        source = f"layer {curves.best_layer} of {source}"
    words = "words"
    if curves.words < curves.commonest_scores["length"].sum():
        words = "the words that have one"
    text = (
        f"From {source}, a probe reads the {property_in_prose(curves.name)} of "
        f"{percent(best.value)}% of {words}."
    )
    guess = f"Just guessing each word's commonest label gets {percent(commonest.value)}%"
    gap = score_difference(WORD_ACCURACY.name, curves.commonest_scores, curves.best_scores)
    if not best.value > commonest.value:
        return Answer(text, Finding(f"{guess}, which is no less.", "warning"))
    if not gap.low > 0:
        return Answer(text, Finding(f"{guess}, and the gap may be chance.", "warning"))
    for peer in filter(_is_untrained, peers):
        lead = score_difference(WORD_ACCURACY.name, peer.best_scores, curves.best_scores)
        if not lead.low > 0:
            untrained = percent(peer.at_best(WORD_ACCURACY.name).value)
            limit = f"An untrained model gets {untrained}%, so training gets no credit for it."
            return Answer(text, Finding(limit, "warning"))
    return Answer(text, Finding(f"{guess}, so only the gap counts."))
