"""A shader under construction, in which each value knows its own bits in each lane."""

import random
from typing import NamedTuple

from .numbers import from_float, to_float
from .world import LANES, World

FLOATS = {"half": 16, "float": 32, "double": 64}


def width(element):
    return FLOATS.get(element) or int(element[1:])


def type_text(element, count):
    return f"<{count} x {element}>" if count > 1 else element


class Value(NamedTuple):
    text: str
    element: str
    lanes: list  # for each lane, the bits of each element

    @property
    def count(self):
        return len(self.lanes[0])

    @property
    def type(self):
        return type_text(self.element, self.count)

    @property
    def bits(self):
        return width(self.element)

    def packed(self, lane):
        return sum(element << self.bits * n for n, element in enumerate(self.lanes[lane]))

    def __str__(self):
        return f"{self.type} {self.text}"


def unpacked(number, element, count):
    return [(number >> width(element) * n) % (1 << width(element)) for n in range(count)]


class Shader:
    def __init__(self, seed, gpu):
        self.random, self.gpu, self.world = random.Random(seed), gpu, World()
        self.parameters, self.scalars, self.vectors = [], [], []
        self.lines, self.pool = [], []
        self.live = self.random.choice([0b1111, 0b0111, 0b1010, 0b0001])

    def argument(self, element, lanes, inreg=False, type=None):
        value = Value(f"%a{len(self.parameters)}", element, lanes)
        self.parameters.append(f"{type or value.type}{' inreg' * inreg} {value.text}")
        dwords = [unpacked(value.packed(lane), "i32", value.count * value.bits // 32) for lane in range(LANES)]
        if inreg:
            self.scalars += dwords[0]
        else:
            self.vectors += zip(*dwords, strict=True)
        return value

    def noise(self, element):
        bits = width(element)
        if element in FLOATS:
            number = self.random.choice([0.0, 1.0, -0.5, 4.0, *(self.random.uniform(-300, 300) for _ in range(6))])
            return from_float(number, bits)
        choices = [0, 1, -1, 64, 1 << bits - 1, self.random.randrange(100), self.random.getrandbits(bits)]
        return self.random.choice(choices + choices[-1:] * 3) % (1 << bits)

    def constant(self, element, numbers):
        if element in FLOATS:
            texts = [f"0x{from_float(to_float(number, width(element)), 64):016X}" for number in numbers]
        else:
            texts = [str(number) for number in numbers]
        text = texts[0] if len(texts) == 1 else f"<{', '.join(f'{element} {text}' for text in texts)}>"
        return Value(text, element, [list(numbers)] * LANES)

    def define(self, text, element, lanes, keep=True):
        modulus = 1 << width(element)
        value = Value(f"%v{len(self.lines)}", element, [[int(bits) % modulus for bits in lane] for lane in lanes])
        self.lines.append(f"{value.text} = {text}")
        if keep:
            self.pool.append(value)
        return value

    def elementwise(self, text, element, function, *operands, keep=True):
        lanes = [list(map(function, *(operand.lanes[lane] for operand in operands))) for lane in range(LANES)]
        return self.define(text, element, lanes, keep)

    def pick(self, element, count=1):
        """A recent value of a type, one cut out of some other value, or a constant."""
        roll = self.random.random()
        matching = [value for value in self.pool if (value.element, value.count) == (element, count)]
        if roll < 0.15:
            return self.constant(element, [self.noise(element) for _ in range(count)])
        if matching and roll < 0.85:
            return self.random.choice(matching[-6:])
        if count > 1:
            vector = self.constant(element, [0] * count)
            for index in range(count):
                part = self.pick(element)
                lanes = [
                    [*old[:index], *new, *old[index + 1 :]] for old, new in zip(vector.lanes, part.lanes, strict=True)
                ]
                vector = self.define(f"insertelement {vector}, {part}, i32 {index}", element, lanes, index == count - 1)
            return vector
        return self.bitcast(self.resize(self.as_integer(self.random.choice(self.pool)), width(element)), element, 1)

    def bitcast(self, value, element, count, keep=False):
        lanes = [unpacked(value.packed(lane), element, count) for lane in range(LANES)]
        return self.define(f"bitcast {value} to {type_text(element, count)}", element, lanes, keep)

    def element(self, value, index):
        if value.count == 1:
            return value
        lanes = [[lane[index]] for lane in value.lanes]
        return self.define(f"extractelement {value}, i32 {index}", value.element, lanes, keep=False)

    def as_integer(self, value):
        return self.bitcast(self.element(value, self.random.randrange(value.count)), f"i{value.bits}", 1)

    def resize(self, value, bits):
        if value.bits == bits:
            return value
        text = f"{'zext' if bits > value.bits else 'trunc'} {value} to i{bits}"
        return self.define(text, f"i{bits}", value.lanes, keep=False)
