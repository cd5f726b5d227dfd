// The words that the patterns are written in. Where a class stands for a Python hook, the table after it is how
// the compiler makes that hook for every def of the class.

// A pattern that holds wherever the instruction at the top of its result exists.
class Select<dag source, dag result> : Pat<source, result> {
  let Predicates = !getdagop<Instruction>(result).Predicates;
}

// `Opcode<"DS_" # name>.Def` is an instruction, and `Run<3>.Type` is v3i32.
class Opcode<string name> { Instruction Def = !cast<Instruction>(name); }
class Run<int dwords> { ValueType Type = !cast<ValueType>(!if(!eq(dwords, 1), "", "v" # dwords) # "i32"); }

//===--- Values that all lanes share ---===//

// A fragment that matches only if the scalar unit can compute its node: all lanes share its operands, and that unit
// has them.
class Uniform<dag operands, SDPatternOperator base>
    : PatFrag<operands, !setdagop(operands, base), [{ Whether the scalar unit can compute it. }]> {
  string Name = NAME;
}

def UniformFragments : GenericTable {
  let FilterClass = "Uniform";
  let Fields = ["Name"];
}

// The opposite, for a large pattern that would otherwise win work from the scalar unit.
class Divergent<dag operands, SDPatternOperator base>
    : PatFrag<operands, !setdagop(operands, base), [{ Whether the vector unit must compute it. }]> {
  string Name = NAME;
}

def DivergentFragments : GenericTable {
  let FilterClass = "Divergent";
  let Fields = ["Name"];
}

// An instruction that a pass replaces.
class Pseudo<dag outputs, dag inputs, UnitKind unit = SALU> : Instruction {
  let Namespace = "GCN";
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let TSFlags{3...0} = unit.Value;
  let isPseudo = true;
  let mayLoad = false;
  let mayStore = false;
  let hasSideEffects = false;
}

//===--- Addresses ---===//

// Takes an address apart for the `offset` field of `model` and the instructions like it.
class Address<ValueType type, int operands, string method, Instruction model, int complexity = 1>
    : ComplexPattern<type, operands, method, [], [], complexity> {
  string Name = NAME;
  string Method = method;
  Instruction Model = model;
}

def AddressPatterns : GenericTable {
  let FilterClass = "Address";
  let Fields = ["Name", "Method", "Model"];
}

// (base, offset). It always matches: a constant that does not fit the field stays in the base.
class BasePlusOffset<ValueType type, Instruction model> : Address<type, 2, "fold", model>;
// (base, soffset, offset). What all lanes add to the base, and the field has no room for, goes in a scalar register.
class BasePlusOffsets<Instruction model> : Address<i64, 3, "fold_twice", model>;
// The same, for an address that all lanes share.
class UniformPlusOffsets<Instruction model> : Address<i64, 3, "fold_uniform", model, complexity = 2>;
// (base, soffset), only if there is something for that register.
class BasePlusRegister<Instruction model> : Address<i64, 2, "scalar", model, complexity = 2>;
// (scalar base, vector offset, offset), only if all lanes share the base.
class ScalarPlusOffsets<Instruction model> : Address<i64, 3, "scalar_base", model, complexity = 2>;
// (base, offset). A constant that does not fit leaves its low bits in the field, so that neighbours share a base.
class BasePlusLowBits<Instruction model> : Address<i32, 2, "split", model>;
// (offset), for a constant that fits.
class OffsetAlone<Instruction model> : Address<i32, 1, "constant", model, complexity = 2>;

// The compiler lays out pointers by these.
class AddressSpace<int number, int width> {
  int Number = number;
  int PointerBits = width;
  bit IsConstant = false;
  // The room for global variables, in the one space where the compiler places them.
  int VariableBytes = 0;
}

// An address here may lie in any of the others.
class Anywhere;
// We have none of this.
class Scratch;
// An address here is the low half of one in `space`.
class ShortPointer<AddressSpace space> { int Within = space.Number; }
// What a kernel's metadata calls an argument that points here.
class PointerArgument<string kind, string space> {
  string Kind = kind;
  string Space = space;
}

def FlatSpace     : AddressSpace<0, 64>, PointerArgument<"global_buffer", "generic">, Anywhere;
def GlobalSpace   : AddressSpace<1, 64>, PointerArgument<"global_buffer", "global">;
def LocalSpace    : AddressSpace<3, 32>, PointerArgument<"dynamic_shared_pointer", "local"> {
  let VariableBytes = 65536;
}
def ConstantSpace : AddressSpace<4, 64>, PointerArgument<"global_buffer", "constant"> { let IsConstant = true; }
def PrivateSpace  : AddressSpace<5, 32>, Scratch;
def ShortSpace    : AddressSpace<6, 32>, ShortPointer<ConstantSpace>;
def ResourceSpace : AddressSpace<8, 128>;

def FlatSpaces       : GenericTable { let FilterClass = "Anywhere"; let Fields = ["Number"]; }
def ScratchSpaces    : GenericTable { let FilterClass = "Scratch"; let Fields = ["Number"]; }
def ShortPointers    : GenericTable { let FilterClass = "ShortPointer"; let Fields = ["Number", "Within"]; }
def PointerArguments : GenericTable { let FilterClass = "PointerArgument"; let Fields = ["Number", "Kind", "Space"]; }

def AddressSpaces : GenericTable {
  let FilterClass = "AddressSpace";
  let Fields = ["Number", "PointerBits", "IsConstant", "VariableBytes"];
}

//===--- Accesses ---===//

// A load, a store or an atomic, narrowed to some address spaces and a least alignment. The compiler splits an access
// until a pattern takes each piece, so the patterns alone decide which widths exist.
class LoadFrom<list<AddressSpace> spaces, SDPatternOperator base, int alignment> : LoadFrag<base> {
  let AddressSpaces = !foreach(space, spaces, space.Number);
  let MinAlignment = alignment;
}

class StoreTo<AddressSpace space, SDPatternOperator base, int alignment> : StoreFrag<base> {
  let AddressSpaces = [space.Number];
  let MinAlignment = alignment;
}

class AtomicOn<AddressSpace space, SDNode base, bit unused = false, dag operands = (ops node:$address, node:$value)>
    : PatFrag<operands, !setdagop(operands, base)> {
  let IsAtomic = true;
  let AddressSpaces = [space.Number];
  let HasNoUse = !if(unused, true, ?);
}

defvar CompareAndSwap = (ops node:$address, node:$expected, node:$value);

// A load whose upper bits do not matter may as well clear them.
foreach type = [i8, i16] in
  def unsigned_load_#type : PatFrags<(ops node:$address), [(!cast<PatFrag>("zextload" # type) node:$address),
                                                           (!cast<PatFrag>("extload" # type) node:$address)]>;

def low_half : BitsOf<0, 16>;

// The bits of an intrinsic's cache policy.
def glc_of : BitsOf<0, 1>;
def slc_of : BitsOf<1, 1>;
def dlc_of : BitsOf<2, 1>;

defvar PolicyBits = (ins (glc_of $policy), (slc_of $policy), (dlc_of $policy));
