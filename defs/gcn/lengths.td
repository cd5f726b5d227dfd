// How long an instruction is, by its family alone. The disassembler passes over one that it does not know by this,
// and so never reads its second half as another.

// Of the rows whose `value` is under `mask` in the first eight bytes, the longest counts. With none it is one dword.
class Length<int mask, int value, int size, Predicate requires> {
  int Mask = mask;
  int Value = value;
  int Size = size;
  Predicate Requires = requires;
}

def Lengths : GenericTable {
  let FilterClass = "Length";
  let Fields = ["Mask", "Value", "Size", "Requires"];
}

// The first dword begins with the `width` bits of `prefix`, and the field `mask` at bit `shift` holds `value`.
class LengthIf<int prefix, int width, int size, Predicate requires = Always, int shift = 0, int mask = 0, int value = 0>
    : Length<!or(!shl(!sub(!shl(1, width), 1), !sub(32, width)), !shl(mask, shift)),
             !or(!shl(prefix, !sub(32, width)), !shl(value, shift)), size, requires>;

multiclass TwoDwords<list<int> prefixes, Predicate requires> {
  foreach prefix = prefixes in
    def : LengthIf<prefix, 6, 8, requires>;
}

defm : TwoDwords<[0b110110, 0b110111, 0b111000, 0b111010, 0b111100], Always>;  // DS, FLAT, MUBUF, MTBUF, MIMG
defm : TwoDwords<[0b110100, 0b111110], IsGfx6>;                                // VOP3, EXP
defm : TwoDwords<[0b110100, 0b110001, 0b110000], IsGfx8OrGfx9>;                // VOP3, EXP, SMEM
defm : TwoDwords<[0b110101, 0b111110, 0b111101, 0b110011], IsGfx10>;           // VOP3, EXP, SMEM, VOP3P

// An image instruction says how many more dwords its addresses take.
foreach more = 1...3 in
  def : LengthIf<0b111100, 6, !add(8, !mul(4, more)), HasNSA, 1, 0b11, more>;

// A source can call for a literal.
defvar literal = Literal32.Encoding;

def : LengthIf<0b101111101, 9, 8, Always, 0, 0xff, literal>;  // SOP1
foreach shift = [0, 8] in {
  def : LengthIf<0b100, 3, 8, Always, shift, 0xff, literal>;  // SOP2, in two parts
  def : LengthIf<0b1010, 4, 8, Always, shift, 0xff, literal>;
  def : LengthIf<0b101111110, 9, 8, Always, shift, 0xff, literal>;  // SOPC
}

foreach prefix = [0b110101, 0b110011] in
  foreach shift = [32, 41, 50] in
    def : LengthIf<prefix, 6, 12, IsGfx10, shift, 0x1ff, literal>;

// The first source of a short vector form can also be the mark of a second dword.
class Marked<int mark, Predicate requires> : LengthIf<0, 1, 8, requires, 0, 0x1ff, mark>;

def : Marked<literal, Always>;
def : Marked<0xf9, HasSDWA>;
def : Marked<0xfa, HasDPP>;
def : Marked<0xe9, HasDPP8>;
def : Marked<0xea, HasDPP8>;
