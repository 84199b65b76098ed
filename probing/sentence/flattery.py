"""How good the parser is, and how far its trees flatter the probe that they judge.

The parser reads the same BERT as the default probes, so the two may share errors. To measure it:

    python -m probing.sentence.flattery
"""

import json
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from probing.annotate.parser.reference import SHIPPED, cached_inputs, shipped_parser
from probing.corpus.graph import Graph
from probing.encoders.cache import VectorCache
from probing.errors import ProbingError
from probing.storage import write_whole
from probing.structural.families import FAMILIES, PAPER, corpus_score, tree_families
from probing.structural.family import ProbeFamily
from probing.structural.gold import Gold
from probing.structural.probe import Probe
from probing.study.store import Study

STORED = SHIPPED / "flattery.json"
_FORMAT = 1
_STUDY = "ewt-bert-base"
_RESAMPLES = 2000


class Flattery(NamedTuple):
    """A probe's UUAS on the test sentences, at its best layer on dev."""

    layer: int
    against_parser: float
    against_gold: float
    low: float  # the 95% interval of the difference
    high: float


class ParserRecord(NamedTuple):
    uas: float  # on test, from raw text
    las: float
    study: str  # whose probes the flattery is of
    flattery: dict[str, Flattery]  # by variant


@cache
def parser_record() -> ParserRecord:
    scores = json.loads((SHIPPED / "parser.json").read_bytes())["scores"]["test"]["raw_text"]
    variants = json.loads(STORED.read_bytes())["variants"] if STORED.exists() else {}
    flattery = {variant: Flattery(**fields) for variant, fields in variants.items()}
    return ParserRecord(scores["uas"], scores["las"], _STUDY, flattery)


def compare_references(
    probe: Probe,
    layer: int,
    vectors: Sequence[np.ndarray],
    gold: Sequence[Graph],
    parsed: Sequence[Graph],
    family: ProbeFamily = PAPER,
) -> Flattery:
    """Score the probe against the parser's trees and the gold ones, each with its punctuation."""
    points = [probe.project(rows) for rows in vectors]
    scores = [
        family.score(probe, lambda group: group.stack(points), Gold(graphs))[0]
        for graphs in (parsed, gold)
    ]
    even = np.full(len(gold), 1 / len(gold))
    resamples = np.random.default_rng(0).multinomial(len(gold), even, size=_RESAMPLES)
    ours, theirs = (corpus_score("uuas", one, resamples) for one in scores)
    figures = [corpus_score("uuas", one) for one in scores]
    figures += np.quantile(ours - theirs, [0.025, 0.975]).tolist()
    return Flattery(layer, *(round(float(figure), 6) for figure in figures))


def measure(study: Study, gold: Sequence[Graph]) -> dict[str, Any]:
    parser = shipped_parser()
    sentences = [graph.words for graph in gold]
    parser.check_model(study.model)
    parsed = parser.parse_inputs(
        sentences, list(cached_inputs(sentences, parser.encoder(), parser.wiring))
    )
    vectors = VectorCache(study.model)
    variants = {}
    for variant in tree_families():
        layer = study.best_layer(variant)
        probe = study.probes(variant)[layer]
        rows = vectors.layer(layer, sentences)
        compared = compare_references(probe, layer, rows, gold, parsed, FAMILIES[variant])
        variants[variant] = compared._asdict()
    return {"format": _FORMAT, "study": study.name, "sentences": len(gold), "variants": variants}


def main() -> None:
    from probing.study.catalog import find_study
    from probing.study.samples import Sampler
    from probing.study.source import load_corpus

    try:
        study = find_study(_STUDY)
        corpus = load_corpus(study.corpus.name)
        sampler = Sampler(corpus, study.seed, shipped_parser().encoder().refusal, study.splits())
        _, _, test = sampler.structural(None)
        record = measure(study, [corpus.graphs[place] for place in test.members])
        write_whole(STORED, json.dumps(record, indent=1) + "\n")
    except ProbingError as error:
        sys.exit(str(error))
    print(json.dumps(record, indent=1))


if __name__ == "__main__":
    main()
