"""Instructions, their operands and their predicates. Counts follow LLVM's rule: each part is an operand."""

import pytest

from tdgen.runtime import Operand, enabled_features

BASE = """
foreach i = 0...3 in def R#i : Register<"r"#i>;
def GPR : RegisterClass<"T", [i32], 32, (sequence "R%u", 0, 3)>;
def Addr : Operand<i32> { let MIOperandInfo = (ops GPR:$base, i16imm); }
class I<dag results, dag inputs, string constraints = ""> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let Constraints = constraints;
}
"""


def test_row(package_of):
    package = package_of(f"""{BASE}
        def Fast : Predicate<"isFast()">;
        def LD : I<(outs GPR:$dst, GPR:$next), (ins Addr:$at, variable_ops), "$at.base = $next, @earlyclobber $dst"> {{
          let AsmString = "ld $dst, $at";
          let Size = 4;
          let TSFlags{{63}} = 1;
          let Uses = [R1];
          let Defs = [R2];
          let Predicates = [Fast];
          let mayLoad = true;
          let isBranch = true;
        }}
    """)
    row = package.instructions.INSTRUCTIONS["LD"]
    assert row.operands == (
        Operand("dst", "GPR", is_def=True, early_clobber=True),
        Operand("next", "GPR", is_def=True),
        Operand("at", "Addr", parts=(Operand("at.base", "GPR", tied_to="next"), Operand("at.1", "i16imm"))),
    )
    assert (row.num_operands, row.num_defs, row.size, row.ts_flags) == (4, 2, 4, 1 << 63)
    assert (row.asm, row.uses, row.defs, row.predicates) == ("ld $dst, $at", ("R1",), ("R2",), ("Fast",))
    assert (row.may_load, row.may_store, row.flags) == (True, False, ("isBranch", "isVariadic"))
    assert package.features.PREDICATES["Fast"].holds(()) is None


def test_parts_can_be_named_in_the_operand_list(model_of):
    target = model_of(BASE + 'def A : I<(outs GPR:$d), (ins (Addr $b, $o):$at), "$d = $b">;').target
    assert [(part.name, part.tied_to) for part in target.instructions["A"].ins[0].parts] == [("b", "d"), ("o", None)]


def test_an_operand_may_be_its_own_part(model_of):
    text = (
        'def Own : Operand<i32> { let MIOperandInfo = (ops !cast<Operand>("Own")); } def A : I<(outs), (ins Own:$x)>;'
    )
    [part] = model_of(BASE + text).target.instructions["A"].ins[0].parts
    assert (part.name, part.type.name) == ("x.0", "Own")


def test_anonymous_records_keep_their_names_when_others_appear(model_of):
    start = BASE + "class Imm<int n> : Operand<i32> { int N = n; string Id = NAME; }"
    before = model_of(f"{start} def : I<(outs), (ins Imm<3>:$x)>;").target
    after = model_of(f"{start} foreach n = [2, 3] in def : I<(outs), (ins Imm<n>:$x)>;").target
    assert before.instructions.keys() < after.instructions.keys()
    assert before.operand_types.keys() < after.operand_types.keys()
    assert "anonymous" not in "".join([*after.instructions, *after.operand_types])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("I<(ins), (ins)>", "starts with 'ins', not 'outs'"),
        ("I<(outs GPR), (ins)>", "has no name"),
        ("I<(outs i32:$a), (ins)>", "'i32' cannot be the type of an operand"),
        ("I<(outs GPR:$a), (ins GPR:$a)>", "two operands named '$a'"),
        ("I<(outs), (ins (Addr $b):$a)>", "has 2 parts"),
        ('I<(outs GPR:$dst), (ins GPR:$src), "$src = $dts">', "names '$dts'"),
        ('I<(outs), (ins GPR:$a, GPR:$b), "$a = $b">', "ties two inputs"),
        ('I<(outs GPR:$d), (ins GPR:$a, GPR:$b), "$a = $d, $b = $d">', "tied already"),
        ('I<(outs GPR:$d), (ins Addr:$a), "$a = $d">', "such as '$a.base'"),
        ('I<(outs GPR:$d), (ins), "d is odd">', "cannot read the constraint"),
        ("Instruction", "'OutOperandList' of 'Bad' is not set"),
        ('Predicate<"">, AssemblerPredicate<(all_of R0)>', "'R0' cannot be part of the condition"),
    ],
)
def test_mistakes(errors_of, text, message):
    assert message in errors_of(f"{BASE} def Bad : {text};")


def test_every_bad_instruction_is_reported_with_its_defm(errors_of):
    errors = errors_of(BASE + "multiclass M { def _x : I<(outs GPR), (ins)>; }\ndefm A : M;\ndefm B : M;")
    assert "'A_x'" in errors
    assert "'B_x'" in errors
    assert errors.count("in multiclass 'M'") == 2


def test_features_imply_and_are_turned_off_as_in_llvm(package_of):
    package = package_of("""
        def Mul : SubtargetFeature<"mul", "", "", "">;
        def Div : SubtargetFeature<"div", "", "", "", [Mul]>;
        def Tiny : SubtargetFeature<"tiny", "", "", "">;
        def : ProcessorModel<"big", NoSchedModel, [Div]>;
        def P : Predicate<"">, AssemblerPredicate<(all_of (any_of Mul, Div), (not Tiny))>;
    """)
    assert enabled_features(package, "big") == {"Mul", "Div"}
    assert enabled_features(package, "big", "-mul, +tiny") == {"Tiny"}
    assert enabled_features(package, "big", ["-Div"]) == {"Mul"}
    holds = package.features.PREDICATES["P"].holds
    assert [holds(features) for features in ({"Mul"}, {"Mul", "Tiny"}, ())] == [True, False, False]
    with pytest.raises(ValueError, match="did you mean 'big'"):
        enabled_features(package, "BIG")
    with pytest.raises(ValueError, match="unknown feature 'mull'"):
        enabled_features(package, None, ["+mull"])
