"""Run a model's linear layers through oneDNN, in the same float32.

PyTorch sends them to MKL, which does not use AVX-512 on an AMD processor and so loses a quarter of
its speed. Without AVX-512, MKL is the faster one.
"""

import os

import torch

_USUAL_PIECES = 24
# oneDNN keeps a compiled kernel for each shape of input, and PyTorch keeps another. At their usual
# 1,024 these hold some hundreds of megabytes. This many cover the lengths of typed sentences.
_KERNELS_KEPT = 192


class _OneDnnLinear(torch.nn.Module):
    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None) -> None:
        super().__init__()
        self.weight = weight.detach()
        self.bias = None if bias is None else bias.detach()

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        inputs = inputs.to(self.weight.dtype)
        linear = torch.ops.mkldnn._linear_pointwise
        return linear(inputs, self.weight, self.bias, "none", [], "").float()


def use_onednn(model: torch.nn.Module) -> None:
    """Swap the layers in place, for inference. Where it would not pay, nothing changes."""
    wide = torch.backends.cpu.get_cpu_capability() == "AVX512"
    is_float32 = next(model.parameters()).dtype == torch.float32
    used = "_linear_pointwise", "_reorder_linear_weight"
    has_it = all(hasattr(torch.ops.mkldnn, name) for name in used)
    if not wide or not is_float32 or not has_it:
        return
    from transformers.pytorch_utils import Conv1D  # GPT-2's linear layer, stored transposed

    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, str(_KERNELS_KEPT))
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear:
                setattr(parent, name, _OneDnnLinear(child.weight, child.bias))
            elif type(child) is Conv1D:
                weight, bias = map(child.get_parameter, ("weight", "bias"))
                setattr(parent, name, _OneDnnLinear(weight.T.contiguous(), bias))


def multiply_in(dtype: torch.dtype, model: torch.nn.Module) -> None:
    """Make the swapped layers multiply in `dtype`. All that lies between them stays in float32."""
    for layer in model.modules():
        if isinstance(layer, _OneDnnLinear):
            layer.weight = layer.weight.to(dtype)
            layer.bias = None if layer.bias is None else layer.bias.to(dtype)


def pack_weights(model: torch.nn.Module) -> None:
    """Lay the swapped layers' weights out as oneDNN reads them, which it otherwise does in every
    pass. That is half the time of one short sentence, and changes no value."""
    layers = [each for each in model.modules() if isinstance(each, _OneDnnLinear)]
    for layer in (each for each in layers if not each.weight.is_mkldnn):
        layer.weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight, _USUAL_PIECES)
        layer.bias = None if layer.bias is None else layer.bias.clone()
    if layers:  # what is left would keep the whole file mapped
        for weights in model.parameters():
            weights.data = weights.data.clone()
