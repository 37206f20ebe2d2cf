#!/usr/bin/env bash
# `--input`, and values as people type them.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 2
cp run/config-000001.lime "a b#c'.lime"
ends 0 propagator run/config-000001.lime --action staggered --mass 0.5 --source z2 --seed 1000 --source-at 1,0,0,2 --json
pion=$(member pion)
same() {
  ends 0 "$@" --json
  [ "$(member pion)" = "$pion" ] || fail "lattiq $* gave another pion"
}

same Propagator run/config-000001.lime --Action Staggered --MASS=5D-1 --source Z2 --seed 1e3 --source-at '1, 0, 0, 2' \
  --tol 1d-10 --max-iterations 1e5 --backend "$(member backend | tr -d '"' | tr '[:lower:]' '[:upper:]')" --format ILDG
ends 0 propagator run/config-000001.lime --action mobius --mass 1 --m5 1 --ls 2 --b 1 --c 0 --omega '1, 0.5 - 0.25I' --dry-run --json
says out '0.5,-0.25'
for size in 2X2X4X8 2,2,4,8 2^2x4x8 '2 x 2 x 4 x 8' '2 2 4 8' 2×2×4×8; do
  ends 0 info run/config-000001.lime --size "$size" --ranks 1^4
done
for size in 2^3x4x8 2^0x2x2x4x8 2x2x4 2x2x4x8x 2^2^1x4x8 2x2x-4x8 2.5x2x4x8; do
  refused 2 --size info run/config-000001.lime --size "$size"
done
for count in 1.000 1,000 '1 000' 1e-1 1e10; do refused 2 --updates generate --size 2^4 --beta 6 --updates "$count"; done

cat >job.in <<'END'
# A job that isn't short of comments
"a b#c'.lime"	# after a tab

--action staggered --mass 0.1 \
  --source z2 --seed=1000   # "unbalanced
--source-at '1, 0,
             0, 2'
END
same propagator --input job.in --mass 0.5
is_json
says out '"command":["propagator","--input","job.in",' "\"expanded_command\":[\"propagator\",\"a b#c'.lime\",\"--action\""
ends 0 propagator --mass 0.5 --input job.in --json
[ "$(member mass | cut -c-3)" = 0.1 ] || fail "the file did not override an earlier option"

{ printf '\xef\xbb\xbf'; sed 's/$/\r/' job.in; } >windows.in
tr '\n' '\r' <job.in >mac.in
iconv -f UTF-8 -t UTF-16 <job.in >wide.in
sed 's/\\$/\\  /; s/--mass /--mass\xc2\xa0/' job.in | head -c -1 >pasted.in
echo '--input job.in' >nested.in
for file in windows mac wide pasted nested; do same propagator --input $file.in --mass 0.5; done
same propagator --input <(cat job.in) --mass 0.5

echo 'run/config-*.lime --action staggered --mass 1' >all.in
ends 0 spectrum --input all.in --json
[ "$(member configurations)" = 2 ] || fail "a pattern did not give both files"
cp -r run 'my [run]'
echo \~"/'my [run]'/config-00000[12].lime --action staggered --mass 1" >all.in
HOME=$PWD ends 0 spectrum --input all.in --json
[ "$(member configurations)" = 2 ] || fail "a pattern beside quotes did not give both files"
refused 2 'cannot read run/config-*' info --input <(echo "run/config-'*'1.lime")
HOME=$PWD ends 0 info --input <(echo \~/run/config-000001.lime)

# Each line is a word of the message, and line 3 of a file.
while read -r word line; do
  printf '# first\r\n--action wilson\r\n%s\r\n--mass 1 run/config-000001.lime' "$line" >bad.in
  refused 2 "$word" propagator --input bad.in
  says error 'line 3 of bad.in'
done <<'END'
--masss --masss 1
--tol --tol small
tolerance --tol 1e-30
--csw --csw 1
--momentum --momentum 1,0 --momentum 1,0,0
value --save
switch --json=1
closed --save "x
dashes mass = 1
both --mass = 1
typographic –mass 1
typographic --save “x”
typographic --tol 1e−9
tolerance --tol 2
source --source-at 9,0,0,0
sink --sink-time 9 --three-point pion
MILC --format milc
grid --ranks 1x1x1x3
absent.in --input absent.in
itself --input bad.in
END
for line in '--bin 3' '--fit 1,99'; do
  printf -- '--action wilson --mass 1\nrun/config-*\n%s' "$line" >bad.in
  refused 2 "${line% *} is on line 3 of bad.in" spectrum --input bad.in
done
printf -- '--source-at 0,0,0,99\n--source wall' >bad.in
refused 2 'line 1 of bad.in' propagator run/config-000001.lime --action wilson --mass 1 --input bad.in
printf '\n\nabsent-*.lime' >bad.in
refused 2 'line 3 of bad.in' info --input bad.in
refused 2 'line 2 of job.in' propagator run/config-000001.lime --input job.in
refused 2 'give a finite number' propagator --input job.in --mass x
if grep -q job.in error; then fail "the file is blamed for the command line"; fi
refused 2 'not text' propagator --input run/config-000001.lime
refused 2 'MiB' propagator --input /dev/zero
{ echo '--input long.in'; head -c 6000000 /dev/zero | tr '\0' '#'; } >long.in
refused 2 'MiB' propagator --input long.in
refused 2 'directory' propagator --input run
refused 2 'input' propagator --input job.in --save job.in --force

if has_ranks; then
  launch 60 -n 2 "$lattiq" propagator --input windows.in --mass 0.5 --json >out
  near "$(member pion)" "$pion" 1e-8
fi
