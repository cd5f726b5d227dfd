// Loads, stores and atomic operations: the nodes, and fragments for their usual forms.
// To narrow one further, wrap it: def load_local : LoadFrag<load> { let AddressSpaces = [3]; }

def ld : SDNode<"ISD::LOAD", SDTLoad, [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
def st : SDNode<"ISD::STORE", SDTStore, [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;

class LoadFrag<SDPatternOperator base> : PatFrag<(ops node:$address), (base node:$address)> {
  let IsLoad = true;
}

class StoreFrag<SDPatternOperator base> : PatFrag<(ops node:$value, node:$address), (base node:$value, node:$address)> {
  let IsStore = true;
}

def unindexedload : LoadFrag<ld> { let IsUnindexed = true; }
def load          : LoadFrag<unindexedload> { let IsNonExtLoad = true; }
def extload       : LoadFrag<unindexedload> { let IsAnyExtLoad = true; }  // The upper bits do not matter.
def sextload      : LoadFrag<unindexedload> { let IsSignExtLoad = true; }
def zextload      : LoadFrag<unindexedload> { let IsZeroExtLoad = true; }

def unindexedstore : StoreFrag<st> { let IsUnindexed = true; }
def store          : StoreFrag<unindexedstore> { let IsTruncStore = false; }
def truncstore     : StoreFrag<unindexedstore> { let IsTruncStore = true; }

// sextloadi8, truncstorei16 and so on, by the type in memory.
foreach type = [i1, i8, i16, i32] in
  let MemoryVT = type in {
    def extload#type    : LoadFrag<extload>;
    def sextload#type   : LoadFrag<sextload>;
    def zextload#type   : LoadFrag<zextload>;
    def truncstore#type : StoreFrag<truncstore>;
  }

def atomic_load  : SDNode<"ISD::ATOMIC_LOAD", SDTAtomicLoad, [SDNPHasChain, SDNPMayLoad, SDNPMemOperand]>;
def atomic_store : SDNode<"ISD::ATOMIC_STORE", SDTAtomicStore, [SDNPHasChain, SDNPMayStore, SDNPMemOperand]>;

// Reads memory, writes a new value and gives the old one.
class AtomicNode<SDTypeProfile profile>
    : SDNode<"ISD::" # !toupper(NAME), profile, [SDNPHasChain, SDNPMayLoad, SDNPMayStore, SDNPMemOperand]>;

class AtomicFrag<SDPatternOperator base>
    : PatFrag<(ops node:$address, node:$value), (base node:$address, node:$value)> {
  let IsAtomic = true;
}

// The node, and a fragment for each type in memory, such as atomic_load_add_i32.
multiclass AtomicUpdate<SDTypeProfile profile, list<ValueType> types> {
  def "" : AtomicNode<profile>;
  foreach type = types in
    def _#type : AtomicFrag<!cast<SDNode>(NAME)> { let MemoryVT = type; }
}

defm atomic_swap : AtomicUpdate<SDTAtomic2, [i32, i64]>;
foreach update = ["add", "sub", "and", "or", "xor", "min", "max", "umin", "umax", "uinc_wrap", "udec_wrap"] in
  defm atomic_load_#update : AtomicUpdate<SDTAtomic2, [i32, i64]>;
foreach update = ["fadd", "fmin", "fmax"] in
  defm atomic_load_#update : AtomicUpdate<SDTFPAtomic2, [f32, f64]>;

def atomic_cmp_swap : AtomicNode<SDTAtomic3>;
foreach type = [i32, i64] in
  def atomic_cmp_swap_#type : PatFrag<(ops node:$address, node:$expected, node:$value),
                                      (atomic_cmp_swap node:$address, node:$expected, node:$value)> {
    let IsAtomic = true;
    let MemoryVT = type;
  }
