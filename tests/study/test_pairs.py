"""The probe `pairs`: minimal pairs judged by their whole sentences, as a study's task."""

import io
import json
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import probing
from probing.errors import ProbingError
from probing.findings import pairs as findings
from probing.findings import use
from probing.interventions import blimp
from probing.server.archive import pack, unpack
from probing.study.compare import compare_studies
from probing.study.intervals import with_intervals
from probing.study.pair_results import paired_accuracy
from probing.study.settings import Settings
from probing.study.store import Study
from tests.study.support import Recorder, contents, copy_of, run
from tests.support import TINY_BERT, toy_conllu

VERBS = [
    ("The dogs are here.", "The dogs is here."),
    ("She is my friend.", "She are my friend."),
    ("They am late.", "They are late."),
    ("We have a house.", "We has a house."),
    ("He was tall.", "he was tall."),  # An uncased model reads these alike, so they tie.
]
ORDER = [("I like the book.", "Book the like I."), ("It is raining.", "Raining it it is is.")]


def write_pairs(path, suites):
    lines = [
        json.dumps({"sentence_good": good, "sentence_bad": bad, "UID": suite})
        for suite, pairs in suites.items()
        for good, bad in pairs
    ]
    path.write_text("\n".join(lines))
    return Settings(probes=("pairs",), pairs=(str(path),))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("pairs") / "toy.conllu"
    path.write_text(toy_conllu(60))
    return path


@pytest.fixture(scope="module")
def settings(corpus):
    return write_pairs(corpus.with_name("mine.jsonl"), {"verbs": VERBS, "=order": ORDER})


