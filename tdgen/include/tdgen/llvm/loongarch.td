// What LLVM's LoongArch.td leaves to C++. Include it after that file.

include "tdgen/assembly.td"

def : AsmDialect {
  let Comments = ["#", "//"];
  let Separator = ";";
  let Spellings = ["$$name"];
  let AltName = "RegAliasName";
  let NeedsProcessor = true;
  let Functions = ["%abs_hi20($x) = ($x + 0x80000000 >> 12 & 0xfffff) - 0x80000", "%abs_lo12($x) = $x & 0xfff"];
  let Nop = "nop";
}

def : AsmOperands<["decodeUImmOperand<*>", "UImm*"]>;
let isSigned = true in def : AsmOperands<["SImm*"]>;
foreach n = 1...3 in let Shift = n in def : AsmOperands<["getImmOpValueAsr<" # n # ">"]>;
let Shift = 1 in def : AsmOperands<["getImmOpValueAsr1"]>;
let Shift = 2 in def : AsmOperands<["getImmOpValueAsr2"]>;
let Add = 1 in def : AsmOperands<["getImmOpValueSub1"]>;
let isRelative = true in def : AsmOperands<["simm16_lsl2_br", "simm21_lsl2", "simm26_b", "simm26_symbol"]>;
let Notation = "relocation" in def : AsmOperands<["BareSymbol", "TPRelAddSymbol"]>;
let Forms = [AsmForm<"$value">, AsmForm<"$value, 0">] in def : AsmOperands<["AtomicMemAsmOperand"]>;

let Where = "$rd == 0 || $rd != $rk && $rd != $rj", Message = "the destination must differ from both sources" in
def : AsmInstructions<["AM*"]>;
let Where = "$msbw >= $lsbw", Message = "the highest bit cannot be below the lowest" in
def : AsmInstructions<["BSTR*"]>;
let Where = "$msbd >= $lsbd", Message = "the highest bit cannot be below the lowest" in
def : AsmInstructions<["BSTR*"]>;

def LoongArchSigned10 : AsmType { let isSigned = true; let Width = 10; }
def LoongArchWord : AsmType { let isSigned = true; let Width = 32; let Wrap = 32; }
def LoongArchLabel : AsmType { let isSigned = true; let Width = 32; let isRelative = true; let Notation = "label"; }

defvar LoongArchUpper = "LU12I_W $rd, ($n + 0x80000000 >> 12 & 0xfffff) - 0x80000";

let IfDefined = true in {
  foreach size = [["b", "0"], ["h", "1"], ["w", "2"], ["d", "3"]] in
    foreach unit = [["vrepli", "VLDI"], ["xvrepli", "XVLDI"]] in
      def : AsmMacro<unit[0] # "." # size[0] # "\t$vd, ${n:LoongArchSigned10}",
                     [unit[1] # " $vd, " # size[1] # " << 10 | $n & 0x3ff"]>;

  foreach text = ["li.w\t$rd, ${n:LoongArchWord}", "li.d\t$rd, $n"] in {
    defvar word = "$n + 0x80000000 >> 32 == 0";
    def : AsmMacro<text, ["ORI $rd, R0, $n"]>;
    def : AsmMacro<text, ["ADDI_W $rd, R0, $n"]>;
    let Where = word # ", $n & 0xfff == 0" in def : AsmMacro<text, [LoongArchUpper]>;
    let Where = word in def : AsmMacro<text, [LoongArchUpper, "ORI $rd, $rd, $n & 0xfff"]>;
  }
  defvar highest = "(($n >> 52) + 0x800 & 0xfff) - 0x800";
  let Where = "$n << 12 == 0" in def : AsmMacro<"li.d\t$rd, $n", ["LU52I_D $rd, R0, " # highest]>;
  def : AsmMacro<"li.d\t$rd, $n", [LoongArchUpper, "ORI $rd, $rd, $n & 0xfff",
                                  "LU32I_D $rd, (($n >> 32) + 0x80000 & 0xfffff) - 0x80000",
                                  "LU52I_D $rd, $rd, " # highest]>;

  foreach name = ["la", "la.local", "la.pcrel"] in
    def : AsmMacro<name # "\t$rd, ${n:LoongArchLabel}", ["PCADDU12I $rd, ($n + 0x80000800 >> 12 & 0xfffff) - 0x80000",
                                                        "ADDI_D $rd, $rd, ($n + 0x800 & 0xfff) - 0x800"]>;
}
