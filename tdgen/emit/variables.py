"""The variables of the built-in templates that write rows in groups.

Users' copies of the templates of format 1 get theirs too: whole rows, and so empty lists of the parts that rows name.
"""

from __future__ import annotations

from tdgen.emit import grouping, rows
from tdgen.model.formats import Formats
from tdgen.model.model import Model


def register_variables(model: Model) -> dict[str, object]:
    target = model.target
    registers = rows.register_rows(target)
    alone, tuples = grouping.register_groups(registers)
    return {
        "indices": rows.index_rows(target),
        "alone": alone,
        "groups": tuples,
        "classes": [(row._replace(members=()), row.members) for row in rows.class_rows(target)],
        "mode_classes": target.mode_classes,
        "registers": registers,
        "index_lists": [],
    }


def instruction_variables(model: Model, *, infer: bool) -> dict[str, object]:
    instructions = rows.instruction_rows(model, infer=infer)
    released = {"instructions": instructions, "operands": [], "operand_lists": [], "texts": []}
    return {
        "operand_types": rows.type_rows(model.target),
        "groups": grouping.instruction_groups(instructions),
        **released,
    }


def encoding_variables(model: Model) -> dict[str, object]:
    formats, every = Formats(model.records), [(rows.encoding_row(each), each) for each in model.encodings]
    return {
        "groups": grouping.encoding_groups([(row, formats.of(each.record)) for row, each in every]),
        "encodings": [row for row, each in every if each.is_default],
        "alternatives": [(row,) for row, each in every if not each.is_default],
        "field_lists": [],
        "layouts": [],
    }


def selection_variables(model: Model) -> dict[str, object]:
    rules = [(rule.written, rule.row) for rule in model.selection.table]
    return {"selection": model.selection, "groups": grouping.rule_groups(rules)}
