"""Lines, labels and messages. The bytes are llvm-mc 22's."""

import pytest
from gcn_samples import GPUS, assembled, samples
from tdgen.generated import gcn

from tdgen.backend import assemble
from tdgen.base.diagnostics import TdgenError

READ = "ds_read_b32 v1, v2 offset:16"
READ_ON_GFX900 = bytes.fromhex("10006cd802000001")


def complaint(line, gpu="gfx900"):
    (diagnostic,) = assemble(line, gpu, keep_going=True).diagnostics
    return diagnostic.span.text, diagnostic.message


def test_a_line_gives_its_instruction_text_and_bytes():
    listing = assemble(f"s_nop 0\n  {READ}", "gfx900")
    assert listing.instructions[1] == ("DS_READ_B32", READ, READ_ON_GFX900, 4)
    assert listing.text.splitlines()[1] == f"\t{READ:39} ; encoding: [0x10,0x00,0x6c,0xd8,0x02,0x00,0x00,0x01]"


@pytest.mark.slow
@pytest.mark.parametrize("gpu", GPUS)
def test_each_instruction_is_chosen_by_its_own_text(gpu):
    # Without operands, the two forms print alike.
    wanted = {name: line for name, line in samples(gpu).items() if " " in line or not name.endswith("_e64")}
    assert {each.name: each.text for each in assembled(gpu).values()} == wanted


@pytest.mark.slow
def test_the_samples_reach_every_operation_and_every_other_instruction():
    reached = {name for gpu in GPUS for name in samples(gpu)}
    variants = {row.Instruction: row.Operation for row in gcn.tables.TABLES["ImageVariants"]}
    others = {name for name, row in gcn.instructions.INSTRUCTIONS.items() if "isPseudo" not in row.flags}
    assert others - variants.keys() <= reached
    assert {variants[name] for name in reached & variants.keys()} == set(variants.values())


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{READ}\r\n",
        f"\t{READ.replace(' ', chr(9))}\t",
        f"{READ} ; a comment\n// another\n# and another",
        f"/* one\n two */ {READ.replace(',', '/**/,')}",
        f".text\n.globl main\nmain: {READ}",
    ],
)
def test_layout_and_comments_change_nothing(text):
    assert assemble(text, "gfx900").data == READ_ON_GFX900


def test_branches_reach_labels_before_and_after_them():
    listing = assemble(".L0:\ns_cbranch_execz end\nv_mov_b32 v0, 100\ns_cbranch_execnz .L0\nend:", "gfx900")
    assert listing.data == bytes.fromhex("030088bf ff02007e64000000 fcff89bf")
    assert listing.labels == {".L0": 0, "end": 16}
    assert [line.split(";")[0].strip() for line in listing.text.splitlines()] == [
        ".L0:",
        "s_cbranch_execz end",
        "v_mov_b32_e32 v0, 0x64",
        "s_cbranch_execnz .L0",
        "end:",
    ]


def test_a_label_in_quotes_can_hold_anything():
    odd = r'"a; b // \"c\""'
    listing = assemble(f'{odd}: ; comment\n"plain": s_branch {odd}\ns_branch plain', "gfx900")
    assert listing.labels == {odd: 0, "plain": 0}
    assert listing.data == bytes.fromhex("ffff82bf feff82bf")


def test_symbols_can_stand_wherever_a_number_does():
    program = """
        .set BASE, 4
        .set mul, 4
        SIZE = BASE * 4
        ds_read_b64 v[BASE:BASE+1], v0 offset:SIZE
        s_waitcnt lgkmcnt(BASE - 4)
        v_add_f32 v0, -|v1|, SIZE mul:mul
        start: s_mov_b32 s0, end - start
        end:
    """
    assert [each.text for each in assemble(program, "gfx900").instructions] == [
        "ds_read_b64 v[4:5], v0 offset:16",
        "s_waitcnt lgkmcnt(0)",
        "v_add_f32_e64 v0, -|v1|, 16 mul:4",
        "s_mov_b32 s0, 4",
    ]


def test_of_a_kernel_only_the_code_gives_bytes():
    kernel = f"""
        .amdgcn_target "amdgcn-amd-amdhsa--gfx900"
        .text
        .p2align 8
        k: {READ}
        .section .rodata,"a",@progbits
        .p2align 6, 0x0
        .amdhsa_kernel k
          .amdhsa_next_free_vgpr 3
        .end_amdhsa_kernel
        .text
        .p2alignl 4, 0xbf9f0000
        .amdgpu_metadata
        ---
        amdhsa.version: [1, 2]
        .end_amdgpu_metadata
    """
    listing = assemble(kernel, "gfx900")
    assert (listing.data, listing.labels) == (READ_ON_GFX900 + bytes.fromhex("00009fbf") * 2, {"k": 0})


