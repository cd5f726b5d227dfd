// Floating-point arithmetic, and conversions.

//===--- Conversions ---===//

defm V_CVT_F64_I32     : Unary<Op<0x04>, f64, i32>;
defm V_CVT_F32_I32     : Unary<Op<0x05>, f32, i32>;
defm V_CVT_F32_U32     : Unary<Op<0x06>, f32, i32>;
defm V_CVT_F16_F32     : Unary<Op<0x0a>, f16, f32>;
defm V_CVT_F32_F16     : Unary<Op<0x0b>, f32, f16>;
defm V_CVT_RPI_I32_F32 : Unary<Op<0x0c>, i32, f32>;
defm V_CVT_FLR_I32_F32 : Unary<Op<0x0d>, i32, f32>;
defm V_CVT_OFF_F32_I4  : Unary<Op<0x0e>, f32, i32>;
defm V_CVT_F32_F64     : Unary<Op<0x0f>, f32, f64>;
defm V_CVT_F64_F32     : Unary<Op<0x10>, f64, f32>;
defm V_CVT_F64_U32     : Unary<Op<0x16>, f64, i32>;
defm V_CVT_F16_U16     : Unary<FromGfx8<0x39, 0x50>, f16, i16>;
defm V_CVT_F16_I16     : Unary<FromGfx8<0x3a, 0x51>, f16, i16>;

foreach byte = 0...3 in
  defm V_CVT_F32_UBYTE#byte : Unary<Op<!add(0x11, byte)>, f32, i32>;

defm V_CVT_I32_F64      : Forms<Op<0x03>, Scaled<i32, f64>>;
defm V_CVT_U32_F32      : Forms<Op<0x07>, Scaled<i32, f32>>;
defm V_CVT_I32_F32      : Forms<Op<0x08>, Scaled<i32, f32>>;
defm V_CVT_U32_F64      : Forms<Op<0x15>, Scaled<i32, f64>>;
defm V_CVT_U16_F16      : Forms<FromGfx8<0x3b, 0x52>, Scaled<i16, f16>>;
defm V_CVT_I16_F16      : Forms<FromGfx8<0x3c, 0x53>, Scaled<i16, f16>>;
defm V_CVT_NORM_I16_F16 : Forms<FromGfx9<0x4d, 0x63>, Scaled<i16, f16>>;
defm V_CVT_NORM_U16_F16 : Forms<FromGfx9<0x4e, 0x64>, Scaled<i16, f16>>;

// Several values into one register.
defm V_CVT_PKRTZ_F16_F32  : Forms<Op<0x2f, none>, Of<f32, 2, v2f16>, FromGfx8<0x296, none>, [], []>;
defm V_CVT_PKACCUM_U8_F32 : OnceShort<0x2c, 0x1f0, none, Signature<i32, [f32, i32]>>;
defm V_CVT_PKNORM_I16_F32 : OnceShort<0x2d, 0x294, 0x368, Of<f32, 2, i32>>;
defm V_CVT_PKNORM_U16_F32 : OnceShort<0x2e, 0x295, 0x369, Of<f32, 2, i32>>;
defm V_CVT_PK_U16_U32     : OnceShort<0x30, 0x297, 0x36a, Of<i32, 2>>;
defm V_CVT_PK_I16_I32     : OnceShort<0x31, 0x298, 0x36b, Of<i32, 2>>;
defm V_CVT_PK_U8_F32      : LongOnly<Op<0x15e, 0x1dd>, Signature<i32, [f32, i32, i32]>>;
defm V_CVT_PKNORM_I16_F16 : LongOnly<FromGfx9<0x299, 0x312>, OnHalves<i32, [f16, f16]>>;
defm V_CVT_PKNORM_U16_F16 : LongOnly<FromGfx9<0x29a, 0x313>, OnHalves<i32, [f16, f16]>>;
defm V_PACK_B32_F16       : LongOnly<FromGfx9<0x2a0, 0x311>, OnHalves<i32, [f16, f16]>>;

//===--- One source ---===//

