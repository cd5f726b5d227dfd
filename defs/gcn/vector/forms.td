// The two plain forms of a vector operation. In the short one, NAME_e32, the second source is a vector register and
// any mask is `vcc`, which stands for the wave's condition: see WaveSize. In the long one, NAME_e64, the sources are
// all alike, masks are operands, and there are modifiers.

class VectorInstruction<Op op> : GcnInstruction<VALU, op> {
  let Uses = [EXEC];
}

// An instruction that can read fewer scalar values than its generation allows, or whose last source is not
// counted if it is one of `free`.
class BusRule<int limit, list<Register> free = []> {
  string Instruction = NAME;
  int Limit = limit;
  list<Register> Free = free;
}

def BusRules : GenericTable {
  let FilterClass = "BusRule";
  let Fields = ["Instruction", "Limit", "Free"];
}

// A register that no instruction's limit counts, or not unless it is written as an operand.
class FreeRead<Register register, bit onlyImplied> {
  Register Register = register;
  bit OnlyImplied = onlyImplied;
}

def ExecIsFree : FreeRead<EXEC, true>;
def NullIsFree : FreeRead<NULL, false>;

def FreeReads : GenericTable {
  let FilterClass = "FreeRead";
  let Fields = ["Register", "OnlyImplied"];
}

class FormOf<Op op, Signature signature> : VectorInstruction<op> {
  let isCompare = signature.Compares;
  list<Register> Exec = !if(signature.WritesExec, [EXEC], []);
  let Defs = Exec;
  let Constraints = !if(signature.Accumulates, "$vdst = $src2", "");
}

//===--- Short: VOP1, VOP2 and VOPC ---===//

// The fields of the first dword. The forms of lane_forms.td have it too, with a mark in place of the first source.
class ShortFields<bits<8> opcode, int sources, bit hasResult, bit compares> : InstructionEncoding {
  bits<8> vdst;
  bits<8> src1;

  bits<23> AboveSource = !cond(compares: {0b0111110, opcode, src1},
                               !eq(sources, 2): {0, opcode{5...0}, vdst, src1},
                               hasResult: {0b0111111, vdst, opcode},
                               true: {0b0111111, 0b00000000, opcode});
}

class ShortEncoding<bits<8> opcode, int sources, bit hasResult = true, bit compares = false>
    : ShortFields<opcode, sources, hasResult, compares> {
  bits<9> src0;
  bits<32> Inst;
  let Inst{31...9} = AboveSource;
  let Inst{8...0} = !if(sources, src0, 0);
  let Size = 4;
}

// A form whose masks are `vcc`.
class WithCondition<Op op, Signature signature> : FormOf<op, signature> {
  let OutOperandList = signature.VectorResult;
  let Uses = !if(signature.MaskIn, [EXEC, VCC], [EXEC]);
  let Defs = !listconcat(!if(signature.WritesMask, [VCC], []<Register>), Exec);
}

class Short<Op op, Signature signature> : WithCondition<op, signature> {
  defvar types = signature.Sources;

  let InOperandList = !con(Counted<"src", !foreach(index, !range(types),
                                   !if(index, VectorOf<types[index]>.Class, SourceOf<types[index]>.Operand))>.Operands,
                           signature.Accumulator);
  let Operands = Written<signature, SourceTexts<!size(types), 0>.Texts>.Text;
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    ShortEncoding<op.In[gen.Index], !size(types), signature.HasResult, signature.Compares>)>;
}

//===--- Long: VOP3 ---===//

// Every long form's bits but for its opcode.
class LongLayout<Generation gen, Signature signature> {
  int Sources = !add(!size(signature.Sources), signature.MaskIn);
  bit Selects = !not(!empty(!filter(each, signature.Selects, !eq(each, gen))));
  bit Clamps = !and(signature.Clamps, !or(gen.WideVOP3Opcode, !and(signature.Result.isFP, !not(signature.CarryOut))));
}

