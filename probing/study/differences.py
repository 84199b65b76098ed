"""What sets two studies apart besides their models, and so could be mistaken for the models."""

from typing import NamedTuple

from probing.bounded_cache import BoundedCache
from probing.encoders.names import GIVEN, LINEAR, source_of
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.storage import digest
from probing.structural.probe import RANK
from probing.study.store import SPLITS_FILE, Study

_split_keys: BoundedCache[str] = BoundedCache(room=256)


class Difference(NamedTuple):
    what: str  # such as "rank"
    first: str
    second: str

    def __str__(self) -> str:
        return f"{self.what} ({self.first} against {self.second})"

    @property
    def flag(self) -> str:
        """Return the name of this difference in the `flag` column of a comparison."""
        return f"other {self.what}"


def reading_differences(first: Study, second: Study) -> list[Difference]:
    """Return the differences in how outputs became word vectors, which move every measure."""
    if not (_reads_pieces(first.model) and _reads_pieces(second.model)):
        return []
    ours, theirs = first.model.reading, second.model.reading
    found = [
        Difference("pooling", ours.pooling, theirs.pooling),
        Difference("precision", ours.precision, theirs.precision),
    ]
    # Whether a start token is lent depends on the architecture, so only like models must agree.
    if (first.model.layers, first.model.width) == (second.model.layers, second.model.width):
        lent = ["lent" if each.lends_start else "not lent" for each in (ours, theirs)]
        found.append(Difference("start token", *lent))
    return [each for each in found if each.first != each.second]


def probe_differences(first: Study, second: Study) -> list[Difference]:
    """Return the differences in the settings that move a structural probe's score."""
    found = reading_differences(first, second)
    ranks = [str(study.manifest.get("rank", RANK)) for study in (first, second)]
    if ranks[0] != ranks[1]:
        found.insert(0, Difference("rank", *ranks))
    return found


def is_same_model(first: Study, second: Study) -> bool:
    """Say whether both study the same weights, under whatever name and however they are read."""
    return _weights(first.model) == _weights(second.model)


def why_splits_differ(first: Study, second: Study) -> str | None:
    """Return why the studies' splits cannot be taken as equal, or None if they are equal.

    One corpus and seed give two splits if the rule for splitting changed between the runs.
    """
    try:
        if _split_key(first) == _split_key(second):
            return None
    except ProbingError as damage:
        return str(damage)
    return (
        f"{first.name} and {second.name} split the corpus differently, so they were trained and "
        "tested on different sentences. Run the older one again, into a new folder."
    )


def _reads_pieces(model: ModelCard) -> bool:
    """A table of word vectors has no pieces to pool, and no choice of precision."""
    return model.name != LINEAR and source_of(model.name)[0] in ("", GIVEN)


def _weights(model: ModelCard) -> list[str]:
    """Return the parts of the revision that do not describe the reading."""
    of_reading = model.reading.after("").split("+")
    return [part for part in model.revision.split("+") if part not in of_reading] or [model.name]


def _split_key(study: Study) -> str:
    """Return a digest of the split. It is cached, since a page asks for every pair of studies."""
    file = study.folder / SPLITS_FILE
    written = file.stat().st_mtime_ns if file.exists() else 0
    return _split_keys.get((file, written), lambda: digest(study.splits()))
