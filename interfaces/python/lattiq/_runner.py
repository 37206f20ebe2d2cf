"""Calling the library safely: one thread at a time on a context, its callbacks, and freeing its objects."""

from __future__ import annotations

import logging
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, TypeVar

from ._library import CData, ffi, lib, text
from .errors import Error, InputError, check, warn
from .progress import ProgressBar

Progress = Callable[[str, float], object]
Self = TypeVar("Self", bound="Resource")

logger = logging.getLogger("lattiq")


@dataclass
class _Call:
    """What the callbacks of one call have to tell when it returns."""

    progress: Progress | None = None
    warnings: list[str] = field(default_factory=list)
    raised: BaseException | None = None


class _Thread(threading.local):
    call: _Call | None = None


_thread = _Thread()


def _keep_exception(kind: object, error: BaseException, traceback: object) -> None:
    if _thread.call and not _thread.call.raised:
        _thread.call.raised = error


def _log(user: CData, level: int, message: CData) -> None:
    if level == lib.LQ_LOG_WARNING and _thread.call:
        _thread.call.warnings.append(text(message))
    else:
        levels = {lib.LQ_LOG_WARNING: logging.WARNING, lib.LQ_LOG_INFO: logging.INFO}
        logger.log(levels.get(level, logging.DEBUG), "%s", text(message))


def _go_on(user: CData, task: CData, done: float) -> bool:
    call = _thread.call
    if call and call.progress:
        call.progress(text(task), done)
    return not (call and call.raised)


# Python runs its signal handlers on entering these. So Ctrl-C raises there, which cancels the library's work.
CALLBACKS = {
    "log": ffi.callback("lq_log_fn", _log, onerror=_keep_exception),
    "progress": ffi.callback("lq_progress_fn", _go_on, error=False, onerror=_keep_exception),
}


class Runner:
    """Makes all the calls on one context. cffi releases the GIL in each."""

    def __init__(self) -> None:
        self.progress: Progress | None = None
        self.finalizers: dict[CData, Callable[[], object]] = {}
        self.lock = threading.RLock()
        """Held across several calls, it keeps other threads from coming between them."""
        self._busy = False
        self._counting = False
        self._dropped: deque[tuple[Callable[[CData], None], CData]] = deque()

    def call(self, function: CData, *arguments: Any, uses: Iterable[Resource] = ()) -> None:
        """Call a function that returns a status. `uses` are the objects that its structs point to."""
        self._run(check, function, arguments, uses)

    def ask(self, function: CData, *arguments: Any, read: Callable[[CData], Any] = lambda value: value) -> Any:
        """Call a getter, and `read` what it points to while that cannot be freed."""
        return self._run(read, function, arguments, ())

    def _run(
        self, read: Callable[[Any], Any], function: CData, arguments: Iterable[Any], uses: Iterable[Resource]
    ) -> Any:
        call, outer = _Call(None if self._counting else self.progress), _thread.call
        with self.lock:
            if self._busy:
                raise Error(
                    "the context is in the middle of a call; use it after that, not in a callback or a signal handler"
                )
            try:
                self._busy, _thread.call = True, call
                for resource in uses:
                    resource._pointer_for(self)
                result = function(*[a._pointer_for(self) if isinstance(a, Resource) else a for a in arguments])
                if call.raised:
                    raise call.raised
                return read(result)
            finally:
                self._busy, _thread.call, call.raised = False, outer, None
                self._free_dropped()
                self._clear_bar()
                for message in call.warnings:
                    warn(message)

    def _clear_bar(self) -> None:
        if isinstance(self.progress, ProgressBar) and not self._counting:
            self.progress.clear()

    def counting(self, task: str, steps: range) -> closing[Any]:
        """An iterator for a `with` block, which reports its progress in place of that of the calls within it."""

        def report() -> Iterator[int]:
            try:
                self._counting = True
                for step in steps:
                    if self.progress:
                        self.progress(task, step / steps.stop)
                    yield step
            finally:
                self._counting = False
                self._clear_bar()

        return closing(report())

    def drop(self, free: Callable[[CData], None], slot: CData) -> None:
        """Free an object now, or after the call that is under way. The collector may ask on any thread, at any time."""
        self.finalizers.pop(slot, None)
        self._dropped.append((free, slot))
        if self.lock.acquire(blocking=False):
            try:
                self._free_dropped()
            finally:
                self.lock.release()

    def _free_dropped(self) -> None:
        while self._dropped and not self._busy:
            try:
                self._busy = True
                free, slot = self._dropped.popleft()
                free(slot[0])
            finally:
                self._busy = False


class Resource:
    """An object of the library. It is freed when it is collected or closed, or its context is closed."""

    _SETTABLE: ClassVar[tuple[str, ...]] = ("info",)

    def __init__(self, runner: Runner, kind: str, free: Callable[[CData], None] | None = None) -> None:
        # A constructor writes straight into the slot, so no interruption can lose what it made.
        self._slot = ffi.new(f"{kind} **")
        self._runner = runner
        self._finalizer = weakref.finalize(self, runner.drop, free or getattr(lib, f"{kind}_free"), self._slot)
        self._finalizer.atexit = False
        runner.finalizers[self._slot] = self._finalizer

    @property
    def closed(self) -> bool:
        """Whether it has been freed."""
        return not self._finalizer.alive

    def close(self) -> None:
        """Free its memory now. Any further use raises InputError."""
        self._finalizer()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    if not TYPE_CHECKING:  # which would then take any name for an attribute

        def __setattr__(self, name: str, value: object) -> None:
            # The library would not see a new mass, and would overrun an array of a new shape.
            if name in vars(self) and not name.startswith("_") and name not in self._SETTABLE:
                raise AttributeError(f"the {name} of a {type(self).__name__} cannot be changed; make a new one")
            super().__setattr__(name, value)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be pickled; pass an array or a file in its place")

    def __repr__(self) -> str:
        return f"<lattiq.{type(self).__name__} {'closed' if self.closed else self._describe()}>"

    def _describe(self) -> str:
        return "open"

    def _pointer_for(self, runner: Runner) -> CData:
        if self.closed:
            raise InputError(f"the {type(self).__name__} or its context has been closed; make a new one")
        if runner is not self._runner:
            raise InputError(f"the {type(self).__name__} belongs to another context; move its values with assign()")
        return self._slot[0]
