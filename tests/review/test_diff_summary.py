"""The summary of `tdgen diff`: instructions, tables and patterns, and which changes are breaking."""

import pytest

TABLE = """class Cost<int n> { string Name = NAME; int Cycles = n; }
def Costs : GenericTable { let FilterClass = "Cost"; let Fields = ["Name", "Cycles"]; }
def Fast : Cost<1>;
def Slow : Cost<9>;
"""


@pytest.fixture
def summary(diff):
    """The exit status under `--fail-on breaking`, and the lines above the records."""

    def run(old, new):
        result = diff(old, new, "--fail-on", "breaking")
        return result.status, result.out.partition("records:")[0].splitlines()

    return run


def test_an_opcode_names_its_bits(summary, cpu):
    assert summary(cpu, cpu.replace('Alu<2, "sub"', 'Alu<6, "sub"')) == (
        1,
        [
            "2 instructions with a changed encoding (breaking)",
            "  bit 14: SUB_i (0x3000 -> 0x7000), SUB_r (0x2000 -> 0x6000)",
        ],
    )


def test_operands_that_swap_places_change_the_encoding(summary, cpu):
    status, lines = summary(cpu, cpu.replace("10} = d", "10} = a").replace("8} = a", "8} = d"))
    assert (status, lines[1]) == (1, "  bits 11...8: ADD_i, ADD_r, SUB_i, SUB_r")


def test_a_changed_operand_is_breaking(summary, cpu):
    old = cpu.replace("def Imm", "def Wide : Operand<i32>;\ndef Imm")
    assert summary(old, old.replace("(ins Imm:$b)", "(ins Wide:$b)")) == (
        1,
        ["2 instructions with changed operands (breaking)", "  Imm:$b -> Wide:$b: ADD_i, SUB_i"],
    )


def test_flags_and_additions_are_not_breaking(summary, cpu):
    new = cpu.replace("def _r", "let isCommutable = 1 in def _r") + 'def NOP : Op<9, "nop", (ins GPR:$b)>;'
    assert summary(cpu, new) == (
        0,
        ["1 instruction added", "  NOP", "2 instructions with changed flags", "  +isCommutable: ADD_r, SUB_r"],
    )


@pytest.mark.slow
def test_a_removed_instruction_takes_its_patterns_along(summary, cpu):
    assert summary(cpu, cpu.replace('defm SUB : Alu<2, "sub", sub>;', "")) == (
        1,
        [
            "2 instructions removed (breaking)",
            "  SUB_i, SUB_r",
            "2 patterns removed",
            "  (sub:i32 $x:i32, (imm:i32):$y) -> (SUB_i:i32 $x, #y)",
            "  (sub:i32 $x:i32, $y:i32) -> (SUB_r:i32 $x, $y)",
        ],
    )


@pytest.mark.slow
def test_a_rename_leaves_the_patterns_as_they_were(summary, cpu):
    renamed = ["2 instructions renamed (breaking)", "  SUB_i -> MINUS_i, SUB_r -> MINUS_r"]
    assert summary(cpu, cpu.replace("defm SUB", "defm MINUS")) == (1, renamed)
    _, lines = summary(cpu, cpu.replace('SUB : Alu<2, "sub"', 'MINUS : Alu<2, "less"'))
    assert lines[:3] == [*renamed, "2 instructions with changed assembly text (breaking)"]


def test_another_opcode_on_the_same_line_is_no_rename(summary, cpu):
    _, lines = summary(cpu, cpu.replace('SUB : Alu<2, "sub", sub', 'MUL : Alu<8, "mul", mul'))
    assert lines[:4] == [
        "2 instructions added",
        "  MUL_i, MUL_r",
        "2 instructions removed (breaking)",
        "  SUB_i, SUB_r",
    ]


def test_a_new_pattern_takes_inputs_from_a_more_general_one(summary, cpu):
    _, lines = summary(cpu, cpu + "def : Pat<(add i32:$x, -1), (SUB_i $x, 1)>;")
    assert lines == [
        "1 pattern added",
        "  (add:i32 $x:i32, -1:i32) -> (SUB_i:i32 $x, 1)",
        "1 input with another winning pattern",
        "  (add:i32 $x:i32, -1:i32): ADD_i -> SUB_i",
    ]


def test_added_complexity_changes_a_winner(summary, cpu):
    _, lines = summary(
        cpu, cpu.replace("def : Pat<(node i32:$x, i32", "let AddedComplexity = 9 in def : Pat<(node i32:$x, i32")
    )
    assert lines[0] == "2 inputs with another winning pattern"
    assert "  (sub:i32 $x:i32, (imm:i32):$y): SUB_i -> SUB_r" in lines


@pytest.mark.slow
def test_a_reordering_counts_only_where_it_breaks_a_tie(diff, cpu):
    first, second = (f"def : Pat<(xor i32:$x, i32:$y), ({name} $x, $y)>;\n" for name in ("ADD_r", "SUB_r"))
    result = diff(cpu + first + second, cpu + second + first, "--exit-code")
    assert result.status == 1
    assert "(xor:i32 $x:i32, $y:i32): ADD_r -> SUB_r" in result.out
    add = 'defm ADD : Alu<0, "add", add>;\n'
    assert diff(cpu, cpu.replace(add, "") + add).out == "no changes\n"


