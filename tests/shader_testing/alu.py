"""What the arithmetic instructions compute, by their names without `s_` or `v_`."""

import math
import operator
import re

from .numbers import divide, extreme, from_float, fused, rounded, signed, to_float


def floats(function, result=32, source=32):
    return lambda *bits: from_float(function(*(to_float(value, source) for value in bits)), result)


def to_integer(low, high, width=32):
    return lambda bits: 0 if math.isnan(x := to_float(bits, width)) else int(max(low, min(high, x)))


def fix_division(quotient, divisor, dividend):
    special = not all(math.isfinite(x) and x for x in (divisor, dividend))
    return divide(dividend, divisor) if special else quotient


SHIFTS = {
    **{f"lshl_b{n}": lambda a, b, n=n: a << b % n for n in (32, 64)},
    **{f"lshr_b{n}": lambda a, b, n=n: a >> b % n for n in (32, 64)},
    **{f"ashr_i{n}": lambda a, b, n=n: signed(a, n) >> b % n for n in (32, 64)},
}
ALU = {
    "mov_b32": lambda a: a,
    "not_b32": operator.invert,
    **dict.fromkeys(["add_i32", "add_u32", "add_nc_u32"], operator.add),
    **dict.fromkeys(["sub_i32", "sub_u32", "sub_nc_u32"], operator.sub),
    **dict.fromkeys(["mul_i32", "mul_lo_u32"], operator.mul),
    "not_b64": operator.invert,
    **{f"andn2_b{n}": lambda a, b: a & ~b for n in (32, 64)},
    "add3_u32": lambda a, b, c: a + b + c,
    "lshl_add_u32": lambda a, b, c: (a << b % 32) + c,
    "lshl_or_b32": lambda a, b, c: a << b % 32 | c,
    "bfi_b32": lambda mask, a, b: a & mask | b & ~mask,
    "alignbit_b32": lambda high, low, count: (high << 32 | low) >> count % 32,
    "bfe_i32": lambda a, low, width: signed((a >> low) % (1 << width), width),
    **{f"sext_i32_i{n}": lambda a, n=n: signed(a % (1 << n), n) for n in (8, 16)},
    **{f"{name}_b{n}": getattr(operator, f"__{name}__") for name in ("and", "or", "xor") for n in (32, 64)},
    "mov_b64": lambda a: a,
    "mul_hi_u32": lambda a, b: a * b >> 32,
    **SHIFTS,
    **{name.replace("_", "rev_"): lambda b, a, shift=shift: shift(a, b) for name, shift in SHIFTS.items()},
    "min_u32": min,
    "max_u32": max,
    "min_i32": lambda a, b: min(a, b, key=signed),
    "max_i32": lambda a, b: max(a, b, key=signed),
    "bcnt_u32_b32": lambda a, b: a.bit_count() + b,
    "bcnt1_i32_b32": int.bit_count,
    **dict.fromkeys(["ffbh_u32", "flbit_i32_b32"], lambda a: 32 - a.bit_length() if a else -1),
    **dict.fromkeys(["ffbl_b32", "ff1_i32_b32"], lambda a: (a & -a).bit_length() - 1),
    **dict.fromkeys(["bfrev_b32", "brev_b32"], lambda a: int(f"{a:032b}"[::-1], 2)),
    **{f"{name}_f{n}": floats(getattr(operator, name), n, n) for name in ("add", "sub", "mul") for n in (32, 64)},
    **{f"fma_f{n}": floats(fused, n, n) for n in (32, 64)},
    "min_f32": floats(extreme(min)),
    "max_f32": floats(extreme(max)),
    "floor_f32": floats(rounded(math.floor)),
    "ceil_f32": floats(rounded(math.ceil)),
    "trunc_f32": floats(rounded(math.trunc)),
    "rndne_f32": floats(rounded(round)),
    "rcp_f32": floats(lambda x: divide(1.0, x)),
    "rcp_f64": lambda x: from_float(divide(1.0, to_float(x, 64)), 64) >> 29 << 29,  # only as exact as a float
    "rsq_f64": lambda x: from_float(divide(1.0, math.sqrt(to_float(x, 64))), 64) >> 29 << 29,
    "div_fixup_f32": floats(fix_division),
    **{f"cvt_f{new}_f{old}": floats(float, new, old) for new, old in ((16, 32), (32, 16), (32, 64), (64, 32))},
    **{f"cvt_f{n}_u32": lambda a, n=n: from_float(float(a), n) for n in (32, 64)},
    **{f"cvt_f{n}_i32": lambda a, n=n: from_float(float(signed(a)), n) for n in (32, 64)},
    **{f"cvt_u32_f{n}": to_integer(0, 2**32 - 1, n) for n in (32, 64)},
    **{f"cvt_i32_f{n}": to_integer(-(2**31), 2**31 - 1, n) for n in (32, 64)},
}
TESTS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
TESTS |= {"lg": lambda a, b: a < b or a > b, "o": lambda a, b: a == a and b == b, "u": lambda a, b: a != a or b != b}
CARRYING = {
    "add_u32": operator.add,
    "sub_u32": operator.sub,
    "addc_u32": lambda a, b, carry: a + b + carry,
    "subb_u32": lambda a, b, borrow: a - b - borrow,
}
SETS_NO_CONDITION = re.compile("mov|mul|cselect|sext|brev|ff1|flbit")


def compare(name, a, b):
    _, test, type = name.split("_")
    view = {"u": lambda bits, _: bits, "i": signed, "f": to_float}[type[0]]
    holds = TESTS.get(test) or (lambda a, b: not TESTS[test[1:]](a, b))
    return holds(view(a, int(type[1:])), view(b, int(type[1:])))
