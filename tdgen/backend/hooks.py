"""The selector's hooks. Each is made from a row of the tables, so a new one of these kinds needs no code."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from tdgen.backend.lower.dag import DWORD, constant_of, signed, split_constant, upper_bound
from tdgen.backend.target import Row, Target
from tdgen.runtime import Node

Hooks: TypeAlias = dict[str, Callable[..., Any]]


def declared_hooks(target: Target) -> Hooks:
    hooks: Hooks = {row.Name: partial(_is_one_of, row) for row in target.table("ImmediateSets")}
    hooks |= {row.Name: partial(_bits_of, row) for row in target.table("ImmediateTransforms")}
    hooks |= {row.Name: lambda node: not _is_scalar(node) for row in target.table("DivergentFragments")}
    return hooks | {row.Name: _is_scalar for row in target.table("UniformFragments")}


def _is_one_of(row: Row, value: int) -> bool:
    return value in row.Values


def _bits_of(row: Row, value: int) -> int:
    bits: int = value >> row.Low & (1 << row.Width) - 1
    return int(row.Results[bits]) if row.Results else bits


def _is_uniform(node: Node) -> bool:
    return bool(node.origin.uniform)


def _is_scalar(node: Node) -> bool:
    return bool(node.origin.scalar)


@dataclass(frozen=True, slots=True)
class OffsetField:
    """An instruction's `offset`. Its methods are those that an `Address` in the definitions can name."""

    offsets: range
    """In bytes. The field counts in steps of this range."""
    base_may_be_negative: bool = True

    def constant(self, address: Node) -> tuple[int] | None:
        offset = address.value if address.op == "timm" else constant_of(address)
        return (offset // self.offsets.step,) if offset is not None and offset in self.offsets else None

    def fold(self, address: Node) -> tuple[Node, int]:
        if address.op == "imm" and address.value >= 0 and address.value in self.offsets:
            return _constant(0, address), address.value // self.offsets.step
        base, offset = split_constant(address)
        if offset in self.offsets and (self.base_may_be_negative or upper_bound(base) <= DWORD >> 1):
            return base, offset // self.offsets.step
        return address, 0

    def scalar(self, address: Node) -> tuple[Node, Node] | None:
        if address.op != "add":
            return None
        (base, addend), offset = address.operands, split_constant(address)[1]
        if addend.op == "zext" and _is_uniform(addend):
            return base, addend.operands[0]
        return (base, _constant(offset, address)) if 0 < offset <= DWORD and offset not in self.offsets else None

    def fold_twice(self, address: Node) -> tuple[Node, Node, int]:
        if far := self.scalar(address):
            return *far, 0
        base, offset = self.fold(address)
        return base, _constant(0, address), offset

    def fold_uniform(self, address: Node) -> tuple[Node, Node, int] | None:
        return self.fold_twice(address) if _is_uniform(address) else None

    def scalar_base(self, address: Node) -> tuple[Node, Node, int] | None:
        whole, offset = self.fold(address)
        if _is_scalar(whole):
            return whole, _constant(0, address), offset
        if whole.op == "add" and _is_scalar(whole.operands[0]) and whole.operands[1].op == "zext":
            return whole.operands[0], whole.operands[1].operands[0], offset
        return None

    def split(self, address: Node) -> tuple[Node, int]:
        base, offset = (None, address.value) if address.op == "imm" else split_constant(address)
        if offset < 0:  # The hardware checks the register against the bounds, so it must hold the whole sum.
            return address, 0
        low = offset % len(self.offsets)
        high = _constant(offset - low, address)
        if base is None:
            return high, low
        return Node("add", "i32", (base, high), origin=address.origin) if offset > low else base, low


def _constant(value: int, near: Node) -> Node:
    return Node("imm", "i32", value=signed(value), origin=near.origin)
