"""A room imports only from the rooms before it, and files do not import each other in large circles."""

import ast
from pathlib import Path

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


@pytest.mark.parametrize("room", ROOMS)
def test_imports_point_one_way(room):
    modules = [name for name in MODULES if name.split(".")[1:2] == [room]]
    used = {name.split(".")[1] for module in modules for name in imports(module) if name.startswith("tdgen.")}
    assert used - {room} <= ALLOWED[room]
