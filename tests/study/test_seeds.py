"""Probes that are fitted from several seeds, and the interval that covers sentences and seeds."""

import io
import json
import math
import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import save
from scipy import stats

import probing
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.findings.verdict import question, verdict
from probing.server.archive import pack, unpack
from probing.study.compare import compare_studies
from probing.study.intervals import (
    as_seeds,
    pooled_difference,
    pooled_interval,
    score_difference,
    score_interval,
)
from probing.study.lineage import may_descend
from probing.study.refits import REFIT, REFIT_ON_DEV, fit_name
from probing.study.seeds import Side, fit_rows
from probing.study.settings import Settings
from probing.study.store import CorpusCard, Study, scores_file
from probing.study.table import Row
from probing.study.tasks.task import Outcome, Task
from probing.study.writer import writing
from tests.findings.made_studies import ample_dev, small_study, splits_of
from tests.study.support import ONE_PROBE, Recorder, contents, run
from tests.study.test_compare import scores
from tests.study.test_structures import phrase_tree, study_of
from tools.seed_coverage import CASES, SEED_NOISE, coverage

FOUND = np.random.default_rng(0).integers(3, 8, 60)


@pytest.fixture
def made(tmp_path):
    """`made(name, shifts)` is a study that finds FOUND plus a shift, by layer and then by seed."""

    def made(name, shifts, dev=None, seed=0, model=None):
        rows, files = [], {}
        for layer, by_seed in enumerate(shifts):
            for refit, shift in enumerate(by_seed):
                value = np.mean(FOUND + shift) / 10
                row = Row(100, "uuas", value, "paper", layer=layer, repeat=refit)
                on_dev = row._replace(value=dev[layer][refit] if dev else value)
                rows.append(row._replace(setting=REFIT if refit else ""))
                rows.append(on_dev._replace(setting=REFIT_ON_DEV if refit else "split=dev"))
                file = scores_file(100, fit_name("paper", refit), layer)
                files[file] = save(scores(FOUND + shift))
        rows.append(Row(100, "uuas", FOUND.mean() / 10, "paper", baseline="linear"))
        files[scores_file(100, "linear", 0)] = save(scores(FOUND))
        card = CorpusCard("toy", "dependency", "en", "ud", "toy", {}, 200, 1.0, 0)
        weights = ModelCard(model or name, model or name, len(shifts), 8)
        with writing(tmp_path / name, weights, card, seed) as writer:
            writer.record("dev", [ample_dev(100)])
            writer.begin("", splits_of(200), [])
            writer.add([Task()], [Outcome(rows, files)])
            writer.finish()
        return Study(tmp_path / name)

    return made


def test_seeds_that_change_nothing_keep_the_interval_over_sentences():
    fit, other = scores(FOUND), scores(FOUND[::-1])
    for count in (1, 3):
        seeds = as_seeds([fit] * count)
        assert pooled_interval("uuas", seeds) == pytest.approx(score_interval("uuas", fit))
        gap = pooled_difference("uuas", seeds, as_seeds([other] * count), by_seed=True)
        assert gap == pytest.approx(score_difference("uuas", fit, other))


def test_the_two_sources_add_as_variances():
    alone = score_interval("uuas", scores(FOUND))
    both = pooled_interval("uuas", as_seeds([scores(FOUND + shift) for shift in (-1, 0, 1)]))
    over_seeds = stats.t.ppf(0.975, 2) * 0.1 / math.sqrt(3)
    assert both.value == pytest.approx(alone.value)
    assert both.high - both.value == pytest.approx(math.hypot(alone.high - alone.value, over_seeds))


def test_separate_test_sets_count_as_more_sentences():
    alone = score_interval("uuas", scores(FOUND))
    four = pooled_interval("uuas", as_seeds([scores(FOUND, first=60 * n) for n in range(4)]))
    assert four.high - four.low == pytest.approx((alone.high - alone.low) / 2, rel=0.15)


