r"""Arc diagrams as a LaTeX document for tikz-dependency. All text is escaped in `latex`.

>>> print(latex("50% of a_b -- AT&T"))
50\% of a\_b -\mbox{}- AT\symbol{38}T
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise

from probing.corpus.contractions import Contraction
from probing.corpus.language import runs_right_to_left
from probing.exports.tex_scripts import in_scripts, script_preamble
from probing.figures import arc_layout
from probing.figures.arcs import Arc, Diagram, Guess, Guesses, Tree
from probing.figures.svg import number, text_width

_ESCAPES = {character: f"\\{character}" for character in "#$%_{}"} | {
    "&": r"\symbol{38}",  # in a deptext, \& parts the words
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
}
_MIRRORED = dict(zip("()[]{}«»‹›", ")(][}{»«›‹", strict=True))
_LIGATURE = re.compile(r"([-,‘’–!?])(?=[-,‘’])")

# These sizes are for `text_width`, which errs on the wide side.
_WORD_SIZE = 8.5
_TAG_SIZE = 6.5
_LABEL_SIZE = 6.5
_TYPED_SIZE = 7.5

_FIRST_STEP = 2
_STEP_ABOVE = 12
_STEP_BELOW = 9
_PORT_SCALE = 0.55
_WORD_PADDING = 4.3

_OPENING = r"""% Compiles with pdflatex. In a paper, the picture needs T1 fonts, and the preamble
% from \usepackage{tikz-dependency} on.
\documentclass[border=6pt,multi=dependency]{standalone}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{tikz-dependency}
\definecolor{probeblue}{HTML}{1683C4}
\definecolor{probered}{HTML}{D55E00}
\definecolor{probepurple}{HTML}{B5608F}
\definecolor{probehalo}{HTML}{F5E194}
\tikzset{
  found line/.style={black!80},
  missed line/.style={probered, semithick, dashed},
  right line/.style={probeblue, thick},
  mislabelled line/.style={probepurple, thick, dash dot},
  wrong line/.style={probered, semithick, dashed},
  unscored line/.style={black!50, dotted},
  changed line/.style={probehalo, solid, line width=4pt, -}}
\depstyle{plain arc}{edge style={found line}}
\depstyle{found arc}{edge style={found line}}
\depstyle{missed arc}{edge style={missed line}, label style={text=probered}}
\depstyle{right arc}{edge style={right line}, label style={text=probeblue}}
\depstyle{mislabelled arc}{edge style={mislabelled line}, label style={text=probepurple}}
\depstyle{wrong arc}{edge style={wrong line}, label style={text=probered}}
\depstyle{unscored arc}{edge style={unscored line}, label style={text=black!55}}
\depstyle{changed arc}{edge style={preaction={draw, changed line}}}
\depstyle{undirected arc}{edge style={-}}
"""
_STAND_INS = r"""% pdflatex shows a character that it lacks as its number in a box.
% For the character itself, use lualatex or xelatex, and name a font that has it with \setmainfont.
\newcommand{\standin}[3]{\ifPDFTeX
  \ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi\fi}
