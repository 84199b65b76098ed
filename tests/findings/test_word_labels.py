"""The charts and sentences on word labels, against known answers."""

import pytest

import probing
from probing.exports.report import Report
from probing.findings import word_labels
from probing.findings.comparison import by_measure
from probing.findings.prominence import opening_lines
from probing.findings.word_order import arrival
from probing.findings.word_tables import printed_tables
from probing.study.compare import compare_studies
from probing.study.table import ARBITRARY_LABELS, COMMONEST_LABEL
from probing.study.word_differences import word_differences
from tests.findings.made_studies import BERT, make_study, structural_rows
from tests.findings.made_words import RELATIONS, TAGS, tag_study, word_rows, word_study

UNTRAINED = f"untrained:{BERT}"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return word_study(tmp_path_factory.mktemp("words") / "made")


def values(exhibit):
    return {each.name: [point.value for point in each.points] for each in exhibit.chart.series}


def said(exhibit):
    return " ".join(finding.text for finding in exhibit.findings)


def test_the_answer_is_of_the_layer_that_dev_chose(study):
    exhibit = word_labels.accuracy_by_layer(study, "upos", [study])
    assert "layer 1 of BERT-base" in exhibit.answer.text
    assert "part of speech of 95.0%" in exhibit.answer.text
    assert "80.0%" in exhibit.answer.limit.text
    assert exhibit.answer.limit.tone == "plain"
    assert values(exhibit) == {
        "BERT-base": list(TAGS),
        "The word's commonest label": [0.8],
        "Control task": [0.6] * 4,
    }
    for series in exhibit.chart.series:
        assert all(each.low < each.value < each.high for each in series.points)
    assert "2,000 words of 200 test sentences" in exhibit.sample


@pytest.mark.parametrize(("best", "limit"), [(0.8, "no less"), (0.8005, "may be chance")])
def test_a_probe_that_does_not_beat_the_commonest_label_gets_a_warning(tmp_path, best, limit):
    weak = tag_study(tmp_path / "weak", (0.7, best))
    answer = word_labels.accuracy_by_layer(weak, "upos", []).answer
    assert limit in answer.limit.text
    assert answer.limit.tone == "warning"


def test_other_models_are_drawn_only_on_an_equal_sample_and_five_lines_open_it(study, tmp_path):
    others = [tag_study(tmp_path / name, model=name) for name in ("a", "b")]
    others += [
        tag_study(tmp_path / "small", size=500, model=UNTRAINED),
        tag_study(tmp_path / "elsewhere", model=UNTRAINED, fingerprint="other"),
    ]
    exhibit = word_labels.accuracy_by_layer(study, "upos", others)
    assert list(values(exhibit))[:3] == ["BERT-base", "a", "b"]
    assert "small (fitted on 500 sentences)" in said(exhibit)
    assert "No untrained model" in said(exhibit)

    others.append(tag_study(tmp_path / "random", (0.81, 0.82, 0.8, 0.8), model=UNTRAINED))
    exhibit = word_labels.accuracy_by_layer(study, "upos", others)
    assert len(exhibit.chart.series) == 6
    opening = [each.subject for each in opening_lines(exhibit.chart).series]
    assert opening == [BERT, UNTRAINED, "a", COMMONEST_LABEL, ARBITRARY_LABELS]
    assert "BERT-base is 13.0 points above" in said(exhibit)


def test_the_sample_that_an_untrained_model_shares_comes_first(tmp_path):
    folder = tmp_path / "both"
    rows = [*word_rows(folder, "upos", TAGS), *word_rows(folder, "upos", RELATIONS, size=500)]
    both = make_study(folder, rows)
    untrained = tag_study(tmp_path / "random", (0.5, 0.5, 0.5, 0.5), size=500, model=UNTRAINED)
    assert word_labels.compared_samples(both, "upos", []) == [1000, 500]
    assert word_labels.compared_samples(both, "upos", [untrained]) == [500, 1000]
    drawn = values(Report([both, untrained]).figure("words-upos-both").exhibit)
    assert list(drawn.values())[:2] == [list(RELATIONS), [0.5] * 4]


def test_training_gets_no_credit_where_the_untrained_model_does_as_well(study, tmp_path):
    untrained = tag_study(tmp_path / "random", model=UNTRAINED)
    limit = word_labels.accuracy_by_layer(study, "upos", [untrained]).answer.limit
    assert "96.0%, so training gets no credit" in limit.text


def test_hard_words_selectivity_and_compression(study):
    hard = word_labels.hard_words(study, "upos", [])
    assert values(hard)["BERT-base"] == pytest.approx([0.1, 0.75, 0.8, 0.5])
    assert "400 of the 2,000" in said(hard)
    selectivity = word_labels.selectivity_by_layer(study, "upos")
    assert values(selectivity) == {
        "Linear probe": pytest.approx([0.22, 0.35, 0.36, 0.3]),
        "With 50 hidden units": pytest.approx([-0.02, 0.105, 0.11, 0.05]),
    }
    assert "selectivity from 35.0 to 10.5" in said(selectivity)
    assert "layer 2: 9.6" in said(word_labels.compression_by_layer(study, "upos", []))


