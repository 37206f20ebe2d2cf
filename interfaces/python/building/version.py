"""The package's version is the library's."""

import re
from pathlib import Path


def version() -> str:
    header = Path(__file__).resolve().parents[3] / "include/lattiq/version.h"
    return ".".join(re.findall(r"^#define LQ_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)$", header.read_text(), re.MULTILINE))
