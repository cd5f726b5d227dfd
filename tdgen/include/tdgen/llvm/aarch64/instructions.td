// The rules of AArch64's instructions, and the aliases that calculate their operands.

def : AsmInstructions<["Decode*Instruction", "DecodeTestAndBranch", "DecodeAddSubImmShift",
                       "DecodeUnconditionalBranch", "fixMOVZ", "fixOneOperandFPComparison"]>;
// A register field that is not used is all ones.
let Ones = 0x1f0000 in def : AsmInstructions<["fixLoadStoreExclusive<0,*>"]>;
let Ones = 0x7c00 in def : AsmInstructions<["fixLoadStoreExclusive<*,0>", "fixMulHigh"]>;

let Where = "$Rt2 != $Rt", Message = "a pair cannot be loaded into one register" in
def : AsmInstructions<["LDP*", "LDNP*", "LDXP*", "LDAXP*"]>;
let Message = "a register that is moved cannot also be the base that is written back" in {
  defvar kinds = ["PW", "PX", "PSW", "RW", "RX", "RBB", "RHH", "RSBW", "RSBX", "RSHW", "RSHX", "RSW"];
  defvar moves = !listflatten(!foreach(kind, kinds,
                                       !foreach(form, ["LD*pre", "LD*post", "ST*pre", "ST*post"],
                                                !subst("*", kind, form))));
  let Where = "$Rt != $Rn || $Rn == 31" in def : AsmInstructions<moves # ["LDRA*writeback"]>;
  let Where = "$Rt2 != $Rn || $Rn == 31" in def : AsmInstructions<moves>;
}
let Message = "the status register cannot also be a source" in {
  let Where = "$Ws != $Rt, $Ws != $Rn || $Rn == 31" in def : AsmInstructions<["STX*", "STLX*"]>;
  let Where = "$Ws != $Rt2" in def : AsmInstructions<["STXP*", "STLXP*"]>;
}

let Message = "the three registers must differ" in {
  let Where = "$Rd != $Rs, $Rd != $Rn, $Rs != $Rn" in def : AsmInstructions<["DecodeCPYMemOpInstruction"]>;
  let Where = "$Rd != $Rm, $Rd != $Rn, $Rm != $Rn" in def : AsmInstructions<["DecodeSETMemOpInstruction"]>;
}

foreach n = [5, 6] in {
  def AArch64Position#n : AsmType { let Width = n; }
  def AArch64Length#n : AsmType { let Width = n; let Add = 1; }
}

