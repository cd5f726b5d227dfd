// Intrinsics: operators that the IR spells as calls.

// The type of a result or an argument.
class LLVMType<ValueType type> {
  ValueType VT = type;
  int isAny = type.isOverloaded;
}

// A type that each call chooses. A pattern must settle it, as in (v4f32 (int_image_load ...)).
class LLVMAnyType<ValueType type> : LLVMType<type>;

// The same as the signature's overloaded type of this number, counting from 0 and results first.
class LLVMMatchType<int number> : LLVMType<OtherVT> { int Number = number; }

class LLVMQualPointerType<int address_space> : LLVMType<iPTR> { int AddressSpace = address_space; }

// llvm_i32_ty, llvm_v4f32_ty and so on.
foreach type = !filter(type, !instances<ValueType>(), !or(type.isInteger, type.isVector)) in
  def llvm_#type#_ty : LLVMType<type>;

def llvm_half_ty      : LLVMType<f16>;
def llvm_float_ty     : LLVMType<f32>;
def llvm_double_ty    : LLVMType<f64>;
def llvm_ptr_ty       : LLVMQualPointerType<0>;
def llvm_any_ty       : LLVMAnyType<Any>;
def llvm_anyint_ty    : LLVMAnyType<iAny>;
def llvm_anyfloat_ty  : LLVMAnyType<fAny>;
def llvm_anyvector_ty : LLVMAnyType<vAny>;
def llvm_anyptr_ty    : LLVMAnyType<pAny>;

// With no property, an intrinsic may read and write any memory.
class IntrinsicProperty { bit IsDefault = false; }
def IntrNoMem          : IntrinsicProperty;
def IntrReadMem        : IntrinsicProperty;  // It only reads.
def IntrWriteMem       : IntrinsicProperty;  // It only writes.
def IntrArgMemOnly     : IntrinsicProperty;  // It touches only what its arguments point to.
def IntrHasSideEffects : IntrinsicProperty;
def Commutative        : IntrinsicProperty;  // In its first two arguments.

// ImmArg<ArgIndex<0>>: the first argument is always a constant, which patterns match as `timm`.
class ArgIndex<int index> { int Value = !add(index, 1); }
class ImmArg<ArgIndex index> : IntrinsicProperty { int ArgNo = index.Value; }

// A signature with each LLVMMatchType replaced by the type that it refers to.
class TypeInfoGen<list<LLVMType> signature> {
  defvar overloaded = !filter(type, signature, type.isAny);
  list<LLVMType> Types = !foreach(type, signature,
                                  !if(!isa<LLVMMatchType>(type), overloaded[!cast<LLVMMatchType>(type).Number], type));
  bit isOverloaded = !not(!empty(overloaded));
}

// `def int_gpu_rcp` is "llvm.gpu.rcp" in the IR, unless `name` says otherwise.
class Intrinsic<list<LLVMType> results, list<LLVMType> arguments = [], list<IntrinsicProperty> properties = [],
                string name = "", list<SDNodeProperty> node_properties = []> : SDPatternOperator {
  string LLVMName = name;
  string TargetPrefix = "";
  list<LLVMType> RetTypes = results;
  list<LLVMType> ParamTypes = arguments;
  list<IntrinsicProperty> IntrProperties = properties;
  let Properties = node_properties;
  TypeInfoGen TypeInfo = TypeInfoGen<results # arguments>;
  bit DisableDefaultAttributes = true;  // Only llvm-tblgen reads this.
}

// The nodes that llvm-tblgen turns intrinsics into. tdgen keeps the intrinsic itself as the operator.
def intrinsic_wo_chain : SDNode<"ISD::INTRINSIC_WO_CHAIN", SDTypeProfile<1, -1, [SDTCisPtrTy<1>]>>;
def intrinsic_w_chain  : SDNode<"ISD::INTRINSIC_W_CHAIN", SDTypeProfile<1, -1, [SDTCisPtrTy<1>]>, [SDNPHasChain]>;
def intrinsic_void     : SDNode<"ISD::INTRINSIC_VOID", SDTypeProfile<0, -1, [SDTCisPtrTy<0>]>, [SDNPHasChain]>;
