"""From dags to trees, with casts absorbed and fragments inlined. A dag gives one tree for each mix of alternatives."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.base.wording import counted
from tdgen.model.patterns.checks import CHECK_FIELDS, read_check
from tdgen.model.patterns.trees import (
    WIDEST_CONSTANT,
    Kind,
    PatternError,
    TooLargeError,
    Tree,
    alternatives_of,
    defined_here,
    is_fragment,
    number_in,
)
from tdgen.model.reading import by_fields, optional_record
from tdgen.records import UNSET, Bits, Dag, Record, Value, record_label, value_text
from tdgen.runtime.rows.selection import Check

_NODES_IN_A_VARIANT = 100
_KINDS = {
    "SDNode": Kind.NODE,
    "Intrinsic": Kind.NODE,
    "ComplexPattern": Kind.COMPLEX,
    "Instruction": Kind.INSTRUCTION,
    "SDNodeXForm": Kind.TRANSFORM,
}


class Fragment(NamedTuple):
    """`bodies` have the fragment's check and transform at their roots, and its `formals` as leaves."""

    formals: tuple[str, ...]
    bodies: tuple[Tree, ...]
    passes_operands: bool


class Expander:
    def __init__(self, limits: Limits) -> None:
        self.checks: dict[Record, Check] = {}
        """What each fragment read so far asks of its node, if it asks anything."""
        self._limits = limits
        self._leaves: dict[tuple[Value, str | None], tuple[Tree, ...]] = {}
        self._kinds: dict[Record, Kind | None] = {}
        self._fragments: dict[Record, Fragment] = {}
        self._failures: dict[Record, TdgenError] = {}
        self._open: list[Record] = []
        self._check = by_fields(read_check, *CHECK_FIELDS)
        self._verified: set[Hashable] = set()

    def expand(self, value: Value, name: str | None = None) -> tuple[Tree, ...]:
        """No tree at all if the value mentions `null_frag`, whatever else is in it."""
        return () if self.mentions_null(value) else self._expand(value, name)

    def mentions_null(self, value: Value) -> bool:
        """Also refuses a dag too large to walk, before anything recursive meets it."""
        level, size = [value], 0
        for _ in range(self._limits.pattern_depth + 1):
            below: list[Value] = []
            for item in level:
                if type(item) is Dag:
                    below += item.args
                    item = item.operator
                if type(item) is Record and item.name == "null_frag":
                    return True
            if not below:
                return False
            level, size = below, size + len(below)
            self._within("pattern_size", size)
        raise TooLargeError(self._limits.message("pattern_depth"))

    def fragment(self, record: Record) -> Fragment:
        found = self._fragments.get(record)
        if found is None:
            if record in self._failures:
                raise type(self._failures[record])(self._failures[record].diagnostics)
            if record in self._open:
                cycle = self._open[self._open.index(record) :]
                path = " -> ".join(member.label for member in [*cycle, record])
                message = f"the fragment '{record.label}' is recursive: {path}"
                raise TdgenError([record.error(message, *map(defined_here, cycle[1:]))])
            self._within("pattern_depth", len(self._open))
            self._open.append(record)
            try:
                found = self._fragments[record] = self._read_fragment(record)
            except PatternError as fault:
                self._failures[record] = fault.at(record)
                raise self._failures[record] from None
            finally:
                self._open.pop()
        return found

    def verify(self, record: Record) -> None:
        """Raises what `fragment` would. Thousands that nothing uses may differ only in their checks."""
        if record in self._fragments:
            return
        formals, dags = _formals(record), alternatives_of(record)
        is_null = any(map(self.mentions_null, dags))  # It refuses those that are too large to compare.
        key = None if is_null else (formals, dags, record.get("PredicateCodeUsesOperands"))
        if key is None or key not in self._verified:
            self.fragment(record)
            self._verified.add(key)
        self._check(record)

    def define(self, stand_in: Record, fragment: Fragment) -> None:
        self._fragments[stand_in] = fragment

    def _read_fragment(self, record: Record) -> Fragment:
        formals = _formals(record)
        bodies = [body for dag in alternatives_of(record) for body in self.expand(dag)]
        self._within("pattern_variants", len(bodies))
        used = {tree.name for body in bodies for tree in body.walk() if tree.is_placeholder}
        for name in sorted(used.symmetric_difference(formals) if bodies else (), key=str):
            problem = "is never used" if name in formals else "is not among its operands"
            raise PatternError(f"${name} of the fragment '{record.label}' {problem}")
        check, transform = self._check(record), optional_record(record, "OperandTransform")
        if check:
            self.checks[record] = check
            bodies = [body._replace(checks=(*body.checks, record)) for body in bodies]
        if transform and transform.name != "NOOP_SDNodeXForm":
            bodies = [body._replace(transform=transform) for body in bodies]
        passes_operands = bool(check and check.hook == "node" and record.get_int("PredicateCodeUsesOperands", 0))
        return Fragment(formals, tuple(bodies), passes_operands)

    def _expand(self, value: Value, name: str | None) -> tuple[Tree, ...]:
        if type(value) is not Dag and (found := self._leaves.get((value, name))) is not None:
            return found
        trees, weight, limits = [], 0, self._limits
        for tree in self._read_dag(value, name) if type(value) is Dag else self._read_leaf(value, name):
            # A large tree counts as several, or the two limits together would allow hours of work.
            weight += 1 + tree.size // _NODES_IN_A_VARIANT
            if tree.depth > limits.pattern_depth or tree.size > limits.pattern_size or weight > limits.pattern_variants:
                self._within("pattern_depth", tree.depth)
                self._within("pattern_size", tree.size)
                self._within("pattern_variants", weight)
            trees.append(tree)
        if type(value) is not Dag:
            self._leaves[value, name] = tuple(trees)
        return tuple(trees)

    def _read_leaf(self, value: Value, name: str | None) -> Iterator[Tree]:
        if isinstance(value, Record) and is_fragment(value):
            yield from self._inline(value, [], name)
        elif isinstance(value, Record):
            yield Tree(self._kind(value) or Kind.LEAF, value, name=name)
        elif value is UNSET and name:
            yield Tree(Kind.LEAF, None, name=name)
        elif (number := number_in(value)) is not None:
            if name:
                raise PatternError(f"the constant {number} cannot have a name", help=f"write imm:${name}")
            yield Tree(Kind.NUMBER, None, number=number)
        elif isinstance(value, Bits) and not value.holes:
            raise PatternError(f"a constant in a pattern cannot need more than {WIDEST_CONSTANT:,} bits")
        else:
            raise PatternError(f"{value_text(value, record_label)} cannot be part of a pattern")

    def _read_dag(self, dag: Dag, name: str | None) -> Iterator[Tree]:
        head = dag.operator
        operands = [self._expand(arg, label) for arg, label in zip(dag.args, dag.names, strict=True)]
        if isinstance(head, tuple) or (isinstance(head, Record) and head.is_a("ValueType")):
            yield from _cast(head, operands, name)  # As in LLVM, a name on the type itself means nothing.
        elif isinstance(head, Record) and is_fragment(head):
            yield from self._inline(head, operands, dag.name or name)
        elif isinstance(head, Record) and (kind := self._kind(head)):
            self._within("pattern_variants", prod(map(len, operands)))
            yield from map(Tree(kind, head, name=dag.name or name).with_operands, product(*operands))
        else:
            help = "use an SDNode, an intrinsic, a fragment, a complex pattern, an instruction or a transform"
            raise PatternError(f"'{value_text(head, record_label)}' cannot be the operator of a pattern", help=help)

    def _inline(self, record: Record, operands: Sequence[tuple[Tree, ...]], name: str | None) -> Iterator[Tree]:
        formals, bodies, passes_operands = self.fragment(record)
        if len(operands) != len(formals):
            message = f"the fragment '{record.label}' takes {counted(len(formals), 'operand')}, not {len(operands)}"
            raise PatternError(message, defined_here(record))
        self._within("pattern_variants", len(bodies) * prod(map(len, operands)))
        if passes_operands:
            operands = [
                tuple(tree._replace(passed_to=(*tree.passed_to, (record, index))) for tree in trees)
                for index, trees in enumerate(operands)
            ]
        for body in bodies:
            for chosen in product(*operands):
                tree = _substitute(body, dict(zip(formals, chosen, strict=True))) if formals else body
                keeps_name = tree.name == name or (name is None and body.is_placeholder)
                yield tree if keeps_name else tree._replace(name=name)

    def _within(self, limit: str, amount: int) -> None:
        if amount > getattr(self._limits, limit):
            raise TooLargeError(self._limits.message(limit))

    def _kind(self, record: Record) -> Kind | None:
        if record not in self._kinds:
            self._kinds[record] = next((kind for name, kind in _KINDS.items() if record.is_a(name)), None)
        return self._kinds[record]


