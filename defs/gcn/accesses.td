// The loads, stores and atomics that FLAT, GLOBAL and MUBUF share, down to their opcodes. Each of those
// families loops over these records, so that a new one here appears in all three.

class Access<Op op, int dwords> {
  // The end of the instructions' names.
  string Suffix = NAME;
  Op Opcode = op;
  int Dwords = dwords;
}

class LoadAccess<Op op, int dwords = 1> : Access<op, dwords>;
class StoreAccess<Op op, int dwords = 1> : Access<op, dwords>;
// It takes `values` of the width that it returns.
class AtomicAccess<Op op, int values = 1, int width = 1> : Access<op, !mul(values, width)> {
  int ResultDwords = width;
}

// NAME, and NAME_X2 on 64 bits.
multiclass AtomicWidths<Op op, int values = 1> {
  def ""  : AtomicAccess<op, values>;
  def _X2 : AtomicAccess<Plus<op, 0x20>, values, 2>;
}

defset list<LoadAccess> Loads = {
  def LOAD_UBYTE   : LoadAccess<Op<0x08, 0x10>>;
  def LOAD_SBYTE   : LoadAccess<Op<0x09, 0x11>>;
  def LOAD_USHORT  : LoadAccess<Op<0x0a, 0x12>>;
  def LOAD_SSHORT  : LoadAccess<Op<0x0b, 0x13>>;
  def LOAD_DWORD   : LoadAccess<Op<0x0c, 0x14>>;
  def LOAD_DWORDX2 : LoadAccess<Op<0x0d, 0x15>, 2>;
  def LOAD_DWORDX3 : LoadAccess<FromGfx8<0x16, 0x0f>, 3>;
  def LOAD_DWORDX4 : LoadAccess<Op<0x0e, 0x17>, 4>;

  // Into one half of a register, leaving the other as it was.
  def LOAD_UBYTE_D16    : LoadAccess<FromGfx9<0x20>>;
  def LOAD_UBYTE_D16_HI : LoadAccess<FromGfx9<0x21>>;
  def LOAD_SBYTE_D16    : LoadAccess<FromGfx9<0x22>>;
  def LOAD_SBYTE_D16_HI : LoadAccess<FromGfx9<0x23>>;
  def LOAD_SHORT_D16    : LoadAccess<FromGfx9<0x24>>;
  def LOAD_SHORT_D16_HI : LoadAccess<FromGfx9<0x25>>;
}

defset list<StoreAccess> Stores = {
  def STORE_BYTE    : StoreAccess<Op<0x18>>;
  def STORE_SHORT   : StoreAccess<Op<0x1a>>;
  def STORE_DWORD   : StoreAccess<Op<0x1c>>;
  def STORE_DWORDX2 : StoreAccess<Op<0x1d>, 2>;
  def STORE_DWORDX3 : StoreAccess<FromGfx8<0x1e, 0x1f>, 3>;
  def STORE_DWORDX4 : StoreAccess<Op<0x1e, 0x1f>, 4>;

  def STORE_BYTE_D16_HI  : StoreAccess<FromGfx9<0x19>>;
  def STORE_SHORT_D16_HI : StoreAccess<FromGfx9<0x1b>>;
}

defset list<AtomicAccess> IntegerAtomics = {
  defm ATOMIC_SWAP    : AtomicWidths<Op<0x30, 0x40>>;
  defm ATOMIC_CMPSWAP : AtomicWidths<Op<0x31, 0x41>, 2>;
  defm ATOMIC_ADD     : AtomicWidths<Op<0x32, 0x42>>;
  defm ATOMIC_SUB     : AtomicWidths<Op<0x33, 0x43>>;
  defm ATOMIC_SMIN    : AtomicWidths<Op<0x35, 0x44>>;
  defm ATOMIC_UMIN    : AtomicWidths<Op<0x36, 0x45>>;
  defm ATOMIC_SMAX    : AtomicWidths<Op<0x37, 0x46>>;
  defm ATOMIC_UMAX    : AtomicWidths<Op<0x38, 0x47>>;
  defm ATOMIC_AND     : AtomicWidths<Op<0x39, 0x48>>;
  defm ATOMIC_OR      : AtomicWidths<Op<0x3a, 0x49>>;
  defm ATOMIC_XOR     : AtomicWidths<Op<0x3b, 0x4a>>;
  defm ATOMIC_INC     : AtomicWidths<Op<0x3c, 0x4b>>;
  defm ATOMIC_DEC     : AtomicWidths<Op<0x3d, 0x4c>>;
}

defset list<AtomicAccess> FloatAtomics = {
  defm ATOMIC_FCMPSWAP : AtomicWidths<Op<0x3e, none>, 2>;
  defm ATOMIC_FMIN     : AtomicWidths<Op<0x3f, none>>;
  defm ATOMIC_FMAX     : AtomicWidths<Op<0x40, none>>;
}

defvar AllAtomics = IntegerAtomics # FloatAtomics;
// Those on 32-bit integers.
defvar Atomics = !filter(atomic, IntegerAtomics, !eq(atomic.ResultDwords, 1));

// Subtracts, but stops at 0.
def ATOMIC_CSUB : AtomicAccess<FromGfx10<0x34>>;

// With `lds`, these put what they load in local memory, at m0.
defvar LoadsToLocal = [LOAD_UBYTE, LOAD_SBYTE, LOAD_USHORT, LOAD_SSHORT, LOAD_DWORD];
