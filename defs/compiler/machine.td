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
class Trait<list<Predicate> where, int amount = 1, string name = NAME> {
  string Name = name;
  int Amount = amount;
  list<Predicate> Predicates = where;
}

def Traits : GenericTable {
  let FilterClass = "Trait";
  let Fields = ["Name", "Amount", "Predicates"];
}
