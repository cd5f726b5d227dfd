// Scalar loads, for an address that all lanes share.

// The compiler calls a load uniform only if the shader cannot have written what it reads.
def scalar_load : Uniform<(ops node:$address), LoadFrom<[GlobalSpace, ConstantSpace], load, 4>>;

def ScalarAddress      : BasePlusOffset<i64, S_LOAD_DWORD_IMM>;
def ScalarFarAddress   : BasePlusRegister<S_LOAD_DWORD_IMM>;
def ScalarBufferOffset : OffsetAlone<S_BUFFER_LOAD_DWORD_IMM>;

multiclass ScalarLoadsOf<ValueType type, string width> {
  // These must beat the vector loads, which take any address.
  let AddedComplexity = 10 in {
    def : Pat<(type (scalar_load (ScalarAddress i64:$base, i32:$offset))),
              (Opcode<"S_LOAD_" # width # "_IMM">.Def $base, $offset)>;
    def : Pat<(type (scalar_load (ScalarFarAddress i64:$base, i32:$offset))),
              (Opcode<"S_LOAD_" # width # "_SGPR">.Def $base, $offset)>;
  }

  def : Pat<(type (int_amdgcn_s_buffer_load v4i32:$resource, (ScalarBufferOffset i32:$offset), timm:$policy)),
            (Opcode<"S_BUFFER_LOAD_" # width # "_IMM">.Def $resource, $offset, (glc_of $policy), (dlc_of $policy))>;
  def : Pat<(type (int_amdgcn_s_buffer_load v4i32:$resource, i32:$offset, timm:$policy)),
            (Opcode<"S_BUFFER_LOAD_" # width # "_SGPR">.Def $resource, $offset, (glc_of $policy), (dlc_of $policy))>;
  // From gfx9 on llc takes the form with both offsets. The hardware's sum does not wrap, so we fold nothing into it.
  let AddedComplexity = 1 in
  def : Select<(type (int_amdgcn_s_buffer_load v4i32:$resource, i32:$offset, timm:$policy)),
               (Opcode<"S_BUFFER_LOAD_" # width # "_SGPR_IMM">.Def $resource, $offset, 0,
                                                                   (glc_of $policy), (dlc_of $policy))>;
}

defm : ScalarLoadsOf<i32, "DWORD">;
foreach dwords = [2, 4, 8, 16] in
  defm : ScalarLoadsOf<Run<dwords>.Type, "DWORDX" # dwords>;