def test_a_label_out_of_reach_is_refused():
    far = "s_branch end\n" + "v_mov_b32 v0, 100\n" * 16384 + "end:"
    assert complaint(far) == ("end", "the label is 32768 words away, and a branch reaches 32767")


@pytest.mark.parametrize(
    ("gpu", "line", "marked", "message"),
    [
        (
            "gfx900",
            "image_load v[0:3], v4, s[0:7] dmask:0xf tfe",
            "v[0:3]",
            "dmask 0xf with tfe needs 5 data registers, not 4",
        ),
        (
            "gfx1010",
            "image_load v0, v4, s[0:7] dmask:1 dim:3D a16",
            "v4",
            "dim 3D with a16 needs 2 address registers, not 1",
        ),
        ("gfx1010", "image_load v0, v4, s[0:7] dmask:1", "", "image_load needs dim with these operands"),
        ("gfx900", "image_load v0, v4, s[0:7] dim:1D", "dim:1D", "image_load has no dim on gfx900"),
        ("gfx900", "image_load v0, v4, s[0:3]", "s[0:3]", "expected 8 scalar registers"),
        ("gfx900", "image_load v0, v[0:5], s[0:7]", "v[0:5]", "expected 1, 2, 3 or 4 vector registers"),
        ("gfx900", "image_load v0, v4, s[2:9]", "s[2:9]", "a range of 8 s registers must start at a multiple of 4"),
        (
            "tonga",
            "image_gather4 v[0:3], v4, s[0:7], s[8:11] dmask:3",
            "dmask:3",
            "dmask must be 0x1, 0x2, 0x4 or 0x8 here, not 0x3",
        ),
        ("gfx900", "ds_read_b32 v0, v1 offset:65536", "offset:65536", "offset must be from 0 to 65535, not 65536"),
        ("gfx900", "ds_read_b32 v0, v1 gds gds", "gds", "gds is given twice"),
        ("gfx900", "ds_read_b32 v0", "", "too few operands: expected 1 vector register"),
        ("gfx900", "ds_read_b32 v0, v1, v2", "v2", "too many operands"),
        ("gfx900", "ds_read_b32 v0,, v1", ",", "unexpected ','"),
        ("gfx900", "ds_read_b64 v[255:256], v1", "v[255:256]", "gfx900 has v0 to v255, and no v256"),
        ("tahiti", "ds_read_b96 v[0:2], v1", "ds_read_b96", "tahiti has no instruction ds_read_b96"),
        ("gfx900", "s_mov_b32 null, 0", "null", "gfx900 has no register null"),
        ("gfx900", "s_mov_b32 scc, 0", "scc", "expected 1 scalar register, and scc cannot be used here"),
        ("gfx900", "s_mov_b32 s0, 1/0", "1/0", "division by zero"),
        ("gfx900", "v_rcp_f64 v[0:1], 0.1", "0.1", "a literal has 32 bits, which cannot hold this number exactly"),
        ("gfx900", "v_add_f32 v0, s1, s2", "s2", "too many scalar registers and literals: on gfx900 this can read 1"),
        ("gfx900", "v_add_f32_e64 v0, sext(v1), v2", "sext(v1)", "sext cannot be applied to this operand"),
        ("gfx900", "v_and_b32 v0, |v1|, v2", "|v1|", "abs cannot be applied to this operand"),
        ("gfx900", "v_add_f32 v0, v1, v2 mul:3", "mul:3", "mul must be 1, 2 or 4, not '3'"),
        ("gfx900", "v_mov_b32 v0, v1 row_shl:16", "row_shl:16", "row_shl must be 1 to 15, not '16'"),
        ("gfx900", "v_mov_b32_dpp v0, v1", "", "v_mov_b32_dpp needs quad_perm with these operands"),
        ("gfx900", "v_pk_add_f16 v0, v1, v2 op_sel:[0,0,1]", "op_sel:[0,0,1]", "op_sel has 2 items here, not 3"),
        ("gfx900", "s_sendmsg sendmsg(MSG_INTERRUPT, 1)", "sendmsg(MSG_INTERRUPT, 1)", "MSG_INTERRUPT takes nothing"),
        ("gfx900", "ds_read_b32 v0, v1 offset:SIZE", "offset:SIZE", "the symbol 'SIZE' is not defined"),
        ("gfx900", "tbuffer_load_format_x v0, off, s[0:3], dfmt:1, 0 format:2", "format:2", "format is given twice"),
        (
            "gfx1030",
            "v_lshlrev_b64 v[0:1], s0, s[2:3]",
            "s[2:3]",
            "too many scalar registers and literals: on gfx1030 this can read 1",
        ),
        ("gfx900", "v_mov_b32 v0, 1e999", "1e999", "1e999 is too large for 32 bits"),
        ("gfx900", "v_cvt_f32_f16 v0, 1e-9", "1e-9", "1e-9 is too small for 16 bits"),
        ("gfx900", "s_branch nowhere", "nowhere", "the symbol 'nowhere' is not defined"),
        ("gfx900", "a:\na:", "a", "the label 'a' is already defined"),
        ("gfx900", ".macro a", ".macro", "the directive .macro is not supported"),
    ],
)
def test_a_bad_line_has_its_place_and_cause(gpu, line, marked, message):
    assert complaint(line, gpu) == (marked, message)


