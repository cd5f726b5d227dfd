"""Priority and effects. The expected values are llvm-tblgen 22's, and the oracle's tests show that they still are."""

import re

import pytest
from selection_testing import BASE

# Under each operator the loser is written first, except where source order itself decides.
CONTESTS = """
def ADD_PLAIN : Selects<add>;
def ADD_COMPLEX : I<(outs GPR:$d), (ins GPR:$a, i32imm:$b), [(set GPR:$d, (add GPR:$a, imm:$b))]>;

def SHL_LARGER : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (shl GPR:$a, (i32 1)))]>;
let AddedComplexity = 6 in def SHL_ADDED : Selects<shl>;

def SUB_TWICE : Binary;
let CodeSize = 9 in def SUB_ONCE : Binary;
def : Pat<(sub GPR:$a, GPR:$b), (SUB_TWICE (SUB_TWICE $a, $b), $b)>;
def : Pat<(sub GPR:$a, GPR:$b), (SUB_ONCE $a, $b)>;

let usesCustomInserter = true in def UDIV_CUSTOM : Selects<udiv>;
def UDIV_TWICE : Binary;
def : Pat<(udiv GPR:$a, GPR:$b), (UDIV_TWICE (UDIV_TWICE $a, $b), $b)>;

let CodeSize = 4 in def SDIV_LONG : Selects<sdiv>;
let CodeSize = 2 in def SDIV_SHORT : Selects<sdiv>;

def UREM_PAT : Binary;
def Z : Pat<(urem GPR:$a, GPR:$b), (UREM_PAT $a, $b)>;
def UREM_OWN : Selects<urem>;
def UREM_LAST : Binary;
def A : Pat<(urem GPR:$a, GPR:$b), (UREM_LAST $a, $b)>;

def AND_VARIANT : Binary;
def AND_WRITTEN : Binary;
def : Pat<(and (ctpop GPR:$a), GPR:$b), (AND_VARIANT $a, $b)>;
def : Pat<(and GPR:$a, (i32 (ctlz GPR:$b))), (AND_WRITTEN $a, $b)>;

def int_peek : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrReadMem]>;
def int_poke : Intrinsic<[], [llvm_i32_ty]>;
def PEEK : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (int_peek GPR:$a))]>;
def POKE : I<(outs), (ins GPR:$a), [(int_poke GPR:$a)]>;
def Address : ComplexPattern<i32, 1, "address">;
def LOAD : Unary;
def : Pat<(i32 (sextloadi8 Address:$p)), (LOAD $p)>;
def STORE : I<(outs), (ins GPR:$a, GPR:$p), [(store GPR:$a, GPR:$p)]>;
let mayLoad = true, hasSideEffects = false in def DECLARED : Unary;
"""
ORDERS = {
    "ADD": ["ADD_COMPLEX", "ADD_PLAIN"],
    "SHL": ["SHL_ADDED", "SHL_LARGER"],
    "SUB": ["SUB_ONCE", "SUB_TWICE"],
    "UDIV": ["UDIV_TWICE", "UDIV_CUSTOM"],
    "SDIV": ["SDIV_SHORT", "SDIV_LONG"],
    "UREM": ["UREM_PAT", "UREM_OWN", "UREM_LAST"],
    "AND": ["AND_VARIANT", "AND_WRITTEN", "AND_VARIANT", "AND_WRITTEN"],
}
COMPLEXITIES = {"ADD_PLAIN": 3, "ADD_COMPLEX": 6, "SHL_LARGER": 8, "SHL_ADDED": 9, "PEEK": 8, "LOAD": 10, "STORE": 4}
EFFECTS = {
    "ADD_PLAIN": (False, False, False),
    "SUB_TWICE": (False, False, True),
    "PEEK": (True, False, False),
    "POKE": (True, True, True),
    "LOAD": (True, False, False),
    "STORE": (False, True, False),
    "DECLARED": (True, False, False),
}


def check_rows(rows):
    """`rows` has the instruction and the complexity of each row, in order."""
    assert {name: complexity for name, complexity in rows if name in COMPLEXITIES} == COMPLEXITIES
    assert {group: [name for name, _ in rows if name.startswith(f"{group}_")] for group in ORDERS} == ORDERS


def test_each_tie_break_and_each_inferred_effect(selection_of):
    selection = selection_of(CONTESTS)
    check_rows([(rule.emits, rule.row.complexity) for rule in selection.rules])
    assert {name: selection.effects[name] for name in EFFECTS} == EFFECTS


@pytest.mark.slow
def test_llvm_breaks_the_ties_in_the_same_way(with_llvm):
    _, text = with_llvm(BASE + CONTESTS, "dag-isel")
    check_rows([(name, int(figure)) for figure, name in re.findall(r"Complexity = (\d+)\s+// Dst: \((\w+)", text)])


@pytest.mark.slow
def test_llvm_infers_the_same_effects(with_llvm):
    pointers = "#ifndef TDGEN_TARGET_TD\ndefm : RemapAllTargetPseudoPointerOperands<GPR>;\n#endif\n"
    _, text = with_llvm(BASE + CONTESTS + pointers, "instr-info")
    for name, expected in EFFECTS.items():
        row = re.search(rf"^.*0x0ULL.*// .*\b{name}$", text, re.MULTILINE)[0]
        assert tuple(f"::{flag})" in row for flag in ("MayLoad", "MayStore", "UnmodeledSideEffects")) == expected


@pytest.mark.slow
def test_a_new_pattern_changes_no_other_line(package_of):
    def lines(text):
        with open(package_of(BASE + text).selection.__file__, encoding="utf-8") as file:
            return file.read().splitlines()

    anonymous = "def : Pat<(PatFrag<(ops node:$a), (abs node:$a), [{ hook }]> GPR:$a), (DECLARED $a)>;"
    before = lines(CONTESTS + anonymous)
    after = lines("def XOR : Binary;\ndef : Pat<(xor GPR:$a, GPR:$b), (XOR $a, $b)>;" + CONTESTS + anonymous)
    assert [line for line in after if "(xor" not in line.lower()] == before
    assert len(after) == len(before) + 3
