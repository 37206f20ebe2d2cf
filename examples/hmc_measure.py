#!/usr/bin/env python3
"""HMC with two flavours of Wilson quarks. Between trajectories it measures the charge and an eigenvalue."""

import argparse

import numpy as np

import lattiq as lq

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--size", type=int, nargs=4, default=(4, 4, 4, 8), help="x, y, z and t")
parser.add_argument("--kappa", type=float, default=0.15)
parser.add_argument("--warmup", type=int, default=40)
parser.add_argument("--updates", type=int, default=20)
arguments = parser.parse_args()

gauge = lq.Gauge.unit(arguments.size)
quark = lq.Operator(gauge, "wilson", kappa=arguments.kappa)
sea = {"action": "wilson", "kappa": arguments.kappa, "flavours": 2}
speaks = gauge.context.rank == 0

rows = []
for trajectory in lq.HMC(gauge, beta=5.6, sea=sea, warmup=arguments.warmup, updates=arguments.updates, seed=1):
    charge = gauge.flow(0.5, step=0.1)["charge"][-1]  # on a copy, so the chain is not disturbed
    lowest = quark.eigen(1).eigenvalues[0]
    rows.append((trajectory.plaquette, np.exp(-trajectory.delta_h), lowest))
    if speaks:
        verdict = "accepted" if trajectory.accepted else "rejected"
        print(
            f"{trajectory.number:4} {verdict}, delta H {trajectory.delta_h:+.3f}, charge {charge:+.3f}, {lowest = :.5f}"
        )

for name, mean, error in zip(("plaquette", "exp(-delta H)", "lowest eigenvalue"), *lq.average(rows)):
    if speaks:
        print(f"{name}: {mean:.5f} +- {error:.5f}")
