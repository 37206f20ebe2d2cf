"""Two ranks give the one rank's arrays."""

import os
import shutil

import numpy as np
import pytest
from on_ranks import job
from support import BUILD, TESTS, close, run_python

import lattiq as lq

LAUNCH = ["bash", "-c", '. "$0" && launch 200 -n 2 "$@"', TESTS / "support/launcher.bash"]
ALONE = ["bash", "-c", '. "$0" && exec "$@"', TESTS / "support/launcher.bash"]
TRY_MPI4PY = """if True:
    import lattiq as lq
    from mpi4py import MPI
    try:
        lq.Context(comm=MPI.COMM_WORLD)
    except lq.Error as error:
        print(MPI.get_vendor()[0], error, sep="\\n")
"""


def need_mpi4py_of_the_same_mpi():
    """That of another MPI must be refused in words, with no crash."""
    pytest.importorskip("mpi4py")  # which does not start MPI
    if lines := run_python("-c", TRY_MPI4PY, before=ALONE).splitlines():
        vendor, refusal = lines
        assert "build lattiq with that MPI's MPICC" in refusal and f"built for {vendor}," not in refusal
        pytest.skip(f"mpi4py has another MPI than lattiq: {refusal}")


@pytest.mark.parametrize("comm", ["default", "mpi4py"])
def test_blocks_assemble(path, tmp_path, comm):
    if not (BUILD / "plugins/.libs/lattiq-mpi.so").exists() or not shutil.which(os.environ.get("MPIEXEC", "mpiexec")):
        pytest.skip("there is no MPI")
    if comm == "mpi4py":
        need_mpi4py_of_the_same_mpi()
    run_python(TESTS / "python/on_ranks.py", comm, path, tmp_path, before=LAUNCH)
    want = job(path, lq.default_context())
    blocks = [np.load(tmp_path / f"{rank}.npz") for rank in (0, 1)]
    axis = 3 if comm == "mpi4py" else 3 - int(np.argmax(blocks[0]["ranks"]))
    assert np.array_equal(np.concatenate([block["links"] for block in blocks], axis), want["links"])
    for key in ("solution", "noise", "updated"):
        close(np.concatenate([block[key] for block in blocks], axis), want[key], 1e-10)
    for block in blocks:
        close(block["pion"], want["pion"], 1e-10)
