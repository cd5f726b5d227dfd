// A machine with one of each kind of declaration. A word is an opcode, `a` and `b`, of 4, 4 and 8 bits.
// Opcode 14 has a second word.
include "tdgen/target.td"

def FeatureMul : SubtargetFeature<"mul", "", "", "">;
def FeatureShort : SubtargetFeature<"short", "", "", "">;
def HasMul : Predicate<"">, AssemblerPredicate<(all_of FeatureMul), "a multiplier">;
def HasShort : Predicate<"">, AssemblerPredicate<(all_of FeatureShort)>;

def Plain : AsmParserVariant { let Name = "plain"; }
def Mirror : AsmParserVariant { let Name = "mirror"; let Variant = 1; }
def ABI : RegAltNameIndex;
def : AsmDialect {
  let ByteOrder = "big";
  let AltName = "ABI";
  let Nop = "nop";
  let Separator = "@";
  let Functions = ["%low($x) = $x & 0x7f"];
}

let RegAltNameIndices = [ABI] in
foreach i = 0...15 in def R#i : Register<"r"#i, [!if(!eq(i, 15), "sp", "")]> { let HWEncoding = i; }
def GPR : RegisterClass<"M", [i16], 16, (sequence "R%u", 0, 15)>;
def High : RegisterClass<"M", [i16], 16, (sequence "R%u", 8, 15)>;

class Port<string name, int number, list<SubtargetFeature> needs = []> {
  string Name = name;
  int Encoding = number;
  list<SubtargetFeature> Needs = needs;
}
def : Port<"status", 3>;
def : Port<"product", 9, [FeatureMul]>;
def Ports : AsmNameTable<"Port"> { let Needs = ["Needs"]; }

def Optional : AsmOperandClass { let IsOptional = true; }
class Number : Operand<i16>, AsmSyntax;
def byte : Operand<i16> { let isSigned = true; }
def word : Number { let isSigned = true; let Wrap = 16; }
def count : Number { let Width = 3; let Add = 1; }
def offset : Number { let Scale = 2; let Width = 4; }
def odd : Number { let Where = "$value & 1"; let Notation = "hex"; }
def condition : Number { let Names = ["eq|z", "ne", "always=15"]; }
def port : Number { let NameTables = [Ports]; let AllowsNumbers = true; }
def flag : Operand<i16> { let ParserMatchClass = Optional; }
def secret : Operand<i16> { let PrintMethod = "printSecret"; }
let isSigned = true, Shift = 1, isRelative = true in {
  def near : Number { let Base = 2; }
  def far : Number;
}
def mode : Number {
  let ParserMatchClass = Optional;
  let Fields = [AsmField<"count", 0, 4>, AsmField<"way", 4, 1, ["up", "down"]>];
  let Forms = [AsmForm<"", "$count = 1">, AsmForm<", $way $count">, AsmForm<", $n", "$way = 1, $count = -$n">];
}
def wrapped : Operand<i16> { let MIOperandInfo = (ops byte); }
def index : RegisterOperand<GPR>, AsmSyntax { let NoRegister = ["0"]; }
def address : Operand<i16>, AsmSyntax {
  let MIOperandInfo = (ops index:$base, offset:$disp);
  let Forms = [AsmForm<"$disp">, AsmForm<"$disp($base)">];
}

class Op<bits<4> opcode, dag inputs, string text> : Instruction {
  let OutOperandList = (outs);
  let InOperandList = inputs;
  let AsmString = text;
  bits<4> a;
  bits<8> b;
  bits<16> Inst = {opcode, a, b};
}
class Long<bits<4> opcode, bits<8> minor, dag inputs, string text> : Instruction {
  let OutOperandList = (outs);
  let InOperandList = inputs;
  let AsmString = text;
  bits<4> a;
  bits<16> b;
  bits<32> Inst = {opcode, a, minor, b};
}

def ADDI : Op<1, (ins GPR:$a, byte:$b), "addi {$a, $b|$b, $a}">;
def BRANCH : Op<2, (ins condition:$a, near:$b), "b.$a $b">;
def SHIFT : Op<3, (ins GPR:$a, count:$b), "shift $a, $b">;
def STEP : Op<4, (ins GPR:$a, mode:$b), "step $a$b">;
def IN : Op<5, (ins GPR:$a, port:$b), "in $a, $b">;
def MUL : Op<6, (ins GPR:$a, odd:$b), "mul $a, $b">, Requires<[HasMul]>;
def LOAD : Op<7, (ins GPR:$a, (address $base, $disp):$from), "load $a, $from"> {
  bits<4> base;
  bits<4> disp;
  let b = {base, disp};
}
def SWAP : Op<8, (ins GPR:$a, GPR:$c), "swap $a, $c"> { bits<4> c; let b = {0b0000, c}; }
def WAIT : Op<9, (ins GPR:$a, flag:$b), "wait $a, $b">;
def HIDE : Op<10, (ins GPR:$a, secret:$b), "hide $a, $b">;
def SMALL : Op<11, (ins High:$r, byte:$b), "small $r, $b">, Requires<[HasShort]> { bits<3> r; let a = {0, r}; }
def PEEK : Op<12, (ins GPR:$a, wrapped:$b), "peek $a, $b">;
def SET : Long<14, 0, (ins GPR:$a, word:$b), "set $a, $b">;
def FAR : Long<14, 1, (ins condition:$a, far:$b), "b.$a $b">;

let Where = "$c != $a", Message = "a register cannot be swapped with itself" in def : AsmInstructions<["SWAP"]>;
def : InstAlias<"nop", (ADDI R0, 0), 2>;
def : InstAlias<"inc $r", (ADDI GPR:$r, 1)>;
def : InstAlias<"down $r, -2", (ADDI GPR:$r, -2), 0>;
def : InstAlias<"dec $r", (ADDI GPR:$r, -1), 0>;
def : AsmMacro<"double $r, ${n:count}", ["SHIFT $r, 9 - $n"], 1> { let Where = "$n < 3"; }
def : AsmMacro<"both $r, $n", ["SET $r, $n >> 16", "ADDI $r, $n & 0x7f"]>;
def : MnemonicAlias<"plus", "addi">;
def : CompressPat<(SET High:$r, byte:$n), (SMALL High:$r, byte:$n)>;
