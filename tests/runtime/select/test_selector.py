"""Covering blocks. The expected listings follow from the patterns beside them and docs/selection.md."""

import pytest
from selection_testing import BASE, given, imm, listing, load, op, store

from tdgen.runtime import MachineNode, Memory, MissingHooksError, Node, SelectionError, Selector

CPU = """
def ADD : Selects<add>;
def SUB : Selects<sub>;
def MUL : Selects<mul>;
def LI : I<(outs GPR:$d), (ins i32imm:$v), [(set GPR:$d, imm:$v)]>;
def LD : I<(outs GPR:$d), (ins GPR:$p), [(set GPR:$d, (load GPR:$p))]>;
def ST : I<(outs), (ins GPR:$v, GPR:$p), [(store GPR:$v, GPR:$p)]>;
def MAD : Ternary;
def : Pat<(add (mul GPR:$a, GPR:$b), GPR:$c), (MAD $a, $b, $c)>;
def SUBM : Binary;
def : Pat<(sub GPR:$a, (load GPR:$p)), (SUBM $a, $p)>;
"""
a, b, c, p, q = map(given, "abcpq")


@pytest.fixture
def selector_of(package_of):
    return lambda text="", features=(), **hooks: Selector(package_of(BASE + CPU + text), features, hooks)


def test_a_node_is_folded_only_if_nothing_else_uses_it(selector_of):
    select, product = selector_of().select, op("mul", a, b)
    assert listing(select([op("add", c, product)])) == ["MAD a b c"]
    assert listing(select([op("add", product, product)])) == ["MUL a b", "ADD %0 %0"]
    selection = select([op("add", product, c)], live_out=[product])
    assert listing(selection) == ["MUL a b", "ADD %0 c"]
    assert selection.live_out == selection.instructions[:1]


def test_memory_operations_keep_their_order(selector_of):
    select, first, second, write = selector_of().select, load(p), load(q), store(b, q)
    assert listing(select([write, first, op("sub", a, first)])) == ["ST b q", "SUBM a p"]
    assert listing(select([first, write, op("sub", a, first)])) == ["LD p", "ST b q", "SUB a %0"]
    assert listing(select([first, second, op("sub", second, first)])) == ["LD p", "LD q", "SUB %1 %0"]
    assert listing(select([first, second, op("sub", first, second)])) == ["LD p", "SUBM %0 q"]
    own = MachineNode("ST", (), [b, q])
    assert listing(select([first, own, op("sub", a, first)])) == ["LD p", "ST b q", "SUB a %0"]


def test_a_live_out_value_goes_last_unless_it_is_listed(selector_of):
    select, total, write = selector_of().select, op("add", a, b), store(a, p)
    assert listing(select([write], live_out=[total])) == ["ST a p", "ADD a b"]
    assert listing(select([total, write], live_out=[total])) == ["ADD a b", "ST a p"]


def test_read_modify_write_needs_one_address(selector_of):
    select = selector_of("""
        def INC : I<(outs), (ins GPR:$p), [(store (i32 (add (load GPR:$p), 1)), GPR:$p)]>;
    """).select
    old = load(p)
    assert listing(select([old, store(op("add", old, imm(1)), p)])) == ["INC p"]
    assert listing(select([old, store(op("add", old, imm(1)), q)])) == ["LD p", "LI 1", "ADD %0 %1", "ST %2 q"]


def test_a_constant_folds_into_many_users_and_is_loaded_once(selector_of):
    select = selector_of(
        """
        def small : ImmLeaf<i32, [{ fits }]>;
        def negate : SDNodeXForm<imm, [{ minus }]>;
        def ADDI : WithImmediate;
        def : Pat<(sub GPR:$a, small:$b), (ADDI $a, (negate $b))>;
        def NOT : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (not GPR:$a))]>;
        """,
        small=lambda value: value < 8,
        negate=lambda value: -value,
    ).select
    three = imm(3)
    block = [op("sub", a, three), op("mul", b, three), op("mul", c, three), op("sub", a, imm(9))]
    assert listing(select(block)) == ["LI 3", "ADDI a -3", "MUL b %0", "MUL c %0", "LI 9", "SUB a %4"]
    assert listing(select([op("xor", a, imm(-1)), op("xor", b, imm(2**32 - 1))])) == ["NOT a", "NOT b"]


ADDRESSED = """
def Address : ComplexPattern<i32, 2, "address">;
def Memory : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }
def LB : I<(outs GPR:$d), (ins Memory:$m), [(set GPR:$d, (sextloadi8 Address:$m))]>;
"""


