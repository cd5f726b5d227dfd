"""Analyses statements in order. One at the top level then runs at once; the others are kept as entries."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from tdgen.evaluate.analyse.arguments import as_argument, bind_arguments, is_required
from tdgen.evaluate.analyse.bodies import Body, analyse_check, define_local, distinct_runs, exact_input, let_mode
from tdgen.evaluate.analyse.index import Checkpoint
from tdgen.evaluate.analyse.scopes import Scope
from tdgen.evaluate.analyse.values import Analyser
from tdgen.evaluate.casts import described, for_field
from tdgen.evaluate.expand.builder import Def, Misfit
from tdgen.evaluate.expand.classes import Class, Parameter, Template
from tdgen.evaluate.expand.expander import Defset, Expander
from tdgen.evaluate.expand.items import Capture, Declare, Inherit, Item, Let
from tdgen.evaluate.expand.multiclasses import (
    Defm,
    Entry,
    Foreach,
    If,
    Multiclass,
    MulticlassCall,
    defs_in,
    least_iterations,
)
from tdgen.evaluate.expressions import Const, Expr, Variable
from tdgen.evaluate.failures import Failure, LimitPassed, Silenced, defined_here
from tdgen.evaluate.operators.folding import fold
from tdgen.evaluate.operators.lists import numbers_through
from tdgen.records import INT, STRING, BitsType, Field, ListType, RecordType
from tdgen.records.strings import serial
from tdgen.syntax import tree


class Statements:
    def __init__(self, analyser: Analyser, lets: Sequence[Let] = ()) -> None:
        self._run = analyser.run
        self._builder = analyser.builder
        self._analyser = analyser
        self._definitions = analyser.definitions
        self._expander = Expander(self._builder)
        self._entries: list[Entry] | None = None
        """Where the statements of the multiclass, loop or `if` being read are kept."""
        self._multiclass: Multiclass | None = None
        self._lets = list(lets)
        self._blocks: tuple[Foreach | If, ...] = ()
        self._depth = 0
        self._methods: dict[type, Callable[[Any], None]] = {
            tree.Class: self._class,
            tree.Def: self._def,
            tree.Multiclass: self._multiclass_definition,
            tree.Defm: self._defm,
            tree.Let: self._let,
            tree.Foreach: self._foreach,
            tree.If: self._if,
            tree.Defset: self._defset,
            tree.Deftype: self._deftype,
            tree.Defvar: self._defvar,
            tree.Assert: lambda node: self._emit(analyse_check(self._analyser, node)),
            tree.Dump: lambda node: self._emit(analyse_check(self._analyser, node)),
            tree.Broken: self._broken,
        }

    def read(self, statements: Iterable[tree.Statement]) -> None:
        index = self._analyser.index if self._entries is None else None
        checkpoint = None
        self._depth += 1
        for node in statements:
            scope = self._analyser.scope
            if index:
                index.checkpoints[node.pos] = checkpoint or self._checkpoint()
            try:
                if self._depth > self._run.limits.nesting:
                    raise self._run.past_limit("nesting", node.pos)
                self._methods[type(node)](node)
            except Failure as failure:
                self._run.report(failure)
                self._give_up_on(node)
            except RecursionError:
                self._run.report(self._run.past_limit("recursion", node.pos))
            except MemoryError:
                self._run.report(LimitPassed("out of memory", node.pos, token_only=True))
            self._analyser.scope = scope
            if index:
                index.checkpoints[node.end] = checkpoint = self._checkpoint()
        self._depth -= 1

    def _checkpoint(self) -> Checkpoint:
        run, known = self._run, self._definitions
        return Checkpoint(
            run.order,
            len(run.defs),
            len(run.globals),
            len(known.classes),
            known.class_definitions,
            len(known.multiclasses),
            len(known.type_aliases),
            tuple([(scope, len(scope.variables)) for scope in self._analyser.scope.chain() if scope.outer][::-1]),
            tuple(self._lets),
        )

    def _emit(self, entry: Entry) -> None:
        if self._entries is None:
            self._expander.run(entry)
        else:
            self._entries.append(entry)

    @contextmanager
    def _collecting(self, entries: list[Entry], owner: Multiclass | Foreach | If) -> Iterator[Scope]:
        """A new scope whose statements go into `entries`."""
        outer, scope, blocks = self._entries, self._analyser.scope, self._blocks
        self._entries, self._analyser.scope = entries, Scope(scope, owner if isinstance(owner, Multiclass) else None)
        self._blocks += () if isinstance(owner, Multiclass) else (owner,)
        try:
            yield self._analyser.scope
        finally:
            self._entries, self._analyser.scope, self._blocks = outer, scope, blocks

    def _give_up_on(self, node: tree.Statement) -> None:
        """Notes what a failed statement would have defined, so that its uses are not errors too."""
        if self._multiclass:
            self._multiclass.is_broken = True
        lost = [node]
        while lost:
            node = lost.pop()
            self._give_up_on_name(node)
            if not self._multiclass and isinstance(node, (tree.Let, tree.Foreach, tree.If, tree.Defset)):
                lost += [*node.then, *node.otherwise] if isinstance(node, tree.If) else node.body

    def _give_up_on_name(self, node: tree.Statement) -> None:
        run = self._run
        name = first = getattr(node, "name", None)
        while isinstance(first, tree.Paste):
            first = first.left
        text = first.text if isinstance(first, tree.Name) else getattr(first, "constant", None)
        if isinstance(text, str) and not (self._multiclass and isinstance(node, (tree.Def, tree.Defm))):
            is_whole = name is first and not isinstance(node, tree.Defm)
            (run.failed_names if is_whole else run.failed_prefixes).add(text)

    def _broken(self, node: tree.Broken) -> None:
        self._run.failed_names.update(node.names)
        self._run.failed_prefixes.update(name[:-1] for name in node.names if name.endswith("*"))
        raise Silenced

    def _refuse_nested(self, node: tree.Class | tree.Multiclass, kind: str) -> None:
        if self._entries is not None:
            raise Failure(f"a {kind} cannot be defined inside a multiclass, foreach or if", node.pos, token_only=True)

    def _already(self, name: tree.Name, kind: str, pos: int) -> Failure:
        note = self._run.note(f"'{name.text}' is first defined here", pos)
        return Failure(f"{kind} named '{name.text}' already exists", name.pos, note, token_only=True)

    # Classes and multiclasses

    def _class(self, node: tree.Class) -> None:
        self._refuse_nested(node, "class")
        run, name = self._run, self._run.shadowing.meant("type", node.name.text, node.pos)
        if name in self._definitions.type_aliases:
            raise Failure(f"'{name}' is already the name of a type", node.name.pos, token_only=True)
        owner = self._definitions.classes.get(name) or self._definitions.classes.setdefault(
            name, Class(run, name, node.name.pos)
        )
        if not owner.is_empty:
            raise self._already(node.name, "a class", owner.pos)
        self._definitions.class_definitions += 1
        owner.define_at(node.name.pos, self._definitions.class_definitions)
        body = Body(self._analyser, owner)
        self._parameters(owner, node.parameters)
        body.analyse(node, self._lets)
        owner.table.is_broken |= body.has_failed or owner.has_bad_parameters
        owner.is_final = not owner.is_empty
        owner.has_lost_fields = body.scope.is_broken
        if not owner.table.is_broken:
            self._warn_of_unused(owner)

    def _parameters(self, template: Template, nodes: list[tree.Declaration]) -> None:
        for node in nodes:
            try:
                self._parameter(template, node)
            except Failure as failure:
                self._run.report(failure)
                template.has_bad_parameters = self._analyser.scope.is_broken = True

    def _parameter(self, template: Template, node: tree.Declaration) -> None:
        name = node.name.text
        if name == "NAME":
            raise Failure("'NAME' is reserved for the record's name", node.name.pos, token_only=True)
        if name in template.parameters:
            raise self._already(node.name, "a template argument", template.parameters[name].pos)
        parameter = Parameter(name, template.key_of(name), self._analyser.type(node.type), None, node.name.pos)
        if node.value:
            default = self._analyser.value(node.value, parameter.type)
            default = as_argument(self._run, template, parameter, default)
            parameter.default = (
                for_field(self._run, default, parameter.type) if type(parameter.type) is BitsType else default
            )
        template.parameters[name] = parameter  # only now: in `C<T store = store>` the default is a global
        self._run.ambiguous.add(name)
        if is_required(parameter):
            template.least_arguments = len(template.parameters)

    def _warn_of_unused(self, template: Template) -> None:
        if self._run.options.warn_unused_arguments:
            for parameter in template.parameters.values():
                if not parameter.is_used:
                    message = f"template argument '{parameter.name}' of '{template.name}' is never used"
                    self._run.warn(message, parameter.pos, "unused-argument")

    def _multiclass_definition(self, node: tree.Multiclass) -> None:
        self._refuse_nested(node, "multiclass")
        run, name = self._run, self._run.shadowing.meant("multiclass", node.name.text, node.pos)
        if name in self._definitions.multiclasses:
            raise self._already(node.name, "a multiclass", self._definitions.multiclasses[name].pos)
        if not node.body and (node.body is not None or not node.parents):
            raise Failure(f"multiclass '{name}' has no statements", node.name.pos, token_only=True)
        multiclass = self._multiclass = self._definitions.multiclasses[name] = Multiclass(run, name, node.name.pos)
        with self._collecting(multiclass.entries, multiclass):
            self._parameters(multiclass, node.parameters)
            for parent in node.parents:
                try:
                    calls = [self._call(parent, is_multiclass_parent=True)]
                    self._emit(Defm(multiclass.name_variable(parent.pos), calls, None, parent.pos))
                except Failure as failure:
                    run.report(failure)
                    multiclass.is_broken = True
            self.read(node.body or [])
        self._multiclass = None
        if not multiclass.is_broken:
            self._warn_of_unused(multiclass)

    def _call(self, node: tree.Reference, is_multiclass_parent: bool = False) -> MulticlassCall:
        run, multiclass = self._run, self._analyser.multiclass_named(node)
        entries = multiclass.entries
        if multiclass is not self._multiclass:
            multiclass.is_used = True
        else:
            entries = entries.copy()
            if run.options.lint:
                message = f"multiclass '{node.name}' instantiates itself, which copies only the statements above, once"
                run.warn(message, node.pos, "self-instantiation", help="for real recursion use foreach")
        misfits: list[Misfit] = []
        arguments = bind_arguments(self._analyser, multiclass, node, misfits, is_multiclass_parent)
        defaults = {p.key: p.default for p in multiclass.parameters.values() if p.key not in arguments and p.default}
        names = ("NAME", *[key.rpartition(":")[2] for key in (*arguments, *defaults)])
        span = run.places.span(node.pos, len(node.name))
        return MulticlassCall(
            multiclass,
            entries,
            arguments,
            defaults,
            names,
            span,
            least_iterations(entries),
            self._blocks,
            is_multiclass_parent,
            tuple(misfits),
        )

    # Records

    def _record_name(self, node: tree.Value | None) -> Expr | None:
        """Inside a multiclass, a name that does not mention NAME goes after it."""
        if node is None:
            return None
        if type(node) is tree.Boolean and node.text not in self._run.literal_booleans:
            node = self._boolean_as_name(node)
        name = self._analyser.text_or_value(node)
        if name.type is None:
            return None
        if name.type is not STRING:
            raise Failure(
                f"a record's name must be a string, but {described(name)}",
                name.pos,
                help='paste it to one, as in "" # x',
            )
        if self._multiclass and self._multiclass.name_key not in name.free:
            return fold(self._run, "strconcat", STRING, (self._multiclass.name_variable(name.pos), name), name.pos)
        return name

    def _boolean_as_name(self, node: tree.Boolean) -> tree.Literal:
        if self._run.options.lint:
            self._run.warn(f"LLVM 12 and later refuse a record named '{node.text}'", node.pos, "old-syntax")
        self._run.shadowing.add("value", node.text)
        self._run.ambiguous.add(node.text)
        return tree.Literal(node.text, node.pos)

    def _captures(self) -> list[Item]:
        variables = [block.variable for block in reversed(self._blocks) if type(block) is Foreach]
        return [Capture(each) for each in variables if each.field in self._analyser.fields_read]

    def _def(self, node: tree.Def) -> None:
        name = self._record_name(node.name)
        if self._run.shadowing.names and type(name) is Const and self._entries is None:
            name = Const(self._run.shadowing.meant("value", name.value, node.pos), STRING, name.pos)
        body = Body(self._analyser, None)
        self._analyser.own_name = (name.value, body.type) if type(name) is Const else None
        body.analyse(node, self._lets)
        self._analyser.own_name = None
        if body.has_failed:
            raise Silenced
        first = node.name
        while type(first) is tree.Paste:
            first = first.left
        pos, length = (first.pos, len(first.text)) if type(first) is tree.Name else (node.pos, len("def"))
        shared = self._builder.body(body.items + self._captures() if self._blocks else body.items)
        shared.blocks = self._blocks
        self._emit(Def(name, shared, self._run.places.span(pos, length), pos))

    def _defm(self, node: tree.Defm) -> None:
        run, analyser = self._run, self._analyser
        name = self._record_name(node.name) or self._record_name(tree.Literal(serial(run.anonymous_name()), node.pos))
        calls: list[MulticlassCall] = []
        items: list[Item] = []
        for parent in node.parents:
            if items or (calls and self._names_a_class(parent)):
                found = analyser.class_named(parent)
                items.append(Inherit(found, bind_arguments(analyser, found, parent), parent.pos))
            else:
                calls.append(self._call(parent))
        assert name
        if analyser.index:
            self._index_lets(calls, items)
        items += *self._lets, *self._captures()
        self._emit(Defm(name, calls, self._builder.body(items) if items else None, node.pos))

    def _index_lets(self, calls: list[MulticlassCall], own: list[Item]) -> None:
        """The lets around a defm are checked only as it runs, so this looks for their fields in its first def."""
        assert self._analyser.index
        uses = self._analyser.index.uses
        if lets := [let for let in self._lets if let.pos not in uses]:
            first = next((each for call in calls for each in defs_in(call.entries)), None)
            field_maps: list[Mapping[str, Field]] = []
            for item in (*(first.body.items if first else ()), *own):
                if isinstance(item, (Inherit, Declare)):
                    field_maps.append(
                        item.parent.table.fields if isinstance(item, Inherit) else {item.field.name: item.field}
                    )
            for let in lets if first else ():
                self._analyser.field_among(field_maps, let.name, let.pos)

    def _names_a_class(self, node: tree.Reference) -> bool:
        """After a defm's first parent a class wins over a multiclass of its name, unless only it is the prelude's."""
        found, other = self._definitions.classes.get(node.name), self._definitions.multiclasses.get(node.name)
        if found and other:
            in_prelude = self._run.shadowing.in_prelude
            return in_prelude(found.pos) == in_prelude(other.pos) or in_prelude(found.pos) == in_prelude(node.pos)
        return found is not None

    # Blocks

    def _let(self, node: tree.Let) -> None:
        outer = len(self._lets)
        self._lets += [self._binding(binding) for binding in node.bindings]
        if node.has_braces:
            self._analyser.scope = Scope(self._analyser.scope)
        self.read(node.body)
        del self._lets[outer:]

    def _binding(self, node: tree.Binding) -> Let:
        if node.in_angle_brackets and self._run.options.lint:
            help = "LLVM 22 and older need this form; newer ones take braces, as in a body"
            self._run.warn("a bit range in angle brackets is old syntax", node.name.pos, "old-syntax", help=help)
        runs = distinct_runs(self._analyser, node) if node.pieces else None
        value = exact_input(self._run, self._analyser.value(node.value))
        return Let(node.name.text, runs, let_mode(node), value, True, node.name.pos)

    def _foreach(self, node: tree.Foreach) -> None:
        values, name = self._loop_values(node.values), node.variable
        assert isinstance(values.type, ListType)
        variable = Variable(f"{name.text}@{name.pos}", values.type.element, name.pos)
        entry = Foreach(variable, (name.text,), values, [], self._run.places.span(name.pos, len(name.text)))
        with self._collecting(entry.entries, entry) as scope:
            self._analyser.define(name, variable)
            self._analyser.scope = Scope(scope)
            self.read(node.body)
        self._emit(entry)

    def _loop_values(self, node: tree.Piece) -> Expr:
        if not isinstance(node, (tree.Range, tree.BitsLiteral)):
            values = self._analyser.value(node)
            if isinstance(values.type, ListType):
                return values
            if values.type is not INT:
                raise Failure(f"foreach needs a list or a range, but {described(values)}", node.pos)
        items: list[int] = []
        for first, last in self._analyser.ranges(node.pieces if isinstance(node, tree.BitsLiteral) else [node]):
            items += numbers_through(self._run, node.pos, first, last)
            if len(items) > self._run.limits.list_size:
                raise self._run.past_limit("list_size", node.pos)
        if not items:
            raise Failure("foreach needs at least one range in braces", node.pos)
        return Const(tuple(items), self._run.types.list_of(INT), node.pos)

    def _if(self, node: tree.If) -> None:
        entry = If(self._analyser.value(node.condition), [], [])
        for entries, statements in ((entry.then, node.then), (entry.otherwise, node.otherwise)):
            with self._collecting(entries, entry):
                self.read(statements)
        self._emit(entry)

    # Variables and types

    def _new_global(self, name: tree.Name) -> str:
        run, meant = self._run, self._run.shadowing.meant("value", name.text, name.pos)
        is_free = meant not in run.defs and meant not in run.globals
        if claimed := meant if is_free else run.claim(name.text, run.shadowing.in_prelude(name.pos)):
            run.global_places[claimed] = name.pos
            return claimed
        if record := self._run.defs.get(name.text):
            raise Failure(
                f"a record named '{name.text}' already exists", name.pos, defined_here(record), token_only=True
            )
        raise self._already(name, "a global variable", run.global_places[name.text])

    def _defset(self, node: tree.Defset) -> None:
        if self._multiclass:
            raise Failure("a defset cannot be inside a multiclass", node.pos, token_only=True)
        list_type = self._analyser.type(node.type)
        if not isinstance(list_type, ListType):
            raise Failure(f"a defset is a list, so it cannot be {list_type}", node.type.pos, token_only=True)
        name = self._new_global(node.name)
        defset = Defset(list_type.element, [], node.name.pos)
        self._expander.defsets.append(defset)
        self.read(node.body)
        self._expander.defsets.pop()
        self._run.globals[name] = Const(tuple(defset.records), list_type, node.name.pos)

    def _deftype(self, node: tree.Deftype) -> None:
        name = self._run.shadowing.meant("type", node.name.text, node.pos)
        if name in self._definitions.type_aliases or name in self._definitions.classes:
            raise Failure(f"'{name}' is already the name of a type", node.name.pos, token_only=True)
        aliased = self._analyser.type(node.type)
        if isinstance(aliased, RecordType):
            raise Failure(f"deftype cannot name the class '{aliased}'", node.type.pos, token_only=True)
        self._definitions.type_aliases[name] = aliased, node.name.pos

    def _defvar(self, node: tree.Defvar) -> None:
        if self._analyser.scope.outer:
            define_local(self._analyser, node)
        else:
            name = self._new_global(node.name)
            self._run.globals[name] = self._analyser.value(node.value)
