"""The options of a source and of a measurement, as members of lq_propagator_options."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _values as values
from ._library import lib, pointers
from ._outputs import output
from ._quark import partner_options
from .errors import InputError
from .field import BASES
from .gauge import Gauge

if TYPE_CHECKING:
    from .dirac import Operator

_SOURCES = {word: kind for word, kind in values.words("lq_source", "SOURCE_").items() if word != "file"}


def source_members(
    gauge: Gauge,
    *,
    source: values.FilePath = "point",
    source_at: Sequence[int] | None = None,
    seed: int | None = None,
    smear_source: Sequence[float] | None = None,
    basis: str | None = None,
) -> dict[str, Any]:
    """Of a source. Without a seed, each gauge field gets noise of its own."""
    kind = _SOURCES.get(source.lower(), lib.LQ_SOURCE_FILE) if isinstance(source, str) else lib.LQ_SOURCE_FILE
    members: dict[str, Any] = {"source": kind, "source_smearing": values.weight_and_steps("smear_source", smear_source)}
    if kind != lib.LQ_SOURCE_FILE:
        values.forbid("without a file as the source", basis=basis)
    elif isinstance(source, (str, bytes, os.PathLike)) and os.path.exists(source):
        members.update(source_path=values.file_name(source))
    else:
        raise InputError(f"source is {source!r}; give {', '.join(_SOURCES)}, or the path of a file of vectors")
    if basis is not None:
        members.update(has_basis=True, basis=values.choice("basis", basis, BASES))
    if source_at is not None:
        members.update(exact_place=True, source_at=values.several("source_at", source_at, 4, values.whole))
    if seed is not None:
        members.update(seed=values.seed_of(seed))
    elif kind == lib.LQ_SOURCE_Z2:
        members.update(seed=gauge._fingerprint())
    return members


def smearing_links(gauge: Gauge, smear_links: Gauge | str | Sequence[Any] | None) -> Gauge | None:
    """The links that quarks are smeared with: given ones, or those that `gauge.smear` makes of these arguments."""
    if smear_links is None or isinstance(smear_links, Gauge):
        return smear_links
    return gauge.smear(smear_links) if isinstance(smear_links, str) else gauge.smear(*smear_links)


def hadron_members(
    operator: Operator,
    *,
    sources: int | None = None,
    smear_sink: Sequence[float] | None = None,
    momentum: Any = None,
    no_baryons: bool = False,
    partner: dict[str, Any] | Sequence[dict[str, Any]] = (),
    ca: float = 0,
    batch: int | None = None,
) -> dict[str, Any]:
    """Of the two-point functions."""
    differences = [partner] if isinstance(partner, (dict, str)) else partner
    partners = [partner_options(operator.action, operator._parameters, each) for each in differences]
    return {
        "sources": values.count("sources", sources),
        "sink_smearing": values.weight_and_steps("smear_sink", smear_sink),
        "no_baryons": values.flag("no_baryons", no_baryons),
        "partners": pointers("lq_operator_options", partners),
        "partner_count": len(partners),
        "ca": values.number("ca", ca),
        "batch": values.count("batch", batch),
        **values.momenta("momentum", momentum),
    }


def three_point_members(
    *,
    three_point: str | None = None,
    sink_time: int | None = None,
    sink_momentum: Sequence[int] | None = None,
    projector: str | None = None,
) -> dict[str, Any]:
    """Of the three-point functions."""
    if three_point is None:
        values.forbid("without three_point", sink_time=sink_time, sink_momentum=sink_momentum, projector=projector)
        return {}
    hadron = values.choice(
        "three_point", three_point, values.words("lq_three_point", "THREE_POINT_"), ["no-three-point"]
    )
    if sink_time is None:
        raise InputError("three_point needs sink_time; give it")
    if hadron == lib.LQ_THREE_POINT_PION:
        values.forbid("on the pion", projector=projector)
    return {
        "three_point": hadron,
        "sink_time": values.whole("sink_time", sink_time, 0),
        "sink_momentum": []
        if sink_momentum is None
        else values.several("sink_momentum", sink_momentum, 3, values.whole),
        "projector": values.choice("projector", projector or "unpolarized", values.words("lq_projector", "SPIN_")),
    }


def save_members(
    gauge: Gauge,
    source: Any,
    *,
    save: values.FilePath | None = None,
    save_format: str | None = None,
    save_precision: int | None = None,
    force: bool = False,
) -> dict[str, Any]:
    """Of the propagator's file."""
    if save is None:
        values.forbid("without save", save_format=save_format, save_precision=save_precision)
        return {}
    if source is not None and os.path.exists(source) and os.path.exists(save) and os.path.samefile(source, save):
        raise InputError("save is the source's file, which would be lost; choose another path")
    return {
        "save_path": output(gauge.context, save, lib.LQ_KIND_PROPAGATOR, force),
        "save_format": values.choice(
            "save_format", save_format or "lattiq", values.words("lq_field_format", "FIELD_FORMAT_")
        ),
        "save_precision": values.count("save_precision", save_precision),
    }
