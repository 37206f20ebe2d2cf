"""DLPack with the cuda backend. lattiq is on both ends, and the capsules are read here as DLPack's header has them."""

import ctypes
import struct

import numpy as np
import pytest
from support import noise

import lattiq as lq

address_in = ctypes.pythonapi.PyCapsule_GetPointer
address_in.restype, address_in.argtypes = ctypes.c_void_p, (ctypes.py_object, ctypes.c_char_p)
TENSOR = struct.Struct("PiiiBBHPPQ")


class Foreign:
    """Another library's array, which shows the field's memory with some entries of its DLTensor changed."""

    def __init__(self, field, device=(2, 0), **changes):
        self.capsule, self.device = field.__dlpack__(stream=1), device
        self.memory = (ctypes.c_char * TENSOR.size).from_address(address_in(self.capsule, b"dltensor"))
        names = "data device_type device_id ndim code bits lanes shape strides byte_offset".split()
        self.tensor = {**dict(zip(names, TENSOR.unpack(self.memory))), **changes}
        TENSOR.pack_into(self.memory, 0, *self.tensor.values())

    def __dlpack_device__(self):
        return self.device

    def __dlpack__(self, stream=None):
        assert stream == 1
        return self.capsule


context = lq.Context("cuda", device=0)
x, y = (lq.Field((2, 2, 2, 4), context=context) for _ in range(2))
values = noise(x.shape)
x.assign(values)
assert x.__dlpack_device__() == (2, 0)

before = context.memory()["used"]
array = Foreign(x)
assert [array.tensor[name] for name in "device_type device_id ndim code bits lanes".split()] == [2, 0, 7, 5, 128, 1]
assert context.memory()["used"] >= before + values.nbytes
x.assign(0)
assert np.array_equal(y.assign(array).numpy(), values)
del array
assert context.memory()["used"] == before

shifted = Foreign(y, byte_offset=64)
TENSOR.pack_into(shifted.memory, 0, *{**shifted.tensor, "data": shifted.tensor["data"] - 64}.values())
assert np.array_equal(x.assign(shifted).numpy(), values)

strides = (ctypes.c_int64 * 7)(*(stride // 16 for stride in np.asfortranarray(values).strides))
for changes, word in (
    ({"strides": ctypes.addressof(strides)}, "strided"),
    ({"code": 2, "bits": 64}, "complex128"),
    ({"ndim": 6}, "shape"),
    ({"device": (2, 1)}, "cannot read"),
):
    with pytest.raises(lq.InputError, match=word):
        x.assign(Foreign(y, **changes))
on_host = lq.Field(x.size, context=lq.Context("cpu"))
with pytest.raises(lq.InputError, match="cannot read"):
    on_host.assign(shifted)
assert np.array_equal(on_host.assign(y).numpy(), values)

# An array outlasts its context, and one is still there when the interpreter ends.
survivor = Foreign(y)
context.close()
assert np.array_equal(lq.Field(x.size, context=lq.Context("cuda", device=0)).assign(survivor).numpy(), values)
print("done")
