"""Giving each node of a pattern its type variables, and gathering the constraints on them."""

from __future__ import annotations

from typing import NamedTuple

from tdgen.base.wording import counted
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.operators import Link, Operator
from tdgen.model.patterns.signatures import Signature, Slot, check_reg_sequence
from tdgen.model.patterns.sources import Pattern
from tdgen.model.patterns.trees import Kind, PatternError, Tree, defined_here
from tdgen.model.patterns.types.facts import is_register_class
from tdgen.model.patterns.types.solver import Constraints, Related, Variable
from tdgen.records import Record

_REPLACES = "the one replaces the other"


class Typed(NamedTuple):
    """One place in a pattern. Under an instruction, `slot` is the operand that it fills, or None for a default."""

    tree: Tree
    variables: list[Variable]
    operands: list[Typed]
    slot: Slot | None = None


class TypedPattern:
    """The variables of one pattern. Its alternatives share their names and their result, and so inform each other."""

    def __init__(self, pattern: Pattern, context: Context) -> None:
        self._loose = pattern.loose
        self._context, self._parameter = context, context.parameters.get
        self.constraints = constraints = Constraints()
        self._named: dict[str, Variable] = {}
        self._widths: dict[str | None, int] = {}
        self._complex: dict[str, Tree] = {}
        self._variables: list[Variable] = []
        self.sources: list[Typed] = []
        self.source_variables: list[list[Variable]] = []
        for source in pattern.sources:
            self.sources.append(self._source(source))
            self.source_variables.append(self._variables)
            self._variables = []
        bound, self._named = self._named, {}
        self._instruction_variables: list[Variable] = []
        self.result = self._result(pattern.result, None, is_root=True)
        self.result_variables = self._variables
        self._tie_roots(pattern)
        for name, variable in self._named.items():
            if name in bound:
                constraints.pass_on(bound[name], variable)
        in_sources = [variable for variables in self.source_variables for variable in variables]
        constraints.in_registers = in_sources + self._instruction_variables
        matched = set(map(constraints.group, in_sources))
        constraints.free_results = [one for one in self._instruction_variables if constraints.group(one) not in matched]
        if len(self.sources) > 1:
            constraints.copies = self._copies(in_sources)

    def _fresh(self, tree: Tree, count: int, by_name: bool = True) -> list[Variable]:
        """Variables for a node's results, with what its casts and its name say."""
        facts, constraints = self._context.facts, self.constraints
        variables = [constraints.variable(tree)] if count == 1 else [constraints.variable(tree) for _ in range(count)]
        self._variables += variables
        for index, type in tree.casts:
            if index >= count:
                raise PatternError(f"{tree.text()} has {counted(count, 'result')}, too few for its cast")
            constraints.learn(variables[index], facts.of_cast(type), self._parameter(type))
        if tree.hints and count:
            constraints.hints += [(variables[0], facts.of_cast(type)) for type in tree.hints]
        kind, head = tree.kind, tree.head
        if kind is Kind.NUMBER:
            constraints.learn(variables[0], facts.number)
        elif head and kind is Kind.COMPLEX and self._takes_any_type(tree, head):
            constraints.hints.append((variables[0], facts.of_cast(head.get_record("Ty"))))
        elif head and (kind is Kind.LEAF or kind is Kind.COMPLEX):
            only_spelt = tree.name is None and head.is_a("ValueType")
            parameter = None if only_spelt else self._parameter(head)
            constraints.learn(variables[0], facts.of_leaf(head, tree.name is not None), parameter)
        if tree.name and count and by_name:
            first = self._named.setdefault(tree.name, variables[0])
            if first != variables[0]:
                constraints.unify(first, variables[0], "they have the same name")
        return variables

    def _takes_any_type(self, tree: Tree, complex: Record) -> bool:
        is_operator = bool(tree.operands) or not tree.name
        return complex.get_record("Ty").name == "untyped" or (is_operator and complex in self._loose)

    def _source(self, tree: Tree) -> Typed:
        if tree.kind is Kind.INSTRUCTION or tree.kind is Kind.TRANSFORM:
            raise PatternError(f"'{tree.label}' can be in the result of a pattern, but not in its source")
        operands = [self._source(operand) for operand in tree.operands]
        if tree.head and tree.kind is Kind.NODE:
            operator = self._context.operators[tree.head]
            typed = Typed(tree, self._fresh(tree, operator.results), operands)
            self._apply_profile(operator, typed)
            return typed
        if tree.kind is Kind.COMPLEX:
            self._widths.update(complex_outputs(tree))
            if tree.name and width(tree) > 1:
                self._complex[tree.name] = tree
        return Typed(tree, self._fresh(tree, 1), operands)

    def _apply_profile(self, operator: Operator, typed: Typed) -> None:
        tree, constraints = typed.tree, self.constraints
        positions = typed.variables + [_value_of(operand) for operand in typed.operands]
        if operator.operands not in (None, len(tree.operands)) or len(positions) < operator.positions:
            wanted = max(operator.operands or 0, operator.positions - operator.results)
            takes = ("at least " if operator.operands is None else "") + counted(wanted, "operand")
            message = f"'{tree.label}' takes {takes}, but has {len(tree.operands)} in {tree.text()}"
            raise PatternError(message, defined_here(operator.record))
        parameter = self._parameter(tree.head)
        for index, (position, fact) in enumerate(operator.facts):
            constraints.learn(positions[position], fact, parameter, index)
        for position, operand in enumerate(tree.operands, operator.results):
            if operand.hints and any(position in pair for pair in operator.same):
                for type in operand.hints:
                    constraints.learn(positions[position], self._context.facts.of_cast(type))
        for one, other in operator.same:
            constraints.unify(positions[one], positions[other], operator.record)
        for link in operator.links:
            first = self._named_type(typed, link) if link.names_type else positions[link.first]
            constraints.related.append(Related(link.relation, first, positions[link.second], operator.record))

    def _named_type(self, typed: Typed, link: Link) -> Variable:
        """The type that an operand such as the `i8` of `(sext_inreg x, i8)` spells."""
        index = link.first - len(typed.variables)
        operand = typed.tree.operands[index] if index >= 0 else typed.tree
        if not (operand.head and operand.head.is_a("ValueType")):
            raise PatternError(f"'{typed.tree.label}' needs the name of a type, not {operand.text()}")
        variable = self.constraints.variable(operand)
        self.constraints.learn(variable, self._context.facts.of_cast(operand.head), self._parameter(operand.head))
        return variable

    def _result(self, tree: Tree, slot: Slot | None, is_root: bool = False) -> Typed:
        if tree.name:
            # A register may change its type on the way through, as in the pattern for a bit cast.
            is_retyped = is_root and tree.head is not None and is_register_class(tree.head)
            return Typed(tree, self._fresh(tree, 1, by_name=not is_retyped), [], slot)
        if tree.head and tree.kind is Kind.INSTRUCTION:
            return self._instruction(tree, tree.head, slot)
        if tree.kind is Kind.TRANSFORM and len(tree.operands) != 1:
            raise PatternError(f"the transform '{tree.label}' takes 1 operand, but has {len(tree.operands)}")
        if tree.kind is Kind.NODE or tree.kind is Kind.COMPLEX:
            help = "give it the $name of a node in the source"
            raise PatternError(f"{tree.text()} can be in the source of a pattern, but not in its result", help=help)
        return Typed(tree, self._fresh(tree, 1), [self._result(operand, None) for operand in tree.operands], slot)

    def _instruction(self, tree: Tree, record: Record, slot: Slot | None) -> Typed:
        signature, constraints = self._context.signatures[record], self.constraints
        if record.name == "REG_SEQUENCE":
            check_reg_sequence(tree.operands)
        operands, parameter = [], self._parameter(record)
        for child, filled in self._arranged(signature, tree):
            if filled and len(filled.parts) > 1 and self._is_address_by_another_type(child, filled):
                operands.append(Typed(child, [constraints.variable(child)], [], filled))
                continue
            operands.append(self._result(child, filled))
            variable = _value_of(operands[-1])
            if filled and filled.fact:
                constraints.learn(variable, filled.fact, parameter, signature.slots.index(filled))
        variables = self._fresh(tree, len(signature.outputs) + bool(signature.implicit))
        for variable, output in zip(variables, signature.outputs, strict=False):
            constraints.learn(variable, output.fact, parameter, signature.slots.index(output))
        if signature.implicit:
            constraints.learn(variables[-1], signature.implicit, parameter, len(signature.slots))
        if record.name == "INSERT_SUBREG" and variables and operands:
            constraints.unify(variables[0], operands[0].variables[0], record)
        self._instruction_variables += variables
        return Typed(tree, variables, operands, slot)

    def _is_address_by_another_type(self, child: Tree, slot: Slot) -> bool:
        """LLVM takes iPTR for any one type. Old X86 leans on that to type a memory operand as what it points to."""
        if child.name not in self._complex:
            return False
        facts = self._context.facts
        trees = [tree for tree in (self._complex[child.name], child) if tree.kind is Kind.COMPLEX]
        said = [fact for fact in (slot.fact, *[facts.of_leaf(tree.head, True) for tree in trees if tree.head]) if fact]
        return any(fact.pointer for fact in said) and not all(map(facts.may_be_address, said))

    def _arranged(self, signature: Signature, tree: Tree) -> list[tuple[Tree, Slot | None]]:
        try:
            return list(signature.arrange(tree, width))
        except PatternError:
            # LLVM takes a bare `$address` for only the first operand of its complex pattern, and stops here.
            return list(signature.arrange(tree, lambda child: self._widths.get(child.name, 1)))

    def _tie_roots(self, pattern: Pattern) -> None:
        results = self.result.variables
        for index, destination in pattern.destinations:
            if destination.name:
                self.constraints.unify(results[index], self._fresh(destination, 1, by_name=False)[0], "`set` says so")
        for source in self.sources:
            for position, variable in enumerate(source.variables):
                index = result_index(pattern, position)
                # Only the first implicit def has a variable, and LLVM gives it to whichever register is set first.
                index = index if index < len(results) else position
                if index < len(results):
                    self.constraints.unify(variable, results[index], _REPLACES)

    def _copies(self, variables: list[Variable]) -> list[list[Variable]]:
        """The variables for each node that several alternatives have, with one for each group."""
        constraints = self.constraints
        by_node: dict[tuple[int, int], dict[Variable, Variable]] = {}
        previous, result = None, 0
        for variable in variables:
            tree = constraints.trees[variable]
            result = result + 1 if tree is previous and tree.operands else 0
            by_node.setdefault((id(tree), result), {}).setdefault(constraints.group(variable), variable)
            previous = tree
        return [list(copies.values()) for copies in by_node.values() if len(copies) > 1]


