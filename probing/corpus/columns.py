"""Which column of a CoNLL row holds what: as the file declares, or as a known layout has it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from probing.corpus.reading import SentenceError

DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
_STANDARD = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_SYNONYMS = {"CPOSTAG": "UPOS", "UPOSTAG": "UPOS", "POSTAG": "XPOS", "XPOSTAG": "XPOS"}


class ColumnLayout(NamedTuple):
    names: tuple[str, ...]
    is_parser_output: bool = False

    def standard(self, cells: Sequence[str]) -> list[str]:
        """Return CoNLL-U's ten cells, with _ for those that the layout lacks."""
        if self.names == _STANDARD:
            return list(cells)
        named = dict(zip(self.names, cells, strict=True))
        return [named.get(name, "_") for name in _STANDARD]

    def column(self, name: str) -> str:
        """Return the words by which a message points to this column, such as "column 7"."""
        return f"column {self.names.index(name) + 1}" if name in self.names else f"a {name} column"


CONLLU = ColumnLayout(_STANDARD)
_SHORT_CONLLX = ColumnLayout(_STANDARD[:8])
_CORENLP = ColumnLayout(
    ("ID", "FORM", "LEMMA", "XPOS", "NER", "HEAD", "DEPREL"), is_parser_output=True
)
# A column follows for each of the sentence's predicates.
_CONLL_2009 = (
    "ID", "FORM", "LEMMA", "PLEMMA", "XPOS", "PPOS", "FEATS", "PFEATS", "HEAD", "PHEAD", "DEPREL",
    "PDEPREL", "FILLPRED", "PRED",
)  # fmt: skip


def declared_layout(line: int, declaration: str) -> ColumnLayout:
    names = tuple(_SYNONYMS.get(name, name) for name in declaration.upper().split())
    lacking = [name for name in ("ID", "FORM") if name not in names]
    if lacking:
        raise SentenceError(
            line, f"# global.columns names no {lacking[0]} column. Add one, or correct the line."
        )
    return ColumnLayout(names)


def undeclared_layout(rows: Sequence[str]) -> ColumnLayout:
    """Return CoNLL-U's layout, unless every row fits another.

    All rows must fit, so that a damaged row is never taken for a sign of another layout.
    """
    width = rows[0].strip().count("\t") + 1
    if width >= len(_CONLL_2009):
        layout = ColumnLayout(_CONLL_2009 + ("APRED",) * (width - len(_CONLL_2009)))
    else:
        layout = {7: _CORENLP, 8: _SHORT_CONLLX}.get(width, CONLLU)
    return layout if layout is CONLLU or all(_fits(row, layout) for row in rows) else CONLLU


def _fits(row: str, layout: ColumnLayout) -> bool:
    cells = row.strip().split("\t")
    if len(cells) != len(layout.names):
        return False
    named = dict(zip(layout.names, map(str.strip, cells), strict=True))
    has_head = named["HEAD"].isdigit() and not named["DEPREL"].isdigit()
    return (has_head or not named["ID"].isdigit()) and named.get("FILLPRED", "_") in ("Y", "_")
