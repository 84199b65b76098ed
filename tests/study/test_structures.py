"""Phrase trees and the user's own graphs, from a file to a study, its findings and a sentence."""

import json
import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

import probing
from probing import Graph
from probing.corpus.brackets import write_brackets
from probing.corpus.newick import write_newick
from probing.findings import structural
from probing.findings.diagnostics import control_task
from probing.findings.recall import recall_by
from probing.findings.summary import headlines
from probing.findings.verdict import verdict
from probing.server.archive import pack, unpack
from tests.study.support import command
from tests.support import exact_embedding

pytestmark = pytest.mark.slow

__all__ = ["command"]


def phrase_tree(rng):
    def phrase(depth):
        if depth == 0 or (depth < 3 and rng.random() < 0.4):
            return f"(NN w{rng.randrange(999)})"
        parts = [phrase(depth - 1) for _ in range(rng.choice([2, 2, 3]))]
        return f"({rng.choice(['NP', 'VP'])} {' '.join(parts)})"

    return Graph.from_brackets(phrase(3))


def exact(graphs):
    """Layer 1 holds each tree exactly, and layer 0 is noise."""
    rng = np.random.default_rng(0)
    points = [exact_embedding(graph, 48)[: len(graph.words)] for graph in graphs]
    return [np.stack([rng.normal(size=each.shape), each]) for each in points]


