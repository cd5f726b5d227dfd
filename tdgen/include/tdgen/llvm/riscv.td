// What LLVM's RISCV.td leaves to C++. Include it after that file.

include "tdgen/assembly.td"

def : AsmDialect {
  let Comments = ["#", "//"];
  let Separator = ";";
  let AltName = "ABIRegAltName";
  let NeedsProcessor = true;
  let Nop = "nop";
  let Lengths = [AsmLength<0x03, 0x00, 2>, AsmLength<0x03, 0x01, 2>, AsmLength<0x03, 0x02, 2>, AsmLength<0x3f, 0x1f, 6>,
                 AsmLength<0x7f, 0x3f, 8>, AsmLength<0x7f, 0x7f, 0>, AsmLength<0x03, 0x03, 4>];
  // Vendors reuse standard encodings, so theirs are tried first.
  let Namespaces = ["*", "", "RV32Only", "Zfinx", "ZdinxRV32Only", "ZdinxGPRPairRV32", "ZcOverlap"];
  let Functions = ["%hi($x) = $x + 0x800 >> 12 & 0xfffff", "%lo($x) = ($x + 0x800 & 0xfff) - 0x800"];
  let Ignored = [".attribute", ".option pic", ".option nopic", ".option relax", ".option norelax", ".variant_cc"];
}

// Numbers

