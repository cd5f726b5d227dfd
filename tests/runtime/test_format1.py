"""What users stored with the first release still works: a package of format 1, and copies of its templates."""

import importlib
import sys
from pathlib import Path

import pytest

from tdgen.runtime import Codec, Node, Selector

FOLDER = Path(__file__).parent / "format1"
SOURCE = (FOLDER / "tiny.td").read_text()


@pytest.fixture
def tiny(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    yield importlib.import_module("tiny")
    for name in [name for name in sys.modules if name.split(".")[0] == "tiny"]:
        del sys.modules[name]


def test_it_encodes_decodes_and_selects(tiny):
    assert tiny.FORMAT == 1
    operands = {"d": "R1", "a": "R2", "b": "R3"}
    assert Codec(tiny).encode("ADD", operands) == bytes([0b01_01_10_11])
    assert Codec(tiny, processor="big").decode(bytes([0b10_01_10_11, 0])) == ("ADD", operands, 2)
    assert Codec(tiny).format("ADD", operands) == "add r1, r2, r3"
    assert tiny.registers.sub_register("R2_R3", "hi") == "R3"
    x = Node("input", "i32", value="x")
    assert Selector(tiny).select([], live_out=[Node("add", "i32", [x, x])]).instructions[-1].op == "ADD"


def test_anonymous_records_keep_their_names(tiny, package_of):
    assert package_of(SOURCE).tables.Rows == tiny.tables.Rows


def test_copies_of_its_templates_give_the_same_rows(package_of):
    ours, theirs = package_of(SOURCE), package_of(SOURCE, templates=(FOLDER / "templates",))
    assert "format2" not in Path(theirs.encodings.__file__).read_text()
    assert theirs.encodings.ENCODINGS == ours.encodings.ENCODINGS
    assert theirs.encodings.ALTERNATIVES == ours.encodings.ALTERNATIVES
    assert theirs.instructions.INSTRUCTIONS == ours.instructions.INSTRUCTIONS
    assert theirs.registers.REGISTERS == ours.registers.REGISTERS
