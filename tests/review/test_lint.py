"""`tdgen lint`. A line that must get a warning ends in `//~ rule`, and no other line may get one."""

import json
import re
from pathlib import Path

import pytest

from tdgen.evaluate import ReadOptions, read_roots
from tdgen.model.model import Model
from tdgen.review.lint import LintOptions, lint_records
from tdgen.review.lint.rules import OPT_IN_RULES, RULES

PROJECT = Path(__file__).parents[2]
PLAIN = {
    "duplicate-field": """class C { int A = 1; }
def X : C { int A = 2;
  int A = 3; //~ duplicate-field
}""",
    "duplicate-let": """class C { int A = 1; list<int> L = []; }
let A = 5 in def X : C { let A = 2; let append L = [1]; let append L = [2];
  let A = 3; //~ duplicate-let
}""",
    "overlapping-bits": """class C { bits<8> B; let B{7...4} = 1; }
def Refined : C { let B{5} = 1; }
def Cleared : C { let B{3...0} = 0; let B{1} = 1; }
multiclass M { def a : C { let B{3...1} = 5;
  let B{1...0} = 2; //~ overlapping-bits
} }
defm X : M; defm Y : M;""",
    "overridden-let": """class C { int A = 1; bits<2> B = 0; }
multiclass M { def a : C { let A = 2; let B{0} = 1; } def b : C; }
let A = 2 in defm Same : M;
let A = 3 in //~ overridden-let
  defm Other : M;""",
    "value-too-wide": """class C<int n> { field bits<8> Inst = 0;
  let Inst{2...0} = n; //~ value-too-wide
}
def Fits : C<7>; def Negative : C<-4>; def Wide : C<8>;
def Whole { field bits<2> F = 4; } //~ value-too-wide""",
    "paste-typo": """class C<string suffix> { string A = "x" # suffix # Text;
  string B = "x" # sufix; //~ paste-typo
}""",
    "self-instantiation": """multiclass M { def a;
  defm b : M; //~ self-instantiation
}
defm X : M;""",
    "argument-type": """class A; class B; def b : B;
multiclass M<A a> { def x { string S = !cast<string>(a); } }
defm X : M<b>; //~ argument-type""",
    "hides-prelude": """include "tdgen/target.td"
class Mine;
def add : Mine; //~ hides-prelude""",
    "unused-argument": "class C<int used, int spare> { int A = used; } //~ unused-argument",
    "unused-multiclass": """multiclass Spare { def a; } //~ unused-multiclass
multiclass Hidden { def a; }
#ifdef NEVER
defm X : Hidden;
#endif""",
    "old-syntax": """def op; def X { dag D = (op -1, 2); bits<8> B; let B{3-0} = 0;
  dag E = !setop(D, op); //~ old-syntax
}
def true; //~ old-syntax""",
    "hyphen-range": """def op; def X { string S = "7-4"; /* 7-4 */ dag D = (op -1, 2); bits<8> B;
  let B{7-4} = 0; //~ hyphen-range
  let B{3-0} = 0;
}""",
    "redundant-let": """class C { int A = 1; bits<8> x; bits<8> B; }
def Twice : C { let A = 2;
  let A = 2; } //~ redundant-let
def Pinned : C { let B{7...0} = x;
  let B{4} = 0; } //~ redundant-let
multiclass Defaults { def a : C { let A = 2; } def b : C { let A = 2; } }
defm Kept : Defaults;
let A = 3 in defm Changed : Defaults; //~ redundant-let
multiclass Usual { def a : C { let A = 2; } def b : C; }
let A = 3 in defm P : Usual; //~ redundant-let
let A = 4 in defm Q : Usual; //~ redundant-let
let A = 5 in defm R : Usual; //~ redundant-let""",
}
FORMAT = """class Raw<dag inputs, string text> : Instruction {
  let OutOperandList = (outs); let InOperandList = inputs; let AsmString = text; let Size = 2; bits<16> Inst;
}
"""
PAIRS = """def lo : SubRegIndex<32, 0>; def hi : SubRegIndex<32, 32>;
def Pairs : RegisterTuples<[lo, hi], [(add R0, R2), (add R1, R3)]>;
def Wide : RegisterClass<"T", [i64], 64, (add Pairs)>;
"""
MACHINE = {
    "duplicate-pattern": "def : Pat<(add i32:$p, i32:$q), (ADD_r $p, $q)>; //~ duplicate-pattern",
    "shadowed-pattern": """def : Pat<(sub i32:$x, i32:$y), (ADD_r $x, $y)>; //~ shadowed-pattern
let AddedComplexity = 20 in def : Pat<(xor i32:$x, i32:$y), (ADD_r $x, $y)>;
def : Pat<(xor (add i32:$x, i32:$y), 1), (SUB_r $x, $y)>; //~ shadowed-pattern
def Fast : Predicate<"fast">; def small : ImmLeaf<i32, [{ return Imm < 4; }]>;
let AddedComplexity = 20 in {
  let Predicates = [Fast] in def : Pat<(or i32:$x, i32:$y), (ADD_r $x, $y)>;
  def : Pat<(or i32:$x, i32:$x), (ADD_r $x, $x)>;
  def : Pat<(or i32:$x, small:$y), (ADD_i $x, $y)>;
}
def : Pat<(or i32:$x, i32:$y), (SUB_r $x, $y)>;
def : Pat<(or i32:$x, imm:$y), (SUB_i $x, $y)>;""",
    "dropped-pattern": "def : Pat<(mul 3, i32:$x), (ADD_r $x, $x)>; //~ dropped-pattern",
    "undefined-bits": """class Funct<int op> : Raw<(ins), ""> { let Inst{15...4} = op; }
def F1 : Funct<0x801> { let Inst{3...0} = 1; }
def F2 : Funct<0x802> { let Inst{3...0} = 2; }
def Forgot : Funct<0x803>; //~ undefined-bits
def Few : Raw<(ins Imm:$i), ""> { bits<4> i; let Inst{15...4} = 0x804; let Inst{2...0} = i{2...0}; } //~ undefined-bits
def Said : Raw<(ins), ""> { let Inst{15...4} = 0x900; let Inst{3...0} = ?; }
def Stray : Raw<(ins), ""> { bits<4> x; let Inst = {0b101000000000, x}; } //~ undefined-bits
let isPseudo = 1 in def Pseudo : Raw<(ins), "">;""",
    "reserved-bits": 'def Gap : Raw<(ins), ""> { let Inst{15...4} = 0x800; } //~ reserved-bits',
    "redundant-pattern": """def ADD_short : Op<8, "add", (ins GPR:$b)> { //~ redundant-pattern
  let Pattern = [(set i32:$d, (add i32:$a, i32:$b))];
}
multiclass Both<SDNode node> { def : Pat<(node i32:$x, 1), (SUB_r $x, $x)>;
  def : Pat<(sub i32:$x, i32:$y), (SUB_r $x, $y)>; //~ redundant-pattern
}
defm : Both<sub>;""",
    "pattern-type": "def : Pat<(and i32:$a, -4294901761), (ADD_r $a, $a)>; //~ pattern-type",
    "immarg-mismatch": """def int_wait : Intrinsic<[llvm_i32_ty], [llvm_i32_ty, llvm_i32_ty],
  [IntrNoMem, ImmArg<ArgIndex<1>>]>;
def small : ImmLeaf<i32, [{ return Imm < 4; }]>;
def : Pat<(int_wait imm:$x, timm:$y), (SUB_i $x, $y)>;
def : Pat<(int_wait i32:$x, small:$y), (ADD_i $x, $y)>; //~ immarg-mismatch
def : Pat<(int_wait timm:$x, 1), (ADD_i (SUB_i R0, $x), 1)>; //~ immarg-mismatch""",
    "plain-operand": """def Leaf : Operand<i32>, ImmLeaf<i32, [{ return Imm < 4; }]>;
def own : SDNode<"TISD::OWN", SDTIntBinOp>;
def : Pat<(or i32:$x, Leaf:$y), (ADD_i $x, $y)>;
def : Pat<(own i32:$x, Imm:$y), (ADD_i $x, $y)>;
def : Pat<(xor i32:$x, Imm:$y), (ADD_i $x, $y)>; //~ plain-operand""",
    "missing-sub-register": PAIRS
    + """def both : SubRegIndex<64> { let CoveringSubRegIndices = [lo, hi]; }
def byte : SubRegIndex<8>;
def : Pat<(i64 (zext i32:$a)), (REG_SEQUENCE Wide, $a, lo, $a, hi)>;
def : Pat<(i64 (bswap i64:$a)), (REG_SEQUENCE Wide, $a, both)>;
def : Pat<(i64 (sext i32:$a)), (REG_SEQUENCE Wide, $a, byte, $a, hi)>; //~ missing-sub-register
def : Pat<(i32 (trunc i64:$a)), (EXTRACT_SUBREG $a, lo)>;
def : Pat<(i32 (ctpop i32:$a)), (EXTRACT_SUBREG $a, lo)>; //~ missing-sub-register""",
    "bits-beyond-size": """def Padded : Raw<(ins), ""> { let Inst = 0x00f1; let Size = 1; }
def Cut : Raw<(ins), ""> { let Inst = 0x01f2; let Size = 1; } //~ bits-beyond-size""",
    "unknown-operand": """let isPseudo = 1 in {
def Fine : Raw<(ins GPR:$x), "a ${x:mod}, $$y, {b|$x} ${:comment}">;
def Wrong : Raw<(ins GPR:$x), "a ${y}">; //~ unknown-operand
}""",
    "undeclared-operand": """let PrintMethod = "hex" in {
def Known : Operand<i32>;
def Coded : Operand<i32>; //~ undeclared-operand
}
def : AsmOperands<["Known"]> { let Notation = "hex"; }
def K : Op<8, "k", (ins Known:$b)>; def C : Op<9, "c", (ins Coded:$b)>;""",
    "shared-encoding": """def A : Register<"a"> { let HWEncoding = 1; }
def View : Register<"view"> { let HWEncoding = 1; let Aliases = [A]; }
def B : Register<"b"> { let HWEncoding = 1; } //~ shared-encoding
def Mixed : RegisterClass<"T", [i32], 32, (add R0, A, View, B)>;
def Unused : RegisterClass<"T", [i32], 32, (add R1, A)>;
def Use : Raw<(ins Mixed:$x), ""> { bits<2> x; let Inst = {0b10000000000000, x}; }
def Narrow : Raw<(ins GPR:$x), ""> { bit x; let Inst = {0b110000000000000, x}; } //~ shared-encoding""",
    "shared-dwarf-number": """def A : Register<"a"> { let DwarfNumbers = [1, -1]; }
def B : Register<"b"> { let DwarfNumbers = [2, -1]; }
def View : Register<"view"> { let DwarfNumbers = [1, 2]; let Aliases = [A]; }
def C : Register<"c"> { let DwarfNumbers = [2, 3]; } //~ shared-dwarf-number
def All : RegisterClass<"T", [i32], 32, (add A, B, View, C)>;""",
    "oversized-sub-register": PAIRS
    + """def far : SubRegIndex<32, 64>; //~ oversized-sub-register
def Spaced : RegisterTuples<[lo, far], [(add R0), (add R2)]>;
def D : RegisterWithSubRegs<"d", [R0, R3]> { let SubRegIndices = [lo, far]; }
def Others : RegisterClass<"T", [i64], 64, (add D, Spaced)>;""",
    "disjoint-tie": PAIRS
    + """def Low : RegisterClass<"T", [i32], 32, (add R0)>;
let isPseudo = 1, Constraints = "$a = $d", OutOperandList = (outs GPR:$d) in {
def Some : Instruction { let InOperandList = (ins Low:$a); }
def None : Instruction { let InOperandList = (ins Wide:$a); } //~ disjoint-tie
}""",
    "unencoded-operand": """def Lost : Raw<(ins GPR:$x), "lost $x"> { let Inst = 0x8000; } //~ unencoded-operand
def Only : RegisterClass<"T", [i32], 32, (add R0)>;
def Fixed : Raw<(ins Only:$x), "fixed $x"> { let Inst = 0x9000; }
def When : OperandWithDefaultOps<i32, (ops 14, 0)> { let MIOperandInfo = (ops Imm, Imm); }
def Always : Raw<(ins When:$p), "always$p"> { let Inst = 0xb000; }
def Unspoken : Raw<(ins GPR:$x, Only:$y), "unspoken $y"> { let Inst = 0xa000; }
def List : Raw<(ins GPR:$v0, GPR:$v1, GPR:$v2, GPR:$v3), ""> { bits<2> v0; let Inst = {0b11000000000000, v0}; }""",
    "encoding-collision": """def TWIN : Op<0, "twin", (ins GPR:$b)>; //~ encoding-collision
def Special : Raw<(ins), ""> { let Inst = 0x2000; }
def NotR0 : RegisterClass<"T", [i32], 32, (add R1, R2)>;
def Low : Raw<(ins NotR0:$x), ""> { bits<2> x; let Inst = {0b100000000000, 0b00, x}; }
def High : Raw<(ins NotR0:$x), ""> { bits<2> x; let Inst = {0b100000000000, x, 0b00}; }""",
}


