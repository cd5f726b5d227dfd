"""Arithmetic on bit patterns, as IEEE 754 and two's complement define it."""

import math
import struct
from fractions import Fraction

CODES = {16: "<e", 32: "<f", 64: "<d"}


def signed(bits, width=32):
    return bits - (1 << width) if bits >> width - 1 & 1 else bits


def to_float(bits, width=32):
    return struct.unpack(CODES[width], (bits % (1 << width)).to_bytes(width // 8, "little"))[0]


def from_float(number, width=32):
    """Rounds to nearest. Every NaN becomes the same one."""
    try:
        packed = struct.pack(CODES[width], math.nan if math.isnan(number) else number)
    except OverflowError:
        packed = struct.pack(CODES[width], math.copysign(math.inf, number))
    return int.from_bytes(packed, "little")


def divide(a, b):
    if b == 0:
        return math.nan if a == 0 or math.isnan(a) else math.copysign(math.inf, a) * math.copysign(1, b)
    return a / b


def fused(a, b, c):
    if not math.isfinite(a * b + c):
        return a * b + c
    return float(Fraction(a) * Fraction(b) + Fraction(c)) or a * b + c


def rounded(function):
    return lambda x: math.copysign(function(x), x) if math.isfinite(x) else x


def extreme(function):
    return lambda a, b: (
        b if math.isnan(a) else a if math.isnan(b) else function(a, b, key=lambda x: (x, math.copysign(1, x)))
    )
