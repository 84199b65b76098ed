"""Intervals, comparisons and verdicts, against answers that are known."""

import math

import numpy as np
import pytest
from safetensors.numpy import save
from scipy import stats

from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.exports.tables import chart_table
from probing.figures.results import result_figure
from probing.findings.comparison import both_by_layer, difference_by_layer
from probing.findings.summary import headlines, summarise
from probing.findings.verdict import verdict
from probing.study.compare import baseline_of, comparable_pairs, compare_studies
from probing.study.intervals import mean_interval, score_difference, score_interval
from probing.study.settings import Settings
from probing.study.store import CorpusCard, Study, scores_file
from probing.study.table import Row
from probing.study.tasks.task import Outcome, Task
from probing.study.writer import writing
from tests.findings.made_studies import ample_dev, splits_of
from tests.study.support import run


def scores(found, first=0):
    """Sentences of ten edges each."""
    found, tens = np.array(found, dtype=float), np.full(len(found), 10.0)
    places = np.arange(first, first + len(found), dtype=float)
    return {"sentence": places, "length": tens + 1, "edges": tens, "found": found}


@pytest.fixture
def made(tmp_path):
    """`made(name, found)` is a study with these edges found: (layer, test sentence)."""

    def made(
        name,
        found,
        dev=None,
        size=100,
        seed=0,
        corpus="toy",
        skipped=(),
        mig=(),
        revision=None,
        rank=64,
        splits=None,
        flags=None,
        dev_edges=1000,
    ):
        rows, files, flags = [], {}, flags or {}
        for layer, each in enumerate(found):
            row = Row(
                size, "uuas", np.mean(each) / 10, "paper", layer=layer, flag=flags.get(layer, "")
            )
            rows += [row, row._replace(setting="split=dev", value=dev[layer] if dev else row.value)]
            files[scores_file(size, "paper", layer)] = save(scores(each))
        for repeat, value in enumerate(mig):
            row = Row(size, "mi", value, "relative", repeat=repeat)
            rows += [row._replace(layer=0), row._replace(control="lower-bound", value=0)]
            rows += [row._replace(control="upper-bound", value=1)]
        model = ModelCard(name, revision or name, len(found), 8)
        card = CorpusCard(corpus, "dependency", "en", "ud", corpus, {}, 200, 1.0, 0)
        with writing(tmp_path / name, model, card, seed, rank) as writer:
            writer.record("dev", [ample_dev(size) | {"edges": dev_edges}])
            writer.begin(
                "",
                splits or splits_of(200),
                [{"file": "toy", "line": n, "reason": ""} for n in skipped],
            )
            writer.add([Task()], [Outcome(rows, files)])
            writer.finish()
        return Study(tmp_path / name)

    return made


USUAL = np.tile([4, 5, 6, 7, 8], 20)
WOBBLE = np.tile([1, -1], 50)


def test_the_interval_of_a_mean_is_students():
    values = np.array([0.31, 0.35, 0.28, 0.4])
    for comparisons, level in ((1, 0.95), (5, 0.99)):
        expected = stats.ttest_1samp(values, 0).confidence_interval(level)
        assert mean_interval(values, comparisons) == pytest.approx((0.335, *expected))


def test_one_value_gives_no_interval():
    for interval in (
        mean_interval(np.array([0.3])),
        score_interval("uuas", scores([3])),
        score_difference("uuas", scores([2]), scores([5])),
    ):
        assert interval.value == pytest.approx(0.3)
        assert math.isnan(interval.low)
        assert not interval.excludes_zero


def test_the_bootstrap_agrees_with_the_binomial():
    value, low, high = score_interval("uuas", scores([0, 10] * 200))
    reach = 1.96 * math.sqrt(0.25 / 400)
    assert (value, low, high) == pytest.approx((0.5, 0.5 - reach, 0.5 + reach), abs=0.006)


def test_pairing_removes_what_the_sentences_share():
    assert score_difference("uuas", scores(USUAL), scores(USUAL - 1)) == pytest.approx([-0.1] * 3)


def test_pairing_goes_by_sentence_and_not_by_place():
    interval = score_difference("uuas", scores(USUAL), scores(USUAL[1:], first=1))
    assert interval == pytest.approx((0, 0, 0))


def test_intervals_hold_the_truth_95_times_in_100():
    rng, held = np.random.default_rng(0), 0
    for _ in range(400):
        ease = rng.uniform(0.3, 0.8, 100)
        first, second = (scores(rng.binomial(10, ease + gain)) for gain in (0, 0.05))
        _, low, high = score_difference("uuas", first, second)
        held += low <= 0.05 <= high
    assert 0.91 < held / 400 < 0.98


