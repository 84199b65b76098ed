"""What can be wrong with a fit. A doubt travels with the number; the number is never clipped."""

import math
from collections.abc import Iterable, Sequence

DIVERGED = "diverged"
STILL_RISING = "still rising"
TOO_LITTLE_DATA = "too little data"
TOO_RARE = "too rare"
UNDEFINED = "undefined"
FAULTY_EMBEDDING = "faulty embedding"
SEEN_IN_TRAINING = "seen in training"
REPEATED = "repeated sentences"
CONSTANT_VECTORS = "constant vectors"

_LEAST_SENTENCES = 100
_MEANINGS = {
    DIVERGED: "the fit broke down",
    STILL_RISING: "training ended while the estimate still grew, so it may be too low",
    TOO_LITTLE_DATA: f"under {_LEAST_SENTENCES} sentences",
    TOO_RARE: "too few words are of this kind",
    FAULTY_EMBEDDING: "an earlier Parsescope did not run DeepWalk as Hou and Sachan do, and put "
    "word position into AMR graphs. The study's next run renews these values",
    SEEN_IN_TRAINING: "an earlier Parsescope scored the probe on sentences that it was fitted on. "
    "Run the study's command again, which corrects these values",
    REPEATED: "an earlier Parsescope put sentences in the sample more than once. Run the study's "
    "command again, which corrects these values",
    CONSTANT_VECTORS: "all the words of a sentence have one vector at this layer, so it has "
    "no score",
}
_RISING_EPOCHS = 3


def doubts_about(value: float, history: Sequence[float], stopped: bool, sentences: int) -> str:
    """Return the doubts about a fit as one flag, which is empty if there are none.

    `history` is the bound after each epoch, and `stopped` says that training ended by itself.
    """
    found = []
    # A critic that says nothing scores 0, so a bound far below that is a broken fit.
    if not math.isfinite(value) or value < -0.25:
        found.append(DIVERGED)
    elif not stopped and len(history) > _RISING_EPOCHS:
        gain = max(history[-_RISING_EPOCHS:]) - max(history[:-_RISING_EPOCHS])
        if gain > max(0.01, 0.02 * abs(value)):
            found.append(STILL_RISING)
    if sentences < _LEAST_SENTENCES:
        found.append(TOO_LITTLE_DATA)
    return join_doubts(*found)


def join_doubts(*flags: str) -> str:
    """Merge flags into one, which names each doubt once and in alphabetical order."""
    return "; ".join(sorted({doubt for flag in flags for doubt in flag.split("; ") if doubt}))


def explain_doubts(flags: Iterable[str]) -> list[str]:
    """Return a sentence for each doubt whose name is not enough."""
    doubts = join_doubts(*flags).split("; ")
    return [f"{doubt.capitalize()}: {_MEANINGS[doubt]}." for doubt in doubts if doubt in _MEANINGS]
