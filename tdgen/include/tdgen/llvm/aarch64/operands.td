// AArch64's registers, numbers, shifts and extensions.

// Registers

def : AsmOperands<["DecodeSimpleRegisterClass<*>", "Decode*RegisterClass", "FPRAsmOperandFPR*"]>;
let Registers = "GPR64" in def : AsmOperands<["GPR32as64"]>;
let Registers = "GPR32" in def : AsmOperands<["GPR64as32"]>;
let Forms = [AsmForm<"$value">, AsmForm<"$value, #0">] in def : AsmOperands<["GPR64sp0"]>;
let Spellings = ["$name0, $name1"] in def : AsmOperands<["WSeqPair", "XSeqPair"]>;
let Spellings = ["$name0"] in def : AsmOperands<["GPR64x8"]>;
let Spellings = ["v$number"] in def : AsmOperands<["printVRegOperand"]>;

// The zero register as an increment means the size of what was moved.
foreach size = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64] in
  let Forms = [AsmForm<"#" # size, "$value = XZR">, AsmForm<"$value", "$value != 31">] in
  def : AsmOperands<["printPostIncOperand<" # size # ">"]>;

// `count` registers in braces, one by one or as a range.
class AArch64List<string letter, int count, string suffix> {
  list<string> Items = !if(!eq(count, 1), [letter # "$number" # suffix],
                           !foreach(n, !range(count), letter # "${number" # n # "}" # suffix));
  string Listed = "{ " # !interleave(Items, ", ") # " }";
  string Range = "{ " # Items[0] # " - " # Items[!sub(count, 1)] # " }";
}

foreach count = 1...4 in {
  defvar name = "VecList" # ["", "One", "Two", "Three", "Four"][count];
  foreach lanes = ["8b", "16b", "4h", "8h", "2s", "4s", "1d", "2d", "b", "h", "s", "d", "64", "128",
                   "Consecutive128"] in {
    defvar isUntyped = !or(!eq(lanes, "64"), !ge(!find(lanes, "128"), 0));
    defvar written = AArch64List<"v", count, !if(isUntyped, "", "." # lanes)>;
    let Spellings = [written.Listed, written.Range] in def : AsmOperands<[name # lanes]>;
  }
}

let Prefix = "", Forms = [AsmForm<"[$value]">] in def : AsmOperands<["printVectorIndex"]>;
let Add = 1 in def : AsmOperands<["IndexRange1_1"]>;

// Numbers

def : AsmOperands<["Imm0_*", "UImm6*", "UImm12Offset*", "printImm", "TBZImm0_31"]>;
foreach n = 1...8 in let Width = n in def : AsmOperands<["Imm0_" # !sub(!shl(1, n), 1)]>;
let Add = 32 in def : AsmOperands<["Imm32_63"]>;
let isSigned = true in def : AsmOperands<["SImm*"]>;
let Width = 9 in def : AsmOperands<["SImm9OffsetFB*"]>;
foreach n = [1, 2, 3, 4, 8, 16, 32] in
  let Scale = n in def : AsmOperands<["printImmScale<" # n # ">", "UImm12Offset" # n]>;
let Notation = "hex or 0" in def : AsmOperands<["printImmHex"]>;
let Notation = "float8" in def : AsmOperands<["FPImm"]>;
let Notation = "byte mask" in def : AsmOperands<["SIMDImmType10"]>;
let Notation = "relocation" in def : AsmOperands<["MovWSymbol*", "MOV*MovAlias"]>;
let Scale = 90 in def : AsmOperands<["ComplexRotationEven"]>;
let Scale = 180, Add = 90 in def : AsmOperands<["ComplexRotationOdd"]>;
let Forms = [AsmForm<"$n", "$value = $n - 1">], Width = 6 in def : AsmOperands<["UImm6P1"]>;
let Forms = [AsmForm<"$n", "$value = $n + 1">], Width = 6 in def : AsmOperands<["UImm6M1"]>;

// A shift to the right, and a count of fraction bits, are stored as what is left of the element.
let Scale = -1 in {
  let Add = 64 in def : AsmOperands<["fixedpoint_*"]>;
  foreach size = [8, 16, 32, 64] in {
    let Add = size in def : AsmOperands<["vecshiftR" # size, "tvecshiftR" # size]>;
    let Add = !srl(size, 1) in def : AsmOperands<["vecshiftR" # size # "Narrow"]>;
  }
}

def AArch64Word : AsmType { let Width = 32; let Wrap = 32; }
def AArch64SignedWord : AsmType { let isSigned = true; let Width = 32; let Wrap = 32; }
let Notation = "bit mask" in {
  let Wrap = 32 in def : AsmOperands<["LogicalImm32", "LogicalImm32Not"]>;
  let Wrap = 64 in def : AsmOperands<["LogicalImm64", "LogicalImm64Not"]>;
}
let Forms = [AsmForm<"${n:AArch64Word}", "$value = $n ^ 0xffffffff">] in def : AsmOperands<["LogicalImm32Not"]>;
let Forms = [AsmForm<"$n", "$value = ~$n">] in def : AsmOperands<["LogicalImm64Not"]>;

def AArch64Twelve : AsmType { let Scale = 12; let Max = 12; }
let Fields = [AsmField<"imm", 0, 12>, AsmField<"shift", 12, 2, [], "AArch64Twelve">] in {
  let Forms = [AsmForm<"$imm">, AsmForm<"$imm, lsl $shift">,
               AsmForm<"$n", "$imm = $n >> 12, $shift = 12, $n & 0xfff == 0">] in
  def : AsmOperands<["AddSubImm"]>;
  let Forms = [AsmForm<"$n", "$imm = -$n, $n < 0">, AsmForm<"$n, lsl $shift", "$imm = -$n, $n < 0">,
               AsmForm<"$n", "$imm = -$n >> 12, $shift = 12, $n & 0xfff == 0, $n < 0">] in
  def : AsmOperands<["AddSubImmNeg"]>;
}

let isRelative = true in {
  let isSigned = true, Shift = 2 in def : AsmOperands<["BranchTarget*", "PCRelLabel*"]>;
  let isSigned = true in def : AsmOperands<["AdrLabel"]>;
  let isSigned = true, Shift = 12, Page = 4096 in def : AsmOperands<["AdrpLabel"]>;
  let Scale = -4 in def : AsmOperands<["PAuthPCRelLabel16"]>;
}

let Names = ["eq|none", "ne|any", "hs|cs|nlast", "lo|cc|last", "mi|first", "pl|nfrst", "vs", "vc", "hi|pmore",
             "ls|plast",
             "ge|tcont", "lt|tstop", "gt", "le", "al", "nv"] in
def : AsmOperands<["ccode"]>;
let Names = ["ne", "eq", "lo|cc", "hs|cs", "pl", "mi", "vc", "vs", "ls", "hi", "lt", "ge", "le", "gt"] in
def : AsmOperands<["inv_ccode"]>;

// Shifts and extensions

let Forms = [AsmForm<"$0$1">] in def : AsmOperands<["printShiftedRegister", "printExtendedRegister"]>;

foreach size = [32, 64] in
  foreach kinds = [["Arithmetic", "lsl", "lsr", "asr"], ["Logical", "lsl", "lsr", "asr", "ror"]] in
    def : AsmOperands<[kinds[0] # "Shifter" # size]> {
      let Fields = [AsmField<"amount", 0, !logtwo(size)>, AsmField<"kind", 6, 2, !tail(kinds)>];
      let Forms = [AsmForm<"">, AsmForm<", $kind $amount">];
    }

let Forms = [AsmForm<"", "$value = 0">, AsmForm<", lsl $value">] in {
  let Scale = 8 in def : AsmOperands<["LogicalVecShifter", "LogicalVecHalfWordShifter"]>;
  let Max = 16 in def : AsmOperands<["MovImm32Shifter"]>;
  def : AsmOperands<["MovImm64Shifter", "LSLImm3Shift"]>;
}
let Scale = 8, Add = 264, Forms = [AsmForm<", msl $n", "$value = $n + 256">] in def : AsmOperands<["MoveVecShifter"]>;

def AArch64UpTo4 : AsmType { let Max = 4; }
def : AsmOperands<["Extend", "Extend64", "ExtendLSL64"]> {
  let Fields = [AsmField<"amount", 0, 3, [], "AArch64UpTo4">,
                AsmField<"kind", 3, 3, ["uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"]>];
  let Forms = [AsmForm<", $kind">, AsmForm<", $kind $amount">];
}
let Where = "$value & 24 != 24" in def : AsmOperands<["Extend64"]>;
let Add = 24 in def : AsmOperands<["ExtendLSL64"]>;

// An index is scaled by the size of what is moved, or not at all.
foreach shift = 0...4 in {
  defvar scaled = [AsmForm<"$kind #" # shift, "$scaled = 1">, AsmForm<"$kind #0">];
  def : AsmOperands<["MemWExtend" # !shl(8, shift)]> {
    let Fields = [AsmField<"kind", 1, 1, ["uxtw", "sxtw"]>, AsmField<"scaled", 0, 1>];
    let Forms = [AsmForm<"$kind">] # scaled;
  }
  def : AsmOperands<["MemXExtend" # !shl(8, shift)]> {
    let Fields = [AsmField<"kind", 1, 1, ["lsl", "sxtx"]>, AsmField<"scaled", 0, 1>];
    let Forms = [AsmForm<"sxtx", "$kind = 1">] # scaled;
  }
}