def test_the_table_is_second_minus_first(made):
    first = made("a", [USUAL, USUAL], mig=[0.5, 0.7, 0.3])
    second = made("b", [USUAL + 1, USUAL - 2], mig=[0.4, 0.5, 0.0])
    table = compare_studies(first, second)
    assert table["measure"].tolist() == ["uuas", "uuas", "mig"]
    numbers = table[["layer", "first", "second", "difference", "low", "high"]].to_numpy(float)
    reach = 4.3027 * 0.1 / math.sqrt(3)
    expected = [
        [0, 0.6, 0.7, 0.1, 0.1, 0.1],
        [1, 0.6, 0.4, -0.2, -0.2, -0.2],
        [0, 0.5, 0.3, -0.2, -0.2 - reach, -0.2 + reach],
    ]
    assert numbers == pytest.approx(np.array(expected), abs=1e-4)


def test_a_sentence_too_long_for_one_model_does_not_stop_a_comparison(made):
    first, second = made("a", [USUAL]), made("b", [USUAL - 1], size=99, skipped=[7])
    assert compare_studies(first, second)["difference"].tolist() == pytest.approx([-0.1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"corpus": "other"}, r"another corpus \(other\)"),
        ({"seed": 1}, "a has seed 0 and b has seed 1"),
        (
            {"splits": splits_of(200) | {"train": list(range(199, 19, -1))}},
            "split the corpus differently",
        ),
        ({"size": 99}, r"100 against 99 sentences"),
    ],
)
def test_unlike_studies_are_refused(made, options, message):
    with pytest.raises(ProbingError, match=message):
        compare_studies(made("a", [USUAL]), made("b", [USUAL], **options))


def test_only_like_studies_are_offered(made):
    studies = [made("a", [USUAL]), made("b", [USUAL], seed=1), made("c", [USUAL])]
    assert comparable_pairs(studies) == {"a": ["c"], "c": ["a"]}


@pytest.mark.parametrize(
    ("changes", "answer", "evidence"),
    [
        ((-1, -1, -2, -3), "Yes: the probe reads less syntax", "layers 0–3, most at layer 3"),
        ((0, 0, -1, -3), "In part: the best layer shows no loss, but layers 2 and 3", "by 30.0"),
        ((-1, 1, 0, -1), "In part: the best layer gained, but layers 0 and 3", "higher at layer 1"),
        ((0, 1, 0, 0), "No: the probe reads more syntax", "by +10.0 points"),
        ((WOBBLE,) * 4, "No loss shows, though one of up to 2.0 points", "No single layer differs"),
    ],
)  # fmt: skip
def test_the_verdict(made, changes, answer, evidence):
    base = [USUAL - 1, USUAL + 1, USUAL, USUAL]
    tuned = [layer + change for layer, change in zip(base, changes, strict=True)]
    found = verdict(made("base", base), made("tuned", tuned))
    assert found.answer.startswith(answer)
    assert evidence in found.evidence


@pytest.mark.parametrize(
    ("options", "evidence", "flag"),
    [
        ({"rank": 4}, "differ in rank (64 against 4)", "other rank"),
        ({"revision": "b+last"}, "differ in pooling (mean against last)", "other pooling"),
        ({"revision": "b+bfloat16"}, "precision (float32 against bfloat16)", "other precision"),
        ({"revision": "b+start"}, "start token (not lent against lent)", "other start token"),
        ({"size": 99, "skipped": [7]}, "sentences (100 against 99)", "other training sentences"),
        ({"revision": "a"}, "of the same model", ""),
        ({"revision": "a+tokenizer=other@1"}, "of the same model", ""),
        ({"revision": "a+first", "rank": 4}, "same model", "other pooling; other rank"),
        ({"dev_edges": 19}, "b has none, because the development sentences have too few", ""),
    ],
)
def test_no_verdict_if_anything_but_the_models_could_explain_the_gap(made, options, evidence, flag):
    first, second = made("a", [USUAL] * 2), made("b", [USUAL - 3] * 2, **options)
    for pair in ((second, first), (first, second)):
        assert verdict(*pair).answer == "No verdict."
    assert evidence in verdict(first, second).evidence
    assert set(compare_studies(first, second)["flag"]) == {flag}


@pytest.mark.parametrize("revision", ["b+last", "b+last+tokenizer=base@1", "a+last+untrained"])
def test_other_weights_that_are_read_alike_get_a_verdict(made, revision):
    first = made("a", [USUAL], revision="a+last", rank=4)
    second = made("b", [USUAL - 3], revision=revision, rank=4)
    assert verdict(first, second).answer.startswith("Yes")


def test_rank_does_not_touch_mig(made):
    table = compare_studies(made("a", [USUAL], mig=[0.5]), made("b", [USUAL], mig=[0.4], rank=4))
    assert table[["measure", "flag"]].to_numpy().tolist() == [["uuas", "other rank"], ["mig", ""]]


