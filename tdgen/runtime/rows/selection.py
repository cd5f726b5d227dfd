"""The rows of a generated `selection` module."""

from __future__ import annotations

from typing import NamedTuple


class Rule(NamedTuple):
    """One way to select a node. `source` and `result` are trees, in the notation that `notation.py` reads."""

    source: str
    result: str
    complexity: int = 0
    predicates: tuple[str, ...] = ()
    """All of these must hold."""
    modes: tuple[str, ...] = ()
    """If there are any, one of these hardware modes must be on."""
    unless_modes: tuple[str, ...] = ()
    """None of these may be on."""
    results: tuple[int, ...] = ()
    """For each result of the source, the instruction's result that replaces it. Empty if they are in order."""


class Operator(NamedTuple):
    """An SDNode or an intrinsic. Operators with the same `opcode` match the same nodes."""

    name: str
    opcode: str
    """An SDNode's `Opcode`, or an intrinsic's name in the IR."""
    chain: bool = False
    """Whether its nodes keep their order."""
    may_load: bool = False
    may_store: bool = False
    variadic: bool = False
    immediates: tuple[int, ...] = ()
    """The operands of an intrinsic that are always constants, and so `timm` nodes."""


class Check(NamedTuple):
    """What a fragment asks of a node. A field that is None or empty asks nothing."""

    memory_type: str | None = None
    memory_element_type: str | None = None
    address_spaces: tuple[int, ...] = ()
    min_alignment: int | None = None
    unindexed: bool = False
    extension: str | None = None
    """One of "none", "any", "sign" and "zero"."""
    truncating: bool | None = None
    orderings: tuple[str, ...] = ()
    uses: int | None = None
    """How many users the first result has."""
    hook: str | None = None
    """What the fragment's hook is given, if it has one: "node" or "value"."""
    code: str = ""


class ComplexPattern(NamedTuple):
    """A hook that takes a value apart into `operands` operands."""

    function: str
    operands: int
    roots: tuple[str, ...] = ()
    """The operators that it is tried on, as the root of a rule."""
    wants_root: bool = False
    wants_parent: bool = False