"""


def latex(text: str) -> str:
    """Return LaTeX that shows `text` as it is."""
    escaped = "".join(_ESCAPES.get(each) or _printable(each) for each in _composed(text))
    return _LIGATURE.sub(r"\1\\mbox{}", escaped)  # LuaTeX would see through {}


def tikz_document(diagrams: Sequence[Diagram]) -> str:
    """Return a LaTeX document with a page for each diagram."""
    body = "\n".join(line for diagram in diagrams for line in _picture(diagram))
    preamble = _OPENING + script_preamble(body) + stand_ins(body)
    return f"{preamble}\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _as_read(diagram: Diagram) -> Diagram:
    """A deptext runs from left to right, so Hebrew or Arabic is given to it last word first."""
    if not runs_right_to_left(diagram.words):
        return diagram
    last = len(diagram.words) - 1

    def mirrored(tree: Tree) -> Tree:
        arcs = [
            arc._replace(head=last - arc.head, dependent=last - arc.dependent) for arc in tree.arcs
        ]
        return tree._replace(arcs=arcs, root=None if tree.root is None else last - tree.root)

    guesses = diagram.guesses
    return diagram._replace(
        words=[_MIRRORED.get(word, word) for word in reversed(diagram.words)],
        above=diagram.above and mirrored(diagram.above),
        below=diagram.below and mirrored(diagram.below),
        tags=diagram.tags[::-1],
        idle=frozenset(last - word for word in diagram.idle),
        changed_words=frozenset(last - word for word in diagram.changed_words),
        changed_tags=frozenset(last - word for word in diagram.changed_tags),
        guesses=guesses and guesses._replace(by_word=guesses.by_word[::-1]),
        contractions=[
            Contraction(last - each.last, last - each.first, each.typed)
            for each in diagram.shown_contractions
        ],
    )


def _composed(text: str) -> str:
    """Join letters with their accents: pdflatex has accented letters, but no combining accents."""
    return unicodedata.normalize("NFC", text)


def _printable(character: str) -> str:
    if character.isspace():
        return " "
    return "\ufffd" if unicodedata.category(character) in ("Cc", "Cs") else character


def stand_ins(body: str) -> str:
    """Return the LaTeX that tells pdflatex what to show for any character of `body` it lacks."""
    lines = []
    for character in sorted(each for each in set(body) if not each.isascii()):
        code = f"{ord(character):04X}"
        invisible = unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
        shown = "" if invisible else rf"{{\fboxsep=1pt\fbox{{\tiny {code}}}}}"
        lines.append(rf"\standin{{{character}}}{{{code}}}{{{shown}}}" + "\n")
    return _STAND_INS + "".join(lines) if lines else ""


def _picture(diagram: Diagram) -> Iterator[str]:
    is_mirrored = runs_right_to_left(diagram.words)
    diagram = _as_read(diagram)
    guesses = diagram.guesses
    tags = diagram.tags if any(diagram.tags) else [""] * len(diagram.words)
    widths = [
        max(text_width(word, _WORD_SIZE), text_width(tag, _TAG_SIZE)) + _WORD_PADDING
        for word, tag in zip(diagram.words, tags, strict=True)
    ]
    if guesses:
        needed = [text_width(guess.text, _TAG_SIZE) + _WORD_PADDING for guess in guesses.by_word]
        widths = list(map(max, widths, needed))
    widths = diagram.widened(widths, _TYPED_SIZE)
    yield (
        r"\begin{dependency}[edge slant=0pt, edge horizontal padding=0pt, "
        "label style={draw=none, inner sep=1.5pt}]"
    )
    yield r"  \begin{deptext}"
    cells = [
        rf"|[text=black!55]| {word}" if place in diagram.idle else f"{{{word}}}"
        for place, word in enumerate(in_scripts(word, latex) for word in diagram.words)
    ]
    ends = [rf"\&[{gap:.0f}pt]" for gap in _gaps(diagram, widths)] + [r"\\"]
    yield from (f"    {cell} {end}" for cell, end in zip(cells, ends, strict=True))
    rows = [list(map(latex, tags))] if any(tags) else []
    if guesses:
        rows.append(list(map(_guess, guesses.by_word)))
    for row in rows:
        yield "    " + r" \& ".join(rf"{{\tiny {cell}}}" for cell in row) + r" \\"
    if diagram.shown_contractions:  # an empty row keeps the lower arcs clear of them
        yield "    " + r" \& ".join([r"{\scriptsize\strut}"] * len(tags)) + r" \\"
    yield r"  \end{deptext}"
    for contraction in diagram.shown_contractions:
        yield _typed(contraction, row=len(rows) + 2)
    for number_of_row, name in enumerate(filter(None, diagram.row_names), start=2):
        yield _row_name(name, number_of_row, len(tags), is_mirrored)
    for place in sorted(diagram.changed_tags):
        tag = f"{{2}}{{{place + 1}}}{{{place + 1}}}{{retagged{place + 1}}}"
        yield rf"  \wordgroup[group style={{draw=none, fill=probehalo, inner sep=0pt}}]{tag}"
    for place in sorted(diagram.changed_words):
        word = f"{{1}}{{{place + 1}}}{{{place + 1}}}{{changed{place + 1}}}"
        yield rf"  \wordgroup[group style={{draw=none, fill=probehalo}}]{word}"
    if diagram.above:
        yield from _edges(diagram.above, widths, below=False)
    if diagram.below:
        yield from _edges(diagram.below, widths, below=True)
    if diagram.above:
        yield _key(diagram.above, "south west", "north west", bool(diagram.changed_tags))
    if diagram.below:
        yield _key(diagram.below, "north west", "south west")
    if guesses:
        yield _guess_key(guesses)
    yield r"\end{dependency}"


def _guess(guess: Guess) -> str:
    label = in_scripts(guess.bracketed, latex)
    if guess.differs:
        return rf"\textcolor{{probered}}{{$\times$\,\textbf{{{label}}}}}"
    return rf"\textcolor{{probeblue}}{{{label}}}"


def _row_name(name: str, row: int, length: int, is_mirrored: bool) -> str:
    """Write a row's name before the sentence's first word, which is on the right if mirrored."""
    column, side, anchor = (length, "east", "west") if is_mirrored else (1, "west", "east")
    place = rf"(\matrixref.{side} |- \wordref{{{row}}}{{{column}}}.base)"
    style = rf"anchor=base {anchor}, font=\tiny\itshape, text=black!70"
    return rf"  \node[{style}] at {place} {{{name}}};"


def _guess_key(guesses: Guesses) -> str:
    parts = [rf"\textbf{{{in_scripts(guesses.title, latex)}}}", latex(guesses.tally)]
    parts += [f"{_guess(sample)} {meaning}" for sample, meaning in guesses.legend]
    text = r"\quad ".join(filter(None, parts))
    place = r"[anchor=north west, font=\scriptsize] at (current bounding box.south west)"
    return rf"  \node{place} {{{text}}};"


def _typed(contraction: Contraction, row: int) -> str:
    """Draw what was typed, in a bracket under the words that it became."""
    first, last = contraction.first + 1, contraction.last + 1
    left = rf"(\wordref{{1}}{{{first}}}.west |- \wordref{{{row}}}{{{first}}}.center)"
    right = rf"(\wordref{{1}}{{{last}}}.east |- \wordref{{{row}}}{{{last}}}.center)"
    style = r"fill=white, text=black, inner sep=1pt, font=\scriptsize"
    label = f"node[{style}] {{{in_scripts(contraction.typed, latex)}}}"
    return rf"  \draw[black!60] {left} +(0,3pt) -- +(0,0) -- {label} {right} -- +(0,3pt);"


def _gaps(diagram: Diagram, widths: list[float]) -> list[float]:
    """Return the gaps between the words, so that each arc has room for its label."""
    arcs = [arc for tree in (diagram.above, diagram.below) if tree for arc in tree.arcs]
    room = [text_width(arc.text, _LABEL_SIZE) + 20 for arc in arcs]
    centres = arc_layout.centres(widths, [arc.span for arc in arcs], room)
    return [
        right - left - sum(pair) / 2
        for (left, right), pair in zip(pairwise(centres), pairwise(widths), strict=True)
    ]


def _edges(tree: Tree, widths: list[float], below: bool) -> Iterator[str]:
    spans = [arc.span for arc in tree.arcs]
    levels = arc_layout.levels(spans)
    ports, root_port = arc_layout.ports(spans, levels, widths, tree.root)
    step = _STEP_BELOW if below and not tree.is_labelled else _STEP_ABOVE
    heights = [_FIRST_STEP + step * level for level in levels]
    side = ["edge below"] if below else []
    root = tree.root
    if root is not None:  # The root is drawn first, so that labels cover its line.
        near = [high for (a, b), high in zip(spans, heights, strict=True) if a <= root <= b]
        # tikz-dependency puts the label four units from the middle of the word.
        unit = number((max(near, default=_STEP_BELOW) + 18) / 4)
        style = "right" if below and tree.root_status == "plain" else tree.root_status
        options = [*side, f"{style} arc", f"edge unit distance={unit}pt"]
        label = r"root $\times$" if tree.root_status == "wrong" else "root"
        yield rf"  \deproot[{', '.join(options)}]{{{root + 1}}}{{{label}}}"
    for arc, ends, height in zip(tree.arcs, ports, heights, strict=True):
        # The root's arrow always meets the middle of its word, so the other ends move instead.
        offsets = {}
        for word, end in zip(arc.span, ends, strict=True):
            moved = end - root_port if word == tree.root else end
            offsets[word] = number(_PORT_SCALE * moved)
        options = [
            *side,
            *_look(arc, below),
            f"edge height={height}pt",
            f"edge start x offset={offsets[arc.head]}pt",
            f"edge end x offset={offsets[arc.dependent]}pt",
        ]
        cross = r"$\times$" if arc.status == "wrong" else ""
        label = " ".join(filter(None, (cross, latex(arc.label))))
        if not label:
            options.append("hide label")
        words = f"{{{arc.head + 1}}}{{{arc.dependent + 1}}}"
        yield rf"  \depedge[{', '.join(options)}]{words}{{{label}}}"


def _look(arc: Arc, below: bool) -> list[str]:
    status = "right" if below and arc.status == "plain" else arc.status  # for its colour alone
    looks: list[str] = [status]
    if not arc.directed:
        looks.append("undirected")
    if arc.changed:
        looks.append("changed")
    return [f"{look} arc" for look in looks]


def _key(tree: Tree, anchor: str, corner: str, is_retagged: bool = False) -> str:
    shown: set[str] = {arc.status for arc in tree.arcs}
    if is_retagged or any(arc.changed for arc in tree.arcs):
        shown.add("changed")
    samples = "".join(
        rf"\quad\tikz[baseline=-.6ex]\draw[{name} line] (0,0) -- (14pt,0); {meaning}"
        for name, meaning in (*tree.meanings.items(), ("changed", "changed"))
        if name in shown
    )
    place = rf"[anchor={anchor}, font=\scriptsize] at (current bounding box.{corner})"
    return rf"  \node{place} {{\textbf{{{latex(tree.title)}}}{samples}}};"
