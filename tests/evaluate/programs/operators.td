def plus; def minus;

// Each operator runs on arguments, so that it is not just folded where it is written.
class Numbers<int a, int b> {
  list<int> Arithmetic = [!add(a, b, 1), !sub(a, b), !mul(a, b), !div(a, b)];
  list<int> Logic = [!and(a, b), !or(a, b), !xor(a, b), !not(a), !logtwo(b)];
  list<int> Shifts = [!shl(b, 62), !sra(a, b), !srl(a, 60)];
  list<bit> Order = [!eq(a, b), !ne(a, b), !lt(a, b), !le(a, a), !gt(a, b), !ge(a, b)];
  string Sign = !cond(!lt(a, 0): "negative", true: "other");
  list<int> Steps = !range(b, a, -4);
}
def N : Numbers<-7, 2>;
//= N.Arithmetic [-4, -9, -14, -3]
//= N.Logic [0, -5, -5, 0, 1]
//= N.Shifts [-9223372036854775808, -2, 15]
//= N.Order [0, 1, 1, 1, 0, 0]
//= N.Sign "negative"
//= N.Steps [2, -2, -6]

class Strings<string s> {
  list<string> Parts = [!substr(s, 2), !substr(s, 0, 2), !toupper(s), !tolower(s), !subst("b", "xx", s)];
  list<int> Facts = [!size(s), !find(s, "b"), !find(s, "z"), !empty(s), !match(s, "^.+A[a-c]$")];
  string Joined = !interleave([1, 2], s) # !repr([s]) # 3;
  code Block = [{ x }] # s;
}
def S : Strings<"µAb">;
//= S.Parts ["Ab", "µ", "µAB", "µab", "µAxx"]
//= S.Facts [4, 3, -1, 0, 1]
//= S.Joined "1µAb2["µAb"]3"
//= S.Block [{ x µAb}]

class Lists<list<int> l, int unset> {
  list<int> Mapped = !foreach(x, !filter(y, l, !gt(y, 1)), !mul(x, x));
  int Folded = !foldl(0, l, total, x, !add(!mul(total, 10), x));
  list<int> Cut = l[2...0, 1] # !tail(l) # [!head(l)];
  list<int> Built = !listflatten([!listsplat(l[0], 2), !listremove(l, [2]), !range(l)]);
  list<int> Set = [!initialized(l), !initialized(unset), !isa<int>(unset)];
}
def L : Lists<[1, 2, 3], ?>;
//= L.Mapped [4, 9]
//= L.Folded 123
//= L.Cut [3, 2, 1, 2, 2, 3, 1]
//= L.Built [1, 1, 1, 3, 0, 1, 2]

class Dags<dag d> {
  dag Joined = !con(d, (? 3:$c));
  dag Swapped = !foreach(x, d, !subst(plus, minus, x));
  dag Built = !dag(!getdagop(d), [1, ?], ["a", "b"]);
  dag Changed = !setdagname(!setdagarg(!setdagop(d, minus), "a", 7), 1, "z");
  dag Labelled = !setdagopname(d, "top");
  list<string> Names = [!getdagname(d, 0), !getdagopname(Labelled)];
  string Wrong = !getdagarg<string>(d, 1);
  int Size = !size(d);
}
def D : Dags<(plus plus:$a, (plus minus))>;
//= D.Joined (plus plus:$a, (plus minus), 3:$c)
//= D.Swapped (minus minus:$a, (minus minus))
//= D.Built (plus 1:$a, ?:$b)
//= D.Changed (minus 7:$a, (plus minus):$z)
//= D.Names ["a", "top"]
//= D.Wrong ?

// LLVM folds these before it knows their operands.
class Early<int n> { list<int> Repeated = !listsplat(n, 2); }
def Unset : Early<?>;
//= Unset.Repeated [?, ?]
class Wide;
class Narrow : Wide;
def narrow : Narrow;
def Taken { Wide Last = !foldl(narrow, [1], total, i, !getdagarg<Wide>((plus total), 0)); }
//= Taken.Last narrow
def wide : Wide;
def Listed { list<Wide> All = [narrow]<Wide>[0,]; }
class Holder { list<Wide> Held; }
let Held = !listconcat(Listed.All, [wide]) in def Widened : Holder;
//= Widened.Held [narrow, wide]
def Blank { dag Joined = !con(!setdagopname((plus 1), ""), (plus 2)); }
//= Blank.Joined (plus:$ 1, 2)

// A fold that runs often is unrolled.
class Stripped<string text> {
  string Text = !foldl(text, [["_a", ""], ["bb", "_"], ["_c", "d"]], rest, pair, !subst(pair[0], pair[1], rest));
}
foreach i = 0...59 in def Stripped # i : Stripped<"x_a" # i # "bbc" # !interleave(!listsplat("y", !mul(i, !gt(i, 58))), "")>;
//= Stripped0.Text "x0d"
//= Stripped58.Text "x58d"
//= Stripped59.Text "x59dyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyyy"
