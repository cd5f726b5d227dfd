// Registers, their parts, and the classes that operands choose them from.

// Names a part of a register: `size` bits, from bit `offset` upward.
class SubRegIndex<int size, int offset = 0> {
  string Namespace = "";
  int Size = size;
  int Offset = offset;
  list<SubRegIndex> ComposedOf = [];
  // The indices that make it up, so that it also finds the tuple of those parts.
  list<SubRegIndex> CoveringSubRegIndices = [];
}

// The part `inner` of the part `outer`. -1 is an unknown size or offset.
class ComposedSubRegIndex<SubRegIndex outer, SubRegIndex inner>
    : SubRegIndex<inner.Size, !if(!or(!eq(outer.Offset, -1), !eq(inner.Offset, -1)), -1,
                                  !add(outer.Offset, inner.Offset))> {
  let ComposedOf = [outer, inner];
}

// A set of alternative names for registers, which an AsmSyntax or an AsmDialect can choose to print.
class RegAltNameIndex {
  string Namespace = "";
}

class Register<string name, list<string> altNames = []> {
  string Namespace = "";
  string AsmName = name;
  list<string> AltNames = altNames;
  // The set that each of those belongs to.
  list<RegAltNameIndex> RegAltNameIndices = [];
  // What goes into an instruction's field.
  bits<16> HWEncoding = 0;
  // The registers that it is made of, and the index of each.
  list<Register> SubRegs = [];
  list<SubRegIndex> SubRegIndices = [];
  bit CoveredBySubRegs = false;
  // Registers that overlap it without being its parts.
  list<Register> Aliases = [];
  list<int> DwarfNumbers = [];
  // It always reads the same value, as a zero register does.
  bit isConstant = false;
}

class RegisterWithSubRegs<string name, list<Register> parts> : Register<name> {
  let SubRegs = parts;
}

// Whatever can stand before `:$name` in an operand list.
class DAGOperand {
  // The hook that turns a field's bits into the operand's value.
  string DecoderMethod = "";
}

// Sizes in bits, where they vary by hardware mode.
class RegInfo<int size, int spillSize, int spillAlignment> {
  int RegSize = size;
  int SpillSize = spillSize;
  int SpillAlignment = spillAlignment;
}

class RegInfoByHwMode<list<HwMode> modes, list<RegInfo> infos> : HwModeSelect<modes, !size(infos)> {
  list<RegInfo> Objects = infos;
}

// Registers that hold values of `types`, in the order in which to allocate them. `members` is a set:
// a register, a class, a RegisterTuples, a list of sets, or one of
//
//   (add A, B, ...)             A, then what is new in B, and so on
//   (sub A, B, ...)             A without the others
//   (and A, B)                  what is in both
//   (sequence "R%u", 0, 7)      R0 to R7; a fourth argument is the stride
//   (shl A, N)  (trunc A, N)    A without its first N; only its first N
//   (rotl A, N)  (rotr A, N)    A rotated by N
//   (decimate A, N)             every Nth of A, from the first
//   (interleave A, B, ...)      one from each in turn
class RegisterClass<string namespace, list<ValueType> types, int alignment, dag members> : DAGOperand {
  string Namespace = namespace;
  list<ValueType> RegTypes = types;
  int Alignment = alignment;
  dag MemberList = members;
  // In bits. 0 takes the size of the first type.
  int Size = 0;
  RegInfoByHwMode RegInfos;
  int CopyCost = 1;
  bit isAllocatable = true;
  bits<8> TSFlags = 0;
}

// The other set operators are defined with the selection nodes of the same names.
def sequence;
def decimate;
def interleave;

// Makes registers out of others, taking one from each set in step. Each is named after its parts and
// is encoded as its first. These are R0_R1, R2_R3 and so on:
//
//   def Pairs : RegisterTuples<[lo, hi], [(decimate GPR, 2), (decimate (shl GPR, 1), 2)]>;
class RegisterTuples<list<SubRegIndex> indices, list<dag> sets, list<string> asmNames = []> {
  list<SubRegIndex> SubRegIndices = indices;
  list<dag> SubRegs = sets;
  list<string> RegAsmNames = asmNames;
}
