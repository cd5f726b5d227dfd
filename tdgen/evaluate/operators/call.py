"""One use of a bang operator, as its type rule sees it, and the type rule of each operator, by name."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from tdgen.base.wording import suggest
from tdgen.evaluate.casts import described
from tdgen.evaluate.expressions import Const, Expr, Variable
from tdgen.evaluate.failures import Failure
from tdgen.evaluate.operators.folding import AnyMeaning, fold, fold_chain, meaning
from tdgen.evaluate.run import Run
from tdgen.evaluate.type_rules import converts, is_numeric
from tdgen.records import DAG, INT, STRING, ListType, RecordType, Type
from tdgen.syntax import tree


@dataclass(frozen=True, slots=True)
class Operand:
    """What an operand may be. `expected` is passed down to it, and `default` makes it optional."""

    description: str
    allows: Callable[[Type | None], bool]
    expected: Type | None = None
    default: int | str | None = None


ANYTHING = Operand("anything", lambda t: True)
TYPED = Operand("a value with a type", lambda t: t is not None)
A_NUMBER = Operand("bit, bits or int", is_numeric, INT)
AN_INT = Operand("int", lambda t: t is INT)
A_STRING = Operand("string", lambda t: t is STRING, STRING)
A_STRING_OR_UNSET = Operand("string", lambda t: t is STRING or t is None)
A_DAG = Operand("a dag", lambda t: t is DAG, DAG)
A_LIST = Operand("a list", lambda t: type(t) is ListType)
ORDERED = Operand("bit, bits, int or string", lambda t: is_numeric(t) or t is STRING)
COMPARABLE = Operand("bit, bits, int, string or a record", lambda t: ORDERED.allows(t) or type(t) is RecordType)

_OLD_NAMES = {"getop": "getdagop", "setop": "setdagop"}


class Analysis(Protocol):
    """What a type rule needs from the analysis of the text around it."""

    run: Run

    @property
    def in_record(self) -> bool: ...

    def value(self, node: tree.Piece, expected: Type | None = None) -> Expr: ...

    def type(self, node: tree.TypeName) -> Type: ...

    def binding(
        self, operator: str, variables: Iterable[tuple[tree.Value, Type]]
    ) -> AbstractContextManager[tuple[Variable, ...]]: ...


class Call:
    """`expected` is the type that its place calls for, if any."""

    __slots__ = ("_type_node", "analysis", "args", "expected", "name", "pos", "run")

    def __init__(self, analysis: Analysis, node: tree.Bang, expected: Type | None) -> None:
        self.analysis = analysis
        self.run = analysis.run
        self.name = _OLD_NAMES.get(node.name, node.name)
        self.args = node.args
        self.pos = node.pos
        self.expected = expected
        self._type_node = node.type_argument
        if self.name != node.name and self.run.options.lint:
            self.run.warn(f"'!{node.name}' is an old name", node.pos, "old-syntax", help=f"write !{self.name}")

    def analysed(self) -> Expr:
        rule = TYPE_RULES.get(self.name)
        if rule is None:
            help = suggest(f"!{self.name}", [f"!{known}" for known in TYPE_RULES])
            raise Failure(f"there is no operator '!{self.name}'", self.pos, help=help, token_only=True)
        expr = rule(self)
        if self._type_node:
            raise Failure(f"!{self.name} takes no type", self.pos, token_only=True)
        return expr

    def type_argument(self, default: Type | None = None) -> Type:
        node, self._type_node = self._type_node, None
        if node is None:
            if default is None:
                raise Failure(f"!{self.name} needs a type, as in !{self.name}<T>(...)", self.pos, token_only=True)
            return default
        if node.name == "code":
            raise Failure("a bang operator cannot take the type 'code'", node.pos, help="use 'string'")
        return self.analysis.type(node)

    def count(self, least: int, most: int | None) -> None:
        count = len(self.args)
        if count < least or (most is not None and count > most):
            wanted = f"at least {least}" if most is None else str(least) if least == most else f"{least} to {most}"
            raise Failure(f"!{self.name} takes {wanted} operand{'s' * (wanted != '1')}, not {count}", self.pos)

    def operand(self, index: int, kind: Operand, expected: Type | None = None) -> Expr:
        if index >= len(self.args):
            assert kind.default is not None
            return Const(kind.default, INT if isinstance(kind.default, int) else STRING, self.pos)
        value = self.analysis.value(self.args[index], expected or kind.expected)
        if not kind.allows(value.type):
            raise Failure(f"!{self.name} needs {kind.description} here, but {described(value)}", self.args[index].pos)
        return value

    def operands(self, *kinds: Operand) -> tuple[Expr, ...]:
        if len(kinds) != len(self.args):
            self.count(sum(kind.default is None for kind in kinds), len(kinds))
        return tuple([self.operand(index, kind) for index, kind in enumerate(kinds)])

    def gives(self, result: Type) -> Type:
        if self.expected and self.expected is not result and not converts(result, self.expected):
            raise Failure(f"expected {self.expected}, but !{self.name} gives {result}", self.pos)
        return result

    def common_type(self, values: Iterable[Expr], start: Type | None = None) -> Type:
        common = start
        for value in values:
            if value.type is not None and value.type is not common:
                earlier, common = common, self.run.types.common(common, value.type) if common else value.type
                if common is None:
                    raise Failure(f"!{self.name} needs {earlier} here, but {described(value)}", value.pos)
        if common is None:
            raise Failure(f"the type of this !{self.name} cannot be told, as each of its values is '?'", self.pos)
        return common

    def fold(self, result: Type | None, args: tuple[Expr, ...], data: Any = None) -> Expr:
        return fold(self.run, self.name, result, args, self.pos, data)


TypeRule: TypeAlias = Callable[[Call], Expr]

TYPE_RULES: dict[str, TypeRule] = {}
"""Filled as this package is imported."""


def type_rule(*names: str) -> Callable[[TypeRule], TypeRule]:
    def register(rule: TypeRule) -> TypeRule:
        TYPE_RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def operator(*names: str, takes: tuple[Operand, ...], gives: Type) -> Callable[[AnyMeaning], AnyMeaning]:
    """Marks the meaning of operators whose type rule is a plain signature."""

    @type_rule(*names)
    def rule(call: Call) -> Expr:
        args = call.operands(*takes)
        return call.fold(call.gives(gives) if len(takes) > 1 else gives, args)

    return meaning(*names)


def associative(*names: str, takes: Operand, gives: Type) -> Callable[[AnyMeaning], AnyMeaning]:
    """As `operator`, for those that take two operands or more. The meaning gets two at a time."""

    @type_rule(*names)
    def rule(call: Call) -> Expr:
        call.count(2, None)
        args = [call.operand(index, takes) for index in range(len(call.args))]
        return fold_chain(call.run, call.name, call.gives(gives), args, call.pos)

    return meaning(*names)
