"""What stands beside a probe: a baseline's tree, and the depths of other models and layers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from probing.encoders.names import BASELINE_RULES, describe, split_name
from probing.errors import ProbingError
from probing.findings.names import corpus_title, model_title
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis, LayerView
from probing.structural.readers import DEPTH, READERS
from probing.structural.structures import chain

_WHAT_IT_IS = {
    "linear": "knows each word's position and nothing else",
    "untrained": "has the architecture and the tokenizer, with random weights, so it shows what "
    "position and a fitted probe give with no pre-training",
    "proj0": "passes fixed word vectors through a random BiLSTM, so it has context, but was never "
    "trained to use it",
    "decay0": "mixes each fixed word vector with its neighbours', by half for each step, so it "
    "knows which words are near, and has no weights of its own",
}
_STATIC = "gives a word one vector whatever its sentence, so it knows neither order nor context"


class BaselineTree(NamedTuple):
    name: str
    title: str
    view: LayerView
    explanation: str  # plain text: what it is, and how to compare it fairly


class DepthCurve(NamedTuple):
    name: str
    model: str
    depths: np.ndarray


def what_it_is(baseline: str) -> str:
    what = _WHAT_IT_IS.get(split_name(baseline)[0] or baseline, _STATIC)
    return f"This baseline ({describe(baseline)}) {what}."


def linear_tree(view: LayerView) -> BaselineTree:
    places = np.arange(len(view.distances))
    chained = replace(view, links=chain(view.links.kept), depths=places)
    name = describe(view.analysis.baseline)  # read as phrases, the chain branches to the right
    explanation = (
        f"{name} {BASELINE_RULES[view.analysis.baseline]}. It reads no vectors and fits nothing, "
        "so it shows what word order alone gives."
    )
    return BaselineTree(name, f"{name} baseline", chained, explanation)


def matching_probe(probes: ProbeSet, layer: int | None, variant: str) -> tuple[int, str]:
    """Return this layer and variant, each replaced by its default if these probes lack it."""
    best, variant = probes.choose(None, variant if variant in probes.variants else None)
    if layer is None or layer not in probes.stacks[variant].layers:
        return best, variant
    return layer, variant


def baseline_tree(view: LayerView, baseline: Analysis) -> BaselineTree:
    """Draw the baseline at the view's layer and variant if it has them, else at its own best."""
    probes = baseline.probes
    layer = view.layer if view.by_layer else None
    shown = baseline.judged_like(view.analysis).view(*matching_probe(probes, layer, view.variant))
    reader_name = shown.variant
    model = probes.model.name
    stack = probes.stacks[reader_name]
    best = stack.best_layer
    name = model_title(model)
    layered = len(stack.layers) > 1
    parts = [what_it_is(model), "It has a probe of its own."]
    if best in stack.test_uuas:
        where = f" at layer {best}" if layered else ""
        if layered and not stack.no_best:
            where += ", its best"
        parts.append(
            f"On the test sentences of {corpus_title(probes.corpus)}, its "
            f"{baseline.measure.title} is {stack.test_uuas[best]:.1%}{where}{stack.doubts(best)}."
        )
    if reader_name != view.variant:
        parts.append(f"It lacks the chosen probe, so “{READERS[reader_name].title}” stands in.")
    parts.append(unequal_samples([(view.analysis, view.variant), (baseline, reader_name)]))
    title = f"{name}, {shown.place}" if layered or not shown.by_layer else name
    return BaselineTree(name, title, shown, " ".join(parts).strip())


def depth_curve(analysis: Analysis, layer: int | None = None, name: str = "") -> DepthCurve:
    """Return the depths at a layer, which by default is the depth probe's best on dev."""
    probes = analysis.probes
    if layer is None and DEPTH.name in probes.stacks:
        layer = probes.stacks[DEPTH.name].best_layer
    depths = None if layer is None else analysis.reading(DEPTH.name, layer)
    if depths is None:
        raise ProbingError(
            f"The study {probes.study} lacks that depth probe. Choose a study that has it, or add "
            "it to this study (--probes depth in a command)."
        )
    name = name or model_title(probes.model.name)
    if probes.model.layers > 1:
        name += f", layer {layer}"
    return DepthCurve(name, probes.model.name, depths)


def unequal_samples(shown: Sequence[tuple[Analysis, str]]) -> str:
    """Warn if these probes were fitted on unequal numbers of sentences, and else return ""."""
    names: dict[int, list[str]] = {}
    for analysis, reader_name in shown:
        size = analysis.probes.stacks[reader_name].sentences
        names.setdefault(size, []).append(model_title(analysis.probes.model.name))
    if len(names) < 2:
        return ""
    sizes = "; ".join(f"{size:,} sentences for {', '.join(each)}" for size, each in names.items())
    return f"The probes were fitted on unequal samples, which favours the larger: {sizes}."
