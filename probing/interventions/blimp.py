"""Six suites of BLiMP (Warstadt and others 2020, CC BY 4.0), fetched on first use and checked."""

from pathlib import Path
from typing import NamedTuple

from probing.corpus.named import _download
from probing.errors import ProbingError
from probing.folders import corpora_folder
from probing.storage import file_sha256

_ADDRESS = (
    "https://raw.githubusercontent.com/alexwarstadt/blimp/"
    "3e56b06fcabca9b30822fc66435fca6b1aa40bb1/data"
)
PAIRS = 200  # of each suite's 1,000: the first that the model can be asked


class Suite(NamedTuple):
    title: str
    sha256: str
    needs_tree: bool = True


SUITES = {
    "distractor_agreement_relational_noun": Suite(
        "Verb, across a noun",
        "37c1553f4c6594b162256edce0f6b40bad1898b311c8aaa69605b526b6494a34",
    ),
    "distractor_agreement_relative_clause": Suite(
        "Verb, across a clause",
        "854728b6db8f23f12583f7332b654835351eaedb50783e6f2a3bf6c101b8c422",
    ),
    "regular_plural_subject_verb_agreement_1": Suite(
        "Verb, next to its subject",
        "1a18d94062c8e792c0a200a3b00dff0e051a92bb084c05e9b5e5c73bee32a620",
    ),
    "anaphor_number_agreement": Suite(
        "Herself or themselves",
        "05c16b8bfe4feb5b3552dc2c53d1742ce0c91d9a1c896684335bdddd4373cc9b",
    ),
    "determiner_noun_agreement_with_adjective_1": Suite(
        "This or these",
        "2c3de4e7b7aea499fb7cf1b23b9c3b63662289880f991b9ffabe5ceb94cf7430",
        needs_tree=False,
    ),
    "irregular_past_participle_verbs": Suite(
        "Wore or worn",
        "75a990117c1a403d3b479e0fbe170f6919c2408def738ffcea8c62b49b70a555",
        needs_tree=False,
    ),
}


def fetch_blimp() -> list[Path]:
    paths = [corpora_folder() / "blimp" / f"{name}.jsonl" for name in SUITES]
    for path, suite in zip(paths, SUITES.values(), strict=True):
        if not path.exists():
            _download(f"{_ADDRESS}/{path.name}", suite.sha256, path, None)
        elif file_sha256(path) != suite.sha256:
            raise ProbingError(
                f"{path} is not the pinned release of BLiMP: its checksum differs. Remove it to "
                "download it afresh, or give it to --pairs as your own."
            )
    return paths
