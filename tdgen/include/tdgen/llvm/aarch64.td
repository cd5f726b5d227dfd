// What LLVM's AArch64.td leaves to C++. Include it after that file.

include "tdgen/assembly.td"

def : AsmDialect {
  let Comments = ["//"];
  let Separator = ";";
  let NumberPrefix = "#";
  let ReadsAllVariants = true;
  let ReadsAltNames = false;
  let RegisterNames = ["fp=FP", "lr=LR", "ip0=X16", "ip1=X17", "x31=XZR", "w31=WZR"];
  let Functions = [":lo12:$x = $x & 0xfff"];
  let EveryFeature = "FeatureAll";
  let Processor = "generic";
  let Nop = "nop";
  let Ignored = [".variant_pcs"];
}

include "tdgen/llvm/aarch64/operands.td"
include "tdgen/llvm/aarch64/system.td"
include "tdgen/llvm/aarch64/scalable.td"
include "tdgen/llvm/aarch64/instructions.td"
