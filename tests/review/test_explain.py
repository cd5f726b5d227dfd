"""`tdgen explain`."""

import re
from pathlib import Path

import pytest

LETS = """class Op<int base = 1> { int Cost = base; list<int> L = [0]; bits<4> B = 0; }
class Slow<int extra> : Op<5> { let Cost = !add(extra, 10); let B{3...1} = 7; }
multiclass M<int n> {
  foreach i = [2] in
    def _#i : Slow<!mul(n, i)> { let append L = [1]; let B{1} = 0; }
}
defm Plain : M<3>;
let Cost = 99 in
  defm Forced : M<4>;
"""


@pytest.fixture
def explain(tdgen, write):
    """The lines of an answer, with each gap between columns as one `|`."""

    def run(text, *arguments):
        result = tdgen("explain", write("t.td", text), *arguments)
        assert result.status == 0, result.err
        return [re.sub("  +", "|", line.strip()) for line in result.out.splitlines()]

    return run


def test_the_chain_and_a_field_s_history(explain):
    assert explain(LETS, "Plain_2.Cost") == [
        "Plain_2",
        "defm Plain : M<n = 3>|(t.td:7)",
        "foreach i = 2|(t.td:4)",
        "def Plain_2 : Slow<!mul(n, i)>|(t.td:5)",
        "",
        "Plain_2.Cost = 16",
        "overridden|int Cost = base|class Op|t.td:1",
        "wins|let Cost = !add(extra, 10)|class Slow|t.td:2",
        "where",
        "extra = !mul(n, i)|passed to Slow|t.td:5",
        "n = 3|passed to M|t.td:7",
        "i = 2|foreach|t.td:4",
    ]


def test_a_let_around_a_defm_wins(explain):
    assert explain(LETS, "Forced_2.Cost")[-2:] == [
        "overridden|let Cost = !add(extra, 10)|class Slow|t.td:2",
        "wins|let Cost = 99|let ... in|t.td:8",
    ]


def test_bits_and_appends_have_several_winners(explain):
    lines = explain(LETS, "Plain_2.[BL]")
    assert [line.partition("|")[0] for line in lines[5:]] == [
        *("Plain_2.B = 0b1100", "wins bit 0", "wins bits 3...2", "wins", ""),
        *("Plain_2.L = [0, 1]", "wins", "appended"),
    ]


def test_an_instruction_has_a_diagram_and_its_patterns(tdgen, write, cpu):
    out = tdgen("explain", write("t.td", cpu), "SUB_i").out
    diagram = """
   15  12 11 10 9 8 7 0
  +------+-----+---+---+
  | 0011 |  d  | a | b |
  +------+-----+---+---+
"""
    assert diagram in out
    assert "selected by 1 pattern\n  (sub i32:$x, imm:$y)\n    -> (SUB_i:i32 $x, #y)\n" in out


def test_a_split_operand_and_undefined_bits(tdgen, write, cpu):
    text = cpu.replace("let Inst{7...0} = b;", "let Inst{7...6} = b{1...0}; let Inst{1...0} = b{3...2};")
    assert "| b{1...0} | ???? | b{3...2} |" in tdgen("explain", write("t.td", text), "ADD_i.Inst").out


def test_a_glob_with_many_matches_is_cut_short(explain):
    text = "foreach i = 1...12 in def R#i { int V = i; }"
    assert explain(text, "R*.V")[-1] == "2 more names matched, which --all explains too: R11.V, R12.V"
    assert "R12.V = 12" in explain(text, "R*.V", "--all")


def test_a_name_with_a_dot_or_a_star_in_it(explain):
    text = 'def "a.b" { int V = 1; } def "c[0]";'
    assert "a.b.V = 1" in explain(text, "a.b.V")
    assert [explain(text, name)[0] for name in ("a.b", "c[0]")] == ["a.b", "c[0]"]


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("Plian_2", "did you mean 'Plain_2'"),
        ("Forced", "did you mean 'Forced_2'"),
        ("Plain_2.cots", "did you mean 'Cost'"),
        ("Slow", "tdgen graph"),
    ],
)
def test_an_unknown_name_gets_a_suggestion(tdgen, write, name, hint):
    result = tdgen("explain", write("t.td", LETS), name)
    assert (result.status, result.out, hint in result.err) == (1, "", True)


def test_a_model_that_cannot_be_built_leaves_the_history(explain, cpu):
    lines = explain(cpu + "def : Pat<(add i32:$x, i32:$y), (ADD_r $x, $z)>;", "ADD_r")
    assert "encoding, 2 bytes" in lines
    assert any(line.startswith("the patterns cannot be read") for line in lines)


LOAD = """def LD : Op<9, "ld", (ins GPR:$b)> { let Size = 0; }
def : Pat<(i32 (load (add i32:$a, i32:$b))), (LD $a, $b)>;
def NOP : Op<10, "nop", (ins GPR:$b)> { let hasSideEffects = ?; }
"""


@pytest.mark.slow
def test_an_inferred_flag_names_its_pattern(explain, cpu):
    line = cpu.count("\n") + 2
    assert explain(cpu + LOAD, "LD.mayLoad")[-2:] == [
        "mayLoad = 1: unset, so inferred from the first pattern that selects it alone",
        f"(i32 (load (add i32:$a, i32:$b)))|(t.td:{line})",
    ]
    assert any(each.startswith("mayLoad = 1, mayStore = 0: unset") for each in explain(cpu + LOAD, "LD"))
    assert explain(cpu + LOAD, "NOP.hasSideEffects")[-1].startswith("hasSideEffects = 1: unset, and no pattern")
    assert "unset" not in explain(cpu + LOAD, "LD.hasSideEffects")[-1]
    assert explain(cpu + LOAD, "LD.Size")[-1] == "Size = 2: unset, so the length of Inst"


def test_faults_elsewhere_do_not_matter(explain, cpu):
    faults = 'def : Pat<(add i32:$x, i32:$y), (ADD_r $x, $z)>; def BAD : Op<9, "", (ins GPR)>;'
    assert explain(cpu + faults, "SUB_i") == explain(cpu, "SUB_i")


@pytest.mark.slow
def test_an_anonymous_record_by_the_name_that_the_tables_give_it(explain, tdgen, cpu):
    text = cpu + 'class Narrow<int n> : Operand<i32> { int N = n; } def A : Op<9, "a", (ins Narrow<4>:$b)>;'
    assert "operands|out GPR:$d, GPR:$a, Narrow<4>:$b" in explain(text, "A")
    assert tdgen("t.td", "-o", "out").status == 0
    [name] = set(re.findall(r"Narrow_\w+", Path("out/t/instructions.py").read_text()))
    assert "Narrow<4>.N = 4" in explain(text, f"{name}.N")
