"""The memory and the images that a shader sees."""

import zlib
from collections import ChainMap

LANES = 4  # one quad of pixels


def scramble(*items):
    return zlib.crc32(repr(items).encode())


class World:
    """Memory starts as noise. A texel is a hash of all that addresses it, so any wrong operand changes it."""

    def __init__(self):
        self.written, self.constants = {}, {}

    def read(self, space, address, size):
        places = [(space, address + offset) for offset in range(size)]
        known = ChainMap(self.written, self.constants)
        return int.from_bytes(bytes(known.get(place, scramble(place) & 0xFF) for place in places), "little")

    def write(self, space, address, size, value):
        for offset in range(size):
            self.written[space, address + offset] = value >> 8 * offset & 0xFF

    @staticmethod
    def texel(operation, descriptors, address, neighbour, channel, bits):
        """`neighbour` is the address in the next pixel, where the operation takes derivatives."""
        return scramble(operation, tuple(descriptors), tuple(address), tuple(neighbour), channel) % (1 << bits)

    @staticmethod
    def is_resident(address):
        return scramble(tuple(address)) & 16 == 0
