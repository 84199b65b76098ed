"""One sentence, rewired: what the model then puts in its blank, beside the random controls."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from probing.bounded_cache import BoundedCache
from probing.corpus.language import Language, identify
from probing.encoders.loading import predictor_of
from probing.encoders.names import split_name
from probing.errors import ProbingError
from probing.formalisms import DEPENDENCY
from probing.interventions.rewiring import Rewirer, rewired_states, word_vectors
from probing.interventions.templates import BLANK
from probing.sentence.blanks import Edit, heads_of
from probing.sentence.models import MODELS
from probing.sentence.probes import ProbeSet, choose_probes
from probing.sentence.run import analyse
from probing.sentence.sentences import Sentence
from probing.structural.decode import Pair, spanning_tree
from probing.structural.distance import NEAR, PAPER
from probing.structural.probe import squared_distances
from probing.study.choosing import has_probe, studies_of
from probing.study.store import Study

if TYPE_CHECKING:
    from probing.encoders.predictor import Predictor, Prompt

Chances = Mapping[str, float]
_TOP_WORDS, _MOST_PIECES = 5, 128
_LEAST_SHIFT = 0.005  # it would be shown as 0 points

_rewirers: BoundedCache[Rewirer] = BoundedCache(room=16)
# So that another tree, layer or strength does not run the untouched model again.
_states: BoundedCache[np.ndarray] = BoundedCache(room=24 * 2**20, size=lambda each: each.nbytes)


@dataclass(frozen=True, repr=False)
class Rewired:
    """The result of an edit. Chances are the model's probabilities among all its words."""

    edit: Edit
    before: dict[str, float]  # by candidate
    after: dict[str, float]
    controls: list[dict[str, float]]
    top_before: dict[str, float]
    top_after: dict[str, float]
    probe_edges: list[Pair]  # the tree that the probe reads after the edit
    notes: tuple[str, ...] = ()

    @property
    def shift(self) -> "Shift":
        """How far the edit and the controls move the candidates from the untouched model."""
        return Shift.between([self.before] * (1 + len(self.controls)), [self.after, *self.controls])

    @property
    def verdict(self) -> str:
        """Whether the change is beyond the controls', and whether the model wants another word."""
        return " ".join(filter(None, [self.shift.told("The edit"), self.preference]))

    @property
    def favourite(self) -> str | None:
        """The model's likeliest word after the edit, unless that is one of the candidates."""
        word = max(self.top_after, key=self.top_after.__getitem__)
        return word if self.top_after[word] > max(self.after.values()) else None

    @property
    def preference(self) -> str:
        """A sentence about the `favourite`. It is empty if there is none."""
        if not self.favourite:
            return ""
        compared = "the words compared get" if len(self.after) > 1 else "the word compared gets"
        return (
            f"But the model prefers “{self.favourite}” "
            f"({chance_text(self.top_after[self.favourite])}), and {compared} only "
            f"{chance_text(math.fsum(self.after.values()))}."
        )

    def to_dict(self) -> dict[str, object]:
        """The fields of `probing rewire --json`."""
        asked = {name: value for name, value in vars(self.edit).items() if name != "candidates"}
        found = {name: value for name, value in vars(self).items() if name != "edit"}
        return asked | found | {"verdict": self.verdict}

    def __repr__(self) -> str:
        return f"<Rewired {' '.join(self.edit.words)!r}, layer {self.edit.layer}: {self.verdict}>"


def chance_text(chance: float) -> str:
    """A small chance keeps a decimal, and none is shown as zero."""
    if chance < 0.001:
        return "<0.1%"
    return f"{chance:.1%}" if chance < 0.1 else f"{chance:.0%}"


def shares(chances: Chances) -> dict[str, float]:
    """Return each candidate's chance if the blank must be one of them. One alone keeps its own."""
    total = (math.fsum(chances.values()) or 1) if len(chances) > 1 else 1
    return {word: chance / total for word, chance in chances.items()}


class Shift(NamedTuple):
    """The largest change in a candidate's share, under the probe's edit and under each control.

    The word is chosen after seeing the result. So that this is no advantage, each control is taken
    at the candidate that it moves most, with the sign of its effect on `word`.
    """

    word: str
    start: float
    end: float
    controls: list[float]
    candidates: int

    @classmethod
    def between(cls, first: Sequence[Chances], second: Sequence[Chances]) -> "Shift":
        """Compare two lists, each of the chances under the probe's edit and then the controls."""
        own, *controls = (_moves(*each) for each in zip(first, second, strict=True))
        # Of two candidates, one gains what the other loses. The one that gains is named.
        word = max(sorted(own), key=lambda each: (round(abs(own[each]), 9), own[each] > 0))
        largest = [math.copysign(max(map(abs, each.values())), each[word]) for each in controls]
        return cls(word, shares(first[0])[word], shares(second[0])[word], largest, len(own))

    @property
    def is_beyond(self) -> bool:
        return abs(self.end - self.start) > max(_LEAST_SHIFT, *map(abs, self.controls))

    def told(self, cause: str) -> str:
        def points(share: float) -> str:
            return f"{100 * share:+z.0f}".replace("-", "−")

        among = " among the words compared" if self.candidates > 1 else ""
        move = self.end - self.start
        if abs(move) <= _LEAST_SHIFT:
            return f"{cause} leaves “{self.word}” at {self.end:.0%}{among}: nothing happens."
        standing = "beyond all" if self.is_beyond else "not beyond the"
        fairly = ", each at the word that it moves most" if self.candidates > 2 else ""
        return (
            f"{cause} takes “{self.word}” from {self.start:.0%} to {self.end:.0%}{among} "
            f"({points(move)} points), which is {standing} {len(self.controls)} random edits of "
            f"the same size ({points(min(self.controls))} to {points(max(self.controls))}{fairly})."
        )


