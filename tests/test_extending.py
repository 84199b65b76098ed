"""A formalism and a probe reader that only this file knows, by docs/architecture.md's recipes."""

import random
from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import probing
from probing import formalisms
from probing.corpus.amr import write_penman
from probing.corpus.conll import write_conllu
from probing.corpus.formats import NOTATIONS, Notation, read_graphs
from probing.corpus.graph import Edge, Graph, Node
from probing.corpus.reading import Reading
from probing.figures.results import result_figure
from probing.findings.structural import Probes, scores_by_layer
from probing.findings.summary import summarise
from probing.folders import APP_ROOT
from probing.measures import share
from probing.server.archive import pack, unpack
from probing.structural import readers, scores
from probing.structural.probe import Probe
from probing.structural.reader import LinearReader
from probing.structural.structures import Links
from tests.amr_support import WANTS, read_one
from tests.support import TINY_BERT

pytestmark = pytest.mark.slow


def ring(words, line=0):
    nodes = tuple(Node(word, (place,)) for place, word in enumerate(words))
    edges = tuple(Edge(place, (place + 1) % len(words), "next") for place in range(len(words)))
    return Graph(tuple(words), nodes, edges, 0, "ring", line=line)


def read_rings(text):
    lines = enumerate(text.splitlines(), start=1)
    return Reading("ring", [ring(line.split()[1:], number) for number, line in lines if line])


RING = formalisms.Formalism(
    "ring",
    "rings of words",
    (
        Notation(
            "ring", "Ring notation", ("ring",), lambda line: line.startswith("RING "), read_rings,
            lambda graph: f"RING {' '.join(graph.words)}\n",
        ),
    ),
)  # fmt: skip
EXACT = share("exact", "Exact", "The share of sentences with no wrong edge.", "whole", "one")


class CheckedLinks(Links):
    def compare(self, reference):
        counts = super().compare(reference)
        whole = counts["found"] == reference.length - 1
        return counts | {"whole": whole, "one": np.ones(len(whole))}


class Unfitted(LinearReader):
    name = "unfitted"
    title = "Unfitted probe"
    description = "reads the vectors as they are."
    measures = EXACT, scores.UUAS

    def fit(self, data, seed):
        return Probe.linear(np.eye(len(data.scale), dtype=np.float16), data.scale.numpy())

    def read(self, probe, reading, kept):
        return CheckedLinks(reading, kept)


@pytest.fixture
def extended(tmp_path, monkeypatch):
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path / "studies"))
    formalisms.register(RING)
    readers.register(Unfitted())
    yield
    del formalisms.FORMALISMS["ring"], NOTATIONS["ring"], readers.READERS["unfitted"]


def sentences(count):
    rng, words = random.Random(0), ["owl", "cat", "dog", "king", "sees", "finds", "old", "small"]
    return [rng.sample(words, 6) for _ in range(count)]


def test_both_go_through_a_study_its_table_a_figure_and_an_archive(extended, tmp_path):
    (tmp_path / "words.txt").write_text("".join(f"RING {' '.join(s)}\n" for s in sentences(40)))
    # On a circle, each word is nearest to its two neighbours in the ring.
    angles = np.arange(6) * np.pi / 3
    vectors = [np.stack([np.cos(angles), np.sin(angles)], axis=1)] * 40
    study = probing.run_study(
        tmp_path / "words.txt", tmp_path / "rings", vectors=vectors, workers=1, progress=False,
        probes=("unfitted", "paper", "diagnostics", "mig", "mil"), recipes=("relative", "paper"),
    )  # fmt: skip
    assert set(study.results["graph"]) == {"ring"}
    assert study.select("exact", variant="unfitted")["value"].item() == 1
    for measure, variant in (("uuas", "unfitted"), ("uuas_ceiling", "")):
        assert study.select(measure, variant=variant)["value"].item() == pytest.approx(5 / 6, 1e-4)
    assert study.select("recall", variant="unfitted", group="relation=next")["value"].item() > 0.8
    assert set(study.select("mil", group="next")["variant"]) == {"relative", "paper"}
    assert summarise(study).tables[0]["Exact unfitted"]["0"] == 1

    figure = result_figure(scores_by_layer(study, [study], Probes(32, "unfitted"), "exact").chart)
    assert (figure.layout.yaxis.title.text, set(figure.data[-1].y)) == ("Exact (%)", {100})
    for name in ("structural_probe", "birds_eye", "worms_eye", "reliability"):
        page = AppTest.from_file(str(APP_ROOT / "pages" / f"{name}.py"), default_timeout=120)
        page.query_params.update(study="rings", variant="unfitted")
        assert not page.run().exception
        assert any("rings of words" in caption.value for caption in page.caption)

    opened = unpack(pack(study))
    assert opened.stored_rows.equals(study.stored_rows)
    result = probing.probe_sentence(
        "RING a b c d e f", study=opened, variant="unfitted", vectors=vectors[0]
    )
    assert result.uuas == 5 / 6 and "Given graph" in result.tree_svg()
    saved = {path.name: path for path in result.save(tmp_path / "out", "ring,conllu")}
    assert list(saved) == ["reference.ring"]
    assert read_graphs(saved["reference.ring"].read_text()).graphs == [ring("abcdef", 1)]


def test_an_unknown_formalism_is_refused(tmp_path):
    graphs = list(map(ring, sentences(12)))
    with pytest.raises(probing.ProbingError, match=r"'ring'.*dependency, amr"):
        probing.run_study(graphs, tmp_path / "study", model=TINY_BERT)
    with pytest.raises(probing.ProbingError, match="'ring'"):
        probing.probe_sentence(graphs[0])


def test_a_head_outside_the_sentence_is_refused():
    with pytest.raises(probing.ProbingError, match="heads from 1 to 3"):
        Graph.from_heads("abc", [0, 1, 7])


@pytest.mark.parametrize("heads", [[0, 1, 0], [0, 3, 2]])
def test_a_graph_in_pieces_is_refused(heads, tmp_path):
    graph = Graph.from_heads("abc", heads)
    for use in (
        probing.probe_sentence,
        write_conllu,
        lambda graph: probing.run_study([graph] * 12, tmp_path / "study", model=TINY_BERT),
    ):
        with pytest.raises(probing.ProbingError, match=r"no path joins 'a' to|no node 6"):
            use(graph)


def test_a_notation_refuses_a_graph_that_it_cannot_hold():
    for write, graph in (
        (write_conllu, read_one(WANTS)),
        (write_conllu, replace(ring("abc"), kind="dependency")),
        (write_penman, Graph.from_heads("ab", [0, 1])),
    ):
        with pytest.raises(probing.ProbingError, match="its own notation"):
            write(graph)
