r"""Words beyond Latin in lualatex and xelatex: each script's font, shaping and direction.

>>> print(in_scripts("ק.מ", str))
\textHebrew{מ}.\textHebrew{ק}
"""

import unicodedata
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple


class _Script(NamedTuple):
    name: str  # as fontspec knows it
    font: str
    backward: bool = False


# Each script's key is the first word of a character's Unicode name.
_SCRIPTS = {
    "ARABIC": _Script("Arabic", "Noto Sans Arabic", backward=True),
    "ARABIC-INDIC": _Script("Default", "Noto Sans Arabic"),  # digits run forward
    "HEBREW": _Script("Hebrew", "Noto Sans Hebrew", backward=True),
    "DEVANAGARI": _Script("Devanagari", "Noto Sans Devanagari"),
    "CYRILLIC": _Script("Cyrillic", "Noto Sans"),
    "HANGUL": _Script("Hangul", "Noto Sans CJK KR"),
    "CJK": _Script("CJK", "Noto Sans CJK SC"),
}
_PREAMBLE = r"""% With lualatex or xelatex, each script is set in the font named here, if installed.
\ifLuaTeX\defaultfontfeatures{Renderer=HarfBuzz}\fi
\newcommand{\wordfont}[4]{\ifPDFTeX\else
  \IfFontExistsTF{#3}{\expandafter\newfontfamily\csname font#2\endcsname{#3}[Script=#2]}
    {\PackageWarningNoLine{parsescope}{The font #3 is missing}}\fi
  \protected\def#1##1{\mbox{\csname font#2\endcsname\ifLuaTeX\textdir #4\fi\relax##1}}}
"""


def in_scripts(word: str, escape: Callable[[str], str]) -> str:
    """Escape the word, and wrap each part in the command of its script, if it has one.

    TeX runs from left to right, so a backward word gives its last part first.
    """
    runs = [(script, "".join(run)) for script, run in groupby(word, _script_of)]
    if any(script and script.backward for script, _ in runs):
        runs.reverse()
    return "".join(
        rf"\text{script.name}{{{escape(run)}}}" if script else escape(run) for script, run in runs
    )


def script_preamble(body: str) -> str:
    """Return the LaTeX that defines the command of each script that `body` uses."""
    lines = [
        rf"\wordfont{{\text{name}}}{{{name}}}{{{font}}}{{{'TRT' if backward else 'TLT'}}}" + "\n"
        for name, font, backward in dict.fromkeys(_SCRIPTS.values())
        if rf"\text{name}{{" in body
    ]
    return _PREAMBLE + "".join(lines) if lines else ""


def _script_of(character: str) -> _Script | None:
    name = unicodedata.name(character, "").partition(" ")[0]
    is_wide = unicodedata.east_asian_width(character) in "WF"  # as kana and `「` are
    return _SCRIPTS.get(name) or (_SCRIPTS["CJK"] if is_wide else None)
