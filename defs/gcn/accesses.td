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
// It returns one dword, however many it takes.
class AtomicAccess<Op op, int dwords = 1> : Access<op, dwords>;

defset list<LoadAccess> Loads = {
  def LOAD_UBYTE   : LoadAccess<Op<0x08, 0x10>>;
  def LOAD_SBYTE   : LoadAccess<Op<0x09, 0x11>>;
  def LOAD_USHORT  : LoadAccess<Op<0x0a, 0x12>>;
  def LOAD_SSHORT  : LoadAccess<Op<0x0b, 0x13>>;
  def LOAD_DWORD   : LoadAccess<Op<0x0c, 0x14>>;
  def LOAD_DWORDX2 : LoadAccess<Op<0x0d, 0x15>, 2>;
  def LOAD_DWORDX3 : LoadAccess<FromGfx8<0x16, 0x0f>, 3>;
  def LOAD_DWORDX4 : LoadAccess<Op<0x0e, 0x17>, 4>;
}

defset list<StoreAccess> Stores = {
  def STORE_BYTE    : StoreAccess<Op<0x18>>;
  def STORE_SHORT   : StoreAccess<Op<0x1a>>;
  def STORE_DWORD   : StoreAccess<Op<0x1c>>;
  def STORE_DWORDX2 : StoreAccess<Op<0x1d>, 2>;
  def STORE_DWORDX3 : StoreAccess<FromGfx8<0x1e, 0x1f>, 3>;
  def STORE_DWORDX4 : StoreAccess<Op<0x1e, 0x1f>, 4>;
}

defset list<AtomicAccess> Atomics = {
  def ATOMIC_SWAP    : AtomicAccess<Op<0x30, 0x40>>;
  def ATOMIC_CMPSWAP : AtomicAccess<Op<0x31, 0x41>, 2>;
  def ATOMIC_ADD     : AtomicAccess<Op<0x32, 0x42>>;
  def ATOMIC_SUB     : AtomicAccess<Op<0x33, 0x43>>;
  def ATOMIC_SMIN    : AtomicAccess<Op<0x35, 0x44>>;
  def ATOMIC_UMIN    : AtomicAccess<Op<0x36, 0x45>>;
  def ATOMIC_SMAX    : AtomicAccess<Op<0x37, 0x46>>;
  def ATOMIC_UMAX    : AtomicAccess<Op<0x38, 0x47>>;
  def ATOMIC_AND     : AtomicAccess<Op<0x39, 0x48>>;
  def ATOMIC_OR      : AtomicAccess<Op<0x3a, 0x49>>;
  def ATOMIC_XOR     : AtomicAccess<Op<0x3b, 0x4a>>;
  def ATOMIC_INC     : AtomicAccess<Op<0x3c, 0x4b>>;
  def ATOMIC_DEC     : AtomicAccess<Op<0x3d, 0x4c>>;
}
