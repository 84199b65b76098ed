"""What the tasks of mutual information store, on the tiny BERT."""

from dataclasses import replace

import numpy as np
import pytest

from probing.birdseye import contrastive
from probing.corpus.graph import Graph
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.study.samples import Sample
from probing.study.settings import Settings
from probing.study.tasks.information import EstimateInformation
from probing.study.tasks.preparing import Walk
from probing.study.tasks.workbench import Workbench
from tests.release.make_fixtures import toy_amrs
from tests.study.support import Recorder, run
from tests.support import toy_graphs

pytestmark = pytest.mark.slow

MIG = Settings(probes=("mig",), layers=(1,), mi_sentences=120)


@pytest.fixture
def fits(monkeypatch):
    made, fit = [], contrastive._fit
    monkeypatch.setattr(contrastive, "_fit", lambda *given: made.append(1) or fit(*given))
    return made


def test_shares_come_from_the_mig_critics_at_no_cost(lab, tmp_path, fits):
    study = run(lab.corpus, tmp_path / "study", replace(MIG, tags=("VERB", "UH")))
    assert len(fits) == len(study.select("mi", control=None)) == 6
    shares = study.select("mig_share", group=None).set_index("group")
    assert {"", "IN", "det", "VERB", "arc_length=1", "arc_length=6+"} < set(shares.index)
    own, upper = (study.select("word_mi", group="det", control=c) for c in ("", "upper-bound"))
    expected = own["value"].item() / upper["value"].item()
    assert shares["value"]["det"] == pytest.approx(expected, abs=1e-5)
    assert np.isnan(shares["value"]["UH"]) and "undefined" in shares["flag"]["UH"]
    assert "too rare" in shares["flag"]["NNP"] and "too rare" not in shares["flag"][""]
    assert len(study.select("mig_share", group=None, control="tag-window")) == len(shares)


def test_a_stored_critic_is_fitted_again_only_on_request(lab, tmp_path, fits):
    first = run(lab.corpus, tmp_path / "study", MIG).select("mig_share", group="det")
    more = replace(MIG, tags=("VERB",))
    assert run(lab.corpus, tmp_path / "study", more).select("mig_share", group="VERB").empty
    assert len(fits) == 6
    study = run(lab.corpus, tmp_path / "study", replace(more, probes=("mig_share",)))
    assert len(study.select("mig_share", group="VERB")) == 1
    assert study.select("mig_share", group="det")["value"].item() == first["value"].item()


def test_the_wrong_graph_runs_only_at_the_control_layers(lab, tmp_path):
    settings = replace(MIG, layers=(0, 1, 2), control_layers=(2,), mi_sentences=40)
    study = run(lab.corpus, tmp_path / "study", settings)
    assert study.select("mi")["layer"].tolist() == [0, 1, 2]
    assert study.select("mi", control="wrong-graph")["layer"].tolist() == [2]
    with pytest.raises(ProbingError, match="layer 2, which --layers leaves out"):
        run(lab.corpus, tmp_path / "study", replace(settings, layers=(1,)))


def test_fits_on_a_large_sample_share_one_layer_and_stay_in_a_stack(tmp_path):
    bench = Workbench(tuple(toy_graphs(6)), ModelCard("m", "r", 2, 768), 0, tmp_path, "cpu")

    def batches(words):
        sample = Sample((words,))
        bench.keep("anchors", sample.key, lambda: words, room=16)
        return [EstimateInformation(sample, "paper", 0, layer).batch(bench) for layer in (0, 1)]

    (first, room), (second, _) = batches(20_000)
    assert (first == second, room) == (True, 10)
    (first, room), (second, _) = batches(190_000)
    assert (first == second, room) == (False, 10)
    assert batches(1_000_000)[0][1] == 1


def test_the_authors_bounds_add_no_noise_and_are_as_wide_as_the_model(tmp_path):
    bench = Workbench(tuple(toy_graphs(6)), ModelCard("m", "r", 1, 40), 0, tmp_path, "cpu")
    task = EstimateInformation(Sample(tuple(range(6))), "paper", 0, control="upper-bound")
    Walk(tuple(bench.embedded_graphs(task.embedded))).run(bench)
    upper, lower = task.fit(bench), replace(task, control="lower-bound").fit(bench)
    assert not upper.x.is_random and np.array_equal(upper.x.values, upper.z.values)
    assert lower.x.is_random and lower.x.values.shape == (len(upper.z.values), 40)


def test_an_amr_is_also_measured_with_its_nodes_named_by_position(tmp_path):
    (tmp_path / "bank.amr").write_text(toy_amrs(30))
    settings = Settings(probes=("reliability",), layers=(1,), recipes=("paper",))
    study = run(tmp_path / "bank.amr", tmp_path / "study", settings, reporter=(told := Recorder()))
    own, renamed = (
        study.select("mi", setting=setting, control=None).set_index("control")["value"]
        for setting in ("", "names=position")
    )
    assert set(own.index) == set(renamed.index) >= {"", "position", "upper-bound", "lower-bound"}
    assert "DeepWalk: 4 graphs" in told.planned.steps, "two shapes, each under two namings"


def test_a_recipe_with_too_few_words_to_read_is_left_out_by_name(tmp_path):
    graphs = [Graph.from_heads([f"w{n}", *"!?!?"], [0, 1, 1, 1, 1]) for n in range(30)]
    told, settings = Recorder(), replace(MIG, recipes=("paper", "relative"))
    study = run(graphs, tmp_path / "study", settings, reporter=told)
    assert set(study.results["variant"]) == {"relative"}
    assert any("under recipe “As published”" in notice for notice in told.notices)


def test_settings_come_back_from_their_command():
    asked = Settings("full", 3, ("mig",), (0, 2), 50, 20, ("paper",), 4, (2,), ("A B",), ("x+y",))
    assert (
        Settings.from_command(f"probing study 'a b' --model m {asked.as_flags()} --parse") == asked
    )
