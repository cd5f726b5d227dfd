// Registers. A register's HWEncoding is its number as a source operand, from 0 to 511. A field that
// takes only vector registers keeps the low eight bits.

foreach index = 0...15 in
  def sub#index : SubRegIndex<32, !mul(index, 32)>;

def sub0_sub1 : SubRegIndex<64, 0>  { let CoveringSubRegIndices = [sub0, sub1]; }
def sub2_sub3 : SubRegIndex<64, 64> { let CoveringSubRegIndices = [sub2, sub3]; }

//===--- Numbered registers: v7, s[4:7], ttmp2 ---===//

class RegisterFile<string prefix, int base, int count, Predicate requires> {
  string Prefix = prefix;
  int Base = base;
  int Count = count;
  Predicate Requires = requires;
  bit Vector = false;
  // The widths that a run of them can have. It starts at a multiple of its width, or of this if smaller.
  list<int> Widths = [1, 2, 4, 8, 16];
  int Alignment = 4;
}

def VectorFile : RegisterFile<"v", 256, 256, Always> {
  let Vector = true;
  let Widths = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16];
  let Alignment = 1;
}

def ScalarFileGfx6  : RegisterFile<"s", 0, 104, IsGfx6>;
def ScalarFileGfx8  : RegisterFile<"s", 0, 102, IsGfx8OrGfx9>;
def ScalarFileGfx10 : RegisterFile<"s", 0, 106, IsGfx10>;

// The trap handler's own. No compiler allocates them, so they need no Register records.
def TrapFileGfx6 : RegisterFile<"ttmp", 112, 12, LacksMoreTrapTemps>;
def TrapFileGfx9 : RegisterFile<"ttmp", 108, 16, HasMoreTrapTemps>;

def RegisterFiles : GenericTable {
  let FilterClass = "RegisterFile";
  let Fields = ["Prefix", "Base", "Count", "Requires", "Vector", "Widths", "Alignment"];
}

class Numbered<RegisterFile file, int number> : Register<file.Prefix # number> {
  let HWEncoding = !add(file.Base, number);
}

foreach number = !range(VectorFile.Count) in
  def V#number : Numbered<VectorFile, number>;

foreach number = !range(ScalarFileGfx10.Count) in
  def S#number : Numbered<ScalarFileGfx10, number>;

// Every aligned run of `width` registers, such as V4_V5_V6, which is written v[4:6].
class Runs<RegisterFile file, int width> : RegisterTuples<[], []> {
  defvar step = !if(!lt(width, file.Alignment), width, file.Alignment);
  defvar starts = !range(0, !add(!sub(file.Count, width), 1), step);
  defvar last = starts[!sub(!size(starts), 1)];
  defvar pattern = !toupper(file.Prefix) # "%u";

