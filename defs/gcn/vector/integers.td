// Arithmetic on integers and bits.

//===--- Addition ---===//

// Before gfx9 it cannot help writing a carry. `place` is 0 for ADD, 1 for SUB and 2 for SUBREV.
multiclass Summing<string verb, string withCarryIn, int place, int longGfx10> {
  defm _#verb#_CO_U32 : Forms<Plus<UntilGfx9<0x25, 0x19>, place>, WithCarry<i32, [i32, i32]>, FromGfx10<longGfx10>>;
  defm _#withCarryIn#_U32 : Forms<Plus<Op<0x28, 0x1c>, place>, WithCarry<i32, [i32, i32], carryIn = true>>;
  defm _#verb#_U32 : Forms<Plus<FromGfx9<0x34, 0x25>, place>, Saturating<i32, 2>>;
}

let isCommutable = true in
defm V : Summing<"ADD", "ADDC", 0, 0x30f>;
defm V : Summing<"SUB", "SUBB", 1, 0x310>;
defm V : Summing<"SUBREV", "SUBBREV", 2, 0x319>;

// gfx10 has only long forms for 16-bit integers.
defvar TwoShorts = OnHalves<i16, [i16, i16], [Gfx10]>;

multiclass SumsWithoutCarry<int place, int gfx10I32> {
  defm _U16 : Forms<FromGfx8<!add(0x26, place), none>, TwoShorts, FromGfx10<!add(0x303, place)>>;
  defm _I16 : LongOnly<Plus<FromGfx9<0x29e, 0x30d>, place>, OnHalves<i16, [i16, i16]>>;
  defm _I32 : LongOnly<FromGfx9<!add(0x29c, place), gfx10I32>, Saturating<i32, 2>>;
}

let isCommutable = true in
defm V_ADD        : SumsWithoutCarry<0, 0x37f>;
defm V_SUB        : SumsWithoutCarry<1, 0x376>;
defm V_SUBREV_U16 : Forms<FromGfx8<0x28, none>, Saturating<i16, 2>>;

//===--- Two sources ---===//

class ShortsUntilGfx9 : Of<i16, 2> { let Selects = [Gfx10]; }
multiclass OnShorts<int gfx8, int longGfx10> : Forms<FromGfx8<gfx8, none>, ShortsUntilGfx9<>, FromGfx10<longGfx10>>;

let isCommutable = true in {
  defm V_MIN_I32 : Binary<Op<0x11, 0x0c>, i32>;
  defm V_MAX_I32 : Binary<Op<0x12, 0x0d>, i32>;
  defm V_MIN_U32 : Binary<Op<0x13, 0x0e>, i32>;
  defm V_MAX_U32 : Binary<Op<0x14, 0x0f>, i32>;
  defm V_MAX_U16 : OnShorts<0x2f, 0x309>;
  defm V_MAX_I16 : OnShorts<0x30, 0x30a>;
  defm V_MIN_U16 : OnShorts<0x31, 0x30b>;
  defm V_MIN_I16 : OnShorts<0x32, 0x30c>;

  defm V_AND_B32  : Binary<Op<0x1b, 0x13>, i32>;
  defm V_OR_B32   : Binary<Op<0x1c, 0x14>, i32>;
  defm V_XOR_B32  : Binary<Op<0x1d, 0x15>, i32>;
  defm V_XNOR_B32 : Binary<FromGfx10<0x1e>, i32>;

  defm V_MUL_LO_U16     : OnShorts<0x29, 0x305>;
  defm V_MUL_I32_I24    : Forms<Op<0x09, 0x06>, Saturating<i32, 2>>;
  defm V_MUL_HI_I32_I24 : Binary<Op<0x0a, 0x07>, i32>;
  defm V_MUL_U32_U24    : Forms<Op<0x0b, 0x08>, Saturating<i32, 2>>;
  defm V_MUL_HI_U32_U24 : Binary<Op<0x0c, 0x09>, i32>;
  defm V_MUL_LO_U32     : LongOnly<Op<0x169, 0x285>, Of<i32, 2>>;
  defm V_MUL_HI_U32     : LongOnly<Op<0x16a, 0x286>, Of<i32, 2>>;
  defm V_MUL_HI_I32     : LongOnly<Op<0x16c, 0x287>, Of<i32, 2>>;
  let Needs = [BeforeGfx103] in
  defm V_MUL_LO_I32     : LongOnly<Op<0x16b, none>, Of<i32, 2>>;
}

// The three kinds of shift come in one order among the 32-bit opcodes, and in another among the rest.
// "REV": the first source is the distance.
multiclass Shifts<string type, int place, int otherPlace, int gfx10Short> {
  defm _#type#32    : Binary<OnlyGfx6<!add(0x15, !mul(place, 2))>, i32>;
  defm REV_#type#32 : Binary<Op<!add(0x16, !mul(place, 2)), !add(0x10, place)>, i32>;
  defm REV_#type#16 : OnShorts<!add(0x2a, otherPlace), gfx10Short>;
  defm _#type#64    : LongOnly<OnlyGfx6<!add(0x161, otherPlace)>, Signature<i64, [i64, i32]>>;
  defm REV_#type#64 : LongOnly<Plus<FromGfx8<0x28f, 0x2ff>, otherPlace>, Signature<i64, [i32, i64]>>, BusRule<1>;
}

defm V_LSHR : Shifts<"B", 0, 1, 0x307>;
defm V_ASHR : Shifts<"I", 1, 2, 0x308>;
defm V_LSHL : Shifts<"B", 2, 0, 0x314>;

