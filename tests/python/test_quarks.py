"""Solves, correlators and eigenvalues, against the command and against naive arithmetic."""

import numpy as np
import pytest
from support import SIZE, close, naive_wilson, noise, same_as_json

import lattiq as lq

CORRELATORS = """pion effective_mass nucleon delta axial_pion pcac_mass residual_mass mesons staggered_mesons
pion_momenta nucleon_momenta residual_mass_parts partners point_sink three_point""".split()


def test_a_solve_has_its_residual(gauge, wilson):
    values = noise(wilson.field(2).shape)
    b = wilson.field(2).assign(values)
    x = wilson.solve(b, tol=1e-12, solver="CG")
    close(naive_wilson(gauge.numpy(), 1.0, x.numpy()), values, 1e-11)
    assert np.sqrt((wilson @ x - b).norm2() / b.norm2()).max() == pytest.approx(x.info["residual"], rel=1e-2)
    assert x.info["solver"] == "cg" and x.info["iterations"] > 5
    assert wilson.solve(b, guess=x).info["iterations"] == 0
    for shift, y in zip((0, 2), wilson.solve_shifted(b, (0, 2))):
        close((wilson.apply(wilson @ y, dagger=True) + shift * y).numpy(), values, 1e-9)
    with pytest.raises(lq.ConvergenceError, match="iterations"):
        wilson.solve(b, max_iterations=2)


@pytest.mark.parametrize(
    ("words", "parameters", "options"),
    [
        (
            "clover --kappa 0.08 --csw 1.2 --stout 0.1,2 --twist 0.5,0,0 --source-at 1,0,3,2 --smear-source 0.3,2"
            " --smear-sink 0.2,1 --smear-links ape3:0.5,2 --momentum 1,0,0 --momentum 0,0,1 --partner mass=3 --ca 0.1",
            {"kappa": 0.08, "csw": 1.2, "stout": (0.1, 2), "twist": (0.5, 0, 0)},
            {"source_at": (1, 0, 3, 2), "smear_source": (0.3, 2), "smear_sink": (0.2, 1), "smear_links": "ape3:0.5,2",
             "momentum": [(1, 0, 0), (0, 0, 1)], "partner": {"mass": 3}, "ca": 0.1},
        ),
        (
            "twisted-mass --mass 2 --mu 0.3 --no-baryons --three-point pion --sink-time 3 --sink-momentum 0,0,1",
            {"mass": 2, "mu": 0.3},
            {"no_baryons": True, "three_point": "pion", "sink_time": 3, "sink_momentum": (0, 0, 1)},
        ),
        ("staggered --mass 1 --source z2 --time-boundary periodic", {"mass": 1, "time_boundary": "periodic"},
         {"source": "z2"}),
        ("staggered --mass 1 --sources 2 --seed 5", {"mass": 1}, {"sources": 2, "seed": 5}),
        ("staggered --mass 1 --source corner --fix coulomb", {"mass": 1}, {"source": "corner", "fix": "coulomb"}),
        (
            "mobius --mass 0.5 --m5 1 --ls 2 --b 1.5 --c 0.5 --omega 1+0.1i,1-0.1i --tol 1e-3 --no-baryons",
            {"mass": 0.5, "m5": 1, "ls": 2, "b": 1.5, "c": 0.5, "omega": (1 + 0.1j, 1 - 0.1j)},
            {"tol": 1e-3, "no_baryons": True},
        ),
    ],
)  # fmt: skip
def test_measure_is_the_command(path, gauge, words, parameters, options):
    theirs = lq.run_command("propagator", path, "--action", *words.split())
    links = gauge.numpy()
    mine = lq.Operator(gauge, words.split()[0], **parameters).measure(**options)
    same_as_json(*({key: result[key] for key in CORRELATORS if key in result} for result in (mine, theirs)))
    assert all(mine[key] == theirs[key] for key in ("iterations", "solver", "batch", "residual"))
    assert np.array_equal(gauge.numpy(), links)


