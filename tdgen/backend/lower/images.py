"""The image intrinsics. A variant is looked up by the widths of the data and the address, so no pattern is needed.

The arguments are, where the operation has them: data, dmask, the address, the resource, the sampler and `unorm`,
the TFE and LWE bits, and the cache policy.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from tdgen.backend.gcn.images import Images, address_counts
from tdgen.backend.ir.module import Statement
from tdgen.backend.ir.types import I32, VOID, Float, Scalar, Struct, Type, element_of, scalars_of
from tdgen.backend.lower.buffers import pack_data, unpack_data
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import Origin, constant_of, run_of
from tdgen.backend.lower.scalars import bits
from tdgen.backend.target import Row
from tdgen.runtime import MachineNode, Node

_FEWEST_SEPARATE_ADDRESSES = 3  # For fewer, a move is cheaper than the longer instruction.


class _Argument(NamedTuple):
    type: Type
    value: Value


@dataclass(slots=True)
class _Access:
    """An image instruction in the making."""

    operation: Row
    data: list[Node] = field(default_factory=list)
    address: list[Node] = field(default_factory=list)
    operands: dict[str, Node | int] = field(default_factory=dict)


def lower(
    context: Context, statement: Statement, images: Images, operation: Row, dimension: Row, values: list[Value]
) -> Value:
    arguments = _name_arguments(context, statement, operation, dimension, values)
    if operation.MSAA and not dimension.MSAA:
        raise context.invalid(f"{operation.Intrinsic} needs a multisampled image")
    access = _Access(_drop_zeros(context, images, operation, arguments))
    access.operands = _descriptors(context, arguments) | _modifiers(context, operation, dimension, arguments)
    _pack_address(context, images, access, arguments)
    has_flag = bool(access.operands["tfe"] or access.operands["lwe"])
    data_type = _returned_data(context, statement.type, has_flag)
    if operation.Atomic:
        return _atomic(context, images, access, arguments["data"], data_type, has_flag)
    dmask = context.constant(arguments["dmask"][0].value, "dmask")
    if dmask > 0xF:
        raise context.invalid(f"dmask {dmask:#x} has more than four bits")
    if operation.Store:
        return _store(context, images, access, arguments["data"][0], dmask, data_type)
    return _load(context, images, access, dmask, data_type, has_flag)


def _name_arguments(
    context: Context, statement: Statement, operation: Row, dimension: Row, values: list[Value]
) -> dict[str, list[_Argument]]:
    counts = {
        "data": operation.Store + operation.Atomic + operation.CompareSwap,
        "dmask": not operation.Atomic,
        **address_counts(operation, dimension),
        "resource": 1,
        "sampler": operation.Sampler,
        "unorm": operation.Sampler,
        "failures": 1,
        "policy": 1,
    }
    if len(values) != sum(counts.values()):
        raise context.invalid(f"this intrinsic takes {sum(counts.values())} arguments, not {len(values)}")
    given = map(_Argument, (operand.type for operand in statement.operands), values)
    return {name: [next(given) for _ in range(count)] for name, count in counts.items()}


def _drop_zeros(context: Context, images: Images, operation: Row, arguments: dict[str, list[_Argument]]) -> Row:
    """The cheapest form of an operation, given the arguments that are constant zeros. It takes those away."""
    for name, link in (("level", "WithoutLevel"), ("bias", "WithoutBias"), ("offset", "WithoutOffset")):
        cheaper = images.operation(getattr(operation, link))
        if cheaper and _is_zero(context, *arguments[name][0]):
            operation, arguments[name] = cheaper, []
    return operation


def _is_zero(context: Context, type: Type, value: Value) -> bool:
    constant = constant_of(value[0]) if isinstance(type, Scalar) else None
    significant_bits = context.bits(type) - isinstance(type, Float)  # -0.0 will do
    return constant is not None and constant % (1 << significant_bits) == 0


def _descriptors(context: Context, arguments: dict[str, list[_Argument]]) -> dict[str, Node | int]:
    operands: dict[str, Node | int] = {}
    for name, operand in (("resource", "srsrc"), ("sampler", "ssamp")):
        for type, value in arguments[name]:
            if context.dword_count(type) > len(context.target.dword_indices):
                raise context.invalid(f"a {type} is no {name}")
            operands[operand] = context.dag.join(context.pack(value, type))
    return operands


def _modifiers(
    context: Context, operation: Row, dimension: Row, arguments: dict[str, list[_Argument]]
) -> dict[str, int]:
    failures = context.constant(arguments["failures"][0].value, "texfailctrl")
    policy = context.constant(arguments["policy"][0].value, "the cache policy")
    if failures > 3:
        raise context.invalid(f"texfailctrl is {failures}, but only 1 (TFE) and 2 (LWE) may be set")
    return {
        "dim": dimension.Encoding,
        "da": int(dimension.DA),
        "unorm": context.constant(arguments["unorm"][0].value, "unorm") & 1 if operation.Sampler else 1,
        "tfe": failures & 1,
        "lwe": failures >> 1,
        "glc": policy & 1 | operation.Atomic,  # which makes an atomic return the old value
        "slc": policy >> 1 & 1,
        "dlc": policy >> 2 & 1,
    }


def _pack_address(context: Context, images: Images, access: _Access, arguments: dict[str, list[_Argument]]) -> None:
    """Halves pair up within each group: the gradients along x, those along y, and the coordinates with the level."""
    target, gradients = context.target, arguments["gradients"]
    coordinates = arguments["coordinates"] + arguments["level"]
    a16, g16 = _is_16_bit(context, coordinates), _is_16_bit(context, gradients)
    if a16 and not target.has("a16"):
        raise context.unsupported(f"on {target.gpu}, a 16-bit image address")
    if g16 and target.has("g16"):
        access.operation = images.operation(access.operation.WithG16) or access.operation
    elif gradients and g16 != a16 and not target.has("g16"):
        raise context.unsupported(f"on {target.gpu}, a mix of 16-bit and 32-bit gradients and coordinates")
    middle = len(gradients) // 2
    groups = [arguments[name] for name in ("offset", "bias", "compare")]
    for group in (*groups, gradients[:middle], gradients[middle:], coordinates):
        width = 16 if _is_16_bit(context, group) else 32
        access.address += bits.pack(context.dag, [argument.value[0] for argument in group], width)
    access.operands["a16"] = int(a16)


def _is_16_bit(context: Context, group: list[_Argument]) -> bool:
    widths = {context.bits(type) if isinstance(type, Scalar) else 0 for type, _ in group}
    if len(widths) > 1 or not widths <= {16, 32}:
        raise context.invalid("the parts of an image address must be scalars, all of 32 bits or all of 16")
    return widths == {16}


def _returned_data(context: Context, type: Type, has_flag: bool) -> Type:
    if not isinstance(type, Struct):
        if has_flag:
            raise context.invalid(f"this call asks for TFE or LWE, but its {type} result has no i32 for the flag")
        return type
    if not has_flag or type.members[1:] != (I32,):
        raise context.invalid(f"{type} is not this call's result: an i32 follows the data if it asks for TFE or LWE")
    return type.members[0]


def _is_d16(context: Context, access: _Access, type: Type) -> bool:
    target, width = context.target, context.bits(type)
    has_d16 = access.operation.HasD16 and (target.has("packed-d16-vmem") or target.has("unpacked-d16-vmem"))
    if width != 32 and not (width == 16 and has_d16):
        raise context.unsupported(f"on {target.gpu}, {access.operation.Intrinsic} with {element_of(type)} data")
    access.operands["d16"] = int(width == 16)
    return width == 16


def _load(context: Context, images: Images, access: _Access, dmask: int, type: Type, has_flag: bool) -> Value:
    dag, operation = context.dag, access.operation
    if type == VOID:
        access.operands["dmask"] = dmask
        dag.effect(_instruction(context, images, access, 0))
        return []
    d16, lanes = _is_d16(context, access, type), operation.Lanes or dmask.bit_count()
    if lanes > len(scalars_of(type)):
        raise context.invalid(f"dmask {dmask:#x} loads {lanes} lanes, which do not fit in a {type}")
    if not lanes and not has_flag:
        return context.unpack([], type)
    access.operands["dmask"] = dmask = dmask if lanes else 1  # The hardware always writes a dword before the flag.
    written = images.data_dwords(operation, dmask, d16)
    padded = d16 and operation.Gather4 and context.target.has("image-gather4-d16-bug")
    dwords = dag.dwords(dag.read(_instruction(context, images, access, (lanes if padded else written) + has_flag)))
    return unpack_data(context, dwords[:written], type, formatted=True) + dwords[written : written + has_flag]


def _store(context: Context, images: Images, access: _Access, data: _Argument, dmask: int, returned: Type) -> Value:
    dag, lanes = context.dag, len(data.value)
    if returned != VOID:
        raise context.invalid("an image store returns nothing")
    d16 = _is_d16(context, access, data.type)
    if dmask.bit_count() > lanes:
        raise context.invalid(f"dmask {dmask:#x} stores {dmask.bit_count()} lanes, but a {data.type} has {lanes}")
    access.operands["dmask"] = dmask
    access.data = pack_data(context, data.value, data.type, formatted=True)
    if d16 and context.target.has("image-store-d16-bug"):
        access.data += [dag.undefined()] * (lanes - len(access.data))
    dag.effect(_instruction(context, images, access, len(access.data)))
    return []


def _atomic(
    context: Context, images: Images, access: _Access, data: list[_Argument], type: Type, has_flag: bool
) -> Value:
    dag = context.dag
    if any(argument.type != type for argument in data) or not isinstance(type, Scalar) or context.bits(type) < 32:
        raise context.invalid("an image atomic takes and returns scalars of one type, of 32 or 64 bits")
    access.data = [dword for argument in data for dword in context.pack(argument.value, type)]
    access.operands["dmask"] = (1 << len(access.data)) - 1
    access.data += [dag.constant(0)] * has_flag
    dwords = dag.dwords(dag.effect(_instruction(context, images, access, len(access.data))))
    return context.unpack(dwords[: context.dword_count(type)], type) + dwords[-1:] * has_flag


def _instruction(context: Context, images: Images, access: _Access, data_width: int) -> Node:
    dag, address, operands = context.dag, access.address, dict(access.operands)
    separate = _FEWEST_SEPARATE_ADDRESSES <= len(address) <= images.most_separate_addresses and not _is_run(
        context, address
    )
    form = images.variant(access.operation.Name, "nsa" if separate else "contiguous", data_width, len(address))
    if form is None:
        widths = f"{data_width} data and {len(address)} address dwords"
        raise context.unsupported(f"on {context.target.gpu}, {access.operation.Intrinsic} with {widths}")
    if access.data:
        operands["vdata"] = dag.join(access.data)
    operands |= {f"vaddr{n}": dword for n, dword in enumerate(address)} if separate else {"vaddr": dag.join(address)}
    for name, operand in operands.items():
        if isinstance(operand, Node) and len(dag.dwords(operand)) != form.slots[name].width:
            raise context.invalid(f"'{name}' needs {form.slots[name].width} dwords, not {len(dag.dwords(operand))}")
    types = [run_of(data_width)] if form.outputs else []
    return MachineNode(
        form.name, types, [operands.get(name, 0) for name in form.inputs], origin=Origin(dag.span, False)
    )


def _is_run(context: Context, dwords: list[Node]) -> bool:
    """Whether dwords already lie in order in one register."""
    places = [_place(context, dword) for dword in dwords]
    return places == [(places[0][0], places[0][1] + n) for n in range(len(places))]


def _place(context: Context, dword: Node) -> tuple[object, int]:
    if dword.op == "EXTRACT_SUBREG":
        return dword.operands[0], context.target.sub_registers[dword.operands[1]].start
    return dword.value[0] if dword.op == "input" else (dword, 0)
