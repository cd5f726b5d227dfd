/* Comments /* nest */ here. */
#define ON
#ifndef ON
  this " is not read
  #ifdef ON
  #else
  #endif
#else // a comment may follow
def 8bit { string s = "a\t" "b\\"; int hex = 0xFFFFFFFFFFFFFFFF; int plus = +4; }
#endif
//= 8bit.hex -1
//= 8bit.plus 4

foreach i = [1] in
  def Trailing # i # { string s = "x" # ; list<int> l = [1, 2,]; code c = [{ {a}}] }]; }
//= Trailing1.s "x"
//= Trailing1.c [{ {a}}] }]
