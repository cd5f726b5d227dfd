"""The build hook for setuptools. A project asks for it with `setuptools-hook = true` in `[tool.tdgen]`.

setuptools calls `add_build_step` for every project that it builds where tdgen is installed.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from setuptools import Command, Distribution
from setuptools.command.build import build

from tdgen.base.diagnostics import TdgenError, render
from tdgen.driver.settings import PYPROJECT

if TYPE_CHECKING:
    from tdgen.integrations.project import Rendered

_COMMAND = "build_tdgen"


def add_build_step(distribution: Distribution) -> None:
    if not _is_wanted():
        return
    # Not `get_command_class`: it fills in `cmdclass`, and setuptools then skips that key of setup.cfg.
    # Each list belongs to a class, so it also holds for a `build` that the project derives from one later.
    own: Any = distribution.cmdclass.get("build", build)
    for each in {*own.__mro__, *build.__mro__}:
        steps = vars(each).get("sub_commands")
        if steps and _COMMAND not in dict(steps):
            steps.insert(0, (_COMMAND, lambda command: _is_wanted()))


def _is_wanted() -> bool:
    """Looks at the one key alone, so that no other mistake in the settings stops a build that does not use them."""
    try:
        return bool(tomllib.loads(Path(PYPROJECT).read_text(encoding="utf-8-sig"))["tool"]["tdgen"]["setuptools-hook"])
    except (OSError, ValueError, LookupError, TypeError):
        return False


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except TdgenError as failure:
        raise SystemExit(str(failure)) from None


class BuildTables(Command):
    """Follows setuptools' `SubCommand` protocol."""

    description = "generate tables from .td files"
    user_options: ClassVar[list[Any]] = []

    def initialize_options(self) -> None:
        self.build_lib = ""
        self.editable_mode = False

    def finalize_options(self) -> None:
        self.build_lib = self.get_finalized_command("build_py").build_lib

    def run(self) -> None:
        from tdgen.emit.writer import write_output

        generated, folder, _ = self._rendered
        for diagnostic in generated.diagnostics:
            self.warn(render(diagnostic))
        with _reporting():
            write_output(generated.output, folder)
            # setuptools chose its packages before these existed, so they are put in the wheel here.
            if not self.editable_mode:
                write_output(generated.output, self._destination)
        self._forget_removed_packages(folder.resolve())

    def _forget_removed_packages(self, output: Path) -> None:
        """setuptools may have found the package of a root that is gone, and would stop at its absence."""
        build_py = self.get_finalized_command("build_py")
        for package in list(build_py.packages or ()):
            folder = Path(build_py.get_package_dir(package)).resolve()
            if folder.is_relative_to(output) and not folder.exists():
                build_py.packages.remove(package)

    def get_source_files(self) -> list[str]:
        from tdgen.integrations.project import inside

        return inside(Path(), self._rendered.sources())

    def get_outputs(self) -> list[str]:
        return list(self.get_output_mapping())

    def get_output_mapping(self) -> dict[str, str]:
        generated, folder, _ = self._rendered
        return {str(self._destination / name): str(folder / name) for name in generated.output.files(Path())}

    @cached_property
    def _rendered(self) -> Rendered:
        from tdgen.integrations.project import render_project

        with _reporting():
            return render_project(Path())

    @cached_property
    def _destination(self) -> Path:
        """Where the output folder lies in the wheel: in the nearest package that holds it, or else at the top."""
        folder = self._rendered.folder.resolve()
        homes = {Path(path).resolve(): name for name, path in (self.distribution.package_dir or {}).items()}
        home = next(each for each in (folder, *folder.parents) if each in homes or each == Path.cwd())
        return Path(self.build_lib, *homes.get(home, "").split("."), folder.relative_to(home))
