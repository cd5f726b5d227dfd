// The offset of ds_swizzle_b32 says which lane each lane reads. It is written as a number or as a macro,
// such as `offset:swizzle(SWAP,16)`.

def Swizzle : Modifier<i32, "swizzle", "offset">;

// An offset is in the mode if its bits under `mask` are `base`. Each argument is a field of it.
class SwizzleMode<int base, int mask, list<int> shifts, list<int> widths, Predicate requires = Always> {
  string Name = NAME;
  int Base = base;
  int Mask = mask;
  list<int> Shifts = shifts;
  list<int> Widths = widths;
  Predicate Requires = requires;
  // If not 0, the one argument is a string of so many SwizzleLetters.
  int Letters = 0;
}

def QUAD_PERM    : SwizzleMode<0x8000, 0xff00, [0, 2, 4, 6], [2, 2, 2, 2]>;
def ROTATE       : SwizzleMode<0xc000, 0xe000, [10, 5], [1, 5], IsGfx9Plus>;
def FFT          : SwizzleMode<0xe000, 0xe000, [0], [5], IsGfx9Plus>;
def BITMASK_PERM : SwizzleMode<0x0000, 0x8000, [], []> { let Letters = 5; }

def SwizzleModes : GenericTable {
  let FilterClass = "SwizzleMode";
  let Fields = ["Name", "Base", "Mask", "Shifts", "Widths", "Letters", "Requires"];
}

// In BITMASK_PERM, a lane reads lane ((its own number & keep) | force) ^ invert.
class LaneMasks<int keep, int force, int invert> {
  int Value = !or(keep, !shl(force, 5), !shl(invert, 10));
}

// A letter says what becomes of one bit of the number: it is 0, 1, preserved or inverted. Eight
// settings give these four outcomes, and the plainest setting is the one that a letter assembles to.
class SwizzleLetter<string letter, int keep, int force, int invert, bit plainest = false>
    : LaneMasks<keep, force, invert> {
  string Letter = letter;
  bit Plainest = plainest;
}

def LaneBitZero     : SwizzleLetter<"0", 0, 0, 0, true>;
def LaneBitOne      : SwizzleLetter<"1", 0, 1, 0, true>;
def LaneBitKept     : SwizzleLetter<"p", 1, 0, 0, true>;
def LaneBitInverted : SwizzleLetter<"i", 1, 0, 1, true>;
def LaneBitZero2    : SwizzleLetter<"0", 0, 1, 1>;
def LaneBitZero3    : SwizzleLetter<"0", 1, 1, 1>;
def LaneBitOne2     : SwizzleLetter<"1", 0, 0, 1>;
def LaneBitOne3     : SwizzleLetter<"1", 1, 1, 0>;

def SwizzleLetters : GenericTable {
  let FilterClass = "SwizzleLetter";
  let Fields = ["Letter", "Value", "Plainest"];
}

// Common masks have names of their own. There are few enough to list them all.
class SwizzleShorthand<string name, list<int> arguments, int keep, int force, int invert>
    : LaneMasks<keep, force, invert> {
  string Name = name;
  list<int> Arguments = arguments;
}

foreach size = [2, 4, 8, 16, 32] in {
  // SWAP,1 and REVERSE,2 are the same mask. The later row is the one that prints.
  def Swizzle_Reverse#size : SwizzleShorthand<"REVERSE", [size], 31, 0, !sub(size, 1)>;
  def Swizzle_Swap#size    : SwizzleShorthand<"SWAP", [!div(size, 2)], 31, 0, !div(size, 2)>;
  foreach lane = !range(size) in
    def Swizzle_Broadcast#size#_#lane : SwizzleShorthand<"BROADCAST", [size, lane], !sub(32, size), lane, 0>;
}

def SwizzleShorthands : GenericTable {
  let FilterClass = "SwizzleShorthand";
  let Fields = ["Name", "Arguments", "Value"];
}
