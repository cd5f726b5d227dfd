"""From the syntax tree of a value to a typed expression: resolves names, checks types and folds constants."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from typing import Any

from tdgen.base.wording import suggest
from tdgen.evaluate import bangs, bit_runs
from tdgen.evaluate.arguments import bind_arguments
from tdgen.evaluate.bit_runs import Runs
from tdgen.evaluate.building import Builder
from tdgen.evaluate.conversions import brief
from tdgen.evaluate.drafts import described
from tdgen.evaluate.expressions import Const, Expr, Operation, Variable, as_bits, as_value
from tdgen.evaluate.failures import Failure, Silenced
from tdgen.evaluate.folding import cast, fold, fold_chain, from_bits, narrowed
from tdgen.evaluate.scopes import Scope
from tdgen.evaluate.templates import Class
from tdgen.evaluate.type_rules import converts
from tdgen.evaluate.unknown_names import unknown_name
from tdgen.records import BIT, DAG, INT, STRING, UNSET, Bits, BitsType, Code, Field, ListType, Record, RecordType, Type
from tdgen.syntax import tree

_SIMPLE_TYPES = {"bit": BIT, "int": INT, "string": STRING, "code": STRING, "dag": DAG}
_BOOLEANS = {"false": 0, "true": 1}


class Analyser:
    """`expected` is the type that a value's place calls for, if any. It gives `[]` its type."""

    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.run = builder.run
        self.scope = Scope(None)
        self.fields_read: set[str] = set()
        self.own_name: tuple[str, Callable[[], Type]] | None = None
        """The def being analysed, which may name itself, and its type so far."""
        self._depth = 0
        self._methods: dict[type, Callable[[Any, Type | None], Expr]] = {
            tree.BinaryLiteral: self._binary,
            tree.BitsLiteral: self._bits,
            tree.ListLiteral: self._list,
            tree.DagLiteral: self._dag,
            tree.Reference: self._instance,
            tree.Bang: lambda node, expected: bangs.analyse(self, node, expected),
            tree.FieldAccess: self._field_access,
            tree.BitSlice: self._bit_slice,
            tree.ListSlice: self._list_slice,
            tree.Paste: self._paste,
        }

    def value(self, node: tree.Piece, expected: Type | None = None) -> Expr:
        if type(node) is tree.Name:
            return self._name(node)
        if isinstance(node, tree.Literal):
            value = node.constant
            if type(node) is tree.Boolean:
                return self._name(tree.Name(node.text, node.pos))
            if type(value) is int:
                return Const(value, INT, node.pos)
            if value is None:
                return Const(UNSET, None, node.pos)
            return Const(Code(value) if type(node) is tree.CodeLiteral else value, STRING, node.pos)
        if type(node) is tree.Range:
            raise Failure("expected a value, found a range", node.pos)
        return self._nested(self._methods[type(node)], node, expected)

    def _nested(self, analyse: Callable[[Any, Type | None], Expr], node: tree.Piece, expected: Type | None) -> Expr:
        if self._depth >= self.run.limits.nesting:
            raise self.run.past_limit("nesting", node.pos)
        self._depth += 1
        try:
            return self.run.allow_expression(analyse(node, expected))
        finally:
            self._depth -= 1

    def text_or_value(self, node: tree.Value) -> Expr:
        """A record's name, or the right of a paste: there a name that is not local is plain text."""
        if type(node) is tree.Name:
            local = self.scope.lookup(node.text, node.pos)
            if local is None and self.run.options.lint:
                self._suspect_typo(node)
            return self._name(node) if local else Const(node.text, STRING, node.pos)
        if type(node) is tree.Paste:
            return self._nested(lambda paste, _: self._paste(paste, None, self.text_or_value(paste.left)), node, None)
        return self.value(node)

    def record_name(self, node: tree.Value) -> Expr:
        if type(node) is not tree.Boolean or node.text in self.run.literal_booleans:
            return self.text_or_value(node)
        if self.run.options.lint:
            self.run.warn(f"LLVM 12 and later refuse a record named '{node.text}'", node.pos, "old-syntax")
        self.run.shadowing.add("value", node.text)
        return Const(node.text, STRING, node.pos)

    def _suspect_typo(self, node: tree.Name) -> None:
        if not self.scope.in_record or node.text.startswith("_"):
            return
        near = [name for name in self.scope.names() if len(name) > 3]
        if node.text in self.run.globals:
            help: str | None = f"a global variable right of '#' is not read: use !strconcat, or write \"{node.text}\""
        else:
            help = suggest(node.text, near) if len(node.text) > 3 and node.text not in self.run.defs else None
        if help:
            self.run.warn(
                f"'{node.text}' is not a variable here, so it is pasted as text", node.pos, "paste-typo", help=help
            )

    def type(self, node: tree.TypeName) -> Type:
        run, argument = self.run, node.argument
        if isinstance(argument, tree.TypeName):
            innermost, depth = argument, 1
            while isinstance(innermost.argument, tree.TypeName):
                innermost, depth = innermost.argument, depth + 1
            found = self.type(innermost)
            for _ in range(depth):
                found = run.list_of(found, node.pos)
            return found
        if argument is not None:
            if type(argument) is not tree.Literal or type(argument.constant) is not int:
                raise Failure("the width of bits<n> must be a decimal or hexadecimal number", argument.pos)
            if not 0 <= argument.constant <= run.limits.bits_width:
                raise run.past_limit("bits_width", argument.pos)
            return run.types.bits(argument.constant)
        name = run.shadowing.meant("type", node.name, node.pos)
        if named := _SIMPLE_TYPES.get(name) or run.type_aliases.get(name):
            return named
        if name in run.classes:
            return run.classes[name].type
        raise unknown_name(run, "type", node.name, node.pos, chain(_SIMPLE_TYPES, run.type_aliases, run.classes))

    def class_named(self, node: tree.Reference) -> Class:
        found = self.run.classes.get(self.run.shadowing.meant("type", node.name, node.pos))
        if found is None:
            raise unknown_name(self.run, "class", node.name, node.pos, self.run.classes)
        return found

    def _name(self, node: tree.Name) -> Expr:
        name, run = node.text, self.run
        found = self.scope.lookup(name, node.pos)
        if found is None:
            if name in run.shadowing.names:
                name = run.shadowing.meant("value", name, node.pos)
            if record := run.defs.get(name):
                return Const(record, record._layout.type, node.pos)
            found = run.globals.get(name) or self._undefined(node)
        if type(found) is Variable:
            if found.late:
                self.fields_read.add(found.name)
            return found if found.pos == node.pos else Variable(found.name, found.type, node.pos, found.late)
        if type(found) is Const:
            return Const(found.value, found.type, node.pos)
        if found.op == "failed":
            raise Silenced
        return found

    def _undefined(self, node: tree.Name) -> Expr:
        if node.text in _BOOLEANS:
            if node.text not in self.run.literal_booleans and not self.run.shadowing.in_prelude(node.pos):
                self.run.literal_booleans.add(node.text)
            return Const(_BOOLEANS[node.text], INT, node.pos)
        if self.own_name and self.own_name[0] == node.text:
            return Operation("cast", self.own_name[1](), (Const(node.text, STRING, node.pos),), node.pos)
        if any(scope.is_broken for scope in self.scope.chain()):
            raise Silenced
        candidates = chain(self.scope.names(), self.run.globals, self.run.defs)
        raise unknown_name(self.run, "value", node.text, node.pos, candidates)

    def _binary(self, node: tree.BinaryLiteral, expected: Type | None) -> Expr:
        return Const(self.run.known_bits(node.width)[node.constant], self.run.types.bits(node.width), node.pos)

    def _bits(self, node: tree.BitsLiteral, expected: Type | None) -> Expr:
        parts = []
        for piece in node.pieces:
            part = self.value(piece)
            is_whole = type(part.type) is BitsType and part.op in ("const", "bits", "variable")
            converted = part if is_whole else cast(self.run, part, BIT)
            if converted is None:
                help = "take its bits with a range, as in x{3...0}" if type(part.type) is BitsType else None
                raise Failure(f"expected a bit, but {described(part)}", part.pos, help=help)
            parts.append(as_bits(converted))
        if sum([part.width for part in parts]) > self.run.limits.bits_width:
            raise self.run.past_limit("bits_width", node.pos)
        return from_bits(self.run, bit_runs.join(reversed(parts)), node.pos)

    def _list(self, node: tree.ListLiteral, expected: Type | None) -> Expr:
        if expected is not None and type(expected) is not ListType:
            raise Failure(f"expected {expected}, found a list", node.pos)
        wanted = expected and expected.element
        items = tuple([self.value(item, wanted) for item in node.items])
        element: Type | None = None
        for item in items:
            if item.type is not element and item.type is not None:
                earlier, element = element, self.run.types.common(element, item.type) if element else item.type
                if element is None:
                    raise Failure(f"the elements before this one are {earlier}, but {described(item)}", item.pos)
        if node.element_type:
            given = self.type(node.element_type)
            self._check_elements(items, element, given)
            element = given
        if wanted and element:
            self._check_elements(items, element, wanted, node.pos)
        if not (element := element or wanted):
            raise Failure(
                "the type of this list cannot be told", node.pos, help="name its elements' type, as in []<int>"
            )
        return fold(self.run, "list", self.run.list_of(element, node.pos), items, node.pos)

    def _check_elements(self, items: tuple[Expr, ...], element: Type | None, wanted: Type, pos: int = 0) -> None:
        if element and not converts(element, wanted):
            misfit = next((item for item in items if item.type and not converts(item.type, wanted)), None)
            found = described(misfit) if misfit else f"they are {element}"
            raise Failure(
                f"the elements of this list must be {wanted}, but {found}",
                misfit.pos if misfit else pos or items[0].pos,
            )

    def _dag(self, node: tree.DagLiteral, expected: Type | None) -> Expr:
        first = node.operator
        if isinstance(first, (tree.BinaryLiteral, tree.BitsLiteral, tree.DagLiteral)) or (
            isinstance(first, tree.Literal) and first.constant is not None
        ):
            raise Failure("a dag must start with its operator, which is a record", first.pos)
        parts = (self.value(first), *[self.value(arg) for arg, _ in node.args])
        return fold(self.run, "dag_literal", DAG, parts, node.pos, (tuple([name for _, name in node.args]), node.name))

    def _instance(self, node: tree.Reference, expected: Type | None) -> Expr:
        parent = self.class_named(node)
        arguments = bind_arguments(self, parent, node)
        call = self.builder.call(parent, tuple(arguments))
        return fold(self.run, "instance", parent.type, tuple(arguments.values()), node.pos, call)

    def _field_access(self, node: tree.FieldAccess, expected: Type | None) -> Expr:
        base, name = self.value(node.base), node.field.text
        if type(base.type) is not RecordType:
            raise Failure(f"only a record has fields, but {described(base)}", node.pos)
        if type(base) is Const and type(base.value) is Record:
            field_maps = [base.value.fields]
        else:
            field_maps = [self.run.classes[parent].draft.fields for parent in base.type.classes]
        field: Field | None = next((fields[name] for fields in field_maps if name in fields), None)
        if field is None:
            if any(self.run.classes[parent].draft.is_broken for parent in base.type.classes):
                raise Silenced
            owner = f"'{brief(base.value)}'" if type(base) is Const else f"a record of type {base.type}"
            help = suggest(name, chain.from_iterable(field_maps))
            raise Failure(f"{owner} has no field '{name}'", node.field.pos, help=help, token_only=True)
        value = fold(self.run, "field", field.type, (base,), node.pos, name)
        return narrowed(self.run, value) if type(value) is Const and type(value.value) is tuple else value

    def _bit_slice(self, node: tree.BitSlice, expected: Type | None) -> Expr:
        base = self.value(node.base)
        if type(base) is Const and base.type is INT:
            bits = Bits(64, base.value % 2**64)
        elif type(base.type) is BitsType:
            bits = as_bits(base)
        else:
            help = "convert it first, as in !cast<bits<32>>(x){3...0}" if base.type is INT else None
            raise Failure(
                f"only bits and constant integers have bit ranges, but {described(base)}", node.pos, help=help
            )
        runs = self.runs(node.pieces)
        if (highest := max([low + width for low, width in runs]) - 1) >= bits.width:
            raise Failure(f"there is no bit {highest}: {described(base)}", node.pieces[0].pos)
        return from_bits(self.run, bit_runs.select(bits, runs), node.pos)

    def ranges(self, pieces: list[tree.Piece]) -> list[tuple[int, int]]:
        """The first and last number of each piece. They must be known where they are written."""
        return [
            (self.index(piece.first), self.index(piece.last)) if type(piece) is tree.Range else (self.index(piece),) * 2
            for piece in pieces
        ]

    def index(self, node: tree.Piece) -> int:
        expr = self.value(node)
        if type(expr) is not Const or expr.type is not INT:
            problem = described(expr) if type(expr) is Const else "this value is not known yet"
            raise Failure(f"a range takes constant integers, but {problem}", node.pos)
        if expr.value < 0:
            raise Failure(f"a range cannot have the negative bound {expr.value}", node.pos)
        return int(expr.value)

    def runs(self, pieces: list[tree.Piece]) -> Runs:
        """`{7...4, 0...1}` as runs. Its last piece is the least significant, and one that ascends is reversed."""
        ranges, runs = self.ranges(pieces), []
        if sum([abs(first - last) + 1 for first, last in ranges]) > self.run.limits.bits_width:
            raise self.run.past_limit("bits_width", pieces[0].pos)
        for first, last in reversed(ranges):
            runs += [(last, first - last + 1)] if first >= last else [(bit, 1) for bit in range(last, first - 1, -1)]
        return tuple(runs)

    def _list_slice(self, node: tree.ListSlice, expected: Type | None) -> Expr:
        base, run = self.value(node.base), self.run
        if type(base.type) is not ListType:
            raise Failure(f"only a list has elements, but {described(base)}", node.pos)
        integers = run.types.list_of(INT)
        parts = [self._subscript(piece, integers) for piece in node.pieces]
        if len(parts) == 1 and parts[0].type is INT and not node.trailing_comma:
            return fold(run, "element", base.type.element, (base, parts[0]), node.pos)
        lists = [fold(run, "list", integers, (part,), part.pos) if part.type is INT else part for part in parts]
        indices = fold_chain(run, "listconcat", integers, lists, lists[0].pos)
        return fold(run, "slice", base.type, (base, indices), node.pos)

    def _subscript(self, piece: tree.Piece, integers: Type) -> Expr:
        is_range = type(piece) is tree.Range
        parts = (self.value(piece.first), self.value(piece.last)) if type(piece) is tree.Range else (self.value(piece),)
        for part in parts:
            if part.type is not INT and (is_range or part.type is not integers):
                raise Failure(
                    f"an index must be int{'' if is_range else ' or list<int>'}, but {described(part)}", part.pos
                )
        return fold(self.run, "through", integers, parts, piece.pos) if is_range else parts[0]

    def _paste(self, node: tree.Paste, expected: Type | None, left: Expr | None = None) -> Expr:
        left = left or self.value(node.left, expected)
        if type(left.type) is ListType:
            if type(node.right) is tree.TrailingPaste:
                return left
            right = self.value(node.right, expected)
            if type(right.type) is not ListType:
                raise Failure(f"only a list can be pasted to a list, but {described(right)}", right.pos)
            return fold(self.run, "listconcat", left.type, (left, right), node.pos)
        parts = self._as_text(left), self._as_text(self.text_or_value(node.right))
        return fold(self.run, "strconcat", STRING, parts, node.pos)

    def _as_text(self, expr: Expr) -> Expr:
        if expr.type is None:
            raise Failure(f"{brief(as_value(expr))} cannot be pasted", expr.pos)
        return expr if expr.type is STRING else fold(self.run, "cast", STRING, (expr,), expr.pos)
