"""What each name resolved to, for an editor. It is filled only in a run that asks for it."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tdgen.base.source import Span
from tdgen.evaluate.analyse.scopes import Scope
from tdgen.evaluate.expand.items import Let
from tdgen.records import Record, Type

Kind: TypeAlias = Literal["class", "multiclass", "type", "value", "field", "argument"]


@dataclass(frozen=True, slots=True)
class Miss:
    """A name that means nothing. For a value, the `candidates` are only the local names."""

    kind: Kind
    candidates: Collection[str]
    expected: Type | None = None


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """What was defined at a place between two statements. Tables only grow, so their sizes say it."""

    order: int
    defs: int
    globals: int
    classes: int
    class_definitions: int
    multiclasses: int
    type_aliases: int
    scopes: tuple[tuple[Scope, int], ...]
    """The braces of each `let` around the place, outermost first, with the count of their variables."""
    lets: tuple[Let, ...]


@dataclass(slots=True)
class Index:
    uses: dict[int, int | Span | Record] = field(default_factory=dict)
    """From the position of a name to that of the name which declares it, a field's first declaration, or a record."""
    misses: dict[int, Miss] = field(default_factory=dict)
    checkpoints: dict[int, Checkpoint] = field(default_factory=dict)
    """At the start and at the end of each statement that is not inside a multiclass, `foreach` or `if`."""