let IfDefined = true in
foreach size = [32, 64] in {
  defvar is32 = !eq(size, 32);
  defvar r = !if(is32, "W", "X");
  defvar last = !sub(size, 1);

  // mov is the first that can make its constant of movz, movn and orr. $u has the bits of $n.
  defvar mov = "mov\t$d, " # !if(is32, "${n:AArch64SignedWord}", "$n");
  defvar same = !if(is32, "$n = ($u ^ 0x80000000) - 0x80000000", "$n = $u");
  defvar inverted = !if(is32, "$n = ($u ^ 0x7fffffff) - 0x80000000, $u != 0xffff, $u != 0xffff0000", "$n = ~$u");
  foreach pair = [["MOVZ", same], ["MOVN", inverted]] in
    foreach shift = !range(0, size, 16) in
      let Preferred = true, Message = "no one instruction makes this constant: use movz and movk",
          Where = pair[1] # ", $u & ~(0xffff << " # shift # ") == 0" # !if(shift, ", $u != 0", "") in
      def : AsmMacro<mov, [pair[0] # r # "i $d, $u >> " # shift # " & 0xffff, " # shift], 1>;
  defvar orr = ["ORR" # r # "ri $d, " # r # "ZR, $u"];
  let Where = same in def : AsmMacro<mov, orr>;
  let PrintedOnly = true,
      Where = same # ", $v = $u ^ " # !if(is32, "0xffffffff", "-1") #
              ", $u >> (ctz($u) & 48) >> 16 != 0, $v >> (ctz($v) & 48) >> 16 != 0" in
  def : AsmMacro<mov, orr, 1>;

  // Bit fields.
  defvar position = "${lsb:AArch64Position" # !logtwo(size) # "}";
  defvar range = position # ", ${width:AArch64Length" # !logtwo(size) # "}";
  defvar inserted = "-$lsb & " # last # ", $width - 1";
  def : AsmMacro<"lsl\t$d, $n, " # position, ["UBFM" # r # "ri $d, $n, -$lsb & " # last # ", " # last # " - $lsb"], 1>;
  let Where = "$lsb + $width <= " # size, Message = "the field reaches past the end of the register" in {
    let Needs = ["HasV8_2a"] in def : AsmMacro<"bfc\t$d, " # range, ["BFM" # r # "ri $d, " # r # "ZR, " # inserted], 1>;
    foreach names = [["UBFM", "ubfx", "ubfiz"], ["SBFM", "sbfx", "sbfiz"], ["BFM", "bfxil", "bfi"]] in {
      def : AsmMacro<names[1] # "\t$d, $n, " # range, [names[0] # r # "ri $d, $n, $lsb, $lsb + $width - 1"], 1>;
      def : AsmMacro<names[2] # "\t$d, $n, " # range, [names[0] # r # "ri $d, $n, " # inserted], 1>;
    }
  }

  // Beside the stack pointer, an extension that changes nothing is written as a shift.
  defvar sp = "GPR" # size # "sponly}";
  defvar extended = !if(is32, "Wrx ", "Xrx64 ");
  defvar shifted = "${m:GPR" # size # "}, lsl ${amount:AArch64UpTo4}";
  defvar rest = "$n, $m, $amount + " # !if(is32, 16, 24);
  foreach name = [["add", "ADD", "cmn"], ["sub", "SUB", "cmp"]] in {
    def : AsmMacro<name[0] # "\t${d:" # sp # ", $n, " # shifted, [name[1] # extended # "$d, " # rest], 1>;
    def : AsmMacro<name[0] # "\t$d, ${n:" # sp # ", " # shifted, [name[1] # extended # "$d, " # rest], 1>;
    def : AsmMacro<name[0] # "s\t$d, ${n:" # sp # ", " # shifted, [name[1] # "S" # extended # "$d, " # rest], 1>;
    defvar compare = [name[1] # "S" # extended # r # "ZR, " # rest];
    def : AsmMacro<name[2] # "\t${n:" # sp # ", " # shifted, compare>;
    let Where = "$amount > 0", PrintedOnly = true in
    def : AsmMacro<name[2] # "\t${n:" # sp # ", " # shifted, compare, 6>;
  }
}

let IfDefined = true in {
  // The source of an extension is named as a 32-bit register.
  foreach pair = [["b", "7"], ["h", "15"], ["w", "31"]] in {
    def : AsmMacro<"sxt" # pair[0] # "\t$d, ${n:GPR32}", ["SBFMXri $d, $n, 0, " # pair[1]], 2>;
    def : AsmMacro<"uxt" # pair[0] # "\t${d:GPR64}, ${n:GPR32}",
                   [!if(!eq(pair[0], "w"), "UBFMXri", "UBFMWri") # " $d, $n, 0, " # pair[1]]>;
    let PrintedOnly = true, Where = "$width - 1 == " # pair[1] in
    def : AsmMacro<"ubfx\t$d, $n, #0, $width", ["UBFMXri $d, $n, 0, $width - 1"], 2>;
  }
  foreach pair = [["H", "W"], ["S", "W"], ["D", "X"]] in
    def : AsmMacro<"fmov\t$d, #0.0", ["FMOV" # pair[1] # pair[0] # "r $d, " # pair[1] # "ZR"]>;
  defvar conditions = ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv",
                       "", "", "cs", "cc"];
  foreach n = !range(16) # [18, 19] in
    def : AsmMacro<"b" # conditions[n] # "\t$target", ["Bcc " # !and(n, 15) # ", $target"]>;
}
