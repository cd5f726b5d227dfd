// Comparisons. V_CMP gives a mask. V_CMPX also makes that the execution mask, and on gfx10 does nothing else:
// there it is V_CMPX_..._nosdst.

class Comparing<list<ValueType> sources, bit onExec = false, bit onlyExec = false> : Signature<i1, sources> {
  let WritesExec = onExec;
  let OnlyExec = onlyExec;
  let Clamps = !eq(Modified, 2);
}

multiclass Compare<string ending, list<ValueType> sources, Op plain, Op onExec = Plus<plain, 0x10>> {
  defm _CMP_#ending  : Forms<plain, Comparing<sources>, dpp = []>;
  defm _CMPX_#ending : Forms<Within<onExec, [Gfx6, Gfx8, Gfx9]>, Comparing<sources, true>, dpp = []>;
  if !ne(onExec.In[Gfx10.Index], none) then
    defm _CMPX_#ending#_nosdst : Forms<Within<onExec, [Gfx10]>, Comparing<sources, true, true>, dpp = [],
                                       mnemonic = "v_cmpx_" # !tolower(ending)>;
}

// A comparison's opcode is a base for the type plus the place of the relation in one of these lists.
defvar IntegerRelations = ["F", "LT", "EQ", "LE", "GT", "NE", "GE", "T"];
defvar FloatRelations = ["F", "LT", "EQ", "LE", "GT", "LG", "GE", "O",
                         "U", "NGE", "NLG", "NGT", "NLE", "NEQ", "NLT", "TRU"];

multiclass Compares<string suffix, ValueType type, list<string> relations, Op base> {
  foreach index = !range(relations) in
    defm "" : Compare<relations[index] # "_" # suffix, [type, type], Plus<base, index>>;
}

defm V : Compares<"F32", f32, FloatRelations, Op<0x00, 0x40>>;
defm V : Compares<"F64", f64, FloatRelations, Op<0x20, 0x60>>;
defm V : Compares<"I32", i32, IntegerRelations, Op<0x80, 0xc0>>;
defm V : Compares<"U32", i32, IntegerRelations, Op<0xc0, 0xc8>>;
defm V : Compares<"I64", i64, IntegerRelations, Op<0xa0, 0xe0>>;
defm V : Compares<"U64", i64, IntegerRelations, Op<0xe0, 0xe8>>;

// gfx10 fitted the 16-bit ones into the gaps, and had no room for the integers' "never" and "always".
defm V : Compares<"F16", f16, FloatRelations[0...7], FromGfx8<0x20, 0xc8>>;
defm V : Compares<"F16", f16, FloatRelations[8...15], FromGfx8<0x28, 0xe8>>;

multiclass ShortCompares<string suffix, int gfx8, int gfx10> {
  defm "" : Compares<suffix, i16, ["F"], FromGfx8<gfx8, none>>;
  defm "" : Compares<suffix, i16, IntegerRelations[1...6], Plus<FromGfx8<gfx8, gfx10>, 1>>;
  defm "" : Compares<suffix, i16, ["T"], FromGfx8<!add(gfx8, 7), none>>;
}

defm V : ShortCompares<"I16", 0xa0, 0x88>;
defm V : ShortCompares<"U16", 0xa8, 0xa8>;

// The second source has a bit for each class of number: NaN, infinite, normal, denormal or zero, and its sign.
defm V : Compare<"CLASS_F32", [f32, i32], Op<0x88, 0x10>, Op<0x98, 0x11>>;
defm V : Compare<"CLASS_F64", [f64, i32], Op<0xa8, 0x12>, Op<0xb8, 0x13>>;
defm V : Compare<"CLASS_F16", [f16, i32], FromGfx8<0x14, 0x8f>, FromGfx8<0x15, 0x9f>>;

// These signal on any NaN.
multiclass SignallingCompares<ValueType type, int base> {
  foreach index = !range(FloatRelations) in {
    defvar ending = FloatRelations[index] # "_F" # type.Size;
    defm _CMPS_#ending  : Forms<OnlyGfx6<!add(base, index)>, Comparing<[type, type]>>;
    defm _CMPSX_#ending : Forms<OnlyGfx6<!add(base, index, 0x10)>, Comparing<[type, type], true>>;
  }
}

defm V : SignallingCompares<f32, 0x40>;
defm V : SignallingCompares<f64, 0x60>;
