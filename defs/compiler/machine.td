// What the compiler's passes need to be told about a GPU. Each class fills a table that they read, so no pass
// holds the name of an instruction.

// The instruction that a pass emits for some purpose. A purpose may have one for each kind of GPU.
class Role<string purpose, Instruction player, list<Predicate> where = []> {
  string Purpose = purpose;
  Instruction Player = player;
  list<Predicate> Predicates = where;
}

def Roles : GenericTable {
  let FilterClass = "Role";
  let Fields = ["Purpose", "Player", "Predicates"];
}

// The special register or the counter that a pass needs for some purpose.
class NamedRole<string purpose, string player, list<Predicate> where = []> {
  string Purpose = purpose;
  string Player = player;
  list<Predicate> Predicates = where;
}

class RegisterRole<string purpose, Register player, list<Predicate> where = []>
    : NamedRole<purpose, !cast<string>(player), where>;

def NamedRoles : GenericTable {
  let FilterClass = "NamedRole";
  let Fields = ["Purpose", "Player", "Predicates"];
}

// An older name of an intrinsic, or another spelling. The compiler renames calls before it selects them.
class IntrinsicAlias<string name, Intrinsic target> {
  string Name = name;
  Intrinsic Target = target;
}

def IntrinsicAliases : GenericTable {
  let FilterClass = "IntrinsicAlias";
  let Fields = ["Name", "Target"];
}

// Something that holds of the GPUs in `where`, and that a pass asks for by name. Some come with an amount.
// On the other GPUs it is 0. It is an error if a pass asks for one that has no def.
class Trait<list<Predicate> where, int amount = 1, string name = NAME> {
  string Name = name;
  int Amount = amount;
  list<Predicate> Predicates = where;
}

def Traits : GenericTable {
  let FilterClass = "Trait";
  let Fields = ["Name", "Amount", "Predicates"];
}

// What runs the code, by the third part of the triple. The one with no name is for all the others.
class Platform<string name> {
  string Name = name;
  bit RunsShaders = true;
  // The scalar registers that come before a shader's arguments, and before a kernel's launch values.
  int ShaderScalars = 0;
  int KernelScalars = 0;
  // Where a kernel's arguments start in their segment, and the alignment of the hidden ones after them.
  int ArgumentOffset = 0;
  int HiddenAlignment = 4;
  // A kernel comes with a descriptor and metadata.
  bit Describes = false;
  list<Predicate> KernelsNeed = [];
}

def Platforms : GenericTable {
  let FilterClass = "Platform";
  let Fields = ["Name", "RunsShaders", "ShaderScalars", "KernelScalars", "ArgumentOffset", "HiddenAlignment",
                "Describes", "KernelsNeed"];
}

def AnyPlatform : Platform<""> { let ArgumentOffset = 36; }

// In bytes. A wider integer is aligned like this too.
def WidestIntegerAlignment : Trait<[], 8>;
