"""Is this sentence's tree in the model's vectors? In a sentence."""

from probing.encoders.names import BASELINE_RULES, describe
from probing.findings.exhibit import Answer, Finding
from probing.sentence.baselines import BaselineTree
from probing.sentence.result import LayerView

_MOSTLY = 2 / 3


def sentence_answer(view: LayerView, baseline: BaselineTree | None = None) -> Answer:
    """Of the lower tree, which is the probe's unless a baseline's is drawn in its place."""
    analysis, shown = view.analysis, baseline.view if baseline else view
    if view.score is None or shown.score is None:
        why = f"no {analysis.UNIT} to score" if analysis.reference else "no reference"
        limit = Finding("Judge the probe's tree by eye.")
        return Answer(f"There is {why}, so this sentence has no score.", limit)
    found = _scores_told(shown, shown.score)
    if baseline:
        limit = Finding(f"The probe's own {analysis.measure.title} is {view.score:.0%}.")
        return Answer(f"The baseline {baseline.name} {found}.", limit)
    chain = analysis.baseline_counts.share or 0
    floor = (
        f"{describe(analysis.baseline)}, which {BASELINE_RULES[analysis.baseline]}, gets "
        f"{chain:.0%}."
    )
    if analysis.unverified_reference:
        limit = Finding(f"Both can make the same mistake. {floor}")
        return Answer(f"At layer {view.layer} the probe {found}.", limit)
    score = shown.attachment[1] if shown.attachment else view.score
    word = "Yes" if score == 1 else "Mostly" if score >= _MOSTLY else "Partly"
    word = word if view.score > chain else "No sign of it"
    word = "Too easy to tell" if score == chain == 1 else word
    return Answer(f"{word}: at layer {view.layer} the probe {found}.", Finding(floor))


def _scores_told(view: LayerView, score: float) -> str:
    """What to say after "the probe"."""
    if not view.attachment:
        return f"{view.outcome} ({view.analysis.measure.title} {score:.0%})"
    uas, las = view.attachment
    scores, other = f"(LAS; UAS {uas:.0%}, UUAS {score:.0%})", view.analysis.unverified_reference
    if other:
        return f"agrees with {other} on the head and relation of {las:.0%} of the words {scores}"
    return f"gives {las:.0%} of the words the right head and relation {scores}"
