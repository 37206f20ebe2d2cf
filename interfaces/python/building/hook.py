"""Hatchling's build hook: puts an installation of lattiq, and its declarations for cffi, into the wheel."""

from __future__ import annotations

import runpy
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent


class AutotoolsHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise SystemExit(
                "lattiq has no editable install; run 'make -C build python', and put build/python in PYTHONPATH"
            )
        self._scratch = tempfile.TemporaryDirectory()
        folder = Path(self._scratch.name)
        if subprocess.run(["bash", HERE / "prefix.sh", folder], check=False).returncode:
            raise SystemExit("lattiq could not be built; the lines above say why")
        runpy.run_path(str(HERE / "declarations.py"))["write_module"](Path(self.root, "include"), folder / "_api.py")
        files = [folder / "_api.py", folder / "_prefix/bin/lattiq", folder / "_prefix/lib/liblattiq.so.0"]
        for file in [*files, *folder.glob("_prefix/lib/lattiq/*.so")]:
            build_data["force_include"][str(file.resolve())] = f"lattiq/{file.relative_to(folder)}"
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
