"""The type rules of the bang operators."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tdgen.base.wording import suggest
from tdgen.evaluate.closures import compiled
from tdgen.evaluate.conversions import INT_MAX
from tdgen.evaluate.drafts import described
from tdgen.evaluate.expressions import Const, Expr, Operation, Variable, as_value
from tdgen.evaluate.failures import CANNOT_FINISH, Failure, LimitPassed, Stuck
from tdgen.evaluate.folding import adapted, applied, cast, conditional, constant, fold, fold_chain, lift, truth
from tdgen.evaluate.operators import OPERATORS, joined_lists
from tdgen.evaluate.scopes import Scope
from tdgen.evaluate.type_rules import ANY_RECORD, converts, is_numeric
from tdgen.evaluate.weights import weighed
from tdgen.records import BIT, DAG, INT, STRING, ListType, RecordType, Type
from tdgen.syntax import tree

if TYPE_CHECKING:
    from tdgen.evaluate.analysis import Analyser


@dataclass(frozen=True, slots=True)
class _Operand:
    """What an operand may be. `expected` is passed down to it, and `default` makes it optional."""

    description: str
    allows: Callable[[Type | None], bool]
    expected: Type | None = None
    default: int | str | None = None


def _is_list(of: Type | None) -> bool:
    return type(of) is ListType


def _holds_records(of: Type | None) -> bool:
    return type(of) is ListType and type(of.element) is RecordType


_ANY = _Operand("anything", lambda t: True)
_TYPED = _Operand("a value with a type", lambda t: t is not None)
_NUMBER = _Operand("bit, bits or int", is_numeric, INT)
_INT = _Operand("int", lambda t: t is INT)
_STRING = _Operand("string", lambda t: t is STRING, STRING)
_DAG = _Operand("a dag", lambda t: t is DAG, DAG)
_LIST = _Operand("a list", _is_list)
_RECORD = _Operand("a record", lambda t: type(t) is RecordType)
_KEY = _Operand("an index or a name", lambda t: t is INT or t is STRING)
_SIZED = _Operand("a string, list or dag", lambda t: t is STRING or t is DAG or _is_list(t))
_ORDERED = _Operand("bit, bits, int or string", lambda t: is_numeric(t) or t is STRING)
_COMPARABLE = _Operand("bit, bits, int, string or a record", lambda t: _ORDERED.allows(t) or type(t) is RecordType)
_TEXTS = _Operand("a list of strings or numbers", lambda t: type(t) is ListType and _ORDERED.allows(t.element))
_MAYBE_STRING = _Operand("string", lambda t: t is STRING or t is None)
_MAYBE_INT = _Operand("int", lambda t: t is INT or t is None)
_MAYBE_LIST = _Operand("a list or '?'", lambda t: t is None or _is_list(t))
_NAMES = _Operand("list<string> or '?'", lambda t: t is None or (type(t) is ListType and t.element is STRING))

_SIGNATURES: dict[str, tuple[Type, tuple[_Operand, ...]]] = {
    **dict.fromkeys(("add", "sub", "mul", "div", "and", "or", "xor", "shl", "sra", "srl"), (INT, (_NUMBER, _NUMBER))),
    **dict.fromkeys(("not", "logtwo", "initialized"), (INT, (_ANY,))),
    **dict.fromkeys(("tolower", "toupper", "repr"), (STRING, (_ANY,))),
    **dict.fromkeys(("size", "empty"), (INT, (_SIZED,))),
    "strconcat": (STRING, (_STRING, _STRING)),
    "interleave": (STRING, (_TEXTS, _STRING)),
    "substr": (STRING, (_MAYBE_STRING, _MAYBE_INT, _Operand("int", _MAYBE_INT.allows, default=INT_MAX))),
    "find": (INT, (_MAYBE_STRING, _MAYBE_STRING, _Operand("int", _MAYBE_INT.allows, default=0))),
    "match": (BIT, (_STRING, _STRING)),
    "con": (DAG, (_DAG, _DAG)),
    "dag": (DAG, (_ANY, _MAYBE_LIST, _NAMES)),
    "setdagop": (DAG, (_DAG, _RECORD)),
    "getdagopname": (STRING, (_DAG,)),
    "setdagopname": (DAG, (_DAG, _STRING)),
    "getdagname": (STRING, (_DAG, _NUMBER)),
    "setdagarg": (DAG, (_ANY, _KEY, _ANY)),
    "setdagname": (DAG, (_ANY, _KEY, _MAYBE_STRING)),
}
_VARIADIC = frozenset({"add", "mul", "and", "or", "xor", "strconcat", "con", "listconcat"})
_TAKE_A_TYPE = frozenset({"cast", "isa", "exists", "instances", "getdagarg"})
_OLD_NAMES = {"getop": "getdagop", "setop": "setdagop"}


def analyse(analyser: Analyser, node: tree.Bang, expected: Type | None) -> Expr:
    return _Call(analyser, node, expected).analyse()


class _Call:
    __slots__ = ("analyser", "expected", "name", "node", "run")

    def __init__(self, analyser: Analyser, node: tree.Bang, expected: Type | None) -> None:
        self.analyser = analyser
        self.run = analyser.run
        self.node = node
        self.name = _OLD_NAMES.get(node.name, node.name)
        self.expected = expected

    def analyse(self) -> Expr:
        node, name = self.node, self.name
        rule = _Call._plain if name in _SIGNATURES else _RULES.get(name)
        if rule is None:
            help = suggest(f"!{name}", [f"!{known}" for known in (*_SIGNATURES, *_RULES)])
            raise Failure(f"there is no operator '!{name}'", node.pos, help=help, token_only=True)
        if (node.type_argument is None) == (name in _TAKE_A_TYPE) and name != "getdagop":
            message = f"!{name} takes no type" if node.type_argument else f"!{name} needs a type, as in !{name}<T>(...)"
            raise Failure(message, node.pos, token_only=True)
        if name != node.name and self.run.options.lint:
            self.run.warn(f"'!{node.name}' is an old name", node.pos, "old-syntax", help=f"write !{name}")
        return rule(self)

    def _count(self, least: int, most: int | None) -> None:
        count = len(self.node.args)
        if count < least or (most is not None and count > most):
            wanted = f"at least {least}" if most is None else str(least) if least == most else f"{least} to {most}"
            raise Failure(f"!{self.name} takes {wanted} operand{'s' * (wanted != '1')}, not {count}", self.node.pos)

    def _operand(self, index: int, kind: _Operand, expected: Type | None = None) -> Expr:
        if index >= len(self.node.args):
            assert kind.default is not None
            return Const(kind.default, INT if isinstance(kind.default, int) else STRING, self.node.pos)
        value = self.analyser.value(self.node.args[index], expected or kind.expected)
        if not kind.allows(value.type):
            raise Failure(
                f"!{self.name} needs {kind.description} here, but {described(value)}", self.node.args[index].pos
            )
        return value

    def _operands(self, *kinds: _Operand) -> tuple[Expr, ...]:
        if self.name in _VARIADIC:
            self._count(2, None)
            kinds = kinds[:1] * len(self.node.args)
        elif len(kinds) != len(self.node.args):
            self._count(sum(kind.default is None for kind in kinds), len(kinds))
        return tuple([self._operand(index, kind) for index, kind in enumerate(kinds)])

    def _fold(self, type: Type | None, args: tuple[Expr, ...], data: Any = None) -> Expr:
        if len(args) > 2 and self.name in _VARIADIC:
            return fold_chain(self.run, self.name, type, args, self.node.pos)
        return fold(self.run, self.name, type, args, self.node.pos, data)

    def _gives(self, result: Type) -> Type:
        if self.expected and not converts(result, self.expected):
            raise Failure(f"expected {self.expected}, but !{self.name} gives {result}", self.node.pos)
        return result

    def _type_argument(self) -> Type:
        node = self.node.type_argument
        if node and node.name == "code":
            raise Failure("a bang operator cannot take the type 'code'", node.pos, help="use 'string'")
        return self.analyser.type(node) if node else ANY_RECORD

    def _common_type(self, values: list[Expr], start: Type | None = None) -> Type:
        common = start
        for value in values:
            if value.type is not None and value.type is not common:
                earlier, common = common, self.run.types.common(common, value.type) if common else value.type
                if common is None:
                    raise Failure(f"!{self.name} needs {earlier} here, but {described(value)}", value.pos)
        if common is None:
            raise Failure(f"the type of this !{self.name} cannot be told, as each of its values is '?'", self.node.pos)
        return common

    def _plain(self) -> Expr:
        result, kinds = _SIGNATURES[self.name]
        args = self._operands(*kinds)
        if self.name == "dag" and args[1].type is args[2].type is None:
            raise Failure("!dag needs its arguments or its names; both are '?'", args[1].pos)
        return self._fold(self._gives(result) if len(kinds) > 1 else result, args)

    def _compare(self) -> Expr:
        self._count(2, 2)
        left = self._operand(0, _COMPARABLE if self.name in ("eq", "ne") else _ORDERED)
        right = self._operand(1, _TYPED, left.type if type(left.type) is not RecordType else None)
        self._common_type([left, right])
        return self._fold(self._gives(BIT), (left, right))

    # Choices

    def _if(self) -> Expr:
        self._count(3, 3)
        condition = self._operand(0, _ANY)
        then, otherwise = self._operand(1, _ANY, self.expected), self._operand(2, _ANY, self.expected)
        common = self._common_type([then, otherwise])
        if (holds := truth(condition)) is not None:
            return then if holds else otherwise
        return Operation("if", common, (condition, then, otherwise), self.node.pos)

    def _cond(self) -> Expr:
        return self._choice(list(self.node.args[::2]), lambda node: self.analyser.value(node))

    def _switch(self) -> Expr:
        key = self._operand(0, _COMPARABLE)

        def matches(node: tree.Value | None) -> Expr:
            if node is None:
                return Const(1, INT, self.node.pos)
            case = self.analyser.value(node)
            if case.type is None:
                raise Failure("a case of !switch cannot be '?'", case.pos)
            self._common_type([key, case])
            return fold(self.run, "eq", BIT, (key, case), case.pos)

        return self._choice([*self.node.args[1:-1:2], None], matches)

    def _choice(self, case_nodes: list[Any], condition_of: Callable[[Any], Expr]) -> Expr:
        args = self.node.args
        result_nodes = args[1::2] if self.name == "cond" else [*args[2::2], args[-1]]
        cases, results, was_untaken, is_decided = [], [], self.run.in_untaken_arm, False
        try:
            for case_node, result_node in zip(case_nodes, result_nodes, strict=True):
                self.run.in_untaken_arm = was_untaken or is_decided
                cases.append(condition_of(case_node))
                self.run.in_untaken_arm |= truth(cases[-1]) is False
                results.append(self.analyser.value(result_node, self.expected))
                is_decided |= truth(cases[-1]) is True
        finally:
            self.run.in_untaken_arm = was_untaken
        common = self._common_type(results)
        arms = [
            part
            for case, result in zip(cases, results, strict=True)
            for part in (case, adapted(self.run, result, common))
        ]
        return conditional(self.run, common, arms, self.node.pos)

    # Lists

    def _join_lists(self) -> Expr:
        self._count(2, None if self.name == "listconcat" else 2)
        common, args = self.expected, []
        for index, node in enumerate(self.node.args):
            may_widen = type(node) is tree.ListLiteral and node.items and not self.expected and _holds_records(common)
            args.append(self._operand(index, _LIST, None if may_widen else common))
            common = self._common_type(args[-1:], common)
        if all(arg.op in ("const", "list") for arg in args):  # LLVM folds these, whatever their elements are
            lists = tuple([as_value(arg) for arg in args])
            if self.name == "listremove":
                total = OPERATORS[self.name](self.run, args[0], *lists)
            else:
                joining = Operation(self.name, common, tuple(args), self.node.pos)
                total = weighed(self.run, joined_lists(self.run, lists, joining.pos), joining)
            is_exact = all(converts(arg.type, args[0].type or ANY_RECORD) for arg in args) or not self.expected
            return lift(self.run, total, args[0].type if is_exact else common, self.node.pos)
        return self._fold(common, tuple(args))

    def _splat(self) -> Expr:
        value, count = self._operands(_TYPED, _INT)
        return self._fold(self._gives(self.run.list_of(value.type or ANY_RECORD, value.pos)), (value, count))

    def _list_part(self) -> Expr:
        (items,) = self._operands(_LIST)
        assert isinstance(items.type, ListType)
        element = items.type.element
        if items.op in ("const", "list"):
            if not as_value(items):
                raise Failure(f"!{self.name} of an empty list", items.pos)
            element = lift(self.run, as_value(items)[0], element, items.pos).type or element
        if self.name == "listflatten":
            is_nested = _is_list(items.type.element)
            return self._fold(items.type.element if is_nested else items.type, (items,), is_nested)
        return self._fold(element if self.name == "head" else items.type, (items,))

    def _range(self) -> Expr:
        self._count(1, 3)
        count, pos = len(self.node.args), self.node.pos
        first = self._operand(0, _INT if count > 1 else _Operand("int or a list", lambda t: t is INT or _is_list(t)))
        args = [first if first.type is INT else fold(self.run, "size", INT, (first,), pos)]
        args += [self._operand(index, _INT) for index in range(1, count)]
        bounds = [Const(0, INT, pos), *args] if count == 1 else args
        return self._fold(self.run.types.list_of(INT), (*bounds, Const(1, INT, pos))[:3])

    def _body(
        self, bindings: dict[int, Type], kind: _Operand, expected: Type | None
    ) -> tuple[tuple[Variable, ...], Expr]:
        """The last operand, in which the names at the given places are variables."""
        outer, variables = self.analyser.scope, []
        scope = Scope(outer)
        for index, variable_type in bindings.items():
            name = self.node.args[index]
            if not isinstance(name, tree.Name):
                raise Failure(f"!{self.name} needs a variable's name here", name.pos)
            if name.text in outer.bound or any(each.field(name.text) for each in outer.chain()):
                raise Failure(f"'{name.text}' is already defined, so !{self.name} cannot use it", name.pos)
            variables.append(Variable(f"{name.text}@{name.pos}", variable_type, name.pos))
            scope.variables[name.text] = variables[-1]
            scope.bound += (name.text,)
        self.analyser.scope = scope
        try:
            return tuple(variables), self._operand(len(self.node.args) - 1, kind, expected)
        finally:
            self.analyser.scope = outer

    def _binder(self, result: Type, args: tuple[Expr, ...], variables: tuple[Variable, ...]) -> Expr:
        expr = Operation(self.name, result, args, self.node.pos, variables)
        if not expr.free:
            try:
                return constant(self.run, compiled(self.run, expr)({}), result, expr.pos)
            except CANNOT_FINISH:
                pass
            except Failure as failure:
                if not self.run.in_untaken_arm or isinstance(failure, LimitPassed):
                    raise
        return expr

    def _each(self) -> Expr:
        self._count(3, 3)
        is_map = self.name == "foreach"
        items = self._operand(1, _Operand("a list or a dag", lambda t: t is DAG or _is_list(t)) if is_map else _LIST)
        if not isinstance(items.type, ListType):
            variables, body = self._body({0: DAG}, _ANY, None)
            return self._binder(self._gives(DAG), (items, body), variables)
        if self.expected and not isinstance(self.expected, ListType):
            raise Failure(f"expected {self.expected}, but !{self.name} gives a list", self.node.pos)
        wanted = self.expected.element if is_map and isinstance(self.expected, ListType) else None
        kind = _TYPED if is_map else _ORDERED if self.name == "sort" else _ANY
        variables, body = self._body({0: items.type.element}, kind, wanted)
        return self._binder(
            self.run.list_of(body.type, body.pos) if is_map and body.type else items.type, (items, body), variables
        )

    def _foldl(self) -> Expr:
        self._count(5, 5)
        start, items = self._operand(0, _TYPED), self._operand(1, _LIST)
        assert start.type and isinstance(items.type, ListType)
        same = _Operand(f"{start.type}, the type of its start value,", lambda t: t is start.type)
        variables, body = self._body({2: start.type, 3: items.type.element}, same, None)
        return self._binder(start.type, (start, items, body), variables)

    # Types and records

    def _cast(self) -> Expr:
        to, (value,) = self._type_argument(), self._operands(_ANY)
        if type(value) is not Const and (converted := cast(self.run, value, to)):
            return converted
        return self._fold(to, (value,))

    def _isa(self) -> Expr:
        wanted, (value,) = self._type_argument(), self._operands(_ANY)
        if value.type is not None and (converts(value.type, wanted) or type(wanted) is not RecordType):
            return Const(int(converts(value.type, wanted)), INT, self.node.pos)
        return self._fold(INT, (value,), wanted)

    def _search(self) -> Expr:
        """`!exists` and `!instances`. Inside a record they wait until it is finished, as more may exist by then."""
        wanted, is_exists = self._type_argument(), self.name == "exists"
        (text,) = self._operands(_STRING if is_exists else _Operand("string", _STRING.allows, default=".*"))
        expr = self._fold(INT if is_exists else self.run.types.list_of(wanted), (text,), wanted)
        if type(text) is Const and (text.value in self.run.defs if is_exists else not self.analyser.scope.in_record):
            return Const(OPERATORS[self.name](self.run, expr, text.value), expr.type, expr.pos)
        return expr

    def _subst(self) -> Expr:
        self._count(3, 3)
        args = self._operand(0, _ANY), self._operand(1, _ANY, self.expected), self._operand(2, _TYPED, self.expected)
        target, replacement, value = args
        if type(target) is type(replacement) is type(value) is Variable:  # LLVM compares the names, not the values
            return replacement if str(target) == str(value) else value
        return self._fold(value.type, args)

    def _get_operator(self) -> Expr:
        wanted = self._type_argument()
        if type(wanted) is not RecordType:
            raise Failure(f"a dag's operator is a record, so it cannot be {wanted}", self.node.pos)
        return self._fold(wanted, self._operands(_ANY))

    def _get_argument(self) -> Expr:
        wanted, (dag, key) = self._gives(self._type_argument()), self._operands(_DAG, _ORDERED)
        expr = self._fold(wanted, (dag, key))
        if dag.op == "dag_literal" and type(key) is Const and type(wanted) is RecordType:
            with suppress(Stuck, Failure):  # LLVM takes the argument at once, and so knows its own classes
                return lift(self.run, applied(self.run, expr), wanted, self.node.pos)
        return expr


_RULES: dict[str, Callable[[_Call], Expr]] = {
    **dict.fromkeys(("eq", "ne", "lt", "le", "gt", "ge"), _Call._compare),
    **dict.fromkeys(("listconcat", "listremove"), _Call._join_lists),
    **dict.fromkeys(("head", "tail", "listflatten"), _Call._list_part),
    **dict.fromkeys(("foreach", "filter", "sort"), _Call._each),
    **dict.fromkeys(("exists", "instances"), _Call._search),
    "if": _Call._if,
    "cond": _Call._cond,
    "switch": _Call._switch,
    "listsplat": _Call._splat,
    "range": _Call._range,
    "foldl": _Call._foldl,
    "cast": _Call._cast,
    "isa": _Call._isa,
    "subst": _Call._subst,
    "getdagop": _Call._get_operator,
    "getdagarg": _Call._get_argument,
}
