"""Searchable tables and instruction mappings, through their generated functions."""

import copy
import re

import pytest

TABLE = """
class Kind<int n> { bits<8> Number = n; }
def Zebra : Kind<1>;
def Ant : Kind<9>;
def Twin : Kind<9>;
def Kinds : GenericEnum { let FilterClass = "Kind"; let ValueField = "Number"; }
def Order : GenericEnum { let FilterClass = "Kind"; }
class Row<string name, Kind kind, int size, bit shown = true> {
  string Name = name; Kind K = kind; bits<8> Size = size; bit Shown = shown;
}
def : Row<"b", Ant, 2>;
def : Row<"A_", Twin, 2>;
def : Row<"A", Zebra, 2>;
def : Row<"A!", Zebra, 2>;
def : Row<"z", Zebra, 1>;
def : Row<"hidden", Ant, 0, false>;
def Rows : GenericTable {
  let FilterClass = "Row";
  let FilterClassField = "Shown";
  let Fields = ["Name", "K", "Size", "Shown"];
  string TypeOf_K = "Kinds";
  let PrimaryKey = ["Size"];
  let PrimaryKeyName = "bySize";
  let PrimaryKeyReturnRange = true;
}
def byName : SearchIndex { let Table = Rows; let Key = ["Name"]; }
def byKind : SearchIndex { let Table = Rows; let Key = ["K", "Size"]; }
"""
ORDER = ["z", "A!", "A", "A_", "b"]  # As llvm-tblgen sorts them, which the test below checks.

OLDER = """
class Reg<string name, bits<4> number> : SearchableTable {
  let SearchableFields = ["Name", "Number"];
  let EnumValueField = "Number";
  string Name = name;
  bits<4> Number = number;
}
class Special<string name> : Reg<name, 9> { bit NotAColumn = true; }
def : Reg<"sp", 2>;
def : Special<"pc">;
"""

MAPPING = """
class I<string base, int width> : Instruction {
  let OutOperandList = (outs); let InOperandList = (ins); string Base = base; int Width = width;
}
def ADD8 : I<"add", 8>;  def ADD16 : I<"add", 16>;  def ADD32 : I<"add", 32>;
def SUB8 : I<"sub", 8>;  def SUB32 : I<"sub", 32>;  def NEG8 : I<"neg", 8>;
class Widths<list<list<string>> columns> : InstrMapping {
  let FilterClass = "I"; let RowFields = ["Base"]; let ColFields = ["Width"]; let KeyCol = ["8"];
  let ValueCols = columns;
}
def wider : Widths<[["16"], ["32"]]>;
def widest : Widths<[["32"]]>;
"""


def test_rows_and_lookups(package_of):
    tables = package_of(TABLE).tables
    assert [row.Name for row in tables.TABLES["Rows"]] == ORDER
    assert tables.byName("a_") == ("A_", tables.Kinds.Twin, 2, True)
    assert tables.byName(Name="A_").K.name == "Twin"
    assert tables.byName("hidden") is None
    assert tables.byKind("Zebra", 1) is tables.byKind(tables.Kinds.Zebra, Size=1) is tables.Rows[0]
    assert [len(tables.bySize(size)) for size in range(3)] == [0, 1, 4]
    with pytest.raises(TypeError, match=r"the key is \(K, Size\)"):
        tables.byKind("Zebra")


@pytest.mark.slow
def test_order_agrees_with_llvm(with_llvm):
    package, cpp = with_llvm(
        TABLE + "def Info : InstrInfo; def T : Target { let InstructionSet = Info; }", "searchable-tables"
    )
    assert re.findall(r'\{ "(.*)", \w+, 0x', cpp) == [row.Name for row in package.tables.Rows] == ORDER


def test_the_older_searchable_table(package_of):
    tables = package_of(OLDER).tables
    assert tables.TABLES == {"RegsList": (("pc", 9), ("sp", 2))}
    assert tables.lookupRegByName("SP") is tables.lookupRegByNumber(2) is tables.RegsList[1]
    assert (tables.RegValues.sp, tables.RegValues.pc) == (2, 9)
    assert not package_of(OLDER.replace('EnumValueField = "Number"', "EnumNameField = ?")).tables.ENUMS


def test_enums(package_of):
    enums = package_of(TABLE).tables.ENUMS
    assert [(member.name, member.value) for member in enums["Order"]] == [("Ant", 0), ("Twin", 1), ("Zebra", 2)]
    assert enums["Kinds"]["Twin"] == 9
    assert enums["Kinds"](1).name == "Zebra"
    assert copy.deepcopy(enums["Kinds"]).Twin.name == "Twin"


def test_cells_that_llvm_has_no_spelling_for(package_of):
    tables = package_of(
        """
        def op;
        class Row { int I = -5; list<int> L = [1]; dag D = (op 1:$x); bits<2> B = {1, ?}; }
        def OnlyRow : Row;
        class Never { int X; }
        def Rows : GenericTable { let FilterClass = "Row"; let Fields = ["I", "L", "D", "B"]; }
        def Empty : GenericTable { let FilterClass = "Never"; let Fields = ["X"]; }
        """,
        include="tdgen/tables.td",
    ).tables
    assert tables.TABLES == {"Rows": ((-5, (1,), "(op 1:$x)", None),), "Empty": ()}


def test_mappings(package_of):
    tables = package_of(MAPPING).tables
    assert [tables.widest(name) for name in ("ADD8", "SUB8", "NEG8", "ADD16")] == ["ADD32", "SUB32", None, None]
    assert [tables.wider("ADD8", "16"), tables.wider("SUB8", 16), tables.wider("SUB8", 32)] == ["ADD16", None, "SUB32"]
    with pytest.raises(ValueError, match="choose one of the columns"):
        tables.wider("ADD8")


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (TABLE, 'FilterClass = "Row"', 'FilterClass = "Roww"', "did you mean 'Row'?"),
        (TABLE, '["Name", "K",', '["Nme", "K",', "did you mean 'Name'?"),
        (TABLE, '["Name", "K",', '["Name", "Name", "K",', "lists a field twice"),
        (TABLE, 'Key = ["Name"]', 'Key = ["Nam"]', "not among the table's fields"),
        (TABLE, 'Key = ["Name"]', "Key = []", "has no key"),
        (TABLE, '_K = "Kinds"', '_K = "Kind"', "did you mean 'Kinds'?"),
        (TABLE, 'Row<"z"', "Row<?", "is not set, but a table lists it"),
        (TABLE, 'let PrimaryKeyName = "bySize";', "", "'PrimaryKeyName' of 'Rows' is not set"),
        (OLDER, '"Name", "Number"]', '"Nme"]', "did you mean 'Name'?"),
        (MAPPING, 'I<"sub", 32>', 'I<"add", 32>', "finds 2 relatives of 'ADD8'"),
        (MAPPING, '["Base"]', '["Bass"]', "did you mean 'Base'?"),
        (MAPPING, 'KeyCol = ["8"]', "KeyCol = []", "one string for each of ColFields"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes(errors_of, text, old, new, message):
    assert message in errors_of(text.replace(old, new))
