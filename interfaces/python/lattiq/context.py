"""Contexts: a backend and a set of ranks, on which all other objects live."""

from __future__ import annotations

import logging
import threading
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from . import _values as values
from ._library import CData, ffi, lib, struct, text
from ._runner import CALLBACKS, Progress, Resource, Runner, logger
from .errors import InputError
from .progress import ProgressBar, is_watched


@dataclass(frozen=True)
class Block:
    """This rank's part of a lattice. All three are in the order x, y, z, t."""

    size: tuple[int, ...]
    origin: tuple[int, ...]
    ranks: tuple[int, ...]

    @classmethod
    def _of(cls, geometry: CData) -> Block:
        return cls(tuple(geometry.local), tuple(geometry.origin), tuple(geometry.ranks))

    @property
    def slices(self) -> tuple[slice, ...]:
        """What cuts this block out of an array of the whole lattice, as in `whole[gauge.block.slices]`."""
        return tuple(slice(first, first + length) for first, length in zip(self.origin, self.size))[::-1]


class Context(Resource):
    """A backend and a set of ranks. In a `with` block it is the default context, and is closed at the end.

    backend: "cpu", "cuda", "opencl" or any plugin's name. Else LATTIQ_BACKEND, or the best one that works.
    comm: "single", "mpi" or an mpi4py communicator. By default MPI is used under a launcher.
    device: the GPU, from 0.
    threads: CPU threads for each rank.
    ranks: the rank grid, as x, y, z, t.
    halo_depth: the least extent that the default grid leaves a rank. Asqtad and HISQ quarks need 3.
    memory_limit: the most bytes that the backend may hold.
    progress: True or False for a bar, which terminals and notebooks get by default; or a function of the task and the
        share that is done, which cancels the work by raising an exception.
    """

    def __init__(
        self,
        backend: str | None = None,
        comm: Any = None,
        device: int | None = None,
        threads: int | None = None,
        *,
        ranks: Sequence[int] | None = None,
        halo_depth: int | None = None,
        memory_limit: int | None = None,
        no_tune: bool = False,
        progress: bool | Progress | None = None,
    ) -> None:
        super().__init__(Runner(), "lq_context")
        self._grid = None if ranks is None else values.several("ranks", ranks, 4, values.count)
        wants_bar = not callable(progress) and (is_watched() if progress is None else values.flag("progress", progress))
        options = struct(
            "lq_context_options",
            backend=values.string("backend", backend.lower() if isinstance(backend, str) else backend),
            device=0 if device is None else values.whole("device", device, 0),
            device_given=device is not None,
            threads=values.count("threads", threads),
            ranks=self._grid or [],
            halo_depth=values.count("halo_depth", halo_depth),
            memory_limit=values.count("memory_limit", memory_limit, 2**63),
            no_tune=values.flag("no_tune", no_tune),
            log_level=lib.LQ_LOG_VERBOSE if logger.level == logging.DEBUG else lib.LQ_LOG_INFO,
            **_communicator(comm),
            **CALLBACKS,
        )
        runner = self._runner
        runner.call(lib.lq_context_new, options, self._slot)
        self.backend: str = runner.ask(lib.lq_context_backend, self, read=text)
        """The plugin's name."""
        self.device: str = runner.ask(lib.lq_context_device, self, read=text)
        """The hardware, in words."""
        self.rank: int = runner.ask(lib.lq_context_rank, self)
        self.rank_count: int = runner.ask(lib.lq_context_rank_count, self)
        self._cuda_device: int = runner.ask(lib.lq_context_cuda_device, self)
        runner.progress = progress if callable(progress) else ProgressBar() if wants_bar and self.rank == 0 else None

    def block(self, size: Sequence[int]) -> Block:
        """The part that this rank holds of a lattice of this size."""
        geometry = ffi.new("lq_geometry *")
        self._runner.call(lib.lq_context_geometry, self, values.several("size", size, 4, values.whole), geometry)
        return Block._of(geometry)

    def synchronize(self) -> None:
        """Wait for all the work that has been enqueued, as before reading a clock."""
        self._runner.call(lib.lq_context_synchronize, self)

    def memory(self) -> dict[str, int]:
        """This rank's bytes on the backend: `used`, `pooled`, `peak` and `available`."""
        usage = struct("lq_memory_usage")
        self._runner.call(lib.lq_context_memory, self, usage)
        return {name: getattr(usage, name) for name in ("used", "pooled", "peak", "available")}

    def release_memory(self) -> None:
        """Give the pooled memory back, for another library on the same GPU to use."""
        self._runner.call(lib.lq_context_release_memory, self)

    def close(self) -> None:
        """Free the context and all that was made on it. Arrays that were taken out stay valid."""
        for finalizer in reversed(self._runner.finalizers.copy().values()):
            finalizer()

    def __enter__(self) -> Context:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(tuple(context for context in _entered.get() if context is not self))
        self.close()

    def _describe(self) -> str:
        return f"{self.backend} ({self.device}), rank {self.rank} of {self.rank_count}"


def _communicator(comm: Any) -> dict[str, CData]:
    if comm is None or isinstance(comm, str):
        return {"comm": values.string("comm", comm and comm.lower())}
    if not any(kind.__module__ == "mpi4py.MPI" and kind.__name__ == "Comm" for kind in type(comm).__mro__):
        raise TypeError(f"comm is {comm!r}; give 'single', 'mpi' or an mpi4py communicator")
    from mpi4py import MPI

    if not MPI.Is_initialized() or MPI.Is_finalized():  # asking for the handle would abort
        raise InputError("comm is given, and MPI is not running; make the context between MPI.Init and MPI.Finalize")
    return {"mpi_fortran_comm": ffi.new("int *", comm.py2f())}


_entered: ContextVar[tuple[Context, ...]] = ContextVar("lattiq.entered", default=())
_shared: Context | None = None
_shared_lock = threading.RLock()


def default_context() -> Context:
    """The context of the innermost `with` block. Outside of any, one with all defaults, made when first needed."""
    global _shared
    if _entered.get():
        return _entered.get()[-1]
    with _shared_lock:
        if _shared is None or _shared.closed:
            _shared = Context()
        return _shared


def given_or_default(context: Context | None) -> Context:
    """What a constructor's `context` stands for."""
    return default_context() if context is None else values.instance("context", context, Context)
