#!/bin/sh
# embed.sh NAME FILE...: write the C for an array NAME with the text of these headers, less their #include lines.
set -eu
echo "$1[] ="
shift
sed -e '/^#include /d' -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$@"
echo ';'
