// Source operands, which take a constant as well as a register.

// A constant that costs nothing, because it has a number of its own among the registers'.
class InlineConstant<string text, int encoding, Predicate requires = Always> {
  string Text = text;
  // How it reads as a 64-bit operand.
  string WideText = text;
  int Encoding = encoding;
  Predicate Requires = requires;
}

foreach value = 0...64 in
  def Inline#value : InlineConstant<!cast<string>(value), !add(128, value)>;

foreach value = 1...16 in
  def InlineMinus#value : InlineConstant<"-" # value, !add(192, value)>;

def InlineHalf         : InlineConstant<"0.5", 240>;
def InlineMinusHalf    : InlineConstant<"-0.5", 241>;
def InlineOne          : InlineConstant<"1.0", 242>;
def InlineMinusOne     : InlineConstant<"-1.0", 243>;
def InlineTwo          : InlineConstant<"2.0", 244>;
def InlineMinusTwo     : InlineConstant<"-2.0", 245>;
def InlineFour         : InlineConstant<"4.0", 246>;
def InlineMinusFour    : InlineConstant<"-4.0", 247>;
def InlineInverseTwoPi : InlineConstant<"0.15915494", 248, HasInverseTwoPi> {
  let WideText = "0.15915494309189532";
}

def InlineConstants : GenericTable {
  let FilterClass = "InlineConstant";
  let Fields = ["Encoding", "Text", "WideText", "Requires"];
  let PrimaryKey = ["Encoding"];
  let PrimaryKeyName = "inline_constant";
}

// Any other constant is a literal: the field holds `encoding`, and the value follows the instruction.
class LiteralConstant<int encoding, int size> {
  int Encoding = encoding;
  int Size = size;
}

def Literal32 : LiteralConstant<255, 4>;

def LiteralConstants : GenericTable {
  let FilterClass = "LiteralConstant";
  let Fields = ["Encoding", "Size"];
}

let isAllocatable = false, Vector = true, Scalar = true in {
  def AnyReg_32 : Registers<1, (add VReg_32, SReg_32)>;
  def AnyReg_64 : Registers<2, (add VReg_64, SReg_64)>;
}

class Source<Registers registers, ValueType type> : RegisterOperand<registers>, Syntax<"register"> {
  let Dwords = registers.Dwords;
  let Vector = registers.Vector;
  let Scalar = true;
  let Inline = true;
  let Literal = true;
  let ConstantBits = type.Size;
  let Float = type.isFP;
}

def SSrc_b32 : Source<SReg_32, i32>;
def SSrc_b64 : Source<SReg_64, i64>;
def VSrc_f16 : Source<AnyReg_32, f16>;
def VSrc_b32 : Source<AnyReg_32, i32>;
def VSrc_b64 : Source<AnyReg_64, i64>;
def VSrc_f64 : Source<AnyReg_64, f64>;

// An integer of 16 bits gets the low half of a floating-point constant of 32.
def VSrc_b16 : Source<AnyReg_32, i16> { let FloatBits = 32; }
// Two halves. A floating-point number stands for the low one, and the high one is then 0.
def VSrc_v2f16 : Source<AnyReg_32, v2f16> { let FloatBits = 16; }

// A constant that is always written after the instruction, and so is never inline.
class Trailing<ValueType type> : Immediate<i32, "literal"> { let ConstantBits = type.Size; }
def Literal_f16 : Trailing<f16>;
def Literal_f32 : Trailing<f32>;

// What a buffer instruction adds to its address. There is no room for a literal after it.
def SOffset : Source<SReg_32, i32> { let Literal = false; }

// Nor is there after one that picks a lane, forks, or has a constant of its own.
def LaneSelect : Source<SReg_32, i32> { let Literal = false; }
def SInline_b64 : Source<SReg_64, i64> { let Literal = false; }
def VInline_b32 : Source<AnyReg_32, i32> { let Literal = false; }
def VInline_f16 : Source<AnyReg_32, f16> { let Literal = false; }

// Scalar registers in a place where the hardware forbids a few.
class ScalarBut<Registers registers, list<Register> barred> : RegisterOperand<registers>, Syntax<"register"> {
  let Dwords = registers.Dwords;
  let Scalar = true;
  let Barred = !foreach(register, barred, register.AsmName);
}

// A source that cannot be a constant.
defvar ReadOnly = [VCCZ, EXECZ, SCC, SHARED_BASE, SHARED_LIMIT, PRIVATE_BASE, PRIVATE_LIMIT, POPS_EXITING_WAVE_ID];
def ScalarRegister32 : ScalarBut<SReg_32, ReadOnly>;
def ScalarRegister64 : ScalarBut<SReg_64, ReadOnly>;
