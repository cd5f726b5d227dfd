"""From the syntax tree of a value to a typed expression, with its constant parts folded."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

from tdgen.base.wording import suggest
from tdgen.evaluate import bit_runs
from tdgen.evaluate.analyse.arguments import bind_arguments
from tdgen.evaluate.analyse.index import Index
from tdgen.evaluate.analyse.names import Names
from tdgen.evaluate.analyse.scopes import Definitions
from tdgen.evaluate.bit_runs import Runs
from tdgen.evaluate.casts import cast, constant, described, from_bits, narrowed
from tdgen.evaluate.compile.closures import compiled
from tdgen.evaluate.conversions import brief
from tdgen.evaluate.expand.builder import Builder
from tdgen.evaluate.expand.instances import ClassCall
from tdgen.evaluate.expressions import BINDERS, Const, Expr, as_bits, as_value
from tdgen.evaluate.failures import Failure, LimitPassed, Silenced, Stuck
from tdgen.evaluate.operators.call import Call
from tdgen.evaluate.operators.folding import fold, fold_chain
from tdgen.evaluate.type_rules import converts
from tdgen.evaluate.value_sizes import FEW_PARTS
from tdgen.records import BIT, DAG, INT, STRING, UNSET, Bits, BitsType, Code, Dag, ListType, Record, RecordType, Type
from tdgen.syntax import tree
from tdgen.syntax.phrases import Opener
from tdgen.syntax.tree import Literal, Name

_DAGS = tree.DagLiteral, tree.DagPhrase


class Analyser(Names):
    """`expected` is the type that a value's place calls for, if any. It gives `[]` its type."""

    def __init__(self, builder: Builder, definitions: Definitions, index: Index | None) -> None:
        super().__init__(builder.run, definitions, index)
        self.builder = builder
        self._depth = 0
        self._records = {} if index else self.run.defs
        """Most names are those of records, and are taken straight from here."""
        self._opener = Opener()
        self._phrases: dict[tuple[str, int], Const] = {}
        """By their text and the type expected."""
        self._keeps_phrases = index is None
        self._calls = definitions.calls
        self._methods: dict[type, Callable[[Any, Type | None], Expr]] = {
            tree.BinaryLiteral: self._binary,
            tree.BitsLiteral: self._bits,
            **dict.fromkeys((tree.ListPhrase, tree.ReferencePhrase, tree.DagPhrase), self._phrase),
            tree.ListLiteral: self._list,
            tree.DagLiteral: self._dag,
            tree.Reference: self._instance,
            tree.Bang: self._bang,
            tree.FieldAccess: self._field_access,
            tree.BitSlice: self._bit_slice,
            tree.ListSlice: self._list_slice,
            tree.Paste: self._paste,
        }

    def value(self, node: tree.Piece, expected: Type | None = None) -> Expr:
        if type(node) is Name:
            name = node.text
            if name not in self.run.ambiguous and (record := self._records.get(name)):
                return Const(record, record._layout.type, node.pos)
            return self.named(name, node.pos, expected)
        if (analyse := self._methods.get(type(node))) is None:
            if not isinstance(node, Literal):
                raise Failure("expected a value, found a range", node.pos)
            if type(node) is tree.Boolean:
                return self.named(node.text, node.pos)
            value = node.constant
            if isinstance(value, str):
                return Const(Code(value) if type(node) is tree.CodeLiteral else value, STRING, node.pos)
            return Const(UNSET, None, node.pos) if value is None else Const(value, INT, node.pos)
        limits = self.run.limits
        if self._depth >= limits.nesting:
            raise self.run.past_limit("nesting", node.pos)
        self._depth += 1
        try:
            expr = analyse(node, expected)
        finally:
            self._depth -= 1
        if expr.size > limits.expression_size:
            raise self.run.past_limit("expression_size", expr.pos)
        return expr

    def text_or_value(self, node: tree.Value) -> Expr:
        """A record's name, or the right of a paste."""
        if type(node) is Name:
            return self.named_or_text(node.text, node.pos)
        if type(node) is not tree.Paste:
            return self.value(node)
        if self._depth >= self.run.limits.nesting:
            raise self.run.past_limit("nesting", node.pos)
        self._depth += 1
        try:
            return self.run.allow_expression(self._paste(node, None, self.text_or_value(node.left)))
        finally:
            self._depth -= 1

    def _bang(self, node: tree.Bang, expected: Type | None) -> Expr:
        expr = Call(self, node, expected).analysed()
        if expr.op in BINDERS and not expr.free:
            try:
                return constant(self.run, compiled(self.run, expr)({}), expr.type, expr.pos)
            except Stuck:
                pass
            except Failure as failure:
                if not self.run.in_untaken_arm or isinstance(failure, LimitPassed):
                    raise
        return expr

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

    def _phrase(self, node: tree.Phrase, expected: Type | None) -> Expr:
        """A phrase whose names are those of records is analysed once."""
        names, key = node.wording.names, (node.wording.text, id(expected))
        is_global = self.run.ambiguous.isdisjoint(names) or self._are_global(names)
        if is_global and (known := self._phrases.get(key)):
            return Const(known.value, known.type, node.pos)
        opened = self._opener.opened(node)
        expr = self._methods[type(opened)](opened, expected)
        if is_global and self._keeps_phrases and type(expr) is Const and all(map(self.run.defs.__contains__, names)):
            self._phrases[key] = expr
        return expr

    def _are_global(self, names: Iterable[str]) -> bool:
        for name in self.run.ambiguous.intersection(names):
            if ("value", name) in self.run.shadowing.names or self.scope.lookup(name, 0):
                return False
        return True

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
        if wanted and element is not wanted:
            self._check_elements(items, element, wanted, node.pos)
        if not (element := element or wanted):
            help = "name its elements' type, as in []<int>"
            raise Failure("the type of this list cannot be told", node.pos, help=help)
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
        if type(first) is not Name and (
            isinstance(first, (tree.BinaryLiteral, tree.BitsLiteral, tree.DagLiteral, tree.DagPhrase))
            or (isinstance(first, Literal) and first.constant is not None)
        ):
            raise Failure("a dag must start with its operator, which is a record", first.pos)
        parts, names = [self.value(first)], []
        if (head := parts[0]).op == "cast" and type(head.type) is RecordType and head.args[0].type is STRING:
            parts[0] = fold(self.run, "cast", head.type, head.args, head.pos, "operator")
        values, is_small = [], len(node.args) <= FEW_PARTS
        for arg, name in node.args:
            parts.append(part := self.value(arg))
            names.append(name)
            if type(part) is Const:
                values.append(value := part.value)
                if type(value) is tuple or (type(value) is Dag and (value._size or type(arg) not in _DAGS)):
                    is_small = False
        if is_small and len(values) == len(names) and type(head := parts[0]) is Const and type(head.value) is Record:
            return Const(Dag(head.value, tuple(values), tuple(names), node.name), DAG, node.pos)
        return fold(self.run, "dag_literal", DAG, tuple(parts), node.pos, (tuple(names), node.name))

    def _instance(self, node: tree.Reference, expected: Type | None) -> Expr:
        parent = self.class_named(node)
        arguments = bind_arguments(self, parent, node)
        key = parent, parent.version, tuple(arguments)
        call = self._calls.get(key) or self._calls.setdefault(key, ClassCall(self.builder, parent, key[2]))
        expr = fold(self.run, "instance", parent.type, tuple(arguments.values()), node.pos, call)
        if type(expr) is Const and (not parent.is_final or self.run.shadowing.names):
            self._keeps_phrases = False  # the same text may give another record later
        return expr

    def _field_access(self, node: tree.FieldAccess, expected: Type | None) -> Expr:
        base, name, classes = self.value(node.base), node.field.text, self.definitions.classes
        if type(base.type) is not RecordType:
            raise Failure(f"only a record has fields, but {described(base)}", node.pos)
        if type(base) is Const and type(base.value) is Record:
            field_maps = [base.value._layout.fields]
        else:
            field_maps = [classes[parent].table.fields for parent in base.type.classes]
        field = self.field_among(field_maps, name, node.field.pos)
        if field is None:
            if any(classes[parent].table.is_broken for parent in base.type.classes):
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
            (self._bound(piece.first), self._bound(piece.last))
            if type(piece) is tree.Range
            else (self._bound(piece),) * 2
            for piece in pieces
        ]

    def _bound(self, node: tree.Piece) -> int:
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