def test_contractions(gauge):
    quark = lq.Operator(gauge, "wilson", mass=2, twist=(0, 0, 0.3))
    place = (1, 1, 2, 5)
    S = quark.propagator(source_at=place)
    job = quark.measure(source_at=place, momentum=(0, 0, 1), three_point="nucleon", sink_time=3)
    assert (S.batch, S.source_at) == (12, place)
    close(lq.meson(S, S, "g5", "g5"), np.roll((abs(S.numpy()) ** 2).sum((1, 2, 3, 4, 5, 6)), -5))
    close(lq.meson(S, S, momentum=[(0, 0, 0), (0, 0, 1)]).real, [job["pion"], job["pion_momenta"]["0,0,1"]])
    close(lq.meson(S, 2 * S, "gx").real, 2 * job["mesons"]["gx"])
    close(lq.baryon(S, S, S).real, job["nucleon"])

    sink, source, g5 = noise((4, 4), 1), noise((4, 4), 2), lq.gamma("g5")
    matrix = S.numpy().reshape(SIZE[3], -1, 4, 3, 4, 3)  # the column's spin and colour, then the row's
    want = np.einsum("ij,txkajb,kl,txlaib->t", g5 @ sink, matrix, source @ g5, matrix.conj(), optimize=True)
    close(lq.meson(S, S, sink, source), np.roll(want, -5))

    down = quark.propagator(lq.sequential_baryon(S, S, S, current_in=[1], sink_time=3), reversed=True)
    close(lq.meson(S, down, "gt", "1"), job["three_point"]["down"]["gt"]["0,0,0"], 1e-8)
    pion = quark.propagator(lq.sequential_meson(S, S, sink_time=3), reversed=True)
    close(lq.meson(S, pion, "1", "1").sum(), lq.meson(quark.propagator(S), S)[3], 1e-8)
    with pytest.raises(lq.InputError, match="source_at"):
        lq.meson(S, quark.source())
    with pytest.raises(lq.InputError):
        lq.meson(S[:3], S[:3])


def test_the_steps_of_a_smeared_staggered_job(gauge):
    quark = lq.Operator(gauge, "staggered", mass=1)
    links = ("stout3", 0.1, 1)
    S = quark.smear(quark.propagator(smear_source=(0.2, 2), smear_links=links), 0.3, 1, smear_links=gauge.smear(*links))
    job = quark.measure(smear_source=(0.2, 2), smear_sink=(0.3, 1), smear_links=links)
    close(lq.meson(S, S).real, job["pion"])
    close(lq.baryon(S, S, S).real, job["nucleon"])
    with pytest.raises(lq.InputError, match="staggered"):
        lq.meson(S, S, "gx")


def test_stored_propagators(gauge, tmp_path):
    quark, file = lq.Operator(gauge, "staggered", mass=1), tmp_path / "S.lime"
    job = quark.measure(source_at=(0, 0, 0, 2), save=file)
    S = quark.source(source=file)
    assert S.source_at == (0, 0, 0, 2)
    close(lq.meson(S, S).real, job["pion"])
    with pytest.raises(lq.InputError, match="would be lost"):
        quark.measure(source=file, save=file, force=True)
    (2 * S).write(file)
    assert np.array_equal(lq.Field.read(file).numpy(), 2 * S.numpy())


def test_an_operator_follows_its_links(gauge):
    quark = lq.Operator(gauge, "wilson", mass=1, stout=(0.1, 1))
    b = quark.field().assign(noise(quark.field().shape))
    for change in (
        lambda: None,
        lambda: next(lq.Heatbath(gauge, 6, warmup=0)),
        lambda: gauge.assign(lq.Gauge.random(SIZE, 1)),
    ):
        change()
        close((quark @ b).numpy(), naive_wilson(gauge.smear("stout", 0.1, 1).numpy(), 1, b.numpy()))


def test_loops_are_the_commands(path, gauge):
    theirs = lq.run_command(
        "loops", path, *"--action staggered --mass 1 --noise 2 --seed 4 --dilute spin-colour".split()
    )
    quark = lq.Operator(gauge, "staggered", mass=1)
    mine = quark.loops(2, seed=4, dilute="spin_colour")
    same_as_json(mine["loops"], theirs["loops"])
    same_as_json(mine["error"], theirs["error"])
    assert mine["condensate"] == pytest.approx(theirs["condensate"], rel=1e-9)


