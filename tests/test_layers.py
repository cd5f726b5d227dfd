"""A room imports only from the rooms before it, and files do not import each other in large circles."""

import ast
from collections import Counter
from pathlib import Path

import networkx
import pytest

PACKAGE = Path(__file__).parents[1] / "tdgen"
GENERATOR = ["runtime", "base", "syntax", "records", "evaluate", "model", "emit", "driver"]
ALLOWED = {
    **{room: set(GENERATOR[:index]) for index, room in enumerate(GENERATOR)},
    "review": set(GENERATOR),
    "integrations": set(GENERATOR),
    "editor": {*GENERATOR, "review"},
    "backend": {"runtime", "base", "generated"},
    "cli": {*GENERATOR, "review", "integrations", "editor", "backend"},
}
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}
ROOMS = sorted({name.split(".")[1] for name, path in MODULES.items() if path.parent != PACKAGE})


def imports(module):
    """What a module imports, inside functions and for type checking too."""
    path = MODULES[module]
    package = module.split(".") if path.name == "__init__.py" else module.split(".")[:-1]
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) - node.level + 1] if node.level else []
            source = ".".join([*above, *filter(None, [node.module])])
            yield from (name if (name := f"{source}.{alias.name}") in MODULES else source for alias in node.names)


@pytest.mark.slow
@pytest.mark.parametrize("room", ROOMS)
def test_imports_point_one_way(room):
    modules = [name for name in MODULES if name.split(".")[1:2] == [room]]
    used = {name.split(".")[1] for module in modules for name in imports(module) if name.startswith("tdgen.")}
    assert used - {room} <= ALLOWED[room]


@pytest.mark.slow
def test_no_circle_has_more_than_three_files():
    # `tdgen` itself names the public API for type checkers, and loads it only on first use.
    edges = [(module, name) for module in MODULES.keys() - {"tdgen"} for name in imports(module) if name in MODULES]
    assert len(edges) > len(MODULES)
    circles = networkx.strongly_connected_components(networkx.DiGraph(edges))
    assert [sorted(circle) for circle in circles if len(circle) > 3] == []


def test_no_folder_has_more_than_twenty_python_files():
    sizes = Counter(path.parent for path in [*MODULES.values(), *Path(__file__).parent.rglob("*.py")])
    assert [folder for folder, size in sizes.items() if size > 20] == []
