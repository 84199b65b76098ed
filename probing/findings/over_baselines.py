"""A probe that parses learns more by itself, so its score stands beside what it gets with less."""

from collections.abc import Sequence

from probing.encoders.names import is_baseline
from probing.findings.credit import baseline_title, missing_baselines, strong_baselines
from probing.findings.wording import listed, percent
from probing.structural.readers import READERS
from probing.study.best_layer import choose_layer, usable_layers
from probing.study.store import Study


def over_baselines(
    study: Study, studies: Sequence[Study], kind: str, sentences: int | None = None
) -> str:
    """Say how far the probe's score is above layer 0, Proj0 and the untrained model.

    All are fitted on the same sample, which is the largest unless it is given. The text is empty
    for a reader that does not parse, and for a baseline.
    """
    reader = READERS[kind]
    size = sentences or study.probe_sentences(kind)
    if not reader.parses or is_baseline(study.model.name) or not size:
        return ""

    def score(of: Study, layer: int) -> float:
        rows = of.select(reader.chooser.name, variant=reader.variant, sentences=size, layer=layer)
        return float(rows["value"].mean())

    text = ["This probe is strong, and lifts the baselines too."]
    rivals = {}
    if 0 in usable_layers(study, kind, size):
        rivals["its own layer 0"] = score(study, 0)
    for peer in strong_baselines(study, studies, kind, size):
        rivals[baseline_title(study, peer)] = score(peer, choose_layer(peer, kind, size).layer)
    choice = choose_layer(study, kind, size)
    if rivals and choice.is_best:
        own = score(study, choice.layer)
        gaps = [
            f"{percent(own - value, signed=True)} over {name}" for name, value in rivals.items()
        ]
        text.append(
            f"Fitted on {size:,} sentences, its best {reader.chooser.title} is {percent(own)}: a "
            f"margin of {listed(gaps)}."
        )
    text.append(missing_baselines(study, studies, kind, size))
    return " ".join(text).strip()