// NAME_F16, NAME_F32 and NAME_F64, or those of them that have an opcode.
multiclass Precisions<Op half, Op single, Op double = Nowhere> {
  defm _F16 : Unary<half, f16>;
  defm _F32 : Unary<single, f32>;
  if !ne(double, Nowhere) then
    defm _F64 : Unary<double, f64>;
}

defm V_FRACT      : Precisions<FromGfx8<0x48, 0x5f>, Op<0x20, 0x1b>, Op<0x3e, 0x32>>;
defm V_TRUNC      : Precisions<FromGfx8<0x46, 0x5d>, Op<0x21, 0x1c>, FromGfx8<0x17>>;
defm V_CEIL       : Precisions<FromGfx8<0x45, 0x5c>, Op<0x22, 0x1d>, FromGfx8<0x18>>;
defm V_RNDNE      : Precisions<FromGfx8<0x47, 0x5e>, Op<0x23, 0x1e>, FromGfx8<0x19>>;
defm V_FLOOR      : Precisions<FromGfx8<0x44, 0x5b>, Op<0x24, 0x1f>, FromGfx8<0x1a>>;
defm V_EXP        : Precisions<FromGfx8<0x41, 0x58>, Op<0x25, 0x20>>;
defm V_LOG        : Precisions<FromGfx8<0x40, 0x57>, Op<0x27, 0x21>>;
defm V_RCP        : Precisions<FromGfx8<0x3d, 0x54>, Op<0x2a, 0x22>, Op<0x2f, 0x25>>;
defm V_RSQ        : Precisions<FromGfx8<0x3f, 0x56>, Op<0x2e, 0x24>, Op<0x31, 0x26>>;
defm V_SQRT       : Precisions<FromGfx8<0x3e, 0x55>, Op<0x33, 0x27>, Op<0x34, 0x28>>;
defm V_SIN        : Precisions<FromGfx8<0x49, 0x60>, Op<0x35, 0x29>>;
defm V_COS        : Precisions<FromGfx8<0x4a, 0x61>, Op<0x36, 0x2a>>;
defm V_FREXP_MANT : Precisions<FromGfx8<0x42, 0x59>, Op<0x40, 0x34>, Op<0x3d, 0x31>>;

defm V_FREXP_EXP_I16_F16 : Forms<FromGfx8<0x43, 0x5a>, Scaled<i16, f16>>;
defm V_FREXP_EXP_I32_F32 : Unary<Op<0x3f, 0x33>, i32, f32>;
defm V_FREXP_EXP_I32_F64 : Forms<Op<0x3c, 0x30>, Scaled<i32, f64>>;
defm V_RCP_IFLAG_F32     : Unary<Op<0x2b, 0x23>, f32>;

// These treat zeros and infinities as older graphics interfaces did.
defm V_LOG_CLAMP_F32  : Unary<OnlyGfx6<0x26>, f32>;
defm V_RCP_CLAMP_F32  : Unary<OnlyGfx6<0x28>, f32>;
defm V_RCP_LEGACY_F32 : Unary<OnlyGfx6<0x29>, f32>;
defm V_RSQ_CLAMP_F32  : Unary<OnlyGfx6<0x2c>, f32>;
defm V_RSQ_LEGACY_F32 : Unary<OnlyGfx6<0x2d>, f32>;
defm V_RCP_CLAMP_F64  : Unary<OnlyGfx6<0x30>, f64>;
defm V_RSQ_CLAMP_F64  : Unary<OnlyGfx6<0x32>, f64>;
defm V_EXP_LEGACY_F32 : Unary<FromGfx8<0x4b, none>, f32>;
defm V_LOG_LEGACY_F32 : Unary<FromGfx8<0x4c, none>, f32>;

//===--- Two sources ---===//

multiclass Commutative<Op half, Op single, Op double> {
  let isCommutable = true in {
    defm _F16 : Binary<half, f16>;
    defm _F32 : Binary<single, f32>;
    defm _F64 : LongOnly<double, Of<f64, 2>>;
  }
}

