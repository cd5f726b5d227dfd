"""Text from a `.td` file stays text in generated Python, and its names become usable ones."""

import ast
import random

import pytest

from tdgen.emit.literals import comment, literal

AWKWARD = [
    '"',
    "'",
    "\\",
    "\n",
    "\r",
    "\t",
    "\0",
    "\x7f",
    "{{",
    "%}",
    "#",
    '"""',
    "é",
    "\u2028",
    "\u202e",
    "😀",
    "\\N{X}",
]


def test_any_string_comes_back_and_stays_in_its_comment():
    seeded = random.Random(0)
    for _ in range(500):
        text = "".join(seeded.choices(AWKWARD, k=4))
        assert ast.literal_eval(literal(text)) == text
        assert literal(text).isascii()
        assert comment(text).isascii()
        assert comment(text).isprintable()


@pytest.mark.parametrize("value", [(), (1,), (True, None, -1.5), {"a": ("b",)}, [], frozenset("ab"), float("-inf")])
def test_other_values_come_back(value):
    assert eval(literal(value)) == value


def test_awkward_text_and_names_in_a_package(package_of):
    package = package_of(r'''
        defvar text = "\"\"\" ' \\ \n {{ 7 * 7 }} é\t";
        def "a\"b\n" : Register<text>;
        def "import" : RegisterClass<"T", [i32], 32, (add !cast<Register>("a\"b\n"))>;
        def "Ünï code" : Instruction {
          let OutOperandList = (outs import:$class);
          let InOperandList = (ins);
          let AsmString = [{
"""; raise SystemExit #\}];
          bits<4> Inst = 1;
        }
        class Kind;
        foreach name = ["None", "mro", "_x_", "__class__", "a b"] in def name : Kind;
        def TABLES : GenericEnum { let FilterClass = "Kind"; }
        class Row<Kind kind> { Kind from = kind; int from_ = 1; int _hidden = 2; int 4x = 3; string count = text; }
        foreach kind = !instances<Kind>() in def : Row<kind>;
        def tuple : GenericTable {
          let FilterClass = "Row";
          let CppTypeName = "ns::Row";
          let Fields = ["from", "from_", "_hidden", "4x", "count"];
          string TypeOf_from = "TABLES";
          let PrimaryKey = ["from"];
          let PrimaryKeyName = "lambda";
        }
    ''')
    text = '""" \' \\ \n {{ 7 * 7 }} é\t'
    assert package.registers.REGISTERS['a"b\n'].asm_name == text
    instruction = package.instructions.INSTRUCTIONS["Ünï code"]
    assert (instruction.asm, instruction.operands[0][:2]) == ('\n"""; raise SystemExit #\\', ("class", "import"))
    assert package.encodings.ENCODINGS["Ünï code"].value == 1
    rows = package.tables.TABLES["tuple"]
    assert [row.from__.name for row in rows] == ["None", "__class__", "_x_", "a b", "mro"]
    assert (rows[0].from_, rows[0].n_hidden, rows[0].n4x, rows[0].count) == (1, 2, 3, text)
    assert package.tables.lambda_("a b") is rows[3]
