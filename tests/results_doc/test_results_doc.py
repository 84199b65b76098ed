"""Runs the checks, which share one file so that one worker loads the studies once."""

from functools import cache

import pytest

from tests.results_doc import (  # noqa: F401 (Importing a file lists its checks.)
    behaviour,
    controls,
    groups,
    hou_and_sachan,
    mig,
    reliability,
    sample_size,
    structural,
    summaries,
    word_labels,
)
from tests.results_doc.doc import CHECKS, Section, checked_sections
from tests.results_doc.outside import OUTSIDE

SECTIONS = checked_sections()


@cache
def checked(heading, check):
    """Return the section as one check leaves it."""
    section = Section(SECTIONS[heading])
    check(section)
    return section


def fail_if_any(introduction, faults):
    if faults:
        pytest.fail("\n\n".join([introduction, *faults]), pytrace=False)


@pytest.mark.parametrize(("heading", "check"), CHECKS)
def test_the_section_says_what_the_rows_give(heading, check):
    fail_if_any(f'By the stored rows, "{heading}" should say:', checked(heading, check).missing)


@pytest.mark.parametrize("heading", SECTIONS | OUTSIDE)
def test_every_number_is_checked_or_listed_as_from_outside(heading):
    section = Section(SECTIONS[heading])
    section.says(*OUTSIDE.get(heading, []))
    fail_if_any(f'outside.py lists what "{heading}" no longer says:', section.missing)
    for its_heading, check in CHECKS:
        if its_heading == heading:
            section.covered |= checked(heading, check).covered
    fail_if_any(f'No check gives these numbers of "{heading}":', section.unchecked_numbers())


@pytest.mark.parametrize("written", ["0.81", "10.8", "−0.8", "0.8,5", "0.7, and not 0.8"])
def test_a_figure_is_not_found_inside_or_beyond_another(written):
    section = Section(f"It scores {written} here.")
    section.says("scores … 0.8 … here")
    assert section.missing == ["scores … 0.8 … here"]


def test_a_gap_lets_words_change_and_covers_no_number():
    section = Section("GPT-2 scores,\nover three seeds, **0.8**. [Proj0](a-1.md) gets 0.5.")
    section.says("GPT-2 … 0.8")
    assert section.missing == []
    found = [each.partition("«")[2].partition("»")[0] for each in section.unchecked_numbers()]
    assert found == ["three", "0.5"]


def test_a_wrong_row_is_shown_as_it_should_be():
    section = Section("| A | B |\n| --- | --- |\n| x | 1 |\n| | 2 |")
    section.table("A | B", [["x", 1], ["", 3]])
    assert section.missing[0].endswith("The rows that differ:\n| | 3 |")
