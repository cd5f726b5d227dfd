"""`tdgen lint`. A line that must get a warning ends in `//~ rule`, and no other line may get one."""

import json
import re
from pathlib import Path

import pytest

from tdgen.review.lint import RULES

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
    "unused-argument": "class C<int used, int spare> { int A = used; } //~ unused-argument",
    "unused-multiclass": """multiclass Spare { def a; } //~ unused-multiclass
multiclass Hidden { def a; }
#ifdef NEVER
defm X : Hidden;
#endif""",
    "old-syntax": """def op; def X { string S = "7-4"; /* 7-4 */ dag D = (op -1, 2); bits<8> B;
  let B{7-4} = 0; //~ old-syntax
  let B{3-0} = 0;
  dag E = !setop(D, op); //~ old-syntax
}""",
}
FORMAT = """class Raw<dag inputs, string text> : Instruction {
  let OutOperandList = (outs); let InOperandList = inputs; let AsmString = text; let Size = 2; bits<16> Inst;
}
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
    "undefined-bits": """def Gap : Raw<(ins), ""> { let Inst{15...4} = 0x800; } //~ undefined-bits
def Said : Raw<(ins), ""> { let Inst{15...4} = 0x900; let Inst{3...0} = ?; }
def Stray : Raw<(ins), ""> { bits<4> x; let Inst = {0b101000000000, x}; } //~ undefined-bits
let isPseudo = 1 in def Pseudo : Raw<(ins), "">;""",
    "unencoded-operand": """def Lost : Raw<(ins GPR:$x), "lost $x"> { let Inst = 0x8000; } //~ unencoded-operand
def Only : RegisterClass<"T", [i32], 32, (add R0)>;
def Fixed : Raw<(ins Only:$x), "fixed $x"> { let Inst = 0x9000; }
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


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_warns_where_it_should_and_can_be_silenced(warnings, cpu, rule):
    text = PLAIN.get(rule) or cpu + FORMAT + MACHINE[rule]
    marks = [(number, rule) for number, line in enumerate(text.split("\n"), 1) if line.endswith(f"//~ {rule}")]
    assert marks
    assert warnings(text) == marks
    assert warnings(text, "--ignore", rule) == []
    assert not set(marks) & set(warnings(text.replace(f"//~ {rule}", f"// tdgen: ignore[{rule}]")))


def test_each_rule_has_a_section_in_the_manual():
    assert re.findall("^### `(.*)`", (PROJECT / "docs/lint.md").read_text(encoding="utf-8"), re.M) == list(RULES)


def test_comments_that_silence(warnings):
    twice = "def X { int A; int A; }"
    assert warnings(f"// tdgen: ignore[old-syntax, duplicate-field]\n// Because.\n{twice}") == []
    assert warnings(f"{twice} // tdgen: ignore") == warnings(f"{twice}\n// tdgen: ignore-file[duplicate-field]") == []
    assert warnings(f"def Y; // tdgen: ignore\n{twice} // tdgen: ignore[old-syntax]") == [(2, "duplicate-field")]
    assert warnings("def Y; // tdgen: ignore[old-sintax]") == [(1, None)]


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


def test_a_model_that_cannot_be_built_leaves_the_other_rules(warnings, cpu):
    text = cpu + "def : Pat<(add i32:$x, i32:$y), (ADD_r $x, $z)>;\ndef X { int A; int A; }"
    assert warnings(text) == [(28, None), (29, "duplicate-field")]


def test_an_error_exits_1(tdgen, write):
    assert tdgen("lint", write("t.td", "def X : Missing;")).status == 1


def test_the_project_s_own_definitions_are_clean(tdgen):
    result = tdgen("lint", str(PROJECT / "defs"), "--strict")
    assert (result.status, result.err) == (0, "")


def test_many_instructions_with_one_word_are_one_warning(warnings, cpu):
    text = cpu + FORMAT + 'foreach i = 1...2000 in def Z#i : Raw<(ins), ""> { let Inst = 0xffff; }'
    assert warnings(text) == [(31, "encoding-collision")]
