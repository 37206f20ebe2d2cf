"""Arrays in and out, and the arithmetic of fields."""

import copy
import pickle

import numpy as np
import pytest
from support import BUILD, GAMMAS, SIZE, TESTS, close, naive_plaquette, naive_wilson, noise, run_python

import lattiq as lq


def test_arrays_have_the_documented_order(gauge, wilson):
    links = gauge.numpy()
    assert gauge.size == SIZE and links.shape == (*SIZE[::-1], 4, 3, 3)
    close(gauge.plaquette(), naive_plaquette(links))
    close([lq.gamma(name) for name in ("gx", "gy", "gz", "gt")], GAMMAS)
    values = noise((*SIZE[::-1], 2, 4, 3))
    close((wilson @ wilson.field(2).assign(values)).numpy(), naive_wilson(links, 1.0, values))
    assert np.array_equal(lq.Gauge.from_numpy(links).numpy(), links)


@pytest.mark.parametrize(
    ("action", "parameters", "inner"),
    [
        ("staggered", {}, (1, 3)),
        ("wilson", {"representation": "adjoint"}, (4, 8)),
        ("domain-wall", {"m5": 1.8, "ls": 6, "gparity": "x"}, (2, 6, 4, 3)),
    ],
)
def test_other_actions_have_their_axes(gauge, action, parameters, inner):
    field = lq.Operator(gauge, action, mass=0.1, **parameters).field(5)
    values = noise((*SIZE[::-1], 5, *inner))
    assert np.array_equal(field.assign(values).numpy(), values)
    close(field.norm2(), (abs(np.moveaxis(values, 4, 0).reshape(5, -1)) ** 2).sum(1))


def test_one_parity_skips_the_other_sites(wilson):
    values = noise(wilson.field().shape)
    odd = np.indices(SIZE[::-1]).sum(0) % 2 == 1
    half = wilson.field().assign(values).on_sites("odd")
    assert np.array_equal(half.numpy(), values[odd].reshape(half.shape))
    assert np.array_equal(half.on_sites("all").numpy(), values * odd[..., None, None, None])
    with pytest.raises(lq.InputError, match="on_sites"):
        wilson.field().assign(half)


class OnlyDLPack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "change",
    [
        np.real,
        np.asfortranarray,
        np.ndarray.tolist,
        unaligned,
        lambda a: a[::-1, :, ::-1],
        lambda a: np.repeat(a, 2, axis=-1)[..., ::2],
        lambda a: np.broadcast_to(a[0, 0], a.shape),
        lambda a: a.astype(np.complex64),
        lambda a: a.astype(">c16"),
        lambda a: (9 * a.real).astype(int),
    ],
)
def test_any_host_array_gives_its_values(wilson, change):
    field = wilson.field()
    given = change(noise(field.shape))
    assert np.array_equal(field.assign(given).numpy(), np.array(given, complex))


def test_numbers_fill_a_field(wilson):
    field = wilson.field()
    assert (field.assign(2j).numpy() == 2j).all()
    assert not field.assign(0).numpy().any()


def test_bad_arrays_raise_and_change_nothing(gauge, wilson):
    field = wilson.field().assign(1)
    links = gauge.numpy()
    for target in (field, gauge):
        good = target.numpy()
        for bad in (None, "1", {}, object(), good.astype(object), good.astype(str)):
            with pytest.raises(TypeError):
                target.assign(bad)
        for bad in ([], good.ravel(), good.T, good[1:], good[None], good[0], np.ma.masked_where(good != 9, good)):
            with pytest.raises(lq.InputError):
                target.assign(bad)
        assert np.array_equal(target.numpy(), good)
    signed = links.copy()
    signed[-1, :, :, :, 3] *= -1
    for bad in (0, 0 * links, links.real, signed, links * np.nan, field, lq.Gauge.unit((2, 2, 2, 2))):
        with pytest.raises(lq.InputError):
            gauge.assign(bad)
    assert np.array_equal(gauge.numpy(), links)
    close(gauge.assign(2 * links, any_links=True).numpy(), 2 * links)
    close(gauge.assign(1.01 * links, reunitarize=True).numpy(), links)
    with pytest.raises(lq.InputError, match="signs"):
        gauge.assign(signed, reunitarize=True)


def test_dlpack_on_the_host(gauge, wilson):
    values = noise(wilson.field().shape)
    with lq.Context("cpu"):
        field = lq.Field(SIZE).assign(OnlyDLPack(values[::-1]))
        taken = np.from_dlpack(field)
        with pytest.raises(BufferError):
            field.__dlpack__(copy=False)
        assert np.array_equal(wilson.field().assign(field).numpy(), values[::-1])
    assert np.array_equal(taken, values[::-1]) and field.closed
    assert np.array_equal(np.asarray(gauge), gauge.numpy())


def test_dlpack_on_the_emulated_gpu():
    if not (BUILD / "tests/emulator/.libs/libcuda.so.1").exists():
        pytest.skip("the emulated GPU has not been built")
    assert run_python(TESTS / "python/on_device.py", before=[BUILD / "tests/emulator/emulate"]) == "done\n"


def test_arithmetic(wilson):
    a, b = (noise(wilson.field(3).shape, seed) for seed in (1, 2))
    x, y = wilson.field(3).assign(a), wilson.field(3).assign(b)
    close((2j * x - y / 4 + -x * np.float64(3) + np.complex128(1j) * y).numpy(), 2j * a - b / 4 - 3 * a + 1j * b)
    close(x.dot(y), np.einsum("tzyxnsc,tzyxnsc->n", a.conj(), b))
    same = z = copy.copy(x)
    z += y
    z += z
    z *= 1j
    z -= x
    z /= 2
    close(same.numpy(), 1j * (a + b) - a / 2)
    assert np.array_equal(x.numpy(), a)
    for wrong in (
        lambda: x + 1,
        lambda: x * y,
        lambda: x + a,
        lambda: a * x,
        lambda: wilson @ a,
        lambda: pickle.dumps(x),
    ):
        with pytest.raises(TypeError):
            wrong()
    for wrong in (lambda: x + wilson.field(2), lambda: x * np.inf, lambda: x[1:1]):
        with pytest.raises(lq.InputError):
            wrong()


def test_indices_choose_vectors_of_the_batch(wilson):
    values = noise(wilson.field(3).shape)
    field = wilson.field(3).assign(values)
    assert np.array_equal(field[::-2].numpy(), values[:, :, :, :, ::-2])
    assert [vector.norm2()[0] for vector in field] == pytest.approx(field.norm2(), rel=1e-13)
    field[0], field[1] = field[-1], 0
    assert np.array_equal(field.numpy(), values[:, :, :, :, [2, 2, 2]] * np.array([1, 0, 1])[:, None, None])