def test_a_complex_pattern_may_give_old_nodes_and_new(selector_of):
    def address(value):
        if value.op == "add":
            return value.operands[0], value.operands[1].value
        return op("mul", value, Node("imm", "i32", value=4)), Node("timm", "i32", value=0)

    select = selector_of(ADDRESSED, Address=address).select
    assert listing(select([load(op("add", p, imm(8)), "i8", extension="sign")])) == ["LB p 8"]
    assert listing(select([load(p, "i8", extension="sign")])) == ["LI 4", "MUL p %0", "LB %1 0"]


def test_a_load_that_a_hook_reaches_is_not_also_folded(selector_of):
    select = selector_of(ADDRESSED, Address=lambda value: (value.operands[1], 0)).select
    pointer = load(p)
    difference = op("sub", a, pointer)
    block = [pointer, difference, load(difference, "i8", extension="sign")]
    assert listing(select(block, live_out=[difference])) == ["LD p", "SUB a %0", "LB %0 0"]


def test_declared_conditions_need_no_hook(selector_of):
    selector = selector_of("""
        def local : LoadFrag<zextloadi16> { let AddressSpaces = [3]; let MinAlignment = 2; }
        def LH : I<(outs GPR:$d), (ins GPR:$p), [(set GPR:$d, (local GPR:$p))]>;
        def SB : I<(outs), (ins GPR:$v, GPR:$p), [(truncstorei8 GPR:$v, GPR:$p)]>;
        def unused_add : AtomicFrag<atomic_load_add> {
          let HasNoUse = true;
          let IsAtomicOrderingAcquireOrStronger = false;
        }
        def FETCH_ADD : Selects<atomic_load_add>;
        def ADD_TO : I<(outs), (ins GPR:$p, GPR:$v)>;
        def : Pat<(unused_add GPR:$p, GPR:$v), (ADD_TO $p, $v)>;
    """)
    good = {"type": "i16", "extension": "zero", "address_space": 3, "alignment": 4}
    assert "LH" in selector.match(load(p, **good)).result
    for change in [{"type": "i8"}, {"extension": "sign"}, {"address_space": 1}, {"alignment": 1}, {"indexed": True}]:
        assert selector.match(load(p, **good | change)) is None
    assert listing(selector.select([store(a, p, "i8"), store(a, p)])) == ["SB a p", "ST a p"]
    weak = Node("atomic_load_add", "i32", [p, a], memory=Memory("i32", ordering="release"))
    strong = Node("atomic_load_add", "i32", [p, a], memory=Memory("i32", ordering="seq_cst"))
    assert listing(selector.select([weak, strong])) == ["ADD_TO p a", "FETCH_ADD p a"]
    assert listing(selector.select([weak], live_out=[weak])) == ["FETCH_ADD p a"]


def test_several_results_and_implicit_registers(selector_of):
    select = selector_of("""
        def Two : SDTypeProfile<2, 2, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>;
        def divrem : SDNode<"DIVREM", Two>;
        def addflags : SDNode<"ADDF", Two>;
        def DIV : I<(outs GPR:$r, GPR:$q), (ins GPR:$a, GPR:$b), [(set GPR:$q, GPR:$r, (divrem GPR:$a, GPR:$b))]>;
        let Defs = [FLAGS] in
        def ADDF : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, FLAGS, (addflags GPR:$a, R3))]>;
    """).select
    both = Node("divrem", ["i32", "i32"], [a, b])
    assert listing(select([op("sub", both, both.result(1))])) == ["DIV a b", "SUB %0.1 %0"]
    flagged = Node("addflags", ["i32", "i32"], [a, b])
    assert listing(select([op("sub", c, flagged.result(1))])) == ["CopyToReg R3 b", "ADDF a", "SUB c %1.1"]


def test_a_result_may_be_many_instructions_or_none(selector_of):
    select = selector_of("""
        def : Pat<(v2i32 (bitconvert (i64 Pair:$x))), (v2i32 Pair:$x)>;
        def : Pat<(i64 (zext (i32 (load GPR:$p)))), (REG_SEQUENCE Pair, (LD $p), lo, (LI 0), hi)>;
    """).select
    cast = op("bitconvert", op("zext", load(p), type="i64"), type="v2i32")
    cast.operands[0].origin = "line 7"
    selection = select([], live_out=[cast])
    assert listing(selection) == ["LD p", "LI 0", "REG_SEQUENCE Pair %0 lo %1 hi"]
    assert selection.live_out == selection.instructions[-1:]
    assert [(node.memory, node.origin) for node in selection.instructions[:2]] == [
        (Memory("i32"), "line 7"),
        (None, "line 7"),
    ]


