"""The rows that patterns give, and the errors. Expected rows follow the rules in docs/selection.md."""

import pytest
from selection_testing import BASE

from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.model.model import Model

OPS = "def U : Unary; def B : Binary; def T : Ternary; def W : WithImmediate;\n"


def test_alternatives_multiply_and_fragments_nest(rows_of):
    rows = rows_of(
        OPS
        + """
        def shift : PatFrags<(ops node:$x, node:$n), [(srl node:$x, node:$n), (sra node:$x, node:$n)]>;
        def halve : PatFrag<(ops node:$x), (shift node:$x, (i32 1))>;
        def twice : OutPatFrag<(ops node:$x), (U (U $x))>;
        def : Pat<(halve (halve GPR:$a)), (twice $a)>;
        def : Pat<(null_frag GPR:$a, GPR:$unused), (U $a)>;
        """
    )
    shapes = [(outer, inner) for outer in ("srl", "sra") for inner in ("srl", "sra")]
    assert rows == [f"({o}:i32 ({i}:i32 $a:i32, 1:i32), 1:i32) -> (U:i32 (U:i32 $a))" for o, i in shapes]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "result", "count"),
    [
        ("(add GPR:$a, GPR:$b)", "(B $a, $b)", 1),  # Swapping changes only the names.
        ("(add GPR:$a, imm:$b)", "(W $a, $b)", 1),  # A constant stays on the right.
        ("(add (sub GPR:$a, GPR:$b), GPR:$c)", "(T $a, $b, $c)", 2),
        ("(add (add (abs GPR:$a), (ctpop GPR:$b)), GPR:$c)", "(T $a, $b, $c)", 12),  # 3! orders, 2 bracketings.
        ("(and (or GPR:$a, GPR:$b), GPR:$a)", "(B $a, $b)", 4),  # A name used twice tells the operands apart.
    ],
)
def test_variants(rows_of, source, result, count):
    rows = rows_of(f"{OPS} def : Pat<{source}, {result}>;")
    assert len(rows) == len(set(rows)) == count


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pattern", "row"),
    [
        ("(trunc (i64 Pair:$a)), (EXTRACT_SUBREG $a, lo)", "(trunc:i32 $a:i64) -> (EXTRACT_SUBREG:i32 $a, lo)"),
        (
            "(anyext GPR:$a), (INSERT_SUBREG (IMPLICIT_DEF), $a, lo)",
            "(anyext:i64 $a:i32) -> (INSERT_SUBREG:i64 (IMPLICIT_DEF:i64), $a, lo)",
        ),
        (
            "(extractelt Pair:$a, 1), (EXTRACT_SUBREG $a, hi)",
            "(extractelt:i32 $a:v2i32, 1:iPTR) -> (EXTRACT_SUBREG:i32 $a, hi)",
        ),
        (
            "(fp_to_sint node:$a), (U (COPY_TO_REGCLASS $a, GPR))",
            "(fp_to_sint:i32 $a:f32) -> (U:i32 (COPY_TO_REGCLASS:i32 $a, GPR))",
        ),
        ("(sext_inreg GPR:$a, i8), (U $a)", "(sext_inreg:i32 $a:i32, i8:OtherVT) -> (U:i32 $a)"),
        ("(abs (i32 (bitconvert GPR:$a))), (U $a)", "(abs:i32 $a:i32) -> (U:i32 $a)"),
        ("(int_any FPR:$a, timm:$b), (FW $a, $b)", "(int_any:f32 $a:f32, (timm:i32):$b) -> (FW:f32 $a, $b)"),
        (
            "(sub GPR:$a, halved:$b), (W $a, halved:$b)",
            "(sub:i32 $a:i32, (imm:i32[halved]):$b) -> (W:i32 $a, (@halve #b))",
        ),
        ("(sub GPR:$a, imm:$b), (B $a, $b)", "(sub:i32 $a:i32, (imm:i32):$b) -> (B:i32 $a, $b)"),
        ("(abs GPR:$a), (D $a)", "(abs:i32 $a:i32) -> (D:i32 7, $a, 7)"),
        ("(abs GPR:$a), (D $a, 2)", "(abs:i32 $a:i32) -> (D:i32 7, $a, 2)"),
        ("(i32 (Parts GPR:$a, i32:$b)), (W $a, $b)", "(@Parts:i32 $a, $b) -> (W:i32 $a, $b)"),
    ],
)
def test_types_and_operands(rows_of, pattern, row):
    assert rows_of(
        OPS
        + """
        def int_any : Intrinsic<[llvm_anyfloat_ty], [LLVMMatchType<0>, llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<1>>]>;
        def FW : I<(outs FPR:$d), (ins FPR:$a, i32imm:$b)>;
        def halve : SDNodeXForm<imm, [{ half }]>;
        def halved : ImmLeaf<i32, [{ even }], halve>;
        def seven : OperandWithDefaultOps<i32, (ops (i32 7))>;
        def D : I<(outs GPR:$d), (ins seven:$fixed, GPR:$a, seven:$last)>;
        def Parts : ComplexPattern<i32, 2, "parts", [add]>;
        """
        + f"def : Pat<{pattern}>;"
    ) == [row]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "def : Pat<(add GPR:$a, FPR:$b), (B $a, $b)>;",
            ["type contradiction", "GPR:$a is i32, because that is the type of 'GPR'", "FPR:$b is f32", "'add' asks"],
        ),
        ("def : Pat<(fneg FPR:$a), (U $a)>;", ["type contradiction", "is f32", "the instruction's $a, of type 'GPR'"]),
        ("def : Pat<(i32 (zext (i64 Pair:$a))), (U (COPY $a))>;", ["to be narrower than", "is i64 and the second i32"]),
        ("def : Pat<(shl GPR:$a, 1), (U $a)>;", ["cannot infer the type of 1: it could be i32, i64 or v2i32"]),
        ("def : Pat<(abs GPR:$value), (U $valeu)>;", ["$valeu is used in the result", "did you mean '$value'?"]),
        ("def : Pat<(sub GPR:$a, GPR:$b), (U $a)>;", ["$b is bound in (sub GPR:$a, GPR:$b), but not used"]),
        ("def : Pat<(sub GPR:$a), (U $a)>;", ["'sub' takes 2 operands, but has 1 in (sub GPR:$a)"]),
        ("def : Pat<(abs GPR:$a), (B $a)>;", ["'B' is given 1 operand in (B $a), but $b is missing"]),
        ("def : Pat<(abs GPR:$a), (U $a, 1)>;", ["'U' is given 2 operands", "it takes 1"]),
        ("def : Pat<(not GPR:$a, GPR:$b), (B $a, $b)>;", ["the fragment 'not' takes 1 operand, not 2"]),
        (
            "def X : I<(outs GPR:$d), (ins GPR:$a, i8imm:$b)>; def : Pat<(abs GPR:$a), (X $a, 256)>;",
            ["256 does not fit in i8"],
        ),
        (
            "def w { bits<16384> w = 0; let w{16383} = 1; } def : Pat<(abs GPR:$a), (W $a, w.w)>;",
            ["cannot need more than 1,024 bits"],
        ),
        ("def : Pat<(U GPR:$a), (U $a)>;", ["'U' can be in the result of a pattern, but not in its source"]),
        ("def : Pat<(abs GPR:$a), (ctpop $a)>;", ["(ctpop $a) can be in the source of a pattern, but not"]),
        ("def : Pat<(GPR GPR:$a), (U $a)>;", ["'GPR' cannot be the operator of a pattern"]),
        ('def : Pat<(abs "a"), (U 0)>;', ['"a" cannot be part of a pattern']),
        ("def : Pat<(abs (store GPR:$a, GPR:$a)), (U $a)>;", ["has no result, so it cannot be an operand"]),
        ("def : Pat<(i64 (zext GPR:$a)), (REG_SEQUENCE Pair, $a)>;", ["REG_SEQUENCE takes a register class"]),
        ("def X : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$e, (abs GPR:$a))]>;", ["cannot set GPR:$e", "are: $d"]),
        ("def X : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (abs GPR:$b))]>;", ["operand $a does not appear"]),
        ("def f : PatFrag<(ops node:$a), (abs node:$b)>;", ["$a of the fragment 'f' is never used"]),
        (
            "def f : PatFrag<(ops node:$a), (abs node:$a)> { let Fragments = [(abs (f node:$a))]; }",
            ["the fragment 'f' is recursive: f -> f"],
        ),
        (
            "let mayLoad = false in def X : Unary; def : Pat<(load GPR:$p), (X $p)>;",
            ["the pattern may load, but no instruction in its result has mayLoad set"],
        ),
    ],
)
def test_errors_say_what_and_why(errors_of, text, parts):
    message = errors_of(BASE + OPS + text)
    assert f"test.td:{(BASE + OPS).count(chr(10)) + 2}:" in message.splitlines()[0]
    assert [part for part in parts if part not in message] == []


