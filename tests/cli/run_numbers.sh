#!/usr/bin/env bash
# The numbers of `lattiq generate`: runs that seem independent are, and a mean is right or null.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

# ---- Seeds ----

job=(generate --size 2x2x2x4 --beta 8 --warmup 10 --overrelax 0 --updates 300 --json)
ends 0 "${job[@]}" --out first --to nersc
seed=$(member seed || true)
first=$(member plaquette_history)

# correlation OPTION...: of that run's plaquettes with the first's, in percent. By chance it is 0 +- 9.
correlation() {
  ends 0 "${job[@]}" "$@"
  python3 -c 'import json, statistics as s, sys
a, b = ([(x - s.mean(h)) / s.pstdev(h) for x in h] for h in (json.loads(text)[:300] for text in sys.argv[1:]))
print(round(100 * abs(s.mean(x * y for x, y in zip(a, b)))))' "$first" "$(member plaquette_history)"
}
file=first/config-000300.nersc
for other in '--start hot' '--beta 8.1' '--overrelax 1' '--size 2x2x2x6' "--start $file" "--start $file --seed $seed"; do
  # shellcheck disable=SC2086 # it holds several words
  [ "$(correlation $other)" -lt 30 ] || fail "a run with $other shares its random numbers with the default one"
done
[ "$(correlation --start hot --seed "$seed")" -gt 50 ] || fail "sharing random numbers does not show"

# A command gives the same chain in every version, and its seed is in the JSON and the label.
[ "$seed" = "$((16#$(printf 'cold size 2x2x2x4 beta 8 overrelax 0' | sha256sum | cut -c-13)))" ] || fail "seed $seed"
says $file "quenched Wilson beta 8 seed $seed"
[ "$(correlation --seed "$seed" --updates 301)" = 100 ] || fail "the reported seed gives another chain"
given=(generate --size 2x2x2x2 --beta 5.7 --warmup 0 --updates 2 --seed 5 --json)
ends 0 "${given[@]}" --out cold
near "$(member plaquette_history)" 0.71182131911830948,0.6533189784112351 1e-10
ends 0 "${given[@]}" --start hot --out hot
near "$(member plaquette_history)" 0.34911659906038789,0.4681923028517172 1e-10
ends 0 "${given[@]}" --seed 18446744073709551615
says out '"seed":"18446744073709551615"'

# From a file, the seed depends on the links and on --seed, and not on the name or the format.
ends 0 convert hot/config-000002.lime same.nersc --to nersc
seed_from() { ends 0 "${given[@]}" --start "$@" && member seed; }
seeds=$(seed_from hot/config-000002.lime && seed_from cold/config-000002.lime && seed_from same.nersc --seed 6)
[ "$(sort -u <<<"$seeds" | wc -l)" = 3 ] || fail "different starts have the seeds $seeds"
[ "$(seed_from same.nersc)" = "${seeds%%$'\n'*}" ] || fail "a start file's format changed the seed"
if has_ranks; then
  launch 60 -n 2 "$lattiq" "${job[@]}" --updates 3 >out 2>err
  [[ $first == "$(member plaquette_history | tr ']' ,)"* ]] || fail "two ranks have another default chain"
fi

# ---- The mean ----

job=(generate --size 2x2x2x4 --beta 8 --overrelax 1 --json)
null=('"plaquette_error":null' '"tau_int":null')
ends 0 "${job[@]}" --warmup 30 --updates 300
says out '"warnings":[]'
mean=$(member plaquette_mean)
near "$(member plaquette_error)" 0.001 0.5
for start in cold hot; do
  ends 0 "${job[@]}" --start $start --size 4x4x4x4 --overrelax 0 --warmup 0 --updates 60
  says out '"plaquette_mean":null' "${null[@]}" 'longer --warmup'
done
ends 0 "${job[@]}" --start hot --size 6x6x6x6 --beta 5.7 --overrelax 0 --warmup 6 --updates 12
says out '"plaquette_mean":null' 'longer --warmup'
ends 0 "${job[@]}" --warmup 3 --updates 6
says out "${null[@]}" 'too short to show'
near "$(member plaquette_mean)" "$(member plaquette_history | tr -d '[]' | awk -v RS=, '{ s += $1 } END { printf "%.15g", s / NR }')" 1e-12
# Short runs have an error, and it covers the long run's mean.
pulls=()
for seed in {1..30}; do
  ends 0 "${job[@]}" --warmup 40 --updates 4 --seed "$seed"
  says out '"warnings":[]'
  pulls+=("$(member plaquette_mean) $(member plaquette_error)")
done
near "$(printf '%s\n' "${pulls[@]}" | awk -v mean="$mean" '{ s += (($1 - mean) / $2) ^ 2 } END { print sqrt(s / NR) }')" 1 0.35
ends 0 "${job[@]}" --warmup 1 --updates 0
says out '"plaquette_mean":null' 'no updates'
