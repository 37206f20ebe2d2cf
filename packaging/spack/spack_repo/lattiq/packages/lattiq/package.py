# mypy: allow-subclassing-any, disable-error-code="import"
from pathlib import Path

from spack.package import depends_on, license, variant, version
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage


class Lattiq(AutotoolsPackage):
    """Lattice QCD operators, solvers and gauge fields, with CPU and GPU backends chosen at run time."""

    # The clone that holds this recipe.
    git = Path(__file__).resolve().parents[6].as_uri()

    license("MIT")

    version("main", branch="main")

    variant("mpi", default=True, description="Build the MPI communicator")
    variant("hdf5", default=True, description="Write correlators in HDF5")
    # Kernels are compiled at run time for the GPU that is there, so there is no cuda_arch.
    variant("cuda", default=False, description="Build the CUDA backend")
    variant("opencl", default=False, description="Build the OpenCL backend")

    depends_on("c", type="build")
    depends_on("autoconf", type="build")
    depends_on("automake", type="build")
    depends_on("libtool", type="build")
    depends_on("m4", type="build")
    depends_on("pkgconfig", type="build")

    depends_on("glib@2.56:")
    depends_on("json-glib@1.4:")
    depends_on("zlib-api")
    # It has lapacke.pc, and by default a BLAS that starts no threads.
    depends_on("netlib-lapack")
    depends_on("mpi@3:", when="+mpi")
    depends_on("hdf5@1.10.2: ~mpi", when="+hdf5")
    depends_on("cuda@12:", when="+cuda")
    depends_on("ocl-icd", when="+opencl")

    depends_on("cunit", type="test")
    depends_on("python@3.9:", type="test")

    # Spack runs on Python 3.6, which cannot evaluate this type.
    def configure_args(self) -> "list[str]":
        arguments: list[str] = self.with_or_without("mpi") + self.with_or_without("opencl")
        arguments += self.with_or_without("hdf5", activation_value="prefix")
        arguments += self.with_or_without("cuda", activation_value="prefix")
        if self.spec.satisfies("+mpi"):
            arguments.append(f"MPICC={self.spec['mpi'].mpicc}")
        return arguments
