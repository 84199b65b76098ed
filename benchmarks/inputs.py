"""Degenerate input: the time for eight times as much of it. Quadratic work would take 64 times."""

from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.harness import Line, timed
from probing.annotate.aligner import align
from probing.annotate.parser.text import split_text
from probing.corpus.amr.reader import read_penman
from probing.corpus.brackets import read_brackets
from probing.corpus.formats import detect_format
from probing.corpus.newick import read_newick

_FACTOR, _MOST_GROWTH, _TRIES = 8, 24, 5
_PENMAN = ("(a / ant :mod\n", "(a / ant) ", '"\\', "# ::snt a\n", "# ::x y ", ")\n", ":op1 ")
_PROSE = ("a", "(", ".", "a.", "a-", "'s", "a@", "\u200b)", ". ", "🦉")
_LINES = (("", "/", ""), ("(a / ", " ", "a b"), ("(a/", "-", " a"))
_BRACKETS = (
    ("", "( (IP-MAT (NP *pro*) (V hunts-hunt) (CODE <P_1>) (. .-.))\n  (ID A,1))\n\n", ""),
    ("", "7\t(S (NP The/DT owl/NN) hunts/VBZ)\n", ""),
    ("", "(S (NN (owl)) (Z (.)))\n", ""),
    ("(S ", "(N[NUM='sg', PER=3] owl) ", ")"),
    ("(S ", "(ID 1) ", ")"),
    ("(S ", "(N[a ", ")"),
    ("(S (N ", "a-/_A\u00a0", "))"),
)
_NEWICK = (
    ("", "[&R] ((barn_owl:1,snowy owl:1):0,\n'crow':2);\n", ""),
    ("(", "(a:1,b:1):0,", "c)top;"),
    ("((a,b),", "[", "c);"),
    ("((a,b),", "'a'", ");"),
    ("((a,b),c", " ", "d);"),
)


def degenerate_input() -> Iterator[Line]:
    yield _growth("PENMAN of one piece", read_penman, [("", unit, "") for unit in _PENMAN], 2000)
    yield _growth("Prose of one piece", split_text, [("", unit, "") for unit in _PROSE], 1000)
    yield _growth("Telling a long line's format", detect_format, list(_LINES), 6000)
    yield _growth("Brackets in their dialects", read_brackets, list(_BRACKETS), 500)
    yield _growth("Newick", read_newick, list(_NEWICK), 500)
    # Every node fits every word here, so the candidates themselves are quadratic.
    operands = " ".join(f":op{index} (o{index} / owl)" for index in range(120))
    graph = read_penman(f"# ::tok {'owl ' * 100}\n(a / and {operands})").graphs[0]
    seconds = _least_seconds(partial(align, graph))
    yield Line("Aligning 100 equal words", f"{seconds:.2f} s", "at most 3 s", seconds <= 3)


def _growth(
    work: str, read: Callable[[str], object], shapes: list[tuple[str, str, str]], copies: int
) -> Line:
    """Report the worst growth in time among the shapes: each a start, a repeated unit, an end."""

    def seconds(start: str, unit: str, end: str, count: int) -> float:
        return _least_seconds(partial(read, start + unit * count + end))

    worst = max(seconds(*shape, _FACTOR * copies) / seconds(*shape, copies) for shape in shapes)
    return Line(work, f"{worst:.1f}x", f"at most {_MOST_GROWTH}x", worst <= _MOST_GROWTH)


def _least_seconds(work: Callable[[], object]) -> float:
    return min(timed(work)[1] for _ in range(_TRIES))
