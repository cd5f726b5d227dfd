"""The triple, the data layout and a function's attributes. What changes its meaning is honoured or refused."""

from __future__ import annotations

import math
import re

from tdgen.backend.errors import invalid, unsupported
from tdgen.backend.interface import FloatModes, Interface
from tdgen.backend.ir.module import Function
from tdgen.backend.ir.types import VOID
from tdgen.backend.target import Row, Target

_ARCHITECTURES = ("amdgcn", "r600")  # Mesa once used the second for GCN too.
_DENORMALS_KEPT = {"ieee": 1, "dynamic": 1, "preserve-sign": 0}
_REGISTER_LIMITS = {"s": "amdgpu-num-sgpr", "v": "amdgpu-num-vgpr"}
_HONOURED = {"flat-work-group-size", "ieee", "dx10-clamp", "num-sgpr", "num-vgpr", "lds-size", "ps-wqm-outputs"}
_HONOURED |= {"32bit-address-high-bits"}
# These are hints, or allow what we do not need to do.
_HARMLESS = re.compile(
    r"no-.*|waves-per-eu|agpr-alloc|max-num-workgroups|memory-bound|wave-limiter|unsafe-fp-atomics|unroll-threshold"
    r"|(color|depth)-export|sched-strategy|max-memory-cluster-dwords|git-ptr-high|implicitarg-num-bytes"
    r"|(nsa|wave-priority)-threshold|promote-alloca-.*"
)
_LAYOUT_ENTRY = re.compile(r"p(\d{0,4}):(\d{1,4})\b.*|([ifv]\d{1,4}|a)0?:(\d{1,4})\b.*")


def feature_changes(function: Function, target: Target) -> tuple[str, ...]:
    """Those of `"target-features"` that the tables know. The rest must be known to make no difference."""
    if (cpu := function.attributes.get("target-cpu", "")) not in ("", "generic", *_names_of(target)):
        raise invalid(f"this function is for '{cpu[:40]}', not {target.gpu}", function.span, "give that GPU to --mcpu")
    changes = [change for change in function.attributes.get("target-features", "").split(",") if change]
    ignored = {row.Flag for row in target.table("IgnoredFeatures")}
    for change in changes:
        if change[0] not in "+-" or not (target.knows_feature(change[1:]) or change[1:] in ignored):
            raise unsupported(f"the feature '{change[:40]}'", function.span)
    return tuple(change for change in changes if change[1:] not in ignored)


def _names_of(target: Target) -> list[str]:
    return [target.gpu, *(row.Identifier for row in target.table("TargetIdentifiers") if row.Name == target.gpu)]


def interface_of(function: Function, target: Target) -> Interface:
    for name in function.attributes:
        rest = name.removeprefix("amdgpu-")
        if rest != name and rest not in _HONOURED and not _HARMLESS.fullmatch(rest):
            raise unsupported(f'the attribute "{name[:60]}"', function.span)
    if function.is_kernel and function.result != VOID:
        raise invalid("a kernel must return void", function.span)
    for argument in function.arguments:
        if kinds := argument.attributes & {"byval", "sret", "inalloca", "preallocated"}:
            raise unsupported(f"a '{min(kinds)}' argument", function.span)
    for lanes in re.findall(r"\+wavefrontsize(\d\d)", function.attributes.get("target-features", "")):
        if int(lanes) != 32 * target.mask_width:
            raise unsupported(f"on {target.gpu} with these features, a wave of {lanes} lanes", function.span)
    general = _denormal_mode(function, "denormal-fp-math", "ieee")
    modes = FloatModes(
        _denormal_mode(function, "denormal-fp-math-f32", function.attributes.get("denormal-fp-math", "ieee")),
        general,
        ieee=function.attributes.get("amdgpu-ieee", "true" if function.is_kernel else "false") == "true",
        clamps_nan=function.attributes.get("amdgpu-dx10-clamp", "true") == "true",
    )
    limits = {bank: most for bank, name in _REGISTER_LIMITS.items() if (most := number_attribute(function, name, 0))}
    platform, size = _platform(function, target), function.group_size
    if function.is_kernel and (most := target.trait("KernelScalarRegisters")):
        limits["s"] = min(limits.get("s", most), most)
    largest = math.prod(size) if size else number_attribute(function, "amdgpu-flat-work-group-size", 0, -1) or None
    return Interface(
        platform,
        modes,
        _code_object_version(function) if function.is_kernel and platform.Describes else 0,
        limits,
        size,
        largest,
        whole_quad_outputs="amdgpu-ps-wqm-outputs" in function.attributes,
        demotes=any(item.detail.endswith(".wqm.demote") for block in function.blocks for item in block.statements),
    )


def number_attribute(function: Function, name: str, default: int, position: int = 0) -> int:
    """Some are a list of numbers, of which this takes one."""
    if name not in function.attributes:
        return default
    text = function.attributes[name]
    if not re.fullmatch(r"(0x[0-9a-fA-F]{1,8}|[0-9]{1,10})", word := text.split(",")[position].strip()):
        raise invalid(f"{name} must be a number, not '{text[:40]}'", function.span)
    return int(word, 16 if "x" in word else 10)


def _platform(function: Function, target: Target) -> Row:
    triple = function.settings.get("triple")
    architecture, _, system, *_ = [*(triple.text if triple else "").split("-"), "", ""]
    if triple and triple.text and architecture not in _ARCHITECTURES:
        raise invalid(f"the triple '{triple.text[:60]}' is not for an AMD GPU", triple.span)
    platforms = {row.Name: row for row in target.table("Platforms")}
    platform = platforms.get(system, platforms[""])
    if not function.is_kernel and not platform.RunsShaders:
        raise unsupported(f"under {system}, a graphics shader", function.span)
    if function.is_kernel and not (target.launch_values and all(map(target.holds, platform.KernelsNeed))):
        raise unsupported(f"on {target.gpu}{f' under {system}' * platform.Describes}, a compute kernel", function.span)
    return platform


def _code_object_version(function: Function) -> int:
    """Versions 5 and 6 lay out the hidden arguments alike."""
    stated = function.settings.get("amdhsa_code_object_version")
    if stated and stated.text not in ("500", "600"):
        raise unsupported(f"code object version {stated.text[:-2][:20]}", stated.span)
    return int(stated.text[0]) if stated else 5


def _denormal_mode(function: Function, name: str, default: str) -> int:
    results, _, inputs = (function.attributes.get(name) or default).partition(",")
    if not {results, inputs or results} <= _DENORMALS_KEPT.keys():
        raise unsupported(f"the denormal mode '{function.attributes.get(name, default)[:40]}'", function.span)
    return _DENORMALS_KEPT[results] << 1 | _DENORMALS_KEPT[inputs or results]


def data_layout(function: Function) -> dict[str, int]:
    """The sizes of pointers and the alignments that the file states. A type is refused if its own differ."""
    layout = function.settings.get("datalayout")
    entries = layout.text.split("-") if layout else []
    if layout and "E" in entries:
        raise unsupported("a big-endian data layout", layout.span)
    matches = filter(None, map(_LAYOUT_ENTRY.fullmatch, entries))
    return {match[3] or f"p{int(match[1] or 0)}": max(int(match[2] or match[4]) // 8, 1) for match in matches}
