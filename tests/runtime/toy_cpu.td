// A 32-bit CPU with 8-bit immediates and an optional multiply-add.

def R0 : Register<"r0">;  // Always zero.
foreach i = 1...7 in def R#i : Register<"r"#i>;
def GPR : RegisterClass<"Toy", [i32], 32, (sequence "R%u", 0, 7)>;

def FeatureMad : SubtargetFeature<"mad", "", "", "Multiply and add">;
def HasMad : Predicate<"mad">, AssemblerPredicate<(all_of FeatureMad)>;

def simm8    : Operand<i32>, ImmLeaf<i32, [{ -128 <= value < 128 }]>;
def upper    : SDNodeXForm<imm, [{ bits 31 to 16 }]>;
def lower    : SDNodeXForm<imm, [{ bits 15 to 0 }]>;
def indexed  : ComplexPattern<i32, 2, "a base and an 8-bit offset">;
def Location : Operand<i32> { let MIOperandInfo = (ops GPR, i32imm); }

class Op<dag outputs, dag inputs, list<dag> pattern = []> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Pattern = pattern;
}

multiclass Arithmetic<SDNode operator> {
  def "" : Op<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (operator GPR:$a, GPR:$b))]>;
  def I : Op<(outs GPR:$d), (ins GPR:$a, simm8:$b), [(set GPR:$d, (operator GPR:$a, simm8:$b))]>;
}

defm ADD : Arithmetic<add>;
defm SUB : Arithmetic<sub>;
defm MUL : Arithmetic<mul>;
defm AND : Arithmetic<and>;
defm XOR : Arithmetic<xor>;

def ANDN : Op<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (and GPR:$a, (not GPR:$b)))]>;
def MAD  : Op<(outs GPR:$d), (ins GPR:$a, GPR:$b, GPR:$c), [(set GPR:$d, (add (mul GPR:$a, GPR:$b), GPR:$c))]>,
           Requires<[HasMad]>;
def SLT  : Op<(outs GPR:$d), (ins GPR:$a, GPR:$b), [(set GPR:$d, (setlt GPR:$a, GPR:$b))]>;
def LW   : Op<(outs GPR:$d), (ins Location:$m), [(set GPR:$d, (load indexed:$m))]>;
def SW   : Op<(outs), (ins GPR:$a, Location:$m), [(store GPR:$a, indexed:$m)]>;
def ADDM : Op<(outs GPR:$d), (ins GPR:$a, Location:$m), [(set GPR:$d, (add GPR:$a, (load indexed:$m)))]>;
def LUI  : Op<(outs GPR:$d), (ins i32imm:$upper)>;
def ORL  : Op<(outs GPR:$d), (ins GPR:$a, i32imm:$lower)>;

def : Pat<(i32 0), (COPY R0)>;
def : Pat<(i32 simm8:$v), (ADDI R0, $v)>;
def : Pat<(i32 imm:$v), (ORL (LUI (upper $v)), (lower $v))>;
def : Pat<(i32 (setgt GPR:$a, GPR:$b)), (SLT $b, $a)>;
def : Pat<(i32 (setge GPR:$a, GPR:$b)), (XORI (SLT $a, $b), 1)>;
