class Op<string text = ""> { int v = 0; string Text = text; }
class Extra<int n> { int More = n; }

multiclass Pair<string text, string other = text # "2"> {
  def _a : Op<text> { let v = 2; }
  def Alt # NAME : Op<other>;
}
defm P : Pair<"p">;  //= P_a.v 2
                     //= AltP.Text "p2"

// A let around a defm beats the def's own, but one around a multiclass leaves its parents' defs alone.
let v = 1 in defm Q : Pair<"q">;  //= Q_a.v 1
let v = 1 in multiclass Triple : Pair<"t"> { def _c : Op; }
defm T : Triple, Extra<5>;  //= T_a.v 2
                            //= T_c.v 1
                            //= T_c.More 5

// Arguments are lazy, so one may name a record that the same defm defines.
multiclass Linked<Op target> {
  def _first : Op<"first">;
  def _second { string Of = target.Text; }
}
defm L : Linked<!cast<Op>("L_first")>;  //= L_second.Of "first"

// An `if` does not see the records of its own defm; a field does.
multiclass Probe {
  def _x : Op;
  if !exists<Op>(NAME # "_x") then def _y : Op<"seen">; else def _y : Op<"unseen">;
  def _z { bit Seen = !exists<Op>(NAME # "_x"); }
}
defm E : Probe;  //= E_y.Text "unseen"
                 //= E_z.Seen 1

// A loop variable captures the field of the same name.
class Sized<int s> { int Size = s; int Twice = !mul(Size, 2); }
foreach Size = [5] in def Captured : Sized<100>;  //= Captured.Twice 10

defset list<Op> Grid = {
  foreach row = 1...0 in
    foreach column = {0, 8-9} in {
      defvar index = !add(!mul(row, 10), column);
      if !ne(index, 9) then
        def G # index : Op;
    }
}
deftype Ops = list<Op>;
def All { Ops InOrder = Grid; Ops ByName = !instances<Op>("^G[[:digit:]]+$"); }
//= All.InOrder [G10, G18, G19, G0, G8]
//= All.ByName [G0, G8, G10, G18, G19]

// A global right of # is text.
defvar g = "v";
def Pasted { string a = g # g; }  //= Pasted.a "vg"

// What a multiclass gives its parent is not converted.
multiclass Coded<bits<5> code5, dag operand> { def _x { bit IsNone = !eq(code5, -1); dag Use = (P_a operand); } }
multiclass Uncoded : Coded<-1, Q_a>;
defm U : Uncoded;  //= U_x.IsNone 1
                   //= U_x.Use (P_a Q_a)

// An argument that is never used is never evaluated.
multiclass Ignores<int unused> { def _x { int Made = 1; } }
multiclass Divides<int n> { defm _y : Ignores<!div(1, n)>; }
defm ByZero : Divides<0>;
//= ByZero_y_x.Made 1
