"""The baselines that a probe must beat before its score is put down to the model's training."""

from collections.abc import Sequence

from probing.encoders.names import is_baseline, source_of, split_name
from probing.findings.names import model_title, probe_in_prose
from probing.findings.peers import probe_peers
from probing.findings.wording import listed, percent
from probing.structural.readers import READERS
from probing.study.best_layer import choose_layer, usable_layers
from probing.study.seeds import fit_rows
from probing.study.store import Study

# These baselines see the whole sentence, as the model does, and were never trained. The keys are
# the prefixes of their names.
STRONG_BASELINES = {"proj0": "a random LSTM (Proj0)", "untrained": "the untrained model"}


def over_baselines(
    study: Study, studies: Sequence[Study], reader_name: str, sentences: int | None = None
) -> str:
    """Say how far the probe's score is above layer 0, Proj0 and the untrained model.

    All are fitted on the same sample, which is the largest unless it is given. The text is empty
    for a reader that does not parse, and for a baseline.
    """
    reader = READERS[reader_name]
    size = sentences or study.probe_sentences(reader_name)
    if not reader.parses or is_baseline(study.model.name) or not size:
        return ""

    def score(of: Study, layer: int) -> float:
        rows = fit_rows(
            of, reader.chooser.name, variant=reader.variant, sentences=size, layer=layer
        )
        return float(rows["value"].mean())

    text = ["This probe is strong, and lifts the baselines too."]
    rivals = {}
    if 0 in usable_layers(study, reader_name, size):
        rivals["its own layer 0"] = score(study, 0)
    for peer in strong_baselines(study, studies, reader_name, size):
        rivals[baseline_title(study, peer)] = score(
            peer, choose_layer(peer, reader_name, size).layer
        )
    choice = choose_layer(study, reader_name, size)
    if rivals and choice.is_best:
        own = score(study, choice.layer)
        gaps = [
            f"{percent(own - value, signed=True)} over {name}" for name, value in rivals.items()
        ]
        text.append(
            f"Fitted on {size:,} sentences, its best {reader.chooser.title} is {percent(own)}: a "
            f"margin of {listed(gaps)}."
        )
    text.append(missing_baselines(study, studies, reader_name, size))
    return " ".join(text).strip()


def strong_baselines(
    study: Study, studies: Sequence[Study], reader_name: str, sentences: int
) -> list[Study]:
    """Return the strong baselines that have a best layer for this probe on the same sentences."""
    return [
        peer
        for peer in probe_peers(study, studies)
        if is_strong(peer)
        and peer.probe_layers(reader_name, sentences)
        and choose_layer(peer, reader_name, sentences).is_best
    ]


def is_strong(study: Study) -> bool:
    """Return whether the study is of one of the strong baselines."""
    return _prefix(study) in STRONG_BASELINES


def baseline_title(study: Study, baseline: Study) -> str:
    """Return what a strong baseline is called in a sentence about the study."""
    source = source_of(baseline.model.name)[1]
    if _prefix(baseline) == "untrained" and source != study.model.name:
        return f"untrained {model_title(source)}"
    return STRONG_BASELINES[_prefix(baseline)]


def missing_baselines(
    study: Study, studies: Sequence[Study], reader_name: str, sentences: int
) -> str:
    """Say which strong baselines this probe lacks and where to see them, if it lacks any."""

    def missing(probe: str, size: int) -> list[str]:
        present = set(map(_prefix, strong_baselines(study, studies, probe, size)))
        return [prefix for prefix in STRONG_BASELINES if prefix not in present]

    lacking = missing(reader_name, sentences)
    if not lacking:
        return ""
    text = (
        f"On these {sentences:,} training sentences, this probe has no score for "
        f"{' or '.join(STRONG_BASELINES[prefix] for prefix in lacking)}."
    )
    for probe, size in _other_probes(study, reader_name):
        if not missing(probe, size):
            which = "It" if probe == reader_name else f"The {probe_in_prose(probe)}"
            return f"{text} {which} has both on {size:,} training sentences."
    models = ["proj0" if prefix == "proj0" else "untrained:MODEL" for prefix in lacking]
    return f"{text} Study {listed(models)} with the same corpus and settings."


def _other_probes(study: Study, reader_name: str) -> list[tuple[str, int]]:
    """Return the study's probes that score the same thing, with their samples, `kind` first."""
    chooser = study.readers[reader_name].chooser
    found = []
    for name in sorted(study.readers, key=lambda name: name != reader_name):
        reader = study.readers[name]
        if reader.chooser == chooser and reader.by_layer:
            rows = study.select(chooser.name, variant=reader.variant, sentences=None)
            found += [(name, int(size)) for size in sorted(set(rows["sentences"]), reverse=True)]
    return found


def _prefix(study: Study) -> str:
    return split_name(study.model.name)[0]
