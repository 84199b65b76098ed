"""The same file, as editors, spreadsheets, browsers and terminals save it."""

import csv
import io
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing.annotate.parser.text import split_text
from probing.corpus.formats import detect_format, read_graphs
from probing.corpus.reading import decode
from probing.errors import ProbingError

CONLLU = """\
# sent_id = one
# text = Go, Zoë can't " 10 000
1|Go|go|VERB|VB|_|0|root|_|_
2|,|,|PUNCT|,|_|1|punct|_|_
3|Zoë|Zoë|PROPN|NNP|Case=Acc,Nom|4|nsubj|_|_
4-5|can't|_|_|_|_|_|_|_|_
4|ca|can|AUX|MD|_|1|parataxis|_|_
5|n't|not|PART|RB|_|4|advmod|_|_
5.1|go|go|VERB|VB|_|_|_|4:xcomp|_
6|"|"|PUNCT|``|_|4|punct|_|_
7|10 000|10 000|NUM|CD|_|4|obj|_|_

# sent_id = two
# text = 밤
1|밤|밤|NOUN|NN|_|0|root|_|_

""".replace("|", "\t")
PENMAN = """\
# ::id one
# ::snt Zoë isn't in <a b="c"> 밤
(b / be-located-at-91~e.1 :polarity -
    :ARG1 (p / person :name (n / name :op1 "Zoë"~e.0))
    :ARG2 (c / café~e.4))

# ::id two
# ::snt Owls sleep.
(s / sleep-01 :ARG0 (o / owl))
"""


def read(data):
    reading = read_graphs(decode(data.encode() if isinstance(data, str) else data, "the file"))
    return [replace(graph, line=0) for graph in reading.graphs], reading.skipped


def from_spreadsheet(text, delimiter="\t", **options):
    rows, saved = [line.split("\t") for line in text.splitlines()], io.StringIO()
    padded = [row + [""] * (10 - len(row)) for row in rows]
    csv.writer(saved, delimiter=delimiter, **options).writerows(padded)
    return saved.getvalue()


EDITS = {
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "indented": lambda text: "  " + text.replace("\n", "\n  "),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "zero-width gap": lambda text: text.replace("\n\n", "\n\u200b\n"),
    "code fence": lambda text: f"```text\n{text.rstrip()}\n```\n",
    "terminal colours": lambda text: text.replace("Zo", "\x1b[01;31m\x1b[KZo\x1b[m\x1b[K"),
}


@pytest.mark.parametrize("text", [CONLLU, PENMAN], ids=["conllu", "penman"])
@given(
    edits=st.sets(st.sampled_from(list(EDITS))),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
)
def test_any_mix_of_ordinary_savings_reads_the_same(text, edits, line_end, encoding):
    graphs, saved = read(text)[0], text
    for name in filter(edits.__contains__, EDITS):
        saved = EDITS[name](saved)
    assert [graph.id for graph in graphs] == ["one", "two"]
    assert read(saved.replace("\n", line_end).encode(encoding)) == (graphs, [])


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("comments", [True, False])
def test_a_spreadsheets_quotes_are_not_part_of_a_word(quoting, comments):
    text = "\n".join(line for line in CONLLU.split("\n") if comments or line[:1] != "#")
    saved = from_spreadsheet(text, quoting=quoting).replace("\t,\t,\t", '\t","\t","\t')
    assert read(text)[0][0].words == ("Go", ",", "Zoë", "ca", "n't", '"', "10 000")
    assert read(saved) == read(text)


def test_a_word_processors_dash_is_a_minus():
    assert read(PENMAN.replace(" -\n", " \N{EN DASH}\n")) == read(PENMAN)


def test_typed_text_is_composed_too():
    assert split_text("Zoe\u0308 naps") == [("Zoë", "naps")]


@pytest.mark.parametrize(
    ("saved", "line", "cause"),
    [
        (from_spreadsheet(CONLLU.partition("000\n")[2], ","), 1, "separated by commas"),
        (from_spreadsheet(CONLLU, ";"), 3, "separated by semicolons"),
        ("1,Go,go,VB,VB,Mood=Imp,0,root,0,root", 1, "separated by commas"),
        (CONLLU.replace("4-5", "5-Apr"), 6, "made a date of a range"),
        (from_spreadsheet("ID\tFORM\n" + CONLLU), 1, "a title or a header"),
        ("1.0\tGo\t_\tVERB\t_\t_\t0.0\troot\t_\t_", 1, "a whole number"),
    ],
    ids=["commas", "semicolons", "conllx", "date", "header", "decimals"],
)
def test_what_a_spreadsheet_spoiled_is_named(saved, line, cause):
    assert detect_format(saved) == "conll"
    first = read(saved)[1][0]
    assert (first.line, cause in first.reason) == (line, True)


def test_a_list_of_numbers_is_still_prose():
    assert detect_format("1,2,3,4,5,6,7,8,9,10") is None


@pytest.mark.parametrize(
    ("start", "cause"),
    [(b"<!DOCTYPE html>\n<pre>", "a web page"), (b"\xd0\xcf\x11\xe0", "an Office document")],
)
def test_a_file_that_is_not_plain_text_is_named(start, cause):
    with pytest.raises(ProbingError, match=cause):
        read(start + CONLLU.encode())
