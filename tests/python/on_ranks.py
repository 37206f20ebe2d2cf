"""on_ranks.py COMM GAUGE_FILE FOLDER: each of two ranks leaves its blocks in the folder."""

import sys

import numpy as np
from support import noise

import lattiq as lq


def job(path, context):
    links = lq.Gauge.read(path, context=context).numpy()
    gauge = lq.Gauge.from_numpy(links, (4, 2, 6, 8), context=context)
    quark = lq.Operator(gauge, "wilson", mass=2)
    b = quark.field().assign(noise((8, 6, 2, 4, 1, 4, 3))[gauge.block.slices])
    results = {"links": links, "ranks": gauge.block.ranks, "solution": quark.solve(b, tol=1e-12).numpy()}
    S = quark.propagator(source_at=(3, 1, 4, 5), tol=1e-12)
    results.update(pion=lq.meson(S, S), noise=quark.source(source="z2")[0].numpy())
    next(lq.Heatbath(gauge, 6, warmup=0))
    if context.rank_count > 1:
        # Each rank gives its own block, and one of zeros may be given as 0.
        assert b.assign(0 if context.rank else np.ones(b.shape)).norm2() == np.prod(b.shape)
        # A mistake on one rank raises on both, which then go on together.
        for mistake in (lambda: b.assign(None if context.rank else b.numpy()), quark.as_scipy):
            try:
                mistake()
            except (lq.InputError, TypeError, ImportError):
                continue
            raise AssertionError("a mistake went through")
    return {**results, "updated": gauge.numpy()}


if __name__ == "__main__":
    comm, path, folder = sys.argv[1:]
    if comm == "mpi4py":
        from mpi4py import MPI

        alone = lq.Context(comm=MPI.COMM_WORLD.Split(MPI.COMM_WORLD.rank))
        assert alone.rank_count == 1
        context = lq.Context(comm=MPI.COMM_WORLD.Split(0, -MPI.COMM_WORLD.rank), ranks=(2, 1, 1, 1))
        assert context.rank == 1 - MPI.COMM_WORLD.rank
    else:
        context = lq.default_context()
    assert context.rank_count == 2
    np.savez(f"{folder}/{context.rank}.npz", **job(path, context))
