#!/bin/sh
# man-pages.sh LATTIQ FOLDER: writes lattiq.1 and a page for each subcommand. lattiq.1 comes last, for make's sake.
set -e
export COLUMNS=10000 # man wraps the lines
lattiq=$1 folder=$2 here=$(dirname "$0")
version=$("$lattiq" --version)
date=$(date -u -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}" +%F)
overview=$("$lattiq" --help)
commands=$(echo "$overview" | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\)/\1/p')

# page NAME SUMMARY HELP
page() {
  printf '%s\n' "$3" | awk -v name="$1" -v summary="$2" -v version="$version" -v date="$date" -f "$here/help-to-man.awk"
}

mkdir -p "$folder"
rm -f "$folder"/*.1
echo "$commands" | while read -r command summary; do
  help=$("$lattiq" "$command" --help)
  {
    page "lattiq-$command" "$summary" "$help"
    printf '.SH "SEE ALSO"\n.BR lattiq (1)\n'
  } >"$folder/lattiq-$command.1"
done
{
  page lattiq "lattice QCD on CPUs, GPUs and clusters" "$overview"
  cat "$here/environment.man"
  echo '.SH "SEE ALSO"'
  echo "$commands" | sed 's/^\([^ ]*\).*/.BR lattiq-\1 (1),/; s/-/\\-/g; $s/,$//'
} >"$folder/lattiq.tmp"
mv "$folder/lattiq.tmp" "$folder/lattiq.1"
