"""Compiles a Triton matmul ahead of time with wavec, and writes a launch that checks it. It needs no GPU.

python matmul.py gfx1100 && wavec run matmul.hsaco --launch matmul.launch.json
"""

import json
import sys
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import wavec_triton

SIZE = 64
TILE = 32


@triton.jit
def matmul(a, b, c, size, TILE: tl.constexpr):
    steps = tl.arange(0, TILE)
    rows = (tl.program_id(0) * TILE + steps)[:, None]
    columns = (tl.program_id(1) * TILE + steps)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for k in range(0, size, TILE):
        total += tl.dot(tl.load(a + rows * size + k + steps[None, :]), tl.load(b + (k + steps[:, None]) * size + columns))
    tl.store(c + rows * size + columns, total)


def launch_of(metadata):
    # Small integers, whose sums are exact in any order.
    a = [index % 7 - 3 for index in range(SIZE * SIZE)]
    b = [index % 11 - 5 for index in range(SIZE * SIZE)]
    c = [sum(a[i * SIZE + k] * b[k * SIZE + j] for k in range(SIZE)) for i in range(SIZE) for j in range(SIZE)]
    threads = metadata.num_warps * metadata.warp_size
    return {
        "name": f"{SIZE} by {SIZE}",
        "kernel": metadata.name,
        "grid": [SIZE // TILE * threads, SIZE // TILE],
        "workgroup": [threads, 1],
        "lds": metadata.shared,
        "args": [
            {"buffer": "f16", "data": a},
            {"buffer": "f16", "data": b},
            {"buffer": "f32", "count": len(c), "expect": c},
            {"value": "i32", "data": [SIZE]},
            # Triton adds two pointers to scratch memory, which this kernel doesn't use.
            {"buffer": None},
            {"buffer": None},
        ],
    }


chip = sys.argv[1]
wavec_triton.install()
signature = {"a": "*fp16", "b": "*fp16", "c": "*fp32", "size": "i32", "TILE": "constexpr"}
target = GPUTarget("hip", chip, 64 if chip.startswith("gfx9") else 32)
kernel = triton.compile(ASTSource(matmul, signature, {"TILE": TILE}), target=target)
Path("matmul.hsaco").write_bytes(kernel.asm["hsaco"])
Path("matmul.launch.json").write_text(json.dumps([launch_of(kernel.metadata)]))
