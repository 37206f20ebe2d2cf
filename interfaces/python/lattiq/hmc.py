"""Hybrid Monte Carlo."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from . import _values as values
from ._library import CData, ffi, lib, pointers, struct, text
from ._quark import METHODS, action_options
from .chain import Chain, Update
from .errors import ConvergenceError, InputError, check
from .gauge import Gauge

INTEGRATORS = values.words("lq_integrator", "INTEGRATOR_")
MOST_REJECTIONS = 40
"""In a row, as with the command."""
LABEL_ROOM = 125


@dataclass(frozen=True)
class Trajectory(Update):
    """What HMC yields."""

    delta_h: float
    accepted: bool
    iterations: int
    """Of all its solves."""
    seconds: float
    reversed_links: float
    """With check_reversibility, how far from the start the way back ends, in any link's entry. Else NaN."""
    reversed_h: float


def _sea_options(
    *, action: Any = None, flavours: int = 2, stout: Sequence[float] | None = None, hasenbusch: Any = "auto"
) -> tuple[str, dict[str, Any], list[float] | None]:
    if action is None:
        raise InputError("a sea has no action; give one, as in {'action': 'wilson', 'kappa': 0.156}")
    rho, steps = values.weight_and_steps("stout", stout)
    members = {"flavours": values.whole("flavours", flavours, 1), "stout_rho": rho, "stout_steps": steps}
    if isinstance(hasenbusch, str):
        return action, members, [] if values.choice("hasenbusch", hasenbusch, {"auto": 0, "none": 1}) else None
    return action, members, _listed("hasenbusch", hasenbusch, lib.LQ_MAX_SPLITS, values.number)


def _sea(options: Any) -> tuple[CData, list[float] | None]:
    """An lq_sea, and its Hasenbusch masses unless they are to be chosen."""
    own, parameters = values.split_options(values.instance("a sea", options, dict), _sea_options, action_options)
    action, members, masses = _sea_options(**own)
    values.forbid("in HMC, which has no open boundaries", cf=parameters.get("cf"))
    return struct("lq_sea", action=action_options(action, **parameters), **members), masses


def _listed(name: str, given: Any, most: int, each: Any) -> list[Any]:
    entries = list(given) if hasattr(given, "__len__") and not isinstance(given, (str, dict)) else [given]
    if len(entries) > most:
        raise InputError(f"{name} has {len(entries)} entries; give at most {most}")
    return [each(name, entry) for entry in entries]


def _plan(
    integrator: Any, steps: Any, time_scales: int | None, solver: str, splitting: list[list[float] | None]
) -> CData:
    most = lib.LQ_MAX_TIME_SCALES
    integrators = _listed("integrator", integrator, most, lambda name, word: values.choice(name, word, INTEGRATORS))
    counts = _listed("steps", steps, most, values.count)
    listed = max(len(integrators), len(counts))
    return struct(
        "lq_hmc_plan",
        time_scales=(listed if listed > 1 else 0)
        if time_scales is None
        else values.whole("time_scales", time_scales, listed, most),
        integrators=integrators,
        steps=counts,
        splits=[0 if masses is None else len(masses) or lib.LQ_NO_SPLITTING for masses in splitting],
        splitting=[masses or [] for masses in splitting],
        solver=values.choice("solver", solver, METHODS, but=["gcr"]),
    )


def _gauge_action(gauge_action: str | None, c1: float | None, u0: float | None) -> dict[str, Any]:
    if c1 is not None:
        values.forbid("with c1", gauge_action=gauge_action, u0=u0)
        return {"gauge_action": lib.LQ_GAUGE_RECTANGLES, "c1": values.number("c1", c1)}
    kind = values.choice(
        "gauge_action", gauge_action or "wilson", values.words("lq_gauge_action", "GAUGE_"), ["rectangles"]
    )
    if (kind == lib.LQ_GAUGE_ONE_LOOP) != (u0 is not None):
        raise InputError("u0 goes with the one-loop gauge action; give both or neither")
    return {"gauge_action": kind, "u0": values.positive("u0", u0)}


