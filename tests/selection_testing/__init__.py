"""A small target for the tests of selection, and short ways to make nodes and to read instructions."""

from tdgen.runtime import MachineNode, Memory, Node, Result

# Valid with our prelude and with LLVM's own classes.
BASE = """
def Info : InstrInfo;
def Test : Target { let InstructionSet = Info; }
let Namespace = "Test" in {
  def lo : SubRegIndex<32>;
  def hi : SubRegIndex<32, 32>;
  foreach i = 0...3 in def R#i : Register<"r"#i>;
  def F0 : Register<"f0">;
  def FLAGS : Register<"flags">;
  def D0 : RegisterWithSubRegs<"d0", [R0, R1]> { let SubRegIndices = [lo, hi]; }
}
def GPR : RegisterClass<"Test", [i32], 32, (sequence "R%u", 0, 3)>;
def FPR : RegisterClass<"Test", [f32], 32, (add F0)>;
def Status : RegisterClass<"Test", [i32], 32, (add FLAGS)>;
def Pair : RegisterClass<"Test", [i64, v2i32], 64, (add D0)>;

class I<dag outputs, dag inputs, list<dag> pattern = []> : Instruction {
  let Namespace = "Test";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Pattern = pattern;
}
class Unary : I<(outs GPR:$d), (ins GPR:$a)>;
class Binary : I<(outs GPR:$d), (ins GPR:$a, GPR:$b)>;
class Ternary : I<(outs GPR:$d), (ins GPR:$a, GPR:$b, GPR:$c)>;
class WithImmediate : I<(outs GPR:$d), (ins GPR:$a, i32imm:$b)>;
class Selects<SDPatternOperator operator>
    : I<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (operator GPR:$a, GPR:$b))]>;
"""


def given(name, type="i32"):
    return Node("input", type, value=name)


def imm(value, type="i32"):
    return Node("imm", type, value=value)


def op(name, *operands, type="i32"):
    return Node(name, type, operands)


def load(address, type="i32", **memory):
    return Node("ld", "i32", [address], memory=Memory(type, **memory))


def store(value, address, type="i32", **memory):
    return Node("st", (), [value, address], memory=Memory(type, **memory))


def listing(selection):
    """Each instruction as text. An input is its name, and %N is the result of instruction N."""

    def text(operand):
        if isinstance(operand, Result):
            return f"{text(operand.node)}.{operand.index}"
        if isinstance(operand, MachineNode):
            return f"%{selection.instructions.index(operand)}"
        return str(operand.value if isinstance(operand, Node) and operand.op == "input" else operand)

    return [" ".join([instruction.op, *map(text, instruction.operands)]) for instruction in selection.instructions]