def test_links_with_no_file_get_noise_of_their_own():
    quarks = [lq.Operator(lq.Gauge.random(SIZE, seed), "staggered", mass=1) for seed in (1, 1, 2)]
    first, same, other = (quark.source(source="z2").numpy() for quark in quarks)
    assert np.array_equal(first, same) and not np.array_equal(first, other)


def test_eigenvalues_are_those_of_scipys_matrix(tmp_path):
    pytest.importorskip("scipy")
    quark = lq.Operator(lq.Gauge.random((2, 2, 2, 4), 1), "staggered", mass=0.1)
    linear = quark.as_scipy()
    matrix = linear @ np.eye(linear.shape[1])
    close(linear.H @ np.arange(96), matrix.conj().T @ np.arange(96))
    normal = matrix.conj().T @ matrix
    modes = quark.eigen(4)
    close(modes.eigenvalues, np.linalg.eigvalsh(normal)[:4], 1e-8)
    close(quark.eigen(1, largest=True).eigenvalues, np.linalg.eigvalsh(normal)[-1:], 1e-8)
    vector = modes[-1].numpy().ravel()
    close(normal @ vector, modes.eigenvalues[3] * vector, 1e-5)

    modes.save(tmp_path / "modes")
    close(quark.read_modes(tmp_path / "modes").eigenvalues, modes.eigenvalues, 1e-8)
    for deflate in (modes, tmp_path / "modes", 2):
        quark = lq.Operator(quark.gauge, "staggered", mass=0.1)
        x = quark.solve(quark.field().assign(1), deflate=deflate)
        assert x.info["deflated"] >= 2
        close(x.numpy().ravel(), np.linalg.solve(matrix, np.ones(96)), 1e-8)


@pytest.mark.parametrize(
    ("action", "parameters", "kind", "word"),
    [
        ("wilsen", {"mass": 1}, lq.InputError, "twisted-mass"),
        ("wilson", {}, lq.InputError, "no mass"),
        ("wilson", {"mass": 1, "kappa": 0.1}, lq.InputError, "not both"),
        ("wilson", {"mass": 1, "csw": 0}, lq.InputError, "no effect"),
        ("wilson", {"mass": 1, "cf": 2}, lq.InputError, "open boundaries"),
        ("wilson", {"mass": np.nan}, lq.InputError, "finite"),
        ("wilson", {"mass": "1"}, TypeError, "real number"),
        ("wilson", {"kappa": 0}, lq.InputError, "above 0"),
        ("wilson", {"mass": 1, "twist": (1, 0)}, lq.InputError, "2 entries"),
        ("wilson", {"mass": 1, "gparity": "x", "stout": (0.1, 1)}, lq.InputError, "periodic"),
        ("wilson", {"mass": 1, "kapa": 1}, TypeError, "kappa"),
        ("clover", {"mass": 1}, lq.InputError, "needs csw"),
        ("staggered", {"kappa": 0.1}, lq.InputError, "no effect"),
        ("mobius", {"mass": 1, "m5": 1, "ls": 4, "b": 1, "c": 0, "omega": [1]}, lq.InputError, "give 4"),
    ],
)
def test_bad_parameters_are_named(gauge, action, parameters, kind, word):
    with pytest.raises(kind, match=word):
        lq.Operator(gauge, action, **parameters)


@pytest.mark.parametrize(
    "options",
    [{"tol": 0}, {"max_iterations": 2**40}, {"source": "pint"}, {"source_at": (0, 0, 0, 8)}, {"source_at": (0, 0, 0)},
     {"seed": 1}, {"sink_time": 2}, {"smear_links": "ape3:0.5,2"}, {"momentum": (0.5, 0, 0)}, {"partner": {"m5": 1}}],
)  # fmt: skip
def test_bad_options_are_refused(wilson, options):
    with pytest.raises(lq.InputError):
        wilson.measure(**options)
