"""Lattice QCD on any backend. The manual's page is docs/python.md.

    import lattiq as lq

    gauge = lq.Gauge.read("config.lime")
    light = lq.Operator(gauge, "clover", kappa=0.13, csw=1.769)
    S = light.propagator()
    pion = lq.meson(S, S, "g5", "g5")

Under MPI every rank makes every call, with the same arguments. Sizes and coordinates are in the order x, y, z, t.
"""

from ._library import lib as _lib
from ._library import text as _text
from .chain import Chain, Heatbath, Update
from .command import run_command
from .context import Block, Context, default_context
from .contractions import baryon, gamma, meson, sequential_baryon, sequential_meson
from .correlators import Correlators
from .dirac import Operator
from .errors import ConvergenceError, Error, InputError, LattiqWarning, OutOfMemoryError
from .field import Field
from .gauge import Gauge
from .hmc import HMC, Trajectory
from .modes import Modes
from .spectrum import read_spectrum
from .statistics import average, effective_mass, fit, flow_scales, static_potential, topological_susceptibility

__version__ = _text(_lib.lq_version())

__all__ = [
    "HMC", "Block", "Chain", "Context", "ConvergenceError", "Correlators", "Error", "Field", "Gauge", "Heatbath",
    "InputError", "LattiqWarning", "Modes", "Operator", "OutOfMemoryError", "Trajectory", "Update", "average", "baryon",
    "default_context", "effective_mass", "fit", "flow_scales", "gamma", "meson", "read_spectrum", "run_command",
    "sequential_baryon", "sequential_meson", "static_potential", "topological_susceptibility",
]  # fmt: skip
