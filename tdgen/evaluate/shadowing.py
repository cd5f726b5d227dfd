"""Lets a file define a name that the prelude has too, so that the prelude can grow.

The file's definition takes the name. The prelude's becomes `tdgen.NAME`, which the prelude itself goes on using.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from pathlib import Path
from typing import Literal, TypeAlias

from tdgen.base.source import SourceFile
from tdgen.evaluate.options import PRELUDE_DIR
from tdgen.syntax import tree
from tdgen.syntax.places import Places

Namespace: TypeAlias = Literal["type", "multiclass", "value"]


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
        """Finds the shared names of types and multiclasses before any is in use. A value's can change later."""
        if not any(map(self.is_prelude, self._places.files)):
            return
        first: dict[tuple[Namespace, str], int] = {}
        for node in _definitions(statements):
            namespace: Namespace = "multiclass" if type(node) is tree.Multiclass else "type"
            earlier = first.get((namespace, node.name.text))
            if earlier is not None and self.in_prelude(earlier) != self.in_prelude(node.pos):
                self.add(namespace, node.name.text)
            elif type(node) is not tree.Class or node.parameters or node.parents or node.body:  # else it only declares
                first[namespace, node.name.text] = node.pos


def _definitions(statements: Sequence[tree.Statement]) -> Iterator[tree.Class | tree.Multiclass | tree.Deftype]:
    pending = list(reversed(statements))
    while pending:
        node = pending.pop()
        if isinstance(node, (tree.Class, tree.Multiclass, tree.Deftype)):
            yield node
        elif isinstance(node, (tree.Let, tree.Defset)):
            pending += reversed(node.body)
