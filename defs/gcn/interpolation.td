// A pixel shader's inputs. The values at a triangle's corners lie in local memory, where m0 finds them. P1 and P2 each
// weigh in one of the pixel's two coordinates, and MOV reads a value as it is.

// `attr3.y` is two operands.
def Attribute : Immediate<i32, "attribute"> { let Most = 32; }
def Channel   : Qualifier<"channel">;
defm Channel  : ChoicesFrom<"channel", 0, ["x", "y", "z", "w"]>;

// The first corner's value, p0, or the difference from it to another's.
def Corner  : Immediate<i32, "choice"> { let Group = "corner"; }
defm Corner : ChoicesFrom<"corner", 0, ["p10", "p20", "p0"]>;

// Reads the high halves of the attribute.
def HighHalves : Modifier<i1, "flag", "high">;

class Interpolation<Op op, dag sources> : VectorInstruction<op> {
  let OutOperandList = (outs VReg_32:$vdst);
  let InOperandList = sources;
  let Constraints = !if(Contains<Listed<sources>.Names, "old">.Yes, "$vdst = $old", "");
  let Uses = [EXEC, M0];
}

//===--- Short (VINTRP) ---===//

class InterpolationEncoding<bit rearranged, bits<2> opcode, bit corner> : InstructionEncoding {
  bits<8> vdst;
  bits<8> src0;
  bits<8> param;
  bits<6> attr;
  bits<2> chan;
  bits<32> Inst;
  let Inst{7...0}   = !if(corner, param, src0);
  let Inst{25...8}  = {vdst, opcode, attr, chan};
  let Inst{31...26} = !if(rearranged, 0b110101, 0b110010);
  let Size = 4;
}

//===--- Long ---===//

// The attribute takes the place of the first source, so the others move up by one.
class LongInterpolationEncoding<Generation gen, bits<10> opcode, list<string> operands> : LongFields<gen, opcode> {
  bits<8> param;
  bits<6> attr;
  bits<2> chan;
  bit high;

  defvar corner = Contains<operands, "param">.Yes;
  defvar third = Contains<operands, "src2">.Yes;

  let Inst{7...0}   = vdst;
  let Inst{9}       = !if(corner, 0, mods0{1});
  let Inst{10}      = !if(third, mods2{1}, 0);
  let Inst{15}      = clamp;
  let Inst{39...32} = {chan, attr};
  let Inst{40}      = !if(Contains<operands, "high">.Yes, high, 0);
  let Inst{49...41} = !if(corner, {0, param}, src0);
  let Inst{58...50} = !if(third, src2, 0);
  let Inst{60...59} = !if(Contains<operands, "omod">.Yes, omod, 0);
  let Inst{62}      = !if(corner, 0, mods0{0});
  let Inst{63}      = !if(third, mods2{0}, 0);
}

class LongInterpolation<Op op, dag sources, string text, dag modifiers> : Interpolation<op, !con(sources, modifiers)> {
  let Operands = " $vdst, " # text # Listed<modifiers>.AsModifiers;
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    LongInterpolationEncoding<gen, op.In[gen.Index], Listed<!con(sources, modifiers)>.Names>)>;
}

//===--- The instructions ---===//

defvar Place = (ins Attribute:$attr, Channel:$chan);
defvar Scaling = (ins Clamp:$clamp, OutputModifier:$omod);

multiclass Interpolate<int opcode, dag old = (ins), bit corner = false> {
  def "" : Interpolation<Op<opcode>, !con(old, !if(corner, (ins Corner:$param), (ins VReg_32:$src0)), Place)> {
    let Mnemonic = !tolower(NAME) # "_e32";
    let Operands = " $vdst, " # !if(corner, "$param", "$src0") # ", $attr$chan";
    let EncodingInfos = EncodingByHwMode<AllGenerations,
      !foreach(gen, AllGenerations, InterpolationEncoding<gen.Rearranged, opcode, corner>)>;
  }
  def : Spelling<!cast<Instruction>(NAME), IsGfx6, !tolower(NAME)>;

  def _e64 : LongInterpolation<Plus<FromGfx8<0x270, 0x200>, opcode>,
                               !if(corner, !con((ins Corner:$param), Place),
                                           !con(old, (ins VReg_32:$src0), Place, (ins SourceModifiers:$mods0))),
                               !if(corner, "$param", "$src0$mods0") # ", $attr$chan", Scaling>;
}

defm V_INTERP_P1_F32  : Interpolate<0>;
defm V_INTERP_P2_F32  : Interpolate<1, (ins VReg_32:$old)>;
defm V_INTERP_MOV_F32 : Interpolate<2, corner = true>;

class InterpolateHalf<Op op, dag modifiers>
    : LongInterpolation<op, !con((ins VReg_32:$src0), Place,
                                 (ins VReg_32:$src2, SourceModifiers:$mods0, SourceModifiers:$mods2)),
                        "$src0$mods0, $attr$chan, $src2$mods2", !con((ins HighHalves:$high), modifiers)>;

def V_INTERP_P1LL_F16 : LongInterpolation<FromGfx8<0x274, 0x342>,
                                          !con((ins VReg_32:$src0), Place, (ins SourceModifiers:$mods0)),
                                          "$src0$mods0, $attr$chan", !con((ins HighHalves:$high), Scaling)>;
def V_INTERP_P1LV_F16      : InterpolateHalf<FromGfx8<0x275, 0x343>, Scaling>;
def V_INTERP_P2_F16        : InterpolateHalf<Op<none, 0x276, 0x277, 0x35a>, (ins Clamp:$clamp)>;
def V_INTERP_P2_LEGACY_F16 : InterpolateHalf<OnlyGfx9<0x276>, (ins Clamp:$clamp)>;
