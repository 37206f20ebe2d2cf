"""Markov chains as iterators, and the heatbath."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _values as values
from ._library import CData, ffi, lib, struct
from ._outputs import output
from ._runner import Resource
from .gauge import Gauge

Step = TypeVar("Step", bound="Update")
SEED_DIGITS = 13
"""Hexadecimal ones, as with the command."""


@dataclass(frozen=True)
class Update:
    """What a chain yields."""

    number: int
    """From 1, after the warm-up."""
    plaquette: float


class Chain(Resource, Iterator[Step]):
    """An iterator that changes its gauge field in place, and yields after each update that follows the warm-up."""

    _SETTABLE = ("updates",)

    gauge: Gauge
    seed: int
    """The one that is used. Unless the start is cold or hot it also depends on the links, so that a chain which goes on
    from a configuration of an earlier one does not repeat its random numbers."""
    updates: int | None
    """The iteration ends after so many, or never. Raise it to go on."""

    def __init__(
        self, gauge: Gauge, beta: float, seed: int | None, warmup: int, updates: int | None, action: str
    ) -> None:
        super().__init__(values.instance("gauge", gauge, Gauge)._runner, "lq_chain")
        self.gauge, self.beta = gauge, values.number("beta", beta)
        self.warmup = values.whole("warmup", warmup, 0)
        self.updates = None if updates is None else values.whole("updates", updates, 0)
        links = f"links {gauge._fingerprint():016x}"
        self._start, self._action = gauge._start or links, action
        if seed is not None and gauge._start:
            self.seed = values.seed_of(seed)
        else:
            origin = f"{links} beta {self.beta} {action}" if seed is None else f"{links} seed {values.seed_of(seed)}"
            self.seed = int(hashlib.sha256(origin.encode()).hexdigest()[:SEED_DIGITS], 16)

    @property
    def done(self) -> int:
        """The updates so far after the warm-up, and a negative number during it."""
        return int(self._runner.ask(lib.lq_chain_updates, self)) - self.warmup

    def __next__(self) -> Step:
        if self.done < 0:
            with self._runner.counting("warm-up", range(self.warmup + self.done, self.warmup)) as steps:
                for _ in steps:
                    self._update()
        if self.updates is not None and self.done >= self.updates:
            raise StopIteration
        return self._update()

    def save(self, path: values.FilePath, *, force: bool = False) -> None:
        """Write a checkpoint. Without `force`, a file of another kind is not replaced."""
        name = output(self.gauge.context, path, lib.LQ_KIND_CHECKPOINT, force)
        self._runner.call(lib.lq_chain_save, self, name, ffi.NULL)

    def restore(self, path: values.FilePath) -> None:
        """Go on from the checkpoint of a chain that was made in the same way, just as if that had never stopped."""
        self._change(lib.lq_chain_restore, self, values.file_name(path), ffi.NULL)

    def _update(self) -> Step:
        raise NotImplementedError

    def _label(self) -> str:
        """In the command's form, from which `spectrum` tells ensembles and streams apart."""
        raise NotImplementedError

    def _change(self, function: CData, *arguments: Any) -> None:
        try:
            self._runner.call(function, *arguments, uses=[self.gauge])
        finally:
            self.gauge._changed()
        if self.done > 0:
            self.gauge.info = {
                "label": f"{self._label()} warmup {self.warmup}",
                "sequence": self.done,
                "beta": self.beta,
            }

    def _describe(self) -> str:
        return f"beta {self.beta:g}, {self._action}, on {self.gauge._lattice()}, {max(self.done, 0)} updates done"


class Heatbath(Chain[Update]):
    """Quenched Monte Carlo with the Wilson action, as in `lattiq generate`.

    An update is a heatbath sweep and `overrelax` sweeps of overrelaxation. The default seed follows from the start and
    the couplings.
    """

    def __init__(
        self,
        gauge: Gauge,
        beta: float,
        *,
        updates: int | None = None,
        warmup: int = 100,
        seed: int | None = None,
        overrelax: int = 4,
    ) -> None:
        sweeps = values.whole("overrelax", overrelax, 0)
        super().__init__(gauge, beta, seed, warmup, updates, f"overrelax {sweeps}")
        options = struct("lq_chain_options", beta=self.beta, seed=self.seed, overrelax=sweeps)
        self._runner.call(lib.lq_chain_new, gauge, options, self._slot)
        gauge._version += 1  # the links may have been re-unitarised

    def _update(self) -> Update:
        self._change(lib.lq_chain_update, self, 1)
        return Update(self.done, self.gauge.plaquette())

    def _label(self) -> str:
        chain = f"beta {self.beta:.15g} seed {self.seed} start {self._start} {self._action}"
        return f"quenched Wilson {chain} precision 64 reconstruct 18"
