"""`tdgen diff --fail-on breaking`: what is in each category, what is in none, and how a project allows one."""

import re
from pathlib import Path

import pytest

from tdgen.review.diff.effects import CATEGORIES

MORE = """def Mul : SubtargetFeature<"mul", "HasMul", "true", "">;
def Div : SubtargetFeature<"div", "HasDiv", "true", "", [Mul]>;
def HasMul : Predicate<"mul">, AssemblerPredicate<(all_of Mul)>;
def Quick : Predicate<"quick">;
def : ProcessorModel<"big", NoSchedModel, [Div]>;
def SP : Register<"sp"> { let HWEncoding = 9; let DwarfNumbers = [9]; }
def Special : RegisterClass<"T", [i32], 32, (add SP, R0)>;
def MUL : Op<8, "mul", (ins GPR:$b)>, Requires<[HasMul]>;
def NOP : Op<9, "nop", (ins GPR:$b)>;
def : AsmMacro<"dec $r", ["ADD_i $r, $r, 255"]>;
def Mode : Operand<i32>, AsmSyntax { let Names = ["up", "down"]; let Shift = 0; }
def SET : Op<12, "set", (ins Mode:$b)>;
def : AsmDialect { let Comments = [";"]; }
def : InstAlias<"inc $r", (ADD_i GPR:$r, GPR:$r, 1)>;
def : MnemonicAlias<"plus", "add">;
def : CompressPat<(ADD_i GPR:$r, GPR:$s, 0), (MUL GPR:$r, GPR:$s, R0)>;
class Cost<int id, int n> { int Id = id; int Cycles = n; }
def Costs : GenericTable { let FilterClass = "Cost"; let Fields = ["Id", "Cycles"]; }
def costById : SearchIndex { let Table = Costs; let Key = ["Id"]; }
def Also : AdditionalEncoding<MUL> { bits<16> Inst = 0xfff0; }
def Fuse : SubtargetFeature<"fuse", "", "", "">;
def : ProcessorModel<"tuned", NoSchedModel, [], [Fuse]>;
def Place : Operand<i32> { let MIOperandInfo = (ops GPR:$base); }
def GO : Op<13, "go", (ins Place:$b)> { bit spare = 0; }
def Fast : Cost<1, 1>;
def Slow : Cost<2, 9>;
"""
END = "def Slow : Cost<2, 9>;"
CROWDED = 'def FP : Register<"fp"> { let HWEncoding = 9; } def Special : RegisterClass<"T", [i32], 32, (add FP,'
# The category, a text, and what takes its place.
CHANGES = [
    ("instructions", "def NOP", "// def NOP"),
    ("instructions", "def NOP", "def IDLE"),
    ("operands", '"nop", (ins GPR:$b)', '"nop", (ins Special:$b)'),
    ("encodings", "Op<9", "Op<10"),
    ("encodings", "def NOP", "let isCodeGenOnly = 1 in def NOP"),
    ("encodings", "def Imm : Operand<i32>;", 'def Imm : Operand<i32> { let EncoderMethod = "shifted"; }'),
    ("encodings", "def Also", "// def Also"),
    ("encodings", "0xfff0", "0xfff1"),
    ("encodings", "0xfff0;", "0xfff0; let Predicates = [HasMul];"),
    (None, "def Also", "def Too"),
    ("encodings", "bit spare = 0;", "bit spare; let Inst{15} = spare;"),
    ("operands", "Place", "Spot"),
    ("operands", "GPR:$base", "GPR:$start"),
    ("registers", 'def Special : RegisterClass<"T", [i32], 32, (add', CROWDED),
    ("features", "[Fuse]", "[]"),
    ("aliases", END, END + 'def : MnemonicAlias<"nop", "mul">;'),
    (None, '" $d, $a, $b"', '" $d,$a,$b"'),
    ("tables", "int Cycles = n", 'string Cycles = ""#n'),
    ("tables", '"Cycles"]; }', '"Cycles"]; let CppTypeName = "Price"; }'),
    ("tables", 'Key = ["Id"];', 'Key = ["Id"]; bit ReturnRange = 1;'),
    ("collisions", END, END + 'def TWIN : Op<9, "twin", (ins GPR:$b)>;'),
    ("syntax", '" $d, $a, $b"', '" $d, $b, $a"'),
    ("syntax", "def Imm : Operand<i32>;", 'def Imm : Operand<i32> { let PrintMethod = "hex"; }'),
    ("encodings", "Shift = 0", "Shift = 1"),
    ("syntax", '"up", "down"', '"down", "up"'),
    ("syntax", '[";"]', '["!"]'),
    ("syntax", END, END + 'def : AsmInstructions<["SET"]> { let Where = "$d != $a"; }'),
    (None, '"up", "down"', '"up", "down", "near"'),
    ("aliases", "def : AsmMacro", "// def : AsmMacro"),
    ("aliases", "def : InstAlias", "// def : InstAlias"),
    ("aliases", "GPR:$r, 1)", "GPR:$r, 2)"),
    ("aliases", "GPR:$r, 1)>", "GPR:$r, 1)>, Requires<[HasMul]>"),
    ("aliases", "def : CompressPat", "// def : CompressPat"),
    ("aliases", '"plus"', '"sum"'),
    ("registers", "HWEncoding = i", "HWEncoding = !xor(i, 1)"),
    ("registers", '"sp"', '"stack"'),
    ("registers", "[9]", "[10]"),
    ("registers", "(add SP, R0)", "(add SP)"),
    ("registers", "def Special", "def Other"),
    ("features", '"div"', '"divide"'),
    ("features", '"", [Mul]', '"", []'),
    ("features", '"big"', '"large"'),
    ("features", "[Div]", "[Mul]"),
    ("features", "(all_of Mul)", "(all_of Div)"),
    ("features", '"nop", (ins GPR:$b)>', '"nop", (ins GPR:$b)>, Requires<[HasMul]>'),
    ("tables", END, ""),
    ("tables", "Cost<2, 9>", "Cost<3, 9>"),
    ("tables", '["Id", "Cycles"]', '["Id"]'),
    ("tables", "def costById", "// def costById"),
    ("tables", 'Key = ["Id"]', 'Key = ["Cycles"]'),
    ("generation", END, END + "def : Pat<(or i32:$x, i32:$y), (ADD_r $x)>;"),
    ("generation", END, END + "def broken : PatFrag<(ops node:$a), (add node:$a, node:$b)>;"),
    (None, END, END + 'def OR : Op<10, "or", (ins GPR:$b)>; def Free : Cost<3, 0>; def : MnemonicAlias<"a", "add">;'),
    (None, END, END + 'def Fpu : SubtargetFeature<"fpu", "HasFpu", "true", "">; def PC : Register<"pc">;'),
    (None, "Cost<2, 9>", "Cost<2, 8>"),
    (None, '" $d, $a, $b"', '"\\t$d, $a, $b"'),
    (None, "$r", "$reg"),
    (None, "(add SP, R0)", "(add R0, SP, R1)"),
    (None, "[Div]", "[Div, Mul]"),
    (None, ", Requires<[HasMul]>", ""),
    (None, '"nop", (ins GPR:$b)>', '"nop", (ins GPR:$b)>, Requires<[Quick]>'),
]


