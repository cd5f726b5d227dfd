"""How a compute kernel starts: the values that the hardware leaves in registers, and the arguments in memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from tdgen.backend.interface import KernelArgument
from tdgen.backend.ir.module import Argument, Function, Statement
from tdgen.backend.ir.types import Array, Pointer, Scalar, Struct, Type, parts_of
from tdgen.backend.lower.context import Context, Value, round_up
from tdgen.backend.lower.dag import DWORD, run_of
from tdgen.backend.lower.scalars import integers
from tdgen.backend.machine import Bank, Part, Register
from tdgen.backend.target import Row
from tdgen.runtime import Memory, Node

HIDDEN_ARGUMENTS = "llvm.amdgcn.implicitarg.ptr"
_ARGUMENTS = "llvm.amdgcn.kernarg.segment.ptr"
_LOAD_WIDTHS = (16, 8, 4, 2, 1)


def launch_value(context: Context, statement: Statement, name: str) -> Value:
    if name not in context.launch:
        raise context.unsupported(f"outside a compute kernel, {name}")
    if not isinstance(statement.type, Scalar) or (context.node_type(statement.type),) != context.launch[name].types:
        raise context.invalid(f"this is not the signature of {name}")
    return [context.launch[name]]


def receive_arguments(context: Context, function: Function) -> tuple[dict[str, Value], list[Register]]:
    """The value of each argument that is used, and the registers that the kernel starts with."""
    dag, interface = context.dag, context.interface
    called = {statement.detail for block in function.blocks for statement in block.statements}
    offsets = {argument.name: _lay_out(context, argument) for argument in function.arguments}
    hidden = _lay_out_hidden(context) if HIDDEN_ARGUMENTS in called else None
    needs_pointer = hidden is not None or not context.users.keys().isdisjoint(offsets)
    registers = _receive_launch_values(context, called | {_ARGUMENTS} if needs_pointer else called)
    if hidden is not None:
        context.launch[HIDDEN_ARGUMENTS] = _address(context, hidden)
    context.read_only |= {item.name for item in function.arguments if {"noalias", "readonly"} <= item.attributes}
    loaded = [item for item in function.arguments if item.name in context.users and not item.referent]
    pieces = {item.name: list(_pieces(context, item.type, offsets[item.name])) for item in loaded}
    spans = {
        piece: range(piece[1] // 4, -(-(piece[1] + context.byte_count(piece[0])) // 4))
        for each in pieces.values()
        for piece in each
    }
    dwords = _load(context, {index for span in spans.values() for index in span}, -(-interface.argument_bytes // 4))
    values: dict[str, Value] = {}
    for argument in function.arguments:
        if argument.name in pieces:
            values[argument.name] = []
            for type, offset in pieces[argument.name]:
                held = integers.shift_dwords(
                    dag, "srl", [dwords[index] for index in spans[type, offset]], 8 * (offset % 4)
                )
                values[argument.name] += context.unpack(held, type)
        elif argument.referent and argument.name in context.users:
            values[argument.name] = [_address(context, offsets[argument.name])]
    return values, registers


def _lay_out(context: Context, argument: Argument) -> int:
    interface, type = context.interface, argument.referent or argument.type
    alignment = (argument.align if argument.referent else None) or context.alignment(type)
    offset, size = round_up(interface.argument_bytes, alignment), context.stride(type)
    interface.argument_bytes, interface.argument_align = offset + size, max(interface.argument_align, alignment)
    number = type.address_space if isinstance(type, Pointer) and not argument.referent else None
    kinds = [(row.Kind, row.Space) for row in context.target.table("PointerArguments") if row.Number == number]
    local = kinds and context.address_space(cast(Pointer, type)).VariableBytes
    kind, space = kinds[0] if kinds else ("by_value", "")
    interface.arguments.append(KernelArgument(offset, size, kind, space, argument.align or 1 if local else None))
    return offset


def _lay_out_hidden(context: Context) -> int:
    interface, alignment = context.interface, context.interface.platform.HiddenAlignment
    start = round_up(interface.argument_bytes, alignment)
    interface.argument_bytes = start + context.target.trait("HiddenArgumentBytes")
    interface.argument_align = max(interface.argument_align, alignment)
    rows = (row for row in context.target.table("HiddenArguments") if row.Unless not in context.function.attributes)
    interface.arguments += [KernelArgument(start + row.Offset, row.Size, f"hidden_{row.Kind}") for row in rows]
    return start


def _receive_launch_values(context: Context, used: set[str]) -> list[Register]:
    """A descriptor switches on only those in use. Without one, llc has all that no attribute rules out."""
    interface, function = context.interface, context.function
    registers = {bank: Register(bank, 0, first=0) for bank in Bank}
    registers[Bank.SCALAR].width = interface.platform.KernelScalars
    for row in context.target.launch_values.values():
        by_default = row.Always or not (interface.platform.Describes or row.Unless in function.attributes)
        if row.Intrinsic not in used and not (by_default and (row.Unless or row.Always or function.arguments)):
            continue
        interface.launch.append(row)
        register = registers[Bank.VECTOR if row.PerLane else Bank.SCALAR]
        first = row.Setting if row.PerLane else register.width
        register.width = first + row.Dwords
        parts = tuple(Part(register, index) for index in range(first, register.width))
        type, most = f"i{32 * row.Dwords}", _most(context, row)
        context.launch[row.Intrinsic] = context.dag.input(type, parts, uniform=not row.PerLane, most=most)
    return [register for register in registers.values() if register.width]


def _most(context: Context, row: Row) -> int:
    return context.target.trait("LargestGroup") - 1 if row.PerLane else DWORD


def _address(context: Context, offset: int) -> Node:
    return context.dag.integer("add", context.launch[_ARGUMENTS], context.interface.platform.ArgumentOffset + offset)


def _pieces(context: Context, type: Type, offset: int) -> Iterator[tuple[Type, int]]:
    """The scalars and vectors of a type, and where each lies."""
    if not isinstance(type, Struct | Array):
        yield type, offset
        return
    for part, start in zip(parts_of(type), context.member_offsets(type), strict=False):
        yield from _pieces(context, part, offset + start)


def _load(context: Context, wanted: set[int], total: int) -> dict[int, Node]:
    """Few and wide loads, each of which is more than half wanted. One of several dwords keeps their pairs aligned."""
    dag, dwords = context.dag, dict[int, Node]()
    space = next(number for number, row in context.target.address_spaces.items() if row.IsConstant)
    for index in sorted(wanted):
        if index not in dwords:
            runs = (range(start := index - index % min(width, 2), start + width) for width in _LOAD_WIDTHS)
            run = next(
                run
                for run in runs
                if run.stop <= total and 2 * len(wanted.intersection(run) - dwords.keys()) > len(run)
            )
            type = run_of(len(run))
            memory = Memory(type, space, alignment=4)
            node = dag.node("ld", type, [_address(context, 4 * run.start)], memory, uniform=True, scalar=True)
            dwords |= zip(run, dag.dwords(dag.read(node)), strict=True)
    return dwords