@pytest.mark.parametrize("case", CASES)
def test_the_interval_holds_a_known_truth(case):
    """Over 180 trials, a true coverage of 95% falls under 91% once in a hundred times."""
    held = [
        coverage(case, seeds, noise, trials=20)[0] for seeds in (2, 3, 5) for noise in SEED_NOISE
    ]
    assert np.mean(held) >= 0.91


@pytest.mark.slow
def test_a_study_gains_seeds_restores_them_and_hands_them_on(lab, tmp_path, command):
    folder, three = tmp_path / "study", replace(ONE_PROBE, seeds=3)
    one = run(lab.corpus, folder, ONE_PROBE)
    before, rows = contents(one), one.stored_rows
    reporter = Recorder()
    study = run(lab.corpus, folder, three, reporter=reporter)
    assert reporter.planned.steps[-1].endswith(": 2 tasks")
    after = contents(study)
    assert all(after[name] == before[name] for name in before if name != "results.csv")
    added = [f"scores/20/paper-refit{refit}-1.safetensors" for refit in (1, 2)]
    assert sorted(after.keys() - before.keys()) == added
    assert len({after[name] for name in (*added, "scores/20/paper-1.safetensors")}) == 3
    assert len(study.stored_rows.merge(rows)) == len(rows)
    assert len(study.select("uuas", variant="paper")) == 1

    table = pd.read_csv(io.StringIO(command("results", folder, "--csv", "--intervals").out))
    fits = table.query("measure == 'uuas' and layer == 1").dropna(subset="low")
    reported = probing.Report(study).table().data.iloc[0]
    assert len(fits) == 3
    assert fits[["value", "low", "high"]].mean().tolist() == pytest.approx(
        reported[["value", "low", "high"]].tolist(), abs=1e-4
    )
    assert f"{reported['low']:.3f} to {reported['high']:.3f}" in command("results", folder).out

    (folder / added[1]).write_text("{")
    assert list(Study(folder).damaged_files()) == added[1:]
    assert contents(run(lab.corpus, folder, ONE_PROBE)) == after
    assert contents(unpack(pack(Study(folder)))).keys() == after.keys()


@pytest.mark.slow
def test_phrases_and_attention_are_refitted_too(lab, tmp_path):
    rng = random.Random(0)
    trees = [phrase_tree(rng) for _ in range(40)]
    phrases = study_of(trees, tmp_path / "phrases", trees, layers=[1], seeds=2)
    attention = run(
        lab.corpus, tmp_path / "a", Settings(probes=("attention",), sentences=20, seeds=2)
    )
    for study, measure, variant in (
        (phrases, "bracket_f1", "near"),
        (attention, "uuas", "attention"),
    ):
        assert fit_rows(study, measure, variant=variant)["repeat"].tolist() == [0, 1]
        assert not list(study.damaged_files())


def test_the_layer_is_chosen_on_the_mean_of_dev(made):
    study = made("a", [[0, 0], [1, 1]], dev=[[0.6, 0.2], [0.5, 0.5]])
    assert study.best_layer("paper") == 1
    runs = [made("b", [[0], [1]], dev=[[0.6], [0.5]]), made("c", [[0], [2]], dev=[[0.2], [0.5]])]
    best, chain = (row for _, row in probing.Report({"runs": runs}).table().data.iterrows())
    assert (best["layer"], best["value"]) == ("1", pytest.approx(FOUND.mean() / 10 + 0.15, 1e-4))
    assert chain[["value", "low", "high"]].tolist() == pytest.approx(
        score_interval("uuas", scores(FOUND)), abs=1e-4
    )


def test_a_comparison_pairs_the_seeds_of_probes_and_not_the_runs_of_a_model(made):
    base, tuned = made("base", [[0, 1, 2]]), made("tuned", [[-1, 0, 1]])
    row = probing.compare_studies(base, tuned).iloc[0]
    assert row[["difference", "low", "high"]].tolist() == pytest.approx([-0.1] * 3)
    assert row["second"] == pytest.approx(FOUND.mean() / 10, abs=1e-4)

    runs = [made(f"run{shift}", [[shift]]) for shift in (-2, -1, 0)]
    row = probing.compare_studies(made("one", [[0]]), runs).iloc[0]
    reach = stats.t.ppf(0.975, 2) * 0.1 / math.sqrt(3)
    expected = [-0.1, -0.1 - reach, -0.1 + reach]
    assert row[["difference", "low", "high"]].tolist() == pytest.approx(expected)


