// What LLVM's Sparc.td leaves to C++. Include it after that file.

include "tdgen/assembly.td"

def : AsmDialect {
  let Comments = ["!", "//"];
  let Separator = ";";
  let ByteOrder = "big";
  let Spellings = ["%$name"];
  let AltName = "RegNamesStateReg";
  let NeedsProcessor = true;
  let Nop = "nop";
  let AlignsInBytes = true;
  let Namespaces = ["SparcV9 if FeatureV9", "SparcV8 if !FeatureV9"];
  let RegisterNames = ["o6=O6", "i6=I6", "sp=O6", "fp=I6"] #
      !foreach(n, !range(32), "r" # n # "=" # ["G", "O", "L", "I"][!srl(n, 3)] # !and(n, 7));
  let Functions = ["%hi($x) = $x >> 10 & 0x3fffff", "%lo($x) = $x & 0x3ff", "%hh($x) = $x >> 42",
                   "%hm($x) = $x >> 32 & 0x3ff",
                   "%lm($x) = $x >> 10 & 0x3fffff", "%h44($x) = $x >> 22 & 0x3fffff", "%m44($x) = $x >> 12 & 0x3ff",
                   "%l44($x) = $x & 0xfff"];
  let Ignored = [".register", ".proc"];
}

let Registers = "IntRegs" in def : AsmOperands<["ptr_rc"]>;
let isSigned = true in def : AsmOperands<["simm13Op", "simm5Op"]>;
let isSigned = true, Wrap = 13 in def : AsmOperands<["i64imm"]>;
// The lowest bit of a pair's number is not looked at.
def : AsmOperands<["IntPair"]> {
  let Members = !foreach(n, !range(32), !interleave(!foreach(half, [!and(n, 6), !or(!and(n, 7), 1)],
                                                             ["G", "O", "L", "I"][!srl(n, 3)] # half), "_"));
}
let Width = 5 in def : AsmOperands<["shift_imm5"]>;
def : AsmOperands<["shift_imm6"]>;
let isSigned = true, Shift = 2, isRelative = true, Notation = "from here" in
def : AsmOperands<["brtarget", "bprtarget*", "cbtarget", "calltarget"]>;
let Notation = "relocation" in def : AsmOperands<["TailRelocSym*"]>;

let Forms = [AsmForm<"$0", "$1 = G0">, AsmForm<"$1", "$0 = G0, $1 != G0">, AsmForm<"$0+$1">] in
def : AsmOperands<["MEMrr"]>;
let Forms = [AsmForm<"$0">, AsmForm<"$1", "$0 = G0">, AsmForm<"$0+$1">, AsmForm<"$0$1", "$1 < 0">, AsmForm<"$1+$0">] in
def : AsmOperands<["MEMri"]>;

def SparcIntegerCondition : AsmType {
  let Names = ["n", "e", "le", "l", "leu", "cs", "neg", "vs", "a", "ne", "g", "ge", "gu", "cc", "pos", "vc"];
}
def SparcFloatCondition : AsmType {
  let Names = ["n", "ne", "lg", "ul", "l", "ug", "g", "u", "a", "e", "ue", "ge", "uge", "le", "ule", "o"];
}
def SparcCoprocessorCondition : AsmType {
  let Names = ["n", "123", "12", "13", "1", "23", "2", "3", "a", "0", "03", "02", "023", "01", "013", "012"];
}
let Types = ["cond:SparcIntegerCondition"] in
def : AsmInstructions<["BCOND*", "BPICC*", "BPXCC*", "*_ICC", "*_XCC", "MOVICC*", "MOVXCC*", "TICC*", "TXCC*", "TRAP*",
                       "CWBCOND*", "CXBCOND*"]>;
let Types = ["cond:SparcFloatCondition"] in def : AsmInstructions<["FBCOND*", "BPFCC*", "*_FCC", "*MOVFCC*"]>;
let Types = ["cond:SparcCoprocessorCondition"] in def : AsmInstructions<["CPBCOND*", "CBCOND*"]>;
let Names = ["", "z", "lez", "lz", "", "nz", "gz", "gez"] in def : AsmOperands<["RegCCOp"]>;

def : AsmOperands<["MembarTag"]> {
  let Notation = "flags";
  let Names = ["#LoadLoad=1", "#StoreLoad=2", "#LoadStore=4", "#StoreStore=8", "#Lookaside=16", "#MemIssue=32",
               "#Sync=64"];
}

def SparcAddressSpace : AsmType {
  let NameTables = [AsmNameTable<"ASITag">, AsmNameTable<"ASITag", "AltName">];
}
def SparcPrefetch : AsmType {
  let NameTables = [AsmNameTable<"PrefetchTag">];
}
let Forms = [AsmForm<"#${name:SparcAddressSpace}", "$value = $name, FeatureV9">, AsmForm<"$value">] in
def : AsmOperands<["ASITag"]>;
let Forms = [AsmForm<"#${name:SparcPrefetch}", "$value = $name">, AsmForm<"$value">] in
def : AsmOperands<["PrefetchTag"]>;

def SparcWord : AsmType { let isSigned = true; let Width = 32; let Wrap = 32; }

let IfDefined = true in {
  def : AsmMacro<"ret", ["JMPLri G0, I7, 8"], 3>;
  def : AsmMacro<"retl", ["JMPLri G0, O7, 8"], 3>;
  foreach name = ["JMPLrr", "JMPLri"] in {
    def : AsmMacro<"jmp $address", [name # " G0, $address"], 2>;
    def : AsmMacro<"call $address", [name # " O7, $address"], 2>;
  }

  defvar high = "SETHIi $rd, $n >> 10 & 0x3fffff";
  let Where = "$n >= 0 || !FeatureV9" in def : AsmMacro<"set ${n:SparcWord}, $rd", ["ORri $rd, G0, $n"]>;
  let Where = "$n & 0x3ff == 0" in def : AsmMacro<"set ${n:SparcWord}, $rd", [high]>;
  def : AsmMacro<"set ${n:SparcWord}, $rd", [high, "ORri $rd, $rd, $n & 0x3ff"]>;
  def : AsmMacro<"setsw ${n:SparcWord}, $rd", ["ORri $rd, G0, $n"]>;
  def : AsmMacro<"setx $n, ${spare:IntRegs}, $rd", ["ORri $rd, G0, $n"]>;
  def : AsmMacro<"setx $n, $spare, $rd", [high, "ORri $rd, $rd, $n & 0x3ff", "SETHIi $spare, $n >> 42",
                                          "ORri $spare, $spare, $n >> 32 & 0x3ff", "SLLXri $spare, $spare, 32",
                                          "ORrr $rd, $spare, $rd"]>;
}
