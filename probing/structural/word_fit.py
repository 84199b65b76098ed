"""Fitting a softmax regression from one layer's vectors to word labels, and the online code."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
import torch

from probing.corpus.properties import Labels
from probing.structural.fit import one_cycle
from probing.structural.probe import Probe
from probing.training.adam import Adam, flat_with_views
from probing.training.hardware import training_dtype
from probing.training.sinks import damping_for

# These were chosen on the dev split of EWT, with BERT-base.
_WORDS_PER_BATCH = 256
# A fit takes so many steps for the square root of its words: 5 epochs of 30,000 and 2 of 200,000.
_STEPS_PER_ROOT = 3
_LEAST_STEPS = 100
_PEAK_RATE = 0.007
_DECAY_TIMES_WORDS = 10_000
_MOST_DECAY = 3.0
_TUNED_WIDTH = 768

_WORDS_AT_ONCE = 1024  # So many vectors in float32 still fit in the processor's cache.
_CONSTANT = 1e-4  # A feature that varies by less than this share of its mean is only rounding.
# The blocks of Voita and Titov (2020), as shares of the training words.
_BLOCK_ENDS = (0.001, 0.002, 0.004, 0.008, 0.016, 0.032, 0.0625, 0.125, 0.25, 0.5, 1.0)
_CONFIDENCES = (0.0, 0.125, 0.25, 0.5, 0.7, 1.0, 1.4, 2.0)


class StandardVectors:
    """One layer's training words, standardised once for all the probes that are fitted to them."""

    def __init__(self, sentences: Sequence[np.ndarray], device: str = "cpu") -> None:
        self.device = device
        vectors = np.concatenate(sentences)
        parts = torch.from_numpy(vectors).split(_WORDS_AT_ONCE)
        norms = [part.float().norm(dim=1).square().numpy() for part in parts]
        self._damping = damping_for([part.numpy() for part in parts], norms)
        self._mean = torch.stack([part.float().sum(dim=0) for part in parts]).sum(dim=0)
        self._mean /= len(vectors)
        squares = torch.stack([self._centred(part).square_().sum(dim=0) for part in parts])
        deviation = (squares.sum(dim=0) / len(vectors)).sqrt()
        size = self._mean * torch.from_numpy(self._damping.scale) if self._damping else self._mean
        self._factor = torch.where(deviation > _CONSTANT * size.abs(), 1 / deviation, 0)
        self.inputs = torch.empty(vectors.shape, dtype=training_dtype(device), device=device)
        for part, place in zip(parts, self.inputs.split(_WORDS_AT_ONCE), strict=True):
            place.copy_(self._centred(part).mul_(self._factor))

    def arrays(self, matrix: torch.Tensor, bias: torch.Tensor) -> dict[str, np.ndarray]:
        """Turn a map of the standardised vectors into one that reads the model's own."""
        fitted = matrix.cpu().numpy()
        scale = self._factor.numpy()
        if self._damping:
            fitted = self._damping.shrink(fitted * scale)
            scale = self._damping.scale
        rounded = fitted.astype(np.float16)
        # The mean goes through the rounded matrix, or a huge feature would magnify the rounding.
        shift = rounded.astype(np.float32) @ (self._mean.numpy() * scale)
        return {"matrix": rounded, "scale": scale, "bias": bias.cpu().numpy() - shift}

    def _centred(self, part: torch.Tensor) -> torch.Tensor:
        centred = part.to(torch.float32, copy=True).sub_(self._mean)
        return torch.from_numpy(self._damping.apply(centred.numpy())) if self._damping else centred


class _Network:
    """A softmax regression, after one layer of rectified units if `hidden_units` is given."""

    def __init__(
        self,
        inputs: torch.Tensor,
        classes: int,
        hidden_units: int | None,
        generator: torch.Generator,
    ) -> None:
        width = inputs.shape[1]
        sizes = [width, hidden_units, classes] if hidden_units else [width, classes]
        shapes = [shape for old, new in pairwise(sizes) for shape in ((new, old), (new,))]
        self.weights, views = flat_with_views(shapes, str(inputs.device))
        self.gradient, slopes = flat_with_views(shapes, str(inputs.device))
        self.layers = list(zip(views[::2], views[1::2], strict=True))
        self._slopes = list(zip(slopes[::2], slopes[1::2], strict=True))
        if hidden_units:  # Units that start alike would stay alike.
            start = torch.randn(hidden_units, width, generator=generator) / math.sqrt(width)
            views[0].copy_(start)

    def logits(self, inputs: torch.Tensor) -> torch.Tensor:
        """Return (label, word) logits. With the words last, the softmax is several times faster."""
        return self._forward(inputs)[-1]

    def find_gradient(self, inputs: torch.Tensor, targets: torch.Tensor) -> None:
        """Put the gradient of the batch's mean cross-entropy into `gradient`."""
        *seen, logits = self._forward(inputs)
        error = logits.softmax(dim=0)
        error.scatter_add_(0, targets[None], error.new_full((1, len(targets)), -1.0))
        error /= len(targets)
        for index in reversed(range(len(self.layers))):
            of_matrix, of_bias = self._slopes[index]
            of_matrix.copy_(error.to(inputs.dtype) @ seen[index].T)
            torch.sum(error, dim=1, out=of_bias)
            if index:
                error = (self.layers[index][0].T @ error).mul_(seen[index].sign())

    def _forward(self, inputs: torch.Tensor) -> list[torch.Tensor]:
        """Return what each layer takes in, as (feature, word), and then the logits."""
        values = [inputs.T]
        for index, (matrix, bias) in enumerate(self.layers):
            if index:
                values[-1] = values[-1].relu_().to(inputs.dtype)
            values.append((matrix.to(inputs.dtype) @ values[-1]).float().add_(bias[:, None]))
        return values


