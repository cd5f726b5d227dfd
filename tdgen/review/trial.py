"""The main job as a trial, which writes nothing."""

from __future__ import annotations

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import TOO_LONG_A_CHAIN
from tdgen.driver.settings import Config
from tdgen.model.model import Model


def trial_run(model: Model, config: Config) -> list[Diagnostic]:
    """What the main job says of a root once it is evaluated. Having nothing to generate is no error here."""
    from tdgen.driver.job import Packager  # Jinja is slow to import, and the language server does without it.

    try:
        return [] if not config.templates and model.is_empty else Packager(config).package(model)[1]
    except TdgenError as failure:
        return list(failure.diagnostics)
    except RecursionError:
        return [error(TOO_LONG_A_CHAIN, None)]
