"""How a model stands to the baselines and the other models on its sample."""

from collections.abc import Sequence
from typing import NamedTuple

from probing.findings.exhibit import Finding
from probing.findings.wording import standing
from probing.study.intervals import Interval


class Rival(NamedTuple):
    name: str
    score: str  # at its best layer
    gap: Interval  # the model minus the rival, paired, and widened for the number of rivals
    is_baseline: bool


def against_rivals(name: str, rivals: Sequence[Rival]) -> list[Finding]:
    baselines = [rival for rival in rivals if rival.is_baseline]
    findings = []
    if len(baselines) > 1 and all(rival.gap.low > 0 for rival in baselines):
        nearest = min(baselines, key=lambda rival: rival.gap.value)
        every = "both" if len(baselines) == 2 else f"all {len(baselines)}"
        text = f"By paired intervals, {name} at its best is above {every} baselines"
        findings.append(Finding(f"{text}; the nearest is {_named(nearest)}."))
        rivals = [rival for rival in rivals if not rival.is_baseline]
    if rivals:
        subject = "It" if findings else f"By paired intervals, {name} at its best"
        gaps = {_named(rival): rival.gap for rival in rivals}
        findings.append(Finding(f"{subject} {standing(gaps)}."))
    return findings


def _named(rival: Rival) -> str:
    return f"{rival.name} ({rival.score})"
