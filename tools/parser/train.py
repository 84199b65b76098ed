"""Train the reference parser on UD English EWT and score it.

python -m tools.parser.train --out assets/parser
"""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

import numpy as np

from probing.annotate.parser.reference import ReferenceParser, cached_inputs
from probing.annotate.parser.shipped import ENGLISH_ONLY
from probing.annotate.parser.text import split_text
from probing.annotate.parser.wiring import Wiring
from probing.corpus.conll import read_conll
from probing.corpus.graph import Graph
from probing.corpus.named import fetch_corpus
from probing.corpus.reading import read_text
from probing.encoders.checkpoint import DEFAULT_MODEL, DEFAULT_REVISION
from probing.encoders.loading import load_encoder
from probing.encoders.protocol import Encoder, Words
from probing.errors import ProbingError
from probing.storage import file_sha256
from tools.parser.fit import Schedule, Split, fit_parser
from tools.parser.scores import running_text, score_trees

_CORPUS = "ud-ewt"


def train_parser(
    files: Mapping[str, Path], encoder: Encoder, wiring: Wiring, schedule: Schedule
) -> ReferenceParser:
    """Fit on the file of `train` and choose the epoch on that of `dev`."""
    train, dev = (read_conll(read_text(files[name])).graphs for name in ("train", "dev"))
    return fit_on(train, dev, list(files.values()), encoder, wiring, schedule)


def fit_on(
    train: Sequence[Graph],
    dev: Sequence[Graph],
    files: Sequence[Path],
    encoder: Encoder,
    wiring: Wiring,
    schedule: Schedule,
) -> ReferenceParser:
    """Fit a parser on the graphs. `files` are those that they came from, and are only recorded."""
    inputs = _inputs([graph.words for graph in (*train, *dev)], encoder, wiring)
    splits = Split(train, inputs[: len(train)]), Split(dev, inputs[len(train) :])
    parser = fit_parser(wiring, *splits, schedule, report)
    parser.training |= {
        "files": {path.name: file_sha256(path) for path in files},
        "libraries": {name: version(name) for name in ("spacy", "thinc", "transformers")},
    }
    return parser


def evaluate(parser: ReferenceParser, file: Path, encoder: Encoder) -> dict[str, dict[str, float]]:
    """Score the parser on a CoNLL-U file, once given its words and once given only its text."""
    parser.check_model(encoder.card)
    conllu = read_text(file)
    gold = read_conll(conllu).graphs
    given = {
        "gold_words": [graph.words for graph in gold],
        "raw_text": split_text(running_text(conllu), limit=None),
    }
    scores = {}
    for setting, sentences in given.items():
        found = score_trees(gold, parsed(parser, sentences, encoder))
        scores[setting] = {measure: round(value, 4) for measure, value in found.items()}
    return scores


def parsed(parser: ReferenceParser, sentences: Sequence[Words], encoder: Encoder) -> list[Graph]:
    """Parse the sentences. One that is too long gets no tags or heads, which lowers the score."""
    usable = [words for words in sentences if not encoder.refusal(words)]
    trees = parser.parse_inputs(usable, _inputs(usable, encoder, parser.wiring))
    parsed = {tree.words: tree for tree in trees}
    return [parsed.get(tuple(words)) or Graph(tuple(words), (), (), 0) for words in sentences]


def _inputs(sentences: Sequence[Words], encoder: Encoder, wiring: Wiring) -> list[np.ndarray]:
    return list(
        cached_inputs(sentences, encoder, wiring, lambda share: report(f"Encoded {share:.0%}"))
    )


def report(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def main(arguments: Sequence[str] | None = None) -> None:
    options = argparse.ArgumentParser(description="Train the reference parser and score it.")
    options.add_argument("--out", type=Path, required=True, help="the parser's folder")
    options.add_argument("--only", choices=("fit", "score"), help="do one of the two steps")
    chosen = options.parse_args(arguments)
    try:
        files = fetch_corpus(_CORPUS)
        encoder = load_encoder(DEFAULT_MODEL, DEFAULT_REVISION)
        if chosen.only != "score":
            parser = train_parser(files, encoder, Wiring(encoder.card), Schedule())
            parser.training = {"command": ENGLISH_ONLY.command, "corpus": _CORPUS} | parser.training
            parser.save(chosen.out)
        if chosen.only != "fit":
            parser = ReferenceParser.load(chosen.out)
            parser.scores = {s: evaluate(parser, files[s], encoder) for s in ("dev", "test")}
            parser.save(chosen.out)
            print(json.dumps(parser.scores, indent=1))
    except ProbingError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
