"""Seeded properties of the codec over every instruction in defs/."""

import importlib
import pkgutil
import random

import pytest
import tdgen.generated

from tdgen.runtime import Codec, DecodeError


@pytest.fixture(params=[found.name for found in pkgutil.iter_modules(tdgen.generated.__path__)])
def package(request):
    return importlib.import_module(f"tdgen.generated.{request.param}")


def codecs(package):
    return [Codec(package, processor=processor) for processor in package.features.PROCESSORS or [None]]


def random_operands(package, encoding, seeded):
    """A value for each operand that has bits."""
    instruction, operands = package.instructions.INSTRUCTIONS[encoding.name], {}
    for name, mask in encoding.operand_masks().items():
        kind = package.instructions.OPERAND_TYPES[instruction.operand(name).type]
        if kind.register_class:
            operands[name] = random_register(package.registers, kind.register_class, mask, seeded)
        else:
            bits = seeded.getrandbits(mask.bit_length()) & mask
            operands[name] = bits - (kind.signed and bits >> mask.bit_length() - 1) * (1 << mask.bit_length())
    for operand in instruction.flat_operands:
        if operand.tied_to and (value := operands.get(operand.tied_to, operands.get(operand.name))):
            operands |= {operand.name: value, operand.tied_to: value}
    return operands


def random_register(registers, register_class, mask, seeded):
    """One that the field can tell from the first of its class."""
    members = registers.REGISTER_CLASSES[register_class].members
    while True:
        name = seeded.choice(members)
        if not (registers.REGISTERS[name].encoding ^ registers.REGISTERS[members[0]].encoding) & ~mask:
            return name


@pytest.mark.slow
def test_decoding_inverts_encoding(package):
    seeded, tried = random.Random(0), {}
    for codec in codecs(package):
        for name in filter(codec.available, package.instructions.INSTRUCTIONS):
            if encoding := codec.encoding(name):
                tried.setdefault(encoding, codec)
    assert {encoding.name for encoding in tried} == {
        encoding.name for encoding in (*package.encodings.ENCODINGS.values(), *package.encodings.ALTERNATIVES)
    }
    for encoding, codec in tried.items():
        operands = random_operands(package, encoding, seeded)
        data = codec.encode(encoding.name, operands)
        assert operands.items() <= codec.decode_as(encoding.name, data).operands.items(), encoding.name
        if encoding.decodable:
            name, decoded, size = codec.decode(data)
            assert (codec.encode(name, decoded), size) == (data, len(data)), encoding.name
            assert name == encoding.name or codec.encoding(name).mask.bit_count() > encoding.mask.bit_count()


@pytest.mark.slow
def test_random_bytes_decode_or_raise_our_error(package):
    seeded, outcomes = random.Random(0), set()
    for codec in codecs(package):
        encodings = list(filter(None, map(codec.encoding, package.instructions.INSTRUCTIONS)))
        for _ in range(2000):
            # Few wholly random words match anything, so half of them start from an instruction's fixed bits.
            near = seeded.choice(encodings)
            word = near.value | seeded.getrandbits(8 * near.size) & ~near.mask
            data = seeded.choice([seeded.randbytes(20), word.to_bytes(near.size, "little")])[: seeded.randrange(40)]
            try:
                name, operands, size = codec.decode(data)
            except DecodeError:
                outcomes.add("refused")
            else:
                outcomes.add("decoded")
                assert codec.decode(codec.encode(name, operands)) == (name, operands, size)
    assert outcomes == {"decoded", "refused"}
