// The llvm.SI.* intrinsics, which Mesa once emitted.

//===--- Images ---===//

// Their last argument is one of these, by number.
class TextureTarget<Dimension dimension> {
  Dimension Shape = dimension;
  bit Shadow = false;  // Sampling compares a depth.
  bit UNorm = false;
  bit Array = false;
}

defset list<TextureTarget> TextureTargets = {
  def TargetBuffer          : TextureTarget<Dim1D>;                                                     // 0
  def Target1D              : TextureTarget<Dim1D>;
  def Target2D              : TextureTarget<Dim2D>;
  def Target3D              : TextureTarget<Dim3D>;
  def TargetCube            : TextureTarget<DimCube>;
  def TargetRectangle       : TextureTarget<Dim2D> { let UNorm = true; }                                // 5
  def TargetShadow1D        : TextureTarget<Dim1D> { let Shadow = true; }
  def TargetShadow2D        : TextureTarget<Dim2D> { let Shadow = true; }
  def TargetShadowRectangle : TextureTarget<Dim2D> { let Shadow = true; }
  def Target1DArray         : TextureTarget<Dim1DArray> { let Array = true; }
  def Target2DArray         : TextureTarget<Dim2DArray> { let Array = true; }                           // 10
  def TargetShadow1DArray   : TextureTarget<Dim1DArray> { let Array = true; let Shadow = true; }
  def TargetShadow2DArray   : TextureTarget<Dim2DArray> { let Array = true; let Shadow = true; }
  def TargetShadowCube      : TextureTarget<DimCube> { let Shadow = true; }
  def Target2DMSAA          : TextureTarget<Dim2DMSAA>;
  def Target2DArrayMSAA     : TextureTarget<Dim2DArrayMSAA> { let Array = true; }                       // 15
  def TargetCubeArray       : TextureTarget<DimCube> { let Array = true; }
  def TargetShadowCubeArray : TextureTarget<DimCube> { let Array = true; let Shadow = true; }
}

defvar TargetNumbers = !range(TextureTargets);

def AnyTarget          : OneOf<TargetNumbers>;
def ShadowTarget       : OneOf<!filter(number, TargetNumbers, TextureTargets[number].Shadow)>;
def PlainTarget        : OneOf<!listremove(TargetNumbers, ShadowTarget.Values)>;
def MultisampledTarget : OneOf<!filter(number, TargetNumbers, TextureTargets[number].Shape.MSAA)>;
def MipmappedTarget    : OneOf<!listremove(TargetNumbers, MultisampledTarget.Values)>;

def dim_of   : BitsOf<0, 5, !foreach(target, TextureTargets, !cast<int>(target.Shape.Encoding))>;
def unorm_of : BitsOf<0, 5, !foreach(target, TextureTargets, !cast<int>(target.UNorm))>;
def da_of    : BitsOf<0, 5, !foreach(target, TextureTargets, !cast<int>(target.Array))>;

// Where the instruction states the dimension, a pass then fits the address to it.
def DimFixesAddressWidth : Trait<!foreach(gen, !filter(gen, AllGenerations, !not(gen.ImageDim)), gen.Absent)>;

// All four channels, with the modifiers that the target implies.
class OldImage<Intrinsic intrinsic, OneOf targets, string operation, int width, dag sampler = (ins)>
    : Pat<!setdagop(!con((ins Run<width>.Type:$address, v8i32:$resource), sampler, (ins targets:$target)), intrinsic),
          !setdagop(!con((ins $address, $resource), sampler,
                         (ins 0xf, (dim_of $target), (unorm_of $target), 0, 0, 0, 0, 0, 0, 0, (da_of $target))),
                    Opcode<"IMAGE_" # operation # "_V4_V" # width>.Def)>;

multiclass OldSample<Intrinsic intrinsic, string level> {
  foreach width = [1, 2, 4, 8, 16] in {
    def : OldImage<intrinsic, PlainTarget, "SAMPLE" # level, width, (ins v4i32:$sampler)>;
    def : OldImage<intrinsic, ShadowTarget, "SAMPLE_C" # level, width, (ins v4i32:$sampler)>;
  }
}

defm : OldSample<int_SI_sample, "">;
defm : OldSample<int_SI_samplel, "_L">;
defm : OldSample<int_SI_sampleb, "_B">;
defm : OldSample<int_SI_sampled, "_D">;

foreach width = [1, 2, 4] in {
  def : OldImage<int_SI_imageload, MipmappedTarget, "LOAD_MIP", width>;
  def : OldImage<int_SI_imageload, MultisampledTarget, "LOAD", width>;
}

// The address is the mip level, which the compiler moves to a vector register like any other operand.
def : OldImage<int_SI_resinfo, AnyTarget, "GET_RESINFO", 1>;

//===--- Typed stores ---===//

// Matches dfmt, and joins it with the nfmt that follows it into this GPU's `format`.
def SplitFormat : ComplexPattern<i32, 1, "split_format"> { let WantsParent = true; }

def as_bit : BitsOf<0, 1>;

foreach number = 0...4 in
  def Exactly#number : OneOf<[number]>;

class Is<int number> { OneOf Leaf = !cast<OneOf>("Exactly" # number); }

class OldStore<int channels, ValueType type, dag data, Addressing mode>
    : Pat<(int_SI_tbuffer_store v4i32:$resource, type:$data, Is<channels>.Leaf,
                                !cond(!eq(mode, BOTHEN): (v2i32 node:$vaddr), mode.HasAddress: (i32 node:$vaddr),
                                      true: (i32 srcvalue)),
                                i32:$soffset, (ConstantOffset i32:$offset), (SplitFormat i32:$format), timm,
                                Is<mode.OffEn>.Leaf, Is<mode.IdxEn>.Leaf, timm:$glc, timm:$slc, timm:$tfe),
          !setdagop(!con(data, !if(mode.HasAddress, (ins $vaddr), (ins)),
                         (ins $resource, $soffset, $format, $offset, (as_bit $glc), (as_bit $slc), 0, (as_bit $tfe))),
                    Opcode<"TBUFFER_STORE_FORMAT_" # !substr("XYZW", 0, channels) # "_" # mode.Suffix>.Def)>;

def FirstThree : OutPatFrag<(ops node:$x), (v3i32 (REG_SEQUENCE VReg_96, (Low $x), sub0, (High $x), sub1,
                                                                (i32 (EXTRACT_SUBREG $x, sub2)), sub2))>;

foreach mode = [OFFSET, OFFEN, IDXEN, BOTHEN] in {
  foreach channels = 1...4 in
    def : OldStore<channels, Run<channels>.Type, (ins $data), mode>;
  // The IR of that time had no vectors of three.
  def : OldStore<3, v4i32, (ins (FirstThree $data)), mode>;
  def : OldStore<1, f32, (ins $data), mode>;
}
