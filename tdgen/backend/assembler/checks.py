"""The rules that concern more than one operand of an instruction."""

from __future__ import annotations

from collections.abc import Mapping

from tdgen.backend.assembler.errors import InvalidError
from tdgen.backend.assembler.form import Form
from tdgen.backend.assembler.gpu import Gpu
from tdgen.backend.assembler.images import ImageRules
from tdgen.backend.assembler.notations.sources import LITERAL_SHIFT, Literal, Register


class Checks:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._images = ImageRules(gpu)
        self._vector_unit = gpu.tables.Unit.VALU
        self._named = {row.AsmName.upper(): row.Encoding for row in gpu.rows("NamedRegisters")}
        self._constant = [self._named[name] for name in ["NULL"] if name in self._named]
        self._implied = {"VCC": (self._named["VCC"], gpu.wave.MaskDwords), "M0": (self._named["M0"], 1)}

    def check(self, form: Form, values: Mapping[str, int]) -> None:
        if form.variant:
            self._images.check(form.variant, values)
        elif form.sources:
            self._check_literals(form, values)
            if form.instruction.ts_flags == self._vector_unit:
                self._check_constant_bus(form, values)

    def _check_literals(self, form: Form, values: Mapping[str, int]) -> None:
        names = [name for name, _ in form.literals(values)]
        if names and form.encoding.size > self._gpu.word_size and not self._gpu.generation.LiteralInVOP3:
            raise InvalidError(f"on {self._gpu.name}, only a short encoding can have a literal", operand=names[0])
        for name in names[1:]:
            if values[name] >> LITERAL_SHIFT != values[names[0]] >> LITERAL_SHIFT:
                raise InvalidError("an instruction has room for one literal only", operand=name)

    def _check_constant_bus(self, form: Form, values: Mapping[str, int]) -> None:
        limit, rule = self._gpu.bus_limit(form.name), self._gpu.bus_rules.get(form.name)
        free = {*self._constant, *(self._named[name] for name in (rule.Free if rule else ()))}
        read: set[object] = {self._implied[name] for name in form.instruction.uses if name in self._implied}
        read |= {(slot.name, 1) for slot in form.slots if isinstance(slot.notation, Literal)}
        for slot in form.sources:
            notation, value = slot.notation.source(values[slot.name])
            if isinstance(notation, Register) and notation.is_scalar(value) and value not in free:
                read.add((value, notation.width))
            if len(read) > limit:
                message = f"too many scalar registers and literals: on {self._gpu.name} this can read {limit}"
                raise InvalidError(message, operand=slot.name)
