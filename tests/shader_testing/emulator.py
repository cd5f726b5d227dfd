"""Runs GCN and RDNA assembly on one quad, as AMD's instruction set manuals describe it. It uses none of tdgen.

Registers start as noise, and touching one that a load has yet to fill is an error.
"""

import math
import operator
import re

from .numbers import divide, extreme, from_float, fused, rounded, signed, to_float
from .world import LANES, scramble

WORD = re.compile(r"\[[^\]]*\]|\S*?\[[^\]]*\]|[^\s,]+")
REGISTER = re.compile(r"([vs])(?:(\d+)|\[(\d+):(\d+)\])$")
MODIFIERS = {"glc", "slc", "dlc", "offen", "idxen", "addr64", "unorm", "da", "tfe", "lwe", "d16", "a16"}


def floats(function, result=32, source=32):
    return lambda *bits: from_float(function(*(to_float(value, source) for value in bits)), result)


def to_integer(low, high, width=32):
    return lambda bits: 0 if math.isnan(x := to_float(bits, width)) else int(max(low, min(high, x)))


def fix_division(quotient, divisor, dividend):
    special = not all(math.isfinite(x) and x for x in (divisor, dividend))
    return divide(dividend, divisor) if special else quotient


ALU = {
    "mov_b32": lambda a: a,
    "not_b32": operator.invert,
    **dict.fromkeys(["add_i32", "add_u32", "add_nc_u32"], operator.add),
    **dict.fromkeys(["sub_i32", "sub_u32", "sub_nc_u32"], operator.sub),
    **dict.fromkeys(["mul_i32", "mul_lo_u32"], operator.mul),
    **{f"{name}_b{n}": getattr(operator, f"__{name}__") for name in ("and", "or", "xor") for n in (32, 64)},
    "mov_b64": lambda a: a,
    "mul_hi_u32": lambda a, b: a * b >> 32,
    "lshl_b32": lambda a, b: a << b % 32,
    "lshr_b32": lambda a, b: a >> b % 32,
    "ashr_i32": lambda a, b: signed(a) >> b % 32,
    "lshlrev_b32": lambda b, a: a << b % 32,
    "lshrrev_b32": lambda b, a: a >> b % 32,
    "ashrrev_i32": lambda b, a: signed(a) >> b % 32,
    "min_u32": min,
    "max_u32": max,
    "min_i32": lambda a, b: min(a, b, key=signed),
    "max_i32": lambda a, b: max(a, b, key=signed),
    "bcnt_u32_b32": lambda a, b: a.bit_count() + b,
    "ffbh_u32": lambda a: 32 - a.bit_length() if a else -1,
    "ffbl_b32": lambda a: (a & -a).bit_length() - 1,
    "bfrev_b32": lambda a: int(f"{a:032b}"[::-1], 2),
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
    "div_fixup_f32": floats(fix_division),
    **{f"cvt_f{new}_f{old}": floats(float, new, old) for new, old in ((16, 32), (32, 16), (32, 64), (64, 32))},
    **{f"cvt_f{n}_u32": lambda a, n=n: from_float(float(a), n) for n in (32, 64)},
    **{f"cvt_f{n}_i32": lambda a, n=n: from_float(float(signed(a)), n) for n in (32, 64)},
    **{f"cvt_u32_f{n}": to_integer(0, 2**32 - 1, n) for n in (32, 64)},
    **{f"cvt_i32_f{n}": to_integer(-(2**31), 2**31 - 1, n) for n in (32, 64)},
}
TESTS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
TESTS |= {"lg": lambda a, b: a < b or a > b, "o": lambda a, b: a == a and b == b, "u": lambda a, b: a != a or b != b}
DATA_BYTES = {"8": 1, "16": 2, "32": 4, "64": 8, "96": 12, "128": 16, "byte": 1, "short": 2}
DATA_BYTES |= {"dword": 4, **{f"dwordx{n}": 4 * n for n in (2, 3, 4, 8, 16)}}


def registers(operand):
    if operand.startswith("["):
        return [name for part in operand[1:-1].split(",") for name in registers(part.strip())]
    match = REGISTER.match(operand)
    if match and match[3]:
        return [f"{match[1]}{n}" for n in range(int(match[3]), int(match[4]) + 1)]
    return [operand] if match or operand in ("m0", "null") else ["exec"] if operand.startswith("exec") else []


