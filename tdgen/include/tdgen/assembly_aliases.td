// Other ways to write instructions.

// `text` stands for an instruction, with a variable, a number or a register for each operand that is not tied:
//
//   def : InstAlias<"mov $d, $a", (ADDI GPR:$d, GPR:$a, 0)>;
//
// Of those that fit an instruction, the one of highest `priority` is printed in its place. With 0 it is only read.
class InstAlias<string text, dag instruction, int priority = 1, string variant = ""> {
  string AsmString = text;
  dag ResultInst = instruction;
  int EmitPriority = priority;
  list<Predicate> Predicates = [];
  string AsmVariantName = variant;
}

// Reads the mnemonic `from` as `to`.
class MnemonicAlias<string from, string to, string variant = ""> {
  string FromMnemonic = from;
  string ToMnemonic = to;
  list<Predicate> Predicates = [];
  string AsmVariantName = variant;
}

// Wherever its operands fit, `short` is assembled in place of `long`, and is printed as `long`.
class CompressPat<dag long, dag short, list<Predicate> predicates = []> {
  dag Input = long;
  dag Output = short;
  list<Predicate> Predicates = predicates;
  // It is printed as itself.
  bit isCompressOnly = false;
}

// Names one of the choices in the `{a|b}` of assembly strings, which count from 0.
class AsmParserVariant {
  int Variant = 0;
  string Name = "";
}
