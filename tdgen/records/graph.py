"""The record graph: how defs, classes and multiclasses depend on one another."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from tdgen.records.history import Inheritance
from tdgen.records.record import Record
from tdgen.records.record_set import RecordSet
from tdgen.records.values import Dag, Value

if TYPE_CHECKING:
    import networkx

INHERITS = "inherits"
INSTANTIATED_BY = "instantiated by"
REFERS_TO = "refers to"
SELECTS = "selects"
RELATIONS = (INHERITS, INSTANTIATED_BY, REFERS_TO, SELECTS)

_HOLDERS = frozenset({Record, Dag, tuple})


class Node(NamedTuple):
    """A def, a class and a multiclass may share a name, so a node has its kind too."""

    kind: Literal["def", "class", "multiclass"]
    name: str


def record_graph(records: RecordSet) -> networkx.DiGraph[Node]:
    """Each edge runs from what depends to what it depends on, and has a `relation`. Each node has a `span`."""
    import networkx  # Slow to import, and few runs need it.

    graph: networkx.DiGraph[Node] = networkx.DiGraph()
    defs = {record: Node("def", name) for name, record in records.items()}
    graph.add_nodes_from((Node("class", name), {"span": each.span}) for name, each in records.classes.items())
    graph.add_nodes_from((Node("multiclass", name), {"span": each.span}) for name, each in records.multiclasses.items())
    graph.add_nodes_from((node, {"span": record.span}) for record, node in defs.items())
    for name, template in records.classes.items():
        parents = [edit.parent.name for edit in template.edits if isinstance(edit, Inheritance)]
        graph.add_edges_from(((Node("class", name), Node("class", parent)) for parent in parents), relation=INHERITS)
    for record, node in defs.items():
        for relation, others in _dependencies(record, defs):
            graph.add_edges_from(((node, other) for other in others if other is not node), relation=relation)
    return graph


def _dependencies(record: Record, defs: dict[Record, Node]) -> Iterator[tuple[str, list[Node]]]:
    yield INHERITS, [Node("class", name) for name in record.parents]
    yield INSTANTIATED_BY, [Node("multiclass", origin.name) for origin in record.origins if origin.kind == "defm"]
    yield REFERS_TO, [defs[other] for other in references(record._values)]
    if record.is_a("Pattern"):
        yield SELECTS, [defs[other] for other in references([record.get("ResultInstrs")]) if other.is_a("Instruction")]


def references(values: Iterable[Value]) -> list[Record]:
    """The records in some values, however deep in lists and dags, each once."""
    found: dict[Record, None] = {}
    seen: set[int] = set()  # Lists and dags share their parts, so a walk without this could take for ever.
    pending = [value for value in values if type(value) in _HOLDERS]
    for value in pending:
        if isinstance(value, Record):
            found[value] = None
        elif id(value) not in seen:
            seen.add(id(value))
            pending += (
                value if isinstance(value, tuple) else (value.operator, *value.args) if type(value) is Dag else ()
            )
    return list(found)
