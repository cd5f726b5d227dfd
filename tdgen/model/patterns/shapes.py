"""Patterns that differ only in their types, instructions and the like have one *shape*, which is worked on once.

In a shape, each such record or number is a *parameter*. Its place is taken by a stand-in: a copy of some record of
the same *family*, which is to say one that every step before the solver treats alike. So those steps need not know
of shapes. Whatever they come to read from a record must be part of its family here, or keep it from being an argument.

A fragment is an argument too, and brings those in its bodies with it. Its stand-in has bodies made of stand-ins.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from itertools import count
from typing import Any, NamedTuple

from tdgen.base.diagnostics import TdgenError
from tdgen.model.operands import OperandList
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.fragments import Fragment
from tdgen.model.patterns.operators import property_names
from tdgen.model.patterns.signatures import Signature, Slot
from tdgen.model.patterns.terms import as_operand, escaped
from tdgen.model.patterns.trees import Kind, PatternError, Tree, is_fragment, number_in
from tdgen.model.patterns.types.facts import Fact
from tdgen.records import UNSET, Dag, Record, Value, record_label, value_text

# The classes that inference tells apart. A record of just one of the first lot can be an argument.
_SHARED = {"SDNode", "Intrinsic", "Instruction", "ComplexPattern", "SDNodeXForm", "SubRegIndex", "CondCode"}
_SHARED |= {"ValueType", "RegisterClass", "RegisterOperand", "Operand"}
_ROLES = frozenset([*_SHARED, "PatFrags", "PatFrag", "Register", "RegClassByHwMode", "PointerLikeRegClass"])
_KNOWN_BY_NAME = frozenset(
    ["imm", "fpimm", "bitconvert", "REG_SEQUENCE", "INSERT_SUBREG", "set", "node", "srcvalue", "null_frag", "zero_reg"]
) | {"undef_tied_input", "immAllOnesV", "immAllZerosV"}
_BELOW_ANY_NUMBER = -1 << 64
_LARGEST_FRAGMENT = 50  # nodes, each of which may be an argument of every pattern that uses it


class _Family:
    """If it is of fragments, each has so many `bodies`, with so many `inner` arguments in them."""

    __slots__ = ("bodies", "example", "inner", "stand_ins")

    def __init__(self, example: Record | int, bodies: int | None = None, inner: int = 0) -> None:
        self.example, self.bodies, self.inner = example, bodies, inner
        self.stand_ins: dict[int, Record | int] = {}


class Argument:
    """`word` goes in a row and `text` in the source as written. `types` has the set of each of its facts."""

    __slots__ = ("family", "identity", "inner", "label", "text", "types", "value", "word")

    def __init__(self, value: Record | int, family: _Family, types: tuple[int, ...], word: str, text: str) -> None:
        self.value: Any = value
        self.family, self.types, self.word, self.text = family, types, word, text
        self.label = value.name if isinstance(value, Record) else word
        self.identity = id(value) if isinstance(value, Record) else value
        self.inner: Sequence[Argument] = ()
        """Those in the bodies of a fragment."""


class Written(NamedTuple):
    """A `Pat`'s source and then its results, or the `Pattern` list of `instruction`."""

    dags: tuple[Dag, ...]
    instruction: Record | None = None


Key = tuple[Any, ...]
"""The owner's family or None, and then each dag: `_DAG`, its names, its own name, its operator and its operands."""

_DAG = object()


