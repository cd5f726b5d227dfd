"""A finished tree, with one type for each result, and its text in a rule, which the runtime's selector reads."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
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
        names = [term.name for term in self.walk() if term.name]
        if len(set(names)) == len(names):
            return frozenset()
        return frozenset([name for name, count in Counter(names).items() if count > 1])


class _Words(dict[Record | str | int | None, str]):
    def __init__(self, names: Names) -> None:
        self._names = names
        self[None] = ""

    def __missing__(self, named: Record | str | int) -> str:
        name = self._names.of(named) if isinstance(named, Record) else str(named)
        is_plain = isinstance(named, int) or (name.isascii() and name.isidentifier())
        word = self[named] = name if is_plain else _UNUSUAL.sub(_percent_encoded, name)
        return word


class Writer:
    """Writes formats: a stand-in becomes its parameter's placeholder. A term's types are written as they are."""

    def __init__(self, names: Names) -> None:
        self._words = _Words(names)
        self.word = self._words.__getitem__
        self._open: dict[Record | int | None, str] = {}

    def leave_open(self, stand_in: Record | int, parameter: int) -> None:
        self._words[stand_in] = self._open[stand_in] = f"{{{parameter}}}"

    def source(self, term: Term, known: dict[int, str]) -> str:
        """`known` gathers the text of each part by its `id`, since the variants of a source share most of theirs."""
        text = known[id(term)] = self._source(term, known)
        return text

    def _source(self, term: Term, known: dict[int, str]) -> str:
        kind, head, types, operands, name, number, checks, _ = term
        words, tail = self._words, ":" + ":".join(types) if types else ""
        if checks:
            tail += f"[{','.join([words[check] + _paths(term, check) for check in checks])}]"
        if kind is Kind.NODE:
            text = _call(words[head] + tail, [known.get(id(each)) or self.source(each, known) for each in operands])
        elif kind is Kind.COMPLEX:
            text = _call(f"@{words[head]}{tail}", [f"${words[leaf.name]}" for leaf in operands])
        elif kind is Kind.NUMBER:
            text = words[number] + tail
        elif head and term.is_literal:
            text = words[head] + tail
        elif head and term.is_register:
            text = f"={words[head]}{tail}"
        else:
            return f"${words[name]}{tail}" if name else f"?{tail}"
        return f"{text}:${words[name]}" if name else text

    def result(self, term: Term) -> str:
        kind, words = term.kind, self._words
        if term.name:
            return ("#" if kind is Kind.IMMEDIATE else "$") + words[term.name]
        if kind is Kind.NUMBER:
            return words[term.number]
        if kind is Kind.LEAF:
            return words[term.head]
        head = ":".join([("@" if kind is Kind.TRANSFORM else "") + words[term.head], *term.types])
        return _call(head, map(self.result, term.operands))

    def outline(self, term: Term, repeated: frozenset[str], operands: Iterable[str] | None = None) -> str:
        """Equal for sources that differ only in names that are used once. `repeated` has the others."""
        kind, head, types, inner, name, number, checks, _ = term
        if operands is None:
            operands = [self.outline(operand, repeated) for operand in inner] if inner else ()
        label = f"#{self._words[number]}" if kind is Kind.NUMBER else self._open.get(head) or id(head)
        checked = "".join([f"[{self._open.get(check) or id(check)}]" for check in checks]) if checks else ""
        named = self._words[name] if name in repeated else ""
        return f"({label}:{':'.join(types)}{checked}${named}{''.join(operands)})"


def escaped(text: str) -> str:
    """As it must be in a format."""
    return text.replace("{", "{{").replace("}", "}}")


def as_operand(leaf: Record) -> Record:
    """What an instruction is given for a leaf of a result."""
    return leaf.get_record("RegClass") if leaf.is_a("RegisterOperand") else leaf


def _call(head: str, operands: Iterable[str]) -> str:
    text = ", ".join(operands)
    return f"({head} {text})" if text else f"({head})"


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