class Wave:
    def __init__(self, gpu, world, scalars, vectors, live):
        self.gpu, self.world = gpu, world
        self.values = {"exec": [live] * LANES}
        self.values |= {f"s{n}": [value] * LANES for n, value in enumerate(scalars)}
        self.values |= {f"v{n}": list(lanes) for n, lanes in enumerate(vectors)}
        self.in_flight = {"vmcnt": [], "lgkmcnt": []}  # for each access, whether it is in order, and what it writes

    @property
    def active(self):
        return [lane for lane in range(LANES) if self.values["exec"][0] >> lane & 1]

    def register(self, name):
        assert not any(name in names for queue in self.in_flight.values() for _, names in queue), f"no wait for {name}"
        return self.values.setdefault(name, [scramble(name, lane * (name[0] == "v")) for lane in range(LANES)])

    def dwords(self, operand, lane):
        return [self.register(name)[lane] for name in registers(operand)]

    def read(self, operand, lane=0):
        if registers(operand):
            return sum(dword << 32 * n for n, dword in enumerate(self.dwords(operand, lane)))
        return 0 if operand == "off" else from_float(float(operand)) if "." in operand else int(operand, 0) % 2**32

    def write(self, operand, value, lane=None):
        for n, name in enumerate(registers(operand)):
            for each in range(LANES) if lane is None else [lane]:
                self.register(name)[each] = value >> 32 * n & 0xFFFFFFFF

    def run(self, assembly):
        lines = [words for line in assembly.splitlines() if (words := WORD.findall(line.split(";")[0]))]
        position = 0
        while position < len(lines):
            (mnemonic, *words), position = lines[position], position + 1
            if mnemonic == "s_cbranch_execnz":
                position = lines.index([f"{words[0]}:"]) if self.active else position
            elif not mnemonic.endswith(":"):
                self.step(re.sub("_e(32|64)$", "", mnemonic), words)
        return self

    def step(self, mnemonic, words):
        modifiers = dict(word.partition(":")[::2] for word in words if word in MODIFIERS or re.match(r"\w+:", word))
        operands = [word for word in words if word.partition(":")[0] not in modifiers and word != "vcc"]
        if mnemonic in ("s_nop", "s_endpgm", "s_waitcnt_depctr", "s_waitcnt_vscnt", "buffer_gl0_inv"):
            return
        if mnemonic == "s_waitcnt":
            self.wait(dict(re.findall(r"(vmcnt|lgkmcnt)\((\d+)\)", " ".join(words))))
        elif mnemonic.startswith("image_"):
            self.image(mnemonic.removeprefix("image_"), operands, modifiers)
        elif mnemonic.startswith(("ds_read2", "ds_write2")):
            self.pair(mnemonic, operands, modifiers)
        elif re.match("ds_|.*(load|store)_", mnemonic):
            self.memory(mnemonic, operands, modifiers)
        else:
            (self.scalar if mnemonic.startswith("s_") else self.vector)(mnemonic[2:], *operands)

    def wait(self, counts):
        for counter, left in counts.items():
            queue = self.in_flight[counter]
            if left == "0" or all(in_order for in_order, _ in queue):
                del queue[: max(0, len(queue) - int(left))]

    def scalar(self, name, result, *sources):
        assert not any(source.startswith("v") for source in (result, *sources))
        values = [self.read(source) for source in sources]
        if name.startswith("and_saveexec"):
            self.write(result, self.read("exec"))
            self.write("exec", self.read("exec") & values[0])
        else:
            self.write(result, (0xF if values[0] else 0) if name.startswith("wqm") else ALU[name](*values))

    def vector(self, name, result, *sources):
        inputs = {lane: [self.read(source, lane) for source in sources] for lane in self.active}
        if name == "readfirstlane_b32":
            self.write(result, inputs[self.active[0]][0])
        elif name.startswith("cmp_"):
            _, test, type = name.split("_")
            view = {"u": int, "i": signed, "f": lambda bits: to_float(bits, int(type[1:]))}[type[0]]
            holds = TESTS.get(test) or (lambda a, b: not TESTS[test[1:]](a, b))
            self.write(result, sum(holds(*map(view, values)) << lane for lane, values in inputs.items()))
        else:
            for lane, values in inputs.items():
                self.write(result, values[values[2] >> lane & 1] if name == "cndmask_b32" else ALU[name](*values), lane)

    def address(self, family, operands, modifiers, lane):
        """The memory and the address of an access, from its operands other than the data."""
        values, offset = [self.read(operand, lane) for operand in operands], int(modifiers.get("offset", "0"), 0)
        if family == "ds":
            assert self.gpu.startswith(("gfx9", "gfx10")) or self.read("m0") == 0xFFFFFFFF
            return "local", (values[0] + offset) % 2**32
        if family in ("flat", "global"):
            return "global", sum(values) + offset
        if family in ("s", "s_buffer"):
            scale = 4 if self.gpu == "tahiti" and not registers(operands[1]) else 1
            return "global", values[0] % 2**48 + scale * values[1] + offset
        return "global", values[1] % 2**48 + values[0] + values[2] + offset

    def pair(self, mnemonic, operands, modifiers):
        """ds_read2 and ds_write2."""
        size = DATA_BYTES[mnemonic[-2:]]
        reads = "read" in mnemonic
        for lane in self.active:
            space, base = self.address("ds", [operands[reads]], {}, lane)
            places = [(space, base + size * int(modifiers.get(f"offset{n}", 0)), size) for n in (0, 1)]
            if reads:
                self.write(operands[0], self.world.read(*places[0]) | self.world.read(*places[1]) << 8 * size, lane)
            else:
                for place, data in zip(places, operands[1:], strict=True):
                    self.world.write(*place, self.read(data, lane))
        self.in_flight["lgkmcnt"].append((True, registers(operands[0]) * reads))

    def memory(self, mnemonic, operands, modifiers):
        family, action, type = re.fullmatch(r"(ds|s_buffer|s|buffer|flat|global)_([a-z_]+)_(\w+)", mnemonic).groups()
        size = DATA_BYTES.get(type) or DATA_BYTES[type[1:]]
        loads = action in ("load", "read") or action.endswith("rtn")
        result = operands.pop(0) if loads else "off"
        data = None if action in ("load", "read") else operands.pop(0 if family == "buffer" else 1)
        results = {}
        for lane in [None] if family.startswith("s") else self.active:
            place = self.address(family, operands, modifiers, lane or 0)
            old = self.world.read(*place, size)
            results[lane] = signed(old, 8 * size) if type[0] in "is" and type != "short" else old
            if action in ("store", "write"):
                self.world.write(*place, size, self.read(data, lane))
            elif data:
                self.world.write(*place, size, ALU[f"{action.removesuffix('_rtn')}_{type}"](old, self.read(data, lane)))
        for lane, value in results.items():
            self.write(result, value, lane)
        if family in ("ds", "s", "s_buffer"):
            self.in_flight["lgkmcnt"].append((family == "ds", registers(result)))
        elif loads or not self.gpu.startswith("gfx10"):
            self.in_flight["vmcnt"].append((True, registers(result)))

    def image_address(self, operation, operand, dimensions, modifiers, lane):
        dwords = iter(self.dwords(operand, lane))

        def take(count, in_halves):
            if not in_halves:
                return [next(dwords) for _ in range(count)]
            return [half for _ in range(-(-count // 2)) for half in divmod(next(dwords), 0x10000)[::-1]][:count]

        a16, forms = "a16" in modifiers, operation.split("_")
        g16 = "g16" in forms or (a16 and self.gpu == "gfx900")
        address = take("b" in forms, a16) + take("c" in forms, False)
        for _ in range(2 * ("d" in forms)):
            address += take(dimensions, g16)
        return address + take(dimensions + ("l" in forms or "mip" in forms), a16)

    def image(self, operation, operands, modifiers):
        result, address_registers, *descriptors = operands
        if self.in_flight["vmcnt"][-1:] == [(True, registers(result))]:  # A loop may load other lanes of it.
            self.in_flight["vmcnt"][-1] = (True, [])
        descriptor = [dword for operand in descriptors for dword in self.dwords(operand, 0)]
        assert all(operand.startswith("s") for operand in descriptors)
        addresses = [
            self.image_address(operation, address_registers, descriptor[0], modifiers, n) for n in range(LANES)
        ]
        channels = [channel for channel in range(4) if int(modifiers["dmask"], 0) >> channel & 1]
        bits = 16 if "d16" in modifiers else 32
        step = 32 if self.gpu == "tonga" else bits
        data, flag = registers(result), -(-len(channels) * step // 32)
        for lane in self.active:
            if "tfe" in modifiers and not self.world.is_resident(addresses[lane]):
                self.write(data[flag], 1, lane)
                continue
            neighbour = addresses[lane ^ 1] if operation in ("sample", "sample_b", "sample_c") else []
            name = operation.removesuffix("_g16")
            texels = [self.world.texel(name, descriptor, addresses[lane], neighbour, n, bits) for n in channels]
            packed = sum(texel << step * n for n, texel in enumerate(texels))
            for n in range(flag):
                self.write(data[n], packed >> 32 * n, lane)
        self.in_flight["vmcnt"].append((True, data))
