"""Register sets, tuples and classes. Members are as llvm-tblgen gives them, which the last test checks."""

import re

import pytest

REGISTERS = """
let Namespace = "T" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
  foreach i = 0...7 in def R#i : Register<"r"#i> { let HWEncoding = i; }
}
class Set<dag members> : RegisterClass<"T", [i32], 32, members>;
def GPR : Set<(sequence "R%u", 0, 7)>;
def Pairs : RegisterTuples<[lo, hi], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)], ["a", "b", "c", "d"]>;
def Wide : RegisterClass<"T", [i64], 64, (add Pairs)>;
"""

SETS = {
    "(add R3, R1, R3, [R2, R1])": "312",
    "(sub GPR, R1, (add R5, R6))": "02347",
    "(and (add R5, R2, R1), (trunc GPR, 3))": "21",
    "(shl GPR, 6)": "67",
    "(trunc GPR, 20)": "01234567",
    "(rotl GPR, 3)": "34567012",
    "(rotl GPR, -1)": "70123456",
    "(rotr GPR, 10)": "67012345",
    "(decimate GPR, 3)": "036",
    "(interleave (add R0, R1, R2), (add R7, R0))": "0712",
    '(sequence "R%u", 6, 1, 2)': "642",
    '(sequence "R%d", 1, 7, 3)': "147",
}
CLASSES = "".join(f"def C{i} : Set<{text}>;\n" for i, text in enumerate(SETS))


def test_set_operators(model_of):
    classes = model_of(REGISTERS + CLASSES).target.register_classes
    found = {text: "".join(name[1] for name in classes[f"C{i}"].members) for i, text in enumerate(SETS)}
    assert found == SETS


def test_tuples_are_named_after_their_parts_and_encoded_as_the_first(package_of):
    registers = package_of(REGISTERS).registers
    pair = registers.REGISTERS["R2_R3"]
    assert (pair.asm_name, pair.encoding, pair.sub_registers) == ("b", 2, (("lo", "R2"), ("hi", "R3")))
    assert registers.REGISTER_CLASSES["Wide"].members == ("R0_R1", "R2_R3", "R4_R5", "R6_R7")
    assert registers.REGISTER_CLASSES["Wide"].size == 64
    assert registers.SUBREG_INDICES["hi"][1:3] == (32, 32)


NESTED = """
let Namespace = "T" in {
  def first : SubRegIndex<64>;
  def second : SubRegIndex<64, 64>;
  def third_word : ComposedSubRegIndex<second, lo>;
  def middle : SubRegIndex<64, 32> { let CoveringSubRegIndices = [hi, third_word]; }
  let CoveredBySubRegs = true in {
    foreach i = 0...2 in def D#i : RegisterWithSubRegs<"d", !foreach(j, [i, !add(i, 1)], !cast<Register>("R"#j))> {
      let SubRegIndices = [lo, hi];
    }
    def Q : RegisterWithSubRegs<"q", [D0, D2]> { let SubRegIndices = [first, second]; }
  }
}
"""
# As `llvm-tblgen -gen-register-info -register-info-debug` lists them.
PARTS_OF_Q = {"first": "D0", "second": "D2", "lo": "R0", "hi": "R1", "third_word": "R2", "middle": "D1"}


def test_a_part_is_found_by_its_index_at_any_depth(package_of):
    registers = package_of(REGISTERS.partition("def Pairs")[0] + NESTED).registers
    assert {index: registers.sub_register("Q", index) for index in registers.SUBREG_INDICES} == PARTS_OF_Q
    assert registers.sub_register("D0", "middle") is registers.sub_register("R0", "lo") is None


def test_types_and_sizes_by_hardware_mode(package_of):
    package = package_of(f"""{REGISTERS}
        def F64 : SubtargetFeature<"64", "", "", "">;
        def Is64 : Predicate<"">, AssemblerPredicate<(all_of F64)>;
        def M64 : HwMode<[Is64]>;
        def XLen : ValueTypeByHwMode<[DefaultMode, M64], [i32, i64]>;
        def X : RegisterClass<"T", [XLen], 32, (add GPR)>;
    """)
    row = package.registers.REGISTER_CLASSES["X"]
    assert (row.types, row.size, row.by_mode) == (("i32",), 32, (("M64", ("i64",), 64),))
    assert package.features.HW_MODES["M64"].holds({"F64"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('def Bad : Set<(sequence "R%u", 0, 1000000000)>;', "'R8', which is not defined"),
        ('def Bad : Set<(sequence "R%u", 0, 3, 0)>;', "a stride from 1 up"),
        ('def Bad : Set<(sequence "R%s%s", 0, 3)>;', "one place for the number"),
        ("def Bad : Set<(decimate GPR, 0)>;", "at least 1"),
        ("def Bad : Set<(shl GPR)>;", "needs a set and a number"),
        ("def Bad : Set<(sub GPR)>;", "at least two sets"),
        ("def Bad : Set<(mul GPR, GPR)>;", "no set operator"),
        ("def Bad : Set<(add 5)>;", "5 is not a set"),
        ("def Bad : Set<(add i32)>;", "in 'Bad', 'i32' is not a register"),
        ('def B0 : Set<(sequence "B%u", 0, 0)>;', "'B0' is made of itself"),
        ('def Bad : RegisterClass<"T", [], 32, (add R0)>;', "at least one value type"),
        ("def Bad : RegisterTuples<[lo], [(add R0), (add R1)]>;", "1 sub-register indices and 2 sets"),
        ("def Twin : RegisterTuples<[lo, hi], [(add R0), (add R1)]>;", "'R0_R1', which already exists"),
        ('def Bad : RegisterWithSubRegs<"b", [R0]>;', "1 sub-registers but 0 indices"),
    ],
)
def test_mistakes(errors_of, text, message):
    assert message in errors_of(REGISTERS + text)


@pytest.mark.slow
def test_members_agree_with_llvm(with_llvm):
    target = "def Info : InstrInfo; def T : Target { let InstructionSet = Info; }"
    package, cpp = with_llvm(REGISTERS + CLASSES + target, "register-info")
    theirs = dict(re.findall(r"const MCPhysReg (\w+)\[\] = \{([^}]*)\}", cpp))
    for name, row in package.registers.REGISTER_CLASSES.items():
        assert list(row.members) == re.findall(r"::(\w+)", theirs[name])