def test_studies_of_several_splits_are_paired_by_split(made):
    base = [made(f"base{seed}", [[seed]], seed=seed, model="base") for seed in range(3)]
    tuned = [made(f"tuned{seed}", [[seed - 1]], seed=seed, model="tuned") for seed in (2, 0, 1)]
    row = probing.compare_studies(base, tuned).iloc[0]
    assert row[["difference", "low", "high"]].tolist() == pytest.approx([-0.1] * 3)
    with pytest.raises(ProbingError, match="--seed 0, 1, 2 and tuned2 with --seed 2"):
        probing.compare_studies(base, tuned[:1])
    figure = probing.Report([*base, *tuned]).figure("difference-uuas")
    assert figure.title == "UUAS of tuned minus base"


def test_a_report_gives_the_difference_by_layer_and_at_the_best_layers(made):
    base, tuned = made("base", [[0, 0], [2, 2]]), made("tuned", [[1, 1], [-1, -1]])
    report = probing.Report({"Base": base, "Tuned": tuned})
    table = report.table("difference")
    assert table.cells.iloc[:, 0].tolist() == ["0", "1", "Best"]
    assert table.data.iloc[:, 2].tolist() == pytest.approx([10, -30, -10])
    assert "0 of Tuned against 1 of Base" in table.caption
    assert "Each score is the mean of 2 seeds." in table.caption


def test_only_more_training_can_lose_structure(made):
    base = made("base", [[2]])
    tuned, control = made("tuned", [[0]]), made("control", [[0]], model="untrained:base")
    assert question(base, tuned).startswith("Did tuned lose")
    assert verdict(base, tuned).answer.startswith("Yes")
    assert question(base, control).startswith("From which model")
    assert verdict(base, control).answer.endswith("from base.")


def test_which_models_may_descend_from_which(tmp_path):
    def studied(name, step=None, **config):
        if config:
            (tmp_path / name).mkdir()
            (tmp_path / name / "config.json").write_text(json.dumps(config))
            name = str(tmp_path / name)
        return SimpleNamespace(model=ModelCard(name, "0" * 40, 13, 768), step=step)

    bert = studied("bert", model_type="bert", vocab_size=100)
    assert may_descend(bert, studied("tuned", model_type="bert", vocab_size=100))
    assert not may_descend(bert, studied("cased", model_type="bert", vocab_size=90))
    assert not may_descend(bert, studied("gpt", model_type="gpt2", vocab_size=100))
    assert may_descend(studied("a/model"), studied("b/model-sst2"))
    assert not may_descend(studied("b/model-sst2"), studied("a/model"))
    assert not may_descend(studied("a/model"), studied("b/other"))
    assert may_descend(studied("a/model", step=10), studied("a/model", step=20))
    assert not may_descend(studied("a/model", step=20), studied("a/model", step=10))


def test_the_mig_of_several_runs_has_students_interval_over_the_runs(tmp_path):
    base = small_study(tmp_path / "base", [0.5])
    runs = [small_study(tmp_path / f"run{n}", [0.2 + n / 10], model=f"run{n}") for n in range(3)]
    row = compare_studies(base, Side("runs", tuple(runs))).query("measure == 'mig'").iloc[0]
    reach = stats.t.ppf(0.975, 2) * 0.1 / math.sqrt(3)
    expected = [-0.2, -0.2 - reach, -0.2 + reach]
    assert row[["difference", "low", "high"]].tolist() == pytest.approx(expected, abs=1e-3)


def test_a_perfect_score_on_few_sentences_is_not_called_certain():
    perfect = {"sentence": np.arange(13), "length": np.full(13, 5), "root": np.ones(13)}
    for seeds in ([[perfect]], [[perfect], [perfect]]):
        assert pooled_interval("root", seeds) == pytest.approx((1, 0.772, 1), abs=0.001)
