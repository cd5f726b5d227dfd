class Format<bits<3> op, bit hasDest> {
  field bits<8> Inst;
  bits<2> dest;
  bit wide;
  let Inst{7...5} = op;
  let Inst{3-2} = !if(hasDest, dest, 0);
  let Inst{0} = wide;
}
def With : Format<5, 1>;                    //= With.Inst { 1, 0, 1, ?, dest{1}, dest{0}, ?, wide }
def Without : Format<-1, 0>;                //= Without.Inst { 1, 1, 1, ?, 0, 0, ?, wide }
def Half : Format<0, 1> { let dest{1} = 1; let wide = 0; }  //= Half.Inst { 0, 0, 0, ?, 1, dest{0}, ?, 0 }

// A choice made by a field stays unresolved where it picks `?`.
def Choice { bit c = 0; bits<2> r; field bits<1> I = !if(c, r{0}, ?); }  //= Choice.I { !if(c, { r{0} }, ?){0} }
def TooWide { field bits<1> I = 2; }  //= TooWide.I { !cast<bits<1>>(2){0} }

def Slices {
  bits<4> Source = 0b1100;
  bits<4> Reversed = Source{0...3};       //= Slices.Reversed { 0, 0, 1, 1 }
  bits<6> Joined = { 1, Source, 0b1 };    //= Slices.Joined { 1, 1, 1, 0, 0, 1 }
  bits<3> OfNumber = 0xA5{7, 1-0};        //= Slices.OfNumber { 1, 0, 1 }
  bits<4> Copy = 0b0001;                  //= Slices.Copy { 1, 0, 0, 1 }
  let Copy{3} = Copy{0};
  int Number = Source;                    //= Slices.Number 12
  int Mixed = !if(Source{3}, 5, 0b01);    //= Slices.Mixed 5
  list<bits<2>> Each = [1, 2];            //= Slices.Each [{ 0, 1 }, { 1, 0 }]
}
