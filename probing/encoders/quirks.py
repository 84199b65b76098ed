"""Two things that most transformers do, and that a short trial checks instead of assuming.

Masked padding should leave a sentence's vectors alone, but a convolution or a Fourier transform
reads through the mask. The first hidden state should be the embeddings, but Mamba and RWKV begin
with the first block's output.

A model of the first kind shares a batch only among sentences with equally many pieces, and its
revision gains `+unpadded`. One of the second kind has its layers renumbered, and gains
`+realigned`. Since the revision depends on the trial, a model of an unfamiliar architecture may be
downloaded before a study's plan is shown.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import torch

from probing.encoders.architecture import blocks_of
from probing.encoders.protocol import REALIGNED, UNPADDED, ModelCard
from probing.errors import ProbingError

States = tuple[torch.Tensor, ...]

# These are known to pass, so their card can be made before their weights are downloaded. They are
# tried like any other when they load.
USUAL_ARCHITECTURES = frozenset(
    {
        "bert",
        "distilbert",
        "electra",
        "gpt2",
        "gpt_neox",
        "llama",
        "mistral",
        "modernbert",
        "qwen2",
        "qwen3",
        "roberta",
        "xlm-roberta",
    }
)
_PADDING = 8
# How far rounding may move a piece's vector, as a share of its length.
_ROUNDING = {"float32": 1e-4, "bfloat16": 0.05}


@dataclass(frozen=True)
class Quirks:
    ignores_padding: bool = True
    reports_embeddings: bool = True

    def marks(self) -> list[str]:
        """Return the marks for a card's revision that keep these vectors from misread ones."""
        needed = {UNPADDED: not self.ignores_padding, REALIGNED: not self.reports_embeddings}
        return [mark for mark, is_needed in needed.items() if is_needed]

    def layers(self, body: Any, blocks: int, run: Callable[[], States]) -> States:
        """Return the hidden states that `run` gives, numbered so that block n reads layer n."""
        if self.reports_embeddings:
            return run()
        embeddings, _, states = _around_first_block(body, blocks, run)
        # The last block's output comes twice: before the final norm, and after it.
        return (*embeddings, *states[:-2], states[-1])


def try_model(body: Any, card: ModelCard, ids: Sequence[int], pad: int, most_pieces: int) -> Quirks:
    """Run one short sentence alone and padded, and see how the model behaves."""

    def run(rows: list[list[int]]) -> States:
        inputs = torch.tensor(rows, device=body.device)
        mask = torch.zeros_like(inputs)
        mask[:, : len(ids)] = 1
        states = body(
            input_ids=inputs, attention_mask=mask, output_hidden_states=True
        ).hidden_states
        check_layers(states, card, card.layers, inputs.shape[1])
        return states

    with torch.inference_mode():
        read, written, alone = _around_first_block(body, card.layers - 1, lambda: run([list(ids)]))
        added = min(_PADDING, most_pieces - len(ids))
        # Behind a mask, even a real word must make no difference.
        padded = run([[*ids, *[filler] * added] for filler in (pad, ids[len(ids) // 2])])

    def is_first_state(found: States) -> bool:
        return any(torch.equal(each, alone[0]) for each in found)

    cut = torch.stack(padded)[:, :, : len(ids)].float()  # (layer, row, piece, hidden)
    precision = card.reading.precision
    # In bfloat16, another shape alone moves a deep model's vectors, so only the rows are compared.
    expected = torch.stack(alone).float() if precision == "float32" else cut[:, :1]
    moved = (cut - expected).norm(dim=-1) > _ROUNDING[precision] * expected.norm(dim=-1)
    return Quirks(
        ignores_padding=not moved.any(),
        reports_embeddings=is_first_state(read) or not is_first_state(written),
    )


def check_layers(states: States, card: ModelCard, count: int, pieces: int) -> None:
    """Refuse hidden states that are not `count` layers of one vector a piece."""
    if [state.shape[1:] for state in states] != [(pieces, card.width)] * count:
        raise ProbingError(
            f"The layers of {card.name} differ in shape, or in number from its configuration: "
            "compute the vectors that you want yourself and pass them to probing.run_study."
        )


def _around_first_block(
    body: Any, blocks: int, run: Callable[[], States]
) -> tuple[States, States, States]:
    """Return what the first block read, what it wrote, and the result of `run`.

    The first two hold one tensor each, or none if the model has no list of blocks.
    """
    read: list[torch.Tensor] = []
    written: list[torch.Tensor] = []

    def keep(block: Any, args: tuple[Any, ...], options: dict[str, Any], output: Any) -> None:
        given = args[0] if args else options.get("hidden_states")
        result = output[0] if isinstance(output, tuple | list) else output
        if isinstance(given, torch.Tensor) and isinstance(result, torch.Tensor):
            read.append(given)
            written.append(result)

    with ExitStack() as hooks:
        for block in blocks_of(body, blocks)[:1]:
            hooks.enter_context(block.register_forward_hook(keep, with_kwargs=True))
        states = run()
    return tuple(read[:1]), tuple(written[:1]), states
