#!/usr/bin/env python3
"""The kaon's mass with its error, and a plot of the effective mass, on a quenched ensemble that is made on the way."""

import argparse

import numpy as np
from matplotlib import pyplot

import lattiq as lq

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--size", type=int, nargs=4, default=(8, 8, 8, 24), help="x, y, z and t")
parser.add_argument("--configurations", type=int, default=30)
parser.add_argument("--spacing", type=int, default=20, help="updates between them")
parser.add_argument("--kappas", type=float, nargs=2, default=(0.138, 0.134), help="of the light and the strange quark")
parser.add_argument("--plot", default="kaon.png")
arguments = parser.parse_args()

gauge = lq.Gauge.unit(arguments.size)
light, strange = (lq.Operator(gauge, "clover", kappa=kappa, csw=1.57) for kappa in arguments.kappas)

# The operators follow the links as the chain changes them.
kaons = []
spacing = arguments.spacing
for update in lq.Heatbath(gauge, beta=5.7, warmup=5 * spacing, updates=arguments.configurations * spacing, seed=1):
    if update.number % spacing == 0:
        kaons.append(lq.meson(light.propagator(), strange.propagator(), "g5", "g5").real)

mass = lq.fit(kaons, "kaon")
effective, error = lq.effective_mass(kaons, "kaon")

if gauge.context.rank == 0:
    print(f"the kaon's mass is {mass['value']:.4f} +- {mass['error']:.4f}, from the time slices {mass['range']}")
    pyplot.errorbar(np.arange(len(effective)) + 0.5, effective, error, fmt="o")
    pyplot.fill_between(mass["range"], mass["value"] - mass["error"], mass["value"] + mass["error"], alpha=0.3)
    pyplot.xlabel("t / a")
    pyplot.ylabel("the kaon's effective mass")
    pyplot.savefig(arguments.plot)
