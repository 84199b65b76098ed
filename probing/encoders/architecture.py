"""The part of a transformers model that reads text, whatever is built around it."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from probing.errors import ProbingError


def text_config(config: Any, name: str) -> Any:
    """Return the text model's configuration. A model that also sees or hears nests it.

    Gemma 3 is such a model.
    """
    text = getattr(config, "text_config", None) or config
    if not all(hasattr(text, size) for size in ("num_hidden_layers", "hidden_size")):
        raise ProbingError(f"{name} is not a text model: choose an encoder or decoder.")
    return text


def text_body(model: Any) -> Any:
    """Return the model without a head, a vision tower, or the decoder of an encoder-decoder."""
    body = model.base_model
    nested = getattr(model.config, "text_config", None)
    if nested:
        parts = (part for part in body.modules() if hasattr(part, "base_model"))
        body = next((part.base_model for part in parts if type(part.config) is type(nested)), body)
    # The configuration cannot tell: T5EncoderModel saves one that denies the other half.
    has_both = hasattr(body, "encoder") and hasattr(body, "decoder")
    return body.get_encoder() if has_both else body


def is_decoder(config: Any) -> bool:
    """Whether each piece sees only those before it."""
    from transformers.models.auto import modeling_auto as kinds

    kind = config.model_type
    has_both = getattr(config, "is_encoder_decoder", False)
    if kind in kinds.MODEL_FOR_MASKED_LM_MAPPING_NAMES or has_both:
        return bool(getattr(config, "is_decoder", False))
    return kind in kinds.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES or hasattr(config, "text_config")


def blocks_of(body: Any, count: int) -> list[Any]:
    """Return the model's `count` blocks, of which block n reads layer n.

    The result is empty if the model has no such list, as when blocks share weights.
    """
    from torch.nn import ModuleList

    lists = (part for part in body.modules() if isinstance(part, ModuleList))
    return list(next((each for each in lists if len(each) == count), ()))


class _FarEnough(Exception):
    pass


def states_up_to(layer: int, body: Any, blocks: int, run: Callable[[], object]) -> tuple[Any, ...]:
    """Return the states that the blocks read during `run`, which is cut short at this layer."""
    states: list[Any] = []

    def keep(block: Any, args: tuple[Any, ...], options: dict[str, Any]) -> None:
        if args:
            states.append(args[0])
        elif "hidden_states" in options:
            states.append(options["hidden_states"])
        if len(states) > layer:
            raise _FarEnough

    with ExitStack() as hooks, suppress(_FarEnough):
        for block in blocks_of(body, blocks):
            hooks.enter_context(block.register_forward_pre_hook(keep, with_kwargs=True))
        run()
    return tuple(states)
