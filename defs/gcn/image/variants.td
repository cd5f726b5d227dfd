// From one image operation to its instructions: a variant for each width of data and of address.
//
//   IMAGE_SAMPLE_V4_V2       four dwords of data, and two of address in a run of registers
//   IMAGE_SAMPLE_V4_V2_nsa   the same with each address dword in a register of its own, on gfx10
//   IMAGE_SAMPLE_V0_V2       no result: it only warms the cache, on gfx10
//
// The widths are not in the encoding. The hardware works them out from dmask, dim and the other modifiers.

def DMask : Modifier<i32, "hex", "dmask">;  // The channels to read or write.
def Dim   : Modifier<i32, "dim", "dim"> { let Required = true; }
def UNorm : Flag;  // Coordinates count texels, not fractions of the image.
def R128  : Flag;  // The resource has 128 bits.
def A16   : Flag;  // Coordinates have 16 bits.
def LWE   : Flag;  // Report a level of detail that is out of range, as TFE reports a failure.
def DA    : Flag;  // The image is an array.
def D16   : Flag;  // Data has 16 bits.

defvar ImageModifiers = !con((ins DMask:$dmask, Dim:$dim, UNorm:$unorm), CachePolicy,
                             (ins R128:$r128, A16:$a16, TFE:$tfe, LWE:$lwe, DA:$da));

//===--- Encodings ---===//

class ImageFields<Generation gen, bits<8> opcode, bit sampler, bit hasD16, bit hasData> : InstructionEncoding {
  bits<8> vdata;
  bits<7> srsrc;  // These two are multiples of 4.
  bits<7> ssamp;
  bits<4> dmask;
  bits<3> dim;
  bit unorm;
  bit glc;
  bit slc;
  bit dlc;
  bit r128;
  bit a16;
  bit tfe;
  bit lwe;
  bit da;
  bit d16;

  defvar rdna = gen.ImageDim;

  // The first two dwords, but for the address and the count of further dwords.
  bits<64> Common = 0;
  let Common{0}       = opcode{7};
  let Common{5...3}   = !if(rdna, dim, 0);
  let Common{7}       = !if(rdna, dlc, 0);
  let Common{13...8}  = {glc, unorm, dmask};
  let Common{14}      = !if(rdna, 0, da);
  let Common{15}      = !if(gen.A16ForR128, a16, r128);
  let Common{31...16} = {0b111100, slc, opcode{6...0}, lwe, tfe};
  let Common{47...40} = !if(hasData, vdata, 0);
  let Common{52...48} = srsrc{6...2};
  let Common{57...53} = !if(sampler, ssamp{6...2}, 0);
  let Common{62}      = !if(rdna, a16, 0);
  let Common{63}      = !if(!and(hasD16, gen.ImageD16), d16, 0);
}

class ContiguousEncoding<Generation gen, int opcode, bit sampler, bit hasD16, bit hasData>
    : ImageFields<gen, opcode, sampler, hasD16, hasData> {
  bits<8> vaddr;
  bits<64> Inst = {Common{63...40}, vaddr, Common{31...0}};
  let Size = 8;
}

// Addresses after the first take a byte each, in up to three more dwords. Size says how much of Inst is used.
class NSAEncoding<int opcode, bit sampler, bit hasD16, bit hasData, int addresses>
    : ImageFields<Gfx10, opcode, sampler, hasD16, hasData> {
  bits<8> vaddr0; bits<8> vaddr1; bits<8> vaddr2;  bits<8> vaddr3;
  bits<8> vaddr4; bits<8> vaddr5; bits<8> vaddr6;  bits<8> vaddr7;
  bits<8> vaddr8; bits<8> vaddr9; bits<8> vaddr10; bits<8> vaddr11;

  defvar moreDwords = !div(!add(addresses, 2), 4);

  bits<160> Inst = 0;
  let Inst{63...0}    = {Common{63...40}, vaddr0, Common{31...0}};
  let Inst{2...1}     = moreDwords;
  let Inst{71...64}   = vaddr1;
  let Inst{79...72}   = !if(!gt(addresses, 2), vaddr2, 0);
  let Inst{87...80}   = !if(!gt(addresses, 3), vaddr3, 0);
  let Inst{95...88}   = !if(!gt(addresses, 4), vaddr4, 0);
  let Inst{103...96}  = !if(!gt(addresses, 5), vaddr5, 0);
  let Inst{111...104} = !if(!gt(addresses, 6), vaddr6, 0);
  let Inst{119...112} = !if(!gt(addresses, 7), vaddr7, 0);
  let Inst{127...120} = !if(!gt(addresses, 8), vaddr8, 0);
  let Inst{135...128} = !if(!gt(addresses, 9), vaddr9, 0);
  let Inst{143...136} = !if(!gt(addresses, 10), vaddr10, 0);
  let Inst{151...144} = !if(!gt(addresses, 11), vaddr11, 0);
  let Size = !add(8, !mul(moreDwords, 4));
}

//===--- Variants ---===//