def _moves(first: Chances, second: Chances) -> dict[str, float]:
    starts, ends = shares(first), shares(second)
    return {word: ends[word] - starts[word] for word in starts}


def compared(first: Rewired, second: Rewired) -> tuple[Shift, str]:
    """Return the shift from tree A to tree B of one sentence, with its verdict."""
    if first.edit == second.edit:
        return first.shift, f"{first.verdict} The trees are alike: re-attach a word in one."
    shift = Shift.between(*([each.after, *each.controls] for each in (first, second)))
    said = shift.told("Going from tree A to tree B"), second.preference or first.preference
    return shift, " ".join(filter(None, said))


def editable_studies() -> list[Study]:
    """Return the studies whose probes an edit can follow, with the default one first."""
    return [
        study
        for study in studies_of(DEPENDENCY.name)
        if not split_name(study.model.name)[0]
        and any(has_probe(study, reader.name) for reader in (NEAR, PAPER))
    ]


def edited_kind(probes: ProbeSet) -> str:
    """The distance probe along which an edit is made."""
    if split_name(probes.model.name)[0]:
        from probing.encoders.language_model import no_head

        raise no_head(probes.model.name)
    reader_names = [reader.name for reader in (NEAR, PAPER) if reader.name in probes.stacks]
    if not reader_names or probes.corpus.formalism is not DEPENDENCY:
        raise ProbingError(
            f"The study {probes.study} has no `near` or `paper` probe of dependency trees to edit "
            "along. Choose a study that has, such as the default one."
        )
    return reader_names[0]


def rewire(edit: Edit, probes: ProbeSet) -> Rewired:
    layer, reader_name = probes.choose(edit.layer, edited_kind(probes))
    stack = probes.stacks[reader_name]
    matrix = stack.weights[stack.layers.index(layer)].T
    rewirer = _rewirers.get((probes.key, reader_name, layer), lambda: Rewirer(matrix))
    with MODELS.using(probes.model) as model:
        predictor = predictor_of(model.encoder())
        pieces = {word: predictor.piece(edit.words, edit.blank, word) for word in edit.candidates}
        prompt, states = _untouched(predictor, edit.words)
        trees = [edit.tree.distances()]
        edited = rewired_states(rewirer, prompt, states[layer], trees, edit.strength)[0]
        rows = np.concatenate([states[layer, None], edited])
        chances = np.exp(predictor.predict([prompt] * len(rows), layer, rows))
        tops = [_top(predictor, row) for row in chances[:2]]
        sees_all = predictor.is_masked
    if len(set(pieces.values())) < len(pieces):
        raise ProbingError("Two of the words to compare are one word to this model. Leave one out.")
    pieces = pieces or dict(list(tops[0].items())[:2])
    before, after, *controls = (_named(pieces, row) for row in chances)
    read = squared_distances(word_vectors(prompt, edited[0]) @ matrix.T)
    edges = spanning_tree(read, np.ones(len(read), bool))
    top_words = _named(tops[0], chances[0]), _named(tops[1], chances[1])
    return Rewired(edit, before, after, controls, *top_words, edges, _notes(edit, probes, sees_all))


def starting_heads(words: tuple[str, ...]) -> tuple[int, ...]:
    """Parse with the default model's likeliest word in the blank. With no tree, return a chain."""
    probes = choose_probes(DEPENDENCY.name, None, None)
    with MODELS.using(probes.model) as model:
        predictor = predictor_of(model.encoder())
        prompt, states = _untouched(predictor, words)
        filler, *_ = _top(predictor, predictor.predict([prompt], len(states) - 1, states[-1:])[0])
    filled = Sentence(tuple(filler if word == BLANK else word for word in words))
    tree = analyse(filled, probes).reference
    return heads_of(tree) if tree else tuple(range(len(words)))


def _untouched(predictor: "Predictor", words: tuple[str, ...]) -> tuple["Prompt", np.ndarray]:
    """Return the prompt and its unedited states, of the shape (layer, piece, hidden)."""
    prompt = predictor.prompt(words, words.index(BLANK))
    if not prompt.of_word:
        raise ProbingError("This model reads from the left: put a word before the blank.")
    if len(prompt.ids) > _MOST_PIECES:
        raise ProbingError(
            f"The model cuts the sentence into {len(prompt.ids)} pieces, and rewiring takes "
            f"{_MOST_PIECES}. Shorten it."
        )
    return prompt, _states.get((predictor.card, prompt), lambda: predictor.states([prompt])[:, 0])


def _top(predictor: "Predictor", chances: np.ndarray) -> dict[str, int]:
    top: dict[str, int] = {}
    likeliest = np.argpartition(-chances, _TOP_WORDS)[:_TOP_WORDS]
    for piece in sorted(likeliest.tolist(), key=lambda piece: -chances[piece]):
        top.setdefault(predictor.spelling(piece), piece)
    return top


def _named(pieces: dict[str, int], chances: np.ndarray) -> dict[str, float]:
    return {word: float(f"{chances[piece]:.6g}") for word, piece in pieces.items()}


def _notes(edit: Edit, probes: ProbeSet, sees_all: bool) -> tuple[str, ...]:
    notes = []
    learned = Language.of(probes.corpus.language)
    found = identify([word for word in edit.words if word != BLANK], learned)
    if found.differs_from(learned):
        notes.append(
            f"This sentence is taken to be in {found.name}, and these probes are for "
            f"{learned.name}, so the edit means little."
        )
    if not sees_all:
        notes.append(
            "This model reads from the left, so only the words before the blank are moved."
        )
    return tuple(notes)
