"""What gauge and fermion fields share: their values go in and out as arrays."""

from __future__ import annotations

from typing import Any, ClassVar, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _dlpack as dlpack
from ._library import CData, ffi, lib, struct
from ._runner import Resource
from ._values import unmasked
from .context import Block, Context
from .errors import InputError

Self = TypeVar("Self", bound="LatticeArray")


class LatticeArray(Resource):
    """Values on a lattice, held by a backend. Its arrays are this rank's block, with t slowest."""

    _KIND: ClassVar[str]
    _ORDER: ClassVar[int]
    __array_ufunc__ = None  # NumPy's operators would quietly fetch it from the device

    context: Context
    size: tuple[int, ...]
    """The whole lattice's extents in x, y, z and t."""
    block: Block
    shape: tuple[int, ...]
    """That of its arrays."""
    _axes: str

    def __init__(self, context: Context) -> None:
        super().__init__(context._runner, self._KIND)
        self.context = context

    def _learn_geometry(self) -> None:
        self.size, self.block = self._runner.ask(
            self._function("geometry"), self, read=lambda found: (tuple(getattr(found, "global")), Block._of(found))
        )

    def numpy(self) -> NDArray[np.complex128]:
        """A copy of this rank's values on the host."""
        array = np.empty(self.shape, np.complex128)
        self._move("export_as", ffi.from_buffer(array), lib.LQ_ON_HOST, 64)
        return array

    def copy(self: Self) -> Self:
        """A copy on the same backend."""
        raise NotImplementedError

    def __copy__(self: Self) -> Self:
        return self.copy()

    def __deepcopy__(self: Self, memo: object) -> Self:
        return self.copy()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise InputError("lattiq keeps its fields in an order of its own; allow a copy")
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        number = self.context._cuda_device
        return (dlpack.CUDA, number) if number >= 0 else (dlpack.CPU, 0)

    def __dlpack__(
        self, *, stream: Any = None, max_version: Any = None, dl_device: Any = None, copy: bool | None = None
    ) -> object:
        """A copy of the values, on the GPU with the cuda backend. It is complete on return, for any stream."""
        device = self.__dlpack_device__() if dl_device is None else tuple(dl_device)
        if copy is False:
            raise BufferError("lattiq keeps its fields in an order of its own; allow a copy")
        if device == (dlpack.CPU, 0):
            knows_versions = np.lib.NumpyVersion(np.__version__) >= "2.1.0"
            return self.numpy().__dlpack__(**({"max_version": max_version} if knows_versions else {}))
        if device != self.__dlpack_device__():
            raise BufferError(f"the field is on the device {self.__dlpack_device__()}, not {device}; take it there")
        array = dlpack.DeviceArray(self.context, self.shape)
        self._move("export_as", array.pointer, lib.LQ_ON_DEVICE, 64)
        return array.capsule()

    def _import(self, array: Any) -> None:
        """Take the values of any array. If one rank's is bad, all ranks raise."""
        try:
            source = self._readable(array)
        except Exception as error:
            self._refuse_on_all_ranks(error)
            raise
        self._runner.call(lib.lq_context_agree, self.context, lib.LQ_OK, ffi.NULL)
        if isinstance(source, dlpack.Borrowed):
            self._runner.call(lib.lq_context_wait_for_device, self.context)
            self._move("import_as", source.pointer, lib.LQ_ON_DEVICE, source.precision)
        else:
            self._move("import_as", ffi.from_buffer(source), lib.LQ_ON_HOST, 64)

    def _refuse_on_all_ranks(self, error: Exception) -> None:
        message = str(error).encode(errors="replace")
        self._runner.ask(lib.lq_context_agree, self.context, lib.LQ_ERR_ARGUMENT, message)

    def _readable(self, array: Any) -> dlpack.Borrowed | NDArray[np.complex128]:
        if isinstance(array, LatticeArray) and array.__dlpack_device__() != self.__dlpack_device__():
            array = array.numpy()
        if not isinstance(array, np.ndarray) and hasattr(array, "__dlpack_device__"):
            kind, number = array.__dlpack_device__()
            if kind not in (dlpack.CPU, dlpack.CUDA_PINNED):
                return self._borrow(array, kind, number)
            if not hasattr(array, "__array__"):
                array = np.from_dlpack(array)
        host = unmasked("the array", array)
        if host.dtype.kind not in "iufc":
            raise TypeError(f"the values are {type(array).__name__} of {host.dtype}; give an array of numbers")
        self._check_shape(host.shape)
        return np.require(host, np.complex128, ["C", "A"])

    def _borrow(self, array: Any, kind: int, number: int) -> dlpack.Borrowed:
        if kind not in (dlpack.CUDA, dlpack.CUDA_MANAGED) or number != self.context._cuda_device:
            raise InputError(
                f"the array is on the DLPack device {int(kind), number}, which this {self.context.backend} context "
                "cannot read; copy it to the host, or make a cuda context on its GPU"
            )
        borrowed = dlpack.Borrowed(array)
        self._check_shape(borrowed.shape)
        borrowed.check()
        return borrowed

    def _check_shape(self, shape: tuple[int, ...]) -> None:
        if shape != self.shape:
            whose = " for this rank's block" if self.context.rank_count > 1 else ""
            raise InputError(f"the array has the shape {shape}; give {self.shape}, which is [{self._axes}]{whose}")

    def _move(self, how: str, data: CData, place: int, precision: int) -> None:
        layout = struct("lq_layout")
        self._runner.call(self._function("layout"), self, self._ORDER, layout)
        layout.memory, layout.precision = place, precision
        self._runner.call(self._function(how), self, layout, data)

    def _function(self, name: str) -> CData:
        return getattr(lib, f"{self._KIND}_{name}")

    def _lattice(self) -> str:
        return "x".join(map(str, self.size))
