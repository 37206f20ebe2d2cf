#!/usr/bin/env python3
"""The main job with the cuda plugin on the emulated GPU must give the cpu plugin's numbers. Run in the build tree."""
import hashlib
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

EMULATE = ["tests/emulator/emulate"]
LAUNCH = ["bash", "-c", '. "$0" && launch 600 "$@"', str(Path(__file__).parent.parent / "support/launcher.bash")]
HAVE_MPI = Path("plugins/.libs/lattiq-mpi.so").exists() and shutil.which(os.environ.get("MPIEXEC", "mpiexec"))
LATTIQ = "cli/lattiq"
QUARK = ["--action", "clover", "--csw", "1.2", "--mass", "0.5", "--source-at", "1,0,3,2"]


def run(*command: str, **environment: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)


class MainJob(unittest.TestCase):
    job: list[str]
    pion: list[float]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        os.environ["LATTIQ_EMULATOR_CACHE"] = f"{scratch.name}/cache"
        chain = ["--size", "4x2x4x6", "--beta", "6", "--warmup", "4", "--updates", "1", "--save-every", "1"]
        made = run(LATTIQ, "generate", "--backend", "cpu", *chain, "--out", f"{scratch.name}/run", "--json")
        cls.job = [LATTIQ, "propagator", json.loads(made.stdout)["files"][0], *QUARK, "--json"]
        cls.pion = json.loads(run(*cls.job, "--backend", "cpu").stdout)["pion"]

    def check(self, result: subprocess.CompletedProcess[str]) -> None:
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertNotIn("emulator:", result.stderr)
        got = json.loads(result.stdout)
        self.assertEqual((got["backend"], len(got["pion"])), ("cuda", 6))
        self.assertLessEqual(got["residual"], 1e-10)
        for mine, theirs in zip(got["pion"], self.pion):
            self.assertTrue(math.isclose(mine, theirs, rel_tol=1e-8), f"{got['pion']} is not {self.pion}")

    def test_one_rank_and_a_damaged_cache(self) -> None:
        cache = Path(os.environ["LATTIQ_EMULATOR_CACHE"])
        others = set(cache.rglob("*.cubin"))
        first = run(*EMULATE, *self.job, "--verbose", "--threads", "2")
        self.check(first)
        self.assertRegex(first.stderr, "[1-9][0-9] kernels are foreseen, for 2 threads")
        self.assertNotRegex(first.stderr, "not foreseen|cannot be foreseen")
        # The oldest are sure to be needed again.
        cut, flipped, foreign = sorted(set(cache.rglob("*.cubin")) - others, key=lambda path: path.stat().st_mtime_ns)[:3]
        cut.write_bytes(cut.read_bytes()[:1000])
        contents = bytearray(flipped.read_bytes())
        contents[len(contents) // 2] ^= 1
        flipped.write_bytes(contents)
        code = b"a sound entry, which this driver cannot load"
        digest = hashlib.sha256(foreign.stem.encode() + code).hexdigest()
        foreign.write_bytes(f"lattiq cache 1 {digest}\n".encode() + code)
        again = run(*EMULATE, *self.job, "--verbose")
        again.stderr, refusals = re.subn("emulator: cannot load a module", "", again.stderr)
        self.check(again)
        self.assertEqual((again.stderr.count("compiled "), refusals), (3, 1), again.stderr)

        cut.unlink()
        cut.mkdir()  # not even root can write this entry
        unwritable = run(*EMULATE, *self.job, "--verbose")
        self.check(unwritable)
        self.assertEqual(unwritable.stderr.count("compiled "), 1, unwritable.stderr)

    @unittest.skipUnless(HAVE_MPI, "there is no MPI")
    def test_two_ranks(self) -> None:
        self.check(run(*EMULATE, *LAUNCH, "-n", "2", *self.job))

    def test_too_little_memory(self) -> None:
        result = run(*EMULATE, *self.job, LATTIQ_EMULATOR_BYTES="100000")
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn("memory", result.stderr)

    def test_a_compiler_that_cannot_serve_is_found_at_the_start(self) -> None:
        for name, value, words in (("NVRTC", "1105", "needs 11.7"), ("TARGET", "100", "an older CUDA")):
            listing = run(*EMULATE, LATTIQ, "backends", **{f"LATTIQ_EMULATOR_{name}": value}).stdout
            self.assertNotIn("cuda (backend): usable", listing)
            self.assertIn(words, listing)

    @unittest.skipUnless(Path("tests/run-tests").exists(), "there is no CUnit")
    def test_as_a_guest(self) -> None:
        for gpus in ("0", "0,1,2"):
            result = run(*EMULATE, "tests/run-tests", "cuda_guest", CUDA_VISIBLE_DEVICES=gpus)
            self.assertRegex(result.stdout, "cuda: [1-9][0-9]* passed, 0 failed, 0 skipped")
            self.assertNotIn("emulator:", result.stderr)

    def test_the_command_passes_on_its_device(self) -> None:
        job = [*EMULATE, LATTIQ, "info", self.job[2]]
        for result in (run(*job, "--device", "1"), run(*job, LATTIQ_DEVICE="1")):
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertIn("there is no GPU 1", result.stderr)
        result = run(*job, "--device", "1", LATTIQ_DEVICE="2", CUDA_VISIBLE_DEVICES="0,1")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_no_device_is_an_error(self) -> None:
        result = run(*EMULATE, *self.job, CUDA_VISIBLE_DEVICES="")
        self.assertEqual((result.returncode, result.stdout), (1, ""), result.stderr)
        self.assertIn("GPU", result.stderr)


if __name__ == "__main__":
    outcome = unittest.main(exit=False, verbosity=2).result
    failed, skipped = len(outcome.failures) + len(outcome.errors), len(outcome.skipped)
    print(f"emulator: {max(outcome.testsRun - failed - skipped, 0)} passed, {failed} failed, {skipped} skipped")
    sys.exit(failed > 0)
