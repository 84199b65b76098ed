"""The Attention page: each head's accuracy for a relation, and the tree from all heads together.

"Head" alone means a word's head elsewhere, so the text here always says "attention head".
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from probing.encoders.names import LINEAR, describe, is_baseline
from probing.findings.exhibit import Answer, Chart, Exhibit, Finding, Point, Series
from probing.findings.heads import RelationHeads, head_findings
from probing.findings.names import model_title, study_title
from probing.findings.peers import labels_for, probe_peers, sample_sizes
from probing.findings.prominence import by_score
from probing.findings.structural import (
    Probes,
    Score,
    best_score,
    distance_variants,
    linear_score,
    score_gap,
    structural_sample,
)
from probing.findings.wording import Estimate, counted, listed, percent, score_estimate, standing
from probing.glossary import label_meaning
from probing.structural.attention import ALL_HEADS
from probing.structural.heads import ALL, ARCS, HEAD_ACCURACY, LEAST_ARCS
from probing.structural.readers import READERS
from probing.structural.scores import UUAS
from probing.study.intervals import wilson
from probing.study.store import Study

_NO_EXPLANATION = "Where a model looks is no explanation of what it predicts."
_FOUND = "Links found (%)"


def relations_of(study: Study) -> list[str]:
    """Return the relations that attention was scored on: the commonest first, and `all` last."""
    counts = study.select(ARCS.name, group=None)
    counts = counts[counts["sentences"] == counts["sentences"].max()]
    names = counts.sort_values("value", ascending=False, kind="stable")["group"]
    return sorted(names, key=lambda name: name == ALL)


def relation_title(relation: str) -> str:
    """
    >>> [relation_title(each) for each in ("obj", "all", "mine")]
    ['obj (object)', 'all relations', 'mine']
    """
    if relation == ALL:
        return "all relations"
    meaning = label_meaning(relation)
    return f"{relation} ({meaning})" if meaning else relation


def head_grid(study: Study, relation: str) -> Exhibit | None:
    """Show every attention head's accuracy for one relation, with the best on dev framed."""
    rows = _head_rows(study)
    found = head_findings(rows[rows["group"].isin([relation, ALL])])
    if relation not in found:
        return None
    heads = found[relation]
    series = []
    for layer, accuracies in enumerate(heads.grid, 1):
        points = [Point(str(number), float(each)) for number, each in enumerate(accuracies, 1)]
        series.append(Series(str(layer), study.model.name, points))
    chart = Chart(
        "grid",
        series,
        "Attention head",
        "Layer",
        percent=True,
        from_zero=True,
        framed=(heads.best.layer - 1, heads.best.number - 1),
    )
    findings = [
        Finding(
            f"The frame marks {heads.best}, which is attention head {heads.best.number} of layer "
            f"{heads.best.layer}. There, {heads.direction.meaning}."
        ),
        Finding(
            f"It finds {percent(heads.accuracy)}% of the links (95% interval {percent(heads.low)} "
            f"to {percent(heads.high)}). The middle one of all {heads.grid.size} finds "
            f"{percent(float(np.median(heads.grid)))}%."
        ),
    ]
    sample = (
        f"A cell is the percentage found of {counted(heads.arcs, 'test link')} of "
        f"{relation_title(relation)}. Attention head {heads.best} was chosen on development "
        "sentences, so it need not be the highest here."
    )
    answer = _answer(study, heads, found[ALL])
    return Exhibit(chart, findings, sample, rows[rows["group"] == relation], answer)