@pytest.mark.slow
@pytest.mark.parametrize(("category", "before", "after"), CHANGES)
def test_a_change_is_in_its_category_alone(diff, cpu, category, before, after):
    old = cpu + MORE
    assert before in old
    result = diff(old, old.replace(before, after), "--fail-on", "breaking", "--format", "json")
    report = result.json()
    assert {each["category"] for each in report["summary"]} - {None} == {category} - {None}
    assert result.status == report["breaking"] == bool(category)
    assert report["added"] or report["removed"] or report["changed"]


def test_the_manual_lists_the_categories():
    page = (Path(__file__).parents[2] / "docs/review.md").read_text(encoding="utf-8")
    table = page.partition("| Category |")[2].partition("\n\n")[0]
    assert re.findall(r"^\| `(\w+)` \|", table, re.M) == list(CATEGORIES)


@pytest.mark.slow
def test_a_category_can_be_allowed(diff, write, cpu):
    new = cpu.replace('Alu<2, "sub"', 'Alu<6, "minus"')
    result = diff(cpu, new, "--fail-on", "breaking", "--allow", "syntax")
    assert (result.status, "the change is breaking: encodings\n" in result.err) == (1, True)
    assert "with changed assembly text (allowed)" in result.out
    write("pyproject.toml", '[tool.tdgen.diff]\nallow = ["encodings"]')
    assert diff(cpu, new, "--fail-on", "breaking", "--allow", "syntax").status == 0
    assert "did you mean 'syntax'" in diff(cpu, new, "--allow", "sintax").err
    write("pyproject.toml", '[tool.tdgen.diff]\nallow = ["encoding"]')
    assert "pyproject.toml:2:1: error: there is no category 'encoding'" in diff(cpu, new).err


def test_a_part_that_the_project_skips_cannot_fail(diff, write, cpu):
    write("pyproject.toml", '[tool.tdgen]\nskip = "selection"')
    assert diff(cpu, cpu + "def : Pat<(or i32:$x, i32:$y), (ADD_r $x)>;", "--fail-on", "breaking").status == 0


def test_a_template_that_no_longer_renders(diff, write):
    write("templates/cost.txt.jinja", "{{ records.X.Cost }}")
    write("pyproject.toml", '[tool.tdgen]\ntemplates = "templates"')
    assert diff("def X { int Cost = 1; }", "def X { int Cost = 2; }", "--fail-on", "breaking").status == 0
    assert "generation" in diff("def X { int Cost = 1; }", "def X;", "--fail-on", "breaking").err


@pytest.mark.slow
def test_a_package_or_a_module_that_is_lost(tdgen, write, git, commit, cpu):
    write("defs/cpu.td", cpu)
    write("pyproject.toml", settings := '[tool.tdgen]\nsources = "defs"\n')
    commit()
    write("pyproject.toml", settings + 'skip = "selection"')
    result = tdgen("diff", "--fail-on", "breaking")
    assert (result.status, result.out.splitlines()[:2]) == (1, ["1 module removed (breaking)", "  cpu.selection"])
    write("templates/a.jinja", "a")
    write("pyproject.toml", settings + 'templates = "templates"\ntemplates-only = true')
    assert "7 modules removed (breaking)" in tdgen("diff", "--fail-on", "breaking").out
    write("pyproject.toml", settings)
    git("mv", "defs/cpu.td", "defs/core.td")
    result = tdgen("diff", "--fail-on", "breaking")
    assert (result.status, result.out.splitlines()[:2]) == (1, ["1 package renamed (breaking)", "  cpu -> core"])
