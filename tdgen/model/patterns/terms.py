"""A finished tree, with one type for each result, and its text in a rule, which the runtime's selector reads."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from tdgen.model.names import Names
from tdgen.model.patterns.trees import Kind
from tdgen.records import Record

_UNUSUAL = re.compile(r"^[0-9]|[^A-Za-z0-9_.]")
_SPLATS = ("immAllOnesV", "immAllZerosV")


class Term(NamedTuple):
    """The fields mean what those of `Tree` do. A complex pattern's operands are one named leaf for each it gives."""

    kind: Kind
    head: Record | None
    types: tuple[str, ...] = ()
    operands: tuple[Term, ...] = ()
    name: str | None = None
    number: int = 0
    checks: tuple[Record, ...] = ()
    passed_to: tuple[tuple[Record, int], ...] = ()

    @property
    def is_splat(self) -> bool:
        return self.kind is Kind.LEAF and self.head is not None and self.head.name in _SPLATS

    @property
    def is_register(self) -> bool:
        return self.kind is Kind.LEAF and self.head is not None and self.head.is_a("Register")

    @property
    def is_literal(self) -> bool:
        """Whether a leaf of a source matches only what it spells: a condition code, a type's name or a splat."""
        if self.kind is not Kind.LEAF or self.head is None:
            return False
        return self.is_splat or self.head.is_a("CondCode") or (self.name is None and self.head.is_a("ValueType"))

    def walk(self) -> Iterator[Term]:
        pending = [self]
        while pending:
            term = pending.pop()
            yield term
            pending += term.operands

    def repeated_names(self) -> frozenset[str]:
        counts = Counter([term.name for term in self.walk() if term.name])
        return frozenset([name for name, count in counts.items() if count > 1])

    def shape(self, repeated: frozenset[str]) -> Hashable:
        """Equal for sources that differ only in names that are used once. `repeated` has the others."""
        operands = tuple([operand.shape(repeated) for operand in self.operands])
        return self.head, self.number, self.types, self.checks, self.name in repeated and self.name, operands


class Writer:
    """Writes formats: a stand-in becomes its parameter's placeholder. A term's types are written as they are."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._words: dict[Record | str | int | None, str] = {None: ""}
        self._open: dict[Record | int | None, str] = {}
        self._types: dict[tuple[str, ...], str] = {}

    def source(self, term: Term) -> str:
        tail = self._types_text(term.types)
        if term.checks:
            tail += f"[{','.join([self.word(check) + _paths(term, check) for check in term.checks])}]"
        if term.kind is Kind.NODE:
            text = _call(self.word(term.head) + tail, [self.source(operand) for operand in term.operands])
        elif term.kind is Kind.COMPLEX:
            text = _call(f"@{self.word(term.head)}{tail}", [f"${self.word(leaf.name)}" for leaf in term.operands])
        elif term.kind is Kind.NUMBER:
            text = self.word(term.number) + tail
        elif term.is_literal:
            text = self.word(term.head) + tail
        elif term.is_register:
            text = f"={self.word(term.head)}{tail}"
        else:
            return f"${self.word(term.name)}{tail}" if term.name else f"?{tail}"
        return f"{text}:${self.word(term.name)}" if term.name else text

    def result(self, term: Term) -> str:
        if term.name:
            return ("#" if term.kind is Kind.IMMEDIATE else "$") + self.word(term.name)
        if term.kind is Kind.NUMBER:
            return self.word(term.number)
        if term.kind is Kind.LEAF:
            return self.word(term.head)
        head = ("@" if term.kind is Kind.TRANSFORM else "") + self.word(term.head) + self._types_text(term.types)
        return _call(head, [self.result(operand) for operand in term.operands])

    def outline(self, term: Term, repeated: frozenset[str]) -> str:
        """Like `Term.shape`, as a format."""
        head = self._open.get(term.head) or id(term.head)
        name = self.word(term.name) if term.name in repeated else ""
        operands = "".join([self.outline(operand, repeated) for operand in term.operands])
        checks = list(map(id, term.checks)) if term.checks else ""
        return f"({head} {self.word(term.number)}{self._types_text(term.types)}{checks}${name}{operands})"

    def leave_open(self, stand_in: Record | int, parameter: int) -> None:
        self._words[stand_in] = self._open[stand_in] = f"{{{parameter}}}"

    def _types_text(self, types: tuple[str, ...]) -> str:
        text = self._types.get(types)
        if text is None:
            text = self._types[types] = "".join(f":{type}" for type in types)
        return text

    def word(self, named: Record | str | int | None) -> str:
        word = self._words.get(named)
        if word is None:
            name = self._names.of(named) if isinstance(named, Record) else str(named)
            word = self._words[named] = name if isinstance(named, int) else _UNUSUAL.sub(_percent_encoded, name)
        return word


def escaped(text: str) -> str:
    """As it must be in a format."""
    return text.replace("{", "{{").replace("}", "}}")


def as_operand(leaf: Record) -> Record:
    """What an instruction is given for a leaf of a result."""
    return leaf.get_record("RegClass") if leaf.is_a("RegisterOperand") else leaf


def _call(head: str, operands: list[str]) -> str:
    return f"({head} {', '.join(operands)})" if operands else f"({head})"


def _percent_encoded(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def _paths(term: Term, check: Record) -> str:
    """Where the operands of a fragment are now, if its hook takes them."""
    if check.get("PredicateCodeUsesOperands") != 1:
        return ""
    found: dict[int, str] = {}
    pending = [(term, "")]
    while pending:
        inner, path = pending.pop()
        # A mark on the term itself is from a use of the fragment further out.
        indexes = [index for fragment, index in inner.passed_to if fragment is check and path]
        found.update(dict.fromkeys(indexes, path[1:]))
        if not indexes and inner.kind is Kind.NODE:
            pending += [(operand, f"{path}.{index}") for index, operand in enumerate(inner.operands)]
    return "".join(f"/{found[index]}" for index in sorted(found))
