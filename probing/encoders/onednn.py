"""Run a model's linear layers through oneDNN, in the same float32.

PyTorch sends them to MKL, which does not use AVX-512 on an AMD processor and so loses a quarter of
its speed. Without AVX-512, MKL is the faster one.
"""

import torch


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
    if not wide or not is_float32 or not hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        return
    from transformers.pytorch_utils import Conv1D  # GPT-2's linear layer, stored transposed

    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if type(child) is torch.nn.Linear:
                setattr(parent, name, _OneDnnLinear(child.weight, child.bias))
            elif type(child) is Conv1D:
                weight, bias = map(child.get_parameter, ("weight", "bias"))
                setattr(parent, name, _OneDnnLinear(weight.T.contiguous(), bias))


def multiply_in(dtype: torch.dtype, model: torch.nn.Module) -> None:
    """For the swapped layers' products alone. All that lies between them stays in float32."""
    for layer in model.modules():
        if isinstance(layer, _OneDnnLinear):
            layer.weight = layer.weight.to(dtype)
            layer.bias = None if layer.bias is None else layer.bias.to(dtype)
