"""The build hook for hatchling. A project asks for it with the table `[tool.hatch.build.hooks.tdgen]`."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.plugin import hookimpl

from tdgen.base.diagnostics import TdgenError, error, render

_HATCH_KEYS = {"dependencies", "enable-by-default", "require-runtime-dependencies", "require-runtime-features"}


class TdgenBuildHook(BuildHookInterface):  # type: ignore[type-arg]
    PLUGIN_NAME = "tdgen"

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            self._generate(build_data)
        except TdgenError as failure:
            self.app.abort(str(failure))

    def _generate(self, build_data: dict[str, Any]) -> None:
        # Loaded here, as hatchling loads every plugin that is installed, whether a project asks for it or not.
        from tdgen.emit.writer import write_output
        from tdgen.integrations.project import inside, render_project

        if keys := sorted(set(self.config) - _HATCH_KEYS):
            raise TdgenError([error(f"the hook has no key '{keys[0]}'", None, help="its settings go in [tool.tdgen]")])
        root = Path(self.root)
        generated, folder, _ = rendered = render_project(root)
        for diagnostic in generated.diagnostics:
            self.app.display_warning(render(diagnostic))
        write_output(generated.output, folder)
        # Artifacts are packed even though git ignores them. An sdist needs the inputs, and a wheel the outputs.
        paths = rendered.sources() if self.target_name == "sdist" else generated.output.files(folder)
        build_data["artifacts"] += ["/" + re.sub(r"[][*?\\ ]", r"\\\g<0>", name) for name in inside(root, paths)]
        if self.target_name == "wheel":
            self._check_packed(inside(root, paths), folder)

    def _check_packed(self, names: list[str], folder: Path) -> None:
        tops = [*self.build_config.only_include, *self.build_config.force_include]
        files = [Path(self.root, name) for name in names]
        if self.build_config.only_include and not any(
            file.is_relative_to(Path(self.root, top)) for file in files for top in tops
        ):
            help = "put it inside one, or list it in 'packages' of [tool.hatch.build.targets.wheel]"
            raise TdgenError(
                [error(f"the output folder '{folder}' is in none of the wheel's packages", None, help=help)]
            )


@hookimpl
def hatch_register_build_hook() -> type[TdgenBuildHook]:
    return TdgenBuildHook
