"""Times the runtime's codec on the tables of defs/.

    python -m benchmarks.codec [GPU]

The input is a seeded stream in which every decodable instruction is equally likely, with random operands. The figures
are in processor time, and include preparing each instruction on its first use.
"""

from __future__ import annotations

import importlib
import random
import sys
import time
from collections.abc import Iterator
from itertools import islice
from types import ModuleType

from tdgen.runtime import Codec, DecodeError

_COUNT = 200_000


def random_instructions(package: ModuleType, gpu: str) -> Iterator[bytes]:
    codec, seeded = Codec(package, processor=gpu), random.Random(0)
    encodings = map(codec.encoding, filter(codec.available, package.instructions.INSTRUCTIONS))
    decodable = [encoding for encoding in encodings if encoding and encoding.decodable]
    while True:
        encoding = seeded.choice(decodable)
        data = (encoding.value | seeded.getrandbits(8 * encoding.size) & ~encoding.mask).to_bytes(
            encoding.size, "little"
        )
        try:
            yield data[: codec.decode(data).size]
        except DecodeError:
            continue  # A field names no register of its class.


def main(gpu: str = "gfx1030") -> None:
    package = importlib.import_module("tdgen.generated.gcn")
    stream = b"".join(islice(random_instructions(package, gpu), _COUNT))
    codec, offset, decoded = Codec(package, processor=gpu), 0, []
    start = time.process_time()
    while offset < len(stream):
        decoded.append(codec.decode(stream, offset))
        offset += decoded[-1].size
    middle = time.process_time()
    for name, operands, _ in decoded:
        codec.encode(name, operands)
    end = time.process_time()
    print(f"{gpu}: {_COUNT / (middle - start):,.0f} decoded and {_COUNT / (end - middle):,.0f} encoded a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
