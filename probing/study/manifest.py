"""The shapes of a study's JSON files.

The comments on `Manifest` explain its optional keys. A study that lacks `left_out` was stored with
seen and repeated sentences in its samples, and `migrations/` corrects it. Where a sample is listed
in `scores_only`, sentences are read by the probes of the largest other sample, and a command that
asks for the deleted probes fits them again. Unknown keys are allowed.
"""

from dataclasses import dataclass, field
from typing import Final, Literal

from probing.corpus.graph import Origin
from probing.corpus.named import NAMED_CORPORA
from probing.encoders.protocol import ModelCard
from probing.formalisms import Formalism, formalism_named
from probing.structural.probe import RANK
from probing.study.splitting import SplitUnit

SamplePart = Literal["test", "dev", "information"]
INFORMATION: Final = "information"  # the sample for MIG, MIL and link prediction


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
    # How many graphs came from each origin. It is empty where a study has not recorded that.
    origins: dict[Origin, int] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if not 0 <= self.coverage <= 1:
            raise ValueError("coverage is a share")

    @property
    def formalism(self) -> Formalism:
        return formalism_named(self.graph)

    @property
    def is_named(self) -> bool:
        """Say whether this is the public corpus of its name, and not a user's file so named."""
        named = NAMED_CORPORA.get(self.name)
        if not named:
            return False
        return {file.sha256 for file in named.files} == set(self.checksums.values())

    @property
    def by_parser(self) -> int:
        """Return how many of the trees a parser predicted."""
        return self.sentences if self.parsed else self.origins.get("parser", 0)

    def origin_note(self) -> str:
        """Say where the trees came from. The note is empty if all are as annotators gave them."""
        notes = []
        if self.by_parser:
            count = "all" if self.by_parser == self.sentences else f"{self.by_parser:,} of"
            notes.append(
                f"A parser predicted {count} the {self.sentences:,} trees, so a score shows how "
                "far the model agrees with that parser, and not that it is right."
            )
        if "corrected" in self.origins:
            notes.append(f"Trees that a user corrected: {self.origins['corrected']:,}.")
        return " ".join(notes)


@dataclass(frozen=True)
class LeftOut:
    """Sentences of a split that are also in train, or repeats, which a sample leaves out."""

    sample: int  # as in the table's column `sentences`
    part: SamplePart
    sentences: int


@dataclass(frozen=True)
class Overlap:
    """This counts the seen or repeated sentences that stored rows still include."""

    sample: int
    part: SamplePart
    sentences: int
    share: float  # of the part's edges


@dataclass(frozen=True)
class DevSize:
    """How much the dev sentences give a probe to score. A manifest lists these under `dev`."""

    sample: int  # the number of training sentences, as in the table's column `sentences`
    edges: int  # or phrases, that a probe can get wrong
    words: int  # in the sentences of the lengths that the correlations take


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
    together: SplitUnit = SplitUnit.NOTHING  # what its split keeps on one side
    left_out: list[LeftOut] = field(default_factory=list)
    overlap: list[Overlap] = field(default_factory=list)
    dev: list[DevSize] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # a digest of each probed property's
    scores_only: list[int] = field(default_factory=list)  # the samples whose probes are not kept
    rows: int = 0  # in the table when the last run ended
    restoring: bool = False  # a run has begun to restore lost rows
    rank: int = RANK  # of its structural probes
    step: int | None = None  # how far the model had been trained


@dataclass
class Splits:
    train: list[int]
    dev: list[int]
    test: list[int]
