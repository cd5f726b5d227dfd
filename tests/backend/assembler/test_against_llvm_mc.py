"""Every instruction in defs/gcn, with seeded operands, against llvm-mc 22."""

import re
import subprocess

import pytest
from gcn_samples import GPUS, assembled, samples
from tdgen.generated import gcn

from tdgen.backend import assemble, disassemble_text

# What we take and llvm-mc does not. docs/assembler.md gives the reasons.
DEPARTURES = re.compile(
    r"^tbuffer_store.* tfe$|^image_gather4.* tfe .*d16$|^image_sample\w* off,(?!.*dmask:0x[13f])|_f64.*[|(]0x"
    r"|sext\(-?\d\."
)


@pytest.fixture
def llvm_mc(oracle):
    """For each line, llvm-mc's text and bytes, or None if it refuses the line."""

    def ask(gpu, lines, *options):
        command = [oracle("llvm-mc"), "-triple=amdgcn", f"-mcpu={gpu}", "-show-encoding", *options]
        result = subprocess.run(command, input="\n".join([*lines, ""]), capture_output=True, text=True, check=False)
        refused = set(map(int, re.findall(r"^<stdin>:(\d+):\d+: (?:error|warning: invalid)", result.stderr, re.M)))
        printed = iter(re.findall(r"^\s*(.*?)\s*; encoding: \[(.*)\]", result.stdout, re.M))
        answers = (None if number in refused else next(printed) for number in range(1, len(lines) + 1))
        return [each and (" ".join(each[0].split()), bytes.fromhex(re.sub("0x|,", "", each[1]))) for each in answers]

    return ask


def comparable(gpu):
    def departs(name, line):
        return DEPARTURES.search(line) or "isCodeGenOnly" in gcn.instructions.INSTRUCTIONS[name].flags

    return {name: line for name, line in samples(gpu).items() if not departs(name, line)}


def ours(gpu, line, **options):
    listing = assemble(line, gpu, keep_going=True, **options)
    return None if listing.diagnostics else (listing.instructions[0].text, listing.data)


def each_of_ours(gpu, lines):
    listing = assemble("\n".join(lines), gpu, keep_going=True)
    refused = {diagnostic.span.line for diagnostic in listing.diagnostics}
    printed = iter([(each.text, each.data) for each in listing.instructions])
    return [None if number in refused else next(printed) for number in range(1, len(lines) + 1)]


def differences(lines, got, wanted):
    return [row for row in zip(lines, got, wanted, strict=True) if row[1] != row[2]]


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS)
def test_every_instruction_has_llvm_mcs_text_and_bytes(gpu, llvm_mc):
    lines = list(comparable(gpu).values())
    wanted = llvm_mc(gpu, lines)
    assert not [line for line, answer in zip(lines, wanted, strict=True) if answer is None]
    got = [(assembled(gpu)[name].text, assembled(gpu)[name].data) for name in comparable(gpu)]
    assert not differences(lines, got, wanted)


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS[1:])  # llvm-mc cannot disassemble tahiti.
def test_every_instruction_disassembles_as_in_llvm_mc(gpu, llvm_mc):
    codes = [f"[{','.join(map(hex, assembled(gpu)[name].data))}]" for name in comparable(gpu)]
    got = [(each.text, each.data) for each in disassemble_text("\n".join(codes), gpu).instructions]
    assert not differences(codes, got, llvm_mc(gpu, codes, "-disassemble"))


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS)
def test_lines_of_other_gpus_are_taken_or_refused_as_in_llvm_mc(gpu, llvm_mc):
    others = [line for other in GPUS if other != gpu for line in comparable(other).values()]
    lines = [line for line in others[::17] if not re.search(r"\blwe\b|^image_(gather4|store).*\bd16\b", line)]
    # llvm-mc takes some spellings of other GPUs' scalar and vector instructions, so it may take more of those.
    memory = [line for line in lines if line.startswith(("image_", "ds_", "tbuffer_"))]
    assert not differences(memory, each_of_ours(gpu, memory), llvm_mc(gpu, memory))
    rest = [line for line in lines if line not in memory]
    taken = [line for line, answer in zip(rest, each_of_ours(gpu, rest), strict=True) if answer]
    assert not differences(taken, each_of_ours(gpu, taken), llvm_mc(gpu, taken))