def test_confusions_are_spelled_out_and_keep_a_users_text(study):
    rows = word_labels.confusions(study, "upos").table.to_numpy().tolist()
    assert rows == [
        ["PROPN (proper noun)", "NOUN (noun)", "40", "40%"],
        ["ADJ (adjective)", "VERB (verb)", "10", "10%"],
    ]
    assert word_labels.confusions(study, "mine").table.iloc[0, :2].tolist() == ["a;b=c", "![x](y)"]


def test_each_language_stands_beside_its_commonest_label(study):
    assert word_labels.by_language(study, "upos") is None
    exhibit = word_labels.by_language(study, "mine")
    assert exhibit.table["Language"].tolist() == ["Finnish", "German"]
    assert list(values(exhibit).values()) == [[0.95, 0.9], [0.96, 0.6]]
    assert "1 of 2 languages" in said(exhibit)


def test_arrival_is_each_scores_share_of_its_own_gain(study):
    exhibit = arrival(study)
    assert values(exhibit) == {
        "Tags": pytest.approx([0, 1, 14 / 13, 8 / 13]),
        "Relations": pytest.approx([0, 10 / 26, 25 / 26, 1]),
        "Trees": pytest.approx([0, 1 / 6, 1 / 3, 1]),
    }
    assert "tags at layer 1, then relations at layer 2, then trees at layer 3" in said(exhibit)
    middle = exhibit.chart.series[1].points[1]
    assert middle.low < middle.value < middle.high


def test_a_score_with_no_clear_gain_is_not_stretched_to_100(tmp_path):
    rows = word_rows(tmp_path, "upos", (0.9, 0.9005, 0.9, 0.8))
    rows += word_rows(tmp_path, "deprel", RELATIONS)
    rows += structural_rows(tmp_path, (0.5, 0.55, 0.6, 0.8), size=2000)
    exhibit = arrival(make_study(tmp_path, rows))
    assert list(values(exhibit)) == ["Relations", "Trees"]
    assert "lack of a clear gain: tags" in said(exhibit)
    assert "different sizes" in said(exhibit)
    assert arrival(tag_study(tmp_path / "only tags")) is None


def test_a_study_gives_the_charts_by_name(study):
    opened = probing.open_study(study.folder)
    assert opened.figure("words").name == opened.figure("words-upos").name == "words-upos"
    assert opened.figure("selectivity").name == "selectivity-upos"
    assert opened.table("words-deprel").data.iloc[:4, 2].tolist() == pytest.approx([60, 70, 85, 86])
    assert opened.table("words-upos-summary").cells["Accuracy"][1].startswith("95.0 [")
    assert opened.figure("arrival").content("pdf").startswith(b"%PDF")


def test_properties_that_differ_only_in_case_have_a_chart_each(tmp_path):
    names = [name for name in Report(word_study(tmp_path, "UPOS")).figures if "selectivity" in name]
    assert names == ["selectivity-upos", "selectivity-deprel", "selectivity-upos-3"]


def test_the_printed_table_has_every_measure_and_the_counts(study):
    (heading, table), (_, with_hidden_layer), *_ = printed_tables(study)
    assert "2,000 words of 200 test sentences" in heading
    assert "commonest label gets 0.800 [0.7" in heading
    layer, accuracy, *rest = table.iloc[1]
    assert (layer, rest) == ("1", ["0.750", "0.600", "0.350", "9.50"])
    assert accuracy.startswith("0.950 [0.94")
    assert with_hidden_layer["selectivity"][1] == "0.105"


def test_two_studies_are_paired_by_sentence(study, tmp_path):
    tuned = tag_study(tmp_path / "tuned", (0.82, 0.94, 0.96, 0.7), model="tuned")
    same, close, _, far = word_differences(study, tuned)
    assert (same["difference"], same["low"], same["high"]) == (0, 0, 0)
    # Each accuracy's own interval reaches a point either way, so only pairing can tell these apart.
    assert close["low"] < close["difference"] == pytest.approx(-0.01)
    assert close["high"] < 0
    assert (far["group"], far["layer"], far["second"], far["flag"]) == ("upos", 3, 0.7, "")
    figure = Report([study, tuned]).figure("word-difference")
    assert list(values(figure.exhibit).values()) == [pytest.approx([0, -0.01, 0, -0.2])]


def test_a_difference_between_samples_is_flagged(study, tmp_path):
    rows = word_differences(study, tag_study(tmp_path / "small", size=500, model="tuned"))
    assert {row["flag"] for row in rows} == {"other training sentences"}


def test_a_comparison_has_word_labels_beside_the_trees_or_alone(study, tmp_path):
    tags_alone = compare_studies(study, tag_study(tmp_path / "tags", RELATIONS, model="tuned"))
    assert tags_alone["difference"].tolist() == pytest.approx([-0.22, -0.25, -0.11, -0.04])
    both = compare_studies(study, word_study(tmp_path / "both", model="tuned"))
    assert set(both["group"]) == {"", "upos", "deprel", "mine"}
    assert "UUAS" in by_measure(both)
    assert not by_measure(tags_alone)


def test_a_comparison_of_pools_warns_that_it_leaves_word_labels_out(study, tmp_path):
    runs = [word_study(tmp_path / name, model=name, revision=name) for name in ("run1", "run2")]
    with pytest.warns(UserWarning, match="between single studies only"):
        table = probing.compare_studies(study, runs)
    assert "word_accuracy" not in set(table["measure"])