@pytest.fixture
def warnings(tdgen, write):
    """The line and the rule of each warning on a text."""

    def run(text, *options):
        result = tdgen("lint", write("t.td", text), "--diagnostics", "json", *options)
        assert result.status == 0, result.err
        return [(each["line"], each["rule"]) for each in map(json.loads, result.err.splitlines())]

    return run


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES)
def test_each_rule_warns_where_it_should_and_can_be_silenced(warnings, cpu, rule):
    text = PLAIN.get(rule) or cpu + FORMAT + MACHINE[rule]
    marks = [(number, rule) for number, line in enumerate(text.split("\n"), 1) if line.endswith(f"//~ {rule}")]
    assert marks
    if rule in OPT_IN_RULES:
        assert warnings(text) == []
        Path("pyproject.toml").write_text(f"[tool.tdgen.lint]\nextend-select = ['{rule}']", encoding="utf-8")
    assert sorted(warnings(text)) == marks
    assert warnings(text, "--ignore", rule) == []
    assert not set(marks) & set(warnings(text.replace(f"//~ {rule}", f"// tdgen: ignore[{rule}]")))


def test_definitions_that_declare_nothing_for_an_assembler_are_checked_only_on_request(warnings, cpu):
    text = cpu.replace("Operand<i32>;", 'Operand<i32> { let PrintMethod = "hex"; }')
    assert (warnings(text), warnings(text, "--select", "undeclared-operand")) == ([], [(4, "undeclared-operand")])


