// Short forms with a second dword that says where the sources come from: a part of a register (NAME_sdwa), or
// another lane (NAME_dpp and NAME_dpp8).

//===--- Parts of registers: SDWA ---===//

// In SDWA a source's field has eight bits. 8 in its modifiers makes that the number of a scalar register or a constant,
// where it would be a vector register's. 1 and 2 are as in SourceModifiers, and 4 is `sext(v1)`.
def PartModifiers : Qualifier<"source_modifiers">;

class PartSource<ValueType type> : RegisterOperand<VReg_32>, Syntax<"register"> {
  let Vector = true;
  let ConstantBits = type.Size;
  let Float = type.isFP;
}

def Part_b16 : PartSource<i16> { let FloatBits = 32; }
def Part_f16 : PartSource<f16>;
def Part_b32 : PartSource<i32>;

// 1 if a comparison's result goes to its `sdst`. Otherwise that field is 0, and the result goes to `vcc`.
def Elsewhere : Qualifier<"elsewhere">;

class PartChoice<string keyword, string group = "part", int default = 6> : Modifier<i32, "choice", keyword, default> {
  let Group = group;
  let Shown = true;
}

def ResultPart   : PartChoice<"dst_sel">;
def WholeResult  : PartChoice<"dst_sel", "whole">;
def RestOfResult : PartChoice<"dst_unused", "rest", 2>;
def FirstPart    : PartChoice<"src0_sel">;
def SecondPart   : PartChoice<"src1_sel">;

defm Part : ChoicesFrom<"part", 0, ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"]>;
def Whole : Choice<"whole", "DWORD", 6>;
defm Rest : ChoicesFrom<"rest", 0, ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"]>;

class SDWAEncoding<bit scalars, bits<8> opcode, Signature signature>
    : ShortFields<opcode, !size(signature.Sources), signature.HasResult, signature.Compares> {
  bits<8> src0;
  bits<4> mods0;
  bits<4> mods1;
  bits<7> sdst;
  bit elsewhere;
  bit clamp;
  bits<2> omod;
  bits<3> dst_sel;
  bits<2> dst_unused;
  bits<3> src0_sel;
  bits<3> src1_sel;

  defvar hasMask = !and(scalars, signature.Compares, signature.WritesMask);
  defvar scales = !and(scalars, signature.Scales, signature.Result.isFP);
  defvar second = !eq(!size(signature.Sources), 2);

  bits<64> Inst;
  let Inst{39...0}  = {src0, AboveSource, 0b011111001};
  let Inst{44...40} = !if(signature.HasResult, {dst_unused, dst_sel}, !if(hasMask, sdst{4...0}, 0));
  let Inst{45}      = !if(hasMask, sdst{5}, !if(signature.OnlyExec, 0, clamp));
  let Inst{47...46} = !if(hasMask, {elsewhere, sdst{6}}, !if(scales, omod, 0));
  let Inst{50...48} = src0_sel;
  let Inst{54...51} = !if(!ge(signature.Modified, 1), {0, mods0{1...0}, 0}, {0b000, mods0{2}});
  let Inst{55}      = !if(!and(scalars, !ne(signature.Sources[0], v1i32)), mods0{3}, 0);
  let Inst{58...56} = !if(second, src1_sel, 0);
  let Inst{62...59} = !if(!ge(signature.Modified, 2), {0, mods1{1...0}, 0}, !if(second, {0b000, mods1{2}}, 0));
  let Inst{63}      = !if(!and(scalars, second), mods1{3}, 0);
  let Size = 8;
}

class SDWAOperands<Signature signature> {
  defvar count = !size(signature.Sources);
  defvar sources = !foreach(type, signature.Sources,
                            !cond(!eq(type, i16): Part_b16, !eq(type, f16): Part_f16, true: Part_b32));
  defvar hasMask = !and(signature.Compares, !not(signature.OnlyExec));
  defvar result = !if(signature.Accumulates, WholeResult, ResultPart);
  defvar modifiers = !con(!if(signature.OnlyExec, (ins), (ins Clamp:$clamp)),
                          !if(!and(signature.Scales, signature.Result.isFP), (ins OutputModifier:$omod), (ins)),
                          !if(signature.HasResult, (ins result:$dst_sel, RestOfResult:$dst_unused), (ins)),
                          (ins FirstPart:$src0_sel), !if(!eq(count, 2), (ins SecondPart:$src1_sel), (ins)));

  dag Outs = !if(hasMask, (outs LaneMask:$sdst), signature.VectorResult);
  dag Ins = !con(Counted<"src", sources>.Operands, signature.Accumulator,
                 Counted<"mods", !listsplat(PartModifiers, count)>.Operands,
                 !if(hasMask, (ins Elsewhere:$elsewhere), (ins)), modifiers);
  string Text = Written<signature, SourceTexts<count, count>.Texts, !if(hasMask, "$sdst$elsewhere", "vcc")>.Text
              # Listed<modifiers>.AsModifiers;
}

class SDWAForm<Op op, Signature signature> : WithCondition<op, signature> {
  let OutOperandList = SDWAOperands<signature>.Outs;
  let InOperandList = SDWAOperands<signature>.Ins;
  let Operands = SDWAOperands<signature>.Text;
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, SDWAEncoding<gen.ScalarsInSDWA, op.In[gen.Index], signature>)>;
}

//===--- Other lanes: DPP ---===//

