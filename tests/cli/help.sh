#!/usr/bin/env bash
# --help fits the terminal, and loses no word to that. Run in the build tree.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"
unset COLUMNS

words() { tr -s ' \n' '\n' <out | grep -vxF "\\"; }
# A quoted value of an example cannot be broken.
widest() { grep -vE "^ +[\"'][^\"']*[\"']( .)?\$" out | wc -L; }

COLUMNS=10000 ends 0 --help
mapfile -t subcommands < <(sed -n '/^Subcommands:/,/^$/s/^  \([a-z-]*\) .*/\1/p' out)
for subcommand in '' "${subcommands[@]}"; do
  COLUMNS=10000 ends 0 ${subcommand:+"$subcommand"} --help
  words >whole
  for width in '' 50; do
    COLUMNS=$width ends 0 ${subcommand:+"$subcommand"} --help
    [ "$(widest)" -le "${width:-80}" ] || fail "the help of '$subcommand' has $(widest) columns, not ${width:-80}"
    words | diff whole - || fail "wrapping changes the help of '$subcommand'"
  done
done

python3 - "$lattiq" <<'END' | tr -d '\r' >out
import fcntl, os, struct, subprocess, sys, termios
screen, terminal = os.openpty()
fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, 66, 0, 0))
subprocess.run([sys.argv[1], "--help"], stdout=terminal, check=True)
os.write(terminal, b"\0")
text = b""
while not text.endswith(b"\0"):
    text += os.read(screen, 4096)
sys.stdout.buffer.write(text[:-1])
END
[[ $(widest) -gt 50 && $(widest) -le 66 ]] || fail "a terminal of 66 columns gets $(widest)"
