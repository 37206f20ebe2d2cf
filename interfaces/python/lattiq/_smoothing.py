"""Link smearing's options, and the measurements along a gradient flow."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _values as values
from ._library import CData, ffi, lib, struct
from ._runner import Resource
from .errors import InputError, check
from .statistics import flow_scales

if TYPE_CHECKING:
    from .gauge import Gauge

MOST_STEPS = 10**7
ADAPTIVE_SPACING = 0.1
"""The time between measurements as a share of the flow time, on whose scale the curves bend."""


def link_smearing(kind: str, parameters: Sequence[Any] = ()) -> CData:
    """An lq_link_smearing, from a kind with its weights and steps, or from the command's "ape3:0.5,20"."""
    kind, colon, listed = values.instance("the kind of smearing", kind, str).partition(":")
    number = values.choice("the kind of smearing", kind.strip(), values.words("lq_smearing_kind", "SMEAR_"))
    if colon:
        try:
            parameters = [*map(float, listed.split(",")), *parameters]
        except ValueError:
            raise InputError(f"the smearing's parameters are '{listed}'; give numbers, as in ape3:0.5,20") from None
    if number == lib.LQ_SMEAR_NONE and not parameters:
        return struct("lq_link_smearing")
    length = 4 if number == lib.LQ_SMEAR_HYP else 2
    *weights, steps = values.several(f"the list of {kind}'s weights and steps", parameters, length, values.number)
    smearing = struct("lq_link_smearing", kind=number, weight=weights, steps=values.whole("the steps", steps, 0))
    check(lib.lq_link_smearing_check(smearing))
    return smearing


def _times(end: float, step: float, adaptive: bool) -> list[float]:
    """Those at which `lattiq flow` measures."""
    if end < 0 or end / step > MOST_STEPS:
        raise InputError(f"time is {end}; give 0 or more, and at most {MOST_STEPS} steps")
    if not adaptive:
        return [done * step for done in range(math.ceil(end / step * (1 - 1e-12)))] + [end]
    times = [0.0]
    while times[-1] < end:
        spacing = max(step, ADAPTIVE_SPACING * times[-1])
        times.append(times[-1] + spacing if times[-1] + 1.25 * spacing < end else end)
    return times


def flow(gauge: Gauge, time: float, step: float, tolerance: float, action: str) -> dict[str, Any]:
    """Flow the links in place, and measure on the way."""
    runner = gauge._runner
    options = struct(
        "lq_flow_options", action=values.choice("flow_action", action, values.words("lq_flow_action", "FLOW_"))
    )
    check(lib.lq_flow_check_step(options, step, 0 if tolerance else max(time, 0)))
    times = _times(time, step, tolerance > 0)
    rows = []
    with Resource(runner, "lq_flow") as integrator, runner.counting("gradient flow", range(len(times))) as indices:
        runner.call(lib.lq_flow_new, gauge, options, integrator._slot)
        for index in indices:
            span = times[index] - times[max(index - 1, 0)]
            if span and tolerance:
                runner.call(lib.lq_flow_advance_by, integrator, span, tolerance, ffi.NULL)
            elif span:
                runner.call(lib.lq_flow_advance, integrator, span if span < step * (1 - 1e-9) else step, 1)
            rows.append({"flow_time": times[index], "plaquette": gauge.plaquette(), **gauge.energy_charge()})
    curves: dict[str, Any] = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    return {**curves, **flow_scales(curves["flow_time"], curves["energy"]), "gauge": gauge}
