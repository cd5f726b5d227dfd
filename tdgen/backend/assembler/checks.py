"""The rules that concern more than one operand of an instruction."""

from __future__ import annotations

from collections.abc import Mapping

from tdgen.backend.assembler.errors import InvalidError
from tdgen.backend.assembler.form import Form
from tdgen.backend.assembler.gpu import Gpu
from tdgen.backend.assembler.images import ImageRules
from tdgen.backend.assembler.sources import LITERAL_SHIFT


class Checks:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._images = ImageRules(gpu)
        self._vector_unit = gpu.tables.Unit.VALU
        self._condition = next(row for row in gpu.rows("NamedRegisters") if row.AsmName == gpu.wave.Condition)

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
        limit = self._gpu.generation.ConstantBusLimit
        reads_condition = self._condition.AsmName in form.operands and not form.instruction.defs
        read = {(self._condition.Encoding, self._gpu.wave.MaskDwords)} if reads_condition else set()
        for name, notation in form.sources:
            if notation.is_scalar(values[name]):
                read.add((values[name], notation.width))
            if len(read) > limit:
                message = f"too many scalar registers and literals: on {self._gpu.name} this can read {limit}"
                raise InvalidError(message, operand=name)
