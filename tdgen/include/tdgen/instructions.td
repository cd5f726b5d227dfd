// Instructions and their encodings.

// To give an instruction bytes, declare a field `bits<N> Inst` and set its bits to constants and to
// unset fields that are named after operands:
//
//   bits<16> Inst;
//   bits<4> dst;
//   let Inst{15...12} = 0b0110;
//   let Inst{3...0} = dst;
class InstructionEncoding {
  // In bytes. 0 takes the width of `Inst`. Past it, `Inst` may have only zeros.
  int Size = 0;
  // All must hold for it to be available.
  list<Predicate> Predicates = [];
  // Names a group of encodings that a decoder can be limited to.
  string DecoderNamespace = "";
  // A hook that decodes all operands, in place of their own.
  string DecoderMethod = "";
}

// Or declare `dag Inst`, whose length is that of its pieces. `ascend` lays them from the lowest bit up,
// and `descend` from the highest down. A piece is bits, another such dag, `(operand "$x", WIDTH)` or
// `(slice "$x", HIGH, LOW)`. The last two may end in hooks: `(encoder "name")`, `(decoder "name")`.
//
//   dag Inst = (ascend (descend 0b0011, 0b1110), (operand "$value", 8));
def ascend;
def descend;
def operand;
def slice;
def encoder;
def decoder;

class EncodingByHwMode<list<HwMode> modes, list<InstructionEncoding> encodings>
    : HwModeSelect<modes, !size(encodings)> {
  list<InstructionEncoding> Objects = encodings;
}

class Instruction : InstructionEncoding {
  string Namespace = "";
  dag OutOperandList;
  dag InOperandList;
  // Ties and early clobbers, between commas: "$src = $dst, @earlyclobber $tmp".
  string Constraints = "";
  // Registers that it reads and writes besides its operands.
  list<Register> Uses = [];
  list<Register> Defs = [];

  // Its text. `$name` or `${name}` stands for an operand.
  string AsmString = "";
  // Takes the place of `Inst` where the encoding varies by hardware mode.
  EncodingByHwMode EncodingInfos;
  // A hook that has the last word on the encoded bits.
  string PostEncoderMethod = "";

  // What it computes, such as `[(set GPR:$dst, (add GPR:$a, GPR:$b))]`.
  list<dag> Pattern;
  // Raises the priority of that pattern.
  int AddedComplexity = 0;
  // Of two patterns that otherwise tie, the one with the smaller code wins.
  int CodeSize = 0;

  // Left unset, these are inferred from its patterns.
  bit mayLoad = ?;
  bit mayStore = ?;
  bit hasSideEffects = ?;

  // It has no encoding.
  bit isPseudo = false;
  // With either of these it is encoded, but a decoder never chooses it.
  bit isCodeGenOnly = false;
  bit isAsmParserOnly = false;

  // Control flow.
  bit isBranch = false;
  bit isIndirectBranch = false;
  bit isCall = false;
  bit isReturn = false;
  bit isTerminator = false;
  bit isBarrier = false;
  bit hasDelaySlot = false;
  bit isConvergent = false;

  // Facts for a compiler's passes.
  bit isCommutable = false;
  bit isCompare = false;
  bit isMoveImm = false;
  bit isMoveReg = false;
  bit isPredicable = false;
  bit isReMaterializable = false;
  bit isAsCheapAsAMove = false;
  bit mayRaiseFPException = false;
  bit usesCustomInserter = false;
  bit hasPostISelHook = false;

  // Flags of your own.
  bits<64> TSFlags = 0;
}

// Further bytes that decode to `instruction`.
class AdditionalEncoding<Instruction instruction> : InstructionEncoding {
  Instruction AliasOf = instruction;
}

// The pseudo instructions of every target. Each has one result.
class StandardPseudoInstruction<dag inputs> : Instruction {
  let Namespace = "TargetOpcode";
  let OutOperandList = (outs unknown:$dst);
  let InOperandList = inputs;
  let isPseudo = true;
  let isCodeGenOnly = true;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

// A value whose bits do not matter.
def IMPLICIT_DEF : StandardPseudoInstruction<(ins)>;
def COPY : StandardPseudoInstruction<(ins unknown:$src)>;
def COPY_TO_REGCLASS : StandardPseudoInstruction<(ins unknown:$src, i32imm:$regclass)>;

// One part of a register; a register with one part replaced; a register with one part set and the
// rest known to be `implsrc`.
def EXTRACT_SUBREG : StandardPseudoInstruction<(ins unknown:$supersrc, i32imm:$subidx)>;
let Constraints = "$supersrc = $dst" in
def INSERT_SUBREG : StandardPseudoInstruction<(ins unknown:$supersrc, unknown:$subsrc, i32imm:$subidx)>;
def SUBREG_TO_REG : StandardPseudoInstruction<(ins unknown:$implsrc, unknown:$subsrc, i32imm:$subidx)>;

// A register put together from parts: `(REG_SEQUENCE Pair, $low, lo, $high, hi)`.
def REG_SEQUENCE : StandardPseudoInstruction<(ins unknown:$supersrc, variable_ops)>;
