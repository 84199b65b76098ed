"""The rules that read a garden path's tree, and the shipped scores on SAP's items."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from probing.behaviour import garden_paths as rules
from probing.behaviour.garden_paths import (
    AMBIGUOUS,
    CONSTRUCTIONS,
    MV_RR,
    NP_S,
    NP_Z,
    PLAIN,
    Moment,
)
from probing.behaviour.stimuli_table import read_stimuli, sheet_of_frame
from probing.corpus.named import fetch_sap
from probing.errors import ProbingError
from probing.exports.provenance import Provenance
from probing.findings import garden_paths as findings
from probing.findings.garden_paths import BERT, GPT2, shipped_garden_paths
from probing.structural.structures import Parse
from probing.study.catalog import find_study
from tests.support import TINY_BERT
from tools import garden_paths as tool

MADE_UP = {
    "NPS_AMB": ("The {} heard the story was false.", 5),
    "NPS_UAMB": ("The {} heard that the story was false.", 6),
    "NPZ_AMB": ("While the {} painted the fence fell down.", 6),
    "NPZ_UAMB": ("While the {} painted, the fence fell down.", 6),
    "MVRR_AMB": ("The {} served the soup complained loudly.", 5),
    "MVRR_UAMB": ("The {} who was served the soup complained loudly.", 7),
}


def stimuli_of(frame):
    return read_stimuli(sheet_of_frame(frame), [rules.POSITION_COLUMN])


@pytest.fixture(scope="module")
def made_up():
    rows = [
        (noun, condition, text.format(noun), place)
        for noun in ("girl", "man", "cook")
        for condition, (text, place) in MADE_UP.items()
    ]
    columns = ["item", "condition", "sentence", rules.POSITION_COLUMN]
    return stimuli_of(pd.DataFrame(rows, columns=columns))


def role_words(item):
    return [item.words[place] for place in item.roles]


def tree(item, **arcs):
    """A tree in which each named word has this head and relation. The others are `dep`."""
    heads, labels = [0] * len(item.words), ["dep"] * len(item.words)
    for word, (head, label) in arcs.items():
        heads[item.words.index(word)] = item.words.index(head) if head else -1
        labels[item.words.index(word)] = label
    return Parse(np.array(heads), np.array(labels))


def test_a_twin_has_the_roles_of_its_garden_path(made_up):
    assert [role_words(item) for item in rules.read_items(made_up)[:6]] == [
        *2 * [["girl", "heard", "story", "was"]],
        *2 * [["girl", "painted", "fence", "fell"]],
        *2 * [["girl", "served", "soup", "complained"]],
    ]


def test_losing_the_wrong_reading_is_not_yet_finding_the_right_one(made_up):
    item = rules.read_items(made_up)[2]
    wrong = tree(item, fence=("painted", "obj"))
    right = tree(item, fence=("fell", "nsubj:pass"))
    neither = tree(item, fence=("down", "nsubj"))
    courses = [
        (wrong, wrong, right),
        (wrong, right, neither),
        (wrong,) * 3,
        (neither, right, right),
    ]
    # The trees after words 1 to 6, after the deciding verb, and after the last two words.
    parses = [[neither] * 5 + [before, at, neither, end] for before, at, end in courses]
    assert set(rules.tally_readings([item] * 4, parses)) == {
        (rules.WRONG_READING, Moment.BEFORE, 3, 4),
        (rules.WRONG_READING, Moment.AT, 2, 4),
        (rules.WRONG_READING, Moment.END, 1, 4),
        (rules.RIGHT_READING, Moment.AT, 2, 4),
        (rules.RIGHT_READING, Moment.END, 2, 4),
        (rules.DROPPED, Moment.END, 2, 3),
        (rules.RECOVERED, Moment.END, 1, 3),
    }


def test_a_reduced_relative_needs_both_verbs_in_their_places(made_up):
    item = rules.read_items(made_up)[4]
    trees = [
        tree(item, served=(None, "root")),
        tree(item, served=("complained", "advcl"), complained=(None, "root")),
        tree(item, served=("girl", "acl"), girl=(None, "root")),
        tree(item, served=("girl", "acl"), complained=(None, "root")),
    ]
    assert [MV_RR.wrong.is_in(each, item.roles) for each in trees] == [True, False, False, False]
    assert [MV_RR.right.is_in(each, item.roles) for each in trees] == [False, False, False, True]


def test_the_effect_is_the_verbs_bits_in_the_garden_path_minus_the_twin(made_up):
    import probing

    differences = []
    for noun in ("girl", "man", "cook"):
        texts = [MADE_UP[condition][0].format(noun) for condition in ("NPZ_AMB", "NPZ_UAMB")]
        scored = probing.surprisal(texts, model=TINY_BERT)
        ambiguous, plain = (each.bits[each.words.index("fell")] for each in scored)
        differences.append(ambiguous - plain)
    expected = [np.mean(differences), *stats.ttest_1samp(differences, 0).confidence_interval()]
    for stimuli in (made_up, tool.with_leading_space(made_up)):  # BERT drops the space.
        _, row, _ = tool.effect_rows(stimuli, TINY_BERT, "any")
        assert [row["value"], row["low"], row["high"]] == pytest.approx(expected, abs=0.01)


def test_the_rules_find_the_same_words_in_each_of_saps_pairs(corpora, monkeypatch):
    monkeypatch.setenv("PROBING_DATA", str(corpora))
    items = rules.read_items(stimuli_of(pd.read_csv(fetch_sap())))
    paths, twins = ([each for each in items if each.condition == c] for c in (AMBIGUOUS, PLAIN))
    assert len(paths) == 72
    for path, twin in zip(paths, twins, strict=True):
        assert role_words(path) == role_words(twin)
        assert path.words[path.roles.noun - 1] == "the"


def test_a_changed_sap_file_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("PROBING_DATA", str(tmp_path))
    (tmp_path / "sap").mkdir()
    (tmp_path / "sap" / "items_ClassicGP.pivot.csv").write_text("my own edits")
    with pytest.raises(ProbingError, match="checksum differs"):
        fetch_sap()


@pytest.mark.parametrize("construction", CONSTRUCTIONS, ids=lambda each: each.name)
def test_with_their_leading_space_the_effect_is_the_benchmarks_own(checks, construction):
    theirs = pd.read_csv(checks / "surprisal" / "items_ClassicGP.gpt2.csv")
    at_verb = theirs[theirs["word_pos"] == theirs[rules.POSITION_COLUMN]]
    bits = at_verb.pivot(index="item", columns="condition", values="sum_surprisal_base2")
    ambiguous, plain = (bits[rules.sap_condition(construction, c)] for c in (AMBIGUOUS, PLAIN))
    mean = (ambiguous - plain).mean()
    assert findings.PUBLISHED_BITS[construction] == round(mean, 2)
    ours = shipped_garden_paths().effect(construction, findings.LEADING_SPACE)
    interval = stats.ttest_rel(ambiguous, plain).confidence_interval()
    assert [ours.value, ours.low, ours.high] == pytest.approx([mean, *interval], abs=0.001)


def test_the_shipped_shares_have_wilsons_intervals_at_the_layer_that_dev_chose():
    shares = shipped_garden_paths().table.dropna(subset="layer")
    for model, study in ((BERT, "ewt-bert-base"), (GPT2, "ewt-gpt2")):
        layers = set(shares["layer"][shares["model"] == model])
        assert layers == {find_study(study).best_layer("labelled")}
    for row in shares.to_dict("records"):
        test = stats.binomtest(round(row["value"] * row["items"]), row["items"])
        interval = test.proportion_ci(method="wilson")
        assert (row["low"], row["high"]) == pytest.approx(interval, abs=1e-4)


def test_the_answer_counts_the_misled_trees_and_both_kinds_of_recovery():
    table = shipped_garden_paths().table.copy()
    table.loc[table["measure"] == rules.WRONG_READING, "value"] = 0.5
    table.loc[table["measure"] == rules.DROPPED, ["value", "items"]] = 0.25, 12
    table.loc[table["measure"] == rules.RECOVERED, ["value", "items"]] = 0.0, 12
    answer = findings.GardenPaths(table).trees(NP_S).answer
    assert answer.text.startswith(
        "BERT-base's tree takes the wrong reading in 12 of 24 garden paths. By the end it has "
        "dropped it in 3 of those, and has the right one in none."
    )
    assert "whole sentences" in answer.limit.text


def test_a_saved_chart_names_its_kind_of_interval():
    results = shipped_garden_paths()
    assert "Wilson interval over items" in Provenance.of_exhibit(results.trees(NP_Z)).line
    assert "t interval over items" in Provenance.of_exhibit(results.effects()).line


def test_a_damaged_table_gives_the_way_out(tmp_path, monkeypatch):
    (tmp_path / "cut.csv").write_text("model,corpus\n")
    monkeypatch.setattr(findings, "TABLE", tmp_path / "cut.csv")
    with pytest.raises(ProbingError, match="Install Parsescope again"):
        shipped_garden_paths.__wrapped__()
