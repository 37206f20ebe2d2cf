"""Reading the files of `lattiq spectrum --out`."""

from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from ._values import FilePath
from .command import run_command
from .correlators import nested


def _as_arrays(value: Any) -> Any:
    """The JSON's lists of numbers, nulls and [re, im] pairs as arrays."""
    if isinstance(value, dict):
        return {key: _as_arrays(entry) for key, entry in value.items()}
    if not isinstance(value, list):
        return value
    if any(isinstance(entry, dict) for entry in value):
        return [_as_arrays(entry) for entry in value]
    return np.array(
        [np.nan if entry is None else complex(*entry) if isinstance(entry, list) else entry for entry in value]
    )


def read_spectrum(path: FilePath, *more_paths: FilePath, **options: Any) -> dict[str, Any]:
    """The JSON of `lattiq analyse` for these files, with arrays for lists, and each configuration's `correlators`.

    Those are keyed as in `Operator.measure`, and are arrays [configuration, t] in the order of `files`, which is that
    of the Markov chain. A running job's journal is included, a copy counts once, and stale values are NaN. The options
    are those of `analyse`, such as fit=(4, 8), bin=2, mixed=True or also_fit=["mesons/gxg5"].
    """
    import h5py

    words = []
    for name, given in options.items():
        option = "--" + name.replace("_", "-")
        for value in given if name == "also_fit" and not isinstance(given, str) else [given]:
            if value is True:
                words.append(option)
            elif value is not None and value is not False:
                words.append(f"{option}={','.join(map(str, np.ravel(value)))}")
    # The command knows the journal and every version of the format. What it writes is whole, current and in order.
    with tempfile.TemporaryDirectory() as folder:
        merged = Path(folder, "merged.h5")
        result = run_command("analyse", *words, "--out", merged, "--", path, *more_paths)
        with h5py.File(merged, "r") as file:
            rows = {name: file["correlators"][name][()] for name in file["names"].asstr()}
            for name, row in rows.items():
                if f"lattiq/stale/{name}" in file:
                    row[file["lattiq/stale"][name][()] != 0] = np.nan
    arrays = {key: _as_arrays(result[key]) for key in ("mean", "error", "effective_masses")}
    return {**result, **arrays, "correlators": nested(rows)}
