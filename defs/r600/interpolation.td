// A pixel shader's inputs. Evergreen interpolates them itself, with ALU instructions, from the values at a triangle's
// corners and two weights, I and J.
//
// `slot` names channel `slot % 4` of input `slot / 4`.

class InputIntrinsic<LLVMType result> : Intrinsic<[result], [llvm_i32_ty], [IntrNoMem, ImmArg<ArgIndex<0>>]>;

foreach kind = ["perspective", "linear", "constant", "position"] in
  def int_R600_load_input_#kind : InputIntrinsic<llvm_float_ty>;

// The IR calls it with an i1 result, which the compiler keeps in the low bit of an i32.
def int_R600_load_input_face : InputIntrinsic<llvm_i32_ty>;

//===--- The instructions ---===//

// Sources 448 to 479 are the inputs' values at the corners.
defvar inputs = 32;
def Parameter : Operand<i32>, AsmSyntax {
  let PrintMethod = "printParameter";
  let Forms = [AsmForm<"Param$value">];
}

class Interpolate<bits<11> opcode> : Unary<opcode, (ins Parameter:$input), ", $input"> {
  bits<5> input;
  let Word{17...13} = input;
  let Word{21...18} = 0b1110;
  let Word{52...50} = 5;  // The one order of reading the register banks that these allow.
}

def INTERP_XY : Interpolate<0xd6>;
def INTERP_ZW : Interpolate<0xd7>;

// The value at the first corner, in the destination's own channel.
def INTERP_LOAD_P0 : ShortALU<"INTERP_LOAD_P0", 0xe0, (ins Parameter:$input), "$input"> {
  bits<5> input;
  let Word{4...0} = input;
  let Word{8...5} = 0b1110;
  let Word{11...10} = dst{10...9};
  bits<64> Inst = Word;
}

//===--- What is selected ---===//

// All four channels of an input. Reads of one input ask for the same pseudo instruction, and so share it.
class WholeInput : Pseudo<(outs FourChannels:$dst), (ins i32imm:$input)>;
def INTERP_PERSPECTIVE : WholeInput;
def INTERP_LINEAR      : WholeInput;
def INTERP_CONSTANT    : WholeInput;

// What the hardware left in a channel before the shader began.
def LIVE_IN : Pseudo<(outs Channel:$dst), (ins i32imm:$slot)>;
def LiveIn : Role<"live_in", LIVE_IN>;

def input_of : BitsOf<2, 5>;
def AnySlot : OneOf<!range(!mul(inputs, 4))>;

foreach channel = 0...3 in {
  defvar letter = channels[channel];
  def SlotOf#letter : OneOf<!range(channel, !mul(inputs, 4), 4)>;
  defvar slot = !cast<OneOf>("SlotOf" # letter);

  foreach kind = ["perspective", "linear", "constant"] in
    def : Pat<(!cast<Intrinsic>("int_R600_load_input_" # kind) slot:$slot),
              (EXTRACT_SUBREG (v4f32 (!cast<Instruction>("INTERP_" # !toupper(kind)) (input_of $slot))),
                              !cast<SubRegIndex>("sub" # channel))>;
}

foreach slot = [SlotOfX, SlotOfY, SlotOfZ] in
  def : Pat<(int_R600_load_input_position slot:$slot), (LIVE_IN $slot)>;
def : Pat<(int_R600_load_input_position SlotOfW:$slot), (RECIP_IEEE (f32 (LIVE_IN $slot)))>;

// Greater than 0.0 or unordered: that is, not 0.0 >= x.
def : Pat<(int_R600_load_input_face AnySlot:$slot),
          (NOT_INT (i32 (SETGE_DX10 (f32 (MOV_LITERAL 0)), (f32 (LIVE_IN $slot)))))>;

//===--- What that becomes ---===//

// T0 holds a pair of weights for each of these that the shader uses, in order of Rank. So a linear input finds its
// pair in X and Y, unless there is a perspective one too, which is known only when the whole shader is selected.
class Weighted<Instruction pseudo, int rank> {
  Instruction Pseudo = pseudo;
  int Rank = rank;
  Register Weights = T0_XYZW;
}

def PerspectiveWeights : Weighted<INTERP_PERSPECTIVE, 0>;
def LinearWeights      : Weighted<INTERP_LINEAR, 1>;

def WeightedInputs : GenericTable {
  let FilterClass = "Weighted";
  let Fields = ["Pseudo", "Rank", "Weights"];
  let PrimaryKey = ["Rank"];
  let PrimaryKeyName = "weightedInput";
}

// One instruction of a pseudo instruction's expansion. Each group of four goes through the channels in order.
class Step<Instruction pseudo, int number, Instruction instruction, bit written> {
  Instruction Pseudo = pseudo;
  int Number = number;
  Instruction Becomes = instruction;
  int Channel = !and(number, 3);
  bit Written = written;
  bit EndsGroup = !eq(Channel, 3);
  int Weight = !xor(!and(number, 1), 1);  // Which of the pair it reads.
}

// An interpolation needs all four slots of a group to make two channels, so half the results are dropped.
foreach pseudo = [INTERP_PERSPECTIVE, INTERP_LINEAR] in
  foreach channel = 0...3 in {
    def pseudo#_ZW#channel : Step<pseudo, channel, INTERP_ZW, !ge(channel, 2)>;
    def pseudo#_XY#channel : Step<pseudo, !add(channel, 4), INTERP_XY, !lt(channel, 2)>;
  }

foreach channel = 0...3 in
  def INTERP_CONSTANT_#channel : Step<INTERP_CONSTANT, channel, INTERP_LOAD_P0, true>;

def InterpolationSteps : GenericTable {
  let FilterClass = "Step";
  let Fields = ["Pseudo", "Number", "Becomes", "Channel", "Written", "EndsGroup", "Weight"];
  let PrimaryKey = ["Pseudo", "Number"];
  let PrimaryKeyName = "interpolationStep";
}
