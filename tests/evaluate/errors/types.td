class Rail<string label, bits<4> volts> { string Label = label; bits<4> Volts = volts; }
def A : Rail<1,      //~ 'label' of 'Rail' is string, but 1 is int
             "high">;  //~ 'volts' of 'Rail' is bits<4>
def B : Rail<"b">;   //~ needs a value for its template argument 'volts'
def C : Rail<"c", 1, 2>;  //~ takes 2 template arguments, not 3
def D : Rail<"d", 16>;    //~ 16 does not fit in bits<4>
def E : Rail<"e", 1> {
  let Volts{4} = 1;       //~ has no bit 4
  let Label = [1];        //~ expected string, found a list
  let Volts{1, 1} = 0;    //~ sets bit 1 of 'Volts' twice
  let append Volts = 1;   //~ needs a list, string or dag
  int n = !size(3);       //~ !size needs a string, list or dag
  int m = !if(n, 1, "x");  //~ !if needs int here
}
class Text { string Volts = ""; }
def F : Rail<"f", 1>, Text;  //~ inherited both as bits<4> and as string
def G {
  int a;
  int b = a;          //~ field 'a' is not set
  bit c = 2;          //~ 2 does not fit in a bit
  int d = [1][3];     //~ index 3 is outside [1]
  int e = d;
}
def H { int a = 1; int b = a; let a = b; }  //~ fields 'a', 'b' depend on each other
class Ring;
class Link : Ring;
class Ring : Link;  //~ Ring -> Link -> Ring
