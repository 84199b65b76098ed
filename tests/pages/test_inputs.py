"""What users bring, by each way in. The readers' own tests hold the many cases of each kind."""

import unicodedata
from xml.etree import ElementTree

import pytest

from tests.corpus.test_savings import CONLLU, PENMAN, from_spreadsheet
from tests.pages import test_your_study as your_study
from tests.pages.test_sentence import loaded_model, pictures, rerun, said, visit  # noqa: F401
from tests.sentence_support import MARKUP

GOLD_WORDS = ["Go", ",", "Zoë", "ca", "n't", '"', "10 000"]
CYCLE = "1\ta\t_\tX\t_\t_\t2\tdep\t_\t_\n2\tb\t_\tX\t_\t_\t1\tdep\t_\t_\n\n"


def typed(text):
    return rerun(visit(text=" ").text_area(key="sentence_text").set_value(text))


def linked(text):
    return visit(text=text)


def uploaded(text, encoding="utf-16"):
    return rerun(visit(text=" ").file_uploader[0].upload("saved.txt", text.encode(encoding)))


every_way = pytest.mark.parametrize("give", [typed, linked, uploaded])


def shown(page, kind):
    """The text of the main figure's parts of one class."""
    parts = ElementTree.fromstring(pictures(page)[0]).iter()
    found = (part for part in parts if kind in part.get("class", "").split())
    return [next(each.text for each in part.iter() if each.tag.endswith("text")) for part in found]


@every_way
def test_odd_text_is_shown_word_for_word(give):
    page = give(f"Zoe\u0308  can\u2019t\r\n\u200b hu\u00adnt \ufffd the the the 🦉 {MARKUP}")
    words = shown(page, "form")
    assert words[:9] == ["Zoë", "ca", "n\u2019t", "hu\u00adnt", "\ufffd", *["the"] * 3, "🦉"]
    assert "".join(words[9:]) == MARKUP.replace(" ", "")


@every_way
def test_a_tree_from_a_spreadsheet_is_gold_and_a_broken_one_is_counted(give):
    page = give("\ufeff" + unicodedata.normalize("NFD", from_spreadsheet(CYCLE + CONLLU)))
    assert shown(page, "form") == GOLD_WORDS
    assert "Line 1: the heads form a cycle" in said(page.text)


@every_way
def test_an_amr_from_a_chat_is_drawn_and_one_cut_short_is_counted(give):
    page = give(f"```\n{PENMAN}(c / cut-01 :ARG0\n```")
    assert shown(page, "node") == ["be-located-at-91", "-", "person", "name", '"Zoë"', "café"]
    assert "Line 11: the graph lacks 1 closing bracket" in said(page.text)


@pytest.mark.parametrize(
    ("give", "text", "message"),
    [
        (typed, "# ::snt Ants are big\n(a / ant~e.9)", "'~e.9' points past"),
        (typed, "(c / chase-01 :ARG0 (d / dog) :ARG1 (d / duck))", "'d' names two nodes"),
        (typed, "1 New York _ PROPN _ _ 0 root _ _", "found 11 columns"),
        (linked, "(n / node :mod " * 201 + "1" + ")" * 201, "more than 200 levels"),
        (uploaded, from_spreadsheet(CYCLE, ","), "separated by commas"),
        (uploaded, "owl " * 5001, "over the limit of 20,000"),
        (uploaded, "<!doctype html>\n<pre>" + CONLLU, "'saved.txt' is a web page"),
    ],
    ids=["marker", "variable", "columns", "nesting", "commas", "length", "html"],
)
def test_what_cannot_be_read_gets_one_message_with_its_cause(give, text, message):
    page = give(text)
    assert (len(page.error), pictures(page)) == (1, [])
    assert message in said(page.error)


@pytest.mark.parametrize("text", ["", "\u200b\n"], ids=["empty", "invisible"])
def test_an_upload_with_nothing_in_it_says_so(text):
    page = uploaded(text, "utf-8")
    assert "0 sentences read" in said(page.caption)
    assert not pictures(page)


def test_arabic_is_drawn_with_a_notice():
    page = visit(text="البومة تصطاد الفئران", study="ewt-bert-base")
    assert shown(page, "form") == ["البومة", "تصطاد", "الفئران"]
    assert "are for English" in said(page.warning)


@pytest.mark.parametrize(
    ("text", "words", "reason"),
    [
        (from_spreadsheet(CYCLE + CONLLU * 5), "40", "line 1: the heads form a cycle"),
        ("(a / ant))\n" + PENMAN * 5, "40", "line 1: a ) closes nothing"),
    ],
    ids=["conllu", "penman"],
)
def test_your_study_counts_what_it_read_of_a_file_from_windows(text, words, reason):
    page = your_study.visit()
    page.file_uploader(key="corpus_files").upload("saved.txt", text.encode("utf-16"))
    counts = {metric.label: metric.value for metric in your_study.rerun(page).metric}
    assert [counts[name] for name in ("Sentences read", "Words", "Skipped")] == ["10", words, "1"]
    assert reason in said(page.text)
    assert not your_study.button(page, "Start the study").disabled
