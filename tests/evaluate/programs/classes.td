// Late binding: Area reads the Width that the def ends up with.
class Box<int w, int h = !mul(w, 2), string label = NAME> {
  int Width = w;
  int Area = !mul(Width, h);
  string Label = label;
}
def Plain : Box<3>;                    //= Plain.Area 18
def Wider : Box<3> { let Width = 5; }  //= Wider.Area 30
def Named : Box<label = "n", w = 1>;   //= Named.Label "n"
def Own : Box<1>;                      //= Own.Label "Own"

// An argument may read a field of an earlier parent.
class Twice<int n> { int Double = !add(n, n); }
class Doubled<int w> : Box<w>, Twice<Width>;
def Late : Doubled<2> { let Width = 7; }  //= Late.Double 14

// A class reached by two paths keeps both sets of arguments, and the later values.
class Tagged<int tag> { int Tag = tag; assert !gt(tag, 0), "positive"; }
class Left<int n> : Tagged<n> { int L = n; }
class Right<int n> : Tagged<!add(n, 10)> { int R = n; }
def Diamond : Left<1>, Right<2>;  //= Diamond.Tag 12

// A field keeps its first type.
class Wide { bits<4> o = 3; }
class Narrow { bit o = ?; }
def Mixed : Wide, Narrow;  //= Mixed.o { ?, ?, ?, ? }

// A class may be declared first, and may use itself.
class Node;
class Chain { Node Next = ?; }
class Node : Chain;
def Loop : Node { let Next = Loop; }  //= Loop.Next Loop
class Sum<int n> { int Total = !if(n, !add(n, Sum<!sub(n, 1)>.Total), 0); }
def Ten { int Total = Sum<4>.Total; }  //= Ten.Total 10

// A helper record may keep what it cannot resolve, and a default may be a global named like its argument.
class Pick<list<int> l> { int First = l[0]; int Sixth = l[5]; }
def Picked { int First = Pick<[9]>.First; }  //= Picked.First 9
defvar seven = 7;
class Shadow<int seven = seven> { int X = seven; }
def Default : Shadow;  //= Default.X 7

// A constant list keeps its elements' class inside a wider field.
def Shelf { list<Chain> Links = [Loop]; list<Box> Boxes = [Late]; }
foreach box = Shelf.Boxes in
  def OnShelf { int Double = box.Double; }  //= OnShelf.Double 14

// The same text means what is in scope where it stands.
class Thing;
def one : Thing;
def two : Thing;
def Before { list<Thing> All = [one, two]; dag Pair = (one two:$x); }
class Hides<Thing one> { list<Thing> All = [one, two]; dag Pair = (one two:$x); }
def Hidden : Hides<two>;
//= Hidden.All [two, two]
//= Hidden.Pair (two two:$x)
foreach two = [one] in def Looped { list<Thing> All = [one, two]; }
//= Looped.All [one, one]
def After { list<Thing> All = [one, two]; dag Pair = (one two:$x); }
//= After.All [one, two]
//= After.Pair (one two:$x)

// A code block and a string of the same text are different arguments.
class Quoted<string text> { string Text = text; }
class FirstQuoted<list<string> texts> { string Text = texts[0]; }
class Chosen<string text, int n> { string Text = !if(!eq(!add(n, n, n, n, n, n), 99), "", text); }
def AsString : Chosen<"x", 1> {
  string One = Quoted<"x">.Text;
  string First = FirstQuoted<["x"]>.Text;
}
def AsCode : Chosen<[{x}], 1> {  //= AsCode.Text [{x}]
  string One = Quoted<[{x}]>.Text;  //= AsCode.One [{x}]
  string First = FirstQuoted<[[{x}]]>.Text;  //= AsCode.First [{x}]
}
