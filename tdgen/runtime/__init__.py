"""What generated packages are made of, and the code that runs on them. It needs only the standard library.

Its modules import each other relatively, because `--standalone` copies this folder into a package.
"""

from .codec import Codec, Decoded
from .encodings import CodecError, DecodeError, EncodeError, Encoding, Field, MissingHookError
from .features import Feature, HwMode, Predicate, Processor, enabled_features
from .instructions import Instruction, Operand, OperandType
from .operand_coding import Site
from .package import FORMAT, FormatError, by_name, check_format
from .registers import Register, RegisterClass, SubRegIndex
from .tables import Enumeration, InstrMapping, Lookup, Member, RangeLookup

__all__ = [
    "FORMAT",
    "Codec",
    "CodecError",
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
    "Lookup",
    "Member",
    "MissingHookError",
    "Operand",
    "OperandType",
    "Predicate",
    "Processor",
    "RangeLookup",
    "Register",
    "RegisterClass",
    "Site",
    "SubRegIndex",
    "by_name",
    "check_format",
    "enabled_features",
]