def test_a_hook_gets_a_fragments_operands_in_every_variant(selector_of):
    select = selector_of(
        """
        def ordered : PatFrag<(ops node:$x, node:$y), (and (mul node:$x, node:$x), node:$y), [{ x before y }]> {
          let PredicateCodeUsesOperands = true;
        }
        def ORDERED : Selects<ordered>;
        def AND : Selects<and>;
        """,
        ordered=lambda node, x, y: x.value < y.value,
    ).select
    assert listing(select([op("and", b, op("mul", a, a))])) == ["ORDERED a b"]
    assert listing(select([op("and", op("mul", b, b), a)])) == ["MUL b b", "AND %0 a"]


FEATURED = """
def Wide : SubtargetFeature<"wide", "", "", "">;
def HasWide : Predicate<"wide">, AssemblerPredicate<(all_of Wide)>;
def IsFast : Predicate<"fast">;
def Mode64 : HwMode<[HasWide]>;
def Word : ValueTypeByHwMode<[DefaultMode, Mode64], [i32, i64]>;
def Words : RegisterClass<"Test", [Word], 32, (add R0)>;
def ABS : I<(outs Words:$d), (ins Words:$a), [(set Words:$d, (abs Words:$a))]>;
def odd : ImmLeaf<i32, [{ odd }]>;
def ORI : WithImmediate;
def : Pat<(or GPR:$a, odd:$b), (ORI $a, $b)>, Requires<[HasWide, IsFast]>;
"""


def test_features_choose_rules_and_the_hooks_that_they_need(package_of):
    package = package_of(BASE + FEATURED)
    with pytest.raises(MissingHooksError) as missing:
        Selector(package, ["Wide"])
    assert missing.value.names == ("IsFast", "odd")
    with pytest.raises(ValueError, match="unknown feature 'wide'; did you mean 'Wide'"):
        Selector(package, "wide")
    narrow, wide = Selector(package), Selector(package, ["Wide"], {"IsFast": lambda: True, "odd": lambda v: v % 2})
    nodes = [op("abs", a), op("abs", given("x", "i64"), type="i64"), op("or", a, imm(1))]
    assert [narrow.match(node) is not None for node in nodes] == [True, False, False]
    assert [wide.match(node) is not None for node in nodes] == [False, True, True]


def test_a_mode_without_its_hook_hides_no_other_hook(package_of):
    package = package_of(
        BASE
        + """
        def IsLarge : Predicate<"large">;
        def Large : HwMode<[IsLarge]>;
        def Word : ValueTypeByHwMode<[DefaultMode, Large], [i32, i64]>;
        def Words : RegisterClass<"Test", [Word], 32, (add R0)>;
        def odd : ImmLeaf<i32, [{ odd }]>;
        def ORI : I<(outs Words:$d), (ins Words:$a, i32imm:$b), [(set Words:$d, (or Words:$a, odd:$b))]>;
        """
    )
    with pytest.raises(MissingHooksError) as missing:
        Selector(package)
    assert missing.value.names == ("IsLarge", "odd")


def test_a_failure_says_which_rules_came_closest_and_why(selector_of):
    select = selector_of(FEATURED + "def : Pat<(or (mul GPR:$a, GPR:$b), GPR:$c), (MAD $a, $b, $c)>;").select
    product = op("mul", a, b)
    node = op("or", product, imm(1))
    with pytest.raises(SelectionError) as failure:
        select([node], live_out=[product])
    assert failure.value.node is node
    assert [miss.reason for miss in failure.value.near_misses] == [
        "the predicate HasWide does not hold",
        "operand 0 has other users, so it cannot be folded",
        "operand 1 is imm, not mul",
    ]
    assert "(ORI:i32 $a, #b)" in str(failure.value)
    with pytest.raises(SelectionError, match="no rule has rotl at its root"):
        select([op("rotl", a, b)])


def test_mistakes_in_a_block_are_refused(selector_of):
    select = selector_of(
        ADDRESSED + "def : Pat<(abs:$x (i32 srcvalue)), (ADD $x, $x)>;", Address=lambda value: (value,)
    ).select
    with pytest.raises(TypeError, match="must be nodes, but one is 5"):
        select([op("add", a, 5)])
    with pytest.raises(TypeError, match="a block lists nodes, but one is 5"):
        select([5])
    with pytest.raises(TypeError, match="live_out lists nodes and their results, but one is 5"):
        select([], live_out=[5])
    with pytest.raises(SelectionError, match="no rule has load at its root; that is a fragment"):
        select([op("load", p)])
    with pytest.raises(SelectionError, match="did you mean 'mul'"):
        select([op("mull", a, b)])
    with pytest.raises(TypeError, match="Address must return None or 2 operands"):
        select([load(p, "i8", extension="sign")])
    with pytest.raises(SelectionError, match="has the node itself as an operand"):
        select([op("abs", a)])
    late = load(p)
    with pytest.raises(ValueError, match="after a node that uses it"):
        select([op("add", late, a), store(a, p), late])


