"""The types of the language. `str()` of one spells it as a `.td` file does."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, field


class Type:
    """Any type. `bit`, `int`, `string` and `dag` are the constants of this module."""

    __slots__ = ()


@dataclass(frozen=True, slots=True, eq=False)
class _Simple(Type):
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class BitsType(Type):
    width: int

    def __str__(self) -> str:
        return f"bits<{self.width}>"


@dataclass(frozen=True, slots=True)
class ListType(Type):
    element: Type

    def __str__(self) -> str:
        return f"list<{self.element}>"


@dataclass(frozen=True, slots=True)
class RecordType(Type):
    """A record that derives from all of `classes`, and so from their `ancestors`, which include them."""

    classes: tuple[str, ...]
    ancestors: Set[str] = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.classes[0] if len(self.classes) == 1 else "{" + ", ".join(self.classes) + "}"


BIT: Type = _Simple("bit")
INT: Type = _Simple("int")
STRING: Type = _Simple("string")
DAG: Type = _Simple("dag")
