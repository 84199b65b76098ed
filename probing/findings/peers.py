"""How studies are named beside one another, and which of them may be compared."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import pandas as pd

from probing.encoders.names import is_baseline
from probing.findings.exhibit import Point, Series
from probing.findings.names import corpus_title, graphs_of, material_of, model_title
from probing.findings.points import by_layer
from probing.study.catalog import origin
from probing.study.compare import why_not_comparable
from probing.study.differences import probe_differences
from probing.study.store import Study
from probing.study.table import control_title

LAYER_AXIS = "Layer (0 is the embeddings)"
DEPTH_AXIS = "Relative depth (1 is the last layer)"


def share_sentences(first: Study, second: Study) -> bool:
    """Return whether the two studies' samples of one size hold the same sentences."""
    return why_not_comparable(first, second) is None


def peers_of(study: Study, studies: Sequence[Study]) -> list[Study]:
    """Return the other studies whose samples hold the same sentences as this study's."""
    return [each for each in studies if each.name != study.name and share_sentences(study, each)]


def probe_peers(study: Study, studies: Sequence[Study]) -> list[Study]:
    """Return the peers whose structural probes differ from the study's only in the model."""
    return [peer for peer in peers_of(study, studies) if not probe_differences(study, peer)]


def coverage_of(study: Study) -> str:
    """Say how much of the graphs is aligned to words, or nothing where every word is a node."""
    corpus = study.corpus
    if corpus.parsed:
        return "only the words that the AMR aligns are probed" if corpus.coverage < 0.99 else ""
    if not corpus.formalism.aligner:
        return ""
    ours = corpus.aligned_here
    aligner = f" (by our aligner in {ours:,} graphs of the whole bank)" if ours else ""
    return f"{corpus.coverage:.0%} of nodes are aligned to a word{aligner}"


def nearest_shipped(study: Study, studies: Sequence[Study]) -> list[Study]:
    """Return the other shipped studies: first of the same sentences, then of the same graphs."""
    return sorted(
        (each for each in studies if origin(each) == "shipped" and each.name != study.name),
        key=lambda each: (
            not share_sentences(study, each),
            each.corpus.graph != study.corpus.graph,
        ),
    )


def name_of(study: Study) -> str:
    return f"{model_title(study.model.name)} on {corpus_title(study.corpus)}, {graphs_of(study)}"


def introduce(study: Study) -> str:
    unknown = study.select("unknown_words")["value"].max()
    lacking = f"its table lacks {unknown:.1%} of the words" if unknown >= 0.0005 else ""
    return "; ".join(filter(None, (name_of(study), coverage_of(study), lacking))) + "."


def labels_for(studies: Sequence[Study]) -> list[str]:
    """Label each study with its model's name, and as much more as tells the studies apart."""
    labels = [model_title(study.model.name) for study in studies]
    for place, study in enumerate(studies):
        if place and is_baseline(study.model.name):
            # Beside their own model, "input embeddings" need not say whose they are.
            labels[place] = labels[place].replace(f"{labels[0]} ", "")
        if study.corpus.fingerprint != studies[0].corpus.fingerprint:
            labels[place] += f", {material_of(study)}"
    uses = Counter(labels)
    return [
        label if uses[label] == 1 else f"{label} ({study.name})"
        for label, study in zip(labels, studies, strict=True)
    ]


def layer_series(
    study: Study, name: str, points: Sequence[Point], before: Sequence[Series]
) -> Series:
    """Return a study's curve, set apart from those `before` it that show the same model."""
    model = study.model.name
    return Series(
        name,
        model,
        points,
        "baseline" if is_baseline(model) else "measured",
        flat=study.model.layers == 1,
        variation=sum(series.subject == model for series in before),
        step=min((float(right.x) - float(left.x) for left, right in pairwise(points)), default=1),
    )


def control_series(study: Study, control: str, rows: pd.DataFrame) -> Series:
    return Series(
        control_title(control), control, by_layer(rows), "control", flat=study.model.layers == 1
    )


def by_depth(series: Series, study: Study) -> Series:
    """Turn layers into shares of the model's depth, so that models of any depth line up."""
    last = max(study.model.layers - 1, 1)
    points = [point._replace(x=float(point.x) / last) for point in series.points]
    return replace(series, points=points, step=series.step / last)


def sample_sizes(rows: pd.DataFrame) -> list[int]:
    """Return the sample sizes that occur in the rows, the largest first."""
    return sorted(map(int, rows["sentences"].unique()), reverse=True)
