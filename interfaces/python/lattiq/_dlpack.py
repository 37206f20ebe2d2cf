"""Arrays in a GPU's memory, through DLPack's capsules."""

from __future__ import annotations

import ctypes
import math
from typing import Any

import numpy as np

from ._library import CData, ffi, lib
from ._runner import Resource
from .context import Context
from .errors import InputError

CPU, CUDA, CUDA_PINNED, CUDA_MANAGED = 1, 2, 3, 13
_COMPLEX = 5
_DEFAULT_STREAM = 1


class _Tensor(ctypes.Structure):
    """DLTensor, with which a capsule's contents start."""

    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _tensor_in(capsule: object) -> _Tensor:
    return _Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))


class Borrowed:
    """Another library's array on the GPU. It stays valid as long as this does, and the capsule then gives it back."""

    def __init__(self, array: Any) -> None:
        # The owner orders that stream after its own work, and lq_context_wait_for_device() waits for all streams.
        self._capsule = array.__dlpack__(stream=_DEFAULT_STREAM)
        self._tensor = tensor = _tensor_in(self._capsule)
        self.shape = tuple(tensor.shape[: tensor.ndim])
        self.pointer: CData = ffi.cast("void *", tensor.data + tensor.byte_offset)
        self.precision: int = tensor.bits // 2

    def check(self) -> None:
        """Refuse what lattiq cannot read in place."""
        tensor = self._tensor
        if (tensor.code, tensor.lanes) != (_COMPLEX, 1) or self.precision not in (32, 64):
            raise InputError("the array on the GPU is not of complex128 or complex64; convert it there first")
        for axis, length in enumerate(self.shape if tensor.strides else ()):
            if length > 1 and tensor.strides[axis] != math.prod(self.shape[axis + 1 :]):
                raise InputError("the array on the GPU is strided; give a contiguous copy of it")


class DeviceArray(Resource):
    """A complex array on the GPU, for another library to take. It outlasts the closing of its context."""

    def __init__(self, context: Context, shape: tuple[int, ...]) -> None:
        runner = context._runner
        owner = context._pointer_for(runner)  # the memory keeps it alive

        def free(memory: CData) -> None:
            # The other library lets go while its kernels may still be running, and lattiq would reuse the memory.
            if memory != ffi.NULL:
                lib.lq_context_wait_for_device(owner)
            lib.lq_device_memory_free(memory)

        super().__init__(runner, "lq_device_memory", free)
        del runner.finalizers[self._slot]
        runner.call(lib.lq_device_memory_new, context, 16 * math.prod(shape), self._slot)
        self.pointer: CData = runner.ask(lib.lq_device_memory_pointer, self)
        self._shape, self._device = shape, context._cuda_device

    def capsule(self) -> object:
        """A capsule that owns the array.

        Its deleter may run on any thread, during an exception or as the interpreter ends, so it must be C code. NumPy
        has one, and never reads the values. So NumPy makes the capsule, and only the device is changed.
        """
        capsule = np.asarray(_Address(self)).__dlpack__()
        tensor = _tensor_in(capsule)
        tensor.device_type, tensor.device_id = CUDA, self._device
        return capsule


class _Address:
    def __init__(self, array: DeviceArray) -> None:
        self.owner = array
        address = int(ffi.cast("uintptr_t", array.pointer))
        self.__array_interface__ = {"version": 3, "shape": array._shape, "typestr": "=c16", "data": (address, False)}
