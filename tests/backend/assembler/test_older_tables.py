"""Tables that were made before the assembler's later columns and tables were added."""

from collections import namedtuple
from types import SimpleNamespace

from tdgen.generated import gcn

from tdgen.backend import assemble, disassemble

COLUMNS = "Name Notation Keyword Default Required Signed Dwords Vector Scalar Inline Literal Barred ConstantBits Float"
LATER_TABLES = {"Choices", "Arguments", "BusRules", "FreeReads", "Lengths"}
OlderSyntax = namedtuple("OlderSyntax", COLUMNS)


def older_package():
    def operand_syntax(name):
        return OlderSyntax(*(getattr(gcn.tables.operand_syntax(name), column) for column in OlderSyntax._fields))

    rows = {name: rows for name, rows in gcn.tables.TABLES.items() if name not in LATER_TABLES}
    tables = SimpleNamespace(**vars(gcn.tables) | {"TABLES": rows, "operand_syntax": operand_syntax})
    modules = {name: getattr(gcn, name) for name in ("features", "registers", "instructions", "encodings")}
    return SimpleNamespace(**modules, tables=tables, __name__="older", __all__=[*modules, "tables"])


def test_they_still_assemble_and_disassemble():
    lines = ["ds_read_b32 v1, v2 offset:16", "v_add_f32_e32 v0, s1, v2"]
    data = bytes.fromhex("10006cd802000001 01040002")  # As llvm-mc has it.
    assert assemble("\n".join(lines), "gfx900", package=older_package()).data == data
    assert [each.text for each in disassemble(data, "gfx900", package=older_package()).instructions] == lines