def test_each_rule_has_a_section_in_the_manual():
    assert re.findall("^### `(.*)`", (PROJECT / "docs/lint.md").read_text(encoding="utf-8"), re.M) == list(RULES)


def test_comments_that_silence(warnings):
    twice = "def X { int A; int A; }"
    assert warnings(f"// tdgen: ignore[old-syntax, duplicate-field]\n// Because.\n{twice}") == []
    assert warnings(f"{twice} // tdgen: ignore") == warnings(f"{twice}\n// tdgen: ignore-file[duplicate-field]") == []
    assert warnings(f"def Y; // tdgen: ignore\n{twice} // tdgen: ignore[old-syntax]") == [(2, "duplicate-field")]
    assert warnings("def Y; // tdgen: ignore[old-sintax]") == [(1, None)]


@pytest.mark.parametrize("quoted", ['string S = "%s";', "code C = [{ %s }];", "/* %s */"])
def test_text_that_is_no_comment_silences_nothing(warnings, quoted):
    line = f"def X {{ int A; {quoted % '// tdgen: ignore-file'} int A; }}"
    assert warnings(line) == [(1, "duplicate-field")]
    assert warnings(line + " // tdgen: ignore") == []


def test_one_mistake_in_a_multiclass_is_one_warning(tdgen, write, cpu):
    err = tdgen("lint", write("t.td", cpu.replace("let Inst{9...8} = a;", "let Inst{9} = a{1};"))).err
    assert "nothing defines bit 8 of the encoding of 'ADD_i'" in err
    assert "the same goes for ADD_r, SUB_i, SUB_r" in err
    assert err.endswith("1 warning: 1 undefined-bits\n")


