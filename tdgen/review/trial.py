"""The main job as a trial, which writes nothing."""

from __future__ import annotations

from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import TOO_LONG_A_CHAIN
from tdgen.driver.settings import Config
from tdgen.model.model import Model


def trial_run(model: Model, config: Config, packages: dict[str, Path] | None = None) -> list[Diagnostic]:
    """What the main job says of a root once it is evaluated. Having nothing to generate is no error here.

    `packages` gathers the root of each package over several trials, as no two may have the same name.
    """
    from tdgen.driver.job import Packager, claim_package  # Jinja is slow to import, and an editor does without it.

    try:
        if model.is_empty and not (config.templates or config.templates_only):
            return []
        claim_package(model.records.path, {} if packages is None else packages)
        return Packager(config).package(model)[1]
    except TdgenError as failure:
        return list(failure.diagnostics)
    except RecursionError:
        return [error(TOO_LONG_A_CHAIN, None)]
