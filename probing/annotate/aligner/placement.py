"""Chooses among candidates, so that neighbours in the graph stand near each other in the sentence.

    score = sum of strengths - PULL * sum over near pairs of log(1 + words apart) / steps apart^2

A greedy pass places the surest nodes first. Moves and swaps then raise the score until none does.
"""

from math import log1p

from probing.annotate.aligner import lexicon
from probing.annotate.aligner.candidates import Candidate, spelling
from probing.annotate.aligner.graph_index import GraphIndex

_PULL = 0.08
_NEAR_STEPS, _NEAR_NODES = 4, 24
_PASSES = 4
_CONTESTED = 6
_EARLY = 0.001  # breaks ties toward the earlier word
_PRIOR = 0.15  # the worth of standing where such a word usually stands
_CONNECTIVES = ("cause-01", "contrast-01", "have-concession-91", "infer-01")


class Placement:
    def __init__(self, view: GraphIndex, options: dict[int, list[Candidate]]) -> None:
        self._view = view
        self._options = {
            node: _with_priors(view, node, found) for node, found in options.items() if found
        }
        self._near = {node: self._nodes_near(node) for node in self._options}
        self._operands = {node: view.operands(node) for node in self._options}
        self._owner: dict[int, int] = {}
        self.chosen: dict[int, Candidate] = {}

    def solve(self) -> dict[int, tuple[int, ...]]:
        order = sorted(self._options, key=self._doubt)
        for _ in range(_PASSES):
            if not sum(self._improve(node) for node in order):
                break
        return {node: candidate.words for node, candidate in self.chosen.items()}

    def _doubt(self, node: int) -> tuple[bool, float]:
        best = max(candidate.strength for candidate in self._options[node])
        rivals = sum(candidate.strength > best - 0.1 for candidate in self._options[node])
        return rivals > 1, -best

    def _nodes_near(self, start: int) -> list[tuple[int, float]]:
        steps, queue = {start: 0}, [start]
        for node in queue:
            if steps[node] == _NEAR_STEPS or len(queue) > _NEAR_NODES:
                break
            for other in self._view.graph.neighbours[node]:
                if other not in steps:
                    steps[other] = steps[node] + 1
                    queue.append(other)
        return [
            (n, _PULL / steps[n] ** 2) for n in queue[1 : _NEAR_NODES + 1] if n in self._options
        ]

    def _score(self, node: int, candidate: Candidate) -> float:
        word = candidate.words[0]
        score = 1 + candidate.strength - _EARLY * word / len(self._view.words)
        for other, pull in self._near[node]:
            if other in self.chosen:
                words = self.chosen[other].words
                apart = max(words[0] - candidate.words[-1], word - words[-1], 1)
                score -= pull * log1p(apart)
        return score + self._order_bonus(node, word)

    def _order_bonus(self, node: int, word: int) -> float:
        """A conjunction stands before its last operand."""
        places = [self.chosen[n].words[0] for n in self._operands[node] if n in self.chosen]
        return _PRIOR if len(places) > 1 and places[-2] < word < places[-1] else 0.0

    def _improve(self, node: int) -> bool:
        """Take the best candidate, counting what its present owner gains or loses by moving."""
        before = self._remove(node)
        best = self._score(node, before) if before else 0.0
        best_move = [(node, before)]
        for candidate in self._shortlist(node):
            if candidate != before:
                gain, move = self._try(node, candidate)
                if gain > best + 1e-9:
                    best, best_move = gain, move
        for moved, _ in best_move:
            self._remove(moved)
        for moved, choice in best_move:
            self._put(moved, choice)
        return self.chosen.get(node) != before

    def _shortlist(self, node: int) -> list[Candidate]:
        """Taking a word from another node is costly to weigh, so only the best few are tried."""
        options = self._options[node]
        taken = [candidate for candidate in options if self._owners(candidate)]
        if len(taken) <= _CONTESTED:
            return options
        dropped = set(sorted(taken, key=lambda c: -self._score(node, c))[_CONTESTED:])
        return [candidate for candidate in options if candidate not in dropped]

    def _try(
        self, node: int, candidate: Candidate
    ) -> tuple[float, list[tuple[int, Candidate | None]]]:
        owners = self._owners(candidate)
        if not owners:
            return self._score(node, candidate), [(node, candidate)]
        if len(owners) > 1:
            return 0.0, []
        (rival,) = owners
        held = self.chosen[rival]
        self._remove(rival)
        gain = self._score(node, candidate) - self._score(rival, held)
        self._put(node, candidate)
        free = [other for other in self._options[rival] if not self._owners(other)]
        refuge = max(free, key=lambda other: self._score(rival, other), default=None)
        gain += self._score(rival, refuge) if refuge else 0.0
        self._remove(node)
        self._put(rival, held)
        return gain, [(node, candidate), (rival, refuge)]

    def _owners(self, candidate: Candidate) -> set[int]:
        if candidate.is_shared:
            return set()
        return {self._owner[word] for word in candidate.words if word in self._owner}

    def _put(self, node: int, candidate: Candidate | None) -> None:
        if candidate:
            self.chosen[node] = candidate
            if not candidate.is_shared:
                self._owner.update(dict.fromkeys(candidate.words, node))

    def _remove(self, node: int) -> Candidate | None:
        candidate = self.chosen.pop(node, None)
        if candidate and not candidate.is_shared:
            for word in candidate.words:
                del self._owner[word]
        return candidate


def _with_priors(view: GraphIndex, node: int, found: list[Candidate]) -> list[Candidate]:
    label = view.labels[node]
    if label in lexicon.PRONOUNS and view.labels.count(label) == 1:
        return found[:1]  # the later mentions of a pronoun are its re-entrancies

    def prior(word: int) -> float:
        if label in lexicon.PRONOUNS:
            is_subject = any(role == "ARG0" for role, _ in view.incoming[node])
            return (word == found[0].words[0]) + (is_subject and view.words[word] == label)
        if label in _CONNECTIVES or (label == "and" and len(view.operands(node)) < 2):
            opens_clause = word == 0 or not spelling(view.words[word - 1])
            opens_sentence = not any(map(spelling, view.words[:word]))
            return opens_clause + (opens_sentence and node == view.graph.root)
        if label in ("multi-sentence", "and"):
            ends_sentence = not any(map(spelling, view.words[word:]))
            return -2 if ends_sentence else 0
        if len(view.incoming[node]) > 1 and word == found[0].words[0]:
            return 0.5
        return 0

    return [c._replace(strength=c.strength + _PRIOR * prior(c.words[0])) for c in found]