SPELLINGS = r"""
V_ADD_F32 v0, v1, v2
v_add_f32 v0 v1 v2
v_add_f32 v0, v1, s2
v_add_f32 v0, s1, s2
v_add_f32 v0, s1, s1
v_add_f32_e64 v0, 1.5, v1
v_add_f32_e32 v0, v1, s2
v_fma_f32_e64 v0, v1, v2, v3
v_fma_f32 v0, 100, 100, v3
v_fma_f32 v0, 100, 101, v3
v_fma_f32 v0, s0, s1, s2
v_mov_b32 v0, 0x3f800000
v_mov_b32 v0, 0xfffffff0
v_mov_b32 v0, -17
v_mov_b32 v0, 0.15915494
v_mov_b32 v0, 1e3
v_mov_b32 v0, 1e39
v_mov_b32 v0, 1e-70
v_mov_b32 v0, -0.0
v_mov_b32 v0, 0x100000000
v_mov_b32 v0, 010
v_mov_b32 v0, 0b101
v_mov_b32 v0, 1 + 2 * 3
v_mov_b32 v0, 1+2|4
v_mov_b32 v0, (1<<8)-1
v_mov_b32 v0, -7/2
v_mov_b32 v0, ~0
v_mov_b32 v[7], s[3:3]
v_mov_b32 v[1+1], scc
v_mov_b32 v256, 0
v_mov_b32 v0, s102
v_mov_b32 v0, s104
v_mov_b32 v0, ttmp12
v_mov_b32 v0, null
v_mov_b32 v0, tba_lo
v_mov_b32 v0, xnack_mask_lo
v_mov_b32 v0, flat_scratch_hi
v_cvt_f32_f16 v0, 0x3c00
v_cvt_f32_f16 v0, 1.5
v_rcp_f64 v[0:1], 1.5
v_rcp_f64 v[0:1], 0x3ff0000000000000
v_rcp_f64 v[0:1], 0x40080000
v_cmp_eq_u32 vcc, v0, v1
v_cmp_eq_u32 vcc_lo, v0, v1
v_cmp_eq_u32 s0, v0, v1
v_cmp_eq_u32 s[0:1], v0, v1
v_cndmask_b32 v0, s1, v2, vcc
v_cndmask_b32 v0, v1, v2, vcc_lo
v_bcnt_u32_b32 v0, v1, v2
v_bcnt_u32_b32_e64 v0, v1, v2
v_cvt_pkrtz_f16_f32 v0, v1, v2
v_readfirstlane_b32 s0, s1
v_add_f32 v0, -v1, |v2| clamp div:2
v_add_f32 v0, neg(abs(v1)), neg(s2)
v_add_f32 v0, v1, v2 src0_sel:WORD_1
v_add_u16 v0, 0x3c00, v1
v_add_u16 v0, 1.0, v1
v_pk_add_f16 v0, 0.5, v1 op_sel_hi:[0]
v_mov_b32 v0, v1 row_mirror bound_ctrl:0
v_mov_b32 v0, v1 wave_shl:1
v_mov_b32 v0, v1 dpp8:[0,1,2,3,4,5,6,7] fi:1
v_writelane_b32 v0, s1, m0
v_writelane_b32 v0, m0, s1
v_div_fmas_f32 v0, s1, v2, v3
v_madak_f32 v0, s1, v2, 1.5
exp null off, off, off, off done
exp pos4 v0, v1, v2, v3
exp mrt0 v0, off, v1, off compr
s_movk_i32 s0, -1
s_getreg_b32 s0, hwreg(1, 4, 2)
s_getreg_b32 s0, 0xf801
s_setreg_imm32_b32 hwreg(HW_REG_MODE), 0x3f800000
s_sendmsg sendmsg(MSG_GS_DONE, GS_OP_NOP)
s_sendmsg sendmsg(MSG_GS)
s_sendmsg sendmsg(2, 2, 1)
s_load_dword s0, s[2:3], -4
s_buffer_load_dword s0, s[4:7], -4
s_mov_b64 s[0:1], -1
s_mov_b64 s[0:1], 0xffffffff
s_mov_b64 s[1:2], 0
s_mov_b64 [s2, s3], [exec_lo, exec_hi]
s_mov_b64 [s2, s4], 0
s_add_i32 s0, 100, 100
s_add_i32 s0, 100, 101
s_nop 64
s_nop 65
s_setprio -1
s_branch 3
s_waitcnt 0
s_waitcnt vmcnt(0) & lgkmcnt(1)
s_waitcnt lgkmcnt(1), expcnt(2)
s_waitcnt vmcnt(20)
s_waitcnt vmcnt_sat(99)
s_waitcnt vmcnt(0) bogus(1)
s_waitcnt_depctr 0xffe3
s_waitcnt_depctr depctr_vm_vsrc(0)
s_load_dword m0, s[2:3], 4
s_load_dwordx2 exec, s[2:3], 4
s_load_dwordx2 vcc, s[2:3], 4
s_load_dword s0, s[2:3], 255
s_load_dword s0, s[2:3], 0x1000
ds_read_b32 v0, v1 offset : 4 * 4
ds_read_b32 v0, v1 offset:65536
ds_read_b32 v0, v1 offset:1 offset:2
ds_read_b32 v0, v1 nogds
ds_gws_init v0
ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 7)
ds_swizzle_b32 v0, v1 offset:swizzle(BROADCAST, 8, 8)
ds_swizzle_b32 v0, v1 offset:swizzle(REVERSE, 2)
ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM, "i0p1i")
ds_swizzle_b32 v0, v1 offset:swizzle(QUAD_PERM, 3, 2, 1, 0)
ds_swizzle_b32 v0, v1 offset:swizzle(ROTATE, 1, 9)
buffer_load_dword v0, v1, s[0:3], 0
buffer_load_dword v0, off, s[0:3], 65
tbuffer_load_format_x v0, off, s[0:3], nfmt:7, dfmt:4, 0
tbuffer_load_format_x v0, off, s[0:3], format:22, 0
tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_NUM_FORMAT_FLOAT, BUF_DATA_FORMAT_32]
tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_NUM_FORMAT_FLOAT]
tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_FMT_16_UINT]
global_load_dword v0, v[2:3], off offset:-2048
global_load_dword v0, v[2:3], off offset:-2049
global_load_dword v0, v2, s[4:5] offset:-8
global_load_dword v0, v2, exec
global_load_dword v0, v2, null
global_atomic_add v0, v2, v3, vcc glc
flat_atomic_add v[2:3], v4 dlc
flat_load_dword v0, v[2:3] offset:-1
flat_load_dword v0, v[2:3] offset:4095
image_load v0, [v1], s[0:7] dmask:1 dim:1D
image_load v0, [v1, v2], s[0:7] dmask:1 dim:2D
image_load v0, [v1, v2], s[0:7] dmask:1
image_sample_d v0, v[0:7], s[0:7], s[8:11] dmask:1 dim:2D
image_msaa_load v0, v[0:1], s[0:7] dmask:1 dim:2D
""".strip().splitlines()


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS)
def test_other_spellings_and_mistakes(gpu, llvm_mc):
    assert not differences(SPELLINGS, each_of_ours(gpu, SPELLINGS), llvm_mc(gpu, SPELLINGS))


def test_wave64_on_gfx10(llvm_mc):
    line = "v_cmp_eq_u32 vcc, v0, v1"
    assert [ours("gfx1030", line, features=["+wavefrontsize64"])] == llvm_mc(
        "gfx1030", [line], "-mattr=+wavefrontsize64"
    )