@pytest.mark.slow
def test_a_very_deep_dag(selector_of):
    value = a
    for _ in range(20_000):
        value = op("sub", value, value)
    assert len(selector_of().select([value]).instructions) == 20_000


def test_a_very_deep_dag_that_a_hook_makes(selector_of):
    def address(value):
        for _ in range(3000):
            value = op("sub", value, b)
        return value, 0

    selection = selector_of(ADDRESSED, Address=address).select([load(p, "i8", extension="sign")])
    assert [instruction.op for instruction in selection.instructions] == ["SUB"] * 3000 + ["LB"]


def test_any_result_of_an_input_comes_back_as_it_is(selector_of):
    pair = Node("input", ["i32", "i32"], value="pair")
    selection = selector_of().select([op("sub", pair, pair.result(1))], live_out=[pair.result(1)])
    assert listing(selection) == ["SUB pair pair.1"]
    assert selection.live_out == (pair.result(1),)


def test_a_row_that_repeats_a_higher_one_is_written_once(package_of):
    patterns = """
        def ABS : Unary;
        def OTHER : Unary;
        def : Pat<(abs GPR:$a), (ABS $a)>;
        def : Pat<(abs GPR:$a), (OTHER $a)>;
        def : Pat<(abs GPR:$a), (ABS $a)>;
        def : Pat<(abs GPR:$renamed), (ABS $renamed)>;
    """
    rules = package_of(BASE + patterns).selection.RULES
    assert [rule.result for rule in rules] == ["(ABS:i32 $a)", "(OTHER:i32 $a)"]


def test_operators_with_one_opcode_share_their_rules(selector_of):
    select = selector_of("""
        def minus : SDNode<"ISD::SUB", SDTIntBinOp>;
        def DEC : I<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (minus GPR:$a, 1))]>;
    """).select
    block = [op("sub", a, imm(1)), op("minus", a, b), op("ISD::SUB", b, imm(1))]
    assert listing(select(block)) == ["DEC a", "SUB a b", "DEC b"]


@pytest.mark.slow
def test_awkward_names_survive_the_notation(selector_of):
    select = selector_of(
        """
        def "odd (op): [x], é" : SDNode<"ODD", SDTIntUnaryOp>;
        def "5" : Register<"five">;
        def "a $b%20\\\\" : Binary;
        def : Pat<(!cast<SDNode>("odd (op): [x], é") GPR:$a), (!cast<I>("a $b%20\\\\") $a, !cast<Register>("5"))>;
        """
    ).select
    (instruction,) = select([op("odd (op): [x], é", a)]).instructions
    assert (instruction.op, instruction.operands) == ("a $b%20\\", (a, "5"))


@pytest.mark.parametrize("spelling", [-2, 0xFFFFFFFE])
def test_a_constant_is_the_same_to_hooks_however_it_is_spelt(selector_of, spelling):
    select = selector_of(
        """
        def small : ImmLeaf<i32, [{ small }]>;
        def tiny : TImmLeaf<i32, [{ tiny }]>;
        def negated : SDNodeXForm<imm, [{ negated }]>;
        def W : WithImmediate;
        def : Pat<(or GPR:$a, small:$b), (W $a, small:$b)>;
        def : Pat<(xor GPR:$a, tiny:$b), (W $a, $b)>;
        def : Pat<(sub GPR:$a, imm:$b), (W $a, (negated $b))>;
        def : Pat<(i32 (load (iPTR -2))), (LD 7)>;
        """,
        small=lambda value: -8 <= value < 8,
        tiny=lambda value: -4 <= value < 4,
        negated=lambda value: -value,
    ).select
    assert listing(select([op("or", a, imm(spelling))])) == ["W a -2"]
    assert listing(select([op("xor", a, Node("timm", "i32", value=spelling))])) == ["W a -2"]
    assert listing(select([op("sub", a, imm(spelling))])) == ["W a 2"]
    assert listing(select([load(imm(spelling))])) == ["LD 7"]


def test_a_hook_overrides_the_features_of_a_predicate_or_a_mode(package_of):
    package = package_of(BASE + FEATURED)
    nodes = [op("abs", given("x", "i64"), type="i64"), op("or", a, imm(1))]

    def matches(features, **hooks):
        selector = Selector(package, features, {"IsFast": lambda: True, "odd": lambda v: v % 2, **hooks})
        return [selector.match(node) is not None for node in nodes]

    assert matches(["Wide"], HasWide=lambda: False) == [False, False]
    assert matches([], HasWide=lambda: True) == [True, True]
    assert matches(["Wide"], Mode64=lambda: False) == [False, True]
