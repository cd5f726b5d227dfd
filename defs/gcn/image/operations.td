// The image operations, each written once. variants.td turns each into dozens of instructions.

class ImageStore<Op op> : ImageOperation<op> {
  let Store = true;
}

// A question about an image, which reads no texels.
class ImageQuery<Op op, string intrinsic> : ImageOperation<op> {
  let Intrinsic = intrinsic;
  let ReadsTexels = false;
  let HasD16 = false;
}

// An element has one or two dwords, and a compare-and-swap takes two elements. The flag may follow.
class ImageAtomic<Op op, bit compareSwap = false> : ImageOperation<op> {
  let Atomic = true;
  let CompareSwap = compareSwap;
  let DataWidths = !if(compareSwap, [2, 3, 4, 5], [1, 2, 3]);
}

// With no data, a sample only warms the cache.
class Sample<Op op> : ImageOperation<op> {
  let Sampler = true;
  let DataWidths = [1, 2, 3, 4, 5, 0];
}

// One channel of the four texels around a point: four dwords, or two with packed d16, and perhaps the flag.
class Gather<Op op> : ImageOperation<op> {
  let Sampler = true;
  let Gather4 = true;
  let DataWidths = [2, 3, 4, 5];
}

// Each way to choose a level comes with and without a depth to compare and an offset, which are bits of the
// opcode. So `defm IMAGE_SAMPLE : Samples<"_L", 0x24>` makes IMAGE_SAMPLE_L, _C_L, _L_O and _C_L_O.
multiclass Samples<string level, int opcode, int compareBit = 0x08, int offsetBit = 0x10> {
  foreach compare = [0, compareBit] in
    foreach offset = [0, offsetBit] in {
      defvar suffix = !if(compare, "_C", "") # level # !if(offset, "_O", "");
      def NAME#suffix : Sample<Op<!or(opcode, compare, offset)>>;
      if !or(HasWord<level, "D">.Yes, HasWord<level, "CD">.Yes) then
        def NAME#suffix#_G16 : Sample<FromGfx10<!or(0x80, opcode, compare, offset)>>;
    }
}

multiclass Gathers<string level, int opcode> {
  foreach compare = [0, 0x08] in
    foreach offset = [0, 0x10] in
      def NAME # !if(compare, "_C", "") # level # !if(offset, "_O", "") : Gather<Op<!or(opcode, compare, offset)>>;
}

defset list<ImageOperation> AllImageOperations = {
  def IMAGE_LOAD             : ImageOperation<Op<0x00>>;
  def IMAGE_LOAD_MIP         : ImageOperation<Op<0x01>>;
  def IMAGE_LOAD_PCK         : ImageOperation<Op<0x02>>;
  def IMAGE_LOAD_PCK_SGN     : ImageOperation<Op<0x03>>;
  def IMAGE_LOAD_MIP_PCK     : ImageOperation<Op<0x04>>;
  def IMAGE_LOAD_MIP_PCK_SGN : ImageOperation<Op<0x05>>;

  def IMAGE_STORE         : ImageStore<Op<0x08>>;
  def IMAGE_STORE_MIP     : ImageStore<Op<0x09>>;
  def IMAGE_STORE_PCK     : ImageStore<Op<0x0a>>;
  def IMAGE_STORE_MIP_PCK : ImageStore<Op<0x0b>>;

  // One channel of up to four samples of a pixel.
  def IMAGE_MSAA_LOAD : ImageOperation<FromGfx10<0x80>> {
    let Intrinsic = "msaa.load.x";
    let MSAA = true;
    let Needs = [HasMSAALoad];
  }

  // The size of a mip level, and the level that sampling would choose.
  def IMAGE_GET_RESINFO : ImageQuery<Op<0x0e>, "getresinfo"> { let Coordinates = false; let Level = "mip"; }
  def IMAGE_GET_LOD     : ImageQuery<Op<0x60>, "getlod"> { let Sampler = true; }

  def IMAGE_ATOMIC_SWAP     : ImageAtomic<Op<0x0f, 0x10>>;
  def IMAGE_ATOMIC_CMPSWAP  : ImageAtomic<Op<0x10, 0x11>, compareSwap = true>;
  def IMAGE_ATOMIC_ADD      : ImageAtomic<Op<0x11, 0x12>>;
  def IMAGE_ATOMIC_SUB      : ImageAtomic<Op<0x12, 0x13>>;
  def IMAGE_ATOMIC_RSUB     : ImageAtomic<Op<0x13, none, gfx10 = none>>;
  def IMAGE_ATOMIC_SMIN     : ImageAtomic<Op<0x14>>;
  def IMAGE_ATOMIC_UMIN     : ImageAtomic<Op<0x15>>;
  def IMAGE_ATOMIC_SMAX     : ImageAtomic<Op<0x16>>;
  def IMAGE_ATOMIC_UMAX     : ImageAtomic<Op<0x17>>;
  def IMAGE_ATOMIC_AND      : ImageAtomic<Op<0x18>>;
  def IMAGE_ATOMIC_OR       : ImageAtomic<Op<0x19>>;
  def IMAGE_ATOMIC_XOR      : ImageAtomic<Op<0x1a>>;
  def IMAGE_ATOMIC_INC      : ImageAtomic<Op<0x1b>>;
  def IMAGE_ATOMIC_DEC      : ImageAtomic<Op<0x1c>>;
  def IMAGE_ATOMIC_FCMPSWAP : ImageAtomic<Op<0x1d, none>, compareSwap = true>;
  def IMAGE_ATOMIC_FMIN     : ImageAtomic<Op<0x1e, none>>;
  def IMAGE_ATOMIC_FMAX     : ImageAtomic<Op<0x1f, none>>;

  defm IMAGE_SAMPLE : Samples<"", 0x20>;
  defm IMAGE_SAMPLE : Samples<"_CL", 0x21>;
  defm IMAGE_SAMPLE : Samples<"_D", 0x22>;
  defm IMAGE_SAMPLE : Samples<"_D_CL", 0x23>;
  defm IMAGE_SAMPLE : Samples<"_L", 0x24>;
  defm IMAGE_SAMPLE : Samples<"_B", 0x25>;
  defm IMAGE_SAMPLE : Samples<"_B_CL", 0x26>;
  defm IMAGE_SAMPLE : Samples<"_LZ", 0x27>;
  defm IMAGE_SAMPLE : Samples<"_CD", 0x68, compareBit = 0x02, offsetBit = 0x04>;
  defm IMAGE_SAMPLE : Samples<"_CD_CL", 0x69, compareBit = 0x02, offsetBit = 0x04>;

  defm IMAGE_GATHER4 : Gathers<"", 0x40>;
  defm IMAGE_GATHER4 : Gathers<"_CL", 0x41>;
  defm IMAGE_GATHER4 : Gathers<"_L", 0x44>;
  defm IMAGE_GATHER4 : Gathers<"_B", 0x45>;
  defm IMAGE_GATHER4 : Gathers<"_B_CL", 0x46>;
  defm IMAGE_GATHER4 : Gathers<"_LZ", 0x47>;

  // Four texels in a row.
  def IMAGE_GATHER4H : Gather<FromGfx9<0x42, 0x61>>;
}
