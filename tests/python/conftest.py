"""One small gauge file for all the tests, and the count that build-aux/run-check.sh reads."""

import os

import pytest
from support import SIZE

import lattiq as lq

os.environ.setdefault("LATTIQ_BACKEND", "cpu")


@pytest.fixture(scope="session")
def ensemble(tmp_path_factory):
    chain = f"--size {'x'.join(map(str, SIZE))} --beta 5.8 --seed 3 --warmup 4 --updates 3 --save-every 1".split()
    with pytest.warns(lq.LattiqWarning, match="too short"):
        return lq.run_command("generate", *chain, "--out", tmp_path_factory.mktemp("gauge") / "run")["files"]


@pytest.fixture(scope="session")
def path(ensemble):
    return ensemble[-1]


@pytest.fixture
def gauge(path):
    return lq.Gauge.read(path)


@pytest.fixture
def wilson(gauge):
    return lq.Operator(gauge, "wilson", mass=1.0)


def pytest_unconfigure(config):
    stats = config.pluginmanager.get_plugin("terminalreporter").stats
    passed, failed, errors, skipped = (len(stats.get(key, ())) for key in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
