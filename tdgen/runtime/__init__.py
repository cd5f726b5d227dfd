"""What generated packages are made of, and the code that runs on them. It needs only the standard library.

Its modules import each other relatively, because `--standalone` copies this folder into a package.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "FORMAT",
    "AssemblyError",
    "Check",
    "Codec",
    "CodecError",
    "ComplexPattern",
    "DecodeError",
    "Decoded",
    "EncodeError",
    "Encoding",
    "Enumeration",
    "Feature",
    "Field",
    "FormatError",
    "HwMode",
    "InstrMapping",
    "Instruction",
    "Layout",
    "Lookup",
    "Machine",
    "MachineNode",
    "Member",
    "Memory",
    "MissingHookError",
    "MissingHooksError",
    "NearMiss",
    "Node",
    "Operand",
    "OperandType",
    "Operator",
    "Predicate",
    "Processor",
    "Program",
    "RangeLookup",
    "Register",
    "RegisterClass",
    "Result",
    "Rule",
    "Selection",
    "SelectionError",
    "Selector",
    "Site",
    "Statement",
    "SubRegIndex",
    "SubRegisters",
    "Value",
    "by_name",
    "check_format",
    "enabled_features",
    "in_modes",
    "register_tuple",
]

if TYPE_CHECKING:
    from .asm.machine import Machine
    from .asm.program import AssemblyError, Program, Statement
    from .codec.codec import Codec, Decoded
    from .codec.operand_coding import Site
    from .rows.encodings import (
        CodecError,
        DecodeError,
        EncodeError,
        Encoding,
        Field,
        Layout,
        MissingHookError,
        in_modes,
    )
    from .rows.features import Feature, HwMode, Predicate, Processor, enabled_features
    from .rows.instructions import Instruction, Operand, OperandType
    from .rows.package import FORMAT, FormatError, by_name, check_format
    from .rows.registers import Register, RegisterClass, SubRegIndex, SubRegisters, register_tuple
    from .rows.selection import Check, ComplexPattern, Operator, Rule
    from .rows.tables import Enumeration, InstrMapping, Lookup, Member, RangeLookup
    from .select.cover import Selection
    from .select.dag import MachineNode, Memory, Node, Result, Value
    from .select.near_misses import NearMiss, SelectionError
    from .select.selector import MissingHooksError, Selector
else:
    _ROWS = ("package", "instructions", "registers", "encodings", "features", "tables", "selection")
    _HOMES = (
        *(f".rows.{module}" for module in _ROWS),
        *(".codec.operand_coding", ".codec.codec", ".asm.program"),
        *(".select.dag", ".select.near_misses", ".select.cover", ".select.selector"),
    )

    def __getattr__(name):
        # Loaded on first use, so that importing a table does not wait for the codec or the selector.
        if name in __all__:
            for module in (".asm.machine",) if name == "Machine" else _HOMES:
                if hasattr(home := import_module(module, __name__), name):
                    return globals().setdefault(name, getattr(home, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return __all__
