// AArch64's system registers and operations. Their names are in LLVM's searchable tables.

class AArch64Names<string source, string condition = "", bit inLowerCase = false> : AsmNameTable<source> {
  let If = condition;
  let InLowerCase = inLowerCase;
  let Needs = ["Requires", "RequiresStr"];
}

def AArch64Bare : AsmType { let Prefix = ""; }
foreach pair = [["MRSSystemRegister", "Readable"], ["MSRSystemRegister", "Writeable"]] in
  def : AsmOperands<[pair[0]]> {
    let NameTables = [AArch64Names<"SysReg", pair[1]>];
    let Fields = [AsmField<"op0", 14, 2, [], "AArch64Bare">, AsmField<"op1", 11, 3, [], "AArch64Bare">,
                  AsmField<"n", 7, 4, [], "AArch64Bare">, AsmField<"m", 3, 4, [], "AArch64Bare">,
                  AsmField<"op2", 0, 3, [], "AArch64Bare">];
    let Forms = [AsmForm<"$value">, AsmForm<"S${op0}_${op1}_C${n}_C${m}_$op2">];
  }
let Prefix = "", Forms = [AsmForm<"c$value">] in def : AsmOperands<["SysCR"]>;

let NameTables = [AArch64Names<"PStateImm0_1">] in def : AsmOperands<["SystemPStateFieldWithImm0_1"]>;
let NameTables = [AArch64Names<"PStateImm0_15">] in def : AsmOperands<["SystemPStateFieldWithImm0_15"]>;
let NameTables = [AArch64Names<"SVCR">] in def : AsmOperands<["SVCR"]>;
let NameTables = [AArch64Names<"DBnXS">], Add = 3 in def : AsmOperands<["BarriernXS"]>;
let Names = ["csync=17"] in def : AsmOperands<["PSBHint"]>;
let Names = ["c=34", "j=36", "jc=38"] in def : AsmOperands<["BTIHint"]>;
let Names = ["keep", "strm"] in def : AsmOperands<["PHint"]>;
def AArch64TraceBarrier : AsmType { let Names = ["csync"]; }
let AllowsNumbers = true in {
  let NameTables = [AArch64Names<"DB">] in def : AsmOperands<["Barrier"]>;
  let NameTables = [AArch64Names<"PRFM">] in def : AsmOperands<["Prefetch"]>;
  let NameTables = [AArch64Names<"RPRFM">] in def : AsmOperands<["RangePrefetch"]>;
  def AArch64InstructionBarrier : AsmType { let Names = ["sy=15"]; }
}
let Types = ["CRm:AArch64InstructionBarrier"] in def : AsmInstructions<["ISB"]>;
let Types = ["CRm:AArch64TraceBarrier"] in def : AsmInstructions<["TSB"]>;

// An operation on a cache, a translation or a TLB is `sys` with a name for its four numbers.
multiclass AArch64SystemOperation<string mnemonic, string source, string condition, bit hasRegister> {
  def "" : AsmType { let NameTables = [AArch64Names<source, condition, true>]; }
  let IfDefined = true in
  def : AsmMacro<mnemonic # "\t${op:" # NAME # "}" # !if(hasRegister, ", $t", ""),
                 ["SYSxt $op >> 11, $op >> 7 & 15, $op >> 3 & 15, $op & 7, " # !if(hasRegister, "$t", "XZR")], 2>;
}
defm AArch64DataCache : AArch64SystemOperation<"dc", "DC", "", true>;
defm AArch64Translation : AArch64SystemOperation<"at", "AT", "", true>;
defm AArch64CodeCache : AArch64SystemOperation<"ic", "IC", "NeedsReg", true>;
defm AArch64WholeCodeCache : AArch64SystemOperation<"ic", "IC", "!NeedsReg", false>;
defm AArch64TLB : AArch64SystemOperation<"tlbi", "TLBIEntry", "NeedsReg", true>;
defm AArch64WholeTLB : AArch64SystemOperation<"tlbi", "TLBIEntry", "!NeedsReg", false>;

let IfDefined = true, Where = "FeaturePredRes" in
foreach pair = [["cfp", "4"], ["dvp", "5"], ["cpp", "7"]] in
  def : AsmMacro<pair[0] # "\trctx, $t", ["SYSxt 3, 7, 3, " # pair[1] # ", $t"], 2>;
