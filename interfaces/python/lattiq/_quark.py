"""The options that describe a quark: its action, and how it is solved for."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _values as values
from ._library import CData, doubles, ffi, lib, struct, text
from .errors import InputError, check

ACTIONS = values.words("lq_action")
METHODS = values.words("lq_method", "METHOD_")

# What each action needs, and what else it takes.
_PARAMETERS = {
    "wilson": ("", "kappa cf"),
    "clover": ("csw", "kappa cf"),
    "twisted-mass": ("mu", "kappa csw cf"),
    "domain-wall": ("m5 ls", ""),
    "mobius": ("m5 ls b c", "omega"),
    "staggered": ("", ""),
    "asqtad": ("", "u0"),
    "hisq": ("", "naik_epsilon"),
}


def _check_parameters(action: str, **given: object) -> None:
    needed, taken = (names.split() for names in _PARAMETERS[action])
    values.forbid(f"with the action {action}", **{name: given[name] for name in given if name not in needed + taken})
    for name in needed:
        if given[name] is None:
            raise InputError(f"the action {action} needs {name}; give it")


def _mass(mass: float | None, kappa: float | None) -> float:
    if (mass is None) == (kappa is None):
        raise InputError(
            "the quark has no mass; give mass or kappa" if mass is None else "give mass or kappa, not both"
        )
    return values.number("mass", mass) if kappa is None else 1 / (2 * values.positive("kappa", kappa)) - 4


def _gparity(directions: str) -> int:
    found = [mu for mu, letter in enumerate("xyz") if letter in values.instance("gparity", directions, str).lower()]
    if len(found) != len(directions):
        raise InputError(f"gparity is {directions!r}; give any of x, y and z, each once, as in 'xy'")
    return sum(1 << mu for mu in found)


def action_options(
    action: str,
    *,
    mass: float | None = None,
    kappa: float | None = None,
    csw: float | None = None,
    mu: float | None = None,
    cf: float | None = None,
    m5: float | None = None,
    ls: int | None = None,
    b: float | None = None,
    c: float | None = None,
    omega: Sequence[complex] | None = None,
    u0: float | None = None,
    naik_epsilon: float | None = None,
    representation: str = "fundamental",
    gparity: str = "",
    time_boundary: str = "antiperiodic",
    twist: Sequence[float] = (0, 0, 0),
    halo_precision: int | None = None,
) -> CData:
    """A checked lq_operator_options."""
    kind = values.choice("action", action, ACTIONS)
    reals = {"csw": csw, "mu": mu, "m5": m5, "b": b, "c": c, "naik_epsilon": naik_epsilon}
    _check_parameters(values.word_for(kind, ACTIONS), kappa=kappa, cf=cf, ls=ls, omega=omega, u0=u0, **reals)
    slices = values.count("ls", ls, lib.LQ_MAX_LS)
    omegas = (
        None if omega is None else np.array(values.several("omega", omega, slices, lambda _, value: complex(value)))
    )
    options = struct(
        "lq_operator_options",
        action=kind,
        mass=_mass(mass, kappa),
        cf=values.positive("cf", cf),
        u0=values.positive("u0", u0),
        ls=slices,
        omega=ffi.NULL if omegas is None else doubles(omegas),
        representation=values.choice("representation", representation, values.words("lq_representation")),
        gparity=_gparity(gparity),
        periodic_time=values.choice("time_boundary", time_boundary, {"antiperiodic": 0, "periodic": 1}),
        boundary_angle=[math.pi * angle for angle in values.several("twist", twist, 3, values.number)],
        halo_precision=values.count("halo_precision", halo_precision),
        **{name: values.number(name, value) for name, value in reals.items() if value is not None},
    )
    check(lib.lq_operator_check(options))
    return options


def partner_options(action: str, first: dict[str, Any], differences: Any) -> CData:
    """The same for a quark that differs from the first in a few parameters."""
    allowed = ("mass", "kappa", "csw", "mu", "naik_epsilon", "twist")
    if not values.instance("a partner", differences, dict) or not set(differences) <= set(allowed):
        raise InputError(f"a partner is {differences!r}; give what differs, of {', '.join(allowed)}")
    without_mass = {"mass": None, "kappa": None} if {"mass", "kappa"} & set(differences) else {}
    return action_options(action, **{**first, **without_mass, **differences})


def solve_options(
    *,
    solver: str = "auto",
    tol: float | None = None,
    max_iterations: int | None = None,
    inner_precision: int | None = None,
    deflate: Any = None,
    solves: int | None = None,
    slice_tol: float | None = None,
    heavy_quark_tol: float | None = None,
) -> CData:
    """An lq_solve_options. `deflate` is a number of modes."""
    return struct(
        "lq_solve_options",
        method=values.choice("solver", solver, METHODS),
        tolerance=values.positive("tol", tol),
        max_iterations=values.count("max_iterations", max_iterations),
        inner_precision=values.count("inner_precision", inner_precision),
        deflate=values.count("deflate", deflate),
        solves=values.count("solves", solves),
        slice_tolerance=values.positive("slice_tol", slice_tol),
        heavy_quark_tolerance=values.positive("heavy_quark_tol", heavy_quark_tol),
    )


def solve_facts(result: CData) -> dict[str, Any]:
    """An lq_solve_result or an lq_propagator_result, with the command's JSON keys."""
    keys = "residual iterations inner_precision batch deflated setup_seconds solve_seconds contraction_seconds".split()
    facts = {key: getattr(result, key) for key in keys if hasattr(result, key)}
    return {"solver": text(lib.lq_method_name(result.method)), **facts}
