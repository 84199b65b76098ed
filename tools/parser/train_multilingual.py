"""Train the multilingual parser and its splitters on Parallel UD, and score each language.

python -m tools.parser.train_multilingual --out assets/parser/multilingual
"""

import argparse
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from probing.annotate.parser.reference import ReferenceParser
from probing.annotate.parser.shipped import LANGUAGES_FILE, MULTILINGUAL
from probing.annotate.parser.splitter import Splitter, load_splitters, save_splitters
from probing.annotate.parser.text import identify_typed, split_sentences
from probing.annotate.parser.tokens import Token, text_of, tokens_of_block, tokens_of_words
from probing.annotate.parser.wiring import Wiring
from probing.corpus.conll import Block, read_blocks, read_conll
from probing.corpus.graph import Graph
from probing.corpus.language import ENGLISH, MANY, Language
from probing.corpus.named import NAMED_CORPORA, PUD, fetch_files, parts_of
from probing.corpus.reading import read_text
from probing.encoders.loading import load_encoder
from probing.encoders.protocol import Encoder
from probing.errors import ProbingError
from probing.storage import write_whole
from tools.parser.fit import Schedule
from tools.parser.fit_splitter import fit_splitter
from tools.parser.scores import as_written, opens_paragraph, score_trees
from tools.parser.train import fit_on, parsed, report

_STEPS = "fit", "split", "score"
_SCORED = "dev", "test"
_SCHEDULE = Schedule(epochs=12)


class Annotated(NamedTuple):
    graph: Graph
    tokens: list[Token]
    opens_paragraph: bool


Treebank = dict[str, list[Annotated]]  # by split


def read_treebank(name: str) -> Treebank:
    """Read a named corpus of one file, split as its studies split it."""
    ((_, file),) = fetch_files(name)
    text = read_text(file)
    blocks = [block for block in read_blocks(text) if isinstance(block, Block)]
    splits = [
        split for split, start, stop in NAMED_CORPORA[name].ranges for _ in range(start, stop)
    ]
    treebank: Treebank = {split: [] for split in splits}
    previous = None
    for graph, block, split in zip(read_conll(text).graphs, blocks, splits, strict=True):
        opens = split != previous or opens_paragraph(block)
        treebank[split].append(Annotated(graph, tokens_of_block(block), opens))
        previous = split
    return treebank


def evaluate(
    parser: ReferenceParser,
    encoder: Encoder,
    gold: Sequence[Annotated],
    language: Language,
    splitters: Mapping[Language, Splitter],
) -> dict[str, dict[str, float]]:
    """Score the parser, once given the words and once given only the text and its language."""
    text = ""
    for sentence in gold:
        if sentence.opens_paragraph:
            text += "\n\n"
        text += text_of(sentence.tokens)
    found = [words for words, _ in split_sentences(text, language, splitters=splitters)]
    graphs = [one.graph for one in gold]
    trees = parsed(parser, [tuple(word.form for word in words) for words in found], encoder)
    raw = score_trees(
        [as_written(one.graph, one.tokens) for one in gold],
        list(map(as_written, trees, map(tokens_of_words, found))),
    )
    # Each sentence alone, as on the Sentence page.
    named = [identify_typed(text_of(one.tokens).split()) for one in gold]
    scores = {
        "gold_words": score_trees(graphs, parsed(parser, [g.words for g in graphs], encoder)),
        "raw_text": raw | {"language": named.count(language) / len(named)},
    }
    return {
        setting: {measure: round(value, 4) for measure, value in values.items()}
        for setting, values in scores.items()
    }


def _fit(treebanks: Mapping[Language, Treebank], encoder: Encoder) -> ReferenceParser:
    train, dev = (
        [one.graph for treebank in treebanks.values() for one in treebank[split]]
        for split in ("train", "dev")
    )
    files = [file for _, file in fetch_files(PUD)]
    parser = fit_on(train, dev, files, encoder, Wiring(encoder.card), _SCHEDULE)
    parser.language = MANY.code
    parser.training = {"command": MULTILINGUAL.command, "corpus": PUD} | parser.training
    return parser


def _score(treebanks: Mapping[Language, Treebank], encoder: Encoder, folder: Path) -> str:
    parser, splitters = ReferenceParser.load(folder), load_splitters(folder)
    rows = []
    for language, treebank in treebanks.items():
        scores = {s: evaluate(parser, encoder, treebank[s], language, splitters) for s in _SCORED}
        rows.append(f' "{language.code}": {json.dumps(scores)}')
        report(rows[-1])
    return "{\n" + ",\n".join(rows) + "\n}\n"


def main(arguments: Sequence[str] | None = None) -> None:
    options = argparse.ArgumentParser(description="Train the multilingual parser and score it.")
    options.add_argument("--out", type=Path, required=True, help="the parser's folder")
    options.add_argument("--only", choices=_STEPS, help="do one of the three steps")
    chosen = options.parse_args(arguments)
    steps = [chosen.only] if chosen.only else _STEPS
    try:
        treebanks = {language: read_treebank(name) for language, name in parts_of(PUD).items()}
        if "split" in steps:
            splitters = {
                language: fit_splitter([one.tokens for one in treebank["train"]])
                for language, treebank in treebanks.items()
                if language != ENGLISH  # it keeps its rules
            }
            save_splitters(splitters, chosen.out)
        encoder = load_encoder(MULTILINGUAL.card.name, MULTILINGUAL.card.revision)
        if "fit" in steps:
            _fit(treebanks, encoder).save(chosen.out)
        if "score" in steps:
            scores = _score(treebanks, encoder, chosen.out)
            write_whole(chosen.out / LANGUAGES_FILE, scores)
    except ProbingError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