class LabelledWords:
    """The training words that have a label, in the order of their sentences."""

    def __init__(
        self, vectors: StandardVectors, labels: Sequence[Labels], hidden_units: int | None = None
    ) -> None:
        self._vectors = vectors
        self._hidden_units = hidden_units
        by_place = {
            place: label
            for place, label in enumerate(chain.from_iterable(labels))
            if label is not None
        }
        self.names = tuple(sorted(set(by_place.values())))
        numbers = {name: number for number, name in enumerate(self.names)}
        targets = [numbers[label] for label in by_place.values()]
        self._places = torch.from_numpy(np.array(list(by_place))).to(vectors.device)
        self._targets = torch.from_numpy(np.array(targets)).to(vectors.device)

    def fit(self, seed: int) -> Probe:
        first, *later = self._trained(len(self._targets), seed).layers
        arrays = self._vectors.arrays(*first)
        for matrix, bias in later:
            arrays |= {"output": matrix.cpu().numpy(), "output_bias": bias.cpu().numpy()}
        return Probe(arrays, self.names)

    def compression(self, seed: int) -> float:
        """Return the length of the labels' uniform code over that of their online code.

        The first block is sent in the uniform code, and each later one with a probe that was fitted
        to all before it.
        """
        words = len(self._targets)
        uniform = math.log2(len(self.names))
        ends = sorted({math.ceil(share * words) for share in _BLOCK_ENDS})
        bits = ends[0] * uniform
        for start, stop in pairwise(ends):
            bits += self._bits(self._trained(start, seed), start, stop)
        return words * uniform / bits

    def _bits(self, network: _Network, start: int, stop: int) -> float:
        """Return the cost of a block.

        A probe that has seen few words is too sure of itself, and the code would measure that and
        not the vectors. So the sender also picks a factor for the logits, and pays for naming it.
        """
        nats = torch.zeros(len(_CONFIDENCES), dtype=torch.float64)
        for batch in torch.arange(start, stop, device=self._vectors.device).split(_WORDS_AT_ONCE):
            inputs, targets = self._batch(batch)
            logits = network.logits(inputs)
            for index, confidence in enumerate(_CONFIDENCES):
                chances = (logits * confidence).log_softmax(dim=0)
                nats[index] -= float(chances.gather(0, targets[None]).sum())
        return float(nats.min()) / math.log(2) + math.log2(len(_CONFIDENCES))

    def _trained(self, words: int, seed: int) -> _Network:
        """Return a network that is fitted to the first so many words."""
        generator = torch.Generator().manual_seed(seed)
        network = _Network(self._vectors.inputs, len(self.names), self._hidden_units, generator)
        # Fewer features need larger weights to give the same logits.
        reach = math.sqrt(_TUNED_WIDTH / self._vectors.inputs.shape[1])
        optimiser = Adam(network.weights, min(_DECAY_TIMES_WORDS / words, _MOST_DECAY) / reach)
        batches = list(self._batches(words, generator))
        for step, batch in enumerate(batches):
            network.find_gradient(*self._batch(batch))
            pace = one_cycle((step + 0.5) / len(batches))
            optimiser.step(network.gradient, _PEAK_RATE * reach * pace)
        return network

    def _batches(self, words: int, generator: torch.Generator) -> Iterator[torch.Tensor]:
        count = math.ceil(words / _WORDS_PER_BATCH)
        steps = max(_STEPS_PER_ROOT * math.sqrt(words), _LEAST_STEPS)
        for _ in range(math.ceil(steps / count)):
            order = torch.randperm(words, generator=generator).to(self._vectors.device)
            yield from order.tensor_split(count)

    def _batch(self, batch: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self._vectors.inputs.index_select(0, self._places[batch]), self._targets[batch]
