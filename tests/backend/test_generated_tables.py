"""The generated tables by themselves, and a changed copy of them under the compiler."""

import shutil
from collections import defaultdict
from pathlib import Path

import pytest
from shader_testing.snippets import function
from tdgen.generated import gcn

from tdgen.cli.main import main
from tdgen.runtime import Memory, Node, Selector, enabled_features

DEFS = Path(__file__).parents[2] / "defs"


def select(node, **hooks):
    """Selects with only the hooks given. The others say no."""
    tables = ("ImmediateSets", "ImmediateTransforms", "UniformFragments", "DivergentFragments", "AddressPatterns")
    names = ["SplitFormat", *(row.Name for table in tables for row in gcn.tables.TABLES[table])]
    answers = defaultdict(lambda: lambda *_, **__: None, hooks)
    selector = Selector(gcn, enabled_features(gcn, "tahiti"), {name: answers[name] for name in names})
    return selector.select([node]).instructions[-1]


def test_an_image_variant_is_found_by_its_widths_and_back():
    row = gcn.tables.image_variant("IMAGE_LOAD", "contiguous", 5, 2)
    assert row.Instruction == "IMAGE_LOAD_V5_V2"
    assert gcn.tables.image_variant_of("IMAGE_LOAD_V5_V2") == row
    operands = gcn.instructions.INSTRUCTIONS[row.Instruction].operands
    assert [operand.type for operand in operands[:3]] == ["VReg_160", "VReg_64", "SReg_256"]


def test_a_sign_extending_local_load_selects_ds_read_i8():
    address = Node("input", "i32")
    load = Node("ld", "i32", [address], memory=Memory("i8", address_space=3, extension="sign"))
    selected = select(load, LocalAddress=lambda value: (value, 0))
    assert (selected.op, selected.operands) == ("DS_READ_I8", (address, 0, 0))


def test_a_two_channel_store_selects_tbuffer_store_format_xy():
    data, resource, offset = Node("input", "v2i32"), Node("input", "v4i32"), Node("input", "i32")
    operands = [data, resource, offset, offset, Node("timm", "i32", value=22), Node("timm", "i32", value=0)]
    store = Node("llvm.amdgcn.raw.tbuffer.store", (), operands, memory=Memory("v2i32"))
    selected = select(store, BufferOffset=lambda value: (value, 0), format_of=lambda value: value)
    assert selected.op == "TBUFFER_STORE_FORMAT_XY_OFFEN"
    assert selected.operands[:5] == (data, offset, resource, offset, 22)


def append(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


@pytest.mark.slow
def test_new_operations_need_a_change_to_the_definitions_alone(tmp_path, capsys):
    defs, tables, shader = shutil.copytree(DEFS, tmp_path / "defs"), tmp_path / "tables", tmp_path / "shader.ll"
    append(defs / "gcn/ds.td", "def DS_NAND_RTN_B32 : DSInstruction<Op<0xf0>, 1, [1]>;\n")
    append(
        defs / "gcn/patterns/local.td",
        """
        def atomic_load_nand : AtomicNode<SDTAtomic2>;
        def : LocalUpdate<atomic_load_nand, DS_NAND_RTN_B32, i32>;
        """,
    )
    operations = defs / "gcn/image/operations.td"
    line = "  def IMAGE_ATOMIC_SWAP "
    operations.write_text(
        operations.read_text().replace(line, f"def IMAGE_ATOMIC_NAND : ImageAtomic<Op<0x70>>;\n{line}")
    )
    shader.write_text(
        function(
            "<8 x i32> inreg %r, ptr addrspace(3) %p, i32 %x",
            "%q = getelementptr i32, ptr addrspace(3) %p, i32 2",
            "%v = atomicrmw nand ptr addrspace(3) %q, i32 %x monotonic",
            "%w = call i32 @llvm.amdgcn.image.atomic.nand.1d(i32 %v, i32 %x, <8 x i32> %r, i32 0, i32 0)",
        )
    )
    command = ["compile", str(shader), "--mcpu", "gfx900"]
    assert main(command) == 1
    assert main([str(defs), "-o", str(tables)]) == 0
    capsys.readouterr()
    assert main([*command, "--tables", str(tables)]) == 0
    assembly = capsys.readouterr().out
    assert "ds_nand_rtn_b32 v0, v0, v1 offset:8" in assembly
    assert "image_atomic_nand v0, v1, s[0:7] dmask:0x1 unorm glc" in assembly
