"""Seeded lines of assembly for every instruction in defs/gcn, for the tests of the assembler."""

import random
from functools import cache
from itertools import product

from tdgen.backend import assemble
from tdgen.backend.assembler.forms import Forms
from tdgen.backend.assembler.gpu import Gpu
from tdgen.backend.assembler.images import ImageForm, ImageRules
from tdgen.backend.assembler.notations.counters import Counters
from tdgen.backend.assembler.notations.sources import LITERAL_SHIFT
from tdgen.backend.assembler.notations.swizzles import Swizzle
from tdgen.runtime.asm.expressions import AsmError

GPUS = ["tahiti", "tonga", "gfx810", "gfx900", "gfx1010", "gfx1030"]
_WIDTH_MODIFIERS = ("dmask", "tfe", "d16", "dim", "a16")


@cache
def samples(gpu, seed=0):
    """`{instruction: line}`. It leaves out an image variant whose widths no modifiers call for on this GPU."""
    sampler = _Sampler(gpu, seed)
    lines = {name: sampler.line(name) for name in sampler.gpu.instructions if sampler.gpu.has(name)}
    return {name: line for name, line in lines.items() if line}


@cache
def assembled(gpu):
    """What each of the samples assembles to."""
    return dict(zip(samples(gpu), assemble("\n".join(samples(gpu).values()), gpu).instructions, strict=True))


class _Sampler:
    def __init__(self, gpu, seed):
        self.gpu = Gpu(None, gpu)
        self.forms = Forms(self.gpu)
        self.images = ImageRules(self.gpu)
        self.seed = f"{gpu} {seed}"
        self.width_settings = {}

    def line(self, name):
        self.draw = random.Random(f"{self.seed} {name}")  # So a new instruction changes no other's line.
        form = self.forms.named(name)
        settings = self.settings_for(form) if isinstance(form, ImageForm) else [{}]
        for _ in range(1000 if settings else 0):
            values = {each.name: self.value(each.notation) for each in form.places} | self.draw.choice(settings)
            try:
                return form.text(form.assemble(values)[0].values)
            except AsmError:
                continue
        assert isinstance(form, ImageForm), f"no valid operands for {name}"
        return None

    def value(self, notation):
        if isinstance(notation, Counters):  # Bits outside the counters print differently in llvm-mc.
            return self.draw.randint(0, notation.mask) & notation.pack({})
        if isinstance(notation, Swizzle):  # Not every macro stands for the bits that it was printed from.
            return notation.bits(notation.text(self.draw.randint(1, notation.mask)).strip())
        while True:
            value = self.draw.randint(0, notation.mask) & notation.mask
            source = notation.source(value)[0]
            if source.syntax.Literal and (self.draw.random() < 0.1 or value & source.mask == source.literal.Encoding):
                literal = source.literal.Encoding | self.draw.randint(0x100, 0x3000) << LITERAL_SHIFT
                value = value & ~source.mask | literal
            try:
                text = notation.text(value).strip()
                if "." in text and source.syntax.FloatBits > source.syntax.ConstantBits:
                    continue  # llvm-mc disassembles it as a literal.
                return notation.bits(text) if text else value
            except AsmError:
                continue

    def settings_for(self, form):
        """The values of the modifiers that call for this variant's widths."""
        variant = form.variant
        key = (variant.Operation, variant.Encoding)
        if key not in self.width_settings:
            self.width_settings[key] = self.settings_by_widths(form)
        address = variant.AddressDwords if "dim" in form.defaults else None
        return self.width_settings[key].get((variant.DataDwords or 1, address), [])

    def settings_by_widths(self, form):
        operation = self.gpu.tables.image_operation(form.variant.Operation)
        choices = {
            "dmask": operation.DMasks or [0x0, 0x4, 0x9, 0xD, 0xF],
            "dim": [dim.Encoding for dim in self.gpu.rows("ImageDimensions") if dim.MSAA == operation.MSAA],
        }
        names = [name for name in _WIDTH_MODIFIERS if name in form.defaults]
        found = {}
        for chosen in product(*(choices.get(name, [0, 1]) for name in names)):
            values = dict(zip(names, chosen, strict=True))
            if implied := self.images.implied(form.variant, values):
                row = self.gpu.tables.image_variant_of(implied)
                found.setdefault((row.DataDwords, row.AddressDwords if "dim" in values else None), []).append(values)
        return found
