"""The data of the buffer intrinsics. Their addresses and modifiers are left to the patterns."""

from __future__ import annotations

from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import I32, VOID, Struct, Type, scalars_of
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import all_uniform, run_of
from tdgen.backend.lower.memory import extension_for, type_in_memory
from tdgen.backend.lower.scalars import bits
from tdgen.backend.target import Row
from tdgen.runtime import Memory, Node, Operator

_VOLATILE_POLICY = 1 << 31


def lower(
    context: Context,
    statement: Statement,
    operator: Operator,
    row: Row,
    operands: list[Node],
    arguments: tuple[Value, ...],
) -> Value:
    dag = context.dag
    if not operands or (statement.type == VOID and not operator.may_store):
        raise context.invalid(f"this is not the signature of {operator.opcode}")
    type = statement.operands[0].type if operator.may_store else statement.type
    if operator.may_store and statement.type not in (VOID, type):
        raise context.invalid(f"this is not the signature of {operator.opcode}")
    if not operator.may_store:
        if isinstance(type, Struct):
            return _load_with_flag(context, operator, row, operands, type)
        if row.PerLane and not all_uniform(operands):
            return context.unpack(_load_per_lane(context, row, operands, context.dword_count(type)), type)
        return unpack_data(context, _load(context, statement, operator, row, operands), type, formatted=row.Formatted)
    data = pack_data(context, arguments[0], type, formatted=row.Formatted)
    if operator.opcode.endswith(".cmpswap") and len(operands) > 1:  # Like the data, what it is compared with is dwords.
        operands[1] = dag.join(dag.dwords(operands[1]))
    result = None if statement.type == VOID else run_of(len(data))
    memory = Memory(_type_in_buffer(context, type, row))
    node = dag.effect(dag.node(operator.opcode, result, [dag.join(data), *operands[1:]], memory))
    return context.unpack(dag.dwords(node), statement.type) if result else []


def _is_unpacked(context: Context, type: Type, formatted: bool) -> bool:
    """Whether each 16-bit element of the data has a dword to itself."""
    return formatted and context.bits(type) == 16 and context.target.has("unpacked-d16-vmem")


def pack_data(context: Context, value: Value, type: Type, *, formatted: bool) -> list[Node]:
    if _is_unpacked(context, type, formatted):
        return [bits.zero_extend(context.dag, half, 16) for half in value] if len(value) > 1 else value
    return context.pack(value, type)


def unpack_data(context: Context, dwords: list[Node], type: Type, *, formatted: bool) -> Value:
    if _is_unpacked(context, type, formatted):
        count = len(scalars_of(type))
        return (dwords + [context.dag.undefined()] * count)[:count]
    return context.unpack(dwords, type)


def _type_in_buffer(context: Context, type: Type, row: Row) -> str:
    """What patterns match as MemoryVT. A format converts each element, so there it is the elements that count."""
    size, count = context.byte_count(type), len(scalars_of(type))
    if row.Formatted and context.bits(type) == 16:
        return f"v{count}f16" if count > 1 else "f16"
    movable = context.bits(type) == 32 if row.Formatted else size in (1, 2) or size % 4 == 0
    if not movable:
        raise context.unsupported(f"buffer data of type {type}")
    return type_in_memory(size)


def _load(context: Context, statement: Statement, operator: Operator, row: Row, operands: list[Node]) -> list[Node]:
    type = statement.type
    in_buffer = _type_in_buffer(context, type, row)
    width = len(scalars_of(type)) if _is_unpacked(context, type, row.Formatted) else context.dword_count(type)
    extension = None
    if in_buffer in ("i8", "i16"):
        extension = "sign" if extension_for(context, statement, context.byte_count(type)) == "sign" else "zero"
    return _read(
        context, operator.opcode, width, operands, Memory(in_buffer, extension=extension), scalar=bool(row.PerLane)
    )


def _load_with_flag(context: Context, operator: Operator, row: Row, operands: list[Node], type: Struct) -> Value:
    """A result of data and an `i32` asks for TFE. To the patterns, it is one dword wider than its type in memory."""
    data = type.members[0] if type.members[1:] == (I32,) else type
    if isinstance(data, Struct) or (row.Formatted and context.bits(data) != 32):
        raise context.unsupported(f"a buffer load of {type}")
    in_buffer = _type_in_buffer(context, data, row)
    memory = Memory(in_buffer, extension="zero" if in_buffer in ("i8", "i16") else None)
    *dwords, flag = _read(context, operator.opcode, context.dword_count(data) + 1, operands, memory)
    return [*context.unpack(dwords, data), flag]


def _load_per_lane(context: Context, row: Row, operands: list[Node], width: int) -> list[Node]:
    """A scalar load whose operands differ by lane, as vector loads."""
    dag, dwords = context.dag, list[Node]()
    if len(operands) != 3 or operands[1].types != ("i32",):
        raise context.invalid("a scalar buffer load takes a resource, an i32 offset and a cache policy")
    resource, offset, policy = operands
    while len(dwords) < width:
        address = [resource, dag.integer("add", offset, 4 * len(dwords)), dag.constant(0), policy]
        count = min(width - len(dwords), context.target.trait("WidestBufferLoad"))
        dwords += _read(context, row.PerLane, count, address, Memory(run_of(count)))
    return dwords


def _read(
    context: Context, op: str, width: int, operands: list[Node], memory: Memory, *, scalar: bool = False
) -> list[Node]:
    """If no pattern loads this many dwords, it loads more: reading past the end of a buffer is harmless."""
    dag = context.dag
    uniform = all_uniform(operands)
    node = dag.node(op, run_of(width), operands, memory, uniform=uniform, scalar=uniform and scalar)
    if width.bit_count() > 1 and memory.type == run_of(width) and not context.target.selector.match(node):
        return _read(context, op, width + 1, operands, Memory(run_of(width + 1)), scalar=scalar)
    return dag.dwords(dag.volatile(node) if _is_volatile(operands[-1]) else dag.read(node))


def _is_volatile(policy: Node) -> bool:
    return policy.op == "timm" and bool(policy.value & _VOLATILE_POLICY)
