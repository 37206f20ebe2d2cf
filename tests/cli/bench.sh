#!/usr/bin/env bash
# Every row of the benchmark runs on a tiny lattice, passes its own check, and reports what scripts expect.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

ends 0 bench --size 4x4x4x4 --json
is_json
python3 - <<'END' || fail "the keys are wrong in: $(head -c 600 out)"
import json
result = json.load(open("out"))
rows = result["rows"]
assert result["device"] and result["bandwidth"] > 0 and result["peak_gflops"] > 0
assert {"hop-32-12", "hop-32-12-x12", "dwf-32-12", "cg", "heatbath", "clover-copy", "propagator"} <= rows.keys()
assert all(row["size"] == [4, 4, 4, 4] and row["seconds"] > 0 for row in rows.values())
least_bytes = 128 * (8 * 12 + 2 * 24) * 4
assert abs(rows["hop-32-12"]["limit_seconds"] * result["bandwidth"] * 1e9 / least_bytes - 1) < 1e-12
END
refused 2 hop-32-12 bench hop-32-13
refused 2 even bench hop-32-12 --size 4x4x4x5
refused 2 'compiles no kernels' precompile --backend cpu --arch sm_90 --size 4x4x4x4 --action wilson --mass 0
