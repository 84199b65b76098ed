"""Choosing the device and the arithmetic that suit this machine."""

import torch

from probing.errors import ProbingError, shorten


def choose_device(name: str = "auto") -> str:
    """`auto` is CUDA, else MPS, else the CPU. A named device must be present."""
    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    present = ["cuda", *present] if present else []
    present += ["mps"] * torch.backends.mps.is_available() + ["cpu"]
    if name == "auto":
        return present[0]
    if name not in present:
        raise ProbingError(
            f"The device {shorten(name)} is not available here. "
            f"Choose one of: auto, {', '.join(present)}."
        )
    return name


def training_dtype(device: str) -> torch.dtype:
    """bfloat16 for the large products of a fit where the CPU has it natively; it is twice as fast.

    Weights, losses and every reported score stay in float32.
    """
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return torch.bfloat16 if device == "cpu" and native() else torch.float32
