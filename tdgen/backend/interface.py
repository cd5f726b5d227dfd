"""What a driver must know of a function in order to launch it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

_PLAIN_SYMBOL = re.compile(r"[A-Za-z_][\w.$]*", re.ASCII)


class KernelArgument(NamedTuple):
    offset: int
    size: int
    kind: str
    """A `.value_kind` of the code object's metadata."""
    address_space: str = ""
    pointee_align: int | None = None


class FloatModes(NamedTuple):
    """A denormal mode has a bit for keeping denormal inputs, and above it one for keeping denormal results."""

    denormals_32: int
    denormals_16_64: int
    ieee: bool
    clamps_nan: bool


@dataclass(slots=True)
class Interface:
    platform: Any
    """A row of the table `Platforms`."""
    modes: FloatModes
    code_object_version: int
    register_limits: dict[str, int]
    """By bank, where the function may not use them all."""
    group_size: tuple[int, ...]
    """The one shape of work-group that it can run in, if it states one."""
    largest_group: int | None
    """The work-items in the largest work-group that it must run in, if it states that."""
    whole_quad_outputs: bool
    demotes: bool = False
    """It was compiled as if the pixels that it demotes to helpers were killed."""
    local_bytes: int = 0
    """Of the static variables. Dynamic local memory starts here."""
    pixel_inputs: tuple[int, int] | None = None
    """Those that a pixel shader uses, and those that have registers."""
    launch: list[Any] = field(default_factory=list)
    """The rows of `LaunchValues` that a kernel starts with."""
    arguments: list[KernelArgument] = field(default_factory=list)
    argument_bytes: int = 0
    argument_align: int = 4


def symbol(name: str) -> str:
    """A function's name as an assembler reads it."""
    return name if _PLAIN_SYMBOL.fullmatch(name) else f'"{name}"'
