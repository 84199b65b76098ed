"""A probe that parses learns more by itself, so its score stands beside what it gets with less."""

from collections.abc import Sequence

from probing.encoders.names import is_baseline, source_of, split_name
from probing.findings.names import model_title
from probing.findings.peers import peers_of
from probing.findings.wording import listed, percent
from probing.structural.families import FAMILIES
from probing.study.store import Study

_BASELINES = {"proj0": "a random LSTM (Proj0)", "untrained": "the untrained model"}


def margins(study: Study, studies: Sequence[Study], kind: str, sentences: int | None = None) -> str:
    """Over layer 0, Proj0 and the untrained model, on the sample that has most of them.

    Empty for a family that does not parse, and for a baseline.
    """
    family = FAMILIES[kind]
    if not family.parses or is_baseline(study.model.name):
        return ""
    measure = family.chooser

    def score(of: Study, size: int, layer: int | None = None) -> float | None:
        if not (layers := of.probe_layers(kind, size)) or layer not in (None, *layers):
            return None
        layer = of.best_layer(kind, size) if layer is None else layer
        rows = of.select(measure.name, variant=family.variant, sentences=size, layer=layer)
        return float(rows["value"].mean())

    def others(size: int) -> dict[str, float]:
        found = [("its own layer 0", score(study, size, 0))]
        found += [(name, score(peer, size)) for peer, name in _baselines(study, studies)]
        return {name: value for name, value in found if value is not None}

    sizes = study.select(measure.name, variant=family.variant, sentences=None)["sentences"]
    if sizes.empty:
        return ""
    size = int(max(set(sizes), key=lambda each: (len(others(each)), each == sentences, each)))
    own, rivals = score(study, size) or 0, others(size)
    gaps = [f"{percent(own - value, signed=True)} over {name}" for name, value in rivals.items()]
    text = "This probe is strong, and lifts the baselines too."
    if gaps:
        text += (
            f" Fitted on {size:,} sentences, its best {measure.title} is {percent(own)}: a margin "
            f"of {listed(gaps)}."
        )
    if len(rivals) < 3:
        text += (
            " For every margin, fit it to layer 0, to proj0 and to untrained on these sentences."
        )
    return text


def _baselines(study: Study, studies: Sequence[Study]) -> list[tuple[Study, str]]:
    found = []
    for peer in peers_of(study, studies):
        prefix, source = split_name(peer.model.name)[0], source_of(peer.model.name)[1]
        if prefix == "untrained" and source != study.model.name:
            found.append((peer, f"untrained {model_title(source)}"))
        elif prefix in _BASELINES:
            found.append((peer, _BASELINES[prefix]))
    return found
