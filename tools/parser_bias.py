"""Measure how far the parser's trees flatter the default probes: python -m tools.parser_bias"""

import json
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from probing.annotate.parser.reference import cached_inputs, shipped_parser
from probing.corpus.graph import Graph
from probing.encoders.cache import VectorCache
from probing.errors import ProbingError
from probing.sentence.parser_bias import STORED, STUDY, ParserBias
from probing.storage import write_whole
from probing.structural.gold import Gold, LengthGroup
from probing.structural.probe import Probe
from probing.structural.reader import Reader
from probing.structural.readers import PAPER, READERS, corpus_score, tree_readers
from probing.structural.scores import score
from probing.structural.structures import Structure
from probing.study.catalog import find_study
from probing.study.samples import Sampler
from probing.study.source import load_corpus
from probing.study.store import Study

_FORMAT = 1
_RESAMPLES = 2000


def compare_references(
    probe: Probe,
    layer: int,
    vectors: Sequence[np.ndarray],
    gold: Sequence[Graph],
    parsed: Sequence[Graph],
    reader: Reader = PAPER,
) -> ParserBias:
    """Score the probe against the parser's trees and the gold ones, each with its punctuation."""

    def read(group: LengthGroup) -> Structure:
        return reader.read(probe, reader.apply(probe, group.stack(vectors)), group.kept)

    scores = [score(Gold(graphs), read) for graphs in (parsed, gold)]
    even = np.full(len(gold), 1 / len(gold))
    resamples = np.random.default_rng(0).multinomial(len(gold), even, size=_RESAMPLES)
    ours, theirs = (corpus_score("uuas", one, resamples) for one in scores)
    figures = [corpus_score("uuas", one) for one in scores]
    figures += np.quantile(ours - theirs, [0.025, 0.975]).tolist()
    return ParserBias(layer, *(round(float(figure), 6) for figure in figures))


def measure(study: Study, gold: Sequence[Graph]) -> dict[str, Any]:
    parser = shipped_parser()
    sentences = [graph.words for graph in gold]
    parser.check_model(study.model)
    parsed = parser.parse_inputs(
        sentences, list(cached_inputs(sentences, parser.encoder(), parser.wiring))
    )
    vectors = VectorCache(study.model)
    variants = {}
    for variant in tree_readers():
        if not READERS[variant].by_layer:
            continue
        layer = study.best_layer(variant)
        probe = study.probes(variant)[layer]
        rows = vectors.layer(layer, sentences)
        compared = compare_references(probe, layer, rows, gold, parsed, READERS[variant])
        variants[variant] = compared._asdict()
    return {"format": _FORMAT, "study": study.name, "sentences": len(gold), "variants": variants}


def main() -> None:

    try:
        study = find_study(STUDY)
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
