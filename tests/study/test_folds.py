"""Small corpora: counts and intervals, cross-validation, and transfer against training."""

import io
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import probing
from probing.corpus.conll import write_conllu
from probing.errors import ProbingError
from probing.findings.summary import headline_notes, headlines, summarise
from probing.server.archive import pack, unpack
from probing.structural import fit
from probing.study.cross_validation import cross_validations
from probing.study.intervals import score_interval
from probing.study.settings import Settings
from probing.study.splitting import SplitUnit, split_into_folds
from probing.study.tasks import folds as fold_tasks
from tests.study.support import Recorder, contents, copy_of, run
from tests.support import TINY_BERT, toy_conllu, toy_graphs

PLAIN = Settings(probes=("near",), layers=(0, 1))
FOLDED = replace(PLAIN, folds=3)


@pytest.fixture(scope="module", autouse=True)
def short_fits():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit, "_LEAST_STEPS", 150)
        yield


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """`other.conllu` holds the first 12 sentences of `mine.conllu`, and 48 of its own."""
    folder = tmp_path_factory.mktemp("folds")
    (folder / "mine.conllu").write_text(toy_conllu(60))
    other = [*toy_graphs(12), *toy_graphs(48, seed=1)]
    (folder / "other.conllu").write_text("".join(map(write_conllu, other)))
    return folder


