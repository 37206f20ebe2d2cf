"""The options and the facts of gauge files."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import _values as values
from ._library import CData, struct, text

FORMATS = values.words("lq_file_format", "FORMAT_")


def read_options(
    *,
    format: str | None = None,
    size: Sequence[int] | None = None,
    ignore_checksum: bool = False,
    reunitarize: bool = False,
    any_links: bool = False,
) -> CData:
    """An lq_read_options."""
    return struct(
        "lq_read_options",
        format=0 if format is None else values.choice("format", format, FORMATS, but=["default"]),
        size=[] if size is None else values.several("size", size, 4, values.count),
        ignore_checksum=values.flag("ignore_checksum", ignore_checksum),
        reunitarize=values.flag("reunitarize", reunitarize),
        any_links=values.flag("any_links", any_links),
    )


def facts(info: CData) -> dict[str, Any]:
    """An lq_file_info, with the keys of `lattiq info`."""
    return {
        "format": values.word_for(info.format, FORMATS),
        "precision": info.precision,
        "checksum": values.word_for(info.checksum, values.words("lq_checksum_state", "CHECKSUM_")),
        "fingerprint": f"{info.fingerprint:016x}",
        "fields": info.fields,
        "label": text(info.label) or None,
        "sequence": info.sequence if info.has_sequence else None,
        "lfn": text(info.lfn) or None,
        "beta": info.beta,
        "in_su3": info.in_su3,
        "antiperiodic_sign": info.time_sign_stored,
        "open_boundaries": info.open_time,
        "zero_links": info.zero_links,
    }
