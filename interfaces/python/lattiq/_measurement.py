"""The whole jobs of `lattiq propagator` and `lattiq loops`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _hadron_options as hadrons
from . import _values as values
from ._library import ffi, lib, struct
from ._quark import solve_facts, solve_options
from .correlators import Correlators, from_c, new_slot
from .errors import InputError, warn

if TYPE_CHECKING:
    from .dirac import Operator


def _links_options(*, fix: str | None = None, smear_links: Any = None) -> tuple[str | None, Any]:
    return fix, smear_links


def measure(operator: Operator, options: dict[str, Any]) -> Correlators:
    """See Operator.measure."""
    gauge = operator.gauge
    takers = hadrons.source_members, hadrons.hadron_members, hadrons.three_point_members, hadrons.save_members
    source, two_point, three_point, save, links, solver = values.split_options(
        options, *takers, _links_options, solve_options
    )
    members = {
        **hadrons.source_members(gauge, **source),
        **hadrons.hadron_members(operator, **two_point),
        **hadrons.three_point_members(**three_point),
        **hadrons.save_members(gauge, source.get("source"), **save),
    }
    if members["sources"] and source.get("seed") is not None:
        members.update(scattered=True, place_seed=members["seed"] ^ gauge._fingerprint())
    elif members["source"] != lib.LQ_SOURCE_Z2:
        values.forbid("without a z2 source or sources", seed=source.get("seed"))
    fix, smear_links = _links_options(**links)
    if not (members["source_smearing"][1] or members["sink_smearing"][1]):
        values.forbid("without smear_source or smear_sink", smear_links=smear_links)
    if fix is not None:
        operator._refuse_gparity("fix")
        if not isinstance(smear_links, (str, tuple, list, type(None))) or operator._names_modes(solver.get("deflate")):
            raise InputError("fix changes the links, so given links or modes would not suit; use gauge.fix() first")
        estimate = struct("lq_job_estimate")  # which refuses bad options before the long work
        job = struct("lq_propagator_options", **members)
        operator._runner.call(lib.lq_propagator_estimate, operator, job, solve_options(**solver), estimate)
        operator = operator._on(gauge.fix(fix))
    solve = operator._solver(solver)
    smeared = operator._smearing_links(smear_links)
    job = struct("lq_propagator_options", smearing_links=operator._address(smeared), **members)
    slot, result = new_slot(), struct("lq_propagator_result")
    operator._call(lib.lq_propagator_measure, job, solve, slot, result, uses=[smeared])
    correlators = from_c(slot)
    correlators.update(solve_facts(result), size=gauge.size, source_at=tuple(result.source_at))
    return correlators


def loops(
    operator: Operator, noise: int | None, seed: int | None, dilute: str, batch: int | None, solver: dict[str, Any]
) -> dict[str, Any]:
    """See Operator.loops."""
    dilution = values.choice("dilute", dilute, values.words("lq_dilution", "DILUTE_"))
    if dilution == lib.LQ_DILUTE_FULL:
        values.forbid("with full dilution, which is exact", noise=noise, seed=seed)
    options = struct(
        "lq_quark_loop_options",
        dilution=dilution,
        noise=values.count("noise", noise),
        seed=values.seed_of(seed or 0) ^ operator.gauge._fingerprint(),
        batch=values.count("batch", batch),
    )
    mean, error, condensate, result = new_slot(), new_slot(), ffi.new("double[2]"), struct("lq_propagator_result")
    operator._call(lib.lq_quark_loops_measure, options, operator._solver(solver), mean, error, condensate, result)
    if options.noise == 1:
        warn("the errors are NaN, as those need two or more noise vectors")
    return {
        **from_c(mean),
        "error": dict(from_c(error)),
        "condensate": {"value": condensate[0], "error": condensate[1]},
        **solve_facts(result),
    }