def _formals(fragment: Record) -> tuple[str, ...]:
    names = fragment.get_dag("Operands").names
    formals = tuple(dict.fromkeys(filter(None, names)))
    if formals != names:
        message = f"each operand of the fragment '{fragment.label}' needs a name of its own"
        raise PatternError(message, help="write (ops node:$a, node:$b)")
    return formals


def _cast(types: Record | tuple[Value, ...], operands: Sequence[tuple[Tree, ...]], name: str | None) -> Iterator[Tree]:
    listed = types if isinstance(types, tuple) else (types,)
    casts = tuple(enumerate(item for item in listed if isinstance(item, Record) and item.is_a("ValueType")))
    if len(casts) != len(listed):
        raise PatternError(f"{value_text(types)} is not a list of types")
    if len(operands) != 1:
        raise PatternError(f"a cast to {value_text(types)} takes 1 operand, not {len(operands)}")
    for tree in operands[0]:
        yield tree._replace(casts=tree.casts + casts, name=name or tree.name)


def _substitute(body: Tree, arguments: Mapping[str | None, Tree]) -> Tree:
    if body.operands:
        return body.with_operands(tuple([_substitute(operand, arguments) for operand in body.operands]))
    if not body.is_placeholder:
        return body
    argument = arguments[body.name]
    if body.casts or body.hints or body.checks or body.passed_to or body.transform:
        return argument._replace(
            hints=(*argument.hints, *body.hints, *(type for _, type in body.casts)),
            checks=argument.checks + body.checks,
            passed_to=argument.passed_to + body.passed_to,
            transform=body.transform or argument.transform,
        )
    return argument
