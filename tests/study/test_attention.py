"""A study of attention, through the public names."""

import shutil

import numpy as np
import pytest

import probing
from probing.encoders.attention import attention_of
from probing.errors import ProbingError
from probing.findings.heads import head_findings
from probing.findings.structural import structural_samples
from probing.findings.summary import summarise
from probing.server.archive import pack, unpack
from probing.structural.heads import Direction
from probing.study.intervals import with_intervals
from probing.study.settings import Settings
from tests.support import TINY_BERT, toy_graphs

pytestmark = pytest.mark.slow

GRAPHS = toy_graphs(1000)
ASKED = {"probes": ["attention"], "preset": "full", "workers": 1, "progress": False}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("attention") / "study"
    return probing.run_study(GRAPHS, folder, model=TINY_BERT, **ASKED)


def uuas_of(results):
    rows = results.query("measure == 'uuas' and variant == 'attention' and setting == ''")
    return rows["value"].item()


def test_each_heads_accuracy_is_what_plain_counting_gives(study, tiny_encoder):
    found = head_findings(study.results)["det"]
    size = study.probe_sentences("attention")
    test = [GRAPHS[int(place)] for place in study.sentence_scores("attention", 2, size)["sentence"]]
    hits = []
    for place, attention in attention_of(tiny_encoder, [graph.words for graph in test]):
        guessed = (attention - np.eye(attention.shape[-1])).argmax(axis=-1)
        for head, dependent, label in test[place].edges:
            if label == "det":
                upward, downward = guessed[..., dependent] == head, guessed[..., head] == dependent
                hits.append(np.where(found.directions == Direction.TO_HEAD, upward, downward))

    assert found.arcs == len(hits)
    np.testing.assert_allclose(found.grid, np.mean(hits, axis=0), atol=1e-5)


def test_the_best_heads_row_has_the_findings_interval(study):
    findings = head_findings(study.results)
    table = with_intervals(study.results, study.sentence_scores)
    best = table.query("measure == 'head_accuracy' and setting == '' and control == ''")
    row = best[best["group"] == "all"].iloc[0]

    assert next(iter(findings)) == "all"
    found = findings["all"]
    assert row["layer"] == found.best.layer
    expected = pytest.approx([found.accuracy, found.low, found.high], abs=1e-5)
    assert [row["value"], row["low"], row["high"]] == expected


def test_evaluating_and_comparing_give_the_studys_own_score(study):
    with pytest.warns(UserWarning, match="trained on them|own corpus"):
        evaluated = probing.evaluate(study, GRAPHS, progress=False)

    assert uuas_of(evaluated) == uuas_of(study.results)
    compared = probing.compare_studies(study, study).query("variant == 'attention'")
    assert compared["difference"].tolist() == [0]


def test_an_archive_keeps_the_heads(study):
    copy = unpack(pack(study))

    assert copy.results["value"].equals(study.results["value"])
    assert not list(copy.damaged_files())


def test_a_lost_probe_is_fitted_again_to_the_same_rows(study, tmp_path):
    folder = shutil.copytree(study.folder, tmp_path / "study")
    shutil.rmtree(folder / "probes")
    with pytest.warns(UserWarning, match="Restoring"):
        again = probing.run_study(GRAPHS, folder, model=TINY_BERT, **ASKED)

    assert again.results.equals(study.results)
    assert not list(again.damaged_files())


def test_a_model_without_attention_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(ProbingError, match="no attention to read in"):
        probing.run_study(GRAPHS, tmp_path / "study", model=f"embeddings:{TINY_BERT}", **ASKED)

    assert not (tmp_path / "study").exists()


def test_the_presets_leave_attention_out():
    assert not Settings(preset="full").wants("attention")
    assert Settings(probes=("attention",)).wants("attention")


def test_the_summary_names_no_best_layer_for_attention(study):
    summary = summarise(study)

    assert [table.index.name for table in summary.tables] == ["relation"]
    assert f"UUAS {uuas_of(study.results):.3f} [" in summary.notes[0]
    assert "test sentences, from all layers together" in summary.notes[0]
    assert structural_samples(study, ()) == []