def test_all_errors_come_at_once_each_with_its_defm(errors_of):
    message = errors_of(
        BASE + OPS + "multiclass M<SDNode op> { def : Pat<(op GPR:$a), (U $a)>; }\ndefm : M<fneg>;\ndefm : M<add>;"
    )
    assert message.count("error:") == message.count("in multiclass 'M'") == 2


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        ("(add 1, GPR:$a), (U $a)", "must be on its right"),
        ("(abs GPR:$a), (EXTRACT_SUBREG (COPY $a), lo)", "cannot infer the type of (COPY $a)"),
    ],
)
def test_a_pattern_that_llvm_drops_is_left_out_with_a_warning(selection_of, pattern, reason):
    selection = selection_of(f"{OPS} def : Pat<{pattern}>;")
    assert selection.rules == ()
    assert [reason in warning.message for warning in selection.warnings] == [True]


@pytest.mark.parametrize(
    ("first", "step", "limit"),
    [
        ("[(abs node:$x), (ctpop node:$x)]", "(g{0} (g{0} node:$x))", "pattern-variants"),
        ("[(abs node:$x)]", "(g{0} (g{0} node:$x))", "pattern-depth"),
        ("[(abs node:$x)]", "(sub (g{0} node:$x), (g{0} node:$x))", "pattern-size"),
    ],
)
def test_fragments_that_double_meet_a_limit(errors_of, first, step, limit):
    lines = [f"def g{n + 1} : PatFrag<(ops node:$x), {step.format(n)}>;" for n in range(40)]
    message = errors_of(f"def g0 : PatFrags<(ops node:$x), {first}>;\n" + "\n".join(lines))
    assert message.count("error:") == 1
    assert f"--limit {limit}=N" in message


def test_the_limit_on_variants_counts_commuted_ones_and_can_be_raised(load):
    pattern = "def : Pat<(add (add (abs GPR:$a), (ctpop GPR:$b)), GPR:$c), (T $a, $b, $c)>;"
    text = f'include "tdgen/target.td"\n{BASE}{OPS}{pattern}'
    with pytest.raises(TdgenError, match="more than 11 variants of one pattern"):
        _ = Model(load(text, limits=Limits(pattern_variants=11))).selection
    assert len(Model(load(text, limits=Limits(pattern_variants=12))).selection.rules) == 12


def test_the_table_holds_a_repeated_row_once_unless_it_names_another_register_class(selection_of):
    selection = selection_of(
        OPS
        + """
        def Other : RegisterClass<"T", [i32], 32, (add GPR)>;
        def : Pat<(abs GPR:$a), (U $a)>;
        def : Pat<(abs GPR:$b), (U $b)>;
        def : Pat<(ctpop GPR:$a), (i32 GPR:$a)>;
        def : Pat<(ctpop Other:$a), (i32 Other:$a)>;
        """
    )
    assert len(selection.rules) == 4
    assert sorted(rule.emits for rule in selection.table) == ["GPR", "Other", "U"]
