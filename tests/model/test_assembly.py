"""Reading declarations of assembly, and the overlays for LLVM's targets."""

import pytest

from tdgen import TdgenError
from tdgen.evaluate import PRELUDE_DIR
from tdgen.model.model import Model
from tdgen.runtime import Machine

MACHINE = """
foreach i = 0...3 in def R#i : Register<"r"#i> { let HWEncoding = i; }
def GPR : RegisterClass<"M", [i8], 8, (sequence "R%u", 0, 3)>;
let PrintMethod = "printStep", DecoderMethod = "decodeStep<2>" in def step : Operand<i8>;
class Op<bits<2> opcode, string name> : Instruction {
  let OutOperandList = (outs GPR:$d); let InOperandList = (ins GPR:$a, step:$n); let Constraints = "$a = $d";
  let AsmString = name # " $d, $n";
  bits<2> d; bits<4> n; bits<8> Inst = {opcode, d, n};
}
def ADD : Op<0, "add">;
def SUB : Op<1, "sub">;
"""


@pytest.fixture
def assembly(load):
    return lambda text: Model(load(f'include "tdgen/target.td"\n{MACHINE}{text}')).assembly


@pytest.mark.parametrize(
    ("rows", "missing"),
    [
        ("", ("printStep", "decodeStep<2>")),
        ('def : AsmOperands<["decodeStep<*>", "unrelated"]>;', ("printStep",)),
        ('def : AsmOperands<["decodeStep< 2 >"]>; def : AsmOperands<["print*"]>;', None),
        ('def : AsmOperands<["step"]>;', None),
    ],
)
def test_each_hook_needs_a_row(assembly, rows, missing):
    found = [(each.record.name, each.hooks, each.instructions) for each in assembly(rows).undeclared]
    assert found == ([("step", missing, ("ADD", "SUB"))] if missing else [])


def test_rows_merge_and_the_last_wins(package_of):
    rows = """let Scale = 2, Add = 1 in def : AsmOperands<["decodeStep<*>"]>;
        let Scale = 4 in def : AsmOperands<["printStep"]>;
        def : InstAlias<"grow $d", (ADD GPR:$d, 9)>;"""
    assert Machine(package_of(MACHINE + rows)).assemble("sub r1, 5\ngrow r2").data == bytes(
        [0b01_01_0001, 0b00_10_0010]
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ('def : InstAlias<"x $d", (ADD GPR:$d)>;', "'ADD' takes 2 operands ($d, $n), not 1"),
        ('def : InstAlias<"x $e", (ADD GPR:$d, 1)>;', "'$e' is not an operand of the alias's instruction"),
        ('def : InstAlias<"x", (ADD GPR:$d, 1)>;', "does not say what '$d' is"),
        ('def : InstAlias<"x", (ADD R0, 1), 1, "att">;', "no AsmParserVariant"),
        ('def : AsmMacro<"x", ["ADF R0, 1"]>;', "'ADF' is not an instruction"),
        ('def : AsmMacro<"x $n", ["ADD R0, $n +"]>;', "cannot read the expression"),
        ('def : AsmMacro<"x $n", ["ADD R0, $m + 1"]>;', "has no variable '$m'"),
        ('def : AsmMacro<"x", ["ADD R9, 1"]>;', "neither a register nor a feature"),
        ('def : AsmMacro<"x ${n:stop}", ["ADD R0, $n"]>;', "did you mean 'step'"),
        ('let Scale = 0 in def : AsmOperands<["step"]>;', "must be other than 0"),
        ('let Notation = "octal" in def : AsmOperands<["step"]>;', "the Notation of"),
        ('let Forms = [AsmForm<"$valeu">] in def : AsmOperands<["step"]>;', "did you mean 'value'"),
        ('let Fields = [AsmField<"f", 0, 1, [], "step">] in def : AsmOperands<["step"]>;', "made of itself"),
        ('def : AsmDialect { let ByteOrder = "middle"; }', '"little" or "big"'),
    ],
)
def test_a_bad_declaration_is_refused(assembly, rows, message):
    with pytest.raises(TdgenError) as failure:
        assembly(rows)
    assert message in str(failure.value)


def test_a_files_own_classes_of_these_names_are_left_alone(assembly):
    own = "class InstAlias<int n> { int N = n; } def : InstAlias<1>; class AsmDialect; def Mine : AsmDialect;"
    assert (assembly(own).aliases, assembly(own).is_declared) == ([], False)


@pytest.mark.slow
@pytest.mark.parametrize("overlay", sorted(path.name for path in PRELUDE_DIR.glob("tdgen/llvm/*.td")))
def test_an_overlay_is_harmless_where_nothing_matches(assembly, overlay):
    found = assembly(f'include "tdgen/llvm/{overlay}"')
    assert found.dialect.nop
    assert [each.record.name for each in found.undeclared] == ["step"]