def test_strict_and_the_project_s_settings(tdgen, write):
    write("t.td", PLAIN["duplicate-field"])
    assert [tdgen("lint", "t.td", *options).status for options in ([], ["--strict"])] == [0, 1]
    assert tdgen("lint", "t.td", "--strict", "--select", "old-syntax,paste-typo").status == 0
    assert "did you mean 'old-syntax'" in tdgen("lint", "t.td", "--ignore", "oldsyntax").err
    settings = '[tool.tdgen]\nsources = ["t.td"]\nlint.strict = true\n'
    write("pyproject.toml", settings)
    assert (tdgen("lint").status, tdgen("lint", "--no-strict").status) == (1, 0)
    write("pyproject.toml", settings + 'lint.ignore = ["duplicate-field"]')
    assert (tdgen("lint").status, tdgen("lint", "--select", "duplicate-field").status) == (0, 1)


def test_what_a_library_or_another_root_may_use_is_not_unused(tdgen, write):
    write("lib/lib.td", "multiclass FromLibrary { def a; }")
    write("defs/shared/m.td", "multiclass ForB { def a; }\ndef X { int A; int A; }")
    write("defs/a.td", 'include "lib.td"\ninclude "shared/m.td"')
    write("defs/b.td", 'include "shared/m.td"\ndefm B : ForB;')
    assert tdgen("lint", "defs", "-I", "lib").err.endswith("1 warning: 1 duplicate-field\n")


