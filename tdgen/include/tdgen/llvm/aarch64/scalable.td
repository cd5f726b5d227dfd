// The operands of AArch64's scalable vector and matrix extensions, SVE and SME.

def : AsmOperands<["tryParseSVEDataVector<*>", "tryParseSVEPredicate*", "tryParseVectorList<*>",
                   "tryParseMatrixRegister",
                   "tryParseGPROperand<true>", "printSVERegOp<>", "EncodePNR_p8to15", "encodeMatrixIndexGPR32<*>",
                   "DecodeMatrixTile<*>", "printMatrixTile", "printMatrix<0>", "printPredicateAsCounter<0>"]>;
foreach n = [2, 4] in
  let Scale = n in
  def : AsmOperands<["EncodeRegMul_MinMax<" # n # ",*", "DecodeZPR" # n # "Mul" # n # "RegisterClass*"] #
                    !if(!eq(n, 2), ["DecodeZPRMul2_MinMax<*>"], [])>;
let Members = !foreach(n, [20, 21, 22, 23, 28, 29, 30, 31], "Z" # n) in def : AsmOperands<["ZK"]>;
let Spellings = ["$name", "p$number", "pn$number"] in def : AsmOperands<["PPRorPNRAny"]>;

foreach log = 0...4 in {
  defvar size = !shl(8, log);
  defvar lane = ["b", "h", "s", "d", "q"][log];
  let Spellings = ["$name." # lane] in
  def : AsmOperands<["printSVERegOp<'" # lane # "'>", "printPredicateAsCounter<" # size # ">",
                     "printMatrix<" # size # ">"]>;
  let Spellings = [lane # "$number"] in def : AsmOperands<["FPR" # size # "asZPR"]>;
  let Spellings = ["za${number}h." # lane] in def : AsmOperands<["MatrixTileVectorH" # size]>;
  let Spellings = ["za${number}v." # lane] in def : AsmOperands<["MatrixTileVectorV" # size]>;
  let Members = !foreach(n, !range(!shl(1, log)), "ZA" # !toupper(lane) # n) in
  def : AsmOperands<["MatrixTile" # size, "MatrixTileVectorH" # size, "MatrixTileVectorV" # size]>;

  // An index, with how it is extended and scaled.
  defvar amount = !if(log, " #" # log, "");
  foreach index = [["0", "$name"], ["'s'", "$name.s"], ["'d'", "$name.d"]] in
    foreach how = [["false", "x", !if(log, ", lsl", "")], ["false", "w", ", uxtw"], ["true", "w", ", sxtw"]] in
      let Spellings = [index[1] # how[2] # amount] in
      def : AsmOperands<["printRegWithShiftExtend<" # how[0] # "," # size # ",'" # how[1] # "'," # index[0] # ">"]>;

  // Lists. More than two are printed as a range, unless that would pass the last register.
  let Spellings = [AArch64List<"z", 1, "." # lane>.Listed, "$name." # lane] in def : AsmOperands<["Z_" # lane]>;
  foreach letter = ["z", "p"] in {
    defvar pair = AArch64List<letter, 2, "." # lane>;
    defvar name = !toupper(letter # letter) # "_" # lane;
    let Spellings = [pair.Listed, pair.Range] in def : AsmOperands<[name, name # "_mul_r*"]>;
  }
  foreach count = [3, 4] in {
    defvar written = AArch64List<"z", count, "." # lane>;
    defvar name = !if(!eq(count, 3), "ZZZ_", "ZZZZ_") # lane;
    defvar range = "AArch64Range" # count # lane;
    let Registers = "ZPR" # count, Spellings = [written.Range] in def range : AsmType;
    let Spellings = [written.Listed, written.Range],
        Forms = [AsmForm<"${all:" # range # "}", "$value = $all, $value + " # count # " <= 32">, AsmForm<"$value">] in
    def : AsmOperands<[name]>;
    let Spellings = [written.Range, written.Listed] in def : AsmOperands<[name # "_mul_r"]>;
  }
  foreach count = [2, 4] in {
    defvar stride = !div(16, count);
    defvar firsts = !range(stride) # !range(16, !add(16, stride));
    let Spellings = [AArch64List<"z", count, "." # lane>.Listed],
        Members = !foreach(first, firsts, !interleave(!foreach(n, !range(count), "Z" # !add(first, !mul(n, stride))),
                                                      "_")) in
    def : AsmOperands<[!if(!eq(count, 2), "ZZ_", "ZZZZ_") # lane # "_strided"]>;
  }
}
let Spellings = [AArch64List<"z", 2, "">.Listed, AArch64List<"z", 2, "">.Range] in def : AsmOperands<["ZZ_mul_r"]>;

// Numbers

let Prefix = "" in {
  def : AsmOperands<["printMatrixIndex"]>;
  let Scale = 8 in def : AsmOperands<["printMatrixIndex<8>"]>;
  foreach n = [2, 4] in
    let Scale = n, Forms = [AsmForm<"$value:${last:AArch64Bare}", "$last = $value + " # !sub(n, 1)>] in
    def : AsmOperands<["UImm*s" # n # "Range"]>;
}
let Add = 1 in def : AsmOperands<["sve_incdec_imm"]>;
let NameTables = [AArch64Names<"SVEVECLENSPECIFIER">] in def : AsmOperands<["SVEVecLenSpecifier"]>;
let AllowsNumbers = true in {
  let NameTables = [AArch64Names<"SVEPREDPAT">] in def : AsmOperands<["SVEPattern"]>;
  let NameTables = [AArch64Names<"SVEPRFM">] in def : AsmOperands<["SVEPrefetch"]>;
}
foreach pair = [["HalfOne", "0.5", "1.0"], ["HalfTwo", "0.5", "2.0"], ["ZeroOne", "0.0", "1.0"]] in
  let Notation = "floats", Names = !tail(pair) in def : AsmOperands<["SVEExactFPImmOperand" # pair[0]]>;

// A byte, which may be moved up by one.
def AArch64Eight : AsmType { let Scale = 8; }
def AArch64Zero : AsmType { let Max = 0; }
def AArch64SignedByte : AsmType { let isSigned = true; }
def AArch64AnyByte : AsmType { let isSigned = true; let Wrap = 8; }
let Forms = [AsmForm<"$imm">, AsmForm<"$n", "$n = $imm * 256, $shift = 8, $n != 0">, AsmForm<"$imm, lsl $shift">] in
foreach row = [["SVEAddSubImm*", "", "AArch64Eight"], ["SVEAddSubImm8", "", "AArch64Zero"],
               ["SVECpyImm*", "AArch64SignedByte", "AArch64Eight"], ["SVECpyImm8", "AArch64AnyByte", "AArch64Zero"]] in
  let Fields = [AsmField<"imm", 0, 8, [], row[1]>, AsmField<"shift", 8, 1, [], row[2]>] in def : AsmOperands<[row[0]]>;

// A mask for one lane is stored as if repeated over 64 bits.
foreach pair = [["8", "0xff", "0x0101010101010101"], ["16", "0xffff", "0x0001000100010001"],
                ["32", "0xffffffff", "0x100000001"]] in {
  defvar lane = "AArch64Lane" # pair[0];
  defvar size = !if(!eq(pair[0], "8"), 8, !if(!eq(pair[0], "16"), 16, 32));
  def lane : AsmType { let Width = size; let Wrap = size; let Notation = "hex"; }
  let Notation = "bit mask" in {
    let Forms = [AsmForm<"${n:" # lane # "}", "$value = $n * " # pair[2] # ", $n = $value & " # pair[1]>] in
    def : AsmOperands<["SVELogicalImm" # pair[0]]>;
    let Forms = [AsmForm<"${n:" # lane # "}", "$value = ~($n * " # pair[2] # ")">] in
    def : AsmOperands<["SVELogicalImm" # pair[0] # "Not"]>;
  }
}

// One field is both the number of the row and the offset in memory.
let IfDefined = true, Where = "$offset = $row, $row != 0" in
foreach pair = [["ldr", "LDR_ZA"], ["str", "STR_ZA"]] in
  def : AsmMacro<pair[0] # "\t$za[$v, $row], [$n, $offset, mul vl]", [pair[1] # " $za, $v, $row, $n, 0"], 2>;
