"""Did the second model lose structure, or which of two reads better? An answer in words."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from probing.findings.names import model_title
from probing.findings.wording import listed, named_layers
from probing.structural.readers import tree_measure, tree_readers
from probing.study.best_layer import LayerChoice, choose_shared_layer, usable_layers
from probing.study.catalog import origin
from probing.study.compare import Matched, same_depth, why_sides_differ
from probing.study.differences import is_same_model
from probing.study.intervals import Interval
from probing.study.lineage import may_descend
from probing.study.seeds import Side
from probing.study.store import Study
from probing.study.wrong_values import faults_in

# With fewer, a bootstrap interval is too narrow to stand behind.
_LEAST_TEST_SENTENCES = 20
_NO_VERDICT = "No verdict."


class Verdict(NamedTuple):
    answer: str  # a few words
    evidence: str = ""


def question(first: Study | Side, second: Study | Side) -> str:
    """Return the question that `verdict` answers. Only more training can lose something."""
    first, second = Side.of(first), Side.of(second)
    held = first.lead.corpus.formalism.holds
    if may_descend(first.lead, second.lead):
        return f"Did {_title(second)} lose {held} that {_title(first)} had?"
    return f"From which model does the probe read more {held}, {_title(first)} or {_title(second)}?"


def verdict(first: Study | Side, second: Study | Side) -> Verdict:
    """Answer the `question`, judging by test UUAS or bracket F1.

    Each model is taken at its best layer on dev, and then the two are compared layer by layer.

    The intervals of the layers are widened to hold together. Otherwise one of thirteen would often
    seem to differ by chance. There is no verdict if anything but the models could explain a gap.
    """
    first, second = Side.of(first), Side.of(second)
    reason = why_sides_differ(first, second)
    if reason:
        return Verdict("These studies cannot be compared.", reason)
    matched = tree_scores(first, second)
    if not matched:
        return Verdict(
            _NO_VERDICT, "It needs a distance probe in both studies, fitted on the same sentences."
        )
    reason = why_not_the_models(matched)
    return Verdict(_NO_VERDICT, reason) if reason else _from_probe(first, second, matched)


def tree_scores(first: Side, second: Side) -> Matched | None:
    """Return the scores of the first probe that draws a tree and that both sides have by layer.

    Such a probe's variant is its name.
    """
    measure = tree_measure(first.lead.corpus.formalism).name
    for reader_name in tree_readers():
        matched = Matched.find(first, second, measure, reader_name)
        if matched and first.lead.readers[reader_name].by_layer:
            return matched
    return None


def best_layers(first: Side, second: Side, matched: Matched) -> list[LayerChoice]:
    """Choose each side's layer by its mean on dev."""
    # A model studied at more layers would otherwise have more chances to be best.
    among = matched.layers if same_depth(first.lead, second.lead) else ()
    return [choose_shared_layer(sizes, matched.variant, among) for sizes in matched.sizes]


def why_not_the_models(matched: Matched) -> str:
    """Say why a gap in this measure tells nothing about the models. It is empty if it does."""
    causes = matched.causes
    if all(is_same_model(*pair) for pair in matched.pairs):
        text = "Both studies are of the same model, so no gap between them is the model's."
        return f"{text} They differ in {listed(causes)}." if causes else text
    if not causes:
        return ""
    way = "Run both with the same settings."
    if any(first != second for first, second in matched.pairs.values()):
        way += " Take the sentences that only one model can read out of the corpus."
    return f"The studies differ in {listed(causes)}, so a gap need not come from the models. {way}"


def _title(side: Side) -> str:
    is_shipped = origin(side.lead) == "shipped"
    return model_title(side.lead.model.name) if is_shipped else side.name


def _from_probe(first: Side, second: Side, matched: Matched) -> Verdict:
    formalism = first.lead.corpus.formalism
    reader_name = matched.variant
    layers = matched.layers
    paired = same_depth(first.lead, second.lead)
    best = []
    for side, choice in zip((first, second), best_layers(first, second, matched), strict=True):
        if not choice.is_best:
            return Verdict(
                _NO_VERDICT,
                f"It rests on each model's best layer, and {side.name} has none, because "
                f"{choice.why_no_best}.",
            )
        best.append(choice.layer)
    samples = [sample for side in matched.sizes for sample in side.items()]
    usable = set(layers)
    for study, size in samples:
        usable &= set(usable_layers(study, reader_name, size))
    study, size = samples[0]
    tested = int((study.sentence_scores(reader_name, best[0], size)["edges"] > 0).sum())
    top = matched.difference(reader_name, best[0], best[1])
    if tested < _LEAST_TEST_SENTENCES or math.isnan(top.low):
        return Verdict(
            "Too few sentences to tell.",
            f"The test split has {tested} that can be scored, and a verdict needs "
            f"{_LEAST_TEST_SENTENCES}. Study a larger corpus.",
        )
    where = f"layer {best[1]}" + (f" against {best[0]}" if best[0] != best[1] else " in both")
    names = [_title(first), _title(second)]
    evidence = [
        f"Best layer against best layer, the {tree_measure(formalism).title} of {names[1]} differs "
        f"from that of {names[0]} by {_points(top.value)} points (95% interval {_points(top.low)} "
        f"to {_points(top.high)}; {where}, chosen on dev; {tested:,} test sentences)."
    ]
    if matched.has_seeds:
        evidence.append("The scores are means over seeds, and the interval covers the seeds too.")
    by_layer = {
        layer: matched.difference(reader_name, layer, layer, len(usable))
        for layer in sorted(usable)
        if paired
    }
    lower = {layer: each.value for layer, each in by_layer.items() if each.high < 0}
    higher = {layer: each.value for layer, each in by_layer.items() if each.low > 0}
    evidence += [_changes("lower", lower), _changes("higher", higher)]
    if not paired:
        evidence.append("The models differ in depth, so their layers do not answer to each other.")
    elif by_layer and not lower and not higher:
        evidence.append("No single layer differs by more than chance allows.")
    if may_descend(first.lead, second.lead):
        answer = _whether_lost(top, list(lower), formalism.holds)
    else:
        answer = _which_reads_better(top, names, formalism.holds)
    undefined = sorted(set(layers) - usable)
    if paired and undefined:
        flags = [
            flag for study, size in samples for flag in study.dev_scores(reader_name, size)["flag"]
        ]
        answer += f" That leaves out {named_layers(undefined)}."
        evidence.append(
            f"A score at {named_layers(undefined)} is undefined ({listed(faults_in(*flags))}), so "
            "nothing is compared there."
        )
    return Verdict(answer, " ".join(filter(None, evidence)))


def _which_reads_better(top: Interval, names: Sequence[str], held: str) -> str:
    if not top.excludes_zero:
        return "At their best layers, neither is clearly ahead."
    better = names[1] if top.low > 0 else names[0]
    return f"At their best layers, the probe reads more {held} from {better}."


def _whether_lost(top: Interval, lower: Sequence[int], held: str) -> str:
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
