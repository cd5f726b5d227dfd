"""Walks the record graph from some nodes, and folds what is alike into boxes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from tdgen.base.source import Span
from tdgen.base.wording import counted
from tdgen.evaluate import PRELUDE_DIR
from tdgen.records import RecordSet
from tdgen.records.graph import RELATIONS, Node, record_graph
from tdgen.review.grouping import grouped
from tdgen.review.lookup import matching, named_records
from tdgen.review.wording import some_of

if TYPE_CHECKING:
    import networkx

_MOST_BOXES = 12
_NOUNS = {"def": "record", "class": "class", "multiclass": "multiclass"}


@dataclass(frozen=True, slots=True)
class View:
    """`reaches` walks against the edges. None does so for classes and multiclasses, and with them for records."""

    reaches: bool | None = None
    depth: int | None = None
    relations: Collection[str] = RELATIONS
    fold: bool = True


@dataclass(eq=False)
class Box:
    """Nodes that are drawn as one. `relation` joins it to the box that it was found from."""

    members: list[Node]
    label: str
    span: Span | None
    relation: str | None
    children: list[Box] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Picture:
    """`boxes` has `roots` and all below them. `edges` run from what depends, and `totals` count to any depth."""

    title: str
    reaches: bool
    roots: list[Box]
    boxes: list[Box]
    edges: list[tuple[Box, Box, str]]
    totals: str


def named_nodes(records: RecordSet, name: str) -> list[Node]:
    return [
        *(Node("def", each.name) for each in named_records(records, name)),
        *(Node("class", each) for each in matching(name, records.classes)),
        *(Node("multiclass", each) for each in matching(name, records.multiclasses)),
    ]


def picture(records: RecordSet, starts: Sequence[Node], view: View) -> Picture:
    """With no `starts`, the whole graph, less what is unused of the prelude."""
    graph = record_graph(records)
    graph.remove_edges_from([(a, b) for a, b, edge in graph.edges(data=True) if edge["relation"] not in view.relations])
    if not starts:
        own = [node for node in graph if not Path(graph.nodes[node]["span"].file.name).is_relative_to(PRELUDE_DIR)]
        graph.remove_nodes_from(set(graph) - _closure(graph, own))
    reaches = not starts or any(node.kind != "def" for node in starts) if view.reaches is None else view.reaches
    walked = graph.reverse(copy=False) if reaches else graph
    folder = _Folder(records, graph, fold=view.fold)
    roots = folder.boxes(starts or _sources(walked), None)
    boxes = list(_grown(walked, roots, folder, view.depth))
    box_of = {node: box for box in boxes for node in box.members}
    links = ((box_of[a], box_of[b], edge["relation"]) for a in box_of for b, edge in graph[a].items() if b in box_of)
    edges = [link for link in dict.fromkeys(links) if link[0] is not link[1]]
    lead = "" if not starts else "an edit reaches " if reaches else "that depends on "
    totals = lead + (_counts(_closure(walked, starts) - set(starts) if starts else graph) or "nothing")
    return Picture(records.path.name, reaches, roots, boxes, edges, totals)


def _closure(graph: networkx.DiGraph[Node], starts: Iterable[Node]) -> set[Node]:
    import networkx

    return {node for layer in networkx.bfs_layers(graph, list(starts)) for node in layer}


def _sources(graph: networkx.DiGraph[Node]) -> list[Node]:
    """Nodes from which all the others can be reached. Only cycles of references are left over by the first step."""
    sources = [node for node in graph if not graph.in_degree(node)]
    reached = _closure(graph, sources)
    return sources + [node for node in graph if node not in reached]


def _grown(graph: networkx.DiGraph[Node], roots: list[Box], folder: _Folder, depth: int | None) -> Iterator[Box]:
    """Breadth first, so each node stands once, as near to the start as it can."""
    seen = {node for box in roots for node in box.members}
    pending = [(box, 0) for box in roots]
    for box, level in pending:
        yield box
        if level == depth:
            continue
        found = {
            other: edge["relation"] for node in box.members for other, edge in graph[node].items() if other not in seen
        }
        seen.update(found)
        for relation in RELATIONS:
            box.children += folder.boxes([node for node in found if found[node] == relation], relation)
        pending += [(child, level + 1) for child in box.children]


def _counts(nodes: Iterable[Node]) -> str:
    kinds: Counter[str] = Counter(node.kind for node in nodes)
    return ", ".join(counted(kinds[kind], noun) for kind, noun in _NOUNS.items() if kinds[kind])


class _Folder:
    def __init__(self, records: RecordSet, graph: networkx.DiGraph[Node], *, fold: bool) -> None:
        self._records = records
        self._graph = graph
        self._fold = fold

    def boxes(self, nodes: Sequence[Node], relation: str | None) -> list[Box]:
        return [self._box(group, relation) for group in (self._groups(nodes) if self._fold else [[n] for n in nodes])]

    def _groups(self, nodes: Sequence[Node]) -> list[list[Node]]:
        """By statement; if that leaves too many, by class; and past that, the smallest groups together."""
        keys: tuple[Callable[[Node], Hashable], ...] = (self._span, self._classes)
        for key in keys:
            groups = list(grouped(nodes, key).values())
            if len(groups) <= _MOST_BOXES:
                return groups
        groups.sort(key=len, reverse=True)
        rest = [node for group in groups[_MOST_BOXES - 1 :] for node in group]
        return [*groups[: _MOST_BOXES - 1], *grouped(rest, lambda node: node.kind).values()]

    def _span(self, node: Node) -> Span:
        span: Span = self._graph.nodes[node]["span"]
        return span

    def _classes(self, node: Node) -> Hashable:
        return self._records[node.name].parents if node.kind == "def" else node

    def _box(self, members: list[Node], relation: str | None) -> Box:
        first = members[0]
        names = [self._records[name].label if kind == "def" else name for kind, name in members]
        if len(members) == 1:
            label = names[0] if first.kind == "def" else f"{first.kind} {first.name}"
        else:
            distinct = list(dict.fromkeys(names))
            label = f"{_counts(members)}: {some_of(distinct, 1 if '(' in distinct[0] else 2)}"
        is_one_statement = len(set(map(self._span, members))) == 1
        return Box(members, label, self._span(first) if is_one_statement else None, relation)
