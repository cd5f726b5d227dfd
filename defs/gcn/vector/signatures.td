// What a vector operation takes and gives, whichever form it is written in.

//===--- Modifiers ---===//

// Of a floating-point source: 1 negates it, `-v1`, and 2 takes its magnitude first, `|v1|`.
def SourceModifiers : Qualifier<"source_modifiers">;

// Limits a floating-point result to [0, 1], and makes an integer one saturate.
def Clamp : Flag;

// Scales a floating-point result.
def OutputModifier : Modifier<i32, "choice", "mul"> { let Group = "omod"; }
defm Times   : ChoicesFrom<"omod", 0, ["1", "2"], "mul">;
defm Times   : ChoicesFrom<"omod", 2, ["4"], "mul">;
defm Divided : ChoicesFrom<"omod", 0, ["1"], "div">;
defm Divided : ChoicesFrom<"omod", 3, ["2"], "div">;

// `op_sel:[0,1,0]` has a bit for each source, and bit 3 for the result. 1 chooses the high half of the register.
class BitList<string keyword, int default = 0> : Modifier<i32, "bit_list", keyword, default>;
def HalfSelect : BitList<"op_sel">;

//===--- Signatures ---===//

// v1i32 stands for a source that can only be a vector register.
class SourceOf<ValueType type> {
  DAGOperand Operand = !cond(!eq(type, i16): VSrc_b16, !eq(type, f16): VSrc_f16, !eq(type, v2f16): VSrc_v2f16,
                             !eq(type, i64): VSrc_b64, !eq(type, f64): VSrc_f64, !eq(type, i128): VReg_128,
                             !eq(type, v1i32): VReg_32, true: VSrc_b32);
}

class VectorOf<ValueType type> { RegisterClass Class = VReg<!div(!add(type.Size, 31), 32)>.Class; }

// The operands `prefix`0, `prefix`1 and so on, from `first`.
class Counted<string prefix, list<DAGOperand> types, int first = 0> {
  dag Operands = !dag(ins, types, !foreach(index, !range(types), prefix # !add(first, index)));
}

// A result of i1 is a comparison's mask, and one of isVoid is none.
class Signature<ValueType result, list<ValueType> sources> {
  ValueType Result = result;
  list<ValueType> Sources = sources;

  bit CarryOut = false;
  // It reads a mask after its other sources.
  bit MaskIn = false;
  // It adds to its result's register, which is its last input.
  bit Accumulates = false;
  // A comparison that sets the execution mask, and one that has no other result.
  bit WritesExec = false;
  bit OnlyExec = false;

  // Which sources have SourceModifiers, as a run from the first.
  int Modified = !size(!filter(type, sources, type.isFP));
  bit Clamps = !or(result.isFP, !gt(Modified, 0));
  bit Scales = result.isFP;
  // The generations in which it has op_sel.
  list<Generation> Selects = [];

  bit Compares = !eq(result, i1);
  bit HasResult = !not(!or(Compares, !eq(result, isVoid)));
  bit WritesMask = !or(CarryOut, !and(Compares, !not(OnlyExec)));
  // Only operations on single registers have the forms of lane_forms.td.
  bit Narrow = !and(!not(!empty(sources)), !empty(!filter(type, [result] # sources, !gt(type.Size, 32))));

  dag VectorResult = !if(HasResult, (outs VectorOf<!if(HasResult, result, i32)>.Class:$vdst), (outs));
  dag Accumulator = !if(Accumulates, (ins VReg_32:$src2), (ins));
}

// `Of<f32, 2>` takes two f32 and gives one.
class Of<ValueType type, int count, ValueType result = type> : Signature<result, !listsplat(type, count)>;

class Saturating<ValueType type, int count> : Of<type, count> { let Clamps = true; }
class Accumulating<ValueType type, ValueType result = type> : Of<type, 2, result> { let Accumulates = true; }

// A conversion to an integer that can scale its source first.
class Scaled<ValueType result, ValueType source> : Signature<result, [source]> { let Scales = true; }

class OnHalves<ValueType result, list<ValueType> sources, list<Generation> selects = [Gfx9, Gfx10]>
    : Signature<result, sources> {
  let Clamps = true;
  let Selects = selects;
}

class WithCarry<ValueType result, list<ValueType> sources, bit carryIn = false> : Signature<result, sources> {
  let CarryOut = true;
  let MaskIn = carryIn;
  let Clamps = true;
}

// The text of the operands, given that of the sources. `resultMask` and `sourceMask` are `vcc` or an operand.
class Written<Signature signature, list<string> sources, string resultMask = "vcc", string sourceMask = "vcc"> {
  defvar words = !filter(word, [!if(signature.HasResult, "$vdst", ""), !if(signature.WritesMask, resultMask, "")]
                               # sources # [!if(signature.MaskIn, sourceMask, "")], !not(!empty(word)));
  string Text = !interleave(!foreach(word, words, " " # word), ",");
}

// "$src0$mods0", "$src1" and so on, where the first `qualified` have modifiers.
class SourceTexts<int count, int qualified> {
  list<string> Texts = !foreach(index, !range(count), "$src" # index # !if(!lt(index, qualified), "$mods" # index, ""));
}
