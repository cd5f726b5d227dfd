// How an operand is written. The assembler, the disassembler and the compiler's printer all read this.

// Every operand type inherits this class. `notation` names the parser and printer that handle it, in
// tdgen/backend/assembler/notations/, and the other fields are their settings.
class Syntax<string notation, string keyword = ""> {
  string Name = NAME;
  string Notation = notation;
  // An operand with a keyword is a modifier: it follows the others, and may be left out.
  string Keyword = keyword;
  int Default = 0;
  // A modifier that is always written, even with its default value.
  bit Required = false;
  // One that is always printed, but need not be written.
  bit Shown = false;
  bit Signed = false;
  // For an offset that has a sign only where the encoding has room for this bit.
  int SignBit = 0;
  // The greatest value, where the field has room for more.
  int Most = 0;
  // For the notation "choice": the group of Choices that it takes.
  string Group = "";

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
  // The size of a floating-point number that is written there, if it differs.
  int FloatBits = 0;
}

def OperandSyntax : GenericTable {
  let FilterClass = "Syntax";
  let Fields = ["Name", "Notation", "Keyword", "Default", "Required", "Shown", "Signed", "SignBit", "Most", "Group",
                "Dwords", "Vector", "Scalar", "Inline", "Literal", "Barred", "ConstantBits", "Float", "FloatBits"];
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

// An operand with no word of its own. The assembly string has it straight after another, whose text it changes:
// `$src0$mods0` can be `-|v1|`.
class Qualifier<string notation, int default = 0> : Modifier<i32, notation, "", default>;

// A word that stands for a value. Of the words for one value, the last by name prints. A modifier's word begins
// with the operand's keyword, unless the choice has one of its own.
class Choice<string group, string text, int value, string keyword = "", Predicate requires = Always> {
  string Group = group;
  string Keyword = keyword;
  string Text = text;
  int Value = value;
  Predicate Requires = requires;
}

def Choices : GenericTable {
  let FilterClass = "Choice";
  let Fields = ["Group", "Keyword", "Text", "Value", "Requires"];
}

// Words for consecutive values.
multiclass ChoicesFrom<string group, int first, list<string> texts, string keyword = "", Predicate requires = Always> {
  foreach index = !range(texts) in
    def _#texts[index] : Choice<group, texts[index], !add(first, index), keyword, requires>;
}

// `Numbering<"pos", 0, 2>.Texts` is ["pos0", "pos1", "pos2"].
class Numbering<string prefix, int first, int last> {
  list<string> Texts = !foreach(number, !range(first, !add(last, 1)), prefix # number);
}
