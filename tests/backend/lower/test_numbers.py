"""Each operation, at each width, on awkward numbers. The expected values follow LLVM's Language Reference."""

import math
import random
from fractions import Fraction

import pytest
from shader_testing.emulator import Wave
from shader_testing.numbers import from_float, signed, to_float
from shader_testing.random_shaders import quotient
from shader_testing.snippets import function
from shader_testing.values import FLOATS, width
from shader_testing.world import LANES, World

from tdgen.backend import compile_ir


def run(line, types, result, rows, *, uniform=False, gpu="gfx900"):
    """The bits of `%r` for each row of arguments. They arrive, and it leaves, as the low bits of four dwords."""
    body = []
    for name, type in zip("abc", types, strict=False):
        body += [f"%{name}.0 = bitcast <4 x i32> %{name}.in to i128"]
        body += [f"%{name}.1 = {'trunc' if width(type) < 128 else 'bitcast'} i128 %{name}.0 to i{width(type)}"]
        body += [f"%{name} = bitcast i{width(type)} %{name}.1 to {type}"]
    bits = width(result)
    body += [
        line,
        f"%r.0 = bitcast {result} %r to i{bits}",
        f"%r.1 = {'zext' if bits < 128 else 'bitcast'} i{bits} %r.0 to i128",
    ]
    body += ["%r.2 = bitcast i128 %r.1 to <4 x float>", "ret <4 x float> %r.2"]
    parameters = ", ".join(f"<4 x i32>{' inreg' * uniform} %{name}.in" for name in "abc"[: len(types)])
    assembly = compile_ir(function(parameters, *body, convention="amdgpu_cs"), gpu).text
    for row in rows:
        dwords = [value >> 32 * n & 0xFFFFFFFF for value in row for n in range(4)]
        vectors = [[dword] * LANES for dword in dwords]
        yield Wave(gpu, World(), dwords * uniform, vectors * (not uniform), 1).run(assembly).read("v[0:3]")


