"""The shapes of a study's JSON files."""

from dataclasses import dataclass, field
from typing import Literal

from probing.encoders.protocol import ModelCard
from probing.formalisms import Formalism, formalism_named
from probing.structural.probe import RANK


@dataclass(frozen=True)
class CorpusCard:
    name: str
    graph: str
    language: str  # an ISO 639 code, or `und`
    scheme: str
    fingerprint: str
    checksums: dict[str, str]
    sentences: int
    coverage: float  # the share of nodes that are aligned to a word
    aligned_here: int  # how many graphs came without alignments
    parsed: bool = False  # the trees are the reference parser's, over another graph's anchors

    def __post_init__(self) -> None:
        if not 0 <= self.coverage <= 1:
            raise ValueError("coverage is a share")

    @property
    def formalism(self) -> Formalism:
        return formalism_named(self.graph)


@dataclass(frozen=True)
class Overlap:
    """Sentences of a split that are also in train, or that repeat in the sample for MIG and MIL."""

    sample: int  # as in the table's column `sentences`
    part: Literal["test", "dev", "information"]
    sentences: int
    share: float  # of the part's edges


@dataclass
class Skip:
    file: str
    line: int
    reason: str


@dataclass
class Run:
    command: str


@dataclass
class Header:
    """What every version of a manifest holds."""

    format: Literal["parsescope-study"]
    version: int


@dataclass
class Manifest(Header):
    model: ModelCard
    corpus: CorpusCard
    seed: int
    finished: bool
    skipped: list[Skip]
    runs: list[Run]
    overlap: list[Overlap] = field(default_factory=list)
    rows: int = 0  # in the table when the last run ended
    restoring: bool = False  # a run has begun to restore lost rows
    rank: int = RANK  # of its structural probes
    step: int | None = None  # how far the model had been trained


@dataclass
class Splits:
    train: list[int]
    dev: list[int]
    test: list[int]