defm V_ADD : Commutative<FromGfx8<0x1f, 0x32>, Op<0x03, 0x01>, Op<0x164, 0x280>>;
defm V_MUL : Commutative<FromGfx8<0x22, 0x35>, Op<0x08, 0x05>, Op<0x165, 0x281>>;
defm V_MIN : Commutative<FromGfx8<0x2e, 0x3a>, Op<0x0f, 0x0a>, Op<0x166, 0x282>>;
defm V_MAX : Commutative<FromGfx8<0x2d, 0x39>, Op<0x10, 0x0b>, Op<0x167, 0x283>>;

// "REV": the sources change places.
defm V_SUB_F16    : Binary<FromGfx8<0x20, 0x33>, f16>;
defm V_SUBREV_F16 : Binary<FromGfx8<0x21, 0x34>, f16>;
defm V_SUB_F32    : Binary<Op<0x04, 0x02>, f32>;
defm V_SUBREV_F32 : Binary<Op<0x05, 0x03>, f32>;

defm V_MUL_LEGACY_F32 : Binary<Op<0x07, 0x04>, f32>;
defm V_MIN_LEGACY_F32 : Binary<OnlyGfx6<0x0d>, f32>;
defm V_MAX_LEGACY_F32 : Binary<OnlyGfx6<0x0e>, f32>;

defm V_LDEXP_F16      : Forms<FromGfx8<0x33, 0x3b>, Signature<f16, [f16, i32]>>;
defm V_LDEXP_F32      : OnceShort<0x2b, 0x288, 0x362, Signature<f32, [f32, i32]>>;
defm V_LDEXP_F64      : LongOnly<Op<0x168, 0x284>, Signature<f64, [f64, i32]>>;
defm V_TRIG_PREOP_F64 : LongOnly<Op<0x174, 0x292>, Signature<f64, [f64, i32]>>;

//===--- Multiplying and adding ---===//

class ConstantEncoding<bits<8> opcode, int width> : ShortFields<opcode, 2, true, false> {
  bits<9> src0;
  bits<32> imm;
  bits<64> Inst = {imm, AboveSource, src0};
  let Inst{63...48} = !if(!eq(width, 16), 0, imm{31...16});
  let Size = 8;
}

class WithConstant<Op op, int width, dag sources> : VectorInstruction<op> {
  let OutOperandList = (outs VReg_32:$vdst);
  let InOperandList = sources;
  let Operands = " $vdst," # Listed<sources>.WithCommas;
  let EncodingInfos = EncodingByHwMode<op.Generations,
    !foreach(gen, op.Generations, ConstantEncoding<op.In[gen.Index], width>)>;
}

// NAMEMK multiplies by a constant, and NAMEAK adds one.
multiclass WithConstants<Op op, int width> {
  defvar first = !if(!eq(width, 16), VInline_f16, VInline_b32);
  defvar constant = !if(!eq(width, 16), Literal_f16, Literal_f32);
  def MK_F#width : WithConstant<op, width, (ins first:$src0, constant:$imm, VReg_32:$src1)>;
  def AK_F#width : WithConstant<Plus<op, 1>, width, (ins first:$src0, VReg_32:$src1, constant:$imm)>;
}

defvar ThreeHalves = OnHalves<f16, [f16, f16, f16]>;

