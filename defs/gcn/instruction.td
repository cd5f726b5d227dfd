// What all instructions have in common.

// The family of an instruction, which is also its TSFlags.
class UnitKind<int value> {
  bits<4> Value = value;
}

def SALU   : UnitKind<1>;
def VALU   : UnitKind<2>;
def SMEM   : UnitKind<3>;
def DS     : UnitKind<4>;
def MUBUF  : UnitKind<5>;
def MTBUF  : UnitKind<6>;
def MIMG   : UnitKind<7>;
def FLAT   : UnitKind<8>;
def EXPORT : UnitKind<9>;

def Unit : GenericEnum {
  let FilterClass = "UnitKind";
  let ValueField = "Value";
}

// An operation's opcode in each generation, or `none` where it does not exist. The defaults follow
// history: gfx9 kept gfx8's numbers, and gfx10 went back to gfx6's.
//
//   Op<0x0d>                         the same everywhere
//   Op<0x35, 0x3d>                   0x3d on gfx8 and gfx9
//   Op<none, 0x3e, gfx10 = 0xb2>     new in gfx8, and moved in gfx10
defvar none = -1;

class Op<int gfx6, int gfx8 = gfx6, int gfx9 = gfx8, int gfx10 = gfx6> {
  // Indexed by a generation's Index.
  list<int> In = [gfx6, gfx8, gfx9, gfx10];
  list<Generation> Generations = !filter(gen, AllGenerations, !ne(In[gen.Index], none));
  list<Predicate> Predicates = !foreach(gen, !listremove(AllGenerations, Generations), gen.Absent);
}

class FromGfx8<int gfx8, int gfx10 = gfx8> : Op<none, gfx8, gfx8, gfx10>;
class FromGfx9<int gfx9, int gfx10 = gfx9> : Op<none, none, gfx9, gfx10>;
class FromGfx10<int gfx10> : Op<none, none, none, gfx10>;
class UntilGfx9<int gfx6, int gfx8 = gfx6> : Op<gfx6, gfx8, gfx8, none>;
class OnlyGfx6<int gfx6> : UntilGfx9<gfx6, none>;
class OnlyGfx9<int gfx9> : FromGfx9<gfx9, none>;

// `op` plus `step`, wherever it exists; and `op` in some generations only.
class Plus<Op op, int step> : Op<none> {
  let In = !foreach(opcode, op.In, !if(!eq(opcode, none), none, !add(opcode, step)));
}
class Within<Op op, list<Generation> generations> : Op<none> {
  let In = !foreach(gen, AllGenerations,
                    !if(!empty(!filter(each, generations, !eq(each, gen))), none, op.In[gen.Index]));
}

// Each family derives from this, and sets EncodingInfos to an encoding for each of `op.Generations`.
// The mnemonic is the record's name in lower case, unless a `let` says otherwise.
class GcnInstruction<UnitKind unit, Op op> : Instruction {
  string Mnemonic = !tolower(NAME);
  // The text after the mnemonic.
  string Operands = "";
  // What it needs besides a generation that has it.
  list<Predicate> Needs = [];

  let Namespace = "GCN";
  let OutOperandList = (outs);
  let InOperandList = (ins);
  let AsmString = Mnemonic # Operands;
  let Predicates = !listconcat(op.Predicates, Needs);
  let TSFlags{3...0} = unit.Value;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

// The names in an operand list, and the two ways to write them: " $a, $b" and, for modifiers, "$a$b".
// A modifier prints its own space, or nothing at all.
class Listed<dag operands> {
  list<string> Names = !foreach(index, !range(!size(operands)), !getdagname(operands, index));
  string WithCommas = !interleave(!foreach(name, Names, " $" # name), ",");
  string AsModifiers = !interleave(!foreach(name, Names, "$" # name), "");
}

class Contains<list<string> names, string name> {
  bit Yes = !not(!empty(!filter(each, names, !eq(each, name))));
}

// Another mnemonic for an instruction, which replaces its own on some GPUs.
class Spelling<Instruction instruction, Predicate requires, string mnemonic> {
  Instruction Instruction = instruction;
  Predicate Requires = requires;
  string Mnemonic = mnemonic;
}

def Spellings : GenericTable {
  let FilterClass = "Spelling";
  let Fields = ["Instruction", "Requires", "Mnemonic"];
  let PrimaryKey = ["Instruction", "Mnemonic"];
  let PrimaryKeyName = "spelling";
}
