"""The limits on the literals and scalar registers that one instruction reads."""

from __future__ import annotations

from tdgen.backend.assembler.form import GpuForm, Values
from tdgen.backend.assembler.gpu import Gpu
from tdgen.backend.assembler.notations.sources import LITERAL_SHIFT, Literal
from tdgen.runtime.asm.expressions import AsmError


class Checks:
    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._registers = gpu.package.registers.REGISTERS
        self._free = {row.Register: row.OnlyImplied for row in gpu.rows("FreeReads")}

    def check(self, form: GpuForm, values: Values) -> None:
        if form.sources:
            self._check_literals(form, values)
            if form.instruction.ts_flags == self._gpu.tables.Unit.VALU:
                self._check_constant_bus(form, values)

    def _check_literals(self, form: GpuForm, values: Values) -> None:
        names = [name for name, _ in form.literals(values)]
        if names and form.size > self._gpu.word_size and not self._gpu.generation.LiteralInVOP3:
            raise AsmError(f"on {self._gpu.name}, only a short encoding can have a literal", names[0])
        for name in names[1:]:
            if values[name] >> LITERAL_SHIFT != values[names[0]] >> LITERAL_SHIFT:
                raise AsmError("an instruction has room for one literal only", name)

    def _check_constant_bus(self, form: GpuForm, values: Values) -> None:
        gpu = self._gpu
        limit, rule = gpu.bus_limit(form.name), gpu.bus_rules.get(form.name)
        free = {self._registers[name].encoding for name, only_implied in self._free.items() if not only_implied}
        implied = [self._registers[name] for name in form.instruction.uses if name not in self._free]
        read: set[object] = {(each.encoding, gpu.wave.MaskDwords if each.sub_registers else 1) for each in implied}
        read |= {place.name for place in form.places if isinstance(place.notation, Literal)}
        for place, source in form.sources:
            value = place.notation.source(values[place.name])[1]
            if rule and place is form.sources[-1][0]:
                free |= {self._registers[name].encoding for name in rule.Free}
            if source.is_scalar(value) and value not in free:
                read.add((value, source.width))
            if len(read) > limit:
                message = f"too many scalar registers and literals: on {gpu.name} this can read {limit}"
                raise AsmError(message, place.name)
