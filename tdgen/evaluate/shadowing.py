"""Lets a file define a name that the prelude has too, so that the prelude can grow.

The file's definition takes the name. The prelude's becomes `tdgen.NAME`, which the prelude itself goes on using.
"""

from __future__ import annotations

from collections.abc import Sequence, Set
from pathlib import Path
from typing import Literal, TypeAlias

from tdgen.base.source import SourceFile
from tdgen.evaluate.options import PRELUDE_DIR
from tdgen.records import Field
from tdgen.syntax import tree
from tdgen.syntax.places import Places

Namespace: TypeAlias = Literal["type", "multiclass", "value"]

LATER_FIELDS = frozenset({"RegAltNameIndices", "TuneFeatures"})
"""What the prelude's classes have gained since the first release. They give way to a file's own use of the name.

Any other field keeps LLVM's rules, so that declaring it again with the wrong type stays an error.
"""
_NAMESPACES: dict[type, Namespace] = {
    tree.Class: "type",
    tree.Deftype: "type",
    tree.Multiclass: "multiclass",
    tree.Def: "value",
    tree.Defset: "value",
}


class Shadowing:
    def __init__(self, places: Places, names: Set[tuple[Namespace, str]] = frozenset()) -> None:
        self.names = set(names)
        """The names that both define."""
        self._places = places
        self._is_prelude: dict[SourceFile, bool] = {}

    def is_prelude(self, file: SourceFile) -> bool:
        if file not in self._is_prelude:
            self._is_prelude[file] = Path(file.name).resolve().is_relative_to(PRELUDE_DIR.resolve())
        return self._is_prelude[file]

    def in_prelude(self, pos: int) -> bool:
        return self.is_prelude(self._places.span(pos, 0).file)

    def gives_way(self, field: Field, other: Field) -> bool:
        """Whether one of two fields of the same name is a later one of the prelude's, and the other is not."""
        return field.name in LATER_FIELDS and self.is_prelude(field.span.file) and not self.is_prelude(other.span.file)

    def meant(self, namespace: Namespace, name: str, pos: int) -> str:
        """The name under which to look up, or to define, one that is written at `pos`."""
        if self.names and (namespace, name) in self.names and self.in_prelude(pos):
            return f"tdgen.{name}"
        return name

    def add(self, namespace: Namespace, name: str) -> str:
        """Notes that both define a name, and returns the prelude's new one."""
        self.names.add((namespace, name))
        return f"tdgen.{name}"

    def scan(self, statements: Sequence[tree.Statement]) -> None:
        """Finds the shared names before any is in use. One that is pasted together is met only as it is defined."""
        if not any(map(self.is_prelude, self._places.files)):
            return
        first: dict[tuple[Namespace, str], int] = {}
        pending = list(reversed(statements))
        while pending:
            node = pending.pop()
            if isinstance(node, (tree.Let, tree.Defset)):
                pending += reversed(node.body)
            if (namespace := _NAMESPACES.get(type(node))) and type(name := getattr(node, "name", None)) is tree.Name:
                key, is_declaration = (namespace, name.text), type(node) is tree.Class and _is_empty(node)
                if key in first and self.in_prelude(first[key]) != self.in_prelude(node.pos):
                    self.names.add(key)
                elif not is_declaration:
                    first[key] = node.pos


def _is_empty(node: tree.Class) -> bool:
    return not (node.parameters or node.parents or node.body)
