"""TableGen for Python: `load` reads records, and `generate` writes tables from them."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "UNSET",
    "Bits",
    "Code",
    "Dag",
    "Diagnostic",
    "Generation",
    "Hole",
    "Note",
    "Record",
    "RecordSet",
    "Severity",
    "Span",
    "TdgenError",
    "Unresolved",
    "Unset",
    "Value",
    "__version__",
    "generate",
    "load",
    "record_graph",
]

if TYPE_CHECKING:
    from tdgen.base.diagnostics import Diagnostic, Note, Severity, TdgenError
    from tdgen.base.source import Span
    from tdgen.driver.api import Generation, generate, load
    from tdgen.records import UNSET, Bits, Code, Dag, Hole, Record, RecordSet, Unresolved, Unset, Value
    from tdgen.records.graph import record_graph
else:

    def __getattr__(name):
        # Loaded on first use, so that a program that needs only `tdgen.runtime` does not wait for the generator.
        if name in __all__:
            for module in ("base.source", "base.diagnostics", "records", "records.graph", "driver.api"):
                if hasattr(home := import_module(f"tdgen.{module}"), name):
                    return globals().setdefault(name, getattr(home, name))
        raise AttributeError(f"module 'tdgen' has no attribute {name!r}")

    def __dir__():
        return __all__
