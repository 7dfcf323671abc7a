"""`matmul`, a PyTorch operator whose kernels Tessera compiles."""
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

torch.ops.load_library(str(Path(__file__).with_name("libops.so")))


def matmul(a: Tensor, b: Tensor) -> Tensor:
    """As `torch.matmul`, for matrices or batches of them (2 or 3 dimensions) with any strides."""
    return torch.ops.tessera.matmul(a, b)


def _result_like(a: Tensor, b: Tensor) -> Tensor:
    """Tells `torch.compile` the result's shape."""
    torch._check(a.dim() in (2, 3) and b.dim() in (2, 3), lambda: "matmul takes 2 or 3 dimensions")
    torch._check(a.device == b.device, lambda: "matmul takes tensors on one device")
    torch._check(a.dtype == b.dtype, lambda: "matmul takes tensors of one dtype")
    torch._check(a.shape[-1] == b.shape[-2], lambda: "matmul needs as many columns as rows")
    batches = torch.broadcast_shapes(a.shape[:-2], b.shape[:-2])
    return a.new_empty((*batches, a.shape[-2], b.shape[-1]))


def _save(ctx: Any, inputs: tuple[Tensor, Tensor], output: Tensor) -> None:
    ctx.save_for_backward(*inputs)


def _backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, Tensor | None]:
    a, b = ctx.saved_tensors
    for_a, for_b = ctx.needs_input_grad
    return (matmul(grad, b.mT).sum_to_size(a.shape) if for_a else None,
            matmul(a.mT, grad).sum_to_size(b.shape) if for_b else None)


torch.library.register_fake("tessera::matmul", _result_like)
torch.library.register_autograd("tessera::matmul", _backward, setup_context=_save)
