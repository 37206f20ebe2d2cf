#!/usr/bin/env python3
"""A solve on a PyTorch or CuPy array. With the cuda backend, source and solution never leave the GPU."""

import argparse
import importlib

import lattiq as lq

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("file", help="a gauge file")
parser.add_argument("--library", choices=("torch", "cupy", "numpy"), default="torch")
arguments = parser.parse_args()
xp = importlib.import_module(arguments.library)

gauge = lq.Gauge.read(arguments.file)
quark = lq.Operator(gauge, "clover", mass=0.1, csw=1.0)
b = quark.field(batch=2)

# The library's own array, on the device that lattiq uses: a point source and a wall.
source = xp.zeros_like(xp.from_dlpack(b))  # [t, z, y, x, batch, spin, colour]
if gauge.block.origin == (0, 0, 0, 0):
    source[0, 0, 0, 0, 0, 0, 0] = 1
if gauge.block.origin[3] == 0:
    source[0, :, :, :, 1, 0, 0] = 1

x = quark.solve(b.assign(source))
solution = xp.from_dlpack(x)

norm2 = float((abs(solution) ** 2).sum())
deviation = float(abs(xp.from_dlpack(quark @ x) - source).max())
print(f"{x.info['iterations']} iterations on {getattr(solution, 'device', 'cpu')}")
print(f"|x|^2 of this block: {norm2:.10g}")
print(f"largest entry of M x - b: {deviation:.1e}")
