class Sensor<int range> { int Range = range; }
multiclass Pair { def _a : Sensor<1>; }

def A : Senser<1>;                    //~ no class named 'Senser' | did you mean 'Sensor'
def B : Sensor<1> { let Rnage = 2; }  //~ no field named 'Rnage' | did you mean 'Range'
def C : Pair;                         //~ no class named 'Pair' | with defm
defm D : Sensor<1>;                   //~ no multiclass named 'Sensor' | is a class
def E : Sensor<Later.Range>;          //~ 'Later' is not defined | defined before it is used
def Later : Sensor<2>;
def F : Instruction;                  //~ no class named 'Instruction' | tdgen/target.td
def G { int x = !adds(1, 2); }        //~ no operator '!adds' | did you mean '!add'
def H { Sensor s = !cast<Sensor>("Latter"); }  //~ no record named 'Latter' | did you mean 'Later'
def I : Sensor<rang = 1>;             //~ no template argument 'rang' | did you mean 'range'
def Later;                            //~ already exists | defined here

// What failed above is not reported again where it is used.
def Uses { list<Sensor> all = [A, B, C, D_a, E, H]; }
