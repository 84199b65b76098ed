"""What only this file knows, added from outside by the recipes of docs/architecture.md."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

import probing
from probing import formalisms, measures
from probing.corpus.amr import write_penman
from probing.corpus.conll import write_conllu
from probing.corpus.formats import NOTATIONS, Notation, read_graphs
from probing.corpus.graph import Edge, Graph, Node
from probing.corpus.reading import Reading
from probing.encoders.inputs import Input
from probing.exports.report import Report
from probing.figures.results import result_figure
from probing.findings import catalogue
from probing.findings.exhibit import Chart, Exhibit, Point, Series
from probing.findings.structural import Probes, scores_by_layer
from probing.findings.summary import summarise
from probing.folders import APP_ROOT
from probing.server.archive import pack, unpack
from probing.structural import readers, scores
from probing.structural.probe import Probe
from probing.structural.reader import LinearReader, Observation, Reader
from probing.structural.structures import Links
from probing.study.intervals import with_intervals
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


class CheckedLinks(Links):
    def compare(self, reference):
        counts = super().compare(reference)
        whole = counts["found"] == reference.length - 1
        return counts | {"whole": whole, "one": np.ones(len(whole))}


class Unfitted(LinearReader):
    name = "unfitted"
    title = "Unfitted probe"
    description = "reads the vectors as they are."

    def __init__(self, exact):
        self.measures = exact, scores.UUAS

    def fit(self, data, seed):
        return Probe.linear(np.eye(len(data.scale), dtype=np.float16), data.scale.numpy())

    def read(self, probe, reading, kept):
        return CheckedLinks(reading, kept)


def cosines(encoder, sentences):
    for place, vectors in enumerate(encoder.encode(sentences)):
        units = vectors[-1] / np.linalg.norm(vectors[-1], axis=1, keepdims=True)
        yield place, units @ units.T


def why_no_cosines(encoder):
    return "One dimension has no angles." if encoder.card.width == 1 else None


class Angles(Reader):
    """A reader with an input of its own, and nothing to fit."""

    name = "angles"
    title = "Smallest angles"
    description = "links the words whose vectors point the same way."
    needs = Input("cosines", cosines, why_no_cosines, word_axes=(0, 1))
    in_presets = False

    def __init__(self, exact):
        self.measures = scores.UUAS, exact

    def fit(self, data, seed):
        assert {array.shape for array in data.inputs} == {(6, 6)}
        return Probe({})

    def apply(self, probe, inputs):
        return 1 - inputs

    def read(self, probe, reading, kept):
        return CheckedLinks(reading, kept)

    def survey(self):
        return AcutePairs()


class AcutePairs:
    def __init__(self):
        self.acute = []

    def add(self, split, graph, inputs):
        if split == "test":
            self.acute += (inputs[np.triu_indices(len(inputs), 1)] > 0).tolist()

    def observations(self):
        yield Observation(measures.MEASURES["word_pairs"], len(self.acute))
        yield Observation(measures.MEASURES["acute"], np.mean(self.acute))


def acute_pairs(study):
    rows = study.select("acute")
    if rows.empty:
        return None
    series = Series("acute", study.model.name, [Point("all", rows["value"].item())])
    return Exhibit(Chart("bars", [series], "Pairs", "Acute (%)", percent=True), rows=rows)


@pytest.fixture
def extended(tmp_path, monkeypatch):
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path / "studies"))
    lists = formalisms.FORMALISMS, NOTATIONS, readers.READERS, measures.MEASURES, catalogue.CHARTS
    before = [set(listed) for listed in lists]
    exact = measures.share("exact", "Exact", "Exact trees have no wrong edge.", "whole", "one")
    measures.count("word_pairs", "Pairs", "This counts the pairs of words.")
    measures.register(
        measures.Measure(
            "acute", "Acute", "These pairs meet at an acute angle.", is_share=True,
            uncertainty=measures.Uncertainty.ITEMS, count="word_pairs",
        )
    )  # fmt: skip
    formalisms.register(RING)
    readers.register(Unfitted(exact))
    readers.register(Angles(exact))
    catalogue.register(
        catalogue.ListedChart("acute", "structural_probe", "Pairs at an acute angle", acute_pairs)
    )
    yield
    for listed, names in zip(lists, before, strict=True):
        for name in set(listed) - names:
            del listed[name]


def sentences(count):
    rng, words = random.Random(0), ["owl", "cat", "dog", "king", "sees", "finds", "old", "small"]
    return [rng.sample(words, 6) for _ in range(count)]


def test_a_reader_of_a_new_input_a_measure_and_a_chart_reach_a_study_a_page_and_a_report(
    extended, tmp_path
):
    chains = [Graph.from_heads(words, range(6)) for words in sentences(40)]
    # The words fan out by 40 degrees each, so 5 + 4 of the 15 pairs meet at an acute angle.
    angles = np.radians(np.arange(6) * 40)
    vectors = [np.stack([np.cos(angles), np.sin(angles)], axis=1)] * 40
    asked = {"probes": ("angles", "unfitted"), "workers": 1, "progress": False}
    study = probing.run_study(chains, tmp_path / "studies" / "fans", vectors=vectors, **asked)
    assert study.select("exact", variant="angles")["value"].item() == 1
    assert not list(study.damaged_files())
    rows = with_intervals(study.results, study.sentence_scores).set_index("measure")
    # Wilson's interval of 36 in 60.
    assert rows.loc["acute", ["value", "low", "high"]].tolist() == pytest.approx(
        [0.6, 0.4737, 0.7143], abs=1e-4
    )

    result = probing.probe_sentence(chains[0], study=study, variant="angles", vectors=vectors[0])
    assert result.uuas == 1

    page = AppTest.from_file(str(APP_ROOT / "pages" / "structural_probe.py"), default_timeout=120)
    page.query_params.update(study="fans", variant="unfitted", score="Exact")
    assert not page.run().exception
    assert page.header[-1].value == "Pairs at an acute angle"
    charts = [json.loads(chart.proto.spec) for chart in page.get("plotly_chart")]
    assert charts[0]["layout"]["yaxis"]["title"]["text"] == "Exact (%)"

    report = Report(study)
    assert report.figure("acute").table.data["Acute (%)"].tolist() == pytest.approx([60])
    assert "exact-unfitted" in report.figures

    with pytest.raises(probing.ProbingError, match="One dimension has no angles"):
        probing.run_study(chains, tmp_path / "flat", vectors=[angles[:, None]] * 40, **asked)


def test_a_formalism_and_a_reader_go_through_a_study_its_table_a_figure_and_an_archive(
    extended, tmp_path
):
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
    assert summarise(study).tables[0]["Exact (Unfitted probe)"]["0"] == 1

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
