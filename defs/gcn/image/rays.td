// Ray tracing: tests a ray against one node of a bounding volume hierarchy. It borrows the layout of the image
// instructions, with dmask 0xf, unorm and r128 always set.

defvar RayModifiers = 0b10011111;

class RayEncoding<int opcode, bit halves> : ContiguousEncoding<Gfx10, opcode, false, false, true> {
  let Inst{25}     = 0;
  let Inst{17...3} = {0b00, RayModifiers, 0b00000};
  let Inst{62}     = halves;
}

class RayListEncoding<int opcode, bit halves, int addresses> : NSAEncoding<opcode, false, false, true, addresses> {
  let Inst{25}     = 0;
  let Inst{17...3} = {0b00, RayModifiers, 0b00000};
  let Inst{62}     = halves;
}

class Intersect<int opcode, bit halves, dag address, string text, InstructionEncoding encoding>
    : GcnInstruction<MIMG, FromGfx10<opcode>> {
  let OutOperandList = (outs VReg_128:$vdata);
  let InOperandList = !con(address, (ins SReg_128:$srsrc));
  let Operands = " $vdata, " # text # ", $srsrc" # !if(halves, " a16", "");
  let Needs = [HasRayTracing];
  let Uses = [EXEC];
  let mayLoad = true;
  let EncodingInfos = EncodingByHwMode<[Gfx10], [encoding]>;
}

// The address is the node's, then the ray's extent, origin, direction and inverse direction. With a16 the last two
// are halves.
multiclass Rays<int opcode, int nodeDwords> {
  foreach halves = [0, 1] in {
    defvar dwords = !add(nodeDwords, !if(halves, 7, 10));
    defvar name = NAME # !if(halves, "_A16", "");
    defvar separate = AddressList<dwords>;

    let Mnemonic = !tolower(NAME) in {
      def name#"" : Intersect<opcode, halves, (ins VReg<dwords>.Class:$vaddr), "$vaddr", RayEncoding<opcode, halves>>;
      def name#_nsa : Intersect<opcode, halves, separate.Operands, separate.Text,
                                RayListEncoding<opcode, halves, dwords>>;
    }
  }
}

defm IMAGE_BVH_INTERSECT_RAY   : Rays<0xe6, 1>;
defm IMAGE_BVH64_INTERSECT_RAY : Rays<0xe7, 2>;
