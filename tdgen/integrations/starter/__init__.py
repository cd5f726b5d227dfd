"""The project that `tdgen init` writes."""

from __future__ import annotations

import json
import re
import sys
import unicodedata
from importlib import metadata

from jinja2 import Environment, PackageLoader, StrictUndefined

from tdgen import __version__
from tdgen.emit.literals import identifier

_FILES = {
    "pyproject.toml": "pyproject.toml",
    ".gitignore": "gitignore",
    "defs/cpu.td": "cpu.td",
    "programs/sum.s": "sum.s",
    "src/{package}/__init__.py": "package.py",
    "tests/test_cpu.py": "test_cpu.py",
}
# A package of one of these names would hide, or be hidden by, what its own build and tests import.
_TAKEN = frozenset({*sys.stdlib_module_names, "tdgen", "pytest", "pip", "setuptools", "hatchling", "test", "tests"})


def starter_files(folder_name: str, backend: str) -> dict[str, str]:
    """The text of each file, by its path."""
    package = _package_name(folder_name)
    environment = Environment(
        loader=PackageLoader(__name__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    variables = {"package": package, "backend": backend, "requirement": json.dumps(_requirement())}
    return {
        path.format(package=package): environment.get_template(f"{template}.jinja").render(variables)
        for path, template in _FILES.items()
    }


def _package_name(folder_name: str) -> str:
    letters = unicodedata.normalize("NFKD", folder_name).encode("ascii", "ignore").decode().lower()
    name = identifier("_".join(re.findall("[a-z0-9]+", letters)) or "mycpu")
    return f"{name.rstrip('_')}_isa" if name in _TAKEN or name.endswith("_") else name


def _requirement() -> str:
    """tdgen, from where this one came. A build installs it afresh, and a bare name would mean the package index."""
    record = next((each.read_text("direct_url.json") for each in metadata.distributions(name="tdgen")), None)
    if not record:
        return f"tdgen>={__version__}"
    origin = json.loads(record)
    url = origin["url"]
    if checkout := origin.get("vcs_info"):
        # The pip that comes with Python 3.11 refuses a requirement whose `git+file` URL has no host.
        url = f"{checkout['vcs']}+{url.replace('file:///', 'file://localhost/')}@{checkout['commit_id']}"
    return f"tdgen @ {url}" + (f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else "")
