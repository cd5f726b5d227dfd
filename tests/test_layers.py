"""A part of the package imports only from the parts before it."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "tdgen"
GENERATOR = ["source", "diagnostics", "limits", "syntax", "records", "evaluate", "config", "model", "emit", "pipeline"]
ALLOWED = {
    **{part: set(GENERATOR[:index]) for index, part in enumerate(GENERATOR)},
    "runtime": set(),
    "backend": {"runtime", "generated", "source", "diagnostics"},
    "review": {*GENERATOR, "runtime"},
}
for part in ("model", "emit", "pipeline"):  # they make the runtime's rows
    ALLOWED[part].add("runtime")


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("part", ALLOWED)
def test_imports_point_one_way(part):
    paths = [*PACKAGE.glob(f"{part}.py"), *PACKAGE.glob(f"{part}/**/*.py")]
    used = {name.split(".")[1] for path in paths for name in imported_parts(path) if name.startswith("tdgen.")}
    assert paths
    assert used - {part, "__version__"} <= ALLOWED[part]