def best_heads(study: Study) -> Exhibit | None:
    """Show each relation's best attention head beside the fixed offset, the most accurate first."""
    rows = _head_rows(study)
    found = sorted(head_findings(rows).values(), key=lambda each: -each.accuracy)
    if not found:
        return None
    best = [_best_point(each) for each in found]
    offsets = [_offset_point(each) for each in found]
    series = [
        Series("Best attention head", study.model.name, best, band="wilson", whiskers=True),
        Series("Fixed offset", LINEAR, offsets, "control", band="wilson", whiskers=True),
    ]
    table = pd.DataFrame(
        {
            "Relation": [point.x for point in best],
            "Links": [f"{each.arcs:,}" for each in found],
            "Attention head": [str(each.best) for each in found],
            "Its score": [_estimate(point) for point in best],
            "Offset": [f"{each.offset:+d}".replace("-", "−") for each in found],
            "The offset's score": [_estimate(point) for point in offsets],
        }
    )
    sample = (
        "Attention heads and offsets are chosen on development sentences, and scored on test "
        f"sentences. A relation with under {LEAST_ARCS} links to choose by has no row of its own."
    )
    return Exhibit(
        Chart("dots", series, "", _FOUND, percent=True, from_zero=True),
        _against_offsets([each for each in found if each.relation != ALL]),
        sample,
        rows[rows["setting"] == ""],
        table=table,
    )


def tree_from_heads(study: Study, studies: Sequence[Study]) -> Exhibit | None:
    """Show the UUAS of all heads together, beside the probes, the other models and the chain."""
    sizes = [
        size for size in sample_sizes(study.results) if study.probe_layers(ALL_HEADS.name, size)
    ]
    if not sizes:
        return None
    # The largest of the samples on which the most other models can be compared is shown.
    size = max(sizes, key=lambda size: len(_peers_on(size, study, studies)))
    if not _uuas(study, ALL_HEADS.name, size):
        return None
    shown = [study, *_peers_on(size, study, studies)]
    labels = labels_for(shown)
    trained: dict[str, Score] = {}
    controls: dict[str, Score] = {}
    for label, each in zip(labels, shown, strict=True):
        score = _uuas(each, ALL_HEADS.name, size)
        assert score
        group = controls if is_baseline(each.model.name) else trained
        group[f"Attention of {label}"] = score
    has_untrained = bool(controls)
    chain = linear_score(study, size, UUAS.name)
    if chain:
        controls[describe(LINEAR)] = chain
    probes: dict[str, Score] = {}
    for name in distance_variants(study, size):
        score = _uuas(study, name, size)
        if score and name != ALL_HEADS.name:
            probes[READERS[name].title] = score

    series = [
        _dots("From attention", study.model.name, trained),
        replace(_dots(f"From the vectors of {labels[0]}", study.model.name, probes), variation=1),
        replace(_dots("Controls", LINEAR, controls), role="control"),
    ]
    series = [each for each in series if each.points]
    scores = trained | probes | controls
    findings = _tree_findings(f"Attention of {labels[0]}", scores)
    if not has_untrained:
        text = "No untrained model was scored on this sample, so no gap to one is claimed."
        findings.append(Finding(text, "warning"))
    names = {each.name for each in shown}
    findings += _not_compared([each for each in studies if each.name not in names])
    sample = structural_sample(study, size)
    if size > ALL_HEADS.most_sentences:
        sample += f" Attention's weights use only the first {ALL_HEADS.most_sentences:,}."
    cells = [_estimate(score.point) for score in scores.values()]
    return Exhibit(
        Chart("dots", series, "", "Links found (UUAS, %)", percent=True, from_zero=True),
        findings,
        sample,
        pd.concat(score.rows for score in scores.values()),
        table=by_score(pd.DataFrame({"Read from": list(scores), UUAS.title: cells}), UUAS.title),
    )


def _head_rows(study: Study) -> pd.DataFrame:
    """Return the rows on single attention heads, of the largest sample that has any."""
    results = study.results
    size = results["sentences"][results["measure"] == HEAD_ACCURACY.name].max()
    is_own = (results["variant"] == ALL_HEADS.variant) & (results["measure"] != UUAS.name)
    return results[is_own & (results["sentences"] == size)]


def _best_point(heads: RelationHeads) -> Point:
    return Point(relation_title(heads.relation), heads.accuracy, heads.low, heads.high)


def _offset_point(heads: RelationHeads) -> Point:
    low, high = wilson(heads.offset_accuracy, heads.arcs)
    return Point(relation_title(heads.relation), heads.offset_accuracy, low, high)


def _beats_offset(heads: RelationHeads) -> bool:
    """Single links are not stored, so no paired test can be made. The intervals must not meet."""
    return heads.low > _offset_point(heads).high


