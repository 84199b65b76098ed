"""Syntax beside semantics: one model's MIG for different kinds of graph."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from probing.findings.controls import judge_controls
from probing.findings.exhibit import Chart, Exhibit, Finding, Series
from probing.findings.mig import mig_rows, mig_samples
from probing.findings.names import corpus_title, graphs_of
from probing.findings.peers import LAYER_AXIS, control_series, coverage_of, layer_series
from probing.findings.points import by_layer, highest, largest_sample, paired, point_of
from probing.findings.prominence import MOST_LINES
from probing.findings.wording import decimal, listed, named_layers, repeats_in, sentences_in
from probing.formalisms import Formalism
from probing.study.differences import why_splits_differ
from probing.study.store import Study
from probing.study.table import POSITION, WRONG_GRAPH

_FLATTERED = Finding("The parser reads BERT, which may flatter its trees.")


def across_corpora(study: Study, studies: Sequence[Study], recipe: str) -> Exhibit | None:
    """Show one study of the model for each gold corpus, if they cover two kinds of graph."""
    corpora: dict[str, Study] = {}
    for each in _of_model(study, studies, recipe):
        if not each.corpus.parsed and not each.corpus.formalism.is_asked_for:
            corpora.setdefault(each.corpus.fingerprint, each)
    chosen = sorted(corpora.values(), key=lambda each: not each.corpus.formalism.is_tree)
    if len({each.corpus.graph for each in chosen}) < 2:
        return None
    curves, warnings, chart, sample, rows = _draw(chosen, recipe, None)
    peaks = []
    for curve in curves:
        best = highest(curve.points)
        if best:
            peaks.append(f"{decimal(best.value)} for {curve.name} (layer {best.x})")
        else:
            peaks.append(f"undefined for {curve.name}")
    findings = [
        Finding(f"The highest MIG is {listed(peaks)}."),
        Finding(
            "The corpora differ, and size and domain move MIG too: this settles nothing alone."
        ),
    ]
    return Exhibit(chart, [*findings, *warnings], sample, rows)


def fair_pairs(study: Study, studies: Sequence[Study], recipe: str) -> dict[str, Exhibit]:
    """Compare the same sentences under dependency trees and under another kind of graph.

    The keys are the names of the other kinds. The study's own pair comes first, and AMR's next.
    """
    candidates = _of_model(study, studies, recipe)
    pairs: dict[str, Exhibit] = {}
    others = [each for each in candidates if not each.corpus.formalism.is_tree]
    others.sort(key=lambda each: (each is not study, not each.corpus.formalism.aligner))
    for other in others:
        for trees in (each for each in candidates if _trees_of(each, other)):
            noun = other.corpus.formalism.noun
            sizes = set(mig_samples(trees, recipe)) & set(mig_samples(other, recipe))
            if sizes and noun not in pairs:
                curves, warnings, chart, sample, rows = _draw([trees, other], recipe, max(sizes))
                findings = [*_compare(curves[0], curves[1], other.corpus.formalism), *warnings]
                if trees.corpus.parsed:
                    findings.append(_FLATTERED)
                pairs[noun] = Exhibit(chart, findings, sample, rows)
    return pairs


def fair_partners(studies: Sequence[Study], recipe: str) -> Iterator[tuple[Study, Study]]:
    """Yield each study of dependency trees that makes a fair pair, with the other of the pair."""
    for other in studies:
        if other.corpus.formalism.is_tree:
            continue
        for trees in _of_model(other, studies, recipe):
            sizes = set(mig_samples(trees, recipe)) & set(mig_samples(other, recipe))
            if sizes and _trees_of(trees, other):
                yield trees, other
                break


def _of_model(study: Study, studies: Sequence[Study], recipe: str) -> list[Study]:
    ordered = [study, *(each for each in studies if each.name != study.name)]
    # A name may stand for other weights, or another pooling. The revision tells them apart.
    model = study.model.name, study.model.revision
    return [
        each
        for each in ordered
        if (each.model.name, each.model.revision) == model and mig_samples(each, recipe)
    ]


def _trees_of(trees: Study, other: Study) -> bool:
    ours, theirs = (sorted(each.corpus.checksums.values()) for each in (trees, other))
    if not trees.corpus.formalism.is_tree or not ours:
        return False
    return (ours, trees.seed) == (theirs, other.seed) and not why_splits_differ(trees, other)


def _draw(
    studies: Sequence[Study], recipe: str, sentences: int | None
) -> tuple[list[Series], list[Finding], Chart, str, pd.DataFrame]:
    curves: list[Series] = []
    controls: list[Series] = []
    warnings, samples, used = [], [], []
    for study in studies:
        rows = largest_sample(mig_rows(study, recipe), sentences or mig_samples(study, recipe)[0])
        own, position, wrong = (
            rows[rows["control"] == control] for control in ("", POSITION, WRONG_GRAPH)
        )
        name = f"{graphs_of(study)} of {corpus_title(study.corpus)}"
        # Studies that are held to one sample share their corpus, so their graphs tell them apart.
        short_name = graphs_of(study) if sentences else name
        curve = layer_series(study, name, by_layer(own), curves)
        curves.append(replace(curve, short_name=short_name))
        verdict = judge_controls(curves[-1].points, [point_of(position)], by_layer(wrong))
        if verdict.word != "pass":
            warnings.append(Finding(f"{name}. {verdict.finding.text}", "warning"))
        facts = (sentences_in(own), repeats_in(curves[-1].points), coverage_of(study))
        samples.append(f"For {name}: {', '.join(filter(None, facts))}.")
        used += [own, position, wrong]
        if not wrong.empty:
            control = control_series(study, WRONG_GRAPH, wrong)
            controls.append(
                replace(
                    control,
                    name=f"{control.name}, {name}",
                    short_name=f"{control.name}, {short_name}",
                    variation=len(controls),
                )
            )
    # One place is left for the highest control.
    kept = tuple(curve.name for curve in curves[: MOST_LINES - 1])
    chart = Chart("lines", [*curves, *controls], LAYER_AXIS, "MIG", from_zero=True, kept=kept)
    return curves, warnings, chart, "\n".join(samples), pd.concat(used)


def _compare(trees: Series, graphs: Series, formalism: Formalism) -> list[Finding]:
    other = {point.x: point for point in graphs.points if point.defined}
    shared = [point for point in trees.points if point.defined and point.x in other]
    if not shared:
        return [Finding("No layer has a defined mean under both graphs.", "warning")]
    gaps = {int(point.x): paired(point, other[point.x], len(shared)) for point in shared}
    top_of_trees = max(point.value for point in trees.points if point.defined)
    top_of_graphs = max(point.value for point in graphs.points if point.defined)
    peaks = (
        f"The highest MIG is {decimal(top_of_trees)} for dependency trees and "
        f"{decimal(top_of_graphs)} for {formalism.title}."
    )
    if all(math.isnan(gap.low) for gap in gaps.values()):
        return [Finding(f"{peaks} One repeat gives no interval, so the gap is untested.")]
    sides = {
        "dependency trees are higher": [layer for layer, gap in gaps.items() if gap.low > 0],
        f"{formalism.title} are higher": [layer for layer, gap in gaps.items() if gap.high < 0],
        "the two cannot be told apart": [x for x, gap in gaps.items() if not gap.excludes_zero],
    }
    clauses = [f"{claim} at {named_layers(layers)}" for claim, layers in sides.items() if layers]
    return [Finding(peaks), Finding(f"By paired intervals, {'; '.join(clauses)}.")]
