class Inst<int lanes> {
  int Width = !div(64, lanes);  //~ division by zero
}
multiclass Widths<int most> {
  foreach n = [1, 2] in
    def _ # n : Inst<!sub(most, n)>;
}
multiclass Family<int most> { defm _wide : Widths<most>; }
defm Add : Family<2>;
defm Sub : Family<2>;
