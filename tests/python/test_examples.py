"""The examples, and what the manual shows."""

import importlib.util
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from support import TESTS, close, run_python

import lattiq as lq

TOP = TESTS.parent


def example(name, arguments, cwd=None):
    return run_python(TOP / "examples" / name, *arguments, cwd=cwd)


def numbers(pattern, text):
    return [float(number) for number in re.search(pattern, text).groups()]


def test_kaon(tmp_path):
    pytest.importorskip("matplotlib")
    printed = example("kaon.py", "--size 2 2 2 16 --configurations 12 --spacing 2 --kappas 0.06 0.05".split(), tmp_path)
    mass, error = numbers(r"mass is (\S+) \+- (\S+),", printed)
    # Quarks this heavy are nearly free, where each has the energy ln(1 / (2 kappa) - 3), and the links add to that.
    free = np.log((1 / 0.12 - 3) * (1 / 0.1 - 3))
    assert free < mass < free + 1 and 0 < error < 0.1
    assert (tmp_path / "kaon.png").read_bytes().startswith(b"\x89PNG")


def test_hmc_measure():
    printed = example("hmc_measure.py", "--size 2 2 2 2 --kappa 0.1 --warmup 4 --updates 3".split())
    assert len(re.findall("accepted|rejected", printed)) == 3
    assert 0.4 < numbers(r"plaquette: (\S+)", printed)[0] < 0.9
    assert 1 <= numbers(r"lowest eigenvalue: (\S+)", printed)[0] < 25


@pytest.mark.parametrize("library", ["numpy", "torch", "cupy"])
def test_solve_array(path, library):
    if not importlib.util.find_spec(library):
        pytest.skip(f"{library} is not installed")
    if library == "cupy" and lq.default_context().backend != "cuda":
        pytest.skip("CuPy needs LATTIQ_BACKEND=cuda")
    if library == "numpy" and lq.default_context().backend == "cuda":
        pytest.skip("NumPy takes no array on the GPU")
    printed = example("solve_array.py", [path, "--library", library])
    assert 0 < numbers(r"M x - b: (\S+)", printed)[0] < 1e-9 and numbers(r"block: (\S+)", printed)[0] > 1


def test_the_readme_gets_the_commands_pion(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(path, "config.lime")
    names = {}
    exec(re.search(r"```python\n(.*?)```", (TOP / "README.md").read_text(), re.DOTALL)[1], names)
    theirs = lq.run_command("propagator", path, *"--action clover --kappa 0.13 --csw 1.769 --partner mass=0.4".split())
    close(names["pion"], theirs["pion"], 1e-9)
    close(names["kaon"].real, theirs["partners"][0]["pion"], 1e-9)
    assert run_python("-m", "lattiq", "--version").split()[-1] == lq.__version__


def test_a_build_names_the_package_that_it_lacks(tmp_path):
    script = TOP / "interfaces/python/building/prefix.sh"
    hidden = {**os.environ, "PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""}
    run = subprocess.run(
        ["bash", script, tmp_path], env=hidden, capture_output=True, text=True, timeout=60, check=False
    )
    assert run.returncode == 1 and "apt-get install libglib2.0-dev libjson-glib-dev" in run.stderr