  let SubRegIndices = !foreach(part, !range(width), !cast<SubRegIndex>("sub" # part));
  let SubRegs = !foreach(part, !range(width), (sequence pattern, part, !add(last, part), step));
  let RegAsmNames = !foreach(start, starts, file.Prefix # "[" # start # ":" # !add(start, width, -1) # "]");
}

//===--- Named registers: m0, vcc, exec_lo ---===//

class Named<string name, int encoding, Predicate requires = Always> : Register<name> {
  let HWEncoding = encoding;
  int Encoding = encoding;
  list<int> Widths = [1];
  Predicate Requires = requires;
}

// `defm VCC` makes VCC_LO, VCC_HI and the pair VCC.
multiclass NamedPair<string name, int encoding, Predicate requires = Always> {
  def _LO : Named<name # "_lo", encoding, requires>;
  def _HI : Named<name # "_hi", !add(encoding, 1), requires>;
  def "" : Named<name, encoding, requires> {
    let Widths = [2];
    let SubRegs = [!cast<Register>(NAME # "_LO"), !cast<Register>(NAME # "_HI")];
    let SubRegIndices = [sub0, sub1];
    let CoveredBySubRegs = true;
  }
}

defm FLAT_SCRATCH : NamedPair<"flat_scratch", 102, IsGfx8OrGfx9>;
defm XNACK_MASK   : NamedPair<"xnack_mask", 104, HasXNACKMask>;
defm VCC          : NamedPair<"vcc", 106>;
defm TBA          : NamedPair<"tba", 108, LacksMoreTrapTemps>;
defm TMA          : NamedPair<"tma", 110, LacksMoreTrapTemps>;
defm EXEC         : NamedPair<"exec", 126>;

def M0   : Named<"m0", 124>;
def NULL : Named<"null", 125, HasNullRegister> { let Widths = [1, 2]; let isConstant = true; }

// These can only be read: their numbers do not fit a destination's seven bits.
let Widths = [1, 2] in {
  def SHARED_BASE   : Named<"src_shared_base", 235, HasApertures> { let AltNames = ["shared_base"]; }
  def SHARED_LIMIT  : Named<"src_shared_limit", 236, HasApertures> { let AltNames = ["shared_limit"]; }
  def PRIVATE_BASE  : Named<"src_private_base", 237, HasApertures> { let AltNames = ["private_base"]; }
  def PRIVATE_LIMIT : Named<"src_private_limit", 238, HasApertures> { let AltNames = ["private_limit"]; }
  def VCCZ          : Named<"src_vccz", 251> { let AltNames = ["vccz"]; }
  def EXECZ         : Named<"src_execz", 252> { let AltNames = ["execz"]; }
  def SCC           : Named<"src_scc", 253> { let AltNames = ["scc"]; }
}

def POPS_EXITING_WAVE_ID : Named<"src_pops_exiting_wave_id", 239, IsGfx9Plus> {
  let AltNames = ["pops_exiting_wave_id"];
  let Widths = [1, 2];
}

def NamedRegisters : GenericTable {
  let FilterClass = "Named";
  let Fields = ["AsmName", "AltNames", "Encoding", "Widths", "Requires"];
}

//===--- Classes: VReg_32 to VReg_512, SReg_32 to SReg_512 ---===//

class TypesOfWidth<int dwords> {
  list<ValueType> Types = !cond(
    !eq(dwords, 1): [i32, f32, i16, f16, v2i16, v2f16],
    !eq(dwords, 2): [i64, f64, v2i32, v2f32, v4i16, v4f16],
    !eq(dwords, 4): [v4i32, v4f32, i128, v2i64, v2f64, v8i16, v8f16, v16i8],
    true: !foreach(lane, ["i32", "f32"], !cast<ValueType>("v" # dwords # lane)));
}

class Registers<int dwords, dag members>
    : RegisterClass<"GCN", TypesOfWidth<dwords>.Types, 32, members>, Syntax<"register"> {
  let Dwords = dwords;
}

def VReg_32 : Registers<1, (sequence "V%u", 0, 255)> { let Vector = true; }

foreach width = !tail(VectorFile.Widths) in {
  def VRuns#width : Runs<VectorFile, width>;
  def VReg_#!mul(width, 32) : Registers<width, (add !cast<Runs>("VRuns" # width))> { let Vector = true; }
}

foreach width = !tail(ScalarFileGfx10.Widths) in
  def SRuns#width : Runs<ScalarFileGfx10, width>;

let Scalar = true in {
  def SReg_32  : Registers<1, (add (sequence "S%u", 0, 105), VCC_LO, VCC_HI, M0, NULL, EXEC_LO, EXEC_HI)>;
  def SReg_64  : Registers<2, (add SRuns2, VCC, EXEC)>;
  def SReg_128 : Registers<4, (add SRuns4)>;
  def SReg_256 : Registers<8, (add SRuns8)>;
  def SReg_512 : Registers<16, (add SRuns16)>;

  // A bit for each lane: a pair of registers in a wave of 64, and one register in a wave of 32.
  def LaneMask : RegisterClass<"GCN", [i1], 32, (add SReg_64)>, Syntax<"register"> {
    let Size = 64;
    let Dwords = 0;
  }
}

class WaveSize<int dwords, Register condition, Predicate requires> {
  int MaskDwords = dwords;
  // The mask that the short forms of vector instructions imply.
  string Condition = condition.AsmName;
  Predicate Requires = requires;
}

def Wave32 : WaveSize<1, VCC_LO, IsWave32>;
def Wave64 : WaveSize<2, VCC, IsWave64>;

def WaveSizes : GenericTable {
  let FilterClass = "WaveSize";
  let Fields = ["MaskDwords", "Condition", "Requires"];
}

// The class for a width: `VReg<3>.Class` is VReg_96. A class with one field serves as a function.
class VReg<int dwords> { RegisterClass Class = !cast<RegisterClass>("VReg_" # !mul(dwords, 32)); }
class SReg<int dwords> { RegisterClass Class = !cast<RegisterClass>("SReg_" # !mul(dwords, 32)); }
