"""Turns each atomic update that has no instruction into a loop around a compare-and-swap."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from tdgen.backend.ir.module import BasicBlock, Constant, Function, Local, Operand, Statement
from tdgen.backend.ir.types import I1, VOID, Float, Integer, Pointer, Struct, Type
from tdgen.backend.lower.dag import Origin
from tdgen.backend.target import Target
from tdgen.runtime import Memory, Node

_CALLS = {"fmin": "llvm.minnum", "fmax": "llvm.maxnum", "fminimum": "llvm.minimum", "fmaximum": "llvm.maximum"}
_OPERATIONS = {**dict.fromkeys(["fadd", "fsub", *_CALLS], Float), "nand": Integer}


def with_swap_loops(function: Function, target: Target) -> Function:
    blocks: list[BasicBlock] = []
    last_piece: dict[str, str] = {}
    for block in function.blocks:
        label, statements = block.label, list[Statement]()
        for statement in block.statements:
            if statement.opcode == "atomicrmw" and _needs_loop(statement, target):
                before, loop, after = _loop(statement, label)
                blocks += [BasicBlock(label, (*statements, *before)), loop]
                label, statements = after.label, list(after.statements)
                last_piece[block.label] = label
            else:
                statements.append(statement)
        blocks.append(BasicBlock(label, tuple(statements)))

    def relabelled(statement: Statement) -> Statement:
        if statement.opcode != "phi" or (statement.name or "").startswith('"'):
            return statement
        return replace(statement, labels=tuple(last_piece.get(label, label) for label in statement.labels))

    if not last_piece:
        return function
    return replace(
        function, blocks=tuple(BasicBlock(each.label, tuple(map(relabelled, each.statements))) for each in blocks)
    )


def _needs_loop(update: Statement, target: Target) -> bool:
    type, pointer = update.type, cast(Pointer, update.operands[0].type)
    space = target.address_spaces.get(pointer.address_space)
    if not (
        space
        and isinstance(type, Float | Integer)
        and _OPERATIONS.get(update.detail) is type.__class__
        and type.bits in (32, 64)
    ):
        return False
    name, origin = f"{'f' if isinstance(type, Float) else 'i'}{type.bits}", Origin(update.span, False)
    operands = [Node("input", each, origin=origin) for each in (f"i{space.PointerBits}", name)]
    memory = Memory(name, pointer.address_space, alignment=type.bits // 8)
    return not target.selector.match(Node(f"atomic_load_{update.detail}", name, operands, memory=memory, origin=origin))


def _loop(update: Statement, label: str) -> tuple[list[Statement], BasicBlock, BasicBlock]:
    """What ends the block before, the loop, and the start of the block after. No name of the IR has a quote in it."""
    (pointer, operand), type, bits = update.operands, update.type, Integer(cast(Float, update.type).bits)
    again, done = f'"again {update.name}', f'"done {update.name}'
    code: list[Statement] = []

    def local(role: str, type: Type) -> Local:
        return Local(type, f'"{role} {update.name}')

    def add(
        role: str, opcode: str, type: Type, *operands: Operand, detail: str = "", indices: tuple[int, ...] = ()
    ) -> Local:
        code.append(Statement(opcode, type, operands, update.span, local(role, type).name, detail, indices=indices))
        return local(role, type)

    guess = add("guess", "phi", bits, local("first", bits), local("found", bits))
    code[0] = replace(code[0], labels=(label, again))
    old = add("old", "bitcast", type, guess)
    if update.detail == "nand":
        new = add("new", "xor", type, add("both", "and", type, old, operand), Constant(type, (1 << bits.bits) - 1))
    elif update.detail in _CALLS:
        new = add("new", "call", type, old, operand, detail=_CALLS[update.detail])
    else:
        new = add("new", update.detail, type, old, operand)
    operands, pair = (pointer, guess, add("bits", "bitcast", bits, new)), local("pair", Struct((bits, I1)))
    code.append(replace(update, opcode="cmpxchg", detail="cmpxchg", type=pair.type, operands=operands, name=pair.name))
    found, won = (
        add("found", "extractvalue", bits, pair, indices=(0,)),
        add("won", "extractvalue", I1, pair, indices=(1,)),
    )
    code.append(Statement("br", VOID, (won,), update.span, labels=(done, again)))
    first = Statement("load", bits, (pointer,), update.span, local("first", bits).name, align=update.align)
    before = [first, Statement("br", VOID, (), update.span, labels=(again,))]
    return (
        before,
        BasicBlock(again, tuple(code)),
        BasicBlock(done, (Statement("bitcast", type, (found,), update.span, update.name),)),
    )
