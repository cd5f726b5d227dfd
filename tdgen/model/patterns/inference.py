"""Giving each node of a pattern its type variables, and gathering the constraints on them."""

from __future__ import annotations

from typing import NamedTuple

from tdgen.base.wording import counted
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.facts import Fact, is_register_class
from tdgen.model.patterns.operators import Link, Operator
from tdgen.model.patterns.signatures import Signature, Slot, check_reg_sequence
from tdgen.model.patterns.solver import Solver, Variable
from tdgen.model.patterns.sources import Pattern
from tdgen.model.patterns.trees import Kind, PatternError, Tree, defined_here
from tdgen.records import Record

_REPLACES = "the one replaces the other"


class Typed(NamedTuple):
    """One place in a pattern. Under an instruction, `slot` is the operand that it fills, or None for a default."""

    tree: Tree
    variables: list[Variable]
    operands: list[Typed]
    slot: Slot | None = None


class Inference:
    """The types of one pattern. Its alternatives share their names and their result, and so inform each other."""

    def __init__(self, pattern: Pattern, context: Context) -> None:
        self._context = context
        self._anything = context.sets.anything
        self.solver = Solver(context.sets, context.narrower)
        self._named: dict[str, Variable] = {}
        self._widths: dict[str | None, int] = {}
        self._hints: list[tuple[Variable, Fact]] = []
        self._variables: list[Variable] = []
        self.sources: list[Typed] = []
        self.source_variables: list[list[Variable]] = []
        for source in pattern.sources:
            self.sources.append(self._source(source))
            self.source_variables.append(self._variables)
            self._variables = []
        bound, self._named = self._named, {}
        self.instruction_variables: list[Variable] = []
        """Of the results of instructions, innermost first."""
        self.result = self._result(pattern.result, None, is_root=True)
        self.result_variables = self._variables
        self._tie_roots(pattern)
        for name, variable in self._named.items():
            if name in bound:
                self.solver.pass_on(bound[name], variable)
        for variable, fact in self._hints:
            if variable.root().types & fact.types:
                self.solver.learn(variable, fact)
        for variables in (*self.source_variables, self.instruction_variables):
            for variable in variables:
                self.solver.restrict_to_legal(variable)
        self.solver.propagate()
        if len(self.sources) > 1:
            self._share_between_alternatives()

    def _fresh(self, tree: Tree, count: int, by_name: bool = True) -> list[Variable]:
        """Variables for a node's results, with what its casts and its name say."""
        facts = self._context.facts
        variables = [Variable(tree, self._anything) for _ in range(count)]
        self._variables += variables
        for index, type in tree.casts:
            if index >= count:
                raise PatternError(f"{tree.text()} has {counted(count, 'result')}, too few for its cast")
            self.solver.learn(variables[index], facts.of_cast(type))
        if tree.hints and count:
            self._hints += [(variables[0], facts.of_cast(type)) for type in tree.hints]
        if tree.kind is Kind.NUMBER:
            self.solver.learn(variables[0], facts.number)
        elif tree.head and tree.kind is Kind.COMPLEX and tree.head.get_record("Ty").name == "untyped":
            # Such a complex pattern takes any type.
            self._hints.append((variables[0], facts.of_cast(tree.head.get_record("Ty"))))
        elif tree.head and (tree.kind is Kind.LEAF or tree.kind is Kind.COMPLEX):
            self.solver.learn(variables[0], facts.of_leaf(tree.head, tree.name is not None))
        if tree.name and count and by_name:
            first = self._named.setdefault(tree.name, variables[0])
            if first is not variables[0]:
                self.solver.unify(first, variables[0], "they have the same name")
        return variables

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
        return Typed(tree, self._fresh(tree, 1), operands)

    def _apply_profile(self, operator: Operator, typed: Typed) -> None:
        tree, solver = typed.tree, self.solver
        positions = typed.variables + [_value_of(operand) for operand in typed.operands]
        if operator.operands not in (None, len(tree.operands)) or len(positions) < operator.positions:
            wanted = max(operator.operands or 0, operator.positions - operator.results)
            takes = ("at least " if operator.operands is None else "") + counted(wanted, "operand")
            message = f"'{tree.label}' takes {takes}, but has {len(tree.operands)} in {tree.text()}"
            raise PatternError(message, defined_here(operator.record))
        for position, fact in operator.facts:
            solver.learn(positions[position], fact)
        for position, operand in enumerate(tree.operands, operator.results):
            if operand.hints and any(position in pair for pair in operator.same):
                for type in operand.hints:
                    solver.learn(positions[position], self._context.facts.of_cast(type))
        for one, other in operator.same:
            solver.unify(positions[one], positions[other], operator.record)
        for link in operator.links:
            first = self._named_type(typed, link) if link.names_type else positions[link.first]
            solver.relate(link.relation, first, positions[link.second], operator.record)

    def _named_type(self, typed: Typed, link: Link) -> Variable:
        """The type that an operand such as the `i8` of `(sext_inreg x, i8)` spells."""
        index = link.first - len(typed.variables)
        operand = typed.tree.operands[index] if index >= 0 else typed.tree
        if not (operand.head and operand.head.is_a("ValueType")):
            raise PatternError(f"'{typed.tree.label}' needs the name of a type, not {operand.text()}")
        variable = Variable(operand, self._anything)
        self.solver.learn(variable, self._context.facts.of_cast(operand.head))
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
        signature, solver = self._context.signatures[record], self.solver
        if record.name == "REG_SEQUENCE":
            check_reg_sequence(tree.operands)
        operands = []
        for child, filled in self._arranged(signature, tree):
            operands.append(self._result(child, filled))
            variable = _value_of(operands[-1])
            if filled:
                solver.learn(variable, filled.fact)
        facts = [output.fact for output in signature.outputs] + ([signature.implicit] if signature.implicit else [])
        variables = self._fresh(tree, len(facts))
        for variable, fact in zip(variables, facts, strict=True):
            solver.learn(variable, fact)
        if record.name == "INSERT_SUBREG" and variables and operands:
            solver.unify(variables[0], operands[0].variables[0], record)
        self.instruction_variables += variables
        return Typed(tree, variables, operands, slot)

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
                self.solver.unify(results[index], self._fresh(destination, 1, by_name=False)[0], "`set` says so")
        for source in self.sources:
            for position, variable in enumerate(source.variables):
                index = result_index(pattern, position)
                # Only the first implicit def has a variable, and LLVM gives it to whichever register is set first.
                index = index if index < len(results) else position
                if index < len(results):
                    self.solver.unify(variable, results[index], _REPLACES)

    def _share_between_alternatives(self) -> None:
        """An unnamed operand of a fragment is in each alternative, and one of them may be all that gives its type."""
        is_open = self._context.sets.has_choice
        variables = [variable for variables in self.source_variables for variable in variables]
        for variable in variables:
            if is_open(variable.root().types) and not variable.root().pointer:
                copies = [other for other in variables if other.tree is variable.tree]
                twins = [copy for copy in copies if not is_open(copy.root().types)]
                if len({twin.root().types for twin in twins}) == 1:
                    self.solver.unify(variable, twins[0], "they are one operand of a fragment")
                    self.solver.propagate()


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
