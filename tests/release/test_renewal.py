"""Rows from the release's faulty embedding are flagged, and the next run renews them alone."""

# ruff: noqa: F811

import pytest

import probing
from tests.release.support import FOLDERS, command, home, rerun_study, store_rows, stored_rows  # noqa: F401

FAULT = "faulty embedding"


def walked(row):
    return row["variant"] in ("paper", "deepwalk+contrastive") and row["measure"] != "gaussian_mi"


def identities(rows):
    unnamed = ("value", "flag", "task")
    return {tuple(value for key, value in row.items() if key not in unnamed) for row in rows}


@pytest.mark.parametrize("name", ["trees-recipes", "graphs-recipes"])
def test_exactly_the_old_rows_say_so(home, name):
    rows = probing.open_study(home / FOLDERS[name]).results.to_dict("records")
    assert {(walked(row), FAULT in row["flag"]) for row in rows} == {(True, True), (False, False)}
    assert "next run renews them" in command("results", home / FOLDERS[name])


def test_any_next_run_renews_them_and_redoes_nothing_else(home):
    folder = home / FOLDERS["trees-recipes"]
    before = [row | {"value": "0.123"} for row in stored_rows(folder)]
    store_rows(folder, before)
    rerun_study(home, "trees-recipes", "--probes", "depth")
    after = stored_rows(folder)
    assert all(row in after for row in before if not walked(row))
    # Without its punctuation a sentence may be too short, which leaves one group too rare.
    rare = {row["group"] for row in after if row["flag"] == "too rare"}
    assert identities(after) > identities(row for row in before if row["group"] not in rare)
    assert not any(row in after for row in before if walked(row))
    assert not probing.open_study(folder).results["flag"].str.contains(FAULT).any()


def test_a_renewal_that_was_cut_short_mixes_no_old_row_with_a_new_one(home):
    folder = home / FOLDERS["trees-recipes"]
    rows = stored_rows(folder)
    new = next(row for row in rows if (row["variant"], row["control"]) == ("paper", "upper-bound"))
    new["task"] += "v2"
    store_rows(folder, rows)
    study = probing.open_study(folder)
    assert study.select("mig", variant="paper", control=None).empty
    assert not study.select("mig", variant="deepwalk+contrastive").empty
