// One line for an operation makes all its forms.

// The long form's opcodes: `given`, or else the short form's plus the place of its family among the long ones.
class LongOp<Op short, Signature signature, Op given> : Op<none> {
  defvar base = !cond(signature.Compares: Op<0>, !le(!size(signature.Sources), 1): Op<0x180, 0x140>, true: Op<0x100>);
  let In = !foreach(gen, !range(short.In),
                    !if(!eq(short.In[gen], none), given.In[gen], !add(base.In[gen], short.In[gen])));
}

class LongBeside<Op short, Signature signature, Op given> : Long<LongOp<short, signature, given>, signature> {
  list<Generation> Alone = given.Generations;
}

def Nowhere : Op<none>;

defvar WithSDWA = [Gfx8, Gfx9, Gfx10];
defvar WithDPP = [Gfx8, Gfx9, Gfx10];
defvar WithDPP8 = [Gfx10];

// `long` has the long form's opcodes in the generations that have no short one.
// `sdwa` and `dpp` are the generations that have those forms, if they have the short one.
multiclass Forms<Op short, Signature signature, Op long = Nowhere, list<Generation> sdwa = WithSDWA,
                 list<Generation> dpp = WithDPP, string mnemonic = !tolower(NAME)> {
  defvar inSDWA = Within<short, sdwa>;
  defvar inDPP = Within<short, dpp>;
  defvar inDPP8 = Within<inDPP, WithDPP8>;

  def _e32 : Short<short, signature> { let Mnemonic = mnemonic # "_e32"; }
  def _e64 : LongBeside<short, signature, long> { let Mnemonic = mnemonic # "_e64"; }

  // These are never plain moves, and their sources are not alike.
  if signature.Narrow then let isMoveImm = false, isMoveReg = false, isCommutable = false in {
    if !not(!empty(inSDWA.Generations)) then
      def _sdwa : SDWAForm<inSDWA, signature> { let Mnemonic = mnemonic # "_sdwa"; }
    if !not(!empty(inDPP.Generations)) then
      def _dpp : DPPForm<inDPP, signature> { let Mnemonic = mnemonic # "_dpp"; }
    if !not(!empty(inDPP8.Generations)) then
      def _dpp8 : DPP8Form<inDPP8, signature> { let Mnemonic = mnemonic # "_dpp"; }
  }
}

multiclass Unary<Op op, ValueType result, ValueType source = result> : Forms<op, Of<source, 1, result>>;
multiclass Binary<Op op, ValueType type, Op long = Nowhere> : Forms<op, Of<type, 2>, long>;

multiclass LongOnly<Op op, Signature signature> {
  def _e64 : Long<op, signature> { let Mnemonic = !tolower(NAME); }
}

multiclass Ternary<Op op, ValueType type> : LongOnly<op, Of<type, 3>>;

// On gfx6 these had a short form too, whose opcode is in the same place as that of any other.
multiclass OnceShort<int gfx6, int gfx8, int gfx10, Signature signature>
    : Forms<OnlyGfx6<gfx6>, signature, FromGfx8<gfx8, gfx10>>;
