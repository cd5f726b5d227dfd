"""`tdgen query`. The answers are read off the few records of each test."""

import csv
import json

import pytest

RECORDS = r"""
class Unit<int n> { int Lanes = n; }
def Wide : Unit<8>; def Spare : Unit<1>; def Inner : Unit<2>;
class Box<Unit u> { Unit Held = u; }
class Op<int cost, bit load> {
  int Cost = cost; bit Load = load; Unit On = Wide; bits<4> B = cost; list<Box> Boxes = [];
}
def A10 : Op<3, 1>; def A9 : Op<1, 0> { let Boxes = [Box<Inner>]; } def B : Op<3, ?> { string Own = "x"; }
"""


@pytest.fixture
def query(tdgen, write):
    return lambda *arguments, text=RECORDS: tdgen("query", write("t.td", text), *arguments)


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["-c", "Op"], "A9 A10 B"),
        (["A*", "Wide"], "A9 A10 Wide"),
        (["A*", "-c", "Unit"], ""),
        (["-w", "!gt(Cost, 2)"], "A10 B"),
        (["-w", "!gt(Cost, 2)", "-w", "Load"], "A10"),
        (["-w", "B{1}"], "A10 B"),
        (["-w", '!eq(Own, "x")'], "B"),
        (["-c", "Op", "-w", "!not(!initialized(Load))"], "B"),
        (["-w", "!and(!eq(On, Wide), !eq(!size(NAME), 2))"], "A9"),
        (["-w", "!isa<Unit>(SELF)", "--used-by", "Op"], "Inner Wide"),
        (["-c", "Unit", "--unused-by", "Op"], "Spare"),
        (["-c", "Box"], "Box<Inner>"),
    ],
)
def test_choosing(query, arguments, names):
    result = query(*arguments)
    assert (result.status, result.out.split()) == (0, names.split())


def test_records_that_cannot_be_decided_are_counted(query):
    assert "left out 1 record where --where depends on a value that is unset: B" in query("-w", "Load").err


def test_records_where_it_fails_are_counted(query):
    result = query("-c", "Op", "-w", "!div(4, !sub(Cost, 1))")
    assert (result.out.split(), "has no answer for 1 record" in result.err) == (["A10", "B"], True)


def test_instructions_with_no_pattern(query, cpu):
    text = cpu + 'def OWN : Op<8, "", (ins GPR:$b)> { let Pattern = [(set GPR:$d, (mul GPR:$a, GPR:$b))]; }'
    unselected = 'def NONE : Op<9, "", (ins)>; def NULL : Op<9, "", (ins)>; def : Pat<(null_frag i32:$a), (NULL $a)>;'
    assert query("-c", "Op", "--no-pattern", text=text + unselected).out == "NONE\nNULL\n"


def test_fields_paths_and_expressions(query):
    lines = query("-c", "Op", "-f", "Load,O*,On.Lanes", "-f", "!add(Cost, 1)", "--format", "jsonl").out.splitlines()
    assert list(map(json.loads, lines))[1:] == [
        {"NAME": "A10", "Load": 1, "On": "Wide", "On.Lanes": 8, "!add(Cost, 1)": 4},
        {"NAME": "B", "Load": None, "On": "Wide", "Own": "x", "On.Lanes": 8, "!add(Cost, 1)": 4},
    ]


def test_a_table_and_counts(query):
    assert query("A*", "-f", "B,Boxes").out == "NAME  B       Boxes\nA9    0b0001  [Box<Inner>]\nA10   0b0011  []\n"
    assert query("-c", "Op", "--count").out == "3\n"
    assert query("Z*", "--count").out == "0\n"
    assert query("-c", "Op", "--count", "-f", "Cost").out == "COUNT  Cost\n2      3\n1      1\n"


def test_several_roots(tdgen, write):
    write("defs/a.td", "def X { int V = 1; }")
    write("defs/b.td", "class C; def X : C { int V = 2; }")
    assert tdgen("query", "defs", "-f", "V").out.split() == [
        "ROOT",
        "NAME",
        "V",
        '"a.td"',
        "X",
        "1",
        '"b.td"',
        "X",
        "2",
    ]
    assert tdgen("query", "defs", "-c", "C", "--count").out == "1\n"


@pytest.mark.parametrize(
    ("written", "cell"),
    [
        *((f'"{text}"', f"'{text}") for text in ("=A1", "+1", "-x", "@y", " =1", "007", "1e5", "1/2", "'q")),
        *((f'"{text}"', f"'{text}") for text in ("TRUE", "DEC8", "1-Mar", "$5", "#N/A", "3pm")),
        *((f'"{text}"', text) for text in ("DEC8r", "DEC", "$d", "#imm")),
        (r'"\t=1"', r"\t=1"),
        (r'"a\n=1,\"b\""', r'a\n=1,"b"'),
        ('"32-bit"', "32-bit"),
    ],
)
def test_a_cell_stays_text_in_a_spreadsheet(query, written, cell):
    text = f'def "=R" {{ string S = {written}; int N = -3; int Big = 0x1234567890abcdef; }}'
    rows = list(csv.reader(query("-f", "*", "--format", "csv", text=text).out.splitlines()))
    assert rows == [["NAME", "S", "N", "Big"], ["'=R", cell, "-3", "0x1234567890abcdef"]]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["-c", "Unti"], "did you mean 'Unit'"),
        (["Op"], "write --class Op"),
        (["-f", "Cots"], "did you mean 'Cost'"),
        (["-w", "!and(Cost, Laod)"], "did you mean 'Load'"),
        (["-w", "!eq(Cost,"], "--where:1:"),
        (["-w", "Cost == 4"], "operators come first"),
        (["-w", "Own"], "must give a bit or a number"),
        (["-c", "Op", "-w", "!div(Cost, 0)"], "for 'A9'"),
    ],
)
def test_mistakes(query, arguments, said):
    result = query(*arguments)
    assert (result.status, result.out, said in result.err) == (1, "", True)


def test_a_field_named_like_a_heading_keeps_its_column(query):
    said = query("-f", "COUNT", "--count", "--format", "jsonl", text="def A { int COUNT = 7; }")
    assert json.loads(said.out) == {"!COUNT": 1, "COUNT": 7}


def test_a_field_of_an_unset_record_is_unset(query):
    said = query("A", "-f", "u.N", "--format", "jsonl", text="class U { int N = 1; } def A { U u = ?; }")
    assert json.loads(said.out) == {"NAME": "A", "u.N": None}
