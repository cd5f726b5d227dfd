"""What generated packages are made of, and the code that runs on them. It needs only the standard library.

Its modules import each other relatively, because `--standalone` copies this folder into a package.
"""

from .codec import Codec, Decoded
from .cover import Selection
from .dag import MachineNode, Memory, Node, Result, Value
from .encodings import CodecError, DecodeError, EncodeError, Encoding, Field, Layout, MissingHookError, in_modes
from .features import Feature, HwMode, Predicate, Processor, enabled_features
from .instructions import Instruction, Operand, OperandType
from .near_misses import NearMiss, SelectionError
from .operand_coding import Site
from .package import FORMAT, FormatError, by_name, check_format
from .registers import Register, RegisterClass, SubRegIndex, SubRegisters, register_tuple
from .selection_rows import Check, ComplexPattern, Operator, Rule
from .selector import MissingHooksError, Selector
from .tables import Enumeration, InstrMapping, Lookup, Member, RangeLookup

__all__ = [
    "FORMAT",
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
    "RangeLookup",
    "Register",
    "RegisterClass",
    "Result",
    "Rule",
    "Selection",
    "SelectionError",
    "Selector",
    "Site",
    "SubRegIndex",
    "SubRegisters",
    "Value",
    "by_name",
    "check_format",
    "enabled_features",
    "in_modes",
    "register_tuple",
]
