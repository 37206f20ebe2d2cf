"""installed.py RESULT.json GAUGE_FILE: an installed package must get the pion of the command's result."""

import json
import sys
import tempfile
import warnings

import numpy as np

import lattiq as lq

with open(sys.argv[1]) as file:
    theirs = json.load(file)

gauge = lq.Gauge.read(sys.argv[2])
light = lq.Operator(gauge, "clover", kappa=0.12, csw=1.769)
heavy = lq.Operator(gauge, "clover", mass=0.4, csw=1.769)
S = light.propagator(source_at=(0, 0, 0, 0), tol=1e-12)
pion, kaon = lq.meson(S, S, "g5", "g5"), lq.meson(S, heavy.propagator(), "g5", "g5")
np.testing.assert_allclose(pion, theirs["pion"], rtol=1e-8)
assert (0 < kaon.real).all() and (kaon.real < pion.real).all()

b = light.field(batch=1)
b.assign(np.ones(b.shape, np.complex128))
x = light.solve(b)
assert (light @ x - b).norm2() < 1e-20 * b.norm2() and x.numpy().shape == b.shape

if gauge.context.rank_count == 1:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore", lq.LattiqWarning)  # one configuration gives no masses
        quark = "--action clover --csw 1.769 --kappa 0.12".split()
        lq.run_command("spectrum", sys.argv[2], *quark, "--out", f"{folder}/run.h5")
        np.testing.assert_allclose(lq.read_spectrum(f"{folder}/run.h5")["correlators"]["pion"], [pion.real], rtol=1e-8)
if gauge.context.rank == 0:
    print(f"  from Python on {gauge.context.rank_count} rank(s) it is {pion[4].real}")
