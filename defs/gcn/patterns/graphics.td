// A graphics shader's inputs, outputs and messages. An operand `M0` has the compiler put that value there first.

def AnyChannel   : OneOf<!range(4)>;
def AnyAttribute : OneOf<!range(33)>;
def AnyCorner    : OneOf<!range(3)>;

def : Pat<(int_amdgcn_interp_p1 f32:$i, AnyChannel:$channel, AnyAttribute:$attribute, M0),
          (V_INTERP_P1_F32 $i, $attribute, $channel)>;
def : Pat<(int_amdgcn_interp_p2 f32:$partial, f32:$j, AnyChannel:$channel, AnyAttribute:$attribute, M0),
          (V_INTERP_P2_F32 $partial, $j, $attribute, $channel)>;
def : Pat<(int_amdgcn_interp_mov AnyCorner:$corner, AnyChannel:$channel, AnyAttribute:$attribute, M0),
          (V_INTERP_MOV_F32 $corner, $attribute, $channel)>;

foreach channel = 0...3 in
  def enabled_#channel : BitsOf<channel, 1>;

defvar ExportFlags = (ins (enabled_0 $enabled), (enabled_1 $enabled), (enabled_2 $enabled), (enabled_3 $enabled),
                          (as_bit $done), (as_bit $vm));

foreach type = [f32, i32] in
  def : Pat<(int_amdgcn_exp timm:$target, timm:$enabled, type:$x, type:$y, type:$z, type:$w, timm:$done, timm:$vm),
            !setdagop(!con((ins $target, $x, $y, $z, $w), ExportFlags), EXP)>;

def : Pat<(int_amdgcn_exp_compr timm:$target, timm:$enabled, i32:$xy, i32:$zw, timm:$done, timm:$vm),
          !setdagop(!con((ins $target, $xy, $zw), ExportFlags), EXP_COMPR)>;

// What a wave ends with once all its pixels are killed. Target 9 is `null`.
def export_nothing : SDNode<"GCNISD::EXPORT_NOTHING", SDTNone, [SDNPHasChain, SDNPSideEffect]>;
def Anything : OutPatFrag<(ops), (i32 (IMPLICIT_DEF))>;
def : Pat<(export_nothing), (EXP 9, (Anything), (Anything), (Anything), (Anything), 0, 0, 0, 0, 1, 1)>;

def : Pat<(int_amdgcn_s_sendmsg timm:$message, M0), (S_SENDMSG (low_half $message))>;
def : Pat<(int_amdgcn_s_sendmsghalt timm:$message, M0), (S_SENDMSGHALT (low_half $message))>;
