"""Seeded random shaders. What each statement must give is computed here, from LLVM's Language Reference."""

import math
import operator

from .numbers import divide, extreme, from_float, fused, rounded, signed, to_float
from .values import FLOATS, Shader, type_text, unpacked, width
from .world import LANES

INTEGERS = ["i8", "i16", "i32", "i32", "i32", "i64"]
ORDERS = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge")}
LOCAL_BYTES = 256  # for each lane


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


class RandomShader(Shader):
    def __init__(self, seed, gpu, length):
        super().__init__(seed, gpu)
        rng = self.random
        self.pool.append(self.argument("i32", [[rng.getrandbits(32)]] * LANES, inreg=True))
        self.images = {n: self.argument("i32", [[n, *rng.sample(range(99), 7)]] * LANES, inreg=True) for n in (1, 2, 3)}
        self.sampler = self.argument("i32", [rng.sample(range(99), 4)] * LANES, inreg=True)
        self.buffer = self.argument("i32", [[0x900000, 0, 7, 7]] * LANES, inreg=True)
        self.table = self.argument("i64", [[0x1FFFFFFF0]] * LANES, inreg=True, type="ptr addrspace(4)")
        self.varying_image = self.argument("i32", [[2, 5, rng.randrange(2), 3, 3, 3, 3, n % 3] for n in range(LANES)])
        self.local = self.argument("i32", [[LOCAL_BYTES * n] for n in range(LANES)], type="ptr addrspace(3)")
        self.pointer = self.argument("i64", [[0xFFFFFFC0 + (n << 16)] for n in range(LANES)], type="ptr addrspace(1)")
        for element, count in (("i32", 1), ("float", 1), ("i32", 2), ("float", 3), ("i64", 1)):
            self.pool.append(
                self.argument(element, [[self.noise(element) for _ in range(count)] for _ in range(LANES)])
            )
        steps = [self.integer, self.integer, self.floating, self.comparison, self.conversion, self.rearrangement]
        steps += [self.bit_intrinsic, self.access, self.access, self.image, self.buffer_load]
        for _ in range(length):
            rng.choice(steps)()

    def with_steps(self, **counts):
        for name, count in counts.items():
            for _ in range(count):
                getattr(self, name)()
        return self

    def finish(self, count):
        """The IR of a function that returns some of the values as dwords, and what each dword holds in each lane."""
        chosen = self.random.sample(self.pool, min(count, len(self.pool)))
        dwords = [self.bitcast(self.dword_of(value), "float", 1) for value in chosen]
        type, result = f"[{len(dwords)} x float]", "poison"
        for index, dword in enumerate(dwords):
            self.lines.append(f"%r{index} = insertvalue {type} {result}, {dword}, {index}")
            result = f"%r{index}"
        head = f'define amdgpu_ps {type} @shader({", ".join(self.parameters)}) "InitialPSInputAddr"="65535" {{'
        return "\n  ".join([head, *self.lines, f"ret {type} {result}\n}}\n"]), [dword.lanes for dword in dwords]

    def dword_of(self, value):
        value = self.as_integer(value)
        return (
            self.element(self.bitcast(value, "i32", 2), self.random.randrange(2))
            if value.bits == 64
            else self.resize(value, 32)
        )

    def count(self):
        return self.random.choice([1, 1, 1, 2, 3, 4])

    def binary(self, opcode, function, a, b, keep=True):
        return self.elementwise(f"{opcode} {a}, {b.text}", a.element, function, a, b, keep=keep)

    def with_constant(self, opcode, value, number):
        constant = self.constant(value.element, [number] * value.count)
        return self.binary(opcode, getattr(operator, f"__{opcode}__"), value, constant, keep=False)

    def integer(self):
        element, count = self.random.choice([*INTEGERS, "i1"]), self.count()
        a, b, bits = self.pick(element, count), self.pick(element, count), width(element)
        plain = {name: getattr(operator, f"__{name}__") for name in ("add", "sub", "mul", "and", "or", "xor")}
        shifts = {"shl": operator.lshift, "lshr": operator.rshift, "ashr": lambda x, n: signed(x, bits) >> n}
        divisions = {
            "udiv": operator.floordiv,
            "urem": operator.mod,
            "sdiv": lambda x, y: quotient(signed(x, bits), signed(y, bits)),
            "srem": lambda x, y: signed(x, bits) - signed(y, bits) * quotient(signed(x, bits), signed(y, bits)),
        }
        opcode = self.random.choice([*plain, *plain, *shifts, *shifts, *(divisions if 1 < bits < 64 else ())])
        if opcode in shifts:
            b = self.with_constant("and", b, bits - 1)
        elif opcode in divisions:  # neither 0 nor -1
            b = self.with_constant("and", self.with_constant("or", b, 2), (1 << bits) - 5)
        self.binary(opcode, (plain | shifts | divisions)[opcode], a, b)

    def bit_intrinsic(self):
        element = self.random.choice(["i8", "i16", "i32"])
        a, b, bits = self.pick(element), self.pick(element), width(element)
        arguments, name, function = self.random.choice([
            (f"{a}, {b}", "smin", lambda x, y: min(signed(x, bits), signed(y, bits))),
            (f"{a}, {b}", "umax", max),
            (f"{a}, i1 false", "abs", lambda x, _: abs(signed(x, bits))),
            (f"{a}", "ctpop", lambda x, _: x.bit_count()),
            (f"{a}, i1 false", "ctlz", lambda x, _: bits - x.bit_length()),
            (f"{a}, i1 false", "cttz", lambda x, _: (x & -x).bit_length() - 1 if x else bits),
            (f"{a}", "bitreverse", lambda x, _: int(f"{x:0{bits}b}"[::-1], 2)),
        ])  # fmt: skip
        self.elementwise(f"call {element} @llvm.{name}.{element}({arguments})", element, function, a, b)

    def floating(self):
        element, count = self.random.choice(["half", "float", "float", "double"]), self.count()
        a, b, c, bits = *(self.pick(element, count) for _ in range(3)), width(element)
        choices = [(f"f{name} {a}, {b.text}", getattr(operator, name), 2) for name in ("add", "sub", "mul")]
        if element != "double":
            calls = {"minnum": (extreme(min), 2), "floor": (rounded(math.floor), 1), "rint": (rounded(round), 1)}
            choices.append((f"fdiv {a}, {b.text}", divide, 2))
        else:
            calls = {"fma": (fused, 3)}
        for name, (function, arity) in calls.items():
            arguments = ", ".join(map(str, (a, b, c)[:arity]))
            choices.append((f"call {a.type} @llvm.{name}.f{bits}({arguments})", function, arity))
        text, function, arity = self.random.choice(choices)
        value = self.elementwise(
            text, element, lambda *xs: from_float(function(*(to_float(x, bits) for x in xs)), bits), *(a, b, c)[:arity]
        )
        if self.random.random() < 0.3:
            self.elementwise(f"fneg {value}", element, lambda x: x ^ 1 << bits - 1, value)

    def comparison(self):
        element, count = self.random.choice([*INTEGERS, *FLOATS]), self.count()
        a, b, bits = self.pick(element, count), self.pick(element, count), width(element)
        name, test = self.random.choice([*ORDERS.items(), ("eq", operator.eq), ("ne", operator.ne)])
        kind = self.random.choice("ou" if element in FLOATS else "su" if name in ORDERS else [""])

        def holds(x, y):
            if element not in FLOATS:
                return test(signed(x, bits), signed(y, bits)) if kind == "s" else test(x, y)
            x, y = to_float(x, bits), to_float(y, bits)
            return kind == "u" if math.isnan(x) or math.isnan(y) else test(x, y)

        self.elementwise(f"{'f' if element in FLOATS else 'i'}cmp {kind}{name} {a}, {b.text}", "i1", holds, a, b)
        element = self.random.choice([*INTEGERS, *FLOATS])
        condition, a, b = self.pick("i1", count), self.pick(element, count), self.pick(element, count)
        self.elementwise(f"select {condition}, {a}, {b}", element, lambda c, x, y: x if c else y, condition, a, b)

    def conversion(self):
        def convert(opcode, value, element, function):
            return self.elementwise(f"{opcode} {value} to {type_text(element, value.count)}", element, function, value)

        old, new = sorted(self.random.sample([1, 8, 16, 32, 64, 128], 2))
        convert("sext", self.pick(f"i{old}", self.count()), f"i{new}", lambda x: signed(x, old))
        convert("trunc", self.pick(f"i{new}"), f"i{old}", int)
        element = self.random.choice(list(FLOATS))
        bits = width(element)
        small = convert("sitofp", self.pick("i8"), element, lambda x: from_float(float(signed(x, 8)), bits))
        convert("fptosi", small, "i16", lambda x: to_float(x, bits))
        convert("uitofp", self.pick("i32"), element, lambda x: from_float(float(x), bits))
        convert("fptrunc", self.pick("float", self.count()), "half", lambda x: from_float(to_float(x), 16))
        convert("fpext", self.pick("half"), "double", lambda x: from_float(to_float(x, 16), 64))

    def rearrangement(self):
        element, count = self.random.choice(["i8", "i16", "half", "float", "i64"]), self.random.choice([2, 4])
        a, b = self.pick(element, count), self.pick(element, count)
        mask = self.random.choices(range(2 * count), k=4)
        lanes = [[(x + y)[n] for n in mask] for x, y in zip(a.lanes, b.lanes, strict=True)]
        shuffled = self.define(f"shufflevector {a}, {b}, {self.constant('i32', mask)}", element, lanes)
        other = self.random.choice([other for other in ("i8", "half", "i32") if width(other) * 4 >= width(element)])
        self.bitcast(shuffled, other, 4 * width(element) // width(other), keep=True)
        index = self.with_constant("and", self.pick("i32"), 3)
        lanes = [[vector[n]] for vector, (n,) in zip(shuffled.lanes, index.lanes, strict=True)]
        self.define(f"extractelement {shuffled}, {index}", element, lanes)

    def access(self):
        """A load or a store of any shape, at any alignment. Each lane has memory of its own."""
        number, space, base = self.random.choice(
            [(3, "local", self.local), (1, "global", self.pointer), (4, "global", self.table)]
        )
        element, count = self.random.choice(["i8", "i16", "half", "i32", "float", "i64"]), self.count()
        align, size = self.random.choice([1, 2, 4, 4, 8, 16]), count * width(element) // 8
        index = self.with_constant("and", self.pick("i32"), self.random.choice([0, 3]))
        offset, pointer = align * self.random.randrange(96 // align), f"ptr addrspace({number})"
        step = self.define(
            f"getelementptr [16 x i8], {pointer} {base.text}, {index}, i32 {offset}", "i64", [[0]] * LANES, False
        )
        places = [
            (space, start + 16 * n + offset, size) for (start,), (n,) in zip(base.lanes, index.lanes, strict=True)
        ]
        if number == 4 or self.random.random() < 0.5:
            lanes = [unpacked(self.world.read(*place), element, count) for place in places]
            self.define(f"load {type_text(element, count)}, {pointer} {step.text}, align {align}", element, lanes)
            return
        value = self.pick(element, count)
        self.lines.append(f"store {value}, {pointer} {step.text}, align {align}")
        for lane, place in enumerate(places):
            if self.live >> lane & 1:
                self.world.write(*place, value.packed(lane))

    def buffer_load(self):
        count, extra = self.random.choice([1, 2, 3, 4]), self.random.choice([0, 8, 1020, 4092, 5000])
        offset = self.with_constant("add", self.with_constant("and", self.pick("i32"), 0x3C), extra)
        lanes = [unpacked(self.world.read("global", 0x900000 + n, 4 * count), "i32", count) for (n,) in offset.lanes]
        name, rest = self.random.choice([("s", "i32 0"), ("raw", "i32 0, i32 0")])
        self.define(
            f"call {type_text('i32', count)} @llvm.amdgcn.{name}.buffer.load({self.buffer}, {offset}, {rest})",
            "i32",
            lanes,
        )

    def image_address(self, operation, dimensions):
        forms = operation.split("_")
        a16 = self.gpu.startswith(("gfx9", "gfx10")) and self.random.random() < 0.5
        g16 = self.random.random() < 0.5 if self.gpu.startswith("gfx10") else a16
        coordinate = ("i16" if a16 else "i32") if forms[0] == "load" else "half" if a16 else "float"
        types = [coordinate] * ("b" in forms) + ["float"] * ("c" in forms)
        types += ["half" if g16 else "float"] * (2 * dimensions * ("d" in forms))
        types += [coordinate] * (dimensions + ("l" in forms or "mip" in forms))
        # A constant level or bias of zero would select another operation.
        return [
            self.varying(type) if operation in ("load_mip", "sample_l", "sample_b") else self.pick(type)
            for type in types
        ]

    def varying(self, element):
        source = self.element(self.bitcast(self.pool[1], f"i{width(element)}", 32 // width(element)), 0)
        return self.bitcast(self.binary("xor", operator.xor, source, self.pick(source.element)), element, 1)

    def image(self):
        rng = self.random
        operation = rng.choice(["load", "load_mip", "sample", "sample_l", "sample_b", "sample_c", "sample_d"])
        image = rng.choice([*self.images.values(), self.varying_image])
        address = self.image_address(operation, image.lanes[0][0])
        dmask, tfe, element = (
            rng.randrange(1, 16),
            rng.random() < 0.4,
            rng.choice(["float", "float" if self.gpu == "tahiti" else "half"]),
        )
        channels, samples = [n for n in range(4) if dmask >> n & 1], operation.startswith("sample")
        addresses = [[value.lanes[lane][0] for value in address] for lane in range(LANES)]
        failed = [tfe and not self.world.is_resident(each) for each in addresses]
        lanes = []
        for lane in range(LANES):
            descriptors = image.lanes[lane] + self.sampler.lanes[lane] * samples
            neighbour = addresses[lane ^ 1] if operation in ("sample", "sample_b", "sample_c") else []
            texels = (
                self.world.texel(operation, descriptors, addresses[lane], neighbour, n, width(element))
                for n in channels
            )
            lanes.append([0 if failed[lane] else texel for texel in texels])
        type = type_text(element, len(channels))
        arguments = ", ".join(map(str, [f"i32 {dmask}", *address, image, *[self.sampler, "i1 0"] * samples]))
        callee = (
            f"@llvm.amdgcn.image.{operation.replace('_', '.')}.{image.lanes[0][0]}d({arguments}, i32 {int(tfe)}, i32 0)"
        )
        if not tfe:
            self.define(f"call {type} {callee}", element, lanes)
            return
        pair = self.define(f"call {{{type}, i32}} {callee}", element, lanes, keep=False).text
        self.define(f"extractvalue {{{type}, i32}} {pair}, 0", element, lanes)
        self.define(f"extractvalue {{{type}, i32}} {pair}, 1", "i32", [[flag] for flag in failed])