def test_a_misspelt_mnemonic_gets_a_hint():
    (diagnostic,) = assemble("ds_raed_b32 v0, v1", "tonga", keep_going=True).diagnostics
    assert diagnostic.help == "did you mean 'ds_read_b32'?"


@pytest.mark.parametrize(("typed", "meant"), [("ofset:4", "offset"), ("OFFSET:4", "offset"), ("GDS", "gds")])
def test_a_misspelt_modifier_gets_a_hint(typed, meant):
    assert complaint(f"ds_read_b32 v0, v1 {typed}")[1].endswith(f"did you mean '{meant}'?")


def test_every_bad_line_is_raised_or_with_keep_going_listed():
    text = f"bogus\n{READ}\n  s_nop v0"
    with pytest.raises(TdgenError) as raised:
        assemble(text, "gfx900", name="a.s")
    assert [str(each.span) for each in raised.value.diagnostics] == ["a.s:1:1", "a.s:3:9"]
    assert assemble(text, "gfx900", keep_going=True).data == READ_ON_GFX900


@pytest.mark.parametrize(
    ("gpu", "line", "as_llvm_mc_has_it"),
    [
        ("tonga", "image_load v[0:1], v4, s[0:7] dmask:1 lwe", "image_load v0, v4, s[0:7] dmask:1 lwe"),
        ("tahiti", "image_store v[0:3], v4, s[0:7] dmask:1", "image_store v0, v4, s[0:7] dmask:1"),
        ("gfx810", "image_store v[0:3], v4, s[0:7] dmask:15 d16", "image_store v[0:1], v4, s[0:7] dmask:15 d16"),
        (
            "gfx900",
            "image_gather4 v[0:3], v4, s[0:7], s[8:11] dmask:1 d16",
            "image_gather4 v[0:1], v4, s[0:7], s[8:11] dmask:1 d16",
        ),
    ],
)
def test_the_wider_data_that_compilers_print_has_the_same_bytes(gpu, line, as_llvm_mc_has_it):
    assert assemble(line, gpu).data == assemble(as_llvm_mc_has_it, gpu).data


def test_a_d16_workaround_is_refused_on_a_gpu_without_the_bug():
    assert "needs 2 data registers, not 4" in complaint("image_store v[0:3], v4, s[0:7] dmask:15 d16", "gfx900")[1]


@pytest.mark.parametrize(
    ("gpu", "features", "message"),
    [
        ("gfx9000", [], "unknown GPU 'gfx9000'"),
        ("gfx900", ["+a17"], "unknown feature 'a17'"),
        ("gfx900", ["+gfx10"], "gfx900 has 2 generations and not one"),
    ],
)
def test_a_bad_gpu_is_refused(gpu, features, message):
    with pytest.raises(TdgenError, match=message):
        assemble("", gpu, features=features)


def test_tables_of_another_target_are_refused(package_of):
    package = package_of('def : ProcessorModel<"tiny", NoSchedModel, []>; def R0 : Register<"r0">;')
    with pytest.raises(TdgenError, match="do not describe a GCN or RDNA GPU"):
        assemble("", "tiny", package=package)
