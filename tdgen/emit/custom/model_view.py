"""The model as templates see it: the very rows that the generated modules hold, made when first asked for."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from tdgen import runtime
from tdgen.emit import rows
from tdgen.model.model import Model
from tdgen.model.tables import Member


class ModelView:
    def __init__(self, model: Model, *, infer: bool) -> None:
        self._model = model
        self._infer = infer

    def __repr__(self) -> str:
        return "<model>"

    @cached_property
    def features(self) -> dict[str, runtime.Feature]:
        return runtime.by_name(*self._features["features"])

    @cached_property
    def processors(self) -> dict[str, runtime.Processor]:
        return runtime.by_name(*self._features["processors"])

    @cached_property
    def predicates(self) -> dict[str, runtime.Predicate]:
        return runtime.by_name(*self._features["predicates"])

    @cached_property
    def hw_modes(self) -> dict[str, runtime.HwMode]:
        return runtime.by_name(*self._features["modes"])

    @cached_property
    def registers(self) -> dict[str, runtime.Register]:
        return runtime.by_name(*rows.register_rows(self._model.target))

    @cached_property
    def register_classes(self) -> dict[str, runtime.RegisterClass]:
        return runtime.by_name(*rows.class_rows(self._model.target))

    @cached_property
    def subreg_indices(self) -> dict[str, runtime.SubRegIndex]:
        return runtime.by_name(*rows.index_rows(self._model.target))

    @cached_property
    def operand_types(self) -> dict[str, runtime.OperandType]:
        return runtime.by_name(*rows.type_rows(self._model.target))

    @cached_property
    def instructions(self) -> dict[str, runtime.Instruction]:
        return runtime.by_name(*rows.instruction_rows(self._model, infer=self._infer))

    @cached_property
    def encodings(self) -> dict[str, list[runtime.Encoding]]:
        """Those of each instruction, the default first."""
        found: dict[str, list[runtime.Encoding]] = {name: [] for name in self._model.target.instructions}
        for encoding in sorted(self._model.encodings, key=lambda encoding: not encoding.is_default):
            found[encoding.name].append(rows.encoding_row(encoding))
        return found

    @cached_property
    def rules(self) -> list[runtime.Rule]:
        return [rule.row for rule in self._model.selection.table]

    @cached_property
    def enums(self) -> dict[str, dict[str, int]]:
        enums = self._model.enums.values()
        return {enum.name: {member.name: member.value for member in enum.members.values()} for enum in enums}

    @cached_property
    def tables(self) -> dict[str, list[dict[str, object]]]:
        return {
            name: [dict(zip(table.columns, map(_cell, row), strict=True)) for row in table.rows.values()]
            for name, table in self._model.tables.items()
        }

    @cached_property
    def _features(self) -> dict[str, Any]:
        return rows.feature_rows(self._model.target)


def _cell(cell: object) -> object:
    return cell.name if isinstance(cell, Member) else cell
