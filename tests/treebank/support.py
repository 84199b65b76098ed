"""A small corpus in split files, and a study that was fitted on a sample of it."""

from dataclasses import replace

import pytest

import probing
from probing.corpus.conll import write_conllu
from probing.corpus.graph import Graph
from probing.treebank.uploads import uploaded_bank
from tests.support import TINY_BERT, toy_graphs

SAMPLE = 20
_TOYS = list({graph.words: graph for graph in toy_graphs(80)}.values())
# Within the limit on words, and over the model's on pieces.
TOO_MANY_PIECES = [Graph.from_heads([f"{n}" + "q!z?" * 9] * 20, range(20)) for n in range(8)]
TRAIN = [*TOO_MANY_PIECES, *_TOYS[:42]]
TEST = [replace(graph, id="copy") for graph in TRAIN[8:18]] + _TOYS[42:52]


def conllu(graphs):
    return "".join(map(write_conllu, graphs))


def bank_of(content, name="mine.conllu"):
    text = content if isinstance(content, str) else conllu(content)
    return uploaded_bank(name, text.encode())


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    """The only study of the user's. Its corpus has no dev file."""
    home = tmp_path_factory.getbasetemp() / "bank-studies"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_STUDIES", str(home))
        if not home.exists():
            (corpus := tmp_path_factory.mktemp("toys")).joinpath("train.conllu").write_text(
                conllu(TRAIN)
            )
            (corpus / "test.conllu").write_text(conllu(TEST))
            options = {"model": TINY_BERT, "probes": "paper", "sentences": SAMPLE, "workers": 1}
            with pytest.warns(UserWarning, match="(?i)skipped"):
                probing.run_study(corpus, home / "sampled", **options)
        yield probing.open_study("sampled")