@pytest.fixture(scope="module")
def study(corpus, settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_CACHE", str(corpus.with_name("cache")))
        patch.setenv("PROBING_STUDIES", str(corpus.parent))
        return run(corpus, corpus.with_name("judged"), settings)


@pytest.fixture(scope="module")
def masked_model():
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    model = AutoModelForMaskedLM.from_pretrained(TINY_BERT).eval()
    return model, AutoTokenizer.from_pretrained(TINY_BERT)


def plain_bits(sentence, model, tokenizer):
    """Every word of these sentences is one piece, so each is masked alone."""
    ids = tokenizer(sentence, return_tensors="pt").input_ids
    nats = 0.0
    for place in range(1, ids.shape[1] - 1):
        masked = ids.clone()
        masked[0, place] = tokenizer.mask_token_id
        nats -= model(masked).logits[0, place].log_softmax(-1)[ids[0, place]].item()
    return nats / math.log(2)


def accuracies(study):
    rows = study.select("pair_accuracy", variant="sentence", group=None, sentences=None)
    return {(row.group, row.sentences): row.value for row in rows.itertuples()}


def test_the_outcomes_are_those_of_plain_transformers_and_a_tie_is_not_right(study, masked_model):
    margins = [
        plain_bits(bad, *masked_model) - plain_bits(good, *masked_model) for good, bad in VERBS
    ]
    outcomes = study.pair_outcomes()["verbs"]

    assert outcomes["margin"] == pytest.approx(margins, abs=0.02)
    assert outcomes["right"].tolist() == [margin > 0 for margin in margins]
    assert (outcomes["margin"][-1], outcomes["right"][-1]) == (0, 0)
    assert accuracies(study)["verbs", 5] == np.mean(outcomes["right"])


def test_it_fits_no_probe_encodes_no_vector_and_stores_no_text(study, corpus):
    assert set(study.stored_rows["measure"]) == {"pair_accuracy", "pairs"}
    assert not (study.folder / "probes").exists()
    assert not list(corpus.with_name("cache").rglob("*.safetensors"))
    assert not any(b"dogs" in content for content in contents(study).values())


def test_the_overall_figure_pools_the_pairs_and_has_wilsons_interval(study, command):
    right = sum(int(each["right"].sum()) for each in study.pair_outcomes().values())
    table = pd.read_csv(io.StringIO(command("results", study.folder, "--csv", "--intervals").out))
    row = table[table["measure"] == "pooled_pair_accuracy"].squeeze()

    expected = (7, right / 7, *binomtest(right, 7).proportion_ci(method="wilson"))
    assert row[["sentences", "value", "low", "high"]].tolist() == pytest.approx(expected, abs=1e-4)
    assert f"fewer bits in {100 * right / 7:.1f}%" in command("results", study.folder).out


def test_a_run_redoes_only_the_suite_whose_file_is_damaged(study, corpus, settings, tmp_path):
    copy = copy_of(study, tmp_path / "copy")
    next(copy.folder.glob("scores/pairs/*")).write_text("{")
    with pytest.raises(ProbingError, match="is damaged"):
        copy.pair_outcomes()
    reporter = Recorder()

    assert contents(run(corpus, copy.folder, settings, reporter=reporter)) == contents(study)
    assert reporter.planned.steps == ["Minimal pairs, for each suite: 1 task"]


def test_an_archive_keeps_the_outcomes(study):
    assert contents(unpack(pack(study))) == contents(study)


def test_a_shrunken_file_replaces_its_suite_and_a_long_pair_is_named(study, corpus, tmp_path):
    too_long = ("Zq" + "-zq" * 300 + " runs.", "It run.")
    settings = write_pairs(tmp_path / "mine.jsonl", {"verbs": [*VERBS[:2], too_long]})
    reporter = Recorder()
    grown = run(corpus, copy_of(study, tmp_path / "copy").folder, settings, reporter=reporter)

    assert set(accuracies(grown)) == {("verbs", 2), ("=order", 2)}
    assert any("512 word pieces: 1 (pair 3, " in notice for notice in reporter.notices)
    assert "too long for the model: 1." in findings.pair_notes(grown)[0]


def test_a_model_with_no_head_is_refused_before_anything_is_written(corpus, settings, tmp_path):
    with pytest.raises(ProbingError, match="has no trained head that predicts words"):
        run(corpus, tmp_path / "out", settings, model="linear")
    assert not (tmp_path / "out").exists()


def test_loaded_checkpoints_compare_on_shared_pairs_and_make_a_curve(
    study, corpus, settings, masked_model, tmp_path, command
):
    model, tokenizer = masked_model
    steps = [
        probing.run_study(
            corpus, model=model, tokenizer=tokenizer, out=tmp_path / f"step-{step}", step=step,
            probes="pairs", pairs=settings.pairs, pairs_per_suite=most, progress=False,
        )
        for step, most in ((10, 3), (20, None))
    ]  # fmt: skip
    assert accuracies(steps[1]) == accuracies(study)
    assert set(accuracies(steps[0])) == {("verbs", 3), ("=order", 2)}

    row = compare_studies(*steps).squeeze()
    assert row[["measure", "sentences", "difference"]].tolist() == ["pair_accuracy", 5, 0]
    assert row["low"] < 0 < row["high"]
    assert "On the 5 pairs that both judged" in command("compare", *(s.folder for s in steps)).out

    report = probing.Report({"mine": steps})
    curve = report.figure("training-pairs")
    values = [(point.x, point.value) for point in curve.exhibit.chart.series[0].points]
    assert values == [(each.step, findings.overall(each).point.value) for each in steps]
    assert "judged different pairs" in curve.caption
    saved = report.save(tmp_path / "report", formats="svg,tex,csv")
    assert any(path.name.startswith("pairs-difference") for path in saved)


def test_the_paired_interval_is_agresti_and_mins():
    # Of 100 pairs, the second model gains 15 and loses 5.
    first = [0] * 15 + [1] * 5 + [1] * 80
    second = [1] * 15 + [0] * 5 + [1] * 80
    gained, lost, count = 15.5 / 102, 5.5 / 102, 102
    reach = 1.96 * math.sqrt((gained + lost - (gained - lost) ** 2) / count)

    expected = (100, 0.85, 0.95, 0.1, gained - lost - reach, gained - lost + reach)
    assert paired_accuracy([np.array([first, second])]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.slow
def test_the_rows_of_use_on_the_same_suite_are_not_mixed_with_these(corpus, tmp_path):
    # Only four of these differ in one piece, which `use` needs.
    judging = write_pairs(tmp_path / "mine.jsonl", {"verbs": [*VERBS, *ORDER] * 4})
    editing = replace(judging, probes=("paper", "use"), layers=(2,), sentences=28)
    before = run(corpus, tmp_path / "out", editing)
    intervals = with_intervals(before.results, before.sentence_scores)
    erasing = use.erasing(before, "verbs")

    after = run(corpus, tmp_path / "out", judging)
    both = with_intervals(after.results, after.sentence_scores)
    assert both[both["variant"] != "sentence"].reset_index(drop=True).equals(intervals)
    assert use.erasing(after, "verbs").sample == erasing.sample
    assert use.erasing(after, "verbs").table.equals(erasing.table)
    assert findings.overall(after).pairs == 28


@pytest.mark.slow
def test_blimp_names_all_67_suites_in_12_phenomena(corpus, corpora, tmp_path, command):
    out = tmp_path / "out"
    options = "--probes", "pairs", "--pairs", "blimp", "--pairs-per-suite", 1, "--workers", 1
    printed = command("study", corpus, "--model", TINY_BERT, *options, "--out", out).out

    assert "of 67 pairs from 67 suites of BLiMP" in printed
    pooled = Study(out).select("pooled_pair_accuracy", group=None, sentences=None)
    sizes = Counter(each.phenomenon for each in blimp.all_suites().values())
    assert dict(zip(pooled["group"], pooled["sentences"], strict=True)) == {"": 67, **sizes}
    assert set(sizes) == set(blimp.PHENOMENA)
    assert sizes["argument_structure"] == 9


def test_the_number_of_pairs_needs_its_probe():
    with pytest.raises(ProbingError, match="Add --probes pairs"):
        Settings(probes=("use",), pairs_per_suite=5)
