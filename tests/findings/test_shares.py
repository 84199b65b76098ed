"""Shares by kind of word, and nodes named by position, on rows whose answers are known."""

import math

import pytest

import probing
from probing.findings import estimator
from probing.findings.mil import mil_by_group, mil_panels
from probing.findings.shares import shares_by_group
from probing.findings.worms_answer import answer_without_mil
from tests.findings.made_studies import make_study, mig_rows, mil_rows, share_rows, wobble

MIG = list(mig_rows([0.2, 0.5]))
KINDS = {"DT": 0.5, "IN": 0.7, "NNP": 0.3, "case": 0.6, "nsubj": 0.4}


def rows_of(kinds, window=0.8, repeats=5, size=1000, layers=(0, 1)):
    """These are the shares at layer 1, where all words have 0.5. Layer 0 has half as much."""
    template = next(share_rows([]))._replace(sentences=size, value=1.0)
    for repeat in range(repeats):
        for phase, (group, share) in enumerate(({"": 0.5} | kinds).items()):
            upper = template._replace(group=group, repeat=repeat)
            yield upper
            if window:
                yield upper._replace(control="tag-window", value=window)
            for layer in layers:
                value = share * (layer + 1) / 2 + wobble(repeat, phase)
                yield upper._replace(control="", layer=layer, value=value)


def answer_of(folder, shares, mig=MIG, family="tags", losses=None, **corpus):
    losses = losses or dict.fromkeys(("DT", "IN", "NNP"), 0.1)
    study = make_study(folder, [*mig, *mil_rows(mig, losses, family=family), *shares], **corpus)
    (panel,) = mil_panels(study, mig[0].variant).values()
    return mil_by_group(study, panel, 1).answer


def outline(exhibit):
    lines = []
    for row, series in enumerate(exhibit.chart.series):
        if row in exhibit.chart.headings:
            lines.append(exhibit.chart.headings[row])
        lines.append(series.name)
    return lines


def test_a_share_is_over_its_own_groups_upper_bound(tmp_path):
    exhibit = shares_by_group(make_study(tmp_path, share_rows([0.2, 0.5, 0.4])))
    cells = {s.name: {p.x: p.value for p in s.points} for s in exhibit.chart.series}
    assert list(cells) == ["all words", "DT", "nsubj", "head 6+ away"]
    assert cells["DT"] == pytest.approx({0: 0.3, 1: 0.6, 2: 0.5, "Tag window": 0.7}, abs=0.002)
    best, against_all, against_tags = (finding.text for finding in exhibit.findings)
    assert "layer 1: 0.50" in best and "0.40 (head 6+ away) to 0.60 (DT)" in best
    assert against_all.endswith(": DT. Below: head 6+ away.")
    assert against_tags.endswith(": none. Below: all 3 kinds.")


def test_one_repeat_tests_no_difference(tmp_path):
    (finding,) = shares_by_group(make_study(tmp_path, share_rows([0.2], repeats=1))).findings
    assert "no difference is tested" in finding.text
    assert shares_by_group(make_study(tmp_path, mig_rows([0.2]))) is None


def test_the_answer_reads_both_measures_for_the_plotted_groups(tmp_path):
    text, limit = answer_of(tmp_path, rows_of(KINDS | {"case": 0.9}))
    assert text == (
        "At layer 1, no kind of word here is shown to matter more than random words; the model "
        "places IN (preposition, or a word such as “because”) in the tree better than average, "
        "and NNP (proper noun) worse."
    )
    assert limit.text == (
        "On these 1,000 sentences, a guess from nearby parts of speech may do just as well."
    )


@pytest.mark.parametrize("window", [0.6, None])
def test_nearby_tags_are_no_limit_where_they_are_beaten_or_absent(tmp_path, window):
    assert "easier to place" in answer_of(tmp_path, rows_of(KINDS, window)).limit.text


def test_a_higher_mean_within_the_noise_is_not_claimed(tmp_path):
    rows = [
        row._replace(value=0.4 + 0.1 * row.repeat) if row.group and row.layer == 1 else row
        for row in rows_of({"IN": 0.5})
    ]
    assert "not shown to place any kind" in answer_of(tmp_path, rows).text


@pytest.mark.parametrize(
    ("shares", "mig"),
    [
        (rows_of(KINDS, size=2000), MIG),
        (rows_of(KINDS, layers=[0]), MIG),
        (rows_of(KINDS, repeats=1), MIG),
        (rows_of(KINDS), list(mig_rows([0.2, 0.5], "paper"))),
    ],
    ids=["other sample", "other layer", "one repeat", "other recipe"],
)
def test_the_answer_borrows_no_shares(tmp_path, shares, mig):
    text, limit = answer_of(tmp_path, shares, mig)
    assert text.endswith("more than random words.")
    assert "1,000 sentences, it was not tested" in limit.text