let isCommutable = true in {
  let Needs = [HasMadMac] in {
    defm V_MAD_F32        : Ternary<Op<0x141, 0x1c1>, f32>;
    defm V_MAD_LEGACY_F32 : Ternary<Op<0x140, 0x1c0>, f32>;
    defm V_MAC_F32        : Forms<Op<0x1f, 0x16>, Accumulating<f32>, sdwa = [Gfx8]>;
    defm V_MAC_LEGACY_F32 : Forms<Op<0x06, none>, Accumulating<f32>, sdwa = [], dpp = []>;
  }

  let Needs = [IsGfx103] in {
    defm V_FMA_LEGACY_F32  : Ternary<FromGfx10<0x140>, f32>;
    defm V_FMAC_LEGACY_F32 : Forms<FromGfx10<0x06>, Accumulating<f32>, sdwa = [], dpp = []>;
  }

  defm V_MAD_F16  : LongOnly<Op<none, 0x1ea, 0x203>, ThreeHalves>;
  defm V_MAC_F16  : Forms<FromGfx8<0x23, none>, Accumulating<f16>, sdwa = [Gfx8]>;
  defm V_FMA_F16  : LongOnly<Op<none, 0x1ee, 0x206, 0x34b>, ThreeHalves>;
  defm V_FMA_F32  : Ternary<Op<0x14b, 0x1cb>, f32>;
  defm V_FMA_F64  : Ternary<Op<0x14c, 0x1cc>, f64>;
  defm V_FMAC_F16 : Forms<FromGfx10<0x36>, Accumulating<f16>, sdwa = []>;
  defm V_FMAC_F32 : Forms<FromGfx10<0x2b>, Accumulating<f32>, sdwa = []>;

  // gfx9 kept gfx8's opcodes under these names. They clear the result's high half.
  defm V_MAD_LEGACY_F16 : Ternary<OnlyGfx9<0x1ea>, f16>;
  defm V_FMA_LEGACY_F16 : Ternary<OnlyGfx9<0x1ee>, f16>;
}

let Needs = [HasMadMac] in
defm V_MAD : WithConstants<Op<0x20, 0x17>, 32>;
defm V_MAD : WithConstants<FromGfx8<0x24, none>, 16>;
defm V_FMA : WithConstants<FromGfx10<0x2c>, 32>;
defm V_FMA : WithConstants<FromGfx10<0x37>, 16>;

defm V_MULLIT_F32 : Ternary<Op<0x150, none>, f32>;

//===--- The steps of a division, and of finding a cube map's face ---===//

defm V_DIV_SCALE_F32 : LongOnly<Op<0x16d, 0x1e0>, WithCarry<f32, [f32, f32, f32]>>;
defm V_DIV_SCALE_F64 : LongOnly<Op<0x16e, 0x1e1>, WithCarry<f64, [f64, f64, f64]>>;

let Uses = [EXEC, VCC] in {
  defm V_DIV_FMAS_F32 : Ternary<Op<0x16f, 0x1e2>, f32>;
  defm V_DIV_FMAS_F64 : Ternary<Op<0x170, 0x1e3>, f64>;
}

defm V_DIV_FIXUP_F16        : LongOnly<Op<none, 0x1ef, 0x207, 0x35f>, ThreeHalves>;
defm V_DIV_FIXUP_LEGACY_F16 : Ternary<OnlyGfx9<0x1ef>, f16>;
defm V_DIV_FIXUP_F32        : Ternary<Op<0x15f, 0x1de>, f32>;
defm V_DIV_FIXUP_F64        : Ternary<Op<0x160, 0x1df>, f64>;

defm V_CUBEID_F32 : Ternary<Op<0x144, 0x1c4>, f32>;
defm V_CUBESC_F32 : Ternary<Op<0x145, 0x1c5>, f32>;
defm V_CUBETC_F32 : Ternary<Op<0x146, 0x1c6>, f32>;
defm V_CUBEMA_F32 : Ternary<Op<0x147, 0x1c7>, f32>;

//===--- The least, the greatest and the middle of three ---===//

multiclass OfThree<int place> {
  defvar wide = Plus<Op<0x151, 0x1d0>, !mul(place, 3)>;
  defvar half = Plus<FromGfx9<0x1f4, 0x351>, !mul(place, 3)>;

  defm _F32 : Ternary<wide, f32>;
  defm _I32 : Ternary<Plus<wide, 1>, i32>;
  defm _U32 : Ternary<Plus<wide, 2>, i32>;
  defm _F16 : LongOnly<half, ThreeHalves>;
  defm _I16 : LongOnly<Plus<half, 1>, OnHalves<i16, [i16, i16, i16]>>;
  defm _U16 : LongOnly<Plus<half, 2>, OnHalves<i16, [i16, i16, i16]>>;
}

defm V_MIN3 : OfThree<0>;
defm V_MAX3 : OfThree<1>;
defm V_MED3 : OfThree<2>;
