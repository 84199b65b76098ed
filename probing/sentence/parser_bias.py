"""How far each parser's trees flatter the probes that they judge.

A parser reads the same model as its study's probes, so the two may share errors. To measure it:

    python -m tools.parser_bias
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from probing.annotate.parser.shipped import ENGLISH_ONLY, MULTILINGUAL, ShippedParser
from probing.corpus.language import Language
from probing.study.transfer import JOINT_STUDY

# Each parser is measured with the shipped study of its own model and corpus.
STUDIES = {ENGLISH_ONLY: "ewt-bert-base", MULTILINGUAL: JOINT_STUDY}


class ParserBias(NamedTuple):
    """A probe's UUAS on the test sentences, at its best layer on dev."""

    layer: int
    against_parser: float
    against_gold: float
    low: float  # the 95% interval of the difference
    high: float

    def in_words(self, is_shown: bool) -> str:
        """Return a clause with both scores. `is_shown` says that the page shows this very probe."""
        whose = "this" if is_shown else "the shipped"
        return (
            f"at layer {self.layer}, {whose} probe scores {self.against_parser:.1%} against the "
            f"parser and {self.against_gold:.1%} against gold trees"
        )


class BiasRecord(NamedTuple):
    """What was measured of one parser. The keys that are text are the names of variants."""

    study: str
    pooled: dict[str, ParserBias]
    by_language: dict[Language, dict[str, ParserBias]]  # empty for a parser of one language


def record_file(parser: ShippedParser) -> Path:
    return parser.folder / "parser_bias.json"


@cache
def bias_record(parser: ShippedParser) -> BiasRecord:
    """Return the parser's stored figures. A parser that was just trained has none yet."""
    if not record_file(parser).exists():
        return BiasRecord(STUDIES[parser], {}, {})
    stored = json.loads(record_file(parser).read_bytes())
    languages = stored.get("languages", {})
    by_language = {Language(code): _by_variant(variants) for code, variants in languages.items()}
    return BiasRecord(stored["study"], _by_variant(stored["variants"]), by_language)


def _by_variant(stored: dict[str, dict]) -> dict[str, ParserBias]:
    return {variant: ParserBias(**fields) for variant, fields in stored.items()}


@cache
def english_uas() -> float:
    """Return the English parser's UAS on the raw text of its test sentences."""
    scores = json.loads((ENGLISH_ONLY.folder / "parser.json").read_bytes())["scores"]
    return scores["test"]["raw_text"]["uas"]