class ImageVariant<ImageOperation operation, Op op, string encoding, int data, int address, dag addresses, string text>
    : GcnInstruction<MIMG, op> {
  Instruction Instruction = !cast<Instruction>(NAME);
  string Operation = operation.Name;
  string Encoding = encoding;
  bits<8> DataDwords = data;
  bits<8> AddressDwords = address;

  defvar registers = VReg<!if(data, data, 1)>.Class;
  defvar writes = !or(operation.Store, operation.Atomic);
  defvar modifiers = !con(ImageModifiers, !if(operation.HasD16, (ins D16:$d16), (ins)));

  // An atomic's result replaces its data.
  let OutOperandList = !cond(!or(operation.Store, !eq(data, 0)): (outs),
                             operation.Atomic: (outs registers:$vdst),
                             true: (outs registers:$vdata));
  let Constraints = !if(operation.Atomic, "$vdst = $vdata", "");
  let InOperandList = !con(!if(writes, (ins registers:$vdata), (ins)), addresses, (ins SReg_256:$srsrc),
                           !if(operation.Sampler, (ins SReg_128:$ssamp), (ins)), modifiers);
  let Needs = operation.Needs;
  let Mnemonic = !tolower(operation.Name);
  let Operands = !if(data, " $vdata, ", " off, ") # text # ", $srsrc" # !if(operation.Sampler, ", $ssamp", "")
               # Listed<modifiers>.AsModifiers;
  let Uses = [EXEC];
  let mayLoad = operation.ReadsTexels;
  let mayStore = writes;
  let hasSideEffects = !eq(data, 0);
}

class Contiguous<ImageOperation operation, Op op, int data, int address>
    : ImageVariant<operation, op, "contiguous", data, address, (ins VReg<address>.Class:$vaddr), "$vaddr"> {
  let EncodingInfos = EncodingByHwMode<op.Generations, !foreach(gen, op.Generations,
    ContiguousEncoding<gen, op.In[gen.Index], operation.Sampler, operation.HasD16, !gt(data, 0)>)>;
}

class AddressList<int count> {
  list<string> Names = !foreach(index, !range(count), "vaddr" # index);
  dag Operands = !dag(ins, !listsplat(VReg_32, count), Names);
  string Text = "[$" # !interleave(Names, ", $") # "]";
}

class NSA<ImageOperation operation, int opcode, int data, int address>
    : ImageVariant<operation, FromGfx10<opcode>, "nsa", data, address, AddressList<address>.Operands,
                   AddressList<address>.Text> {
  let Predicates = !listconcat([HasNSA], Needs);
  let EncodingInfos = EncodingByHwMode<[Gfx10],
    [NSAEncoding<opcode, operation.Sampler, operation.HasD16, !gt(data, 0), address>]>;
}

def ImageVariants : GenericTable {
  let FilterClass = "ImageVariant";
  let Fields = ["Instruction", "Operation", "Encoding", "DataDwords", "AddressDwords"];
  let PrimaryKey = ["Operation", "Encoding", "DataDwords", "AddressDwords"];
  let PrimaryKeyName = "image_variant";
}

def image_variant_of : SearchIndex {
  let Table = ImageVariants;
  let Key = ["Instruction"];
}

// How many dwords an operation's address can have. The least is for one dimension with 16-bit coordinates, and
// the most for three dimensions with 32-bit ones.
class AddressWidths<ImageOperation operation> {
  defvar extras = !add(operation.Offset, operation.Bias, operation.Compare);
  defvar gradients = !cond(operation.G16: 4, operation.Gradients: 6, true: 0);
  defvar least = !add(extras, !if(operation.Gradients, 2, 1));
  defvar most = !if(operation.Sampler, !add(extras, gradients, 3, !ne(operation.Level, "")), 4);

  int Least = least;
  int Most = most;
  list<int> Exact = !range(least, !add(most, 1));
  // A run of three registers may be padded to four, and one of five to seven to eight.
  list<int> Runs = !listconcat(Exact, !cond(!eq(most, 3): [4], !and(!ge(most, 5), !lt(most, 8)): [8], true: []<int>));
  // A list has two or more. gfx10 packs the gradients along x and y apart, so it never has the least with them.
  list<int> Lists = !filter(count, Exact, !gt(count, !if(operation.Gradients, least, 1)));
}

// All the variants of an operation. They have the same bits, so a decoder is shown only those with the
// first width of data: the shortest run, and the longest list for each size of instruction.
multiclass Variants<ImageOperation operation> {
  defvar op = operation.Opcode;
  defvar widths = AddressWidths<operation>;
  defvar gfx10 = op.In[Gfx10.Index];

  foreach data = operation.DataWidths in {
    defvar first = !eq(data, !head(operation.DataWidths));

    foreach address = widths.Runs in
      def _V#data#_V#address : Contiguous<operation, !if(data, op, FromGfx10<gfx10>), data, address> {
        let isAsmParserOnly = !not(!and(first, !eq(address, widths.Least)));
      }

    foreach address = !if(!eq(gfx10, none), []<int>, widths.Lists) in
      def _V#data#_V#address#_nsa : NSA<operation, gfx10, data, address> {
        defvar fillsLastDword = !eq(!and(address, 3), 1);
        let isAsmParserOnly = !not(!and(first, !or(fillsLastDword, !eq(address, widths.Most))));
      }
  }
}

foreach operation = AllImageOperations in
  defm operation.Name : Variants<operation>;

// The older intrinsics, llvm.SI.sample and its kin, pass a vector of 1 to 16 addresses whatever the operation
// reads. These are the variants that only they need.
foreach form = ["", "_L", "_B", "_D", "_C", "_C_L", "_C_B", "_C_D"] in {
  defvar operation = !cast<ImageOperation>("IMAGE_SAMPLE" # form);
  foreach address = !listremove([1, 2, 4, 8, 16], AddressWidths<operation>.Runs) in
    let isCodeGenOnly = true in
    def IMAGE_SAMPLE#form#_V4_V#address : Contiguous<operation, operation.Opcode, 4, address>;
}