def test_an_amr_is_answered_in_its_own_words(tmp_path):
    kinds = {"arg": 0.3, "op": 0.5}
    answer = answer_of(tmp_path, rows_of(kinds), family="relations", losses=kinds, graph="amr")
    assert answer.text.endswith("arg (core role, such as ARG0) in the AMR worse than average.")


def test_without_mil_the_shares_answer_alone(tmp_path):
    def answer(name, *rows):
        return answer_without_mil(make_study(tmp_path / name, rows))

    assert answer("plain", *rows_of({"DT": 0.6, "arc_length=6+": 0.2})).text == (
        "At layer 1, the model places DT (determiner) in the tree better than average, and words "
        "with the head 6+ away worse."
    )
    assert "too little to tell" in answer("once", *rows_of(KINDS, repeats=1)).text
    failing = answer("failing", *rows_of(KINDS), *mig_rows([0.2, 0.5], position=0.6))
    assert "fails its MIG controls" in failing.limit.text
    assert answer("none", *MIG) is None


def test_rows_are_sorted_within_their_families(tmp_path):
    kinds = KINDS | {"arc_length=1": 0.2, "arc_length=6+": 0.9, "mine": 0.1, "yours": 0.1}
    rows = [*rows_of(kinds), *MIG, *mil_rows(MIG, {"mine": 0.1})]
    assert outline(shares_by_group(make_study(tmp_path, rows))) == [
        "all words", "By tag (part of speech)", "IN", "DT", "NNP", "mine",
        "By relation to the head", "case", "nsubj", "Other groups", "yours",
        "By distance from the head", "head 1 away", "head 6+ away",
    ]  # fmt: skip


def test_phrases_have_their_heading_and_no_empty_rows(tmp_path):
    rows = rows_of({"NP": 0.4, "PP": 0.6, "arc_length=1": math.nan})
    exhibit = shares_by_group(make_study(tmp_path, rows, graph="constituency"))
    assert outline(exhibit) == ["all words", "By smallest phrase", "PP", "NP"]
    assert exhibit.findings[-1].text == "Left out as undefined at every layer: head 1 away."


@pytest.mark.parametrize(("with_mil", "other_layers"), [(True, [1]), (True, [0, 1]), (False, [1])])
def test_the_shares_do_not_move_to_a_larger_sample(tmp_path, with_mil, other_layers):
    rows = [*MIG, *rows_of(KINDS), *(mil_rows(MIG, {"IN": 0.1}) if with_mil else ())]
    for size in (300, 10256):
        rows += rows_of({"IN": 0.1}, repeats=3, size=size, layers=other_layers)
        rows += mig_rows([0.2, 0.5], size=size, repeats=3, position=0.6)
        rows += mig_rows([0.2, 0.5], "paper", size=size, repeats=3)
    study = make_study(tmp_path, rows)
    exhibit = probing.open_study(tmp_path).figure("mig-share").exhibit
    assert set(exhibit.rows["sentences"]) == {1000}
    assert "1,000 sentences" in exhibit.sample
    answers = [
        mil_by_group(study, each, 1).answer for each in mil_panels(study, "relative").values()
    ]
    for text, limit in [*answers, answer_without_mil(study)]:
        assert "”) in the tree better than average" in text
        assert limit.text.startswith("On these 1,000 sentences")


def test_both_drawings_give_each_heading_a_line_of_its_own(tmp_path):
    make_study(tmp_path, rows_of({"DT": 0.6, "IN": 0.7, "case": 0.4}, repeats=1))
    figure = probing.open_study(tmp_path).figure("mig-share")
    lines = {"all words": 0, "IN": 2, "DT": 3, "case": 5}
    headings = {"By tag (part of speech)": 1, "By relation to the head": 4}
    drawn = figure.plotly()
    assert dict(zip(drawn.layout.yaxis.ticktext, drawn.layout.yaxis.tickvals, strict=True)) == lines
    assert {each.text[3:-4]: round(each.y) for each in drawn.layout.annotations} == headings
    assert [line[1] for line in drawn.data[0].text] == ["0.50", "", "0.70", "0.60", "", "0.40"]
    (axes,) = figure.matplotlib().axes
    assert {
        each.get_text(): int(each.get_position()[1]) for each in axes.get_yticklabels()
    } == lines
    written = {each.get_text(): int(each.get_position()[1]) for each in axes.texts}
    assert written.items() >= (headings | {"0.70": 2, "0.40": 5}).items()


def test_each_naming_has_bounds_of_its_own(tmp_path):
    own = mig_rows([0.3, 0.4], "paper", position=0.1, upper=0.015)
    renamed = mig_rows([0.6, 0.7], "paper", position=0.9, upper=0.05, setting="names=position")
    study = make_study(tmp_path, [*own, *renamed], graph="amr")
    answer = estimator.naming_answer(estimator.controls_by_naming(study)).text
    assert "0.10 when nodes are named by variable, and 0.90" in answer
    assert "up to 0.10" in estimator.controls_by_recipe(study)["paper"].answer.text
