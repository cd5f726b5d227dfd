"""A picture as a tree of text, as DOT, as Mermaid and as JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence

from tdgen.base.wording import one_line
from tdgen.records.graph import INHERITS, INSTANTIATED_BY, REFERS_TO, SELECTS
from tdgen.review.graph.picture import Box, Picture
from tdgen.review.wording import place

_SEEN_FROM_BELOW = {INHERITS: "inherited by", INSTANTIATED_BY: "makes", REFERS_TO: "used by", SELECTS: "selected by"}
_DOT_SHAPES = {"def": "box", "class": "ellipse", "multiclass": "hexagon"}
_MERMAID_SHAPES = {"def": ("[", "]"), "class": ("([", "])"), "multiclass": ("{{", "}}")}


def as_tree(pictures: Sequence[Picture]) -> str:
    blocks = []
    for picture in pictures:
        lines = [f"== {picture.title} =="] * (len(pictures) > 1)
        lines += [line for root in picture.roots for line in _tree_lines(root, reaches=picture.reaches)]
        lines.append(f"\nin all, {picture.totals}")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def _tree_lines(root: Box, *, reaches: bool) -> Iterator[str]:
    pending = [(root, "", "")]
    while pending:
        box, branch, indent = pending.pop()
        relation = "" if box.relation is None else f"{_SEEN_FROM_BELOW[box.relation] if reaches else box.relation} "
        yield one_line(f"{branch}{relation}{box.label}" + (f"  ({place(box.span)})" if box.span else ""))
        for child in reversed(box.children):
            is_last = child is box.children[-1]
            pending.append((child, indent + ("└─ " if is_last else "├─ "), indent + ("   " if is_last else "│  ")))


def _numbered(pictures: Sequence[Picture]) -> tuple[dict[Box, str], list[tuple[str, str, str]]]:
    """An id for each box, so that no name from the input needs to be one, and the edges between those."""
    ids = {box: f"n{number}" for number, box in enumerate(box for picture in pictures for box in picture.boxes)}
    return ids, [(ids[a], ids[b], relation) for picture in pictures for a, b, relation in picture.edges]


def as_dot(pictures: Sequence[Picture]) -> str:
    ids, edges = _numbered(pictures)
    lines = ["digraph records {", "  rankdir=LR;"]
    for box, id in ids.items():
        # Graphviz reads backslash escapes and HTML entities in a label.
        label = one_line(box.label).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        stacked = ", peripheries=2" if len(box.members) > 1 else ""
        lines.append(f'  {id} [label="{label}", shape={_DOT_SHAPES[box.members[0].kind]}{stacked}];')
    lines += [f'  {a} -> {b} [label="{relation}"];' for a, b, relation in edges]
    return "\n".join([*lines, "}"])


def as_mermaid(pictures: Sequence[Picture]) -> str:
    ids, edges = _numbered(pictures)
    lines = ["flowchart LR"]
    for box, id in ids.items():
        # Mermaid reads HTML, Markdown, formulas and icons in a label, so all that could be markup is an entity.
        label = re.sub(r"[^A-Za-z0-9_ ,.]|(?<![A-Za-z0-9])_", lambda c: f"#{ord(c[0])};", one_line(box.label))
        opening, closing = _MERMAID_SHAPES[box.members[0].kind]
        lines.append(f'  {id}{opening}"{label or " "}"{closing}')
    return "\n".join(lines + [f"  {a} -->|{relation}| {b}" for a, b, relation in edges])


def as_json(pictures: Sequence[Picture]) -> str:
    ids, edges = _numbered(pictures)
    nodes = [
        {
            "id": ids[box],
            "root": picture.title,
            "kind": box.members[0].kind,
            "label": box.label,
            "names": [node.name for node in box.members],
            "file": box.span and box.span.file.name,
            "line": box.span and box.span.line,
        }
        for picture in pictures
        for box in picture.boxes
    ]
    links = [{"source": a, "target": b, "relation": relation} for a, b, relation in edges]
    return json.dumps({"nodes": nodes, "edges": links}, indent=2)


FORMATS: dict[str, Callable[[Sequence[Picture]], str]] = {
    "tree": as_tree,
    "dot": as_dot,
    "mermaid": as_mermaid,
    "json": as_json,
}