class _Arguments(dict[Value, Argument | None]):
    """What each value is as an argument, or None for one that is part of the shape."""

    def __init__(self, context: Context) -> None:
        self._context, self._writer = context, context.writer
        self._families: dict[Hashable, _Family] = {}
        self._lists: dict[OperandList, tuple[_Family, tuple[int, ...]]] = {}
        self._checks: dict[Record, Argument] = {}
        self._owners: dict[Hashable, _Family] = {}
        self._roles: dict[tuple[str, ...], frozenset[str]] = {}
        self._number = _Family(0)

    def __missing__(self, value: Value) -> Argument | None:
        argument = None
        if isinstance(value, Record):
            argument = self._of_record(value)
        elif (number := number_in(value)) is not None:
            argument = Argument(number, self._number, (), str(number), value_text(value))
        self[value] = argument
        return argument

    def as_owner(self, instruction: Record) -> Argument | None:
        """An instruction's own pattern also refers to its operands and implicit defs by name."""
        if (plain := self[instruction]) is None:
            return None
        signature = self._context.signatures[instruction]
        key = plain.family, signature.instruction.defs, signature.instruction.operand_list
        if key not in self._owners:
            self._owners[key] = self._family((*key[:2], *[slot.name for slot in signature.slots]), instruction)
        return Argument(instruction, self._owners[key], plain.types, plain.word, plain.text)

    def _family(self, traits: Hashable, record: Record) -> _Family:
        return self._families.get(traits) or self._families.setdefault(traits, _Family(record))

    def _of_record(self, record: Record) -> Argument | None:
        if record.name in _KNOWN_BY_NAME:
            return None
        if (parents := record.parents) not in self._roles:
            self._roles[parents] = _ROLES.intersection(record.classes)
        roles = self._roles[parents]
        try:
            if ("PatFrags" in roles or "PatFrag" in roles) and "ValueType" not in roles:
                return self._of_fragment(record)
            if len(roles) == 1 and roles <= _SHARED and (found := self._traits(record, *roles)):
                family, word = self._family((roles, found[0]), record), self._writer.word(as_operand(record))
                return Argument(record, family, found[1], word, record_label(record))
        except (TdgenError, PatternError):
            pass  # It is reported if a pattern comes to need what is wrong with it.
        return None

    def _of_fragment(self, record: Record) -> Argument | None:
        fragment = self._context.expander.fragment(record)
        if fragment.passes_operands or sum([body.size for body in fragment.bodies]) > _LARGEST_FRAGMENT:
            return None
        inner: list[Argument] = []

        def family_of(argument: Argument) -> _Family:
            inner.append(argument)
            return argument.family

        traits = fragment.formals, *[self.replaced(body, family_of) for body in fragment.bodies]
        family = self._families.setdefault(traits, _Family(record, len(fragment.bodies), len(inner)))
        argument = Argument(record, family, (), "", record_label(record))
        argument.inner = inner
        return argument

    def replaced(self, tree: Tree, replace: Callable[[Argument], Any]) -> Tree:
        """The body of a fragment, with something else in the place of each argument."""

        def one(value: Any, argument: Argument | None) -> Any:
            return replace(argument) if argument else value

        kind, head, operands, name, number, casts, hints, checks, passed_to, transform, size, depth = tree
        if kind is Kind.NUMBER:
            number = one(number, self[number])
        if casts and not tree.is_placeholder:  # On that they become hints, which take no parameters.
            casts = tuple([(index, one(type, self[type])) for index, type in casts])
        head, transform = head and one(head, self[head]), transform and one(transform, self[transform])
        checks = checks and tuple([one(check, self._as_check(check)) for check in checks])
        operands = operands and tuple([self.replaced(operand, replace) for operand in operands])
        return Tree(kind, head, operands, name, number, casts, hints, checks, passed_to, transform, size, depth)

    def _as_check(self, record: Record) -> Argument | None:
        """A fragment as the condition on a node. One that takes operands is known by the marks on those."""
        if record not in self._checks and record.get("PredicateCodeUsesOperands") in (UNSET, 0):
            self._checks[record] = Argument(record, self._family("check", record), (), self._writer.word(record), "")
        return self._checks.get(record)

    def _traits(self, record: Record, role: str) -> tuple[Hashable, tuple[int, ...]] | None:
        """What its family has in common, and its own types."""
        if role == "Instruction":
            return self._instruction_traits(self._context.signatures[record])
        if role in ("SDNode", "Intrinsic"):
            operator = self._context.operators[record]
            if "SDNPAssociative" in operator.properties:  # A run of one operator may go on inside a fragment.
                return None
            facts = tuple([(position, _flags(fact)) for position, fact in operator.facts])
            counts = operator.results, operator.operands, operator.positions
            traits = counts, operator.properties, facts, operator.same, operator.links
            return traits, tuple([fact.types for _, fact in operator.facts])
        if role == "SDNodeXForm":
            return (), ()
        more: Hashable = len(record.get_dag("MIOperandInfo").args) if role == "Operand" else ()
        fact = self._context.facts.of_leaf(record, True)
        if role == "ComplexPattern":
            if record.get_record("Ty").name == "untyped":
                return None
            is_address = self._context.facts.may_be_address(fact)
            sizes = record.get_int("NumOperands"), record.get_int("Complexity", -1), is_address
            more = sizes, bool(record.get_list("RootNodes", Record)), frozenset(property_names(record))
        return (_flags(fact), more), (fact.types,) if fact else ()

    def _instruction_traits(self, signature: Signature) -> tuple[Hashable, tuple[int, ...]]:
        instruction, implicit = signature.instruction, signature.implicit
        found = self._lists.get(instruction.operand_list)
        if found is None:
            traits = len(signature.outputs), len(signature.inputs), *map(self._slot_traits, signature.slots)
            types = tuple([slot.fact.types if slot.fact else 0 for slot in signature.slots])
            found = self._lists[instruction.operand_list] = self._family(traits, instruction.record), types
        more = instruction.variadic, len(instruction.defs), _flags(implicit), signature.cost, signature.code_size
        return (found[0], more), (*found[1], implicit.types) if implicit else found[1]

    def _slot_traits(self, slot: Slot) -> Hashable:
        is_address = len(slot.parts) > 1 and self._context.facts.may_be_address(slot.fact)
        return _flags(slot.fact), slot.is_register, len(slot.parts), is_address, slot.defaults, slot.overridable