def test_what_the_main_job_refuses_is_an_error_beside_the_warnings(tdgen, write, cpu):
    write("t.td", cpu + "def : Pat<(add i32:$x, i32:$y), (ADD_r $x, $z)>; // tdgen: ignore\ndef X { int A; int A; }")
    result = tdgen("lint", "t.td", "--select", "duplicate-field")
    assert result.status == 1
    assert re.findall(r"t.td:(\d+):\d+: (error|warning)", result.err) == [("28", "error"), ("29", "warning")]
    write("pyproject.toml", '[tool.tdgen]\nskip = ["selection"]')
    assert tdgen("lint", "t.td").status == 0


def test_two_roots_that_would_become_one_package_are_an_error(tdgen, write, cpu):
    write("defs/my-cpu.td", cpu)
    write("defs/my_cpu.td", cpu)
    result = tdgen("lint", "defs")
    assert (result.status, "would both become the package 'my_cpu'" in result.err) == (1, True)


def test_a_broken_template_is_an_error(tdgen, write):
    write("templates/a.txt.jinja", "{{ nothing }}")
    write("pyproject.toml", '[tool.tdgen]\ntemplates = "templates"')
    result = tdgen("lint", write("t.td", "def X;"))
    assert (result.status, "nothing" in result.err) == (1, True)


def test_filters_hold_after_an_error(tdgen, write):
    write("lib/lib.td", "class Library<int idle>;")
    text = 'include "lib.td"\nclass C<int spare>;\nclass D<int excused>; // tdgen: ignore\nmulticlass M { def a; }\n'
    write("defs/t.td", text + "defm X : Missing, M;")
    result = tdgen("lint", "defs/t.td", "-I", "lib")
    assert result.status == 1
    assert re.findall(r":(\d+):\d+: (error|warning)", result.err) == [("2", "warning"), ("5", "error")]
    assert "warning" not in tdgen("lint", "defs/t.td", "-I", "lib", "--ignore", "unused-argument").err


def test_records_that_the_caller_has_already(write, cpu):
    text = cpu + 'def X { int A; int A; }\ndef TWIN : Op<0, "twin", (ins GPR:$b)>;'
    (records,) = read_roots(Path(write("t.td", text)), ReadOptions(lint=True))
    rules = LintOptions().enabled()
    assert [each.rule for each in lint_records(records, rules)] == ["duplicate-field"]
    assert [each.rule for each in lint_records(records, rules, Model(records))][1:] == ["encoding-collision"]


@pytest.mark.slow
def test_the_project_s_own_definitions_are_clean(tdgen):
    result = tdgen("lint", str(PROJECT / "defs"), "--strict")
    assert (result.status, result.err) == (0, "")


def test_many_instructions_with_one_word_are_one_warning(warnings, cpu):
    text = cpu + FORMAT + 'foreach i = 1...2000 in def Z#i : Raw<(ins), ""> { let Inst = 0xffff; }'
    assert warnings(text) == [(31, "encoding-collision")]
