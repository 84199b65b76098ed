"""Run a model's linear layers through oneDNN, in the same float32.

PyTorch sends them to MKL, which leaves a quarter of an AMD processor's speed unused.
"""

import platform

import torch


class _OneDnnLinear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.weight = weight.detach()
        self.bias = None if bias is None else bias.detach()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")


def use_onednn(model: torch.nn.Module) -> None:
    """Swap the layers in place, for inference. Where oneDNN is absent, nothing changes."""
    on_x86 = platform.machine().lower() in ("x86_64", "amd64")
    if not on_x86 or not hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        return
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear:
                setattr(parent, name, _OneDnnLinear(child.weight, child.bias))