def test_table_rows(summary, cpu):
    assert summary(cpu + TABLE, cpu + TABLE.replace("Cost<9>", "Cost<8>") + "def Free : Cost<0>;") == (
        0,
        ["1 table row added", "  Costs: Free", "1 table row changed", "  Costs.Cycles (9 -> 8): Slow"],
    )


def test_registers(summary, cpu):
    _, lines = summary(cpu, cpu.replace('"R%u", 0, 3', '"R%u", 0, 2'))
    assert lines == ["1 register class changed (breaking)", "  members (removed R3): GPR"]


@pytest.mark.slow
def test_a_model_that_cannot_be_built_still_has_its_records_compared(diff, cpu):
    broken = cpu + "def BAD : Instruction { let OutOperandList = (outs 1); let InOperandList = (ins); int V = 1; }"
    result = diff(broken, broken.replace("V = 1", "V = 2"))
    assert (result.status, "V: 1 -> 2" in result.out) == (0, True)
    assert "the instructions cannot be read, so they are not compared" in result.err
    result = diff(broken, broken.replace("V = 1", "V = 2"), "--fail-on", "breaking")
    assert (result.status, "cannot tell whether the change is breaking" in result.err) == (1, True)
    assert diff(broken, broken.replace("outs 1", "outs"), "--fail-on", "breaking", "--allow", "generation").status == 0


def test_only_the_patterns_that_a_change_reaches_are_inferred(diff, cpu):
    old = cpu + 'def MUL : Op<8, "mul", (ins GPR:$b)>;\ndef : Pat<(mul i32:$x, i32:$y), (MUL $x)>;\n'
    result = diff(old, old + "def : Pat<(add i32:$x, -1), (SUB_i $x, 1)>;")
    assert (result.err, "ADD_i -> SUB_i" in result.out) == ("", True)


def test_a_change_reaches_patterns_through_the_records_that_they_hold(summary, cpu):
    old = cpu + "def plus : PatFrag<(ops node:$a), (or node:$a, 1)>;\ndef : Pat<(plus i32:$x), (ADD_i $x, 1)>;"
    assert summary(old, old.replace("(or node", "(xor node"))[1] == [
        "1 pattern added",
        "  (xor:i32 $x:i32, 1:i32) -> (ADD_i:i32 $x, 1)",
        "1 pattern removed",
        "  (or:i32 $x:i32, 1:i32) -> (ADD_i:i32 $x, 1)",
    ]


@pytest.mark.slow
def test_a_pattern_s_conditions_and_result(summary, cpu):
    old = cpu + 'def Fast : Predicate<"fast">;\ndef : Pat<(or i32:$x, 1), (ADD_i $x, 1)>;'
    assert summary(old, old.replace("1)>;", "1)>, Requires<[Fast]>;"))[1] == [
        "1 pattern with changed conditions",
        "  (or:i32 $x:i32, 1:i32) -> (ADD_i:i32 $x, 1): added Fast",
    ]
    assert summary(old, old.replace("$x, 1)>;", "$x, 2)>;"))[1] == [
        "1 pattern with a changed result",
        "  (or:i32 $x:i32, 1:i32): (ADD_i:i32 $x, 1) -> (ADD_i:i32 $x, 2)",
    ]


def test_a_new_pattern_changes_the_flags_of_an_instruction_that_is_as_it_was(summary, cpu):
    old = cpu + 'def LD : Op<8, "ld", (ins GPR:$b)>;\n'
    _, lines = summary(old, old + "def : Pat<(i32 (load (add i32:$x, i32:$y))), (LD $x, $y)>;")
    assert lines[:2] == ["1 instruction with changed flags", "  +mayLoad: LD"]


@pytest.mark.slow
def test_thousands_of_records_fit_on_a_screen_unless_all_are_asked_for(diff):
    old = "class C {\n  bit Flag = 0;\n}\nforeach i = 1...3000 in def R#i : C;"
    new = old.replace("= 0", "= 1")
    assert len(diff(old, new).out) < 300
    assert "R3000" in diff(old, new, "--all").out


def test_a_rename_is_seen_beside_other_changes(diff, cpu):
    new = (
        cpu.replace("defm SUB", "defm MINUS")
        .replace("(ins Imm:$b)", "(ins Imm:$b, Imm:$c)")
        .replace('i") $x, $y', 'i") $x, $y, 0')
    )
    out = diff(cpu, new).out
    assert "SUB_i -> MINUS_i, SUB_r -> MINUS_r" in out
    assert "added Imm:$c: ADD_i, MINUS_i" in out
    assert "InOperandList: added Imm:$c\n" in out
    assert "winning" not in out


@pytest.mark.slow
def test_what_an_anonymous_defm_makes_is_named_by_its_arguments(summary, cpu):
    _, lines = summary(cpu, cpu + 'defm : Alu<8, "or", or>;')
    assert sorted(lines[1].strip().replace(", Alu", "\nAlu").splitlines()) == [
        'Alu<8, "or", or>_i',
        'Alu<8, "or", or>_r',
    ]
    assert '  (or:i32 $x:i32, $y:i32) -> (Alu<8, "or", or>_r:i32 $x, $y)' in lines
