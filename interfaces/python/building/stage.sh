#!/bin/sh
# stage.sh PYTHON: makes the package in python/ of the current build tree, from links to the sources and to what has been
# built. With that folder in PYTHONPATH, a script uses the library that is being worked on.
set -e
here=$(cd "$(dirname "$0")" && pwd)
package=python/lattiq
rm -rf $package
mkdir -p $package/_prefix/bin $package/_prefix/lib
ln -s "$here"/../lattiq/*.py "$here/../lattiq/py.typed" $package
ln -s "$PWD/core/.libs/liblattiq.so.0" $package/_prefix/lib
# Libtool's wrapper finds the program from the name that it is started by.
cat >$package/_prefix/bin/lattiq <<'END'
#!/bin/sh
exec "$(dirname "$0")/../../../../cli/lattiq" "$@"
END
chmod +x $package/_prefix/bin/lattiq
"$1" "$here/declarations.py" "$here/../../../include" $package/_api.py >/dev/null
