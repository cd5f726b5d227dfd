// Vector arithmetic. Most operations have a short form, NAME_e32, whose second source must be a vector
// register, and a long one, NAME_e64, whose sources are all alike. Source modifiers are not described.

//===--- Encodings ---===//

class VOP1Encoding<bits<8> opcode, bit scalarResult> : InstructionEncoding {
  bits<8> vdst;
  bits<9> src0;
  bits<32> Inst = {0b0111111, !if(scalarResult, 0, vdst{7}), vdst{6...0}, opcode, src0};
  let Size = 4;
}

class VOP2Encoding<bits<6> opcode> : InstructionEncoding {
  bits<8> vdst;
  bits<9> src0;
  bits<8> src1;
  bits<32> Inst = {0b0, opcode, vdst, src1, src0};
  let Size = 4;
}

class VOPCEncoding<bits<8> opcode> : InstructionEncoding {
  bits<9> src0;
  bits<8> src1;
  bits<32> Inst = {0b0111110, opcode, src1, src0};
  let Size = 4;
}

class VOP3Encoding<Generation gen, bits<10> opcode, int sources, bit compare> : InstructionEncoding {
  bits<8> vdst;
  bits<7> sdst;
  bits<9> src0;
  bits<9> src1;
  bits<9> src2;

  bits<64> Inst = 0;
  let Inst{7...0}   = !if(compare, {0, sdst}, vdst);
  let Inst{25...16} = !if(!eq(gen, Gfx6), {opcode{8...0}, 0}, opcode);
  let Inst{31...26} = !if(!eq(gen, Gfx10), 0b110101, 0b110100);
  let Inst{40...32} = src0;
  let Inst{49...41} = !if(!ge(sources, 2), src1, 0);
  let Inst{58...50} = !if(!ge(sources, 3), src2, 0);
  let Size = 8;
}

//===--- Forms ---===//

class VectorInstruction<Op op, dag result, dag sources> : GcnInstruction<VALU, op> {
  let OutOperandList = result;
  let InOperandList = sources;
  let Operands = Listed<!con(!setdagop(result, ins), sources)>.WithCommas;
  let Uses = [EXEC];
}

class Short1<Op op, RegisterClass result, DAGOperand source>
    : VectorInstruction<op, (outs result:$vdst), (ins source:$src0)> {
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, VOP1Encoding<op.In[gen.Index], !eq(result, SReg_32)>)>;
}

class Short2<Op op> : VectorInstruction<op, (outs VReg_32:$vdst), (ins VSrc_b32:$src0, VReg_32:$src1)> {
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations, VOP2Encoding<op.In[gen.Index]>)>;
}

// A long form's opcode is the short form's plus `base`.
class Long<Op op, Op base, RegisterClass result, list<DAGOperand> sources>
    : VectorInstruction<op, !dag(outs, [result], [!if(!eq(result, LaneMask), "sdst", "vdst")]),
                        !dag(ins, sources, !foreach(index, !range(sources), "src" # index))> {
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    VOP3Encoding<gen, !add(base.In[gen.Index], op.In[gen.Index]), !size(sources), !eq(result, LaneMask)>)>;
}

multiclass Unary<Op op, RegisterClass result = VReg_32, Source source = VSrc_b32> {
  def _e32 : Short1<op, result, source>;
  def _e64 : Long<op, Op<0x180, 0x140>, result, [source]>;
}

multiclass Binary<Op op> {
  def _e32 : Short2<op>;
  def _e64 : Long<op, Op<0x100>, VReg_32, [VSrc_b32, VSrc_b32]>;
}

// With no short form to tell it from, the mnemonic has no suffix.
multiclass LongOnly<Op op, Source source, int count> {
  def _e64 : Long<op, Op<0>, VReg<source.Dwords>.Class, !listsplat(source, count)> {
    let Mnemonic = !tolower(NAME);
  }
}

// In a short form's text, `vcc` stands for the wave's condition: see WaveSize.
multiclass Compare<Op op, Source source> {
  let isCompare = true in {
    def _e32 : VectorInstruction<op, (outs), (ins source:$src0, VReg<source.Dwords>.Class:$src1)> {
      let Operands = " vcc, $src0, $src1";
      let Defs = [VCC];
      let EncodingInfos = EncodingByHwMode<op.Generations,
        !foreach(gen, op.Generations, VOPCEncoding<op.In[gen.Index]>)>;
    }
    def _e64 : Long<op, Op<0>, LaneMask, [source, source]>;
  }
}

//===--- Moves and conversions ---===//

let isMoveImm = true, isMoveReg = true in
defm V_MOV_B32 : Unary<Op<0x01>>;

