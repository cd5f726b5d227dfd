class Lamp<int watts> { int Watts = watts; }
let Watts = 60 in {
  def Desk : Lamp<1 2> { let Watts = 1; }  //~ expected ',', '=' or '>', found '2'
  def Porch Lamp<1>;                       //~ found 'Lamp'
}
def Hall : Lamp<1>
def Cellar : Lamp<1>;     //~ found 'def' | ';' may be missing
def Shed { int list; }    //~ expected a name | is a keyword
def Loft { int x = 1; };  //~ expected a statement | remove it
clas Bulb;                //~ did you mean 'class'
def Open { int x = 1;
def Next : Lamp<"w">;     //~ found 'def' | '{' is not closed //~ 'watts' of 'Lamp' is int
def Big { int x = 99999999999999999999; }  //~ does not fit in 64 bits
def Odd { string s = "\q"; }               //~ unknown escape
def Uses : Bulb { list<Lamp> all = [Desk, Porch, Hall]; }
def Typed { dag d = (Desk:Lamp 1); }       //~ expected a $name | (Desk (Lamp ...))
def Named { dag d = (Desk Desk:left); }    //~ write $left
