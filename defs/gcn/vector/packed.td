// Operations on both halves of a register at once (VOP3P), and those that mix halves with whole registers.

// `op_sel` chooses the half of each source that goes into the low result, and `op_sel_hi` into the high one.
def HighSelect2 : BitList<"op_sel_hi", 0b11>;
def HighSelect3 : BitList<"op_sel_hi", 0b111>;
def NegateLow   : BitList<"neg_lo">;
def NegateHigh  : BitList<"neg_hi">;
// Where precisions mix, it says which sources are halves at all.
def HalfSources : BitList<"op_sel_hi">;

class PackedEncoding<bit rearranged, bits<7> opcode, bit third, bit mixed> : InstructionEncoding {
  bits<8> vdst;
  bits<9> src0;
  bits<9> src1;
  bits<9> src2;
  bits<2> mods0;
  bits<2> mods1;
  bits<2> mods2;
  bits<3> op_sel;
  bits<3> op_sel_hi;
  bits<3> neg_lo;
  bits<3> neg_hi;
  bit clamp;

  bits<64> Inst;
  let Inst{7...0}   = vdst;
  let Inst{9...8}   = !if(mixed, {mods1{1}, mods0{1}}, neg_hi{1...0});
  let Inst{10}      = !if(mixed, mods2{1}, !if(third, neg_hi{2}, 0));
  let Inst{12...11} = op_sel{1...0};
  let Inst{14...13} = !if(third, {op_sel_hi{2}, op_sel{2}}, 0b10);
  let Inst{22...15} = {opcode, clamp};
  let Inst{31...23} = !if(rearranged, 0b110100111, 0b110011000);
  let Inst{49...32} = {src1, src0};
  let Inst{58...50} = !if(third, src2, 0);
  let Inst{60...59} = op_sel_hi{1...0};
  let Inst{62...61} = !if(mixed, {mods1{0}, mods0{0}}, neg_lo{1...0});
  let Inst{63}      = !if(mixed, mods2{0}, !if(third, neg_lo{2}, 0));
  let Size = 8;
}

class PackedInstruction<Op op, list<ValueType> sources, bit mixed, dag modifiers, dag old = (ins)>
    : VectorInstruction<op> {
  defvar count = !size(sources);
  defvar modified = !if(mixed, count, 0);

  let OutOperandList = (outs VReg_32:$vdst);
  let InOperandList = !con(Counted<"src", !foreach(type, sources, SourceOf<type>.Operand)>.Operands, old,
                           Counted<"mods", !listsplat(SourceModifiers, modified)>.Operands, modifiers);
  let Constraints = !if(!empty(old), "", "$vdst = $old");
  let Operands = " $vdst, " # !interleave(SourceTexts<count, modified>.Texts, ", ") # Listed<modifiers>.AsModifiers;
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, PackedEncoding<gen.Rearranged, op.In[gen.Index], !eq(count, 3), mixed>)>;
}

class Packed<Op op, list<ValueType> sources>
    : PackedInstruction<op, sources, false,
                        (ins HalfSelect:$op_sel, !if(!eq(!size(sources), 3), HighSelect3, HighSelect2):$op_sel_hi,
                             NegateLow:$neg_lo, NegateHigh:$neg_hi, Clamp:$clamp)>;

class Pairs<int opcode, ValueType type, int count = 2> : Packed<FromGfx9<opcode>, !listsplat(type, count)>;

def V_PK_MAD_I16     : Pairs<0x00, v2i16, 3>;
def V_PK_MUL_LO_U16  : Pairs<0x01, v2i16>;
def V_PK_ADD_I16     : Pairs<0x02, v2i16>;
def V_PK_SUB_I16     : Pairs<0x03, v2i16>;
def V_PK_LSHLREV_B16 : Pairs<0x04, v2i16>;
def V_PK_LSHRREV_B16 : Pairs<0x05, v2i16>;
def V_PK_ASHRREV_I16 : Pairs<0x06, v2i16>;
def V_PK_MAX_I16     : Pairs<0x07, v2i16>;
def V_PK_MIN_I16     : Pairs<0x08, v2i16>;
def V_PK_MAD_U16     : Pairs<0x09, v2i16, 3>;
def V_PK_ADD_U16     : Pairs<0x0a, v2i16>;
def V_PK_SUB_U16     : Pairs<0x0b, v2i16>;
def V_PK_MAX_U16     : Pairs<0x0c, v2i16>;
def V_PK_MIN_U16     : Pairs<0x0d, v2i16>;
def V_PK_FMA_F16     : Pairs<0x0e, v2f16, 3>;
def V_PK_ADD_F16     : Pairs<0x0f, v2f16>;
def V_PK_MUL_F16     : Pairs<0x10, v2f16>;
def V_PK_MIN_F16     : Pairs<0x11, v2f16>;
def V_PK_MAX_F16     : Pairs<0x12, v2f16>;

def V_PK_FMAC_F16 : Short<FromGfx10<0x3c>, Accumulating<v2f16>>;

// The result is a whole register, or one half of `old`.
multiclass Mixed<Op op> {
  defvar modifiers = (ins HalfSelect:$op_sel, HalfSources:$op_sel_hi, Clamp:$clamp);
  def _F32   : PackedInstruction<op, [f16, f16, f16], true, modifiers>;
  def LO_F16 : PackedInstruction<Plus<op, 1>, [f16, f16, f16], true, modifiers, (ins VReg_32:$old)>;
  def HI_F16 : PackedInstruction<Plus<op, 2>, [f16, f16, f16], true, modifiers, (ins VReg_32:$old)>;
}

defm V_MAD_MIX : Mixed<OnlyGfx9<0x20>>;
defm V_FMA_MIX : Mixed<FromGfx10<0x20>>;

//===--- Dot products ---===//

// Of bytes or nibbles, so there are no halves to choose.
class WholeSourcesEncoding<bits<7> opcode> : PackedEncoding<false, opcode, true, false> {
  let Inst{14...8}  = 0b1000000;
  let Inst{63...59} = 0b00011;
}

class SmallDot<int opcode> : PackedInstruction<FromGfx10<opcode>, [i32, i32, i32], false, (ins Clamp:$clamp)> {
  let EncodingInfos = EncodingByHwMode<[Gfx10], [WholeSourcesEncoding<opcode>]>;
}

multiclass AccumulatedDot<int opcode, Signature signature> {
  def _e32  : Short<FromGfx10<opcode>, signature> { let Mnemonic = !tolower(NAME); }
  def _dpp  : DPPForm<FromGfx10<opcode>, signature>;
  def _dpp8 : DPP8Form<FromGfx10<opcode>, signature> { let Mnemonic = !tolower(NAME) # "_dpp"; }
}

let Needs = [HasDotProducts] in {
  def V_DOT2_F32_F16 : Packed<FromGfx10<0x13>, [v2f16, v2f16, f32]>;
  def V_DOT2_I32_I16 : Packed<FromGfx10<0x14>, [v2i16, v2i16, i32]>;
  def V_DOT2_U32_U16 : Packed<FromGfx10<0x15>, [v2i16, v2i16, i32]>;
  def V_DOT4_I32_I8  : SmallDot<0x16>;
  def V_DOT4_U32_U8  : SmallDot<0x17>;
  def V_DOT8_I32_I4  : SmallDot<0x18>;
  def V_DOT8_U32_U4  : SmallDot<0x19>;

  defm V_DOT2C_F32_F16 : AccumulatedDot<0x02, Accumulating<v2f16, f32>>;
  defm V_DOT4C_I32_I8  : AccumulatedDot<0x0d, Accumulating<i32>>;
}
