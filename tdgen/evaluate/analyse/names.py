"""Resolves the names of values, fields, types, classes and multiclasses, and tells the index if there is one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import chain

from tdgen.base.wording import suggest
from tdgen.evaluate.analyse.index import Index, Kind, Miss
from tdgen.evaluate.analyse.scopes import Definitions, Scope
from tdgen.evaluate.analyse.unknown_names import unknown_name
from tdgen.evaluate.expand.classes import Class
from tdgen.evaluate.expand.multiclasses import Multiclass
from tdgen.evaluate.expressions import Const, Expr, Operation, Variable
from tdgen.evaluate.failures import Failure, Silenced
from tdgen.evaluate.run import Run
from tdgen.evaluate.shadowing import LATER_FIELDS
from tdgen.records import BIT, DAG, INT, STRING, Field, Type
from tdgen.syntax import tree
from tdgen.syntax.tokens import BOOLEANS

_SIMPLE_TYPES = {"bit": BIT, "int": INT, "string": STRING, "code": STRING, "dag": DAG}


class Names:
    def __init__(self, run: Run, definitions: Definitions, index: Index | None) -> None:
        self.run = run
        self.definitions = definitions
        self.index = index
        self.scope = Scope(None)
        self.fields_read: set[str] = set()
        self.own_name: tuple[str, Callable[[], Type]] | None = None
        """The def being analysed, which may name itself, and its type so far."""

    @property
    def in_record(self) -> bool:
        return self.scope.in_record

    def define(self, name: tree.Name, value: Expr) -> None:
        """Adds a variable to the innermost scope."""
        self.scope.variables[name.text] = value, name.pos
        self.run.ambiguous.add(name.text)

    @contextmanager
    def binding(self, operator: str, variables: Iterable[tuple[tree.Value, Type]]) -> Iterator[tuple[Variable, ...]]:
        """A scope for the variables of a bang operator."""
        outer, bound = self.scope, []
        self.scope = Scope(outer)
        try:
            for name, variable_type in variables:
                if not isinstance(name, tree.Name):
                    raise Failure(f"!{operator} needs a variable's name here", name.pos)
                if name.text in outer.bound or any(each.field(name.text) for each in outer.chain()):
                    raise Failure(f"'{name.text}' is already defined, so !{operator} cannot use it", name.pos)
                bound.append(Variable(f"{name.text}@{name.pos}", variable_type, name.pos))
                self.define(name, bound[-1])
                self.scope.bound += (name.text,)
            yield tuple(bound)
        finally:
            self.scope = outer

    def named(self, name: str, pos: int, expected: Type | None = None) -> Expr:
        run = self.run
        found = self.scope.lookup(name, pos) if name in run.ambiguous else None
        if name in LATER_FIELDS and self._is_later_field(name, pos):
            other = self.scope.lookup(name, pos, skip_fields=True)
            found = other if other or name in run.defs or name in run.globals else found
        if found is None:
            meant = run.shadowing.meant("value", name, pos)
            if record := run.defs.get(meant):
                if self.index:
                    self.index.uses[pos] = record
                return Const(record, record._layout.type, pos)
            if (found := run.globals.get(meant)) is None:
                return self._undefined(name, pos, expected)
            if self.index:
                self.index.uses[pos] = run.global_places[meant]
        elif self.index and (declaration := self.scope.declaration(name)):
            self.index.uses[pos] = declaration
        if type(found) is Variable:
            if found.late:
                self.fields_read.add(found.name)
            return found if found.pos == pos else Variable(found.name, found.type, pos, found.late)
        if type(found) is Const:
            return Const(found.value, found.type, pos)
        if found.op == "failed":
            raise Silenced
        return found

    def _is_later_field(self, name: str, pos: int) -> bool:
        field = next(filter(None, [scope.field(name) for scope in self.scope.chain()]), None)
        shadowing = self.run.shadowing
        return field is not None and shadowing.is_prelude(field.span.file) and not shadowing.in_prelude(pos)

    def _undefined(self, name: str, pos: int, expected: Type | None) -> Expr:
        run = self.run
        if name in BOOLEANS:
            if name not in run.literal_booleans and not run.shadowing.in_prelude(pos):
                run.literal_booleans.add(name)
            return Const(BOOLEANS[name], INT, pos)
        if self.own_name and self.own_name[0] == name:
            return Operation("cast", self.own_name[1](), (Const(name, STRING, pos),), pos)
        self.missed("value", pos, list(self.scope.names()), expected)
        if any(scope.is_broken for scope in self.scope.chain()):
            raise Silenced
        raise unknown_name(run, self.definitions, "value", name, pos, chain(self.scope.names(), run.globals, run.defs))

    def named_or_text(self, name: str, pos: int) -> Expr:
        """In a record's name, or right of a paste, a name that is not local is plain text."""
        run = self.run
        if name in run.ambiguous and self.scope.lookup(name, pos):
            return self.named(name, pos)
        if run.options.lint and self.scope.in_record and not name.startswith("_"):
            self._suspect_typo(name, pos)
        return Const(name, STRING, pos)

    def _suspect_typo(self, name: str, pos: int) -> None:
        near = get_close_matches(name, [each for each in self.scope.names() if len(each) > 3], cutoff=0.75)
        if name in self.run.globals:
            help: str | None = f"a global variable right of '#' is not read: use !strconcat, or write \"{name}\""
        else:
            help = suggest(name, near) if len(name) > 3 and name not in self.run.defs else None
        if help:
            self.run.warn(f"'{name}' is not a variable here, so it is pasted as text", pos, "paste-typo", help=help)

    def field_among(self, field_maps: Collection[Mapping[str, Field]], name: str, pos: int) -> Field | None:
        for fields in field_maps:
            if name in fields:
                if self.index:
                    self.index.uses.setdefault(pos, fields[name].span)
                return fields[name]
        self.missed("field", pos, list(chain(*field_maps)))
        return None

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
        if argument is None:
            return _SIMPLE_TYPES.get(node.name) or self._type_named(node.name, node.pos)
        if type(argument) is not tree.Literal or type(argument.constant) is not int:
            raise Failure("the width of bits<n> must be a decimal or hexadecimal number", argument.pos)
        if not 0 <= argument.constant <= run.limits.bits_width:
            raise run.past_limit("bits_width", argument.pos)
        return run.types.bits(argument.constant)

    def _type_named(self, name: str, pos: int) -> Type:
        known, meant = self.definitions, self.run.shadowing.meant("type", name, pos)
        if meant in known.classes:
            found: tuple[Type, int] = known.classes[meant].type, known.classes[meant].pos
        elif meant in known.type_aliases:
            found = known.type_aliases[meant]
        else:
            raise self._unknown("type", name, pos, [*_SIMPLE_TYPES, *known.type_aliases, *known.classes])
        if self.index:
            self.index.uses[pos] = found[1]
        return found[0]

    def class_named(self, node: tree.Reference) -> Class:
        shadowing = self.run.shadowing
        found = self.definitions.classes.get(
            shadowing.meant("type", node.name, node.pos) if shadowing.names else node.name
        )
        if found is None:
            raise self._unknown("class", node.name, node.pos, list(self.definitions.classes))
        if self.index:
            self.index.uses[node.pos] = found.pos
        return found

    def multiclass_named(self, node: tree.Reference) -> Multiclass:
        found = self.definitions.multiclasses.get(self.run.shadowing.meant("multiclass", node.name, node.pos))
        if found is None:
            raise self._unknown("multiclass", node.name, node.pos, list(self.definitions.multiclasses))
        if self.index:
            self.index.uses[node.pos] = found.pos
        return found

    def _unknown(self, kind: Kind, name: str, pos: int, candidates: Collection[str]) -> Failure:
        self.missed(kind, pos, candidates)
        return unknown_name(self.run, self.definitions, kind, name, pos, candidates)

    def missed(self, kind: Kind, pos: int, candidates: Collection[str], expected: Type | None = None) -> None:
        if self.index:
            self.index.misses[pos] = Miss(kind, candidates, expected)