let isConvergent = true in
def V_READFIRSTLANE_B32 : Short1<Op<0x02>, SReg_32, VReg_32>;

defm V_CVT_I32_F64 : Unary<Op<0x03>, VReg_32, VSrc_f64>;
defm V_CVT_F64_I32 : Unary<Op<0x04>, VReg_64>;
defm V_CVT_F32_I32 : Unary<Op<0x05>>;
defm V_CVT_F32_U32 : Unary<Op<0x06>>;
defm V_CVT_U32_F32 : Unary<Op<0x07>>;
defm V_CVT_I32_F32 : Unary<Op<0x08>>;
defm V_CVT_F16_F32 : Unary<Op<0x0a>>;
defm V_CVT_F32_F16 : Unary<Op<0x0b>, VReg_32, VSrc_f16>;
defm V_CVT_F32_F64 : Unary<Op<0x0f>, VReg_32, VSrc_f64>;
defm V_CVT_F64_F32 : Unary<Op<0x10>, VReg_64>;
defm V_CVT_U32_F64 : Unary<Op<0x15>, VReg_32, VSrc_f64>;
defm V_CVT_F64_U32 : Unary<Op<0x16>, VReg_64>;

// These two have a short form on some GPUs only, and there the long one is spelt with its suffix.
defm V_CVT_PKRTZ_F16_F32 : LongOnly<Op<0x12f, 0x296>, VSrc_b32, 2>;
defm V_BCNT_U32_B32      : LongOnly<Op<0x122, 0x28b, gfx10 = 0x364>, VSrc_b32, 2>;
def V_CVT_PKRTZ_F16_F32_e32 : Short2<Op<0x2f, none>>;
def V_BCNT_U32_B32_e32      : Short2<Op<0x22, none, gfx10 = none>>;

def : Spelling<V_CVT_PKRTZ_F16_F32_e64, IsGfx6, "v_cvt_pkrtz_f16_f32_e64">;
def : Spelling<V_CVT_PKRTZ_F16_F32_e64, IsGfx10, "v_cvt_pkrtz_f16_f32_e64">;
def : Spelling<V_BCNT_U32_B32_e64, IsGfx6, "v_bcnt_u32_b32_e64">;

//===--- Floating point ---===//

defm V_FRACT_F32 : Unary<Op<0x20, 0x1b>>;
defm V_TRUNC_F32 : Unary<Op<0x21, 0x1c>>;
defm V_CEIL_F32  : Unary<Op<0x22, 0x1d>>;
defm V_RNDNE_F32 : Unary<Op<0x23, 0x1e>>;
defm V_FLOOR_F32 : Unary<Op<0x24, 0x1f>>;
defm V_EXP_F32   : Unary<Op<0x25, 0x20>>;
defm V_LOG_F32   : Unary<Op<0x27, 0x21>>;
defm V_RCP_F32   : Unary<Op<0x2a, 0x22>>;
defm V_RSQ_F32   : Unary<Op<0x2e, 0x24>>;
defm V_RCP_F64   : Unary<Op<0x2f, 0x25>, VReg_64, VSrc_f64>;
defm V_SQRT_F32  : Unary<Op<0x33, 0x27>>;
defm V_SIN_F32   : Unary<Op<0x35, 0x29>>;
defm V_COS_F32   : Unary<Op<0x36, 0x2a>>;

defm V_SUB_F32       : Binary<Op<0x04, 0x02>>;
defm V_DIV_FIXUP_F32 : LongOnly<Op<0x15f, 0x1de>, VSrc_b32, 3>;

let isCommutable = true in {
  defm V_ADD_F32 : Binary<Op<0x03, 0x01>>;
  defm V_MUL_F32 : Binary<Op<0x08, 0x05>>;
  defm V_MIN_F32 : Binary<Op<0x0f, 0x0a>>;
  defm V_MAX_F32 : Binary<Op<0x10, 0x0b>>;
  defm V_FMA_F32 : LongOnly<Op<0x14b, 0x1cb>, VSrc_b32, 3>;
  defm V_FMA_F64 : LongOnly<Op<0x14c, 0x1cc>, VSrc_f64, 3>;
  defm V_ADD_F64 : LongOnly<Op<0x164, 0x280>, VSrc_f64, 2>;
  defm V_MUL_F64 : LongOnly<Op<0x165, 0x281>, VSrc_f64, 2>;
}

//===--- Integers and bits ---===//

