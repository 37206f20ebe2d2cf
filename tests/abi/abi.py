#!/usr/bin/env python3
"""Compare the library's interface with pinned.txt, or with --update rewrite that file. Run in the build tree.

The interface is the exported symbols, their prototypes, the layout of each public struct and the value of each
enumerator. After a release a line may be added, but none may change or go, except a size as a struct grows at its end.
A new member starts at or past the old size, since programs need not zero their padding. lattiq/plugin.h has more rules.
"""
import difflib
import os
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include"
COMPILER = [*shlex.split(os.environ.get("CC", "cc")), "-std=c11", f"-I{INCLUDE}"]
MACROS_ONLY = INCLUDE / "lattiq/kernel.h"
HEADERS = sorted(set(INCLUDE.rglob("*.h")) - {MACROS_ONLY})
INCLUDES = "".join(f"#include <{header.relative_to(INCLUDE)}>\n" for header in HEADERS)
EXPORT = '__attribute__((visibility("default")))'
SKIPPED = 77


def output(*command: str, given: str = "") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True).stdout


def declarations() -> str:
    """The public headers after preprocessing, without the system's, on one line."""
    kept: list[str] = []
    ours = False
    for line in output(*COMPILER, "-E", "-x", "c", "-", given=INCLUDES).splitlines():
        if line.startswith("#"):
            ours = "include/lattiq/" in line
        elif ours:
            kept.extend(line.split())
    return re.sub(r"(?<=\() | (?=[),;])", "", " ".join(kept)).replace("_Bool", "bool")


def members(body: str) -> Iterator[tuple[str, str]]:
    """Each member's name, and the declaration that it stands in."""
    for declaration in filter(None, (part.strip() for part in body.split(";"))):
        pointer = re.search(r"\(\*(\w+)\)\(", declaration)
        names = [pointer[1]] if pointer else re.findall(r"(\w+)(?:\[[^]]*\])*(?:,|$)", declaration)
        yield from ((name, declaration) for name in names)


def layouts(text: str) -> list[str]:
    """Have the compiler measure each struct and enumerator."""
    prints = []
    for tag, body in re.findall(r"struct (\w+) \{([^}]*)\}", text):
        prints.append(f'printf("struct {tag}: %zu bytes\\n", sizeof(struct {tag}));')
        prints += [
            f'printf("{tag}.{name} at %zu: {declaration}\\n", offsetof(struct {tag}, {name}));'
            for name, declaration in members(body)
        ]
    for body in re.findall(r"enum (?:\w+ )?\{([^}]*)\}", text):
        prints += [f'printf("{name} = %d\\n", {name});' for name in re.findall(r"(?:^|,) *(\w+)", body)]
    with tempfile.TemporaryDirectory() as folder:
        source = INCLUDES + "#include <stdio.h>\nint main(void) {\n" + "\n".join(prints) + "\n}\n"
        output(*COMPILER, "-o", f"{folder}/measure", "-x", "c", "-", given=source)
        return output(f"{folder}/measure").splitlines()


def symbols(text: str) -> list[str]:
    """Each exported symbol with its prototype. The headers and the library must name the same ones."""
    table = output("nm", "-D", "--defined-only", "--with-symbol-versions", "core/.libs/liblattiq.so")
    exported = {row[2].split("@")[0]: row[2] for row in map(str.split, table.splitlines()) if row[1] != "A"}
    declared = {name: whole for whole, name in re.findall(re.escape(EXPORT) + r" ([^;(]*?(\w+)\([^;]*);", text)}
    del declared["lq_plugin_entry"]  # plugins define it
    if unmatched := sorted(exported.keys() ^ declared.keys()):
        sys.exit(f"declared with LQ_API or exported, but not both: {', '.join(unmatched)}")
    return [f"{exported[name]}: {declared[name]}" for name in sorted(exported)]


def main() -> int:
    if struct.calcsize("P") != 8:
        print("skipped: the layouts are pinned for 64-bit machines")
        return SKIPPED
    text = declarations()
    found = symbols(text) + sorted(re.findall(r"typedef [^;{]*\(\*\w+\)\([^;]*", text)) + layouts(text)
    pinned = HERE / "pinned.txt"
    if sys.argv[1:] == ["--update"]:
        pinned.write_text("\n".join(found) + "\n")
    changes = list(difflib.unified_diff(pinned.read_text().splitlines(), found, "pinned", "built", n=0, lineterm=""))
    if changes:
        print(*changes, "The public interface has changed. If that is meant, run 'make update-abi'.", sep="\n")
    return 1 if changes else 0


if __name__ == "__main__":
    sys.exit(main())