def result_index(pattern: Pattern, position: int) -> int:
    """Which of the instruction's results replaces a result of the source."""
    return pattern.destinations[position][0] if position < len(pattern.destinations) else position


def complex_outputs(tree: Tree) -> dict[str | None, int]:
    """The names that stand for a complex pattern's operands, each with how many it stands for."""
    if not tree.operands:
        return {tree.name: width(tree)} if tree.name and width(tree) else {}
    outputs = {operand.name: width(operand) for operand in tree.operands}
    if None in outputs:
        raise PatternError(f"each operand of the complex pattern in {tree.text()} needs a $name")
    if sum(outputs.values()) > width(tree):
        raise PatternError(f"'{tree.label}' gives {counted(width(tree), 'operand')}, too few for {tree.text()}")
    return outputs


def width(tree: Tree) -> int:
    """How many operands of an instruction a node stands for."""
    if tree.head and tree.kind is Kind.COMPLEX:
        return tree.head.get_int("NumOperands")
    if tree.head and tree.kind is Kind.LEAF and tree.head.is_a("Operand"):
        return len(tree.head.get_dag("MIOperandInfo").args) or 1
    return 1


def _value_of(operand: Typed) -> Variable:
    if not operand.variables:
        raise PatternError(f"{operand.tree.text()} has no result, so it cannot be an operand")
    return operand.variables[0]
