"""How good the parser is, and how far its trees flatter the probe that they judge.

The parser reads the same BERT as the default probes, so the two may share errors. To measure it:

    python -m tools.parser_bias
"""

import json
from functools import cache
from typing import NamedTuple

from probing.annotate.parser.reference import SHIPPED

STORED = SHIPPED / "parser_bias.json"
STUDY = "ewt-bert-base"


class ParserBias(NamedTuple):
    """A probe's UUAS on the test sentences, at its best layer on dev."""

    layer: int
    against_parser: float
    against_gold: float
    low: float  # the 95% interval of the difference
    high: float


class ParserRecord(NamedTuple):
    uas: float  # on test, from raw text
    las: float
    study: str  # whose probes the bias is of
    bias: dict[str, ParserBias]  # by variant


@cache
def parser_record() -> ParserRecord:
    scores = json.loads((SHIPPED / "parser.json").read_bytes())["scores"]["test"]["raw_text"]
    variants = json.loads(STORED.read_bytes())["variants"] if STORED.exists() else {}
    bias = {variant: ParserBias(**fields) for variant, fields in variants.items()}
    return ParserRecord(scores["uas"], scores["las"], STUDY, bias)
