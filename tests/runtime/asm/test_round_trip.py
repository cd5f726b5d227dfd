"""Seeded properties: random instructions survive printing, assembling and decoding."""

import random
from contextlib import suppress

import pytest

from tdgen.integrations.starter import starter_files
from tdgen.runtime import Codec, DecodeError, Machine


def random_instructions(machine, draw, each=60):
    """The bytes of valid instructions, made by filling each encoding's fields with random bits."""
    for encoding in machine.package.encodings.ENCODINGS.values():
        for _ in range(each):
            bits = draw.getrandbits(32) & draw.choice([-1, draw.getrandbits(32)]) & ~encoding.mask
            data = (encoding.value | bits % (1 << 8 * encoding.size)).to_bytes(encoding.size, machine.byte_order)
            with suppress(DecodeError):
                yield data, machine.decode(data)


@pytest.mark.slow
@pytest.mark.parametrize("aliases", [True, False])
def test_every_instruction_of_the_starter(package_of, aliases):
    package = package_of(starter_files("mycpu", "hatchling")["defs/cpu.td"])
    machine, codec, seen = Machine(package, aliases=aliases), Codec(package), set()
    for data, decoded in random_instructions(machine, random.Random(0)):
        assert machine.assemble(machine.format(decoded.name, decoded.operands)).data == data
        assert machine.encode(decoded.name, decoded.operands) == data
        assert codec.decode(data) == decoded
        seen.add(decoded.name)
    assert seen == set(package.encodings.ENCODINGS)


@pytest.mark.parametrize("aliases", [True, False])
def test_every_kind_of_declaration(package, aliases):
    """A long instruction may come back as a short one, which is written alike."""
    machine, seen = Machine(package, "+mul,+short", aliases=aliases), set()
    for data, (name, operands, _) in random_instructions(machine, random.Random(1)):
        if name == "SWAP" and operands["a"] == operands["c"]:
            continue
        text = machine.format(name, operands)
        assert machine.disassemble(data).statements[0].text == text  # This prints from the word, by another way.
        again = machine.assemble(text).data
        assert again == data or (len(again) < len(data) and name in ("SET", "FAR"))
        seen.add(name)
    assert seen == set(package.encodings.ENCODINGS) - {"HIDE"}
