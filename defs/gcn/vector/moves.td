// Moves: between registers, between lanes, and between a lane and the scalar unit.

let isMoveImm = true, isMoveReg = true in
defm V_MOV_B32 : Unary<Op<0x01>, i32>;

// Takes src1 in the lanes where the mask is set, and src0 in the others.
def Choosing : Of<f32, 2> {
  let MaskIn = true;
  let Clamps = false;
  let Scales = false;
}

defm V_CNDMASK_B32 : Forms<Op<0x00, gfx10 = 0x01>, Choosing>;

// m0 is added to the number of the destination, of the source, or of both.
let Uses = [EXEC, M0], hasSideEffects = true in {
  defm V_MOVRELD_B32    : Forms<Op<0x42, 0x36, none>, Of<i32, 1>, sdwa = [Gfx10], dpp = [Gfx10]>;
  defm V_MOVRELS_B32    : Forms<Op<0x43, 0x37, none>, Of<v1i32, 1>, sdwa = [Gfx10], dpp = [Gfx10]>;
  defm V_MOVRELSD_B32   : Forms<Op<0x44, 0x38, none>, Of<v1i32, 1>, sdwa = [Gfx10], dpp = [Gfx10]>;
  defm V_MOVRELSD_2_B32 : Unary<FromGfx10<0x48>, v1i32>;
}

class Swap<Op op> : Short<op, Of<i32, 1>> {
  let OutOperandList = (outs VReg_32:$vdst, VReg_32:$other);
  let InOperandList = (ins VReg_32:$src0, VReg_32:$old);
  let Constraints = "$vdst = $old, $other = $src0";
}

def V_SWAP_B32    : Swap<FromGfx9<0x51, 0x65>>;
def V_SWAPREL_B32 : Swap<FromGfx10<0x68>> { let Uses = [EXEC, M0]; let hasSideEffects = true; }

multiclass WithoutOperands<Op op> {
  defvar nothing = Signature<isVoid, []>;
  let Mnemonic = !tolower(NAME), hasSideEffects = true in {
    def _e32 : Short<op, nothing>;
    def _e64 : Long<LongOp<op, nothing, Nowhere>, nothing>;
  }
}

defm V_NOP       : WithoutOperands<Op<0x00>>;
defm V_CLREXCP   : WithoutOperands<Op<0x41, 0x35>>;
defm V_PIPEFLUSH : WithoutOperands<FromGfx10<0x1b>>;

//===--- Between lanes ---===//

// A scalar result has seven bits of the field.
class ScalarResultEncoding<bits<8> opcode> : ShortEncoding<opcode, 1> {
  let Inst{24} = 0;
}

// Short on gfx6, where the lane's number takes the place of a vector register, and long afterwards.
class LaneEncoding<Generation gen, bits<10> opcode> : LongFields<gen, opcode> {
  let Inst{7...0}   = vdst;
  let Inst{49...32} = {0, src1{7...0}, src0};
}

class OneLane<Op op, dag result, dag sources> : VectorInstruction<op> {
  let OutOperandList = result;
  let InOperandList = sources;
  let Operands = " $vdst, $src0, $src1";
  let Uses = [];
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    !if(gen.WideVOP3Opcode, LaneEncoding<gen, op.In[gen.Index]>, ShortEncoding<op.In[gen.Index], 2>))>;
}

// Bit 0 fetches from lanes that are switched off, and bit 1 reads 0 from those that are out of range.
class PermuteEncoding<bits<10> opcode> : LongFields<Gfx10, opcode> {
  let Inst{7...0}   = vdst;
  let Inst{12...11} = op_sel{1...0};
  let Inst{58...32} = {src2, src1, src0};
}

// The two scalar sources have four bits for each lane of a row of 16: the lane that it reads.
class Permute<int opcode> : VectorInstruction<FromGfx10<opcode>> {
  let OutOperandList = (outs VReg_32:$vdst);
  let InOperandList = (ins VReg_32:$src0, SSrc_b32:$src1, SSrc_b32:$src2, VReg_32:$old, HalfSelect:$op_sel);
  let Constraints = "$vdst = $old";
  let Operands = " $vdst, $src0, $src1, $src2$op_sel";
  let EncodingInfos = EncodingByHwMode<[Gfx10], [PermuteEncoding<opcode>]>;
}

let isConvergent = true in {
  def V_READFIRSTLANE_B32 : Short<Op<0x02>, Of<i32, 1>> {
    let OutOperandList = (outs SReg_32:$vdst);
    let InOperandList = (ins VReg_32:$src0);
    let EncodingInfos = EncodingByHwMode<AllGenerations, !listsplat(ScalarResultEncoding<0x02>, !size(AllGenerations))>;
  }

  def V_READLANE_B32 : OneLane<Op<0x01, 0x289, gfx10 = 0x360>, (outs SReg_32:$vdst),
                               (ins VReg_32:$src0, LaneSelect:$src1)>;
  let Constraints = "$vdst = $old" in
  def V_WRITELANE_B32 : OneLane<Op<0x02, 0x28a, gfx10 = 0x361>, (outs VReg_32:$vdst),
                                (ins SSrc_b32:$src0, LaneSelect:$src1, VReg_32:$old)>, BusRule<0, [M0]>;

  def V_PERMLANE16_B32  : Permute<0x377>;
  def V_PERMLANEX16_B32 : Permute<0x378>;
}
