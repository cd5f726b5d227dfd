// The 64-bit word of an ALU instruction. Up to five of them issue together as a group, which `last` ends.

// A bit that is written as a mark or as nothing. Patterns may leave it out, and it is then 1.
class Marked<string whenClear, string whenSet> : OperandWithDefaultOps<i32, (ops (i32 1))>, AsmSyntax {
  let Forms = [AsmForm<whenClear, "$value = 0">, AsmForm<whenSet, "$value = 1">];
}

// By default an instruction writes its result and is a group of its own.
def WriteBit : Marked<" (MASKED)", ""> { let PrintMethod = "printWrite"; }
def LastBit  : Marked<"", " *"> { let PrintMethod = "printLast"; }

def Literal : Operand<i32>, AsmSyntax {
  let PrintMethod = "printLiteral";
  let Notation = "hex";
  let Wrap = 32;
}

class ALU<dag inputs, string text> : Instruction {
  let Namespace = "R600";
  let OutOperandList = (outs Channel:$dst);
  let InOperandList = !con(inputs, (ins LastBit:$last));
  let AsmString = text;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;

  bits<11> dst;
  bit last;

  // What no pattern of ours uses stays 0: negation, absolute values, relative addressing, predicates and clamping.
  bits<64> Word = 0;
  let Word{31} = last;
  let Word{59...53} = dst{6...0};
  let Word{62...61} = dst{10...9};
}

// One or two sources, and an opcode of eleven bits.
class ShortALU<string mnemonic, bits<11> opcode, dag sources, string text>
    : ALU<!con(sources, (ins WriteBit:$write)), mnemonic # "$last $dst$write, " # text> {
  bit write;
  let Word{36} = write;
  let Word{49...39} = opcode;
}

// A source has two fields: its register, and its channel.
class Unary<bits<11> opcode, dag more = (ins), string text = "">
    : ShortALU<NAME, opcode, !con((ins Channel:$src0), more), "$src0" # text> {
  bits<11> src0;
  let Word{8...0} = src0{8...0};
  let Word{11...10} = src0{10...9};
  bits<64> Inst = Word;
}

class Binary<bits<11> opcode> : Unary<opcode, (ins Channel:$src1), ", $src1"> {
  bits<11> src1;
  let Word{21...13} = src1{8...0};
  let Word{24...23} = src1{10...9};
}

// The third source leaves five bits for the opcode, and none for `write`.
class Ternary<bits<5> opcode>
    : ALU<(ins Channel:$src0, Channel:$src1, Channel:$src2), NAME # "$last $dst, $src0, $src1, $src2"> {
  bits<11> src0;
  bits<11> src1;
  bits<11> src2;
  let Word{8...0} = src0{8...0};
  let Word{11...10} = src0{10...9};
  let Word{21...13} = src1{8...0};
  let Word{24...23} = src1{10...9};
  let Word{40...32} = src2{8...0};
  let Word{43...42} = src2{10...9};
  let Word{49...45} = opcode;
  bits<64> Inst = Word;
}

// It has no encoding: a pass replaces it.
class Pseudo<dag outputs, dag inputs> : Instruction {
  let Namespace = "R600";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let isPseudo = true;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}