def study_of(path, out, graphs=None, **settings):
    vectors = exact(graphs or probing.read_corpus(path))
    options = {"probes": ["near"], "workers": 1, "progress": False} | settings
    return probing.run_study(path, out, model="exact", vectors=vectors, **options)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A file for each article, and no splits."""
    rng, folder = random.Random(0), tmp_path_factory.mktemp("articles")
    for number in range(3):
        trees = (phrase_tree(rng) for _ in range(110))
        (folder / f"{number}.mrg").write_text("".join(map(write_brackets, trees)))
    return folder


@pytest.fixture(scope="module")
def phrases(folder, tmp_path_factory):
    return study_of(folder, tmp_path_factory.mktemp("studies") / "phrases")


def test_exact_vectors_give_every_phrase_and_noise_does_not(phrases):
    scores = phrases.select("bracket_f1", variant="near").set_index("layer")["value"]
    chains = phrases.select("bracket_f1", model=None).dropna(subset="value")["model"]

    assert scores[1] > 0.9 > 0.6 > scores[0]
    assert phrases.best_layer("near") == 1
    assert {"right-branching", "left-branching"} < set(chains)
    assert set(phrases.results["graph"]) == {"constituency"}
    assert "uuas" not in set(phrases.results["measure"])


def test_the_findings_name_the_measure_and_its_baselines(phrases):
    probes = structural.Probes(phrases.probe_sentences("near"), "near", phrases.corpus.formalism)

    exhibit = structural.scores_by_layer(phrases, (), probes, "bracket_f1")

    assert [s.name for s in exhibit.chart.series[1:]] == ["Right-branching", "Left-branching"]
    assert (headlines(phrases)[0].title, headlines(phrases)[0].baseline) == (
        "Bracket F1 (Near-pairs probe)",
        "Right-branching",
    )
    twin = probing.open_study(phrases.folder)
    twin.model = replace(twin.model, revision="other weights")
    assert "Bracket F1" in verdict(phrases, twin).evidence


def test_phrases_have_a_control_task_and_recall_by_label_and_length(folder, tmp_path):
    study = study_of(folder, tmp_path / "checked", probes=["near", "diagnostics"], layers=[1])
    probes = structural.Probes(study.probe_sentences("near"), "near", study.corpus.formalism)

    real, arbitrary, branching = control_task(study, probes, "bracket_f1").chart.series
    assert real.points[0].value > 0.9 > 0.5 > arbitrary.points[0].value > 0
    assert branching.name == "Right-branching on arbitrary trees"
    own, expected, _ = recall_by(study, probes, "phrase_label").chart.series
    assert {point.x.split()[0] for point in own.points} == {"NP", "VP"}
    assert min(point.value for point in (*own.points, *expected.points)) > 0.85
    own, right = recall_by(study, probes, "phrase_length").chart.series
    assert own.points[0].value > 0.9 > 0.5 > right.points[0].value


def test_an_archive_holds_the_whole_study(phrases):
    opened = unpack(pack(phrases))

    assert opened.stored_rows.equals(phrases.stored_rows)
    assert not list(opened.damaged_files())


def test_a_sentence_scores_as_it_did_in_its_study(phrases, folder):
    graphs, size = probing.read_corpus(folder), phrases.probe_sentences("near")
    vectors, stored = exact(graphs), phrases.sentence_scores("near", 0, size)

    for place, found, both in zip(
        stored["sentence"].astype(int), stored["found"], stored["edges"], strict=True
    ):
        given = vectors[place].astype(np.float16)
        result = probing.probe_sentence(graphs[place], study=phrases, vectors=given, layer=0)
        assert result.bracket_f1 == (pytest.approx(found / both) if both else None)


def test_a_phrase_tree_is_exported_and_read_back(phrases, tmp_path):
    tree = Graph.from_brackets("(S (NP (DT 50%) (NN <b>)) (VP (VB a_b) (NP (JJ x) (NN y))) (. .))")
    result = probing.probe_sentence(tree, study=phrases, vectors=exact([tree])[0], language="en")

    result.save(tmp_path, "mrg,tex,svg")

    record = result.to_dict()
    assert record["reference_spans"] == record["probe_spans"] == [[0, 1], [2, 4], [3, 4]]
    assert Graph.from_brackets((tmp_path / "reference.mrg").read_text()) == tree
    probed = Graph.from_brackets((tmp_path / "probe.mrg").read_text())
    assert (probed.origin, probed.distances().tolist()) == ("probe", tree.distances().tolist())
    assert r"[{50\%}]" in (tmp_path / "tree.tex").read_text()
    assert "&lt;b&gt;" in (tmp_path / "tree.svg").read_text()


@pytest.mark.filterwarnings("ignore:Restoring")
@pytest.mark.parametrize(
    "lost", ["probes/*/near-1*", "probes/*/depth-0*", "scores/*/left-*", "results.csv"]
)
def test_a_rerun_restores_what_is_lost(phrases, folder, tmp_path, lost):
    copy = shutil.copytree(phrases.folder, tmp_path / "copy")
    [file] = copy.glob(lost)
    file.unlink()

    restored = study_of(folder, copy)

    assert file.exists()
    assert restored.stored_rows.equals(phrases.stored_rows)


def test_unordered_leaves_are_scored_as_sets(folder, tmp_path):
    trees = [
        tree for tree in probing.read_corpus(folder) if len(set(tree.words)) == len(tree.words)
    ]
    (tmp_path / "families.nwk").write_text("".join(map(write_newick, trees)))

    study = study_of(tmp_path / "families.nwk", tmp_path / "study", layers=[1])

    assert study.corpus.graph == "hierarchy"
    assert study.select("bracket_f1")["value"].item() > 0.9


def test_json_lines_make_a_study_of_things_that_are_no_words(tmp_path):
    rng = random.Random(0)
    rows = [
        {
            "words": [f"{n}.{i}" for i in range(8)],
            "edges": [[rng.randrange(i), i] for i in range(1, 8)],
        }
        for n in range(120)
    ]
    (tmp_path / "own.jsonl").write_text("\n".join(map(json.dumps, rows)))

    study = study_of(tmp_path / "own.jsonl", tmp_path / "study", layers=[1])

    assert (study.corpus.graph, study.select("uuas")["value"].item()) == ("custom", 1)


def test_check_takes_a_folder_and_locates_what_it_skips(command, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    with (copy / "1.mrg").open("a") as file:
        file.write("( (NP (NN owl)\n")

    summary = json.loads(command("check", copy, "--json").out)

    assert (summary["graph"], summary["format"], summary["sentences"]) == (
        "constituency",
        "brackets",
        330,
    )
    assert [(each["file"], each["line"]) for each in summary["skipped"]] == [("1.mrg", 111)]
