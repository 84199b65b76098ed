"""Whether a MIG curve clears its controls."""

from collections.abc import Sequence
from typing import NamedTuple

from probing.birdseye.doubts import FAULTY_EMBEDDING
from probing.findings.exhibit import Finding, Point
from probing.findings.points import highest
from probing.findings.wording import decimal, listed
from probing.study.table import POSITION, WRONG_GRAPH, control_title

NEAR_ZERO = 0.02
_FAILING_SHARE = 0.25  # of the model's highest value


class ControlVerdict(NamedTuple):
    word: str
    finding: Finding


def judge_controls(
    model: Sequence[Point], position: Sequence[Point], wrong: Sequence[Point]
) -> ControlVerdict:
    """Judge by their means whether the controls pass.

    Neither control holds a sentence's structure, so both should score 0.
    """
    controls = {control_title(POSITION): position, control_title(WRONG_GRAPH): wrong}
    if any(FAULTY_EMBEDDING in point.flag for point in model):
        return _warn(
            "outdated",
            "These values are undefined, because they came from a faulty embedding. The study's "
            "next run renews them.",
        )
    best = highest(model)
    if best is None:
        return _warn("undefined", "The controls cannot be judged: no layer has a defined mean.")
    if best.value <= NEAR_ZERO:
        return _warn(
            "no signal",
            f"No layer scores above {NEAR_ZERO}, so there is nothing for the controls to confirm.",
        )
    tops = {}
    for name, points in controls.items():
        top = highest(points)
        if top:
            tops[name] = top
    failed = [
        f"{name} reaches {decimal(top.value)}"
        for name, top in tops.items()
        if top.value > max(NEAR_ZERO, _FAILING_SHARE * best.value)
    ]
    if failed:
        share = max(top.value for top in tops.values()) / best.value
        amount = f"{share:.0%}" if share < 1 else "all"
        return _warn(
            "fail",
            f"The controls fail: {listed(failed)}, where the model's best is "
            f"{decimal(best.value)}. So {amount} of that score can be earned "
            "without the sentence's structure.",
        )
    unknown = [
        name
        for name, points in controls.items()
        if not points or not all(point.defined for point in points)
    ]
    if unknown:
        return _warn(
            "incomplete",
            f"The controls cannot be judged: values of {listed(unknown)} are missing or undefined.",
        )
    furthest = max(abs(point.value) for point in (*position, *wrong))
    if furthest > NEAR_ZERO:
        return _warn(
            "noisy",
            f"The controls stray up to {decimal(furthest, 3)} from zero. Read no difference of "
            "that size as structure.",
        )
    text = (
        f"The controls pass: {listed(controls)} stay within {NEAR_ZERO} of zero, while "
        f"the model reaches {decimal(best.value)}."
    )
    return ControlVerdict("pass", Finding(text, "passed"))


def against_tags(model: Sequence[Point], tags: Sequence[Point]) -> list[Finding]:
    """Compare the model's best score with what nearby parts of speech score alone."""
    best, window = highest(model), highest(tags)
    if best is None or window is None:
        return []
    text = (
        f"The parts of speech of a word and its four neighbours alone score {decimal(window.value)}"
    )
    if window.value >= best.value > NEAR_ZERO:
        text += ", and no layer measured beats that: this is no proof of deep syntax."
        return [Finding(text, "warning")]
    return [Finding(f"{text}; the model's best is {decimal(best.value)}.")]


def _warn(word: str, text: str) -> ControlVerdict:
    return ControlVerdict(word, Finding(text, "warning"))
