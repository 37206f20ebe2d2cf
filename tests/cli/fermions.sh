#!/usr/bin/env bash
# Fermion files on the command line: `info`, `--source` with other programs' files, and `--save-format`.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 2
field=run/config-000001.lime
wilson=(--action wilson --mass 0.5 --source-at "0,0,0,5" --json)

# Point sources at t = 5, each in the spin basis of its program, and the twelve vectors one by one.
python3 - <<'END'
import struct

def record(kind, data):
    data = data.encode() if isinstance(data, str) else data
    return struct.pack(">IHHQ128s", 0x456789AB, 1, 0, len(data), kind.encode()) + data + bytes(-len(data) % 8)

def points(columns):
    values = [site == 80 and i == 2 * j for site in range(128) for j in columns for i in range(24)]
    return record("scidac-binary-data", struct.pack(f">{len(values)}d", *values))

etmc = record("etmc-source-format", "<precision>64</precision><lx>2</lx><ly>2</ly><lz>2</lz><lt>8</lt>")
datum = "<datatype>QUDA_DNs4Nc3_ColorSpinorField</datatype><precision>D</precision><typesize>192</typesize>"
files = {
    "tm": etmc + b"".join(points([j]) for j in range(12)),
    "five": etmc + b"".join(points([j]) for j in range(5)),
    "seven": etmc + b"".join(points([j]) for j in range(5, 12)),
    "quda": record("scidac-private-file-xml", "<dims>2 2 4 8</dims>")
    + record("scidac-private-record-xml", datum + "<datacount>12</datacount>")
    + points(range(12)),
}
for name, data in files.items():
    with open(name + ".lime", "wb") as file:
        file.write(data)
END

ends 0 info quda.lime --json
says out '"kind":"fermion"' '"format":"quda"' '"size":[2,2,4,8]' '"vectors":12' '"spins":4' '"basis":null' '"norm2":12'
refused 2 'no effect' info quda.lime --reunitarize
refused 2 'fermion vectors' convert quda.lime other --to nersc

# A point is a point in any basis, so all hadrons are those of our own source.
ends 0 propagator $field "${wilson[@]}" --save own.lime
pion=$(member pion) rho=$(member gx) nucleon=$(member nucleon)
for source in tm.lime "quda.lime --basis ukqcd" "quda.lime --basis chiral"; do
  # shellcheck disable=SC2086 # it holds several words
  ends 0 propagator $field "${wilson[@]}" --source $source
  near "$(member gx)" "$rho" 1e-7
  near "$(member nucleon)" "$nucleon" 1e-7
done
refused 2 --basis propagator $field "${wilson[@]}" --source quda.lime
refused 2 --basis propagator $field "${wilson[@]}" --source quda.lime --dry-run
refused 2 'chiral basis' propagator $field "${wilson[@]}" --source tm.lime --basis ukqcd
refused 2 'no effect' propagator $field "${wilson[@]}" --basis ukqcd
refused 2 "another program's" propagator $field "${wilson[@]}" --save tm.lime

# Other numbers of vectors have their shares of the pion, and nothing else.
ends 0 propagator $field "${wilson[@]}" --source five.lime --save solved.lime
first=$(member pion)
says out 'share of the pion'
[ -z "$(member gx)$(member nucleon)" ] || fail "five vectors gave other hadrons"
ends 0 propagator $field "${wilson[@]}" --source seven.lime
near "$(python3 -c "print([a + b for a, b in zip($first, $(member pion))])")" "$pion" 1e-7
ends 0 info solved.lime --json
says out '"vectors":5'
refused 2 'holds 5 vectors' propagator $field "${wilson[@]}" --source five.lime --momentum 1,0,0

# A USQCD file has the same solutions, and still knows where its source was.
ends 0 propagator $field --action wilson --mass 0.5 --source own.lime --json
pion=$(member pion)
ends 0 propagator $field "${wilson[@]}" --save usqcd.lime --save-format usqcd --save-precision 32 --batch 4
ends 0 info usqcd.lime --json
says out '"format":"usqcd"' '"precision":32' '"checksum":"ok"' '"sources":12'
ends 0 propagator $field --action wilson --mass 0.5 --source usqcd.lime --json
near "$(member pion)" "$pion" 1e-6
refused 2 USQCD propagator $field "${wilson[@]}" --representation adjoint --save x.lime --save-format usqcd
refused 2 'no effect' propagator $field "${wilson[@]}" --save-format usqcd

# Some file systems refuse every lock. A spectrum file is sound there too.
if has_hdf5; then
  # shellcheck disable=SC2086 # it may hold several words
  ${CC:-cc} -shared -fPIC -o no_locks.so "$tests/cli/no_locks.c"
  export LD_PRELOAD=$PWD/no_locks.so LOCKS_FAIL=1 HDF5_USE_FILE_LOCKING=TRUE
  export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0
  ends 0 spectrum $field "${wilson[@]}" --source five.lime --out unlocked.h5
  ends 0 spectrum run/config-00000[12].lime "${wilson[@]}" --source five.lime --out unlocked.h5
  says out '"resumed":1'
  ends 0 analyse unlocked.h5 --json
  says out '"configurations":2'
fi