def : AsmOperands<["getImmOpValue", "decodeUImmOperand<*>"]>;
let isSigned = true in def : AsmOperands<["decodeSImm*"]>;
let isNonZero = true in def : AsmOperands<["decode*NonZeroOperand*"]>;
foreach n = 1...32 in {
  let Width = n in def : AsmOperands<["decodeUImmOperand<" # n # ">", "decodeSImmOperand<" # n # ">"]>;
  let Min = n in def : AsmOperands<["decodeUImmOperandGE<*," # n # ">", "decodeUImmPlus1OperandGE<*," # n # ">"]>;
}
foreach n = 1...3 in
  let Shift = n in def : AsmOperands<["getImmOpValueAsrN<" # n # ">", "decodeSImmOperandAndLslN<*," # n # ">"]>;
let Shift = 1 in def : AsmOperands<["getImmOpValueAsr1", "decodeSImmOperandAndLsl1<*>"]>;
let isRelative = true in def : AsmOperands<["printBranchOperand", "parseJALOffset"]>;
let Add = 1 in def : AsmOperands<["getImmOpValueMinus1", "decodeUImmPlus1Operand*"]>;
let Add = 3 in def : AsmOperands<["ImmThree"]>;
let Add = 4 in def : AsmOperands<["ImmFour"]>;
def : AsmOperands<["ImmZero"]>;
let Max = 10 in def : AsmOperands<["RnumArg"]>;
let Wrap = 32 in def : AsmOperands<["BareSImm32"]>;
let Wrap = 10 in def : AsmOperands<["SImm10Unsigned"]>;
let Values = [0, 1, 2, 4, 8, 16, 15, 31] in def : AsmOperands<["UImm5Slist"]>;
let Where = "$value < 32 || Feature64Bit" in def : AsmOperands<["UImmLog2XLen", "UImmLog2XLenNonZero"]>;
let isNonZero = true in def : AsmOperands<["UImmLog2XLenNonZero"]>;
// The upper 20 bits of a word, of which six are stored.
let Values = !foreach(n, !range(64), !if(!lt(n, 32), n, !add(n, 0xfffc0))), isNonZero = true in
def : AsmOperands<["CLUIImm"]>;
let Notation = "relocation" in
def : AsmOperands<["BareSymbol*", "TPRelAddSymbol", "TLSDESCCallSymbol", "AnyReg*Operand"]>;

// Names

def RISCVSystemRegisterNames : AsmNameTable<"SysReg"> {
  let Unprinted = ["isAltName", "isDeprecatedName"];
  let Needs = ["FeaturesRequired", "isRV32Only=Feature32Bit"];
}
let NameTables = [RISCVSystemRegisterNames], AllowsNumbers = true in def : AsmOperands<["CSRSystemRegister"]>;

let Names = ["0", "w", "r", "rw", "o", "ow", "or", "orw", "i", "iw", "ir", "irw", "io", "iow", "ior", "iorw"] in
def : AsmOperands<["FenceArg"]>;

let Names = ["rne", "rtz", "rdn", "rup", "rmm", "dyn=7"], Where = "$value < 5 || $value == 7" in {
  let Forms = [AsmForm<"", "$value = 7">, AsmForm<", $value">] in def : AsmOperands<["FRMArg"]>;
  let Forms = [AsmForm<"", "$value = 0">, AsmForm<", $value">] in def : AsmOperands<["FRMArgLegacy"]>;
  let Forms = [AsmForm<", $value">], Min = 1, Max = 1 in def : AsmOperands<["RTZArg"]>;
}

def : AsmOperands<["LoadFPImm"]> {
  let Notation = "floats";
  let Names = ["-1.0", "min", "1.52587890625e-05", "3.0517578125e-05", "0.00390625", "0.0078125", "0.0625", "0.125",
               "0.25", "0.3125", "0.375", "0.4375", "0.5", "0.625", "0.75", "0.875", "1.0", "1.25", "1.5", "1.75",
               "2.0",
               "2.5", "3.0", "4.0", "8.0", "16.0", "128.0", "256.0", "32768.0", "65536.0", "inf", "nan"];
}

def : AsmOperands<["VTypeI*"]> {
  let Fields = [AsmField<"group", 0, 3, ["m1", "m2", "m4", "m8", "", "mf8", "mf4", "mf2"]>,
                AsmField<"element", 3, 3, ["e8", "e16", "e32", "e64"]>,
                AsmField<"tail", 6, 1, ["tu", "ta"]>,
                AsmField<"masked", 7, 1, ["mu", "ma"]>];
  let Forms = [AsmForm<"$element, $group, $tail, $masked">, AsmForm<"$value">] #
              !foreach(rest, ["", ", $group", ", $tail", ", $masked", ", $group, $tail", ", $group, $masked",
                              ", $tail, $masked"],
                       AsmForm<"$element" # rest>) #
              !foreach(some, ["$group", "$tail", "$masked", "$group, $tail", "$group, $masked", "$tail, $masked",
                              "$group, $tail, $masked"], AsmForm<some>);
}

// Registers

def : AsmOperands<["GPRAsFPR*", "GPRF64AsFPR", "GPRPairAsFPR", "GPRPair*RV32", "GPRPairRV64",
                   "RVVMaskCarryInRegOpOperand"]>;
let Forms = [AsmForm<"($value)">, AsmForm<"0($value)">] in def : AsmOperands<["ZeroOffsetMemOpOperand"]>;
let Forms = [AsmForm<"$offset($base)">] in def : AsmOperands<["RegReg"]>;

def : AsmOperands<["RVVMaskRegOpOperand"]> {
  let Members = ["V0", "zero_reg"];
  let Forms = [AsmForm<"", "$value = zero_reg">, AsmForm<", ${value}.t">];
}

// The registers that are pushed and popped: ra, and some from s0 on.
def : AsmOperands<["RegList", "RegListS0"]> {
  let Names = ["{ra}|{x1}=4", "{ra, s0}|{x1, x8}", "{ra, s0-s1}|{x1, x8-x9}", "{ra, s0-s2}|{x1, x8-x9, x18}"] #
              !foreach(n, !range(3, 10) # [11], "{ra, s0-s" # n # "}|{x1, x8-x9, x18-x" # !add(n, 16) # "}");
}
let Min = 5 in def : AsmOperands<["RegListS0"]>;
// What is written is the room for those registers, and then this. The macros below work that out.
def : AsmOperands<["StackAdj", "NegStackAdj"]>;

// Instructions

def : AsmInstructions<["decodeRVCInstr*", "decodeCSSPushPopchk", "decodeXTHeadMemPair"]>;

let Hidden = true in def : AsmInstructions<["CM_PUSH", "CM_POP*", "QC_CM_PUSH*", "QC_CM_POP*"]>;

// A vector instruction may not write over a source that it has yet to read.
defvar RISCVReadsVS2Late = ["VS2Constraint", "WidenV", "WidenVNoMask", "WidenCvt", "Iota", "SlideUp", "Vrgather",
                            "Vcompress", "Sha2Constraint"];
defvar RISCVReadsVS1Late = ["VS1Constraint", "WidenV", "WidenVNoMask", "WidenW", "Vrgather", "Vcompress",
                            "Sha2Constraint"];
defvar RISCVReadsMaskLate = ["VMConstraint", "WidenV", "WidenW", "WidenCvt", "Iota", "SlideUp", "Vrgather"];
let Message = "the destination cannot overlap a source" in {
  let Where = "$vd != $vs2" in def : AsmInstructions<!foreach(name, RISCVReadsVS2Late, "RVVConstraint=" # name)>;
  let Where = "$vd != $vs1" in def : AsmInstructions<!foreach(name, RISCVReadsVS1Late, "RVVConstraint=" # name)>;
}
let Message = "the destination cannot overlap the mask", Where = "$vd != 0 || $vm == zero_reg" in
def : AsmInstructions<!foreach(name, RISCVReadsMaskLate, "RVVConstraint=" # name)>;

// Pseudo instructions

def RISCVSigned32 : AsmType { let isSigned = true; let Width = 32; }
def RISCVWord : AsmType { let isSigned = true; let Width = 32; let Wrap = 32; }
let Notation = "constant" in {
  def RISCVConstant : AsmType;
  def RISCVSigned32Constant : AsmType { let isSigned = true; let Width = 32; }
  def RISCVWordConstant : AsmType { let isSigned = true; let Width = 32; let Wrap = 32; }
}
let isSigned = true, isRelative = true, Notation = "label" in {
  def RISCVFarTarget : AsmType { let Width = 32; let Max = 0x7ffff7ff; }
  def RISCVJumpTarget : AsmType { let Width = 20; let Shift = 1; }
}
def RISCVSigned5Plus1 : AsmType { let isSigned = true; let Width = 5; let Add = 1; }

let IfDefined = true in {
  defvar upper = "$n + 0x800 >> 12 & 0xfffff";
  defvar lower = "($n + 0x800 & 0xfff) - 0x800";

  // With a label, `la` takes its address. With a number it is `li`.
  foreach name = ["la", "lla"] in
    def : AsmMacro<name # "\t$rd, ${n:RISCVFarTarget}", ["AUIPC $rd, " # upper, "ADDI $rd, $rd, " # lower]>;
  foreach name = ["li", "la", "lla"] in {
    foreach width = [["Feature64Bit", "RISCVSigned32", "ADDIW"], ["!Feature64Bit", "RISCVWord", "ADDI"]] in {
      defvar text = name # "\t$rd, ${n:" # width[1] # !if(!eq(name, "li"), "", "Constant") # "}";
      let Where = width[0] in def : AsmMacro<text, ["ADDI $rd, X0, $n"]>;
      let Where = width[0] # ", $n & 0xfff == 0" in def : AsmMacro<text, ["LUI $rd, " # upper]>;
      let Where = width[0] in def : AsmMacro<text, ["LUI $rd, " # upper, width[2] # " $rd, $rd, " # lower]>;
    }
    let Where = "Feature64Bit, $n == 1 << $bit, $bit = ctz($n), $bit == 11 || $bit > 30" in
    def : AsmMacro<name # "\t$rd, ${n:RISCVConstant}", ["BSETI $rd, X0, $bit"]>;
  }
  let Where = "Feature64Bit, $low = " # lower # ", $rest = $n - $low >> 12, $mid = ($rest + 0x800 & 0xfff) - 0x800, " #
              "$next = $rest - $mid >> 12, $top = $next >> 8" in
  def : AsmMacro<"li\t$rd, $n",
                 ["LUI $rd, $top + 0x800 >> 12 & 0xfffff", "ADDIW $rd, $rd, ($top + 0x800 & 0xfff) - 0x800",
                  "SLLI $rd, $rd, 8", "ADDI $rd, $rd, $next & 0xff", "SLLI $rd, $rd, 12", "ADDI $rd, $rd, $mid",
                  "SLLI $rd, $rd, 12", "ADDI $rd, $rd, $low"]>;

  def : AsmMacro<"call\t${n:RISCVFarTarget}", ["AUIPC X1, " # upper, "JALR X1, X1, " # lower]>;
  def : AsmMacro<"tail\t${n:RISCVFarTarget}", ["AUIPC X6, " # upper, "JALR X0, X6, " # lower]>;

  // A branch that cannot reach becomes the opposite branch over a jump.
  foreach pair = [["beq", "BNE"], ["bne", "BEQ"], ["blt", "BGE"], ["bge", "BLT"], ["bltu", "BGEU"], ["bgeu", "BLTU"]] in
    def : AsmMacro<pair[0] # "\t$a, $b, ${n:RISCVJumpTarget}", [pair[1] # " $a, $b, 8", "JAL X0, $n - 4"]>;
  foreach pair = [["bgt", "BGE"], ["ble", "BLT"], ["bgtu", "BGEU"], ["bleu", "BLTU"]] in
    def : AsmMacro<pair[0] # "\t$a, $b, ${n:RISCVJumpTarget}", [pair[1] # " $b, $a, 8", "JAL X0, $n - 4"]>;
  foreach pair = [["beqz", "BNE $a, X0"], ["bnez", "BEQ $a, X0"], ["bltz", "BGE $a, X0"], ["bgez", "BLT $a, X0"],
                  ["bgtz", "BGE X0, $a"], ["blez", "BLT X0, $a"]] in
    def : AsmMacro<pair[0] # "\t$a, ${n:RISCVJumpTarget}", [pair[1] # ", 8", "JAL X0, $n - 4"]>;

  foreach vendor = [["", ""], ["qc.", "QC_"]] in
    foreach name = ["push", "pushfp", "pop", "popret", "popretz"] in
      let Where = "$room = (($list - 3 + $list / 15) * (4 + 4 * Feature64Bit) + 15) & ~15, $n = " #
                  !if(!eq(!substr(name, 0, 2), "pu"), "0 - $room - $more", "$room + $more") in
      def : AsmMacro<vendor[0] # "cm." # name # "\t$list, $n", [vendor[1] # "CM_" # !toupper(name) # " $list, $more"],
                     1>;

  def : AsmMacro<"c.addi\t${rd:GPRX0}, 0", ["C_NOP"]>;
  foreach pair = [["vmslt", "VMSLE"], ["vmsge", "VMSGT"]] in {
    def : AsmMacro<pair[0] # ".vi\t$vd, $vs, ${n:RISCVSigned5Plus1}$vm", [pair[1] # "_VI $vd, $vs, $n - 1, $vm"]>;
    let Where = "$n != 0" in
    def : AsmMacro<pair[0] # "u.vi\t$vd, $vs, ${n:RISCVSigned5Plus1}$vm", [pair[1] # "U_VI $vd, $vs, $n - 1, $vm"]>;
  }
  def : AsmMacro<"vmsltu.vi\t$vd, $vs, 0$vm", ["VMSNE_VV $vd, $vs, $vs, $vm"]>;
  def : AsmMacro<"vmsgeu.vi\t$vd, $vs, 0$vm", ["VMSEQ_VV $vd, $vs, $vs, $vm"]>;
}