def _action_in_words(options: CData) -> str:
    slot = ffi.gc(ffi.new("char **"), lambda slot: lib.free(slot[0]))
    check(lib.lq_hmc_check(options, slot))
    return text(slot[0])


class HMC(Chain[Trajectory]):
    """Hybrid Monte Carlo, with the options of `lattiq hmc`. An update is one trajectory.

    A `sea` is a dict such as {"action": "clover", "kappa": 0.138, "csw": 1.76, "flavours": 2}, or a list of them. It
    takes the parameters of Operator, and `hasenbusch`: masses, "none" or "auto". `integrator` and `steps` may be lists,
    for each time scale. What is not given is tuned during the warm-up.
    """

    def __init__(
        self,
        gauge: Gauge,
        beta: float,
        *,
        sea: dict[str, Any] | Sequence[dict[str, Any]] = (),
        updates: int | None = None,
        warmup: int = 100,
        seed: int | None = None,
        gauge_action: str | None = None,
        c1: float | None = None,
        u0: float | None = None,
        length: float = 1,
        integrator: str | Sequence[str] = "auto",
        steps: int | Sequence[int | None] | None = None,
        time_scales: int | None = None,
        solver: str = "auto",
        force_tol: float | None = None,
        max_iterations: int | None = None,
        momenta: str = "random",
        no_metropolis: bool = False,
        check_reversibility: bool = False,
    ) -> None:
        seas = _listed("sea", sea, lib.LQ_MAX_SEAS, lambda _, options: _sea(options))
        options = struct(
            "lq_hmc_options",
            beta=values.number("beta", beta),
            seas=pointers("lq_sea", [each for each, _ in seas]),
            sea_count=len(seas),
            warmup=values.whole("warmup", warmup, 0),
            length=values.positive("length", length),
            plan=_plan(integrator, steps, time_scales, solver, [masses for _, masses in seas]),
            force_tolerance=values.positive("force_tol", force_tol),
            max_iterations=values.count("max_iterations", max_iterations),
            zero_momenta=values.choice("momenta", momenta, {"random": 0, "zero": 1}),
            no_metropolis=values.flag("no_metropolis", no_metropolis),
            check_reversibility=values.flag("check_reversibility", check_reversibility),
            **_gauge_action(gauge_action, c1, u0),
        )
        super().__init__(gauge, beta, seed, warmup, updates, _action_in_words(options))
        options.seed = self.seed
        self._sea_count, self._rejections = len(seas), 0
        self._runner.call(lib.lq_hmc_new, gauge, options, self._slot)
        gauge._version += 1  # the links may have been re-unitarised

    @property
    def plan(self) -> dict[str, Any]:
        """The `integrator` and `steps` of each time scale, and each sea's `hasenbusch` masses, as they are now."""
        plan = struct("lq_hmc_plan")
        self._runner.call(lib.lq_hmc_get_plan, self, plan)
        return {
            "integrator": [values.word_for(plan.integrators[i], INTEGRATORS) for i in range(plan.time_scales)],
            "steps": list(plan.steps)[: plan.time_scales],
            "hasenbusch": [list(plan.splitting[i])[: max(plan.splits[i], 0)] for i in range(self._sea_count)],
        }

    def _update(self) -> Trajectory:
        result = struct("lq_trajectory")
        self._change(lib.lq_hmc_trajectory, self, result)
        self._rejections = 0 if result.accepted or self.done <= 0 else self._rejections + 1
        if self._rejections >= MOST_REJECTIONS:
            raise ConvergenceError(
                f"the chain has stopped accepting: {self._rejections} trajectories in a row were rejected, the last "
                f"with a delta H of {result.delta_h:.3g}; start again with more steps, or with a longer warmup"
            )
        keys = "delta_h accepted iterations seconds reversed_links reversed_h".split()
        return Trajectory(self.done, self.gauge.plaquette(), **{key: getattr(result, key) for key in keys})

    def _label(self) -> str:
        return f"HMC beta {self.beta:.15g} seed {self.seed} start {self._start} {self._action[:LABEL_ROOM]}"
