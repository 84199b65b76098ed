import pytest

from probing.corpus.formats import detect_format, read_file, read_graphs
from probing.corpus.reading import read_text
from tests.amr_support import WANTS
from tests.support import toy_conllu

ROWS = "1\tOwls\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\thunt\t_\tVERB\t_\t_\t0\troot\t_\t_\n"


@pytest.mark.parametrize(
    "text",
    [
        "Owls hunt at night.",
        "(Owls hunt at night.)",
        "(and/or) is a poor word.",
        "(yes/no)",
        "(a / b) is a ratio: a over b.",
        "# Owls\n\nThey hunt :) at night (mostly).",
        "#1 is the owl.",
        "1 owl and 2 bats met at 10 at 7 today",
        "1 2 3 4 5 6 7 8 9 10",
        "1\tOwls hunt at night.\n2\tBats do too.",
        "The role :ARG0 marks an agent, as in I/O: 5 cases.",
    ],
)
def test_prose_is_no_format(text):
    assert detect_format(text) is None
    assert read_graphs(text).graphs == []


@pytest.mark.parametrize(
    "text",
    [
        WANTS,
        "(o / owl)",
        "(o/owl)",
        "  (s/sleep-01 :ARG0 (o/owl))",
        "\ufeff# A header: 1 2 3\n\n(o / owl~e.0)",
        "(s / sleep-01",
        "(o / )",
        "s / sleep-01 :ARG0 (o / owl))",
        "Exercise 1\n(s / sleep-01\n  :ARG0 (o / owl))",
        "# ::snt Owls sleep.",
    ],
)
def test_penman_is_recognised_even_when_damaged(text):
    assert detect_format(text) == "penman"
    reading = read_graphs(text)
    assert reading.format == "penman"
    assert reading.graphs or reading.skipped


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        ROWS.replace("\t", " "),
        ROWS.replace("\n", "\r"),
        f"My trees\n\n{ROWS}",
        f"# ::snt Owls hunt\n# text = (o / owl)\n{ROWS}",
        "1\tOwls\towl\tNOUN\n",
        "1 Owls _ _ _ _ _ _ _ _",
    ],
)
def test_conll_is_recognised_even_when_damaged(text):
    assert detect_format(text) == "conll"


def test_every_validator_case_is_conll(checks):
    texts = [read_text(path) for path in (checks / "conllu-cases").rglob("*.conllu")]
    assert {detect_format(text) for text in texts if text.strip()} == {"conll"}


def test_an_empty_file_has_nothing_and_prose_says_what_is_expected():
    assert (read_graphs(" \n").graphs, read_graphs(" \n").skipped) == ([], [])
    (skipped,) = read_graphs("# Notes\n\nOwls hunt.").skipped
    assert skipped.line == 3
    assert "in none of CoNLL-U, PENMAN, brackets" in skipped.reason


def test_files_are_read_by_content_whatever_their_name_or_encoding(tmp_path):
    (tmp_path / "a.conllu").write_text(WANTS, encoding="utf-16")
    (tmp_path / "b.amr").write_text(toy_conllu(2), encoding="utf-8")
    assert [graph.kind for graph in read_file(tmp_path / "a.conllu").graphs] == ["amr"]
    assert [graph.kind for graph in read_file(tmp_path / "b.amr").graphs] == ["dependency"] * 2
