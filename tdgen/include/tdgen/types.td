// The types that a value can have in a register or in a pattern.

#ifndef TDGEN_TYPES_TD
#define TDGEN_TYPES_TD

class ValueType<int size, string llvm_name = NAME> {
  string Namespace = "MVT";
  string LLVMName = llvm_name;
  int Size = size;            // In bits; 0 for a type that has no size of its own.
  int nElem = 1;              // A vector's lanes.
  ValueType ElementType = ?;  // A vector's lane type.
  bit isInteger = false;      // Also true of a vector of integers.
  bit isFP = false;           // Likewise.
  bit isVector = false;
  bit isScalable = false;     // The lanes are a multiple of nElem, known only at run time.
  bit isOverloaded = false;   // It stands for any of several types.
}

class VTInt<int size> : ValueType<size> { let isInteger = true; }
class VTFP<int size> : ValueType<size> { let isFP = true; }
class VTAny : ValueType<0> { let isOverloaded = true; }

class VTVec<int lanes, ValueType element> : ValueType<!mul(lanes, element.Size)> {
  let nElem = lanes;
  let ElementType = element;
  let isInteger = element.isInteger;
  let isFP = element.isFP;
  let isVector = true;
}

foreach size = [1, 8, 16, 32, 64, 128] in
  def i#size : VTInt<size>;

foreach size = [16, 32, 64] in
  def f#size : VTFP<size>;

// v2i16, v4f32 and so on.
foreach lanes = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16] in
  foreach element = [i16, f16, i32, f32] in
    def v#lanes#element : VTVec<lanes, element>;

def v1i32 : VTVec<1, i32>;
def v1f32 : VTVec<1, f32>;
def v4i8  : VTVec<4, i8>;
def v8i8  : VTVec<8, i8>;
def v16i8 : VTVec<16, i8>;
def v2i64 : VTVec<2, i64>;
def v2f64 : VTVec<2, f64>;

def OtherVT : ValueType<0, "Other">;    // Not data: a block, a condition code or a type.
def untyped : ValueType<8, "Untyped">;  // Register contents that only instructions understand.
def isVoid  : ValueType<0>;

// An integer as wide as an address. It gives way to any one integer type that a pattern asks for.
def iPTR : ValueType<0>;

// For the signatures of overloaded intrinsics: any integer, floating-point, vector or pointer type, or any at all.
def iAny : VTAny;
def fAny : VTAny;
def vAny : VTAny;
def pAny : VTAny;
def Any  : VTAny;

#endif
