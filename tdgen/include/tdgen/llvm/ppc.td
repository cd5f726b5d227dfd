// What LLVM's PPC.td leaves to C++. Include it after that file.

include "tdgen/assembly.td"

def : AsmDialect {
  let Comments = ["#", "//"];
  let Separator = ";";
  let ByteOrder = "big";
  // A prefixed instruction is two words.
  let Unit = 4;
  let Lengths = [AsmLength<0xfc000000, 0x04000000, 8>, AsmLength<0, 0, 4>];
  let Namespaces = ["SPE if FeatureSPE"];
  let Spellings = ["$number", "%$name", "$name"];
  let Functions = ["$x@l = ($x + 0x8000 & 0xffff) - 0x8000", "$x@h = (($x >> 16) + 0x8000 & 0xffff) - 0x8000",
                   "$x@ha = (($x + 0x8000 >> 16) + 0x8000 & 0xffff) - 0x8000"];
  let Nop = "nop";
  let WordSize = 2;
  let Ignored = [".machine", ".abiversion", ".localentry", ".gnu_attribute"];
}

// A register is printed as its number.
class PPCRegisters<list<string> keys, string prefix, list<string> members> : AsmOperands<keys> {
  let Members = members;
  let Spellings = ["$number", "%" # prefix # "$number", prefix # "$number"];
}
class PPCSequence<string prefix, int first, int count> {
  list<string> Names = !foreach(n, !range(count), prefix # !add(first, n));
}

let AllowsNumbers = true in {
  def : AsmOperands<["Reg*RC", "RegG8RCNoX0", "RegGPRCNoR0"]>;
  def : PPCRegisters<["ptr_rc_idx", "ptr_rc_idx_by_hwmode"], "r", PPCSequence<"R", 0, 32>.Names>;
  def : PPCRegisters<["ptr_rc_nor0", "RegGPRCNoR0"], "r", ["ZERO"] # PPCSequence<"R", 1, 31>.Names>;
  def : PPCRegisters<["RegG8RCNoX0"], "r", ["ZERO8"] # PPCSequence<"X", 1, 31>.Names>;
  def : PPCRegisters<["RegVSRC"], "vs", PPCSequence<"VSL", 0, 32>.Names # PPCSequence<"V", 0, 32>.Names>;
  def : PPCRegisters<["RegVSFRC", "RegVSSRC"], "vs", PPCSequence<"F", 0, 32>.Names # PPCSequence<"VF", 0, 32>.Names>;
  def : PPCRegisters<["RegVFRC"], "v", PPCSequence<"VF", 0, 32>.Names>;
  let Names = ["cr0", "cr1", "cr2", "cr3", "cr4", "cr5", "cr6", "cr7"] in def : AsmOperands<["RegCRRC"]>;
  let Names = ["cr0", "cr1", "cr2", "cr3", "cr4", "cr5", "cr6", "cr7", "lt=0", "gt", "eq", "so|un"] in
  def : AsmOperands<["RegCRBITRC"]>;
}
// A pair of vector-scalar registers is written as the first of them.
let Registers = "" in {
  let Scale = 2 in def : AsmOperands<["RegVSRpRC"]>;
  let Where = "$value & 1 == 0" in def : AsmOperands<["RegVSRpEvenRC"]>;
}

foreach n = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16] in let Width = n in def : AsmOperands<["U" # n # "Imm"]>;
let isSigned = true in {
  def : AsmOperands<["S5Imm", "S16Imm", "S34Imm", "DispRI", "DispRI34"]>;
  let Wrap = 16 in def : AsmOperands<["S17Imm"]>;
  let Shift = 2 in def : AsmOperands<["DispRIX", "DirectBr", "CondBr"]>;
  let Shift = 4 in def : AsmOperands<["DispRIX16"]>;
}
let isRelative = true, Notation = "from here" in def : AsmOperands<["printBranchOperand"]>;
let Notation = "hex" in def : AsmOperands<["printAbsBranchOperand"]>;
let Shift = 3, Add = -512 in def : AsmOperands<["DispRIHash"]>;
foreach n = [1, 2, 3] in let Shift = n in def : AsmOperands<["DispSPE" # !shl(1, n)]>;
let Width = 0 in def : AsmOperands<["ImmZero"]>;
let isNonZero = true, Where = "$value & $value - 1 == 0" in def : AsmOperands<["CRBitMask"]>;
let Names = ["-=2", "+"] in def : AsmOperands<["ATBitsAsHint"]>;
let Notation = "relocation", FirstPartOnly = true in def : AsmOperands<["TLSReg", "tlscall*"]>;

let Forms = [AsmForm<"$imm($reg)">] in def : AsmOperands<["printMemRegImm*"]>;
def : AsmOperands<["printMemRegReg", "pred"]>;

// Extended mnemonics that calculate their operands.

foreach n = [5, 6] in def PPCUnsigned#n : AsmType { let Width = n; }
def PPCLength32 : AsmType { let Width = 5; let Add = 1; }
def PPCLength64 : AsmType { let Width = 6; let Add = 1; }
def PPCMask : AsmType { let Width = 32; let Wrap = 32; let isNonZero = true; }

// With and without the dot that sets cr0. Only the one without is printed.
multiclass PPCRotate<string mnemonic, string operands, string instruction, string arguments, int priority = 0> {
  def : AsmMacro<mnemonic # " $a, $s, " # operands, [instruction # " $a, $s, " # arguments], priority>;
  def : AsmMacro<mnemonic # ". $a, $s, " # operands, [instruction # "_rec $a, $s, " # arguments]>;
}

let IfDefined = true in {
  defvar n5 = "${n:PPCUnsigned5}";
  defvar n6 = "${n:PPCUnsigned6}";
  defvar field32 = "${n:PPCLength32}, ${b:PPCUnsigned5}";
  defvar field64 = "${n:PPCLength64}, ${b:PPCUnsigned6}";
  defm : PPCRotate<"slwi", n5, "RLWINM", "$n, 0, 31 - $n", 3>;
  defm : PPCRotate<"srwi", n5, "RLWINM", "32 - $n & 31, $n, 31", 2>;
  defm : PPCRotate<"clrrwi", n5, "RLWINM", "0, 0, 31 - $n">;
  defm : PPCRotate<"rotrwi", n5, "RLWINM", "32 - $n & 31, 0, 31">;
  defm : PPCRotate<"extlwi", field32, "RLWINM", "$b, 0, $n - 1">;
  defm : PPCRotate<"extrwi", field32, "RLWINM", "$b + $n & 31, 32 - $n, 31">;
  defm : PPCRotate<"inslwi", field32, "RLWIMI", "32 - $b & 31, $b, $b + $n - 1">;
  defm : PPCRotate<"insrwi", field32, "RLWIMI", "32 - $b - $n, $b, $b + $n - 1">;
  defm : PPCRotate<"clrlslwi", "${b:PPCUnsigned5}, " # n5, "RLWINM", "$n, $b - $n, 31 - $n">;
  defm : PPCRotate<"sldi", n6, "RLDICR", "$n, 63 - $n", 2>;
  defm : PPCRotate<"srdi", n6, "RLDICL", "64 - $n & 63, $n">;
  defm : PPCRotate<"clrrdi", n6, "RLDICR", "0, 63 - $n">;
  defm : PPCRotate<"rotrdi", n6, "RLDICL", "64 - $n & 63, 0">;
  defm : PPCRotate<"extldi", field64, "RLDICR", "$b, $n - 1">;
  defm : PPCRotate<"extrdi", field64, "RLDICL", "$b + $n & 63, 64 - $n">;
  defm : PPCRotate<"insrdi", field64, "RLDIMI", "64 - $b - $n, $b">;
  defm : PPCRotate<"clrlsldi", "${b:PPCUnsigned6}, " # n6, "RLDIC", "$n, $b - $n">;

  // A mask in place of its first and last bits. Its run of ones may wrap round.
  foreach pair = [["rlwinm", "RLWINM"], ["rlwimi", "RLWIMI"], ["rlwnm", "RLWNM"]] in {
    let Where = "$mask + ($mask & -$mask) & $mask == 0" in
    defm : PPCRotate<pair[0], "$n, ${mask:PPCMask}", pair[1], "$n, clz($mask) - 32, 31 - ctz($mask)">;
    let Where = "$gap = $mask ^ 0xffffffff, $gap + ($gap & -$gap) & $gap == 0" in
    defm : PPCRotate<pair[0], "$n, ${mask:PPCMask}", pair[1], "$n, 32 - ctz($gap), clz($gap) - 33">;
  }

  foreach pair = [["subi", "ADDI"], ["subis", "ADDIS"], ["subic", "ADDIC"], ["subic.", "ADDIC_rec"]] in
    def : AsmMacro<pair[0] # " $d, $a, $n", [pair[1] # " $d, $a, -$n"]>;
  def : AsmMacro<"psubi $d, $a, $n", ["PADDI $d, $a, -$n"]>;
  def : AsmMacro<"subpcis $d, $n", ["ADDPCIS $d, -$n"]>;
  def : AsmMacro<"la $d, $n($a)", ["ADDI $d, $a, $n"]>;

  // Where the time base is an ordinary special register, mftb reads it as one.
  let Where = "FeatureMFTB", Preferred = true in {
    def : AsmMacro<"mftb $d, $n", ["MFSPR $d, $n"]>;
    foreach pair = [["mftb", "268"], ["mftbl", "268"], ["mftbu", "269"]] in
      def : AsmMacro<pair[0] # " $d", ["MFSPR $d, " # pair[1]]>;
  }
  let Preferred = true in def : AsmMacro<"pla $d, $n", ["PADDIpc $d, 0, $n"]>;

  // The hint of a cache instruction is part of its mnemonic, or comes last.
  foreach pair = [["dcbt", "DCBT"], ["dcbtst", "DCBTST"]] in {
    def : AsmMacro<pair[0] # " $address", [pair[1] # " 0, $address"], 2>;
    def : AsmMacro<pair[0] # "t $address", [pair[1] # " 16, $address"], 2>;
    foreach suffix = ["ct", "ds"] in
      def : AsmMacro<pair[0] # suffix # " $address, $hint", [pair[1] # " $hint, $address"]>;
  }
  foreach pair = [["dcbf", "0"], ["dcbfl", "1"], ["dcbflp", "3"], ["dcbfps", "4"], ["dcbstps", "6"]] in
    def : AsmMacro<pair[0] # " $address", ["DCBF " # pair[1] # ", $address"], 2>;
}
def PPCHalfword : AsmType { let isSigned = true; let Wrap = 16; }
let Types = ["D:PPCHalfword"] in def : AsmInstructions<["ADDPCIS"]>;