// Which lane the first source comes from. Below 256 it is `quad_perm:[3,2,1,0]`, with Dwords numbers of ConstantBits.
def LaneControl : Modifier<i32, "lanes", "quad_perm"> {
  let Group = "lanes";
  let Required = true;
  let Dwords = 4;
  let ConstantBits = 2;
}

// `dpp8:[7,6,5,4,3,2,1,0]` names a lane for each of a group of eight.
def EightLanes : Modifier<i32, "lanes", "dpp8"> {
  let Required = true;
  let Dwords = 8;
  let ConstantBits = 3;
}

multiclass LaneMoves<int control, int first, int last, Predicate requires = Always>
    : ChoicesFrom<"lanes", control, Numbering<"", first, last>.Texts, NAME, requires>;

defm row_shl   : LaneMoves<0x101, 1, 15>;
defm row_shr   : LaneMoves<0x111, 1, 15>;
defm row_ror   : LaneMoves<0x121, 1, 15>;
defm wave_shl  : LaneMoves<0x130, 1, 1, HasWaveDPP>;
defm wave_rol  : LaneMoves<0x134, 1, 1, HasWaveDPP>;
defm wave_shr  : LaneMoves<0x138, 1, 1, HasWaveDPP>;
defm wave_ror  : LaneMoves<0x13c, 1, 1, HasWaveDPP>;
defm row_bcast : LaneMoves<0x142, 15, 15, HasWaveDPP>;
defm row_bcast : LaneMoves<0x143, 31, 31, HasWaveDPP>;
defm row_share : LaneMoves<0x150, 0, 15, HasDPP8>;
defm row_xmask : LaneMoves<0x160, 0, 15, HasDPP8>;

def RowMirror     : Choice<"lanes", "", 0x140, "row_mirror">;
def HalfRowMirror : Choice<"lanes", "", 0x141, "row_half_mirror">;

// The rows of 16 lanes, and the banks of 4 in each, that are written. The others keep the operand `old`.
let Shown = true in {
  def RowMask  : Modifier<i32, "hex", "row_mask", 0xf>;
  def BankMask : Modifier<i32, "hex", "bank_mask", 0xf>;
}

// A lane that is out of range reads as 0. Older assemblers wrote that `bound_ctrl:0`, so both numbers set it.
def BoundControl : Modifier<i1, "choice", "bound_ctrl"> { let Group = "bound"; }
def Bound0 : Choice<"bound", "0", 1>;
def Bound1 : Choice<"bound", "1", 1>;

// "Fetch inactive". In DPP8 it is the low bits of the mark, where it is 1 for no and 2 for yes.
def FetchInactive  : Modifier<i1, "decimal", "fi">;
def FetchInactive8 : Modifier<i32, "choice", "fi", 1> { let Group = "fetch"; }
defm Fetch : ChoicesFrom<"fetch", 1, ["0", "1"]>;

class DPPEncoding<bit hasFetch, bits<8> opcode, int sources, int modified> : ShortFields<opcode, sources, true, false> {
  bits<8> src0;
  bits<2> mods0;
  bits<2> mods1;
  bits<9> control;
  bits<4> row_mask;
  bits<4> bank_mask;
  bit bound_ctrl;
  bit fi;

  bits<64> Inst = {row_mask, bank_mask, mods1, mods0, bound_ctrl, fi, 0, control, src0, AboveSource, 0b011111010};
  let Inst{50}      = !if(hasFetch, fi, 0);
  let Inst{53...52} = !if(!ge(modified, 1), mods0, 0);
  let Inst{55...54} = !if(!ge(modified, 2), mods1, 0);
  let Size = 8;
}

class DPP8Encoding<bits<8> opcode, int sources> : ShortFields<opcode, sources, true, false> {
  bits<8> src0;
  bits<24> control;
  bits<2> fi;
  bits<64> Inst = {control, src0, AboveSource, 0b0111010, fi};
  let Size = 8;
}

class LaneOperands<Signature signature, int modified, dag modifiers> {
  defvar count = !size(signature.Sources);

  dag Ins = !con(Counted<"src", !listsplat(VReg_32, count)>.Operands,
                 !if(signature.Accumulates, signature.Accumulator, (ins VReg_32:$old)), modifiers,
                 Counted<"mods", !listsplat(SourceModifiers, modified)>.Operands);
  string Text = Written<signature, SourceTexts<count, modified>.Texts>.Text # Listed<modifiers>.AsModifiers;
}

class FromOtherLanes<Op op, Signature signature, LaneOperands operands> : WithCondition<op, signature> {
  let InOperandList = operands.Ins;
  let Constraints = !if(signature.Accumulates, "$vdst = $src2", "$vdst = $old");
  let Operands = operands.Text;
  let isConvergent = true;
}

defvar DPPModifiers = (ins LaneControl:$control, RowMask:$row_mask, BankMask:$bank_mask, BoundControl:$bound_ctrl,
                           FetchInactive:$fi);

class DPPForm<Op op, Signature signature>
    : FromOtherLanes<op, signature, LaneOperands<signature, signature.Modified, DPPModifiers>> {
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    DPPEncoding<gen.FetchInactive, op.In[gen.Index], !size(signature.Sources), signature.Modified>)>;
}

class DPP8Form<Op op, Signature signature>
    : FromOtherLanes<op, signature, LaneOperands<signature, 0, (ins EightLanes:$control, FetchInactive8:$fi)>> {
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, DPP8Encoding<op.In[gen.Index], !size(signature.Sources)>)>;
}
