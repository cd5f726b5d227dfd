// What LLVM's SystemZ.td leaves to C++, for the GNU syntax. Include it after that file.

include "tdgen/assembly.td"

def : AsmDialect {
  let Comments = ["#", "//"];
  let Separator = ";";
  let ByteOrder = "big";
  let Spellings = ["%$name"];
  let PrintsAliases = false;
  let Nop = "bcr 0, %r7";
  let WordSize = 2;
  let AlignsInBytes = true;
  let Lengths = [AsmLength<0xc000, 0x0000, 2>, AsmLength<0xc000, 0xc000, 6>, AsmLength<0, 0, 4>];
  let Ignored = [".machine", ".gnu_attribute"];
}

// A register may be written as its number.
let AllowsNumbers = true in def : AsmOperands<["AR32", "CR64", "FP*", "GR*", "VR*", "ADDR*"]>;
let NoRegister = ["0", "%r0"] in def : AsmOperands<["ADDR32", "ADDR64"]>;
let Spellings = ["%$name", "%v$number"] in def : AsmOperands<["VR32", "VR64"]>;
let Spellings = ["%$name", "%f$number"] in def : AsmOperands<["VR128"]>;

foreach n = [1, 2, 3, 4, 8, 12, 16, 32, 48] in let Width = n in def : AsmOperands<["U" # n # "Imm"]>;
let isSigned = true in def : AsmOperands<["S8Imm", "S16Imm", "S32Imm", "disp20imm*"]>;
def : AsmOperands<["disp12imm*"]>;
let Add = 1 in def : AsmOperands<["len4imm*", "len8imm*"]>;
let isSigned = true, Shift = 1, isRelative = true, FirstPartOnly = true in def : AsmOperands<["PCRel*"]>;

// An address has a base, a displacement and perhaps a third part, in that order.
let Forms = [AsmForm<"$1">, AsmForm<"$1($0)">] in def : AsmOperands<["BDAddr*"]>;
let Forms = [AsmForm<"$1">, AsmForm<"$1($0)">, AsmForm<"$1($2,$0)">, AsmForm<"$1(,$0)">, AsmForm<"$1($2,)">] in
def : AsmOperands<["BDXAddr*", "LXAAddr*"]>;
let Forms = [AsmForm<"$1($2)">, AsmForm<"$1($2,$0)">] in def : AsmOperands<["BDLAddr*", "BDRAddr*"]>;
let Forms = [AsmForm<"$1($2,$0)">, AsmForm<"$1($2)">, AsmForm<"$1($2,)">] in def : AsmOperands<["BDVAddr*"]>;
