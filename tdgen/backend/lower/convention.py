"""The shader calling conventions: where arguments arrive and results leave."""

from __future__ import annotations

from collections.abc import Iterator

from tdgen.backend.ir.module import Function
from tdgen.backend.ir.types import HALF, Array, Float, Struct, Type, Vector, element_of, parts_of, scalars_of
from tdgen.backend.lower.attributes import number_attribute
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.scalars import floats
from tdgen.backend.lower.scalars.bits import extend
from tdgen.backend.machine import Bank, Part, Register
from tdgen.backend.target import Target
from tdgen.runtime import Node


def receive_arguments(context: Context, function: Function) -> tuple[dict[str, Value], list[Register]]:
    """The value of each argument, and the registers that hold them."""
    registers = {bank: Register(bank, 0, first=0) for bank in Bank}
    pieces = [(argument, type) for argument in function.arguments for type in _pieces(argument.type)]
    for argument in function.arguments:
        if argument.referent:
            raise context.unsupported("a 'byref' argument of a shader")
    if pieces and not context.target.trait("TakesArguments"):
        raise context.unsupported(f"on {context.target.gpu}, a shader with arguments")
    supplied = -1
    registers[Bank.SCALAR].width = context.interface.platform.ShaderScalars
    if function.convention == "amdgpu_ps" and context.target.trait("TakesArguments"):
        supplied = _pixel_inputs(context, function, [argument.name for argument, _ in pieces if not argument.inreg])
        if _lacks_weights(context.target, supplied):
            registers[Bank.VECTOR].width = context.target.trait("DwordsOfWeights")
    values: dict[str, Value] = {argument.name: [] for argument in function.arguments}
    for argument, type in pieces:
        if argument.inreg or supplied & 1:
            values[argument.name] += _receive(context, type, registers[Bank.SCALAR if argument.inreg else Bank.VECTOR])
        else:
            values[argument.name] += context.unpack([], type)
        supplied >>= not argument.inreg
    return values, [register for register in registers.values() if register.width]


def _pixel_inputs(context: Context, function: Function, names: list[str]) -> int:
    """A bit for each vector argument that gets registers. As with llc, an input that nothing uses gets none."""
    every = (1 << context.target.trait("PixelInputs")) - 1
    used = sum(1 << number for number, name in enumerate(names) if name in context.users) & every
    supplied = number_attribute(function, "InitialPSInputAddr", 0) & every | used
    if _lacks_weights(context.target, supplied):
        context.interface.pixel_inputs = used | 1, supplied | 1
    else:  # If none of the weights that have registers is used, the first of them is switched on.
        context.interface.pixel_inputs = used | (supplied & -supplied) * _lacks_weights(context.target, used), supplied
    return supplied | ~every


def _lacks_weights(target: Target, supplied: int) -> bool:
    """Whether the hardware insists on supplying interpolation weights that the shader did not ask for."""
    needs_perspective = supplied & target.trait("PositionWInput")
    return not supplied & target.trait("PerspectiveWeightInputs" if needs_perspective else "WeightInputs")


def _pieces(type: Type) -> Iterator[Type]:
    """The scalars and vectors of a type."""
    if isinstance(type, Struct | Array):
        for part in parts_of(type):
            yield from _pieces(part)
    else:
        yield type


def _is_packed(context: Context, type: Type) -> bool:
    """Otherwise each narrow scalar has a register to itself, in which a half is held as a float."""
    bits = context.bits(type)
    return bits >= 32 or (bits == 16 and bool(context.target.trait("PacksHalfArguments")))


def _receive(context: Context, type: Type, register: Register) -> Value:
    dag, packed = context.dag, _is_packed(context, type)
    first = register.width
    register.width += len(context.pack(context.unpack([], type), type)) if packed else len(scalars_of(type))
    if register.width > context.target.register_count(register.bank):
        raise context.invalid(f"the arguments do not fit in the {register.bank.name.lower()} registers")
    uniform = register.bank is Bank.SCALAR
    dwords = [dag.input("i32", (Part(register, n),), uniform=uniform) for n in range(first, register.width)]
    if packed:
        return context.unpack(dwords, type)
    return [floats.narrow(dag, dag.cast(dword, "f32"), 16) for dword in dwords] if element_of(type) == HALF else dwords


def return_results(context: Context, function: Function, value: Value) -> dict[Bank, list[Node]]:
    """The dwords to leave in each bank, from its first register upward. Floats go in vector registers."""
    dag, scalars = context.dag, iter(value)
    results: dict[Bank, list[Node]] = {bank: [] for bank in Bank}
    for type in _pieces(function.result) if value else ():
        piece = [next(scalars) for _ in scalars_of(type)]
        if not isinstance(type, Vector) and {"signext", "zeroext"} & {*function.keywords}:
            piece = [extend(dag, piece[0], context.bits(type), signed="signext" in function.keywords)]
        if _is_packed(context, type):
            piece = context.pack(piece, type)
        elif element_of(type) == HALF:
            piece = [floats.widen(dag, half, 16) for half in piece]
        in_vectors = isinstance(element_of(type), Float) or context.target.trait("ReturnsAnywhere")
        results[Bank.VECTOR if in_vectors else Bank.SCALAR] += piece
    return results
