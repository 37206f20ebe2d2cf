"""Gauge files, observables and Markov chains, against the command."""

import shutil

import numpy as np
import pytest
from support import SIZE, close

import lattiq as lq


def test_observables(path, gauge):
    info = lq.run_command("info", path)
    assert gauge.info == {key: info[key] for key in gauge.info}
    assert (gauge.plaquette("spatial"), gauge.plaquette("temporal")) == (
        info["plaquette_spatial"],
        info["plaquette_temporal"],
    )
    assert (gauge.link_trace(), gauge.unitarity()) == (complex(*info["link_trace"]), info["unitarity"])
    with pytest.warns(lq.LattiqWarning):
        theirs = lq.run_command("measure", path, "--loops", "2,3", "--smear-links", "hyp:0.75,0.6,0.3,1")
    smeared = gauge.smear("hyp", 0.75, 0.6, 0.3, 1)
    close(smeared.wilson_loops(2, 3), theirs["wilson_loops"])
    close(lq.static_potential(smeared.wilson_loops(2, 3))["potential"], np.array(theirs["potential"], float))
    close(smeared.polyakov(), complex(*theirs["polyakov"]))
    mine = {"rectangle": smeared.rectangle(), **smeared.energy_charge()}
    assert all(mine[key] == pytest.approx(theirs[key], rel=1e-12) for key in ("rectangle", "energy", "charge"))
    assert gauge.plaquette() == info["plaquette"]


@pytest.mark.filterwarnings("ignore:.* is (null|NaN)")
@pytest.mark.parametrize(
    ("words", "options"),
    [("--step 0.08 --flow-action symanzik", {"step": 0.08, "flow_action": "symanzik"}),
     ("--step 0.1 --adaptive 1e-3", {"step": 0.1, "adaptive": 1e-3})],
)  # fmt: skip
def test_flow(path, gauge, words, options):
    theirs, before = lq.run_command("flow", path, "--time", 0.3, *words.split()), gauge.plaquette()
    mine = gauge.flow(0.3, **options)
    for key in ("flow_time", "plaquette", "energy", "charge", "energy_slices", "charge_slices"):
        close(mine[key], theirs[key])
    assert (mine["gauge"].plaquette(), gauge.plaquette()) == (mine["plaquette"][-1], before)


def test_flow_scales():
    times = np.linspace(0, 2, 101)
    assert lq.flow_scales(times, np.full(101, 0.3)) == pytest.approx({"t0": 1, "w0": 0.5**0.25}, rel=1e-4)


def test_fix(path, gauge, tmp_path):
    theirs = lq.run_command("fix", path, tmp_path / "fixed", "--gauge", "landau", "--tol", 1e-6)
    fixed = gauge.fix("landau", tol=1e-6)
    assert np.array_equal(fixed.numpy(), lq.Gauge.read(tmp_path / "fixed").numpy())
    assert (fixed.info["theta"], fixed.info["iterations"]) == (theirs["theta"], theirs["iterations"])
    with pytest.raises(lq.ConvergenceError):
        gauge.fix(max_iterations=1)


def test_files_keep_their_links_and_lose_nothing(path, gauge, tmp_path):
    file, notes = tmp_path / "caf\xe9 1.nersc", tmp_path / "notes"
    gauge.write(file, "NERSC")
    again = lq.Gauge.read(file)
    assert np.array_equal(again.numpy(), gauge.numpy())
    assert (again.info["format"], again.info["label"], again.info["sequence"]) == ("nersc", gauge.info["label"], 3)
    notes.write_text("a day's work")
    for write in (
        lambda: lq.Gauge.unit(SIZE).write(file),
        lambda: gauge.write(notes),
        lambda: lq.Field(SIZE).write(file),
    ):
        with pytest.raises(lq.InputError, match="force=True"):
            write()
    assert notes.read_text() == "a day's work" and lq.Gauge.read(file).info == again.info
    with pytest.warns(lq.LattiqWarning, match="32 bits"):
        gauge.write(notes, "milc", force=True)
    close(lq.Gauge.read(notes).numpy(), gauge.numpy(), 1e-7)


def test_the_librarys_errors_and_warnings(path, tmp_path):
    with pytest.raises(ValueError, match="absent"):
        lq.Gauge.read(tmp_path / "absent")
    with pytest.raises(lq.InputError, match="null character"):
        lq.Gauge.read(path + "\0.old")
    damaged = shutil.copy(path, tmp_path / "damaged")
    with open(damaged, "r+b") as file:
        file.seek(file.read().index(b"ildg-binary-data") + 128 + 7)
        last_bits = file.read(1)[0]
        file.seek(-1, 1)
        file.write(bytes([last_bits ^ 1]))
    with pytest.raises(lq.InputError, match="checksum"):
        lq.Gauge.read(damaged)
    with pytest.warns(lq.LattiqWarning, match="checksum") as caught:
        lq.Gauge.read(damaged, ignore_checksum=True)
    assert caught[0].filename == __file__


def test_the_heatbath_is_the_commands(ensemble, tmp_path):
    gauge = lq.Gauge.unit(SIZE)
    chain = lq.Heatbath(gauge, 5.8, seed=3, warmup=4, updates=3)
    for update in chain:
        theirs = lq.Gauge.read(ensemble[update.number - 1 - 3])
        assert np.array_equal(gauge.numpy(), theirs.numpy()) and update.plaquette == theirs.plaquette()
        assert gauge.info == {key: theirs.info[key] for key in ("label", "sequence", "beta")}
        if update.number == 1:
            chain.save(tmp_path / "checkpoint")
    resumed = lq.Heatbath(lq.Gauge.unit(SIZE), 5.8, seed=3, warmup=4, updates=3)
    resumed.restore(tmp_path / "checkpoint")
    assert [update.number for update in resumed] == [2, 3]
    assert np.array_equal(resumed.gauge.numpy(), gauge.numpy())
    assert (
        len({3, lq.Heatbath(gauge, 5.8, seed=3).seed, lq.Heatbath(gauge, 5.8).seed, lq.Heatbath(gauge, 5.9).seed}) == 4
    )


@pytest.mark.filterwarnings("ignore::lattiq.LattiqWarning")
def test_hmc_is_the_commands():
    words = "--size 2x2x2x4 --beta 3 --gauge-action iwasaki --start hot --seed 2 --warmup 0 --updates 2".split()
    sea = "action=clover mass=0.5 csw=1 stout=0.1,1 hasenbusch=1"
    theirs = lq.run_command(
        "hmc", *words, "--sea", sea, *"--length 0.2 --steps 2,2 --integrator leapfrog,omelyan2".split()
    )
    chain = lq.HMC(
        lq.Gauge.random((2, 2, 2, 4), 2), 3, gauge_action="iwasaki", seed=2, warmup=0, updates=2, length=0.2,
        sea={"action": "clover", "mass": 0.5, "csw": 1, "stout": (0.1, 1), "hasenbusch": [1]},
        steps=(2, 2), integrator=("leapfrog", "omelyan2"),
    )  # fmt: skip
    assert [(each.delta_h, each.accepted) for each in chain] == list(zip(theirs["delta_h"], theirs["accepted"]))
    assert chain.plan == {"integrator": ["leapfrog", "omelyan2"], "steps": [2, 2], "hasenbusch": [[1]]}


def test_a_chain_that_accepts_nothing_raises():
    with pytest.raises(lq.ConvergenceError, match="stopped accepting"):
        list(lq.HMC(lq.Gauge.unit((2, 2, 2, 2)), 60, warmup=0, updates=50, steps=1, integrator="leapfrog"))
