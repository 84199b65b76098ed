"""Whatever is typed comes out of each format as the same text, and as nothing else."""

import csv
import html
import io
import re
import string
import unicodedata
from xml.etree import ElementTree

import pandas as pd
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pages.widgets.messages import literal
from probing.exports.standalone import standalone_svg
from probing.exports.tikz import latex, tikz_document
from probing.figures.across import picture_svg
from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.plotly_base import plain
from probing.study.table import to_csv
from tests.sentence_support import MARKUP

PIECES = [
    *string.punctuation, *MARKUP.split(), " ", "a", "1", "--", "``", "^^M", "]]>", "&amp;", "&#36;",
    "%{x}", "<br>", "</text>", r"\&", r"\\", r"\end{deptext}", "**", "1.", "currentColor", "猫",
    "e\u0301", "\u200b", "’’", ":smile:", " -> ", "www.a.org",
]  # fmt: skip
VISIBLE = st.characters(exclude_categories=("Cc", "Cs", "Cn", "Zs", "Zl", "Zp"))
TYPED = st.lists(st.sampled_from(PIECES) | VISIBLE, min_size=1, max_size=12).map("".join)
ANYTHING = st.lists(
    st.sampled_from([*PIECES, "\n", "\r", "\t", "\0"]) | st.characters(exclude_categories=())
).map("".join)

TEX_NAMES = {
    "textbackslash{}": "\\", "textasciicircum{}": "^", "textasciitilde{}": "~", "textless{}": "<",
    "textgreater{}": ">", "textbar{}": "|", "textquotedbl{}": '"', "textquotesingle{}": "'",
    "textasciigrave{}": "`", "symbol{38}": "&", "mbox{}": "",
    **{each: each for each in "#$%_{}"},
}  # fmt: skip
TEX_TOKEN = re.compile(
    rf"\\({'|'.join(map(re.escape, TEX_NAMES))})|\{{([][])\}}|([^][\\{{}}#$%&_^~<>|\"'`])"
)


def everywhere(text):
    arcs = [Arc(0, 1, "found", text)]
    return Diagram([text, text], Tree(text, arcs, 0), Tree(text, arcs, 1), [text, text])


def typeset(source):
    """What TeX would print. It fails on anything but text and the commands above."""
    tokens = list(TEX_TOKEN.finditer(source))
    assert "".join(token[0] for token in tokens) == source
    return "".join(TEX_NAMES.get(token[1]) or token[2] or token[3] or "" for token in tokens)


def svg_parts(text):
    return list(
        ElementTree.fromstring(standalone_svg(picture_svg(everywhere(text))).encode()).iter()
    )


@settings(max_examples=40)
@given(TYPED)
def test_svg_shows_every_word_tag_label_and_title_as_typed(text):
    assert [part.text for part in svg_parts(text) if part.tag.endswith("}text")].count(text) >= 8


@settings(max_examples=40)
@given(ANYTHING.filter(bool))
def test_no_text_adds_to_an_svg(text):
    shapes = [[(part.tag, *part.attrib) for part in svg_parts(each)] for each in (text, "owl")]
    assert shapes[0] == shapes[1]


@given(TYPED)
@example("!‘ ?‘ ,, --- –- ‘‘")
def test_latex_prints_as_typed(text):
    assert typeset(latex(text)) == unicodedata.normalize("NFC", text)
    assert not re.search("--|–-|,,|‘‘|’’|[!?]‘", latex(text))


@given(ANYTHING.filter(bool))
def test_no_text_adds_a_line_or_a_command_to_a_tikz_picture(text):
    def shape(text):
        body = tikz_document([everywhere(text)]).encode().decode().split(r"\begin{document}")[1]
        names = re.findall(r"\\([a-zA-Z]+|.)", body)
        return len(body.splitlines()), [
            n for n in names if not re.match("text|symbol|mbox|[#$%_{}]", n)
        ]

    typeset(latex(text))
    assert shape(text) == shape("owl")


@given(ANYTHING)
def test_plotly_finds_no_tag_formula_or_template_and_knows_every_entity(text):
    assert not re.search(r"[<>$]|%\{|&(?!(amp|lt|gt|#36|#37);)", plain(text))
    assert html.unescape(plain(text)) == text


@given(st.lists(TYPED | st.sampled_from(["\t=1", "a\nb", "a\r\nb"]), min_size=2, max_size=4))
def test_csv_keeps_each_cell_and_starts_no_formula(cells):
    header, *words = cells
    written = to_csv(pd.DataFrame({header: words, "number": -1.5}, dtype=object))
    first, *rows = csv.reader(io.StringIO(written, newline=""))
    for typed, (cell, _) in zip(cells, [first, *rows], strict=True):
        assert cell == "'" * (typed[0] in "=+-@\t") + typed
    assert {number for _, number in rows} == {"-1.5"}


@given(st.lists(TYPED.map(str.strip).filter(bool), min_size=1, max_size=3))
def test_markdown_is_one_paragraph_of_plain_text(lines):
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    runs = literal("\n".join(lines)).split(":small[]")  # Streamlit's empty span
    opening, inline, _ = markdown.parse("".join(runs))
    assert opening.type == "paragraph_open"
    assert {part.type for part in inline.children} <= {"text", "hardbreak"}
    assert "".join(part.content or "\n" for part in inline.children) == "\n".join(lines)
    # Streamlit makes emoji, arrows and links of these, whether escaped or not.
    assert not any(re.search(r":smile:| -> |www\.a", re.sub(r"\\(.)", r"\1", run)) for run in runs)
