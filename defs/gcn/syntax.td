// How an operand is written. The assembler, the disassembler and the compiler's printer all read this.

// Every operand type inherits this class. `notation` names the parser and printer that handle it, in
// tdgen/backend/assembler/notations.py, and the other fields are their settings.
class Syntax<string notation, string keyword = ""> {
  string Name = NAME;
  string Notation = notation;
  // An operand with a keyword is a modifier: it follows the others, and may be left out.
  string Keyword = keyword;
  int Default = 0;
  // A modifier that is always written, even with its default value.
  bit Required = false;
  bit Signed = false;

  // For registers and sources: the width, where 0 is a bit for each lane, and what may stand there.
  int Dwords = 1;
  bit Vector = false;
  bit Scalar = false;
  bit Inline = false;
  bit Literal = false;
  // Named registers of its class that cannot stand there.
  list<string> Barred = [];
  // The size of a constant. One that is floating point and wider than a literal keeps its high half.
  int ConstantBits = 32;
  bit Float = false;
}

def OperandSyntax : GenericTable {
  let FilterClass = "Syntax";
  let Fields = ["Name", "Notation", "Keyword", "Default", "Required", "Signed", "Dwords", "Vector", "Scalar",
                "Inline", "Literal", "Barred", "ConstantBits", "Float"];
  let PrimaryKey = ["Name"];
  let PrimaryKeyName = "operand_syntax";
}

// A number that is part of the instruction.
class Immediate<ValueType type, string notation> : Operand<type>, Syntax<notation> {
  let PrintMethod = notation;
}

// An operand such as `glc` or `offset:16`. Patterns may leave it out too.
class Modifier<ValueType type, string notation, string keyword, int default = 0>
    : OperandWithDefaultOps<type, (ops (type default))>, Syntax<notation, keyword> {
  let PrintMethod = notation;
  let Default = default;
  let isSigned = Signed;
}
