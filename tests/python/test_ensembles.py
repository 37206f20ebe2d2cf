"""Statistics, and the files of `lattiq spectrum`."""

import pickle
import shutil

import numpy as np
import pytest
from support import TESTS, close, noise, same_as_json

import lattiq as lq

pytestmark = pytest.mark.filterwarnings("ignore::lattiq.LattiqWarning")


def needs_hdf5(path):
    pytest.importorskip("h5py")
    try:
        return lq.read_spectrum(path)
    except lq.Error as error:
        if "without HDF5" in str(error):
            pytest.skip("lattiq was built without HDF5")
        raise


def test_a_script_gets_the_numbers_of_spectrum(ensemble, tmp_path):
    needs_hdf5(TESTS / "stored/spectrum-3")
    words = "--action staggered --mass 1 --partner mass=2 --fit 1,4 --bin 1".split()
    files = ensemble[-3:]
    lq.run_command("spectrum", files[2], *words[:-4], "--out", tmp_path / "late.h5")
    lq.run_command("spectrum", *files, *words, "--out", tmp_path / "all.h5")
    theirs = lq.read_spectrum(tmp_path / "late.h5", tmp_path / "all.h5", fit=(1, 4), bin=1)
    assert theirs["files"] == files

    mine = [lq.Operator(lq.Gauge.read(file), "staggered", mass=1).measure(partner={"mass": 2}) for file in files]
    close(theirs["correlators"]["pion"], [each["pion"] for each in mine])
    close(theirs["correlators"]["partners"][0]["pion"], [each["partners"][0]["pion"] for each in mine])
    mean, error = lq.average(pickle.loads(pickle.dumps(mine)), bin=1)
    same_as_json(mean, theirs["mean"])
    same_as_json(error, theirs["error"])
    fit = lq.fit(mine, "partners/0/pion", fit=(1, 4), bin=1)
    assert fit["value"] == pytest.approx(theirs["masses"]["partners/0/pion"]["value"], rel=1e-9)
    assert fit["error"] == pytest.approx(theirs["masses"]["partners/0/pion"]["error"], rel=1e-6)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_every_version_of_the_file_opens(version, tmp_path):
    path = shutil.copy(TESTS / f"stored/spectrum-{version}", tmp_path)
    result = needs_hdf5(path)
    pion = result["correlators"]["pion"]
    assert len(pion) == result["configurations"]
    assert np.isnan(pion).sum() == (5 if version == 1 else 0)  # the stale slices of that file
    close(pion.mean(0), result["mean"]["pion"])
    with pytest.raises(lq.InputError, match="does not exist"):
        lq.read_spectrum(tmp_path / "absent.h5")


def test_statistics_see_what_a_script_has_changed():
    quarks = [lq.Operator(lq.Gauge.random((2, 2, 2, 4), seed), "wilson", mass=2) for seed in range(3)]
    members = [quark.measure(partner={"mass": 3}, three_point="pion", sink_time=2) for quark in quarks]
    before = lq.average(members, bin=1)[0]
    assert before.rows.keys() == members[0].rows.keys() and any(name.endswith("/im") for name in before.rows)
    for each in members:
        each["pion"] = 2 * each["pion"]
        each["partners"][0]["pion"] = np.roll(each["partners"][0]["pion"], 1)
        each["mine"] = each["pion"] * (1 + 2j)
        del each["nucleon"]
    after = lq.average(members, bin=1)[0]
    close(after["pion"], 2 * before["pion"])
    close(after["partners"][0]["pion"], np.roll(before["partners"][0]["pion"], 1))
    close(after["mine"], before["pion"] * (2 + 4j))
    assert "nucleon" not in after


def test_masked_entries_are_not_averaged():
    table = np.ma.masked_greater([[1.0, 1], [2, 1], [100, 1]], 10)
    for function in lq.average, lq.effective_mass:
        for ensemble in table, list(table):
            with pytest.raises(lq.InputError, match="masked"):
                function(ensemble)


def test_average():
    table = noise((20, 2, 3))
    mean, error = lq.average(table, bin=1)
    close(mean, table.mean(0))
    close(error, (table.real.std(0, ddof=1) + 1j * table.imag.std(0, ddof=1)) / np.sqrt(20))
    assert lq.average([1, 2, 3], bin=1) == pytest.approx((2, 3**-0.5))
    charges = table.real[:, 0, 0] * 3
    assert lq.topological_susceptibility(charges, (2, 2, 2, 4))["value"] == pytest.approx(np.mean(charges**2) / 32)


def test_a_fit_finds_a_known_mass():
    rows = np.cosh(0.4 * (np.arange(16) - 8)) * (1 + 0.002 * noise((40, 16)).real)
    fit = lq.fit(rows, "kaon", fit=(2, 8))
    assert fit["range"] == (2, 8) and 0 < fit["error"] < 1e-3 and abs(fit["value"] - 0.4) < 4 * fit["error"]
    mass, error = lq.effective_mass(rows, "kaon")
    assert (abs(mass - 0.4)[:8] < 5 * error[:8]).all() and error[:8].max() < 0.01
    with pytest.warns(lq.LattiqWarning, match="no mass"):
        assert np.isnan(lq.fit(noise((40, 16)).real)["value"])
    with pytest.raises(TypeError, match="real"):
        lq.fit(rows + 0j)
    with pytest.raises(lq.InputError):
        lq.fit(rows, fit=(2, 99))
