// Type profiles: how many results and operands a node has, and how their types relate.

// A constraint counts a node's results first and its operands after them. In (add a, b), 0 is the sum and 2 is b.
class SDTypeConstraint<int position> { int OperandNum = position; }

// Constraints on one position.
class SDTCisVT<int position, ValueType type> : SDTypeConstraint<position> { ValueType VT = type; }
class SDTCisPtrTy<int position> : SDTypeConstraint<position>;
class SDTCisInt<int position> : SDTypeConstraint<position>;  // An integer, or a vector of them.
class SDTCisFP<int position> : SDTypeConstraint<position>;   // Floating point, or a vector of it.
class SDTCisVec<int position> : SDTypeConstraint<position>;

// A vector whose lanes have this type.
class SDTCVecEltisVT<int position, ValueType type> : SDTypeConstraint<position> { ValueType VT = type; }

// The two positions agree in type, in lanes (or are both scalars), or in total bits.
class SDTCisSameAs<int position, int other> : SDTypeConstraint<position> { int OtherOperandNum = other; }
class SDTCisSameNumEltsAs<int position, int other> : SDTypeConstraint<position> { int OtherOperandNum = other; }
class SDTCisSameSizeAs<int position, int other> : SDTypeConstraint<position> { int OtherOperandNum = other; }

// The value at `position` has narrower lanes than the one at `wider`.
class SDTCisOpSmallerThanOp<int position, int wider> : SDTypeConstraint<position> { int BigOperandNum = wider; }

// The operand at `position` is the name of a type, as in (sext_inreg x, i8), and that type is the narrower one.
class SDTCisVTSmallerThanOp<int position, int wider> : SDTypeConstraint<position> { int OtherOperandNum = wider; }

// The value at `position` is one lane of the vector, or a shorter vector of the same lanes.
class SDTCisEltOfVec<int position, int vector> : SDTypeConstraint<position> { int OtherOpNum = vector; }
class SDTCisSubVecOfVec<int position, int vector> : SDTypeConstraint<position> { int OtherOpNum = vector; }

// `operands` is -1 for a node that takes any number.
class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
}

// Leaves.
def SDTNone    : SDTypeProfile<0, 0, []>;
def SDTUNDEF   : SDTypeProfile<1, 0, []>;
def SDTIntLeaf : SDTypeProfile<1, 0, [SDTCisInt<0>]>;
def SDTFPLeaf  : SDTypeProfile<1, 0, [SDTCisFP<0>]>;
def SDTPtrLeaf : SDTypeProfile<1, 0, [SDTCisPtrTy<0>]>;
def SDTOther   : SDTypeProfile<1, 0, [SDTCisVT<0, OtherVT>]>;

// Arithmetic, where operands have the result's type. A shift's count may have another.
def SDTIntUnaryOp : SDTypeProfile<1, 1, [SDTCisInt<0>, SDTCisSameAs<0, 1>]>;
def SDTIntBinOp   : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>;
def SDTIntShiftOp : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisInt<2>]>;
def SDTFPUnaryOp  : SDTypeProfile<1, 1, [SDTCisFP<0>, SDTCisSameAs<0, 1>]>;
def SDTFPBinOp    : SDTypeProfile<1, 2, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>]>;
def SDTFPTernaryOp
    : SDTypeProfile<1, 3, [SDTCisFP<0>, SDTCisSameAs<0, 1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;

// Conversions, which work lane by lane.
class SDTConversion<list<SDTypeConstraint> constraints>
    : SDTypeProfile<1, 1, constraints # [SDTCisSameNumEltsAs<0, 1>]>;

def SDTIntExtendOp : SDTConversion<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<1, 0>]>;
def SDTIntTruncOp  : SDTConversion<[SDTCisInt<0>, SDTCisInt<1>, SDTCisOpSmallerThanOp<0, 1>]>;
def SDTFPExtendOp  : SDTConversion<[SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<1, 0>]>;
def SDTFPRoundOp   : SDTConversion<[SDTCisFP<0>, SDTCisFP<1>, SDTCisOpSmallerThanOp<0, 1>]>;
def SDTIntToFPOp   : SDTConversion<[SDTCisFP<0>, SDTCisInt<1>]>;
def SDTFPToIntOp   : SDTConversion<[SDTCisInt<0>, SDTCisFP<1>]>;
def SDTUnaryOp     : SDTypeProfile<1, 1, []>;
def SDTExtInreg    : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisSameAs<0, 1>, SDTCisVT<2, OtherVT>,
                                          SDTCisVTSmallerThanOp<2, 1>]>;

// Comparison and control.
def SDTSetCC  : SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisSameAs<1, 2>, SDTCisVT<3, OtherVT>]>;
def SDTSelect : SDTypeProfile<1, 3, [SDTCisInt<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;
def SDTBr     : SDTypeProfile<0, 1, [SDTCisVT<0, OtherVT>]>;
def SDTBrcond : SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisVT<1, OtherVT>]>;

// Vectors.
def SDTVecExtract : SDTypeProfile<1, 2, [SDTCisEltOfVec<0, 1>, SDTCisPtrTy<2>]>;
def SDTVecInsert  : SDTypeProfile<1, 3, [SDTCisSameAs<0, 1>, SDTCisEltOfVec<2, 1>, SDTCisPtrTy<3>]>;

// Memory. A store takes (value, address), but an atomic operation (address, value).
def SDTLoad        : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def SDTStore       : SDTypeProfile<0, 2, [SDTCisPtrTy<1>]>;
def SDTAtomicLoad  : SDTypeProfile<1, 1, [SDTCisPtrTy<1>]>;
def SDTAtomicStore : SDTypeProfile<0, 2, [SDTCisInt<0>, SDTCisPtrTy<1>]>;
def SDTAtomic2     : SDTypeProfile<1, 2, [SDTCisInt<0>, SDTCisPtrTy<1>, SDTCisSameAs<0, 2>]>;
def SDTFPAtomic2   : SDTypeProfile<1, 2, [SDTCisFP<0>, SDTCisPtrTy<1>, SDTCisSameAs<0, 2>]>;
def SDTAtomic3     : SDTypeProfile<1, 3, [SDTCisInt<0>, SDTCisPtrTy<1>, SDTCisSameAs<0, 2>, SDTCisSameAs<0, 3>]>;
