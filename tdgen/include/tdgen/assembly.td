// How a target's assembly is written. `tdgen asm` and `disasm` read, check, encode, decode and print from these alone.
// This file needs no other, so that it can be included beside LLVM's Target.td as well.
//
// Several fields hold expressions. Those have Python's operators, with `&&`, `||`, `!`, and `ctz(x)` and `clz(x)` to
// count the trailing and leading zeros of 64 bits. In them `$name` is an operand or a variable, a register is its
// HWEncoding, zero_reg is -1, and the def of a feature is 1 if that is on.
// A `Where` is a list of conditions and of equations such as `$size = $last + 1`, between commas.

#ifndef TDGEN_ASSEMBLY_TD
#define TDGEN_ASSEMBLY_TD

// One way to write an operand. Its text has `$value` for the whole, or else the names of its Fields or parts.
// Any other variable is a number, or of the type that `${name:type}` names, and `where` ties it to those.
// A field that neither mentions is 0.
class AsmForm<string text, string where = ""> {
  string Text = text;
  string Where = where;
}

// Some bits of an operand. They are a plain number, or have `names`, or are written as the def called `type` is.
class AsmField<string name, int offset, int width, list<string> names = [], string type = ""> {
  string Name = name;
  int Offset = offset;
  int Width = width;
  list<string> Names = names;
  string Type = type;
}

// Names from the defs of a class, or from the rows of a GenericTable.
class AsmNameTable<string source, string nameField = "Name", string valueField = "Encoding"> {
  string Source = source;
  string NameField = nameField;
  string ValueField = valueField;
  // A field that must be true for a def to count, or with `!` before it false.
  string If = "";
  bit InLowerCase = false;
  // A name is read but never printed if any of these fields is true.
  list<string> Unprinted = [];
  // Fields that list the features that a name needs, or whose text mentions them. "field=Feature" is a bit.
  list<string> Needs = [];
}

// Add this to an Operand or a RegisterOperand to say how it is written and stored:
//
//   def target : Operand<OtherVT>, AsmSyntax { let isSigned = true; let Shift = 1; let isRelative = true; }
class AsmSyntax {
  // A number is its field's bits, shifted left by Shift, times Scale, plus Add. So is a register's HWEncoding.
  int Shift = ?;
  int Scale = ?;
  int Add = ?;
  // Or else the number for each value of the bits.
  list<int> Values = ?;
  // How many of those bits there are, if not as many as the field has.
  int Width = ?;
  // It is a word of so many bits, and may be written with or without a sign: 0xffff for -1.
  int Wrap = ?;
  bit isNonZero = ?;
  int Min = ?;
  int Max = ?;
  // Conditions on `$value`.
  string Where = ?;

  // It is the distance to a label from the instruction's address plus Base. Both are rounded down to a Page.
  bit isRelative = ?;
  int Base = ?;
  int Page = ?;

  // "hex"; "hex or 0"; "from here" (`.+8`); "flags" (Names joined by `|`); "floats" (Names that are read by their
  // value); "float8" (a sign, 3 bits of exponent and 4 of fraction); "byte mask" (a bit for each of 8 bytes);
  // "bit mask" (a rotated run of ones that repeats over Wrap bits);
  // "label" (an address, and no plain number); "constant" (the opposite); or "relocation" (never assembled).
  string Notation = ?;
  // What is printed before the number, if not the dialect's NumberPrefix.
  string Prefix = ?;

  // Names for its values, from 0 upward. "name=7" starts again from 7, "a|b" also reads b, and "" skips a value.
  list<string> Names = ?;
  list<AsmNameTable> NameTables = ?;
  // Besides a name or a register, a number will do. For a register, Names are constants in that number.
  bit AllowsNumbers = ?;

  // The register for each value of the bits, if that is not its HWEncoding. "zero_reg" is none, and "" invalid.
  list<string> Members = ?;
  // How a register is written, with the printed way first: "%$name" or "v$number". `$name0` is its first part's.
  list<string> Spellings = ?;
  // The RegAltNameIndex whose names are printed.
  string AltName = ?;
  // The bits 0 mean no register, which is written in these ways.
  list<string> NoRegister = ?;

  // If an operand with parts has one field for them all, there is one of these for each part.
  list<AsmField> Fields = ?;
  // The first that fits is printed, and all are read.
  list<AsmForm> Forms = ?;
}