def _flags(fact: Fact | None) -> Hashable:
    return fact and (fact.stated, fact.pointer)


class Shapes:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._arguments = _Arguments(context)
        self._texts: dict[Value, str] = {}
        self._most_tokens = context.limits.pattern_size

    def split(self, written: Written) -> tuple[Key, list[Argument]] | None:
        """The key of a pattern's shape, and its arguments. None if it is to be read as it stands."""
        key: list[Any] = [None]
        arguments: list[Argument] = []
        if written.instruction:
            if (owner := self._arguments.as_owner(written.instruction)) is None:
                return None
            key, arguments = [owner.family], [owner]

        for dag in written.dags:
            if not self._walk(dag, key, arguments, self._context.limits.pattern_depth):
                return None
        return tuple(key), arguments

    def _walk(self, dag: Dag, key: list[Any], arguments: list[Argument], room: int) -> bool:
        """False if the dag is too large."""
        if not room or len(key) > self._most_tokens:
            return False
        key += (_DAG, dag.names, dag.name)
        known = self._arguments
        for item in (dag.operator, *dag.args):
            if type(item) is Dag:
                if not self._walk(item, key, arguments, room - 1):
                    return False
            elif argument := known[item]:
                key.append(argument.family)
                arguments.append(argument)
                if argument.inner:
                    arguments += argument.inner
            else:
                key.append(item)
        return True

    def join(self, key: Key) -> tuple[Written, str]:
        """The pattern that has stand-ins for its arguments, and a format for the text of its source."""
        tokens, parameters = iter(key), count()
        owner = next(tokens)
        instruction: Any = owner and self._stand_in(owner, next(parameters))
        dags, texts = zip(*[self._rebuilt(token, tokens, parameters) for token in tokens], strict=True)
        return Written(dags, instruction), texts[0]

    def _rebuilt(self, token: Any, tokens: Iterator[Any], parameters: Iterator[int]) -> tuple[Any, str]:
        if type(token) is _Family:
            parameter = next(parameters)
            for _ in range(token.inner):
                next(parameters)
            return self._stand_in(token, parameter), f"{{{parameter}}}"
        if token is not _DAG:
            if token not in self._texts:
                self._texts[token] = escaped(value_text(token, record_label))
            return token, self._texts[token]
        names, name = next(tokens), next(tokens)
        values, texts = [], []
        for label in (name, *names):
            value, text = self._rebuilt(next(tokens), tokens, parameters)
            values.append(value)
            texts.append(text if label is None else f"{text}:${escaped(label)}")
        text = f"({texts[0]} {', '.join(texts[1:])})" if names else f"({texts[0]})"
        return Dag(values[0], tuple(values[1:]), names, name), text

    def alternatives(self, key: Key) -> int:
        """How many sources the shape has, without making them. One if that is for inference to complain of."""
        sources = 1
        try:
            for token in key:
                if type(token) is _Family and token.bodies is not None:
                    sources *= token.bodies
                elif type(token) is Record and token.name == "null_frag":
                    return 0
                elif type(token) is Record and is_fragment(token):
                    sources *= len(self._context.expander.fragment(token).bodies)
        except (TdgenError, PatternError, RecursionError):
            return 1
        return sources if sources <= self._context.limits.pattern_variants else 1

    def _stand_in(self, family: _Family, parameter: int) -> Record | int:
        found = family.stand_ins.get(parameter)
        if found is None:
            context, example = self._context, family.example
            found = family.stand_ins[parameter] = _BELOW_ANY_NUMBER - parameter if example == 0 else copy(example)
            context.parameters[found] = parameter
            context.writer.leave_open(found, parameter)
            if isinstance(example, Record) and isinstance(found, Record):
                if example in context.signatures:
                    context.signatures[found] = context.signatures[example]
                if example in context.operators:
                    context.operators[found] = context.operators[example]
                if family.bodies is not None:
                    context.expander.define(found, self._with_stand_ins(example, count(parameter + 1)))
        return found

    def _with_stand_ins(self, record: Record, parameters: Iterator[int]) -> Fragment:
        def stand_in(argument: Argument) -> Record | int:
            return self._stand_in(argument.family, next(parameters))

        fragment = self._context.expander.fragment(record)
        return fragment._replace(bodies=tuple([self._arguments.replaced(body, stand_in) for body in fragment.bodies]))
