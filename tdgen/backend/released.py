"""The rows that tables made from the first release's defs/ lack, because its compiler had them written in.

With these, such tables compile all that they did. Branches and kernels need instructions that they do not have.
"""

from __future__ import annotations

import importlib
from types import ModuleType
from types import SimpleNamespace as Row

_NAMES = [
    ("active_lanes", "EXEC", "IsWave64"),
    ("active_lanes", "EXEC_LO", "IsWave32"),
    ("index", "M0", "Always"),
    ("nothing", "NULL", "Always"),
    ("scalar_condition", "SCC", "Always"),
    ("vector_memory_counter", "vmcnt", "Always"),
    ("other_memory_counter", "lgkmcnt", "Always"),
    ("export_counter", "expcnt", "Always"),
]
_TRAITS = {
    **dict.fromkeys(["TakesArguments", "PacksHalfArguments", "ReturnsAnywhere"], 0),
    **dict.fromkeys(["IndexWriteToUse", "VectorWriteToLaneSelect"], 0),
    "WidestIntegerAlignment": 8,
}


def missing_rows(package: ModuleType) -> dict[str, tuple[Row, ...]]:
    tables = package.tables.TABLES
    if "Platforms" in tables:
        return {}
    traits = _TRAITS.keys() - {row.Name for row in tables.get("Traits", ())}
    rows = {
        "Traits": tuple(Row(Name=name, Amount=_TRAITS[name], Predicates=()) for name in traits),
        "Platforms": tuple(
            Row(Name=name, RunsShaders=True, ShaderScalars=scalars, Describes=False)
            for name, scalars in (("", 0), ("mesa3d", 2))
        ),
    }
    if "Generations" in tables:
        rows["IgnoredFeatures"] = tuple(Row(Flag=flag) for flag in _later_features(package))
        rows["NamedRoles"] = tuple(Row(Purpose=use, Player=name, Predicates=(where,)) for use, name, where in _NAMES)
        rows["Scopes"] = tuple(
            Row(Name="workgroup", Rank=2, Waits=True, Bypass=("glc", "dlc"), Invalidates=caches, Predicates=(where,))
            for where, caches in (("NotGfx10", ()), ("IsGfx10", ("BUFFER_GL0_INV",)))
        )
    return rows


def _later_features(package: ModuleType) -> set[str]:
    """What a function's attributes may name today, and makes no difference to these tables."""
    today = importlib.import_module("tdgen.generated.gcn")
    known, added = ({row.flag for row in each.features.FEATURES.values()} for each in (package, today))
    return {row.Flag for row in today.tables.TABLES["IgnoredFeatures"]} | added - known
