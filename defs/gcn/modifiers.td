// The modifiers that memory instructions share. One exists on a GPU if that GPU's encoding has bits
// for it, and its range is the width of those bits.

class Flag : Modifier<i1, "flag", !tolower(NAME)>;

def GLC : Flag;  // Globally coherent. On an atomic: return the old value.
def SLC : Flag;  // System-level coherent.
def DLC : Flag;  // Device-level coherent.
def TFE : Flag;  // Report a failed texture fetch in one more dword.

def Offset       : Modifier<i32, "decimal", "offset">;
def SignedOffset : Modifier<i32, "decimal", "offset"> { let Signed = true; }

defvar CachePolicy = (ins GLC:$glc, SLC:$slc, DLC:$dlc);
