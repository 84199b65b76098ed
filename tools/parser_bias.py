"""Measure how far each parser's trees flatter the shipped probes of its own model.

python -m tools.parser_bias [--only english|multilingual]
"""

import argparse
import json
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from probing.annotate.parser.reference import ReferenceParser, shipped_parser
from probing.annotate.parser.shipped import ENGLISH_ONLY, MULTILINGUAL, ShippedParser
from probing.corpus.graph import Graph
from probing.corpus.named import NAMED_CORPORA, parts_of
from probing.encoders.cache import VectorCache
from probing.encoders.loading import encode_up_to
from probing.encoders.protocol import Encoder, Words
from probing.errors import ProbingError
from probing.sentence.parser_bias import STUDIES, ParserBias, record_file
from probing.storage import write_whole
from probing.structural.gold import Gold, LengthGroup
from probing.structural.probe import Probe
from probing.structural.reader import Reader
from probing.structural.readers import READERS, corpus_score, tree_readers
from probing.structural.scores import UUAS, score
from probing.structural.structures import SentenceScores, Structure
from probing.study.catalog import find_study
from probing.study.samples import Sampler
from probing.study.source import Corpus, load_corpus
from probing.study.splitting import Order

_FORMAT = 1
_RESAMPLES = 2000
_PARSERS = {"english": ENGLISH_ONLY, "multilingual": MULTILINGUAL}


class Comparison(NamedTuple):
    """One probe's scores on each sentence, under the two references."""

    layer: int
    against_parser: SentenceScores
    against_gold: SentenceScores
    ids: list[str]  # The translations of one sentence have the same id.

    def bias(self, chosen: np.ndarray | None = None) -> ParserBias:
        """Pool all sentences, or those that the mask `chosen` marks.

        Translations tend to be hard in the same places, so the bootstrap draws them together.
        """
        if chosen is None:
            chosen = np.full(len(self.ids), True)
        groups, distinct_ids = pd.factorize(np.array(self.ids)[chosen])
        evenly = np.full(len(distinct_ids), 1 / len(distinct_ids))
        draws = np.random.default_rng(0).multinomial(len(distinct_ids), evenly, size=_RESAMPLES)
        both = [
            {name: values[chosen] for name, values in scores.items()}
            for scores in (self.against_parser, self.against_gold)
        ]
        by_parser, by_gold = (corpus_score(UUAS.name, each, draws[:, groups]) for each in both)
        figures = [corpus_score(UUAS.name, each) for each in both]
        figures += np.quantile(by_parser - by_gold, [0.025, 0.975]).tolist()
        return ParserBias(self.layer, *(round(float(figure), 6) for figure in figures))


def compare_references(
    reader: Reader,
    probe: Probe,
    layer: int,
    vectors: Sequence[np.ndarray],
    gold: Sequence[Graph],
    parsed: Sequence[Graph],
) -> Comparison:
    """Score the probe against the parser's trees and the gold ones, each with its punctuation."""

    def read(group: LengthGroup) -> Structure:
        return reader.read(probe, reader.apply(probe, group.stack(vectors)), group.kept)

    scores = [score(Gold(graphs), read, correlations=False) for graphs in (parsed, gold)]
    return Comparison(layer, scores[0], scores[1], [graph.id for graph in gold])


def check_held_out(corpus: Corpus, study_splits: Order, test: Sequence[int]) -> None:
    """Refuse a test sentence that the parser or the probes saw, in any language.

    The parser was fitted on the corpus's own splits, and the probes on the study's.
    """
    seen = [place for place, split in enumerate(corpus.splits) if split != "test"]
    seen += [*study_splits["train"], *study_splits["dev"]]
    seen_ids = {corpus.graphs[place].id for place in seen}
    for place in test:
        if corpus.graphs[place].id in seen_ids:
            raise ProbingError(
                f"The test sentence {corpus.graphs[place].id} of {corpus.name}, or a translation "
                "of it, is also in train or dev. Split every language alike."
            )


def measure(which: ShippedParser) -> dict[str, Any]:
    """Return the parser's record: all test sentences pooled, and then each language's alone."""
    study, parser = find_study(STUDIES[which]), shipped_parser(which)
    parser.check_model(study.model)
    encoder = parser.encoder()
    corpus = load_corpus(study.corpus.name)
    _, _, test = Sampler(corpus, study.seed, encoder.refusal, study.splits()).structural(None)
    check_held_out(corpus, study.splits(), test.members)
    gold = [corpus.graphs[place] for place in test.members]
    sentences = [graph.words for graph in gold]

    layers = {name: study.best_layer(name) for name in tree_readers() if READERS[name].by_layer}
    vectors = _encoded(encoder, sentences, sorted({*layers.values(), *parser.wiring.layers}))
    parsed = _parsed(parser, sentences, vectors)
    comparisons = {}
    for variant, layer in layers.items():
        probe, rows = study.probes(variant)[layer], vectors.layer(layer, sentences)
        comparisons[variant] = compare_references(
            READERS[variant], probe, layer, rows, gold, parsed
        )

    def figures(chosen: np.ndarray | None = None) -> dict[str, dict[str, float]]:
        return {variant: each.bias(chosen)._asdict() for variant, each in comparisons.items()}

    record = {"format": _FORMAT, "study": study.name, "sentences": len(gold), "variants": figures()}
    files = [corpus.files[place] for place in test.members]
    languages = {}
    for language, part in parts_of(corpus.name).items():
        own_files = [file.name for file in NAMED_CORPORA[part].files]
        languages[language.code] = figures(np.isin(files, own_files))
    if languages:
        record["languages"] = languages
    return record


def _encoded(encoder: Encoder, sentences: Sequence[Words], layers: list[int]) -> VectorCache:
    """Return the cache, once it holds these layers. The layers above them are not computed."""
    vectors = VectorCache(encoder.card)
    shards = vectors.missing_shards(sentences, layers)
    for done, shard in enumerate(shards, 1):
        vectors.store(shard, encode_up_to(encoder, shard, max(layers)), layers)
        print(f"Encoded {done / len(shards):.0%}", file=sys.stderr, flush=True)
    return vectors


def _parsed(
    parser: ReferenceParser, sentences: Sequence[Words], vectors: VectorCache
) -> list[Graph]:
    layers = [vectors.layer(layer, sentences) for layer in parser.wiring.layers]
    inputs = [np.concatenate(rows, axis=1) for rows in zip(*layers, strict=True)]
    return parser.parse_inputs(sentences, inputs)


def main(arguments: Sequence[str] | None = None) -> None:
    options = argparse.ArgumentParser(description="Measure how far the parsers flatter the probes.")
    options.add_argument("--only", choices=_PARSERS, help="measure one of the two parsers")
    only = options.parse_args(arguments).only
    try:
        for which in [_PARSERS[only]] if only else _PARSERS.values():
            text = json.dumps(measure(which), indent=1)
            write_whole(record_file(which), text + "\n")
            print(text)
    except ProbingError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
