#!/usr/bin/env python3
"""Times cuDNN's causal attention through PyTorch, on the shapes of block_sweep.cu.

Usage: cudnn_attention.py LENGTH...
"""
import sys

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

ROUNDS, LAUNCHES = 20, 10


def teraflops(head: int, length: int) -> float:
    shape = (max(16384 // length, 1), 2048 // head, length, head)
    q, k, v = (torch.rand(shape, dtype=torch.half, device="cuda") * 2 - 1 for _ in range(3))
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    best = float("inf")
    for _ in range(ROUNDS):
        start.record()
        for _ in range(LAUNCHES):
            torch.nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        stop.record()
        stop.synchronize()
        best = min(best, start.elapsed_time(stop) / LAUNCHES)
    return float(2e-9 * q.numel() * length / best)


with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
    for size in sys.argv[1:]:
        for width in (64, 128):
            print(f"attention-{width}-cudnn\t{size}\t{teraflops(width, int(size)):.1f}", flush=True)