// A type for an AsmField or a variable, which no instruction need have.
class AsmType : AsmSyntax {
  bit isSigned = ?;
  // The name of a register class.
  string Registers = ?;
  // Of its parts, only the first is written and stored.
  bit FirstPartOnly = ?;
}

// Declares operands that other files define. A key is the name of an operand, of one of its classes or of its
// ParserMatchClass, and then stands for all its hooks; or it is the name of one hook. `*` is any text in a name.
// Where several rows match, each gives the fields that it sets, and the last wins.
// One that matches nothing is harmless.
class AsmOperands<list<string> keys> : AsmType {
  list<string> Keys = keys;
}

// Says more of some instructions. A key is the name of an instruction, of one of its classes or of a hook, or is
// "Field=value". A row stands for the hooks that it names, or for all if it names the instruction.
class AsmInstructions<list<string> keys> {
  list<string> Keys = keys;
  // Conditions on the operands, and what to say of the first operand in them if one fails.
  // The row passes over an instruction that lacks any of those operands.
  string Where = "";
  string Message = "";
  // Bytes that break the conditions are no instruction either.
  bit Decodes = false;
  // Bits of the word that are set, and that Inst leaves open.
  int Ones = 0;
  // In place of AsmString.
  string Text = ?;
  // Other types for some operands, each as "operand:type".
  list<string> Types = [];
  // It is not assembled from its own text.
  bit Hidden = false;
}

// An alias that calculates, or that stands for several instructions. Each has an expression for every operand that
// is not tied to another. A variable that is `${name:type}`, or is itself an operand, has that type. With one
// instruction and a priority above 0, it is printed too.
//
//   def : AsmMacro<"subi $d, $a, $n", ["ADDI $d, $a, -$n"]>;
class AsmMacro<string text, list<string> instructions, int priority = 0> {
  string Text = text;
  list<string> Instructions = instructions;
  int Priority = priority;
  // Conditions and equations, and what to say if they do not hold.
  string Where = "";
  string Message = "";
  // The names of predicates that must hold.
  list<string> Needs = [];
  bit PrintedOnly = false;
  // It is tried before the instructions and aliases that are written in the same way.
  bit Preferred = false;
  // It is left out, and is no error, if its instructions or types are not there.
  bit IfDefined = false;
}

// Instructions whose first bytes, as many as the shortest has, match have this size. 0 is a size that is not known.
class AsmLength<int mask, int value, int size> {
  int Mask = mask;
  int Value = value;
  int Size = size;
}

// What holds for all of a target's assembly. If there are several, each gives the fields that it sets.
class AsmDialect {
  // What begins a comment: by default `;` and `//`. So do `/*`, and `#` at the start of a line.
  list<string> Comments = ?;
  // What parts two statements on one line.
  string Separator = ?;
  // "little", the default, or "big".
  string ByteOrder = ?;
  // In a little-endian file, an instruction is made of units of so many bytes, with the highest unit first.
  int Unit = ?;
  // The processor to assume if none is given, or else whether one must be.
  string Processor = ?;
  bit NeedsProcessor = ?;
  // The def of a feature that stands for all, in declarations.
  string EveryFeature = ?;
  // How far to go on after bytes that are no instruction. The first that matches counts.
  list<AsmLength> Lengths = ?;
  // The order in which decoder namespaces are tried. "name if condition" may leave one out, and "*" is all others.
  list<string> Namespaces = ?;
  // Which of `{a|b}` is printed and read, and whether the other AsmParserVariants are read too.
  int Variant = ?;
  bit ReadsAllVariants = ?;
  // By default an alias that fits is printed in place of its instruction.
  bit PrintsAliases = ?;

  // It is printed before a number, and may be left out.
  string NumberPrefix = ?;
  // What AsmSyntax has, for the registers that do not say.
  list<string> Spellings = ?;
  string AltName = ?;
  // By default a register can be written as any of its AltNames.
  bit ReadsAltNames = ?;
  // More names, each as "name=REGISTER".
  list<string> RegisterNames = ?;
  // Functions in expressions, with a mark before or after `$x`: "%lo($x) = $x & 0xff" or "$x@h = $x >> 16".
  list<string> Functions = ?;

  // The instruction that pads code.
  string Nop = ?;
  // The bytes in a `.word`: by default 4.
  int WordSize = ?;
  // `.align 4` means 4 bytes, and not 16.
  bit AlignsInBytes = ?;
  // Directives that mean nothing here, each with any first words that it must have.
  list<string> Ignored = ?;
}

#endif