def test_a_wrong_value_enters_no_comparison(made):
    first = made("a", [USUAL] * 2)
    second = made("b", [USUAL + 2, USUAL], flags={0: "constant vectors"})
    wrong = compare_studies(first, second).iloc[0]
    assert wrong[["second", "difference", "low", "high"]].isna().all()
    answer, evidence = verdict(first, second)
    assert answer == "No loss shows. That leaves out layer 0."
    assert "layer 1 against 0" in evidence and "higher" not in evidence


def test_the_verdict_chooses_layers_on_dev_and_not_on_test(made):
    tuned = made("tuned", [USUAL + 2, USUAL - 1], dev=[0.1, 0.9])
    found = verdict(made("base", [USUAL, USUAL], dev=[0.9, 0.1]), tuned)
    assert "by −10.0 points" in found.evidence
    assert "layer 1 against 0" in found.evidence


def test_one_layer_in_thirteen_that_barely_differs_is_put_down_to_chance(made):
    barely = USUAL + np.r_[[-1] * 62, [1] * 38]
    first = made("a", [USUAL] * 13)
    second = made("b", [USUAL] * 12 + [barely])
    assert compare_studies(first, second)["high"].iloc[-1] < 0
    assert verdict(first, second).answer == "No loss shows."


def test_layers_of_models_that_differ_in_depth_are_not_judged(made):
    found = verdict(made("a", [USUAL, USUAL + 1]), made("b", [USUAL - 3, USUAL, USUAL + 1]))
    assert found.answer == "At their best layers, neither is clearly ahead."
    assert "differ in depth" in found.evidence


def test_a_small_test_split_gives_no_verdict(made):
    found = verdict(made("a", [USUAL[:5]]), made("b", [USUAL[:5] - 3]))
    assert found.answer == "Too few sentences to tell."


def test_a_wrecked_layer_is_found_in_real_studies(lab):
    table = compare_studies(lab.base, lab.tuned)
    assert set(table["measure"]) == {"uuas", "uas", "las", "dspr", "root", "nspr", "mig"}
    assert (table["difference"][table["layer"] == 1] == 0).all()
    assert table["difference"].to_numpy() == pytest.approx(
        (table["second"] - table["first"]).to_numpy(), abs=1e-3
    )
    assert "lower at layer 2" in verdict(lab.base, lab.tuned).evidence
    linear = lab.base.select("uuas", model="linear")["value"].item()
    assert baseline_of(lab.base, "uuas", "near", 176) == ("Next-word chain", linear)
    assert baseline_of(lab.base, "uuas", "near", 175) is None


def test_the_chain_as_a_model_has_no_layer_to_compare(lab, tmp_path):
    chain = run(lab.corpus, tmp_path / "chain", Settings(probes=("paper",)), model="linear")
    assert headlines(chain) == []
    assert summarise(chain).tables[0].index.tolist() == ["Next-word chain"]
    with pytest.raises(ProbingError, match="share no measure"):
        compare_studies(chain, chain)


def test_the_figures_show_the_table_and_keep_names_as_text(made, monkeypatch):
    first, second = made("a", [USUAL] * 3), made("b", [USUAL - 1, USUAL + WOBBLE, USUAL + 2])
    second.name = "<s>$tuned$"
    rows = compare_studies(first, second)
    monkeypatch.setattr(
        "probing.findings.comparison.baseline_of", lambda *_: ("Next-word chain", 0.4)
    )
    chart = both_by_layer(first, second, rows).chart
    curves = sorted(result_figure(chart).data, key=lambda curve: curve.legendrank)
    named = zip((first.name, second.name), curves, strict=False)
    drawn = [
        [name, *point] for name, curve in named for point in zip(curve.x, curve.y, strict=True)
    ]
    assert chart_table(chart).iloc[:, :3].to_numpy().tolist() == [
        *drawn,
        ["Next-word chain", "", 40],
    ]
    assert [curve.name for curve in curves] == ["a", "&lt;s&gt;&#36;tuned&#36;", "Next-word chain"]
    assert curves[1].y == pytest.approx((50, 60, 80))
    difference = difference_by_layer(first, second, rows).chart
    points = {trace.name: trace for trace in result_figure(difference).data}
    lower = rows.iloc[0]
    saved = ["lower", 0, *(100 * lower[["difference", "low", "high"]])]
    assert chart_table(difference).iloc[0, :5].tolist() == saved
    assert {name: trace.x for name, trace in points.items()} == {
        "lower": (0,),
        "interval holds 0": (1,),
        "higher": (2,),
    }
    assert points["interval holds 0"].error_y.array == pytest.approx((2,), abs=0.5)
