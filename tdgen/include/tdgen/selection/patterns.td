// Patterns, and the parts that they share. tdgen never runs a `code` field: where one is not empty, the selector
// calls the Python hook that has the record's name, so the text is best used to say what that hook must do.

// Replaces the DAG `source` with the instructions in `results`.
class Pattern<dag source, list<dag> results> {
  dag PatternToMatch = source;
  list<dag> ResultInstrs = results;
  list<Predicate> Predicates = [];  // All must hold.
  int AddedComplexity = 0;          // Raises the priority, which otherwise grows with the size of `source`.
  bit GISelShouldIgnore = false;    // Only llvm-tblgen reads this.
}

class Pat<dag source, dag result> : Pattern<source, [result]>;

// Computes an operand of the result from a matched node, as in (ADDI $a, (negate imm:$b)).
class SDNodeXForm<SDNode input, code function> {
  SDNode Opcode = input;
  code XFormFunction = function;
}

def NOOP_SDNodeXForm : SDNodeXForm<imm, [{}]>;

// A hook that takes one value apart into `operands` operands, such as an address into a base and an offset.
// As the root of a pattern it is tried on the nodes in `roots`. A `complexity` of -1 counts 3 for each operand.
class ComplexPattern<ValueType type, int operands, string function, list<SDNode> roots = [],
                     list<SDNodeProperty> properties = [], int complexity = -1> {
  ValueType Ty = type;
  int NumOperands = operands;
  string SelectFunc = function;
  list<SDNode> RootNodes = roots;
  list<SDNodeProperty> Properties = properties;
  int Complexity = complexity;
  bit WantsRoot = false;    // The hook also gets `root=`, the node being selected.
  bit WantsParent = false;  // The hook also gets `parent=`, the node that uses the value.
}

// A named piece of a pattern. A pattern that uses it is repeated for each of the alternatives.
class PatFrags<dag operands, list<dag> alternatives, code predicate = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = alternatives;
  code PredicateCode = predicate;            // A hook on the node.
  code ImmediateCode = [{}];                 // A hook on a constant's value.
  bit PredicateCodeUsesOperands = false;     // The hook on the node also gets the fragment's operands.
  SDNodeXForm OperandTransform = transform;  // Applied where the result names this fragment.
  code GISelPredicateCode = [{}];            // Only llvm-tblgen reads this.

  // The conditions below are checked by the selector itself, with no hook. Unset means that either will do.
  bit HasNoUse = ?;
  bit HasOneUse = ?;

  // Set one of these three to use the fields after them.
  bit IsLoad = ?;
  bit IsStore = ?;
  bit IsAtomic = ?;

  ValueType MemoryVT = ?;        // The type in memory.
  ValueType ScalarMemoryVT = ?;  // The type of its lanes.
  list<int> AddressSpaces = ?;   // Any of these.
  int MinAlignment = ?;          // In bytes.
  bit IsUnindexed = ?;           // The access does not also update its address.

  bit IsNonExtLoad = ?;
  bit IsAnyExtLoad = ?;
  bit IsSignExtLoad = ?;
  bit IsZeroExtLoad = ?;
  bit IsTruncStore = ?;          // False asks for a store that does not truncate.

  bit IsAtomicOrderingMonotonic = ?;
  bit IsAtomicOrderingAcquire = ?;
  bit IsAtomicOrderingRelease = ?;
  bit IsAtomicOrderingAcquireRelease = ?;
  bit IsAtomicOrderingSequentiallyConsistent = ?;
  bit IsAtomicOrderingAcquireOrStronger = ?;  // For these two, false asks for a weaker ordering.
  bit IsAtomicOrderingReleaseOrStronger = ?;
}

class PatFrag<dag operands, dag fragment, code predicate = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrags<operands, [fragment], predicate, transform>;

// A fragment for the result side.
class OutPatFrag<dag operands, dag fragment> : PatFrag<operands, fragment>;

// A fragment without operands.
class PatLeaf<dag fragment, code predicate = [{}], SDNodeXForm transform = NOOP_SDNodeXForm>
    : PatFrag<(ops), fragment, predicate, transform>;

// A constant of one type, whose value passes a test.
class ImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm, SDNode constant = imm>
    : PatFrag<(ops), (type constant), [{}], transform> {
  let ImmediateCode = predicate;
}

class TImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm>
    : ImmLeaf<type, predicate, transform, timm>;

class FPImmLeaf<ValueType type, code predicate, SDNodeXForm transform = NOOP_SDNodeXForm>
    : ImmLeaf<type, predicate, transform, fpimm>;

// A pattern that mentions this is dropped. It is the usual default for a multiclass's operator argument.
def null_frag : SDPatternOperator;

def not  : PatFrag<(ops node:$value), (xor node:$value, -1)>;
def ineg : PatFrag<(ops node:$value), (sub 0, node:$value)>;

// (setlt a, b) is (setcc a, b, SETLT), and so on for each condition code.
foreach condition = !instances<CondCode>() in
  def !tolower(!cast<string>(condition))
      : PatFrag<(ops node:$left, node:$right), (setcc node:$left, node:$right, condition)>;