def integers(bits, count, seed=0):
    chance = random.Random(seed)
    edges = [0, 1, 2, 3, 2**bits - 1, 2**bits - 2, 2 ** (bits - 1), 2 ** (bits - 1) - 1, 2 ** (bits // 2)]
    return [
        chance.choice(edges) if n % 2 else chance.getrandbits(chance.randint(1, bits))
        for n in chance.sample(range(count), count)
    ]


def clamp(value, bits):
    return max(-(2 ** (bits - 1)), min(value, 2 ** (bits - 1) - 1))


OPERATIONS = {
    "add T %a, %b": lambda a, b, n: a + b,
    "sub T %a, %b": lambda a, b, n: a - b,
    "mul T %a, %b": lambda a, b, n: a * b,
    "ashr T %a, 7": lambda a, b, n: signed(a, n) >> 7,
    "udiv T %a, %b": lambda a, b, n: a // b if b else None,
    "urem T %a, 10": lambda a, b, n: a % 10,
    "udiv T %a, 7": lambda a, b, n: a // 7,
    "sdiv T %a, %b": lambda a, b, n: quotient(signed(a, n), signed(b, n)) if b and signed(b, n) != -1 else None,
    "srem T %a, -9": lambda a, b, n: signed(a, n) + 9 * quotient(signed(a, n), -9),
    "call T @llvm.smin(T %a, T %b)": lambda a, b, n: min(signed(a, n), signed(b, n)),
    "call T @llvm.abs(T %a, i1 0)": lambda a, b, n: abs(signed(a, n)),
    "call T @llvm.ctpop(T %a)": lambda a, b, n: a.bit_count(),
    "call T @llvm.ctlz(T %a, i1 0)": lambda a, b, n: n - a.bit_length(),
    "call T @llvm.cttz(T %a, i1 0)": lambda a, b, n: (a & -a).bit_length() - 1 if a else n,
    "call T @llvm.bitreverse(T %a)": lambda a, b, n: int(f"{a:0{n}b}"[::-1], 2),
    "call T @llvm.bswap(T %a)": lambda a, b, n: int.from_bytes(a.to_bytes(n // 8, "big"), "little"),
    "call T @llvm.uadd.sat(T %a, T %b)": lambda a, b, n: min(a + b, 2**n - 1),
    "call T @llvm.usub.sat(T %a, T %b)": lambda a, b, n: max(a - b, 0),
    "call T @llvm.sadd.sat(T %a, T %b)": lambda a, b, n: clamp(signed(a, n) + signed(b, n), n),
    "call T @llvm.ssub.sat(T %a, T %b)": lambda a, b, n: clamp(signed(a, n) - signed(b, n), n),
    "call T @llvm.fshl(T %a, T %b, T %b)": lambda a, b, n: (a << n | b) << b % n >> n,
    "call T @llvm.fshr(T %a, T %b, T 5)": lambda a, b, n: (a << n | b) >> 5,
    "call T @llvm.fshr(T %a, T %b, T %b)": lambda a, b, n: (a << n | b) >> b % n,
    "call T @llvm.scmp(T %a, T %b)": lambda a, b, n: (signed(a, n) > signed(b, n)) - (signed(a, n) < signed(b, n)),
}


@pytest.mark.slow
@pytest.mark.parametrize("operation", OPERATIONS)
def test_integers(operation):
    widths = [
        16,
        32,
        *[48] * ("fsh" not in operation),
        64,
        *[128] * ("div" not in operation and "rem" not in operation),
    ]
    for bits in widths:
        type, rows = f"i{bits}", list(zip(integers(bits, 8), integers(bits, 8, 1), strict=True))
        rows = [row for row in rows if OPERATIONS[operation](*row, bits) is not None]
        for uniform in (False, True):
            got = run(f"%r = {operation.replace('T', type)}", [type] * 2, type, rows, uniform=uniform)
            assert list(got) == [OPERATIONS[operation](*row, bits) % 2**bits for row in rows], bits


@pytest.mark.parametrize("name", ["uadd", "sadd", "usub", "ssub", "umul", "smul"])
@pytest.mark.parametrize("bits", [8, 32, 64])
def test_overflow(name, bits):
    type, rows = f"i{bits}", list(zip(integers(bits, 16), integers(bits, 16, 1), strict=True))
    line = f"%p = call {{{type}, i1}} @llvm.{name}.with.overflow({type} %a, {type} %b)\n"
    line += f"%r = extractvalue {{{type}, i1}} %p, 1"
    view = (lambda value: signed(value % 2**bits, bits)) if name[0] == "s" else (lambda value: value % 2**bits)
    exact = [getattr(view(a), f"__{name[1:]}__")(view(b)) for a, b in rows]
    assert list(run(line, [type] * 2, "i1", rows)) == [view(value) != value for value in exact]


def nearest(number, type):
    """Rounds a fraction once, to even."""
    bits = width(type)
    guess = from_float(float(number), bits)
    around = [
        each for each in (guess - 1, guess, guess + 1) if each >= 0 and math.isfinite(to_float(each % 2**bits, bits))
    ]
    return min(around, key=lambda each: (abs(Fraction(to_float(each, bits)) - number), each & 1))


@pytest.mark.parametrize("type", ["float", "double"])
@pytest.mark.parametrize("sign", "su")
def test_wide_integers_and_floats(type, sign):
    numbers = [*integers(64, 12), 2**60 + 2**36 + 1, 2**60 + 2**36, 2**64 - 2**60 - 2**36 - 1]
    values = [signed(number, 64) if sign == "s" else number for number in numbers]
    floats = list(run(f"%r = {sign}itofp i64 %a to {type}", ["i64"], type, zip(numbers)))
    assert floats == [nearest(value, type) for value in values]
    fitting = [bits for bits in floats if abs(to_float(bits, width(type))) < 2**63]
    back = run(f"%r = fpto{sign}i {type} %a to i64", [type], "i64", zip(fitting))
    assert list(back) == [int(to_float(bits, width(type))) % 2**64 for bits in fitting]


def test_a_double_is_rounded_to_a_half_once():
    numbers = [1 + 2**-11 + 2**-40, 1 + 2**-11, 1 + 3 * 2**-11 - 2**-40, -(2**-25) - 2**-70, 65519.99999999, 0.1]
    got = run("%r = fptrunc double %a to half", ["double"], "half", [[from_float(number, 64)] for number in numbers])
    assert list(got) == [0x3C01, 0x3C00, 0x3C01, 0x8001, 0x7BFF, 0x2E66]


@pytest.mark.parametrize("type", FLOATS)
def test_a_square_root_is_rounded_correctly(type):
    bits, chance = width(type), random.Random(0)
    rows = [0, 1, 1 << bits - 1, from_float(math.inf, bits), *(chance.getrandbits(bits - 2) for _ in range(20))]
    got = run(f"%r = call {type} @llvm.sqrt({type} %a)", [type], type, zip(rows))
    assert list(got) == [from_float(math.sqrt(to_float(row, bits)), bits) for row in rows]


def test_halves_round_away_from_zero():
    numbers = {0.5: 1.0, 2.5: 3.0, -2.5: -3.0, 0.49999997: 0.0, -0.25: -0.0, 8388609.0: 8388609.0}
    got = run("%r = call float @llvm.round(float %a)", ["float"], "float", [[from_float(x)] for x in numbers])
    assert list(got) == list(map(from_float, numbers.values()))


@pytest.mark.parametrize(
    ("type", "text", "bits"),
    [("float", "0x7FF0000020000000", 0x7F800001), ("float", "0xFFF8000040000000", 0xFFC00002),
     ("half", "0xH7C01", 0x7C01), ("half", "0x7FF0040000000000", 0x7C01),
     ("double", "0x7FF0000000000001", 0x7FF0000000000001)],
)  # fmt: skip
def test_a_nan_keeps_its_bits(type, text, bits):
    assert list(run(f"%r = freeze {type} {text}", [], type, [[]])) == [bits]


@pytest.mark.parametrize("type", FLOATS)
def test_each_class_of_float(type):
    bits, infinity = width(type), from_float(math.inf, width(type))
    positive = [0, 1, from_float(1.0, bits), infinity]
    members = [infinity + 1, from_float(math.nan, bits), *(each | 1 << bits - 1 for each in positive[::-1]), *positive]
    for wanted in (0b1000100110, 0b0111011001):
        got = run(f"%r = call i1 @llvm.is.fpclass({type} %a, i32 {wanted})", [type], "i1", zip(members))
        assert list(got) == [wanted >> bit & 1 for bit in range(10)]
