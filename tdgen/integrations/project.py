"""What both build hooks do: generate as a project's `[tool.tdgen]` says."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.paths import real_path
from tdgen.driver.job import Generated, render
from tdgen.driver.settings import PYPROJECT, Config, read_config
from tdgen.evaluate.roots import possible_includes


class Rendered(NamedTuple):
    """A project's tables, which are yet to be written to `folder`."""

    generated: Generated
    folder: Path
    config: Config

    def sources(self) -> list[Path]:
        """What an sdist needs: all that was read, and the files that other macros would include."""
        options = self.config.read_options()
        roots = [each for path in self.config.sources for each in (path.glob("*.td") if path.is_dir() else [path])]
        possible = [file for root in sorted(roots) for file in possible_includes(root, options)]
        return list(dict.fromkeys([*self.generated.inputs, *possible]))


def render_project(root: Path) -> Rendered:
    config = read_config(root / PYPROJECT)
    if not config.sources or not config.output:
        raise TdgenError([error(f"the build hook needs 'sources' and 'output' in [tool.tdgen] of {PYPROJECT}", None)])
    if not real_path(config.output).is_relative_to(root.resolve()):
        raise TdgenError([error(f"the output folder '{config.output}' is outside the project being built", None)])
    return Rendered(render(config), config.output, config)


def inside(root: Path, paths: list[Path]) -> list[str]:
    """Those of the paths that lie in the project, from its root. tdgen may be installed there, and is left out."""
    root, installed = root.resolve(), Path(__file__).parents[1].resolve()
    # A link keeps its own name, since that is what an sdist needs to hold.
    full = [path.parent.resolve() / path.name for path in paths]
    own = [path for path in full if path.is_relative_to(root) and not path.is_relative_to(installed)]
    return [path.relative_to(root).as_posix() for path in own]
