"""Phrase trees as a LaTeX document for the forest package."""

from probing.corpus.nested import Branch
from probing.exports.tikz import latex, stand_ins
from probing.figures.phrase_trees import PhraseDiagram, PhraseTree

_OPENING = r"""% Compiles with pdflatex. In a paper, a tree needs T1 fonts, and the preamble
% from \usepackage{forest} on.
\documentclass[border=6pt,multi=forest]{standalone}
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[linguistics]{forest}
\definecolor{probeblue}{HTML}{1683C4}
\definecolor{probered}{HTML}{D55E00}
\forestset{
  plain phrase/.style={}, found phrase/.style={},
  right phrase/.style={text=probeblue, for children={edge={probeblue, thick}}},
  wrong phrase/.style={text=probered, for children={edge={probered, dashed}}},
  missed phrase/.style={wrong phrase}}
"""


def forest_document(diagrams: list[PhraseDiagram]) -> str:
    """Return a LaTeX document with a page for each tree."""
    body = "".join(
        f"\\begin{{forest}}\n[{{{latex(tree.title)}}}, for children={{no edge}}\n"
        f"{_written(diagram, tree, tree.top, 1)}]\n\\end{{forest}}\n"
        for diagram in diagrams
        for tree in diagram.trees
    )
    return f"{_OPENING}{stand_ins(body)}\\begin{{document}}\n{body}\\end{{document}}\n"


def _written(diagram: PhraseDiagram, tree: PhraseTree, part: Branch | int, level: int) -> str:
    if isinstance(part, int):
        return f"{'  ' * level}[{{{latex(diagram.words[part])}}}]"
    status = tree.statuses.get(diagram.phrase_of(part), "plain")
    label = latex(part.label)
    if status in ("wrong", "missed"):
        label = r"$\times$" + label
    if not label:
        label = r"$\bullet$"
    inside = "".join("\n" + _written(diagram, tree, child, level + 1) for child in part.children)
    return f"{'  ' * level}[{{{label}}}, {status} phrase{inside}]"
