"""The tree that all of a model's attention heads give together.

Each head has one weight for each direction. With a_k the square root of head k's attention,

    score(dependent, head) = sum over k of  u_k a_k(dependent, head) + v_k a_k(head, dependent)

The reader sees nothing else: no word, no vector and no position.
"""

import numpy as np

from probing.encoders.attention import ATTENTION
from probing.formalisms import Formalism
from probing.structural.heads import DIRECTIONS, HeadSurvey, scored_arcs
from probing.structural.probe import Probe
from probing.structural.reader import Examples, Reader
from probing.structural.scores import UUAS

WEIGHTS = "weights"  # the probe's one array, of (direction, layer, head)
# A step takes one sentence. These and the square root were chosen on the dev split of EWT.
_STEPS = 5000
_FIRST_RATE = 0.1


class AttentionReader(Reader):
    name = "attention"
    title = "Attention heads"
    description = "reads no vectors: it adds up where each of the model's attention heads looks."
    needs = ATTENTION
    measures = (UUAS,)
    in_presets = False

    def suits(self, formalism: Formalism) -> bool:
        return formalism.is_tree

    def fit(self, data: Examples, seed: int) -> Probe:
        """Minimise the cross-entropy of the word that each word depends on."""
        import torch

        from probing.training.adam import Adam

        weights = np.zeros((len(DIRECTIONS), *data.inputs[0].shape[:2]), np.float32)
        adam = Adam(torch.from_numpy(weights))  # The tensor shares the array's memory.
        arcs = [scored_arcs(graph) for graph in data.gold.graphs]
        order = np.random.default_rng(seed).permutation(len(arcs))
        for step in range(_STEPS):
            sentence = order[step % len(order)]
            roots = np.sqrt(data.inputs[sentence], dtype=np.float32)
            chances = _chances(weights, roots)
            errors = np.zeros_like(chances)
            for head, dependent, _ in arcs[sentence]:
                errors[dependent] = chances[dependent]
                errors[dependent, head] -= 1
            gradient = np.tensordot(np.stack([errors, errors.T]), roots, axes=([1, 2], [2, 3]))
            adam.step(torch.from_numpy(gradient), _FIRST_RATE * (1 - step / _STEPS))
        return Probe({WEIGHTS: weights})

    def apply(self, probe: Probe, inputs: np.ndarray) -> np.ndarray:
        """Two words are the nearer, the likelier it is that either depends on the other."""
        weights = probe.arrays[WEIGHTS]
        roots = np.sqrt(inputs, dtype=np.float32)
        chances = np.stack([_chances(weights, each) for each in roots]).astype(np.float64)
        distances = 1 - (chances + chances.swapaxes(1, 2)) / 2
        return np.where(np.eye(distances.shape[-1], dtype=bool), 0, distances)

    def survey(self) -> HeadSurvey:
        return HeadSurvey()


def _chances(weights: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """Return the chance that each word depends on each other word, as (dependent, head).

    `roots` holds the square roots of one sentence's attention.
    """
    to_head, to_dependent = np.tensordot(weights, roots, axes=2)
    scores = to_head + to_dependent.T
    if len(scores) == 1:
        return np.zeros_like(scores)
    np.fill_diagonal(scores, -np.inf)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


ALL_HEADS = AttentionReader()
