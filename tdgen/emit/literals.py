"""Values as Python source. Whatever comes from a `.td` file reaches the output through here."""

from __future__ import annotations

import keyword
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

_UNPRINTABLE = re.compile(r"[^ -~]")


@dataclass(frozen=True, slots=True)
class Name:
    """Python source that is written as it is. It must be of our own making, as an `identifier` is."""

    text: str


@dataclass(frozen=True, slots=True)
class Call:
    """A call of a type that exists only in the generated module."""

    function: Name
    arguments: Mapping[str, object]
    by_position: bool = False


class Hex(int):
    """An int that is written in hexadecimal."""

    __slots__ = ()


def literal(value: object) -> str:
    """A `NamedTuple` is written as a call: fields with no default by position, and others only if they differ."""
    if isinstance(value, str):
        is_plain = value.isascii() and value.isprintable() and '"' not in value and "\\" not in value
        return f'"{value}"' if is_plain else _string(value)
    if isinstance(value, tuple):
        if type(value) is not tuple and hasattr(value, "_fields"):
            return f"{type(value).__name__}({', '.join(arguments(value))})"
        # Most items are names, which need no second look.
        items = [f'"{v}"' if type(v) is str and v.isascii() and v.isidentifier() else literal(v) for v in value]
        return f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
    if isinstance(value, int):
        return hex(value) if type(value) is Hex or value.bit_length() > 64 else repr(value)  # Python limits digits.
    if value is None:
        return "None"
    return value.text if isinstance(value, Name) else _rare_literal(value)


def _rare_literal(value: object) -> str:
    if isinstance(value, Call) and value.by_position:
        return f"{value.function.text}({', '.join(map(literal, value.arguments.values()))})"
    if isinstance(value, Call):
        return f"{value.function.text}({', '.join([f'{k}={literal(v)}' for k, v in value.arguments.items()])})"
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else f'float("{value}")'
    if isinstance(value, Mapping):
        return "{" + ", ".join([f"{literal(key)}: {literal(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, frozenset):
        return "frozenset({" + ", ".join(sorted(map(literal, value))) + "})" if value else "frozenset()"
    raise TypeError(f"a {type(value).__name__} cannot be written as a Python literal")


def arguments(row: Any) -> list[str]:
    """The arguments of the call that makes a `NamedTuple`."""
    defaults = row._field_defaults
    return [
        f"{field}={literal(value)}" if field in defaults else literal(value)
        for field, value in zip(row._fields, row, strict=True)
        if field not in defaults or value != defaults[field]
    ]


def _string(text: str) -> str:
    # Only ASCII, since what `repr` escapes changes with Python's version of Unicode.
    return '"' + text.encode("unicode_escape").decode("ascii").replace('"', '\\"') + '"'


def comment(text: object) -> str:
    """Text that stays inside a `#` comment: one line of printable ASCII."""
    line = str(text)
    if not (line.isascii() and line.isprintable()):
        return _UNPRINTABLE.sub(lambda c: ascii(c[0])[1:-1], " ".join(line.split()))
    return " ".join(line.split()) if "  " in line else line.strip()


def identifier(text: str) -> str:
    """The nearest name that Python allows for a variable, a module or a field of a named tuple."""
    name = text
    if not (text.isascii() and text.isidentifier()):
        name = "".join([c if f"x{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", text)])
    if name.startswith("_") or not name.isidentifier():
        name = f"n{name}"
    return f"{name}_" if keyword.iskeyword(name) else name


class Namespace:
    """Hands out the identifiers of one scope. A name that is taken gains underscores."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)

    def claim(self, text: str) -> Name:
        name = identifier(text)
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return Name(name)

    def claim_all(self, texts: Iterable[str]) -> list[Name]:
        """Those that are identifiers already choose first, so that `class_` keeps its name beside `class`."""
        order = sorted(enumerate(texts), key=lambda item: identifier(item[1]) != item[1])
        names = {place: self.claim(text) for place, text in order}
        return [names[place] for place in range(len(names))]