def studied(folder, corpus, name, settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_CACHE", str(folder / "cache"))
        patch.setenv("PROBING_STUDIES", str(folder))
        return probing.open_study(run(folder / corpus, folder / name, settings))


@pytest.fixture(scope="module")
def plain(folder):
    return studied(folder, "mine.conllu", "plain", PLAIN)


@pytest.fixture(scope="module")
def folded(folder):
    return studied(folder, "mine.conllu", "folded", FOLDED)


@pytest.fixture(scope="module")
def other(folder):
    return studied(folder, "other.conllu", "other", PLAIN)


def uuas(scores, among=None):
    kept = np.isin(scores["sentence"], scores["sentence"] if among is None else list(among))
    return scores["found"][kept].sum() / scores["edges"][kept].sum()


@pytest.mark.parametrize("seed", range(12))
def test_every_sentence_is_tested_once_and_never_beside_a_copy(seed):
    rng = random.Random(seed)
    keys = [rng.randrange(600) for _ in range(90)]
    documents = [place // rng.choice([2, 3]) if seed % 2 else 0 for place in range(90)]
    usable = [place for place in range(90) if place % 7]
    orders, _ = split_into_folds(usable, keys, documents, seed, 2 + seed % 5)
    assert sorted(place for order in orders for place in order["test"]) == usable
    for order in orders:
        assert sorted(order["train"] + order["dev"] + order["test"]) == usable
        train, dev, test = ({keys[at] for at in order[name]} for name in ("train", "dev", "test"))
        assert dev and test and not (train & dev or train & test or dev & test)


@pytest.mark.parametrize(
    ("documents", "together"),
    [
        ([place // 5 for place in range(100)], SplitUnit.DOCUMENTS),
        ([place // 20 for place in range(100)], SplitUnit.COPIES),
        ([max(place, 59) for place in range(100)], SplitUnit.COPIES),
    ],
)
def test_documents_stay_together_if_they_are_many_and_even(documents, together):
    orders, unit = split_into_folds(range(100), range(100), documents, 0, 5)
    assert unit is together
    assert [len(order["test"]) for order in orders] == [20] * 5
    spread = sum(len({documents[place] for place in order["test"]}) for order in orders)
    assert (spread == len(set(documents))) == (together is SplitUnit.DOCUMENTS)


def test_a_score_is_printed_with_its_count_and_interval(plain, command):
    scores = plain.sentence_scores("near", plain.best_layer("near"), 48)
    value, low, high = score_interval("uuas", scores)
    printed = command("results", plain.folder).out
    assert f"UUAS {value:.3f} [{low:.3f}, {high:.3f}] on 6 test sentences" in printed
    assert "The test set is small" in printed and "--folds 5" in printed
    assert "--" not in " ".join(summarise(plain).notes)
    [note] = headline_notes(headlines(plain))
    assert f"On 6 test sentences, the 95% interval is {100 * low:.1f} to {100 * high:.1f}" in note


def test_folds_leave_the_ordinary_results_as_they_are(plain, folded):
    ordinary = folded.results[~folded.results["setting"].str.startswith("folds=")]
    pd.testing.assert_frame_equal(
        ordinary.drop(columns="study").reset_index(drop=True), plain.results.drop(columns="study")
    )
    assert contents(plain).items() - contents(folded).items() == {
        ("results.csv", contents(plain)["results.csv"])
    }


def test_each_fold_is_scored_at_the_layer_that_its_own_dev_chose(folded):
    validation = cross_validations(folded)["near"]
    pooled = validation.scores()
    assert sorted(pooled["sentence"]) == list(range(60))
    dev = folded.select("uuas", setting="folds=3;split=dev", group=None)
    found = 0
    for fold, (_, rows) in enumerate(dev.groupby("group")):
        layer = rows["layer"].iloc[rows["value"].argmax()]
        assert validation.chosen_layers()[fold] == layer
        found += validation.scores(layer)["found"][pooled["fold"] == fold].sum()
    [value] = folded.select("uuas", setting="folds=3;layer=chosen")["value"]
    assert value == pytest.approx(found / pooled["edges"].sum(), abs=1e-5)


def test_the_test_scores_have_no_say_in_the_layer(folder, tmp_path, monkeypatch):
    """Layer 0 is made perfect on dev and useless on test, and layer 1 the other way round."""

    def scores(task, bench):
        def scored(sample, share):
            ten = np.full(len(sample), 10.0)
            return {"length": ten, "edges": ten, "found": share * ten, "dspr": ten / 10}

        return scored(task.dev, 1 - task.layer), scored(task.test, task.layer), ""

    monkeypatch.setattr(fold_tasks._FitOneFold, "scores", scores)
    study = run(folder / "mine.conllu", tmp_path / "rigged", FOLDED)
    assert study.select("uuas", setting="folds=3")["value"].tolist() == [0, 1]
    assert study.select("uuas", setting="folds=3;layer=chosen")["value"].tolist() == [0]


def test_the_summary_chart_table_and_csv_agree(folded, command):
    value, low, high = score_interval("uuas", cross_validations(folded)["near"].scores())
    printed = command("results", folded.folder).out
    assert f"UUAS {value:.3f} [{low:.3f}, {high:.3f}] on 60 test sentences" in printed
    assert "variance of training" in printed and "--folds" not in printed
    curve, chosen, chain = folded.figure("cross-validation").exhibit.chart.series
    assert [point.x for point in curve.points] == [0, 1]
    assert chosen.points[0][1:4] == pytest.approx((value, low, high), abs=1e-5)
    cells = folded.table("cross-validation-near-summary").cells
    assert cells["UUAS"][0].startswith(f"{100 * value:.1f}")
    table = pd.read_csv(io.StringIO(command("results", folded.folder, "--csv", "--intervals").out))
    rows = table[table["setting"].isin(["folds=3", "folds=3;layer=chosen"])]
    drawn = [point.low for series in (curve, chosen, chain) for point in series.points]
    assert sorted(rows["low"][rows["measure"] == "uuas"]) == pytest.approx(sorted(drawn), abs=1e-5)


def test_a_study_that_grows_ends_as_one_that_was_run_at_once(folder, folded, tmp_path):
    reporter = Recorder()
    for layer in (1, 0):
        run(folder / "mine.conllu", tmp_path / "grown", replace(FOLDED, layers=(layer,)))
    grown = run(folder / "mine.conllu", tmp_path / "grown", FOLDED, reporter=reporter)
    assert reporter.planned.tasks_left == 0
    assert "It leaves out attention" in " ".join(reporter.notices)
    assert contents(grown) == contents(folded)


@pytest.mark.parametrize("name", ["near-1", "near-chosen", "linear-0"])
def test_a_damaged_file_is_found_and_restored_by_any_run(folder, folded, tmp_path, name):
    study = copy_of(folded, tmp_path / "copy")
    [path] = study.folder.glob(f"scores/folds/*-{name}.safetensors")
    path.write_bytes(path.read_bytes()[:-9])
    assert list(study.damaged_files()) == [path.relative_to(study.folder).as_posix()]
    with pytest.raises(ProbingError, match="damaged"):
        unpack(pack(study))
    assert contents(run(folder / "mine.conllu", study.folder, PLAIN)) == contents(folded)


def test_folds_travel_in_an_archive(folded):
    assert summarise(unpack(pack(folded))).notes == summarise(folded).notes


def test_labelled_trees_and_depths_are_cross_validated_too(folder, tmp_path):
    settings = Settings(probes=("labelled", "depth", "paper"), layers=(1,), folds=2, sentences=20)
    study = probing.open_study(run(folder / "mine.conllu", tmp_path / "all", settings))
    chosen = study.results[study.results["setting"] == "folds=2;layer=chosen"]
    assert set(chosen["measure"]) >= {"uuas", "uas", "las", "root"}
    assert set(chosen["sentences"]) == {20}
    assert list(study.damaged_files()) == []
    assert sum("cross-validated" in note for note in summarise(study).notes) == 3
    assert "LAS" in study.table("cross-validation-labelled-summary").cells


@pytest.mark.parametrize(
    ("sentences", "settings", "message"),
    [
        (60, replace(FOLDED, folds=61), "Give at most 60 folds"),
        (12, replace(FOLDED, folds=2), "has 5 sentences to train on"),
        (60, replace(FOLDED, probes=("attention",)), "Add one to --probes"),
    ],
)
def test_impossible_folds_are_refused_before_anything_is_written(
    tmp_path, sentences, settings, message
):
    with pytest.raises(ProbingError, match=message):
        run(toy_graphs(sentences), tmp_path / "refused", settings)
    assert not (tmp_path / "refused").exists()


@pytest.mark.filterwarnings("ignore:Left out")
def test_transfer_is_paired_on_the_sentences_that_neither_probe_saw(folder, folded, other):
    result = probing.compare_transfer(other, folded, folder / "mine.conllu", progress=False)
    seen = {place for place in other.splits()["train"] if place < 12}
    assert (result.left_out, result.sentences) == (len(seen), 60 - len(seen))
    assert seen
    trained = uuas(cross_validations(folded)["near"].scores(), set(range(60)) - seen)
    layer = other.best_layer("near")
    table = probing.evaluate(other, folder / "mine.conllu", layers=[layer], progress=False)
    [transferred] = table["value"][(table["measure"] == "uuas") & table["layer"].notna()]
    assert result.trained.value == pytest.approx(trained)
    assert result.transferred.value == pytest.approx(transferred, abs=1e-5)
    assert result.difference.value == pytest.approx(trained - transferred, abs=1e-5)
    assert result.difference.low < result.difference.value < result.difference.high
    assert f"On {result.sentences} sentences" in result.verdict
    assert ("cannot tell" in result.verdict) != result.difference.excludes_zero
    assert result.table().latex().count(r"\begin{table}") == 1
    assert "<img" in result._repr_html_()


def test_without_folds_the_test_split_is_compared(folder, plain, other, command):
    words = "evaluate", other.folder, folder / "mine.conllu", "--against", plain.folder
    rows = pd.read_csv(io.StringIO(command(*words, "--csv").out), index_col="series")
    seen = {place for place in other.splits()["train"] if place < 12}
    shared = set(plain.splits()["test"]) - seen
    scores = plain.sentence_scores("near", plain.best_layer("near"), 48)
    assert set(rows["test_sentences"]) == {len(shared)}
    assert rows["value"]["trained"] == pytest.approx(uuas(scores, shared), abs=1e-5)
    assert "Cross-validation would compare every sentence" in command(*words).out
    assert "Leave out --layers" in command(*words, "--layers", "1").refusal()


def test_pairs_that_do_not_match_are_refused(folder, plain, folded, other):
    with pytest.raises(ProbingError, match="Give the corpus that the study was run on"):
        probing.compare_transfer(other, folded, folder / "other.conllu")
    with pytest.raises(ProbingError, match="nothing is transferred"):
        probing.compare_transfer(plain, folded, folder / "mine.conllu")
    with pytest.raises(ProbingError, match="Choose from: near"):
        probing.compare_transfer(other, folded, folder / "mine.conllu", probe="paper")
    of_amr = probing.open_study(other.folder)
    of_amr.corpus = replace(other.corpus, graph="amr")
    with pytest.raises(ProbingError, match="one kind of graph"):
        probing.compare_transfer(of_amr, folded, folder / "mine.conllu")


@pytest.mark.filterwarnings("ignore:Left out")
def test_another_model_is_flagged(folder, other, tmp_path):
    untrained = run(folder / "mine.conllu", tmp_path / "blank", PLAIN, f"untrained:{TINY_BERT}")
    with pytest.warns(UserWarning, match="different models"):
        result = probing.compare_transfer(other, untrained, folder / "mine.conllu", progress=False)
    assert "other model" in result.rows["flag"].iloc[-1]
    assert "different models" in result.table().caption
    assert "different models" in result.figure().caption