class LongFields<Generation gen, bits<10> opcode> : InstructionEncoding {
  bits<8> vdst;
  bits<9> src0;
  bits<9> src1;
  bits<9> src2;
  bits<2> mods0;
  bits<2> mods1;
  bits<2> mods2;
  bits<4> op_sel;
  bit clamp;
  bits<2> omod;

  bits<64> Inst = 0;
  let Inst{25...16} = !if(gen.WideVOP3Opcode, opcode, {opcode{8...0}, 0});
  let Inst{31...26} = gen.VOP3Prefix;
  let Size = 8;
}

class LongEncoding<Generation gen, bits<10> opcode, Signature signature> : LongFields<gen, opcode> {
  bits<7> sdst;

  defvar layout = LongLayout<gen, signature>;
  defvar sources = layout.Sources;
  defvar modified = signature.Modified;

  // Magnitudes and halves. A carry takes their place.
  bits<7> Choices;
  let Choices{0} = !if(!ge(modified, 1), mods0{1}, 0);
  let Choices{1} = !if(!ge(modified, 2), mods1{1}, 0);
  let Choices{2} = !if(!ge(modified, 3), mods2{1}, 0);
  let Choices{3} = !if(layout.Selects, op_sel{0}, !if(!and(layout.Clamps, !not(gen.WideVOP3Opcode)), clamp, 0));
  let Choices{4} = !if(layout.Selects, op_sel{1}, 0);
  let Choices{5} = !if(!and(layout.Selects, !ge(sources, 3)), op_sel{2}, 0);
  let Choices{6} = !if(layout.Selects, op_sel{3}, 0);

  let Inst{7}       = !if(signature.HasResult, vdst{7}, 0);
  let Inst{6...0}   = !if(signature.HasResult, vdst{6...0},
                          !if(signature.OnlyExec, EXEC.HWEncoding{6...0}, !if(signature.Compares, sdst, 0)));
  let Inst{14...8}  = !if(signature.CarryOut, sdst, Choices);
  let Inst{15}      = !if(!and(layout.Clamps, gen.WideVOP3Opcode), clamp, 0);
  let Inst{40...32} = !if(!ge(sources, 1), src0, 0);
  let Inst{49...41} = !if(!ge(sources, 2), src1, 0);
  let Inst{58...50} = !if(!ge(sources, 3), src2, 0);
  let Inst{60...59} = !if(signature.Scales, omod, 0);
  let Inst{61}      = !if(!ge(modified, 1), mods0{0}, 0);
  let Inst{62}      = !if(!ge(modified, 2), mods1{0}, 0);
  let Inst{63}      = !if(!ge(modified, 3), mods2{0}, 0);
}

// What all long forms with one signature have, worked out once.
class LongOperands<Signature signature> {
  defvar sources = !foreach(type, signature.Sources, SourceOf<type>.Operand);
  defvar modifiers = !con(!if(!empty(signature.Selects), (ins), (ins HalfSelect:$op_sel)),
                          !if(signature.Clamps, (ins Clamp:$clamp), (ins)),
                          !if(signature.Scales, (ins OutputModifier:$omod), (ins)));

  dag Outs = !con(signature.VectorResult, !if(signature.WritesMask, (outs LaneMask:$sdst), (outs)));
  dag Ins = !con(Counted<"src", sources>.Operands, !if(signature.MaskIn, (ins LaneMask:$src2), (ins)),
                 signature.Accumulator, Counted<"mods", !listsplat(SourceModifiers, signature.Modified)>.Operands,
                 modifiers);
  string Text = Written<signature, SourceTexts<!size(sources), signature.Modified>.Texts, "$sdst", "$src2">.Text
              # Listed<modifiers>.AsModifiers;
}

class Long<Op op, Signature signature> : FormOf<op, signature> {
  let OutOperandList = LongOperands<signature>.Outs;
  let InOperandList = LongOperands<signature>.Ins;
  let Operands = LongOperands<signature>.Text;
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, LongEncoding<gen, op.In[gen.Index], signature>)>;
}
