"""How much memory a model's weights take, told before they are loaded or downloaded."""

import psutil

from probing.encoders.protocol import Encoder
from probing.errors import ProbingError
from probing.storage import size_text


def weight_bytes(encoder: Encoder) -> int:
    """Return the size of the encoder's weights, or 0 if it neither is nor uses a transformer."""
    return getattr(getattr(encoder, "static", encoder), "weight_bytes", 0)


def check_memory(encoder: Encoder) -> None:
    """Refuse an encoder whose weights exceed the free memory and swap together."""
    free = psutil.virtual_memory().available + psutil.swap_memory().free
    needed = weight_bytes(encoder)
    if needed > free:
        message = (
            f"{encoder.card.name} needs {size_text(needed)} of memory, and {size_text(free)} is "
            "free. Close other programs, or choose a smaller model."
        )
        if encoder.card.reading.precision == "float32" and needed / 2 < free:
            message += " Half the precision takes half (--precision bfloat16 in a command)."
        raise ProbingError(message)
