"""Did the second model lose structure that the first one had? An answer in words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from probing.findings.names import model_title
from probing.findings.wording import listed, named_layers
from probing.structural.readers import tree_measure, tree_readers
from probing.study.best_layer import choose_layer, usable_layers
from probing.study.catalog import origin
from probing.study.compare import (
    SizePair,
    other_causes,
    same_depth,
    shared_layers,
    shared_size,
    why_not_comparable,
)
from probing.study.differences import is_same_model
from probing.study.intervals import Interval, score_difference
from probing.study.store import Study
from probing.study.wrong_values import faults_in

# With fewer, a bootstrap interval is too narrow to stand behind.
_LEAST_TEST_SENTENCES = 20
_NO_VERDICT = "No verdict."


class Verdict(NamedTuple):
    answer: str  # a few words
    evidence: str = ""


def verdict(first: Study, second: Study) -> Verdict:
    """Say whether the second model lost structure, judging by test UUAS or bracket F1.

    Each model is taken at its best layer on dev, and then the two are compared layer by layer.

    The intervals of the layers are widened to hold together. Otherwise one of thirteen would often
    seem to differ by chance. There is no verdict if anything but the models could explain a gap.
    """
    reason = why_not_comparable(first, second)
    if reason:
        return Verdict("These studies cannot be compared.", reason)
    measure = tree_measure(first.corpus.formalism).name
    for reader_name in tree_readers():
        sizes = shared_size(first, second, measure, reader_name)
        if sizes and first.readers[reader_name].by_layer:
            reason = why_not_the_models(first, second, measure, sizes)
            if reason:
                return Verdict(_NO_VERDICT, reason)
            return _from_probe(first, second, reader_name, sizes)
    return Verdict(
        _NO_VERDICT, "It needs a distance probe in both studies, fitted on the same sentences."
    )


def why_not_the_models(first: Study, second: Study, measure: str, sizes: SizePair) -> str:
    """Say why a gap in this measure tells nothing about the models. It is empty if it does."""
    causes = other_causes(first, second, measure, sizes)
    if is_same_model(first, second):
        text = "Both studies are of the same model, so no gap between them is the model's."
        return f"{text} They differ in {listed(causes)}." if causes else text
    if not causes:
        return ""
    way = "Run both with the same settings."
    if sizes[0] != sizes[1]:
        way += " Take the sentences that only one model can read out of the corpus."
    return f"The studies differ in {listed(causes)}, so a gap need not come from the models. {way}"


def _from_probe(first: Study, second: Study, reader_name: str, sizes: SizePair) -> Verdict:
    measure = tree_measure(first.corpus.formalism)

    def difference(in_first: int, in_second: int, comparisons: int = 1) -> Interval:
        first_scores = first.sentence_scores(reader_name, in_first, sizes[0])
        second_scores = second.sentence_scores(reader_name, in_second, sizes[1])
        return score_difference(measure.name, first_scores, second_scores, comparisons)

    layers = shared_layers(first, second, measure.name, reader_name, sizes)
    paired = same_depth(first, second)
    # A model studied at more layers would otherwise have more chances to be best.
    among = layers if paired else ()
    best = []
    usable = set(layers)
    for study, size in zip((first, second), sizes, strict=True):
        choice = choose_layer(study, reader_name, size, among)
        if not choice.is_best:
            return Verdict(
                _NO_VERDICT,
                f"It rests on each model's best layer, and {study.name} has none, because "
                f"{choice.why_no_best}.",
            )
        best.append(choice.layer)
        usable &= set(usable_layers(study, reader_name, size))
    tested = int((first.sentence_scores(reader_name, best[0], sizes[0])["edges"] > 0).sum())
    top = difference(best[0], best[1])
    if tested < _LEAST_TEST_SENTENCES or math.isnan(top.low):
        return Verdict(
            "Too few sentences to tell.",
            f"The test split has {tested} that can be scored, and a verdict needs "
            f"{_LEAST_TEST_SENTENCES}. Study a larger corpus.",
        )
    where = f"layer {best[1]}" + (f" against {best[0]}" if best[0] != best[1] else " in both")
    names = [
        model_title(each.model.name) if origin(each) == "shipped" else each.name
        for each in (first, second)
    ]
    evidence = [
        f"Best layer against best layer, the {measure.title} of {names[1]} differs from "
        f"that of {names[0]} by {_points(top.value)} points (95% interval {_points(top.low)} to "
        f"{_points(top.high)}; {where}, chosen on dev; {tested:,} test sentences)."
    ]
    by_layer = {layer: difference(layer, layer, len(usable)) for layer in sorted(usable) if paired}
    lower = {layer: each.value for layer, each in by_layer.items() if each.high < 0}
    higher = {layer: each.value for layer, each in by_layer.items() if each.low > 0}
    evidence += [_changes("lower", lower), _changes("higher", higher)]
    if not paired:
        evidence.append("The models differ in depth, so their layers do not answer to each other.")
    elif by_layer and not lower and not higher:
        evidence.append("No single layer differs by more than chance allows.")
    answer = _answer(top, list(lower), first.corpus.formalism.holds)
    undefined = sorted(set(layers) - usable)
    if paired and undefined:
        flags = [
            *first.dev_scores(reader_name, sizes[0])["flag"],
            *second.dev_scores(reader_name, sizes[1])["flag"],
        ]
        answer += f" That leaves out {named_layers(undefined)}."
        evidence.append(
            f"A score at {named_layers(undefined)} is undefined ({listed(faults_in(*flags))}), so "
            "nothing is compared there."
        )
    return Verdict(answer, " ".join(filter(None, evidence)))


def _answer(top: Interval, lower: Sequence[int], held: str) -> str:
    if top.high < 0:
        return f"Yes: the probe reads less {held} from the second model."
    if lower:
        best = "gained" if top.low > 0 else "shows no loss"
        return f"In part: the best layer {best}, but {named_layers(lower)} lost some."
    if top.low > 0:
        return f"No: the probe reads more {held} from the second model."
    if top.low < 0:
        return f"No loss shows, though one of up to {-100 * top.low:.1f} points is not ruled out."
    return "No loss shows."


def _changes(direction: str, changes: dict[int, float]) -> str:
    if not changes:
        return ""
    most = max(changes, key=lambda layer: abs(changes[layer]))
    where = f", most at layer {most}" if len(changes) > 1 else ""
    size = f"{100 * abs(changes[most]):.1f} points"
    return f"It is {direction} at {named_layers(list(changes))}{where}, by {size}."


def _points(share: float) -> str:
    return f"{100 * share:+z.1f}".replace("-", "−").replace("+0.0", "0.0")
