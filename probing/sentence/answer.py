"""Says in one sentence whether a sentence's tree is in the model's vectors."""

from probing.encoders.names import BASELINE_RULES
from probing.findings.exhibit import Answer, Finding
from probing.sentence.baselines import BaselineTree
from probing.sentence.contrast import Side, shared_scores
from probing.sentence.result import LayerView

_MOSTLY = 2 / 3


def sentence_answer(view: LayerView, baseline: BaselineTree | None = None) -> Answer:
    """Judge the lower tree, which is the probe's unless a baseline's is drawn in its place."""
    analysis = view.analysis
    shown = baseline.view if baseline else view
    if view.score is None or shown.score is None:
        why = f"no {analysis.UNIT} to score" if analysis.reference else "no reference"
        limit = Finding("Judge the probe's tree by eye.")
        return Answer(f"There is {why}, so this sentence has no score.", limit)
    found = _scores_told(shown, shown.score)
    if baseline:
        limit = Finding(f"The probe's own {analysis.measure.title} is {view.score:.0%}.")
        return Answer(f"The baseline {baseline.name} {found}.", limit)
    chain = analysis.baseline_counts.share or 0
    floor = f"A rule that {BASELINE_RULES[analysis.baseline]} gets {chain:.0%}."
    where = f"at {view.place}" if view.by_layer else f"from the model's {view.place}"
    if analysis.unverified_reference:
        limit = Finding(f"Both can make the same mistake. {floor}")
        return Answer(f"{where[0].upper()}{where[1:]} the probe {found}.", limit)
    score = shown.attachment[1] if shown.attachment else view.score
    if score == chain == 1:
        word = "Too easy to tell"
    elif view.score <= chain:
        word = "No sign of it"
    elif score == 1:
        word = "Yes"
    elif score >= _MOSTLY:
        word = "Mostly"
    else:
        word = "Partly"
    return Answer(f"{word}: {where} the probe {found}.", Finding(floor))


def comparison_answer(first: Side, second: Side) -> Answer:
    """Say which of two views scores higher, and name both."""
    settings = [_setting(first, "first"), _setting(second, "second")]
    scores = shared_scores(first.view, second.view)
    if not scores:
        limit = Finding("Judge the two trees by eye.")
        return Answer(
            f"The probe's trees {settings[0]} and {settings[1]} cannot be ranked, since there is "
            "no reference to score both against.",
            limit,
        )
    title = scores[0].title
    shown = [f"{score.value:.0%}" for score in scores]
    caution = "One sentence proves little."
    other = first.view.analysis.unverified_reference or second.view.analysis.unverified_reference
    if other:
        caution = f"One sentence proves little, and {other} can be wrong."
    if shown[0] == shown[1]:
        told = f"the same {settings[0]} as {settings[1]}: {title} {shown[0]}"
    else:
        word = "higher" if scores[0].value > scores[1].value else "lower"
        told = f"{word} {settings[0]} than {settings[1]}: {title} {shown[0]} against {shown[1]}"
    return Answer(f"The probe scores {told}.", Finding(caution))


def _setting(side: Side, ordinal: str) -> str:
    """Return the words that tell a side from the other, such as "at layer 7"."""
    view = side.view
    if side.name:
        has_layers = view.analysis.probes.model.layers > 1
        return f"with {side.name} ({view.place})" if has_layers else f"with {side.name}"
    if view.analysis.sentence == side.other.analysis.sentence:
        return f"at {view.place}"
    return f"on the {ordinal} sentence"


def _scores_told(view: LayerView, score: float) -> str:
    """Return the words that follow "the probe" and tell its scores."""
    if not view.attachment:
        return f"{view.outcome} ({view.analysis.measure.title} {score:.0%})"
    uas, las = view.attachment
    scores = f"(LAS; UAS {uas:.0%}, UUAS {score:.0%})"
    other = view.analysis.unverified_reference
    if other:
        return f"agrees with {other} on the head and relation of {las:.0%} of the words {scores}"
    return f"gives {las:.0%} of the words the right head and relation {scores}"
