"""Questions about image operations and their variants, answered from the generated tables."""

from __future__ import annotations

from tdgen.backend.machine import Form, Instruction
from tdgen.backend.target import Row, Target

_PREFIX = "llvm.amdgcn.image."


class Images:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._tables = target.package.tables
        limits = (row.Addresses for row in target.table("NSALimits") if target.holds(row.Requires))
        self.most_separate_addresses: int = max(limits, default=0)

    def intrinsic(self, name: str) -> tuple[Row, Row] | None:
        """The operation and the dimension that an intrinsic's name spells, once its types are taken off."""
        operation, _, dimension = name.removeprefix(_PREFIX).removesuffix(".nortn").rpartition(".")
        if not name.startswith(_PREFIX):
            return None
        rows = self._tables.image_operation_by_intrinsic(operation), self._tables.image_dim_by_intrinsic(dimension)
        return rows if all(rows) else None

    def operation(self, name: str) -> Row:
        return self._tables.image_operation(name)

    def dimension(self, encoding: int) -> Row:
        return self._tables.image_dim(encoding)

    def operation_of(self, form: Form) -> Row:
        return self.operation(self._tables.image_variant_of(form.name).Operation)

    def variant(self, operation: str, encoding: str, data: int, address: int) -> Form | None:
        """None if there is no such variant, or this GPU lacks it."""
        row = self._tables.image_variant(operation, encoding, data, address)
        if row is None:
            return None
        predicates = self._target.package.instructions.INSTRUCTIONS[row.Instruction].predicates
        return self._target.form(row.Instruction) if all(map(self._target.holds, predicates)) else None

    def with_data_width(self, form: Form, data: int) -> Form | None:
        row = self._tables.image_variant_of(form.name)
        return self.variant(row.Operation, row.Encoding, data, row.AddressDwords)

    def data_dwords(self, operation: Row, dmask: int, d16: bool) -> int:
        """The dwords of data that the hardware reads or writes. The error flag follows them."""
        lanes: int = operation.Lanes or dmask.bit_count()
        return (lanes + 1) // 2 if d16 and self._target.has("packed-d16-vmem") else lanes

    def data_dwords_of(self, instruction: Instruction) -> int:
        operation = self.operation_of(instruction.form)
        return self.data_dwords(operation, instruction.number("dmask"), bool(instruction.number("d16")))


def has_flag(instruction: Instruction) -> bool:
    return bool(instruction.number("tfe") or instruction.number("lwe"))


def address_counts(operation: Row, dimension: Row) -> dict[str, int]:
    """The parts of an address in order, and how many values each has."""
    return {
        "offset": operation.Offset,
        "bias": operation.Bias,
        "compare": operation.Compare,
        "gradients": dimension.Gradients * operation.Gradients,
        "coordinates": dimension.Coordinates * operation.Coordinates,
        "level": bool(operation.Level),
    }
