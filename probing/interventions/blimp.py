"""BLiMP (Warstadt and others 2020, CC BY 4.0). Its suites are fetched on first use and checked."""

import csv
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from probing.corpus.named import _download
from probing.errors import ProbingError
from probing.folders import ASSETS, corpora_folder
from probing.interventions.pairs import Suites, read_suites
from probing.storage import file_sha256

NAME = "blimp"  # In place of a file of pairs, this stands for all 67 suites.
_ADDRESS = (
    "https://raw.githubusercontent.com/alexwarstadt/blimp/"
    "3e56b06fcabca9b30822fc66435fca6b1aa40bb1/data"
)
PAIRS = (
    200  # The edits take this many of each suite's 1,000: the first that the model can be asked.
)
PHENOMENA = {
    "anaphor_agreement": "Anaphors (herself)",
    "argument_structure": "Arguments of verbs",
    "binding": "Binding (him, himself)",
    "control_raising": "Control, raising (seem)",
    "determiner_noun_agreement": "Determiners (this, these)",
    "ellipsis": "Ellipsis (words left out)",
    "filler_gap_dependency": "Gaps (who, what)",
    "irregular_forms": "Irregular forms (worn)",
    "island_effects": "Islands (bad questions)",
    "npi_licensing": "Negative polarity (ever)",
    "quantifiers": "Quantifiers (each)",
    "subject_verb_agreement": "Subject and verb",
}


class Published(NamedTuple):
    """One of the 67 suites. Two that its file calls `s-selection` count as argument structure."""

    phenomenon: str
    sha256: str


class Suite(NamedTuple):
    """One of the six suites on which a layer is edited."""

    title: str
    needs_tree: bool = True


SUITES = {
    "distractor_agreement_relational_noun": Suite("Verb, across a noun"),
    "distractor_agreement_relative_clause": Suite("Verb, across a clause"),
    "regular_plural_subject_verb_agreement_1": Suite("Verb, next to its subject"),
    "anaphor_number_agreement": Suite("Herself or themselves"),
    "determiner_noun_agreement_with_adjective_1": Suite("This or these", needs_tree=False),
    "irregular_past_participle_verbs": Suite("Wore or worn", needs_tree=False),
}


@cache
def all_suites() -> dict[str, Published]:
    with (ASSETS / "blimp-suites.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return {row["suite"]: Published(row["phenomenon"], row["sha256"]) for row in rows}


def fetch_blimp(suites: Iterable[str] = SUITES) -> list[Path]:
    paths = [corpora_folder() / NAME / f"{name}.jsonl" for name in suites]
    for path in paths:
        sha256 = all_suites()[path.stem].sha256
        if not path.exists():
            _download(f"{_ADDRESS}/{path.name}", sha256, path, None)
        elif file_sha256(path) != sha256:
            raise ProbingError(
                f"{path} is not the pinned release of BLiMP: its checksum differs. Remove it to "
                "download it afresh, or give it to --pairs as your own."
            )
    return paths


def is_its_name(place: str) -> bool:
    """Say whether this names BLiMP. A user's own file or folder of that name comes first."""
    return place.lower() == NAME and not Path(place).exists()


def suites_asked(places: Sequence[str], own: Collection[str], usual: Iterable[str]) -> Suites:
    """Read all the suites if one of the places names BLiMP, and the `usual` ones if none is given.

    `own` are the names of the user's suites, which must not be mistaken for these.
    """
    if not places:
        return read_suites(fetch_blimp(usual))
    if not any(map(is_its_name, places)):
        return {}
    for name in own:
        if name in all_suites():
            raise ProbingError(f"Your pairs have a suite called {name}, as BLiMP does. Rename it.")
    return read_suites(fetch_blimp(all_suites()))