defm V_NOT_B32   : Unary<Op<0x37, 0x2b>>;
defm V_BFREV_B32 : Unary<Op<0x38, 0x2c>>;
defm V_FFBH_U32  : Unary<Op<0x39, 0x2d>>;
defm V_FFBL_B32  : Unary<Op<0x3a, 0x2e>>;

// "REV": the first source is the distance.
defm V_LSHRREV_B32 : Binary<Op<0x16, 0x10>>;
defm V_ASHRREV_I32 : Binary<Op<0x18, 0x11>>;
defm V_LSHLREV_B32 : Binary<Op<0x1a, 0x12>>;

defm V_BFE_U32 : LongOnly<Op<0x148, 0x1c8>, VSrc_b32, 3>;
defm V_BFE_I32 : LongOnly<Op<0x149, 0x1c9>, VSrc_b32, 3>;
defm V_BFI_B32 : LongOnly<Op<0x14a, 0x1ca>, VSrc_b32, 3>;

let isCommutable = true in {
  defm V_MIN_I32    : Binary<Op<0x11, 0x0c>>;
  defm V_MAX_I32    : Binary<Op<0x12, 0x0d>>;
  defm V_MIN_U32    : Binary<Op<0x13, 0x0e>>;
  defm V_MAX_U32    : Binary<Op<0x14, 0x0f>>;
  defm V_AND_B32    : Binary<Op<0x1b, 0x13>>;
  defm V_OR_B32     : Binary<Op<0x1c, 0x14>>;
  defm V_XOR_B32    : Binary<Op<0x1d, 0x15>>;
  defm V_MUL_LO_U32 : LongOnly<Op<0x169, 0x285>, VSrc_b32, 2>;
  defm V_MUL_HI_U32 : LongOnly<Op<0x16a, 0x286>, VSrc_b32, 2>;
}

// Addition, which every generation renamed. Before gfx9 it cannot help writing a carry.
multiclass AddOrSubtract<string verb, Op withCarry, Op plain> {
  let isCommutable = !eq(verb, "add") in {
    def _CO_U32_e32 : Short2<withCarry> {
      let Operands = " $vdst, vcc, $src0, $src1";
      let Defs = [VCC];
    }
    defm _U32 : Binary<plain>;
  }

  def : Spelling<!cast<Instruction>(NAME # "_CO_U32_e32"), IsGfx6, "v_" # verb # "_i32_e32">;
  def : Spelling<!cast<Instruction>(NAME # "_CO_U32_e32"), IsGfx8, "v_" # verb # "_u32_e32">;
  foreach form = ["_e32", "_e64"] in
    def : Spelling<!cast<Instruction>(NAME # "_U32" # form), IsGfx10, "v_" # verb # "_nc_u32" # form>;
}

defm V_ADD : AddOrSubtract<"add", Op<0x25, 0x19, gfx10 = none>, FromGfx9<0x34, 0x25>>;
defm V_SUB : AddOrSubtract<"sub", Op<0x26, 0x1a, gfx10 = none>, FromGfx9<0x35, 0x26>>;

//===--- Comparing and choosing ---===//

// A comparison's opcode is a base for the type plus the place of the relation in one of these lists.
defvar IntegerRelations = ["LT", "EQ", "LE", "GT", "NE", "GE"];
defvar FloatRelations = ["LT", "EQ", "LE", "GT", "LG", "GE", "O", "U", "NGE", "NLG", "NGT", "NLE", "NEQ", "NLT"];

multiclass Compares<string type, list<string> relations, int gfx6, int gfx8, Source source> {
  foreach index = !range(relations) in
    defm _#relations[index]#_#type : Compare<Op<!add(gfx6, index), !add(gfx8, index)>, source>;
}

defm V_CMP : Compares<"F32", FloatRelations, 0x01, 0x41, VSrc_b32>;
defm V_CMP : Compares<"F64", FloatRelations, 0x21, 0x61, VSrc_f64>;
defm V_CMP : Compares<"I32", IntegerRelations, 0x81, 0xc1, VSrc_b32>;
defm V_CMP : Compares<"U32", IntegerRelations, 0xc1, 0xc9, VSrc_b32>;
defm V_CMP : Compares<"U64", IntegerRelations, 0xe1, 0xe9, VSrc_b64>;

// Takes src1 in the lanes where the mask is set, and src0 in the others.
def V_CNDMASK_B32_e32 : Short2<Op<0x00, gfx10 = 0x01>> {
  let Operands = " $vdst, $src0, $src1, vcc";
  let Uses = [EXEC, VCC];
}
def V_CNDMASK_B32_e64 : Long<Op<0x00, gfx10 = 0x01>, Op<0x100>, VReg_32, [VSrc_b32, VSrc_b32, LaneMask]>;
