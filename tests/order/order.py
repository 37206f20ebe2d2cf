#!/usr/bin/env python3
"""Each folder of core/ may use those before it and none after it, by an include or by a call. Run in the build tree."""
import re
import subprocess
import sys
from pathlib import Path

ORDER = (
    "runtime driver plugin context lattice field gauge solver eigen operator io modes multigrid inverter layout "
    "statistics hadron hmc conformance"
).split()
TOP = Path(__file__).resolve().parent.parent.parent


def symbols(path, flag):
    listing = subprocess.run(["nm", "-g", flag, path], stdout=subprocess.PIPE, text=True, check=True).stdout
    return {line.split()[-1] for line in listing.splitlines()}


def includes(source):
    return re.findall(r'#include "core/(\w+)/([^"]*)"', source.read_text())


def faults():
    sources = sorted((TOP / "core").rglob("*.[ch]"))
    folder = {source: source.relative_to(TOP / "core").parts[0] for source in sources}
    strays = [source for source in sources if folder[source] not in ORDER]
    yield from (f"{source} is in no folder of the order" for source in strays)
    if strays:
        return
    objects = {
        source: Path(source.relative_to(TOP).parent, ".libs", f"libcore_la-{source.stem}.o")
        for source in sources
        if source.suffix == ".c"
    }
    home = {name: folder[source] for source, path in objects.items() for name in symbols(path, "--defined-only")}
    for source in sources:
        used = includes(source)
        if source in objects:
            used += [(home[name], name) for name in sorted(symbols(objects[source], "--undefined-only")) if name in home]
        for other, name in used:
            if ORDER.index(other) > ORDER.index(folder[source]):
                yield f"{source.relative_to(TOP)} uses {name} of {other}/, which comes later"
    for source in sorted((TOP / "cli").rglob("*.[ch]")):
        for other, name in includes(source):
            if (other, name) != ("runtime", "cleanup.h"):
                yield f"{source.relative_to(TOP)} includes core/{other}/{name}, and may use only the public interface"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
