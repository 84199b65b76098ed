"""One sentence word by word: each word's bits, the tree so far, and what was expected next."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from probing.behaviour.prefixes import Expected, expected_next, prefix_parses
from probing.behaviour.surprisal import Surprisal, surprisals, why_unscorable
from probing.behaviour.typed import TypedText
from probing.encoders.loading import language_model_of
from probing.encoders.protocol import Encoder
from probing.errors import ProbingError, shorten
from probing.limits import MAX_STEPPED_PIECES
from probing.sentence.probes import ProbeSet
from probing.structural.labelled import LABELLED

if TYPE_CHECKING:
    from probing.encoders.language_model import LanguageModel

EXPECTED_WORDS = 5


class Attachment(NamedTuple):
    head: int  # -1 at the root and at punctuation
    label: str  # empty at punctuation


class Step(NamedTuple):
    """One word of the `Surprisal`. It can be several words of the tree, as `zum` is."""

    start: int  # the place of its first word among the tree's words
    stop: int  # and the place after its last
    tree: tuple[Attachment, ...]  # of all the words up to `stop`; empty with no labelled probe
    expected: tuple[Expected, ...]  # after this word


@dataclass(frozen=True)
class WordByWord:
    """All visitors share one of these, so do not change it."""

    model: str
    layer: int | None  # that the trees are read from, or None with no labelled probe
    words: tuple[str, ...]  # as the probe reads them
    surprisal: Surprisal
    steps: tuple[Step, ...]  # one for each of `surprisal.words`

    def reattached(self, step: int) -> list[int]:
        """Return the earlier words whose head or relation changed at this step."""
        if step < 1:
            return []
        pairs = zip(self.steps[step - 1].tree, self.steps[step].tree, strict=False)
        return [word for word, (before, now) in enumerate(pairs) if before != now]

    def main_reattached(self, step: int) -> int | None:
        """Return the re-attached word that had kept its place the longest, or None if none moved.

        Any beginning must have a root, so a former root is the least news.
        """

        def weight(word: int) -> tuple[bool, int, int]:
            held = [earlier.tree[word] for earlier in self.steps[:step] if word < earlier.stop]
            return held[-1].head >= 0, held.count(held[-1]), word

        return max(self.reattached(step), key=weight, default=None)


def tree_layer(probes: ProbeSet) -> int | None:
    """Return the best layer of the labelled probe, or None if the study has no such probe."""
    stack = probes.stacks.get(LABELLED.name)
    return stack.best_layer if stack else None


def check_readable(encoder: Encoder, typed: TypedText) -> None:
    """Refuse a sentence that this model cannot read, or not quickly. The model is not run."""
    model = language_model_of(encoder)
    reason = (
        _why_too_many_pieces(model, typed)
        or why_unscorable(model, typed)
        or encoder.refusal(typed.words)
    )
    if reason:
        raise ProbingError(f"“{shorten(typed.text)}” cannot be shown: {reason}")


def read_word_by_word(encoder: Encoder, probes: ProbeSet, typed: TypedText) -> WordByWord:
    """Run the model on a sentence that `check_readable` has passed."""
    model = language_model_of(encoder)
    [surprisal] = surprisals(model, [typed])
    expected = expected_next(model, typed, EXPECTED_WORDS)
    trees = _prefix_trees(encoder, probes, typed.words)
    steps = []
    for span, next_words in zip(surprisal.spans, expected, strict=True):
        places = typed.words_within(span)
        steps.append(Step(places[0], places[-1] + 1, trees[places[-1]], tuple(next_words)))
    return WordByWord(probes.model.name, tree_layer(probes), typed.words, surprisal, tuple(steps))


def _prefix_trees(
    encoder: Encoder, probes: ProbeSet, words: Sequence[str]
) -> list[tuple[Attachment, ...]]:
    layer = tree_layer(probes)
    if layer is None:
        return [() for _ in words]
    stack = probes.stacks[LABELLED.name]
    probe = stack.fitted[stack.layers.index(layer)]
    return [
        tuple(map(Attachment, parse.heads.tolist(), parse.labels.tolist()))
        for parse in prefix_parses(encoder, probe, layer, words)
    ]


def _why_too_many_pieces(model: "LanguageModel", typed: TypedText) -> str | None:
    count = len(model.cut(typed.text).own_places)
    if count <= MAX_STEPPED_PIECES:
        return None
    return (
        f"this model cuts it into {count} pieces, over the limit of {MAX_STEPPED_PIECES}. Shorten "
        "it, or choose a model that knows its language."
    )
