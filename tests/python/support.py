"""What the tests share. The naive functions know only the documented order of the arrays."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np

SIZE = (4, 2, 6, 8)
TESTS = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("LATTIQ_BUILD", "."))

# DeGrand-Rossi, for x, y, z and t.
GAMMAS = np.array([
    [[0, 0, 0, 1j], [0, 0, 1j, 0], [0, -1j, 0, 0], [-1j, 0, 0, 0]],
    [[0, 0, 0, -1], [0, 0, 1, 0], [0, 1, 0, 0], [-1, 0, 0, 0]],
    [[0, 0, 1j, 0], [0, 0, 0, -1j], [-1j, 0, 0, 0], [0, 1j, 0, 0]],
    [[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 1, 0, 0]],
])  # fmt: skip


def noise(shape, seed=0):
    return np.random.default_rng(seed).normal(size=(*shape, 2)) @ [1, 1j]


def close(got, want, tolerance=1e-12):
    """Of one shape, and equal on the scale of the largest entry."""
    got, want = np.asarray(got), np.asarray(want)
    assert got.shape == want.shape
    assert np.nanmax(abs(want)) > 0
    np.testing.assert_allclose(got, want, rtol=0, atol=tolerance * np.nanmax(abs(want)))


def from_json(values):
    array = np.array(values, float)
    return array @ [1, 1j] if array.ndim == 2 else array


def same_as_json(mine, theirs, tolerance=1e-9):
    """Every row of the command's is in the same place of mine."""
    if isinstance(theirs, dict):
        assert mine.keys() == theirs.keys()
        for key in theirs:
            same_as_json(mine[key], theirs[key], tolerance)
    elif isinstance(theirs[0], dict):
        assert len(mine) == len(theirs)
        for own, other in zip(mine, theirs):
            same_as_json(own, other, tolerance)
    else:
        np.testing.assert_allclose(mine, from_json(theirs), rtol=tolerance, atol=1e-18)


def naive_plaquette(links):
    def shifted(mu, nu):
        return np.roll(links[..., mu, :, :], -1, axis=3 - nu)

    planes = [(mu, nu) for nu in range(4) for mu in range(nu)]
    sums = [
        np.vdot(links[..., nu, :, :] @ shifted(mu, nu), links[..., mu, :, :] @ shifted(nu, mu)) for mu, nu in planes
    ]
    return sum(sums).real / (18 * links[..., 0, 0, 0].size)


def naive_wilson(links, mass, field):
    links = links.copy()
    links[-1, :, :, :, 3] *= -1
    result = (4 + mass) * field
    for mu, gamma in enumerate(GAMMAS):
        u, axis = links[..., mu, :, :], 3 - mu
        forward = np.einsum("...ab,...nsb->...nsa", u, np.roll(field, -1, axis))
        backward = np.roll(np.einsum("...ba,...nsb->...nsa", u.conj(), field), 1, axis)
        result = result - ((np.eye(4) - gamma) @ forward + (np.eye(4) + gamma) @ backward) / 2
    return result


def run_python(*arguments, before=(), cwd=None):
    """What a script prints. It must end well."""
    line = [*map(str, before), sys.executable, *map(str, arguments)]
    run = subprocess.run(line, cwd=cwd, capture_output=True, text=True, timeout=300, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "Traceback" not in run.stderr and "emulator:" not in run.stderr, run.stderr
    return run.stdout
