// Operand types. Each `...Method` field names a hook: a Python function that the consumer supplies.
// Most operands need none: add AsmSyntax, of assembly.td, to declare how one is written and stored.

// The heads of operand lists: `(outs GPR:$dst)`, `(ins GPR:$a, i32imm:$b)`, `(ops GPR, i32imm)`.
def outs;
def ins;
def ops;

// Last in a list: any number of further operands.
def variable_ops;

// An operand that takes anything.
class unknown_class;
def unknown : unknown_class;

// How an assembler reads an operand.
class AsmOperandClass {
  string Name = ?;
  string ParserMethod = ?;
  // It may be left out of the text, and is then 0.
  bit IsOptional = false;
}

def ImmAsmOperand : AsmOperandClass {
  let Name = "Imm";
}

// An immediate, or with MIOperandInfo a group of operands such as a base and an offset.
class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
  dag MIOperandInfo = (ops);
  // "printOperand" is built in: it prints a register's name, or a number.
  string PrintMethod = "printOperand";
  string EncoderMethod = "";
  AsmOperandClass ParserMatchClass = ImmAsmOperand;
  // A label for the consumer's own use.
  string OperandType = "OPERAND_UNKNOWN";
  // Its field holds two's complement. This one is tdgen's own: LLVM needs a pair of hooks for it.
  bit isSigned = false;
}

// A register of a class, with hooks of its own.
class RegisterOperand<RegisterClass registers, string printMethod = "printOperand"> : DAGOperand {
  RegisterClass RegClass = registers;
  string PrintMethod = printMethod;
  string EncoderMethod = "";
  AsmOperandClass ParserMatchClass;
  string OperandType = "OPERAND_REGISTER";
}

// An operand that patterns may leave out: `OperandWithDefaultOps<i1, (ops (i1 0))>`.
class OperandWithDefaultOps<ValueType type, dag defaults> : Operand<type> {
  dag DefaultOps = defaults;
}

// The condition under which an instruction runs. `always` is its value for "always".
class PredicateOp;
class PredicateOperand<ValueType type, dag parts, dag always> : OperandWithDefaultOps<type, always>, PredicateOp {
  let MIOperandInfo = parts;
}

// A register that an instruction may or may not write.
class OptionalDefOperand<ValueType type, dag parts, dag defaults> : OperandWithDefaultOps<type, defaults> {
  let MIOperandInfo = parts;
}

// In a default: no register.
def zero_reg;

let OperandType = "OPERAND_IMMEDIATE" in
foreach type = [i1, i8, i16, i32, i64, f32, f64] in
  def !cast<string>(type) # "imm" : Operand<type>;