defm V_BFM_B32          : OnceShort<0x1e, 0x293, 0x363, Of<i32, 2>>;
defm V_BCNT_U32_B32     : OnceShort<0x22, 0x28b, 0x364, Of<i32, 2>>;
// These count a mask's bits below the lane's own.
defm V_MBCNT_LO_U32_B32 : OnceShort<0x23, 0x28c, 0x365, Of<i32, 2>>;
defm V_MBCNT_HI_U32_B32 : OnceShort<0x24, 0x28d, 0x366, Of<i32, 2>>;

//===--- One source ---===//

defm V_NOT_B32   : Unary<Op<0x37, 0x2b>, i32>;
defm V_BFREV_B32 : Unary<Op<0x38, 0x2c>, i32>;
defm V_FFBH_U32  : Unary<Op<0x39, 0x2d>, i32>;
defm V_FFBL_B32  : Unary<Op<0x3a, 0x2e>, i32>;
defm V_FFBH_I32  : Unary<Op<0x3b, 0x2f>, i32>;

defm V_SAT_PK_U8_I16            : Unary<FromGfx9<0x4f, 0x62>, i16, i32>;
defm V_SCREEN_PARTITION_4SE_B32 : Unary<OnlyGfx9<0x37>, i32>;

//===--- Three sources ---===//

defm V_BFE_U32       : Ternary<Op<0x148, 0x1c8>, i32>;
defm V_BFE_I32       : Ternary<Op<0x149, 0x1c9>, i32>;
defm V_BFI_B32       : Ternary<Op<0x14a, 0x1ca>, i32>;
defm V_LERP_U8       : Ternary<Op<0x14d, 0x1cd>, i32>;
defm V_ALIGNBIT_B32  : Ternary<Op<0x14e, 0x1ce>, i32>;
defm V_ALIGNBYTE_B32 : Ternary<Op<0x14f, 0x1cf>, i32>;
defm V_PERM_B32      : Ternary<FromGfx8<0x1ed, 0x344>, i32>;
defm V_XAD_U32       : Ternary<FromGfx9<0x1f3, 0x345>, i32>;
defm V_LSHL_ADD_U32  : Ternary<FromGfx9<0x1fd, 0x346>, i32>;
defm V_ADD_LSHL_U32  : Ternary<FromGfx9<0x1fe, 0x347>, i32>;
defm V_ADD3_U32      : Ternary<FromGfx9<0x1ff, 0x36d>, i32>;
defm V_LSHL_OR_B32   : Ternary<FromGfx9<0x200, 0x36f>, i32>;
defm V_AND_OR_B32    : Ternary<FromGfx9<0x201, 0x371>, i32>;
defm V_OR3_B32       : Ternary<FromGfx9<0x202, 0x372>, i32>;
defm V_XOR3_B32      : Ternary<FromGfx10<0x178>, i32>;

let isCommutable = true in {
  defm V_MAD_I32_I24    : LongOnly<Op<0x142, 0x1c2>, Saturating<i32, 3>>;
  defm V_MAD_U32_U24    : LongOnly<Op<0x143, 0x1c3>, Saturating<i32, 3>>;
  defm V_MAD_U16        : LongOnly<Op<none, 0x1eb, 0x204, 0x340>, OnHalves<i16, [i16, i16, i16]>>;
  defm V_MAD_I16        : LongOnly<Op<none, 0x1ec, 0x205, 0x35e>, OnHalves<i16, [i16, i16, i16]>>;
  defm V_MAD_LEGACY_U16 : LongOnly<OnlyGfx9<0x1eb>, Saturating<i16, 3>>;
  defm V_MAD_LEGACY_I16 : LongOnly<OnlyGfx9<0x1ec>, Saturating<i16, 3>>;
  defm V_MAD_U32_U16    : LongOnly<FromGfx9<0x1f1, 0x373>, OnHalves<i32, [i16, i16, i32]>>;
  defm V_MAD_I32_I16    : LongOnly<FromGfx9<0x1f2, 0x375>, OnHalves<i32, [i16, i16, i32]>>;
  defm V_MAD_U64_U32    : LongOnly<FromGfx8<0x1e8, 0x176>, WithCarry<i64, [i32, i32, i64]>>;
  defm V_MAD_I64_I32    : LongOnly<FromGfx8<0x1e9, 0x177>, WithCarry<i64, [i32, i32, i64]>>;
}

// Sums of absolute differences. The "quad" ones write their result while they still read.
class QuadSums<ValueType type> : Signature<type, [i64, i32, type]> { let Clamps = true; }

defm V_SAD_U8    : LongOnly<Op<0x15a, 0x1d9>, Saturating<i32, 3>>;
defm V_SAD_HI_U8 : LongOnly<Op<0x15b, 0x1da>, Saturating<i32, 3>>;
defm V_SAD_U16   : LongOnly<Op<0x15c, 0x1db>, Saturating<i32, 3>>;
defm V_SAD_U32   : LongOnly<Op<0x15d, 0x1dc>, Saturating<i32, 3>>;
defm V_MSAD_U8   : LongOnly<Op<0x171, 0x1e4>, Saturating<i32, 3>>;

let Constraints = "@earlyclobber $vdst" in {
  defm V_QSAD_PK_U16_U8  : LongOnly<FromGfx8<0x1e5, 0x172>, QuadSums<i64>>;
  defm V_MQSAD_PK_U16_U8 : LongOnly<Op<0x173, 0x1e6>, QuadSums<i64>>;
  defm V_MQSAD_U32_U8    : LongOnly<FromGfx8<0x1e7, 0x175>, QuadSums<i128>>;
}
