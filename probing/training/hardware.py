"""Choosing the device and the arithmetic that suit this machine."""

import os
from functools import cache

import torch

from probing.errors import ProbingError, shorten


def choose_device(name: str = "auto") -> str:
    """Return the device on which a model runs.

    `auto` is a GPU that works, or else the CPU. MPS must be asked for.
    """
    asked = _asked(name)
    if asked == "cpu":
        return asked
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count()) if _works(index)]
    present = ["cuda", *gpus] if "cuda:0" in gpus else list(gpus)
    if asked == "auto":
        return present[0] if present else "cpu"
    if torch.backends.mps.is_available():
        present.append("mps")
    present.append("cpu")
    if asked not in present:
        source = " (from PROBING_DEVICE)" if asked != name else ""
        raise ProbingError(
            f"The device {shorten(asked)}{source} is not available here. "
            f"Choose one of: auto, {', '.join(present)}."
        )
    return asked


def fitting_device(name: str = "auto") -> str:
    """Fits are small and many, so unless a device is named they are spread over the cores."""
    return "cpu" if _asked(name) == "auto" else choose_device(name)


def _asked(name: str) -> str:
    if name != "auto":
        return name
    return os.environ.get("PROBING_DEVICE") or name


@cache
def _works(gpu: int) -> bool:
    """A GPU is counted even if the driver is too old for it, or this torch has no kernel for it."""
    if not torch.cuda.is_available():
        return False
    try:
        ones = torch.ones(8, 8, device=f"cuda:{gpu}")
        return (ones @ ones).sum().item() == 8**3
    except RuntimeError:
        return False


def training_dtype(device: str) -> torch.dtype:
    """Return the type for a fit's large products: bfloat16 if the CPU has it, and else float32.

    Where bfloat16 is native, it is twice as fast.

    Weights, losses and every reported score stay in float32.
    """
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return torch.bfloat16 if device == "cpu" and native() else torch.float32
