"""Finds the tables that describe a GPU."""

from __future__ import annotations

import importlib
from functools import lru_cache
from types import ModuleType

from tdgen.backend.errors import invalid
from tdgen.backend.evergreen.target import Evergreen
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.target import Target
from tdgen.base.wording import suggest
from tdgen.runtime import MissingHooksError, enabled_features

_OWN_PACKAGES = ("tdgen.generated.gcn", "tdgen.generated.r600")


@lru_cache(maxsize=16)  # A target never changes, and its selector gets faster with use.
def find_target(gpu: str, changes: tuple[str, ...], tables: ModuleType | None) -> Target:
    packages = [tables] if tables else list(map(importlib.import_module, _OWN_PACKAGES))
    known = {name: package for package in packages for name in package.features.PROCESSORS}
    if gpu not in known:
        raise invalid(f"unknown GPU '{gpu}'", None, suggest(gpu, known) or f"the tables describe {', '.join(known)}")
    package, changes = known[gpu], tuple(change for item in changes for change in item.split(",") if change)
    try:
        features = enabled_features(package, gpu, changes)
    except ValueError as failure:
        raise invalid(str(failure), None) from None
    if "Roles" not in package.tables.TABLES:
        raise invalid(
            f"the tables for '{gpu}' lack the table 'Roles', so they do not describe a GPU to compile for", None
        )
    is_evergreen = "InterpolationSteps" in package.tables.TABLES
    try:
        return Evergreen(package, gpu, features) if is_evergreen else Gcn(package, gpu, changes)
    except MissingHooksError as failure:
        raise invalid(f"the compiler cannot use these tables: {failure}", None) from None