def _estimate(point: Point) -> Estimate:
    return score_estimate(point.value, point.low, point.high, True, point.flag)


def _word_at(offset: int) -> str:
    """
    >>> [_word_at(each) for each in (1, -1, -2)]
    ['the next word', 'the word before', 'the word 2 places back']
    """
    if abs(offset) == 1:
        return "the next word" if offset > 0 else "the word before"
    return f"the word {abs(offset)} places {'ahead' if offset > 0 else 'back'}"


def _answer(study: Study, heads: RelationHeads, overall: RelationHeads) -> Answer:
    links = "all links"
    if heads.relation != ALL:
        links = f"the links for the relation {relation_title(heads.relation)}"
    text = (
        f"One attention head of {model_title(study.model.name)} finds {heads.accuracy:.0%} of "
        f"{links}, where always picking {_word_at(heads.offset)} finds {heads.offset_accuracy:.0%}."
    )
    if heads.accuracy <= heads.offset_accuracy:
        limit = Finding("So it does no better than counting words.", "warning")
    elif not _beats_offset(heads):
        limit = Finding("The gap may be chance.", "warning")
    elif heads.relation == ALL:
        limit = Finding(f"It misses the other {1 - heads.accuracy:.0%}.")
    else:
        limit = Finding(f"Over all relations, the best one finds {overall.accuracy:.0%}.")
    return Answer(text, limit._replace(text=f"{limit.text} {_NO_EXPLANATION}"))


def _against_offsets(relations: Sequence[RelationHeads]) -> list[Finding]:
    if not relations:
        return [Finding("No relation is common enough to be scored alone.")]
    above = [each for each in relations if _beats_offset(each)]
    text = (
        f"For {len(above)} of {counted(len(relations), 'relation')}, the best attention head is "
        "above the fixed offset, and their intervals do not meet."
    )
    findings = [Finding(text)]
    if above:
        most = max(above, key=lambda each: each.accuracy - each.offset_accuracy)
        text = (
            f"The gap is widest for {relation_title(most.relation)}: {most.accuracy:.0%} against "
            f"{most.offset_accuracy:.0%}."
        )
        findings.append(Finding(text))
    rest = [each.relation for each in relations if each not in above]
    if above and rest:
        findings.append(Finding(f"It is not clearly above for {listed(rest)}."))
    return findings


def _uuas(study: Study, reader: str, sentences: int) -> Score | None:
    return best_score(study, Probes(sentences, reader, study.corpus.formalism), UUAS.name)


def _peers_on(sentences: int, study: Study, studies: Sequence[Study]) -> list[Study]:
    return [peer for peer in probe_peers(study, studies) if _uuas(peer, ALL_HEADS.name, sentences)]


def _not_compared(others: Sequence[Study]) -> list[Finding]:
    """Give the scores of studies whose attention was read on other sentences, or in another way."""
    scores = []
    for other in others:
        size = other.probe_sentences(ALL_HEADS.name)
        score = _uuas(other, ALL_HEADS.name, size) if size else None
        if score:
            scores.append(f"{study_title(other)} ({percent(score.point.value)})")
    if not scores:
        return []
    return [Finding(f"Not drawn, since their samples or settings differ: {'; '.join(scores)}.")]


def _dots(name: str, subject: str, scores: dict[str, Score]) -> Series:
    points = [score.point._replace(x=label) for label, score in scores.items()]
    return Series(name, subject, points, whiskers=True)


def _tree_findings(name: str, scores: dict[str, Score]) -> list[Finding]:
    """Say how the score called `name` stands to the others."""
    own = scores[name]
    if not own.point.defined:
        return [Finding("UUAS is undefined on these test sentences.", "warning")]
    text = f"Together, the attention heads find {percent(own.point.value)}% of the links (UUAS)."
    others = [other for other in scores if other != name and scores[other].can_be_ranked]
    gaps = {}
    for other in others:
        label = f"{other} ({percent(scores[other].point.value)})"
        gaps[label] = score_gap(UUAS.name, own, scores[other], len(others))
    if not gaps:
        return [Finding(text)]
    return [Finding(text), Finding(f"By paired intervals, this {standing(gaps)}.")]
