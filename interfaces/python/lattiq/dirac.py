"""Dirac operators."""

from __future__ import annotations

import copy
import math
import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _hadron_options as hadrons
from . import _measurement
from . import _values as values
from ._library import CData, doubles, ffi, lib, struct
from ._quark import ACTIONS, action_options, solve_facts, solve_options
from ._runner import Resource
from ._smoothing import link_smearing
from .correlators import Correlators
from .errors import InputError
from .field import SITES, Field
from .gauge import Gauge
from .modes import Modes


class Operator(Resource):
    """A Dirac operator M in the mass normalisation. It follows the changes of its gauge field.

    The action and its parameters are those of `lattiq propagator`, with _ for -:

        wilson          mass or kappa; cf
        clover          the same, and csw
        twisted-mass    the same, and mu; csw is optional
        domain-wall     mass, m5 and ls
        mobius          the same, and b and c; omega
        staggered       mass
        asqtad          mass; u0
        hisq            mass; naik_epsilon

    Others are representation, gparity="xy", time_boundary, twist=(x, y, z), stout=(rho, steps) and halo_precision.

    Every method that solves takes these options: solver, tol, max_iterations, inner_precision, and deflate, which is a
    number, Modes or their file. `slice_tol` and `heavy_quark_tol` are further rules for the far tails of heavy quarks,
    and `solves` tells the automatic solver how many sources will follow in all.
    """

    __array_ufunc__ = None

    def __init__(self, gauge: Gauge, action: str, *, stout: Sequence[float] | None = None, **parameters: Any) -> None:
        super().__init__(values.instance("gauge", gauge, Gauge)._runner, "lq_operator")
        values.split_options(parameters, action_options)
        options = action_options(action, **parameters)
        self._parameters = copy.deepcopy(parameters)  # a script may reuse its array for the next twist
        self.gauge, self.context = gauge, gauge.context
        self.action = values.word_for(options.action, ACTIONS)
        self.mass: float = options.mass
        self._stout = values.weight_and_steps("stout", stout)
        self._links, self._version = gauge, gauge._version
        if options.cf and not gauge.is_open():
            values.forbid("on a field without open boundaries", cf=options.cf)
        if self._stout[1]:
            self._refuse_gparity("stout")
            link_smearing("stout", self._stout)
            self._links, self._version = gauge._bare_copy(), -1
        self._runner.call(lib.lq_operator_new, self._links, options, self._slot)

    def close(self) -> None:
        """Free its memory now. Any further use raises InputError."""
        super().close()
        if self._links is not self.gauge:
            self._links.close()

    def field(self, batch: int = 1, sites: str = "all") -> Field:
        """Zeros, of the shape that the operator acts on."""
        parity = values.choice("sites", sites, SITES)
        return Field._made_by(self, lib.lq_operator_new_field, parity, 64, values.whole("batch", batch, 1))

    def apply(self, field: Field, *, dagger: bool = False) -> Field:
        """M field, or M^+ field. On one parity, M is the even-odd operator. `operator @ field` is the same."""
        result = self._result_for(field)
        self._call(lib.lq_operator_apply, result, field, values.flag("dagger", dagger))
        return result

    def __matmul__(self, field: Field) -> Field:
        return self.apply(field)

    def solve(self, b: Field, *, guess: Field | None = None, **solver: Any) -> Field:
        """The x of M x = b, for each vector of the batch. Its `info` has the true residual and the iterations."""
        options, x, result = self._solver(solver), self._result_for(b), struct("lq_solve_result")
        if guess is not None:
            self._runner.call(lib.lq_field_copy, x, values.instance("guess", guess, Field))
            options.use_guess = True
        self._call(lib.lq_solve, x, b, options, result)
        x.info = solve_facts(result)
        return x

    def solve_shifted(self, b: Field, shifts: Sequence[float], **solver: Any) -> list[Field]:
        """The x of (M^+ M + shift) x = b for each shift, by multi-shift CG."""
        numbers = values.reals("shifts", shifts, (None,))
        count = values.whole("the number of shifts", len(numbers), 1, lib.LQ_MAX_SHIFTS)
        options, residuals, result = self._solver(solver), ffi.new("double[]", count), struct("lq_solve_result")
        solutions = [self._result_for(b) for _ in numbers]
        addresses = [self._address(x) for x in solutions]
        self._call(
            lib.lq_solve_shifted, addresses, doubles(numbers), count, b, options, residuals, result, uses=solutions
        )
        for x, residual in zip(solutions, residuals):
            x.info = {**solve_facts(result), "residual": residual}
        return solutions

    def source(self, *, smear_links: Any = None, source_momentum: Sequence[int] = (0, 0, 0), **options: Any) -> Field:
        """The sources of all the columns of a propagator, where the column is spin * colours + colour.

        The options are source ("point", "wall", "corner", "z2" or a file), source_at, seed, basis and
        smear_source=(alpha, steps). `smear_links` is a Gauge, or the arguments of `Gauge.smear`.
        """
        (known,) = values.split_options(options, hadrons.source_members)
        members = hadrons.source_members(self.gauge, **known)
        if members["source"] != lib.LQ_SOURCE_Z2:
            values.forbid("without a z2 source", seed=known.get("seed"))
        if not members["source_smearing"][1]:
            values.forbid("without smear_source", smear_links=smear_links)
        links, momentum = (
            self._smearing_links(smear_links),
            values.several("source_momentum", source_momentum, 3, values.whole),
        )
        job = struct("lq_propagator_options", smearing_links=self._address(links), source_momentum=momentum, **members)
        field, place = self._propagator_field(), ffi.new("int[4]")
        self._runner.call(lib.lq_propagator_source_place, self.context, job, self.gauge.is_open(), place)
        self._call(lib.lq_propagator_source, job, 0, field, uses=[links])
        field.source_at = tuple(place)
        return field

    def propagator(self, source: Field | values.FilePath = "point", *, reversed: bool = False, **options: Any) -> Field:
        """A Field whose batch is the columns of the propagator, with every time slice accurate.

        It takes the options of `source` and those of the solver. The source may also be a Field, such as a sequential
        source, which needs the `reversed` quark g5 M^+ g5.
        """
        sourcing: Any = () if isinstance(source, Field) else (hadrons.source_members, Operator.source)
        solver, *_ = values.split_options(options, solve_options, *sourcing)
        solve, result = self._solver(solver), struct("lq_propagator_result")
        if isinstance(source, Field):
            field = self._result_for(source).assign(source)
        else:
            field = self.source(source=source, **{name: options[name] for name in options if name not in solver})
        self._call(lib.lq_propagator_solve, field, values.flag("reversed", reversed), solve, result)
        field.info = solve_facts(result)
        return field

    def smear(self, field: Field, alpha: float, steps: int, *, smear_links: Any = None) -> Field:
        """A copy of the field with Gaussian smearing, as for a smeared sink."""
        smearing, links = values.weight_and_steps("the smearing", (alpha, steps)), self._smearing_links(smear_links)
        result = values.instance("field", field, Field).copy()
        self._call(lib.lq_propagator_smear_with, ffi.NULL if links is None else links, smearing, result)
        return result

    def measure(self, **options: Any) -> Correlators:
        """The whole job of `lattiq propagator`: a dict with its JSON keys, and arrays for its correlators.

        It takes the command's options for the source, the hadrons, the solver and the output, with Python's values:
        smear_sink=(0.5, 20), momentum=[(1, 0, 0), (1, 1, 0)], partner=[{"mass": 0.4}]. `fix` works on a copy.
        """
        return _measurement.measure(self, options)

    def loops(
        self,
        noise: int | None = None,
        *,
        seed: int | None = None,
        dilute: str = "none",
        batch: int | None = None,
        **solver: Any,
    ) -> dict[str, Any]:
        """Disconnected loops, as from `lattiq loops`: `loops`, their `error`, and the `condensate`.

        Each gauge field gets noise of its own, with any seed.
        """
        return _measurement.loops(self, noise, seed, dilute, batch, solver)

    def eigen(
        self,
        count: int,
        *,
        largest: bool = False,
        even_odd: bool = False,
        tol: float | None = None,
        max_iterations: int | None = None,
        precision: int = 64,
    ) -> Modes:
        """The lowest or the `largest` modes of M^+ M, or with `even_odd` of the operator that CG solves."""
        options = struct(
            "lq_eigen_options",
            count=values.whole("count", count, 1),
            largest=values.flag("largest", largest),
            even_odd=values.flag("even_odd", even_odd),
            tolerance=values.positive("tol", tol),
            max_iterations=values.count("max_iterations", max_iterations),
            precision=values.whole("precision", precision, 1),
        )
        result = struct("lq_eigen_result")
        modes = Modes(self, lib.lq_eigen_solve, options, result)
        modes.info = {key: getattr(result, key) for key in ("iterations", "tolerance", "block", "solve_seconds")}
        return modes

    def read_modes(self, path: values.FilePath) -> Modes:
        """The modes that `Modes.save` or `lattiq eigen --save` wrote for this operator."""
        return Modes(self, lib.lq_modes_load, values.file_name(path))

    def as_scipy(self, sites: str = "all") -> Any:
        """A SciPy LinearOperator on the flattened array of one vector. Each product passes through the host."""
        from scipy.sparse.linalg import LinearOperator

        if self.context.rank_count > 1:
            raise InputError("SciPy would see only one rank's block; use a context with comm='single'")
        shape = self.field(1, sites).shape

        def times(vector: Any, dagger: bool = False) -> Any:
            return (
                self.apply(self.field(1, sites).assign(np.reshape(np.asarray(vector), shape)), dagger=dagger)
                .numpy()
                .ravel()
            )

        length = math.prod(shape)
        return LinearOperator((length, length), matvec=times, rmatvec=lambda v: times(v, True), dtype=np.complex128)

    def _call(self, function: CData, *arguments: Any, uses: Sequence[Resource | None] = ()) -> None:
        """Call a function of the operator, with its smeared links up to date."""
        needed = [self.gauge, *(used for used in uses if used is not None)]
        with self._runner.lock:
            version = self.gauge._version
            if self._links is not self.gauge and self._version != version:
                self._links._copy_from(self.gauge)
                self._runner.call(lib.lq_gauge_stout, self._links, *self._stout)
                self._version = version
            self._runner.call(function, self, *arguments, uses=needed)

    def _address(self, resource: Resource | None) -> CData:
        """For a struct. The call that reads it must name the object in `uses`."""
        return ffi.NULL if resource is None else resource._pointer_for(self._runner)

    def _on(self, gauge: Gauge) -> Operator:
        return Operator(gauge, self.action, stout=self._stout, **self._parameters)

    def _propagator_field(self) -> Field:
        return Field._made_by(self, lib.lq_propagator_new_field, 0)

    def _result_for(self, field: Field) -> Field:
        result = values.instance("the field", field, Field)._like()
        result.operator = self
        return result

    @staticmethod
    def _names_modes(deflate: object) -> bool:
        return isinstance(deflate, (Modes, str, bytes, os.PathLike))

    def _solver(self, options: dict[str, Any]) -> CData:
        """An lq_solve_options. Modes that are given go to the operator."""
        values.split_options(options, solve_options)
        deflate = options.get("deflate")
        if not self._names_modes(deflate):
            return solve_options(**options)
        made = solve_options(**{name: value for name, value in options.items() if name != "deflate"})
        if made.method not in (lib.LQ_METHOD_AUTO, lib.LQ_METHOD_CG):
            values.forbid("on any solver but cg", deflate=deflate)
        if isinstance(deflate, Modes):
            self._call(lib.lq_deflation_use, deflate)
        else:
            self._call(lib.lq_deflation_load, values.file_name(options["deflate"]), ffi.NULL)
        return made

    def _smearing_links(self, smear_links: Any) -> Gauge | None:
        if smear_links is not None:
            self._refuse_gparity("smear_links")
        return hadrons.smearing_links(self.gauge, smear_links)

    def _refuse_gparity(self, option: str) -> None:
        if self._parameters.get("gparity"):
            raise InputError(
                f"{option} takes the links as periodic, so with gparity the quarks would depend on the gauge; "
                "leave one out"
            )

    def _describe(self) -> str:
        given = {**self._parameters, **({"stout": self._stout} if self._stout[1] else {})}
        listed = ", ".join(f"{name}={value!r}" for name, value in given.items())
        return f"{self.action}, {listed}, on {self.gauge._lattice()}"
