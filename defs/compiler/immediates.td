// Tests and transforms of constants that are declared, not coded.
//
// The selector calls a Python hook for each ImmLeaf and SDNodeXForm. The compiler makes those hooks from the tables
// below, so a new def of these classes needs no Python.

// A constant that is one of `values`.
class OneOf<list<int> values> : TImmLeaf<i32, [{ Whether it is one of Values. }]> {
  string Name = NAME;
  list<int> Values = values;
}

def ImmediateSets : GenericTable {
  let FilterClass = "OneOf";
  let Fields = ["Name", "Values"];
}

// Narrows a constant to `width` bits, from bit `low` upward. With `results`, that then indexes them.
class BitsOf<int low, int width, list<int> results = []> : SDNodeXForm<timm, [{ The bits from Low upward. }]> {
  string Name = NAME;
  int Low = low;
  int Width = width;
  list<int> Results = results;
}

def ImmediateTransforms : GenericTable {
  let FilterClass = "BitsOf";
  let Fields = ["Name", "Low", "Width", "Results"];
}
