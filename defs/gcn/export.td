// A shader's outputs: colours, depth, positions, and parameters for the next stage.

def ExportTarget : Immediate<i32, "choice"> { let Group = "target"; }

defm Target : ChoicesFrom<"target", 0, Numbering<"mrt", 0, 7>.Texts # ["mrtz", "null"]>;
defm Target : ChoicesFrom<"target", 12, Numbering<"pos", 0, 3>.Texts>;
defm Target : ChoicesFrom<"target", 16, ["pos4"], "", HasPrimitives>;
defm Target : ChoicesFrom<"target", 20, ["prim"], "", HasPrimitives>;
defm Target : ChoicesFrom<"target", 32, Numbering<"param", 0, 31>.Texts>;

// Whether a channel is exported. If not, its source is written `off`.
def Enabled : Qualifier<"enabled", 1>;

def Done : Flag;  // The last export of its kind.
def VM   : Flag;  // "Valid mask": the execution mask says which pixels are still alive.

class ExportEncoding<bit rearranged, bit compressed> : InstructionEncoding {
  bits<6> target;
  bits<8> src0;
  bits<8> src1;
  bits<8> src2;
  bits<8> src3;
  bit en0;
  bit en1;
  bit en2;
  bit en3;
  bit done;
  bit vm;

  bits<64> Inst = 0;
  let Inst{12...0}  = {vm, done, compressed, target, en3, en2, en1, en0};
  let Inst{31...26} = !if(rearranged, 0b110001, 0b111110);
  let Inst{47...32} = {src1, src0};
  let Inst{63...48} = !if(compressed, 0, {src3, src2});
  let Size = 8;
}

class Export<int sources, string text> : GcnInstruction<EXPORT, Op<0>> {
  let Mnemonic = "exp";
  let InOperandList = !con((ins ExportTarget:$target), Counted<"src", !listsplat(VReg_32, sources)>.Operands,
                           Counted<"en", !listsplat(Enabled, 4)>.Operands, (ins Done:$done, VM:$vm));
  let Operands = " $target " # text # "$vm";
  let Uses = [EXEC];
  let hasSideEffects = true;
  let EncodingInfos = EncodingByHwMode<AllGenerations,
    !foreach(gen, AllGenerations, ExportEncoding<gen.Rearranged, !eq(sources, 2)>)>;
}

def EXP : Export<4, "$src0$en0, $src1$en1, $src2$en2, $src3$en3$done">;
// Each source holds two channels, as halves, and is written for both.
def EXP_COMPR : Export<2, "$src0$en0, $src0$en1, $src1$en2, $src1$en3$done compr">;
