"""Image instructions: how modifiers decide the widths of data and address."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from tdgen.backend.assembler.form import GpuForm, Layout
from tdgen.backend.assembler.gpu import Gpu, Row
from tdgen.base.wording import counted, one_of
from tdgen.runtime import Encoding, Instruction
from tdgen.runtime.asm.expressions import AsmError
from tdgen.runtime.asm.forms import Form

Values = Mapping[str, int]


class ImageRules:
    """`variant` is always a row of the table of variants, and `values` has the modifiers that this GPU has."""

    def __init__(self, gpu: Gpu) -> None:
        self._tables = gpu.tables
        self._features = gpu.features
        self._channels: int = max(row.Lanes for row in gpu.rows("ImageOperations"))
        self._paddings = gpu.rows("AddressPaddings")

    def check(self, variant: Row, values: Values) -> None:
        operation = self._tables.image_operation(variant.Operation)
        if operation.DMasks and values["dmask"] not in operation.DMasks:
            choices = one_of(map(hex, operation.DMasks))
            raise AsmError(f"dmask must be {choices} here, not {values['dmask']:#x}", operand="dmask")
        needed = self._data_dwords(operation, values)
        if variant.DataDwords not in (0, needed) and variant.DataDwords not in self._as_compiled(operation, values):
            subject = "a gather" if operation.Lanes else f"dmask {values['dmask']:#x}"
            message = f"{subject}{_with(values, 'd16', 'tfe')} needs {counted(needed, 'data register')}"
            raise AsmError(f"{message}, not {variant.DataDwords}", operand="vdata")
        if "dim" in values:
            self._check_address(operation, variant, values)

    def implied(self, variant: Row, values: Values) -> str | None:
        """The variant with the widths that the modifiers call for. Without `dim`, nothing tells the address's."""
        operation = self._tables.image_operation(variant.Operation)
        address = self._address_dwords(operation, values) if "dim" in values else variant.AddressDwords
        row = self._tables.image_variant(
            operation.Name, variant.Encoding, self._data_dwords(operation, values), address
        )
        return None if row is None else str(row.Instruction)

    def _check_address(self, operation: Row, variant: Row, values: Values) -> None:
        dim = self._tables.image_dim(values["dim"])
        if operation.MSAA and not dim.MSAA:
            raise AsmError(f"this needs a multisampled dim, not {dim.ShortText}", operand="dim")
        needed, given = self._address_dwords(operation, values), variant.AddressDwords
        if given == needed:
            return
        if "vaddr" in values and any(row.Least <= needed < given == row.Padded for row in self._paddings):
            return
        message = f"dim {dim.ShortText}{_with(values, 'a16')} needs {counted(needed, 'address register')}, not {given}"
        raise AsmError(message, operand="vaddr" if "vaddr" in values else "vaddr0")

    def _data_dwords(self, operation: Row, values: Values) -> int:
        return self._packed(_lanes(operation, values), values) + values["tfe"]

    def _as_compiled(self, operation: Row, values: Values) -> list[int]:
        """The widths that compilers print and llvm-mc refuses."""
        lanes, flag = _lanes(operation, values), values["tfe"] | values["lwe"]
        widths = [self._packed(lanes, values) + flag]
        if operation.Gather4 and "FeatureImageGather4D16Bug" in self._features:
            widths.append(lanes + flag)
        if operation.Store and not flag:  # A store passes its whole value, of which dmask may take only a part.
            unpacked = "FeatureImageStoreD16Bug" in self._features
            most = self._channels if unpacked else self._packed(self._channels, values)
            widths += range(widths[0], most + 1)
        return widths

    def _packed(self, lanes: int, values: Values) -> int:
        return _in_pairs(lanes) if values.get("d16") and "FeaturePackedD16" in self._features else lanes

    def _address_dwords(self, operation: Row, values: Values) -> int:
        dim = self._tables.image_dim(values["dim"])
        coordinates: int = (dim.Coordinates if operation.Coordinates else 0) + bool(operation.Level)
        gradients: int = dim.Gradients if operation.Gradients else 0
        if operation.G16:  # Those along x and those along y are packed apart.
            gradients = 2 * _in_pairs(gradients // 2)
        extras: int = operation.Offset + operation.Bias + operation.Compare
        return extras + gradients + (_in_pairs(coordinates) if values["a16"] else coordinates)


class ImageForm(GpuForm):
    """`variant` is its row in the table of variants, and `named` gives the form of another."""

    def __init__(
        self,
        instruction: Instruction,
        encoding: Encoding,
        mnemonic: str,
        layout: Layout,
        rules: ImageRules,
        variant: Row,
        named: Callable[[str], GpuForm],
    ) -> None:
        super().__init__(instruction, encoding, mnemonic, layout, lambda _, values: rules.check(variant, values))
        self.variant = variant
        self._rules, self._named = rules, named

    def decode(self, data: bytes, offset: int) -> tuple[Form, dict[str, int], int] | None:
        """As in llvm-mc, the variant that was decoded stands if the implied one needs more bytes or registers."""
        found = super().decode(data, offset)
        if found and (name := self._rules.implied(self.variant, found[1])):
            implied = self._named(name)
            with suppress(AsmError):
                if implied.size <= self.size and implied.text(found[1]):
                    return implied, found[1], found[2]
        return found


def _lanes(operation: Row, values: Values) -> int:
    return operation.Lanes or values["dmask"].bit_count() or 1


def _in_pairs(halves: int) -> int:
    return (halves + 1) // 2


def _with(values: Values, *flags: str) -> str:
    given = " and ".join(flag for flag in flags if values.get(flag))
    return f" with {given}" if given else ""
