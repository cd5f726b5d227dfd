"""Lowers a whole function, block by block and statement by statement."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tdgen.backend.errors import unsupported
from tdgen.backend.flow.divergence import Divergence, only_value
from tdgen.backend.flow.graph import Block, Graph, Phi, build_graph
from tdgen.backend.flow.order import definitions, order_blocks
from tdgen.backend.interface import Interface
from tdgen.backend.ir import module
from tdgen.backend.ir.module import Function, Local, Operand, Statement
from tdgen.backend.ir.statements import CASTS, FLOAT_OPCODES, INTEGER_OPCODES
from tdgen.backend.ir.types import I1, Float, Pointer, scalars_of
from tdgen.backend.lower import arithmetic, atomics, attributes, calls, convention, kernel, members, memory
from tdgen.backend.lower.context import Context, Value
from tdgen.backend.lower.dag import DWORD, END_OF_BLOCK, PER_LANE, Dag, width_of
from tdgen.backend.lower.scalars.bits import as_condition, zero_extend
from tdgen.backend.lower.swap_loops import with_swap_loops
from tdgen.backend.machine import Bank, Part, Register
from tdgen.backend.target import Target
from tdgen.base.limits import Limits
from tdgen.runtime import Node

# Each takes the context, the statement and the values of its operands.
_LOWERINGS: dict[str, Callable[..., Value]] = {
    **dict.fromkeys(INTEGER_OPCODES, arithmetic.integer_binary),
    **dict.fromkeys(FLOAT_OPCODES, arithmetic.float_binary),
    **dict.fromkeys(CASTS, arithmetic.cast),
    "addrspacecast": memory.cast_address,
    "fneg": arithmetic.negation,
    "icmp": arithmetic.comparison,
    "fcmp": arithmetic.comparison,
    "select": arithmetic.selection,
    "freeze": members.freeze,
    "extractelement": members.extract_element,
    "insertelement": members.insert_element,
    "shufflevector": members.shuffle,
    "extractvalue": members.extract_value,
    "insertvalue": members.insert_value,
    "getelementptr": memory.element_pointer,
    "load": atomics.load,
    "store": atomics.store,
    "atomicrmw": atomics.update,
    "cmpxchg": atomics.update,
    "fence": atomics.fence,
    "call": calls.call,
}
_SHORT_VECTOR = 4
_UPDATES = ("atomicrmw", "cmpxchg")


class Ending(NamedTuple):
    """The value of an `END_OF_BLOCK`. Its operands are what is copied, or else returned, and then any condition."""

    block: Block
    copied: tuple[Part, ...]
    """The phis of its successors."""
    next_phis: tuple[Part, ...]
    """Those of the block that follows it in the code."""


class Lowered(NamedTuple):
    live_in: list[Register]
    nodes: list[Node]
    graph: Graph
    divergence: Divergence
    vector_results: int
    """How many of the dwords that are returned go in vector registers. They come first."""
    interface: Interface


def lower(function: Function, target: Target, limits: Limits, *, scalar_arithmetic: bool) -> Lowered:
    interface = attributes.interface_of(function, target)
    graph = build_graph(with_swap_loops(function, target), calls.is_kill)
    order_blocks(graph)
    for block in (block for block in graph.blocks if (block.condition or block.loop) and not target.has_role("branch")):
        raise unsupported(f"with the tables for {target.gpu}, control flow", block.span)
    homes = definitions(graph, [argument.name for argument in function.arguments])
    varying = {argument.name for argument in function.arguments if not (argument.inreg or function.is_kernel)}
    divergence = Divergence(graph, homes, varying, partial(_uniformity, target))
    dag = Dag(target, limits, graph.blocks[0], scalar_arithmetic=scalar_arithmetic)
    dag.span = function.span
    context = Context(target, dag, function, interface, _users(graph, target), attributes.data_layout(function))
    dag.in_long_vector = function.is_kernel  # Its arguments are taken apart as they are used.
    memory.place_variables(context)
    values, live_in = (kernel if function.is_kernel else convention).receive_arguments(context, function)
    blocks = _Blocks(context, graph, divergence, values)
    for block in graph.blocks:
        blocks.lower(block)
    return Lowered(live_in, dag.finish(), graph, divergence, blocks.vector_results, interface)


class _Blocks:
    def __init__(self, context: Context, graph: Graph, divergence: Divergence, arguments: dict[str, Value]) -> None:
        self.vector_results = 0
        self._context, self._dag, self._graph, self._divergence = context, context.dag, graph, divergence
        self._values = arguments
        self._last_values: dict[str, Value] = {}
        """What each lane last had, for those that are read after a loop that lanes leave on different turns."""
        self._escaping = {
            operand.name
            for block in graph.blocks
            for operand, user, _ in block.operands()
            if isinstance(operand, Local) and divergence.escapes(operand.name, user)
        }
        self._registers: dict[Phi, list[Register]] = {}
        for block in graph.blocks:
            used = (phi for phi in block.phis if phi.name in context.users and phi.incoming and not only_value(phi))
            self._registers |= {phi: self._new_registers(phi) for phi in used}

    def lower(self, block: Block) -> None:
        context, dag = self._context, self._dag
        dag.block = block
        if block.loop and block is block.loop.header and not context.clobbered:
            body = self._graph.blocks[block.position : block.loop.latch.position + 1]
            context.clobbered = any(_clobbers(context.target, item) for each in body for item in each.statements)
        for phi in block.phis:
            if phi.name in context.users:
                dag.span = phi.span
                self._define(phi.name, self._phi_value(phi))
        for statement in block.statements:
            dag.span = statement.span
            self._define(statement.name or "", self._value_of(statement))
            context.clobbered = context.clobbered or _clobbers(context.target, statement)
        dag.span = block.span
        self._end(block)

    def _define(self, name: str, value: Value) -> None:
        dag = self._dag
        self._values[name] = value
        if name in self._escaping:
            self._last_values[name] = [
                dag.join(
                    [dag.read(dag.machine(PER_LANE, "i32", [dword])) for dword in dag.dwords(scalar)], scalar.types[0]
                )
                for scalar in value
            ]

    def _value_of(self, operand: Operand) -> Value:
        context, dag = self._context, self._dag
        match operand:
            case Local() if operand.name in self._values:
                escapes = operand.name in self._escaping and self._divergence.escapes(operand.name, dag.block)
                return (self._last_values if escapes else self._values)[operand.name]
            case Local() if operand.name in context.users:
                raise context.invalid(f"'%{operand.name[:40]}' is not defined above")
            case module.Constant():
                return [dag.constant(operand.bits, context.node_type(type)) for type in scalars_of(operand.type)]
            case Local() | module.Undefined():  # A phi or a kernel's argument that only dead code reads has no value.
                return [dag.undefined(context.node_type(type)) for type in scalars_of(operand.type)]
            case module.Aggregate():
                return [scalar for member in operand.members for scalar in self._value_of(member)]
            case module.Variable():
                return memory.variable_address(context, operand)
            case Statement():
                inputs = list(map(self._value_of, operand.operands))
                dag.spend(sum(len(value) for value in inputs if len(value) > 1))
                dag.in_long_vector = max([len(scalars_of(operand.type)), *map(len, inputs)]) > _SHORT_VECTOR
                return _LOWERINGS[operand.opcode](context, operand, *inputs)

    def _new_registers(self, phi: Phi) -> list[Register]:
        """One for each scalar. Only the vector unit computes with floats, so those stay there."""
        dag, uniform = self._dag, phi.name not in self._divergence.varying
        dag.span = phi.span
        dag.spend(len(scalars_of(phi.type)) * len(phi.incoming))
        return [
            Register(
                Bank.SCALAR if uniform and dag.scalar_arithmetic and not isinstance(type, Float) else Bank.VECTOR,
                width_of(self._context.node_type(type)),
                uniform,
            )
            for type in scalars_of(phi.type)
        ]

    def _phi_value(self, phi: Phi) -> Value:
        if phi not in self._registers:
            return self._value_of(only_value(phi) or module.Undefined(phi.type))
        dag, value = self._dag, []
        for type, register in zip(scalars_of(phi.type), self._registers[phi], strict=True):
            scalar, most = register.bank is Bank.SCALAR, 1 if type == I1 else DWORD
            node_type = self._context.node_type(type)
            value.append(dag.input(node_type, register.parts, uniform=register.uniform, scalar=scalar, most=most))
        return value

    def _parts_of(self, blocks: list[Block]) -> tuple[Part, ...]:
        registers = (register for block in blocks for phi in block.phis for register in self._registers.get(phi, ()))
        return tuple(part for register in registers for part in register.parts)

    def _end(self, block: Block) -> None:
        """A phi is copied into whichever way a branch goes: to the lanes that go elsewhere, it is not live."""
        context, dag, graph = self._context, self._dag, self._graph
        operands: list[Node] = []
        for phi in (phi for successor in block.successors for phi in successor.phis if phi in self._registers):
            scalars = zip(scalars_of(phi.type), self._value_of(phi.incoming[block]), strict=True)
            operands += [zero_extend(dag, scalar, 1) if type == I1 else scalar for type, scalar in scalars]
        if block is graph.exit and block.phis:
            results = convention.return_results(context, context.function, self._values[block.phis[0].name])
            operands, self.vector_results = results[Bank.VECTOR] + results[Bank.SCALAR], len(results[Bank.VECTOR])
        if block is graph.discard and context.function.convention == "amdgpu_ps":
            dag.effect(dag.node("export_nothing", None, []))
        if block.condition:
            operands.append(as_condition(dag, self._value_of(block.condition)[0]))
        following = graph.blocks[block.position + 1 : block.position + 2]
        ending = Ending(block, self._parts_of(block.successors), self._parts_of(following))
        dag.effect(dag.machine(END_OF_BLOCK, None, operands, ending))


def _uniformity(target: Target, statement: Statement) -> bool | None:
    if statement.opcode == "call":
        return calls.uniformity(target, statement)
    return False if statement.opcode in _UPDATES else None


def _has_effects(target: Target, statement: Statement) -> bool:
    if statement.opcode == "call":
        return calls.may_write(target, statement)
    return statement.opcode in ("store", "fence", *_UPDATES) or bool(statement.flags & {"volatile", "atomic"})


def _clobbers(target: Target, statement: Statement) -> bool:
    """Whether global memory may be different after a statement, by its doing or by another wave's."""
    pointer = statement.operands[0].type if statement.opcode in ("load", "store", *_UPDATES) else None
    space = target.address_spaces.get(pointer.address_space) if isinstance(pointer, Pointer) else None
    private = statement.opcode == "load" or (space and space.VariableBytes)
    return _has_effects(target, statement) and not (private and not statement.flags & atomics.ACQUIRING)


def _users(graph: Graph, target: Target) -> dict[str, list[Statement]]:
    """A phi, a branch or a return stands among them as a statement with no operands."""
    statements = [statement for block in graph.blocks for statement in block.statements]
    readers: dict[str | None, tuple[Statement, tuple[Operand, ...]]] = {
        item.name: (item, item.operands) for item in statements
    }
    other = Statement("phi", I1, (), graph.exit.span)
    readers |= {phi.name: (other, tuple(phi.incoming.values())) for block in graph.blocks for phi in block.phis}
    waiting = [(item, item.operands) for item in statements if _has_effects(target, item)]
    done = {item.name for item, _ in waiting}
    waiting += [(other, (block.condition,)) for block in graph.blocks if block.condition]
    waiting += [(other, (Local(phi.type, phi.name),)) for phi in graph.exit.phis]
    users: dict[str, list[Statement]] = {}
    for user, operands in waiting:
        for name in (operand.name for operand in operands if isinstance(operand, Local)):
            users.setdefault(name, []).append(user)
            if name in readers and name not in done:
                done.add(name)
                waiting.append(readers[name])
    return users
