// Mnemonics that differ between generations.

// Where there is no short form to tell it from, a long one has no suffix. gfx10 says "nc" for no carry.
foreach long = !instances<LongBeside>() in
  foreach gen = long.Alone in
    def : Spelling<long, gen.Requires, !subst("add_u16", "add_nc_u16", !subst("sub_u16", "sub_nc_u16",
                                                                              !subst("_e64", "", long.Mnemonic)))>;

foreach verb = ["ADD", "SUB"] in
  foreach type = ["I16", "I32"] in
    def : Spelling<!cast<Instruction>("V_" # verb # "_" # type # "_e64"), IsGfx10,
                   !tolower("V_" # verb # "_NC_" # type)>;

// On gfx8, llvm-mc prints no suffix for a comparison in SDWA.
foreach form = !filter(form, !instances<SDWAForm>(),
                       !and(form.isCompare, !eq(!find(!cast<string>(form), "nosdst"), -1))) in
  def : Spelling<form, IsGfx8, !subst("_sdwa", "", form.Mnemonic)>;

// A generation's own mnemonic for all the forms of an operation.
multiclass Renamed<string name, Generation gen, string mnemonic> {
  foreach suffix = ["_e32", "_e64", "_sdwa", "_dpp", "_dpp8"] in
    if !exists<Instruction>(name # suffix) then
      def : Spelling<!cast<Instruction>(name # suffix), gen.Requires, !tolower(mnemonic) # !subst("8", "", suffix)>;
}

// Every generation renamed the sums.
multiclass RenamedSums<string plain, string withCarryIn> {
  defm : Renamed<plain # "_CO_U32", Gfx6, plain # "_I32">;
  defm : Renamed<plain # "_CO_U32", Gfx8, plain # "_U32">;
  defm : Renamed<plain # "_U32", Gfx10, plain # "_NC_U32">;
  defm : Renamed<withCarryIn # "_U32", Gfx9, withCarryIn # "_CO_U32">;
  defm : Renamed<withCarryIn # "_U32", Gfx10, plain # "_CO_CI_U32">;
}

defm : RenamedSums<"V_ADD", "V_ADDC">;
defm : RenamedSums<"V_SUB", "V_SUBB">;
defm : RenamedSums<"V_SUBREV", "V_SUBBREV">;
