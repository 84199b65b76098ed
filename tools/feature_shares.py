"""Count which parts of speech have which features: python -m tools.feature_shares

English is counted in EWT, and the other languages in Parallel UD, on the training sentences alone.
"""

import json

from probing.corpus.graph import Graph
from probing.corpus.language import ENGLISH
from probing.corpus.named import PUD, parts_of
from probing.sentence.carriers import SHARES_FILE, shares_in
from probing.storage import write_whole
from probing.study.source import load_corpus


def training_graphs(name: str) -> list[Graph]:
    corpus = load_corpus(name)
    pairs = zip(corpus.graphs, corpus.splits, strict=True)
    return [graph for graph, split in pairs if split == "train"]


if __name__ == "__main__":
    corpora = parts_of(PUD) | {ENGLISH: "ud-ewt"}
    shares = {language.code: shares_in(training_graphs(name)) for language, name in corpora.items()}
    write_whole(SHARES_FILE, json.dumps(shares, separators=(",", ":")).encode() + b"\n")
    print(SHARES_FILE)
