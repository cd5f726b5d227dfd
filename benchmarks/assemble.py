"""Times the assembler and the disassembler on seeded image, local-memory, buffer and ALU instructions.

    python -m benchmarks.assemble [LINES]

Each figure is the least processor time of several calls. A call starts with empty caches, and includes printing.
"""

from __future__ import annotations

import random
import re
import sys
import time
from collections.abc import Callable
from functools import partial

from tdgen.backend import Listing, assemble, disassemble

_RUNS = 3
# Vn stands for n vector registers, Sn for n scalar ones, and N for a number.
_LINES = [
    "ds_read_b32 V1, V1 offset:N",
    "ds_write2_b64 V1, V2, V2 offset0:4 offset1:8",
    "ds_add_rtn_u32 V1, V1, V1 offset:N gds",
    "tbuffer_load_format_xyzw V4, V1, S4, 0 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT] offen offset:N",
    "buffer_store_dword V1, V2, S4, S1 idxen offen offset:N glc",
    "image_sample V4, V2, S8, S4 dmask:0xf DIM",
    "image_load V3, V2, S8 dmask:0x3 DIM unorm tfe",
    "v_add_f32 V1, S1, V1",
    "v_mov_b32 V1, N",
    "s_waitcnt vmcnt(0) lgkmcnt(0)",
]


def program(count: int, dim: str) -> str:
    draw = random.Random(0)

    def fill(match: re.Match[str]) -> str:
        if match[0] == "N":
            return str(draw.randrange(4096))
        prefix, width = match[1].lower(), int(match[2])
        first = draw.randrange(250) if prefix == "v" else draw.randrange(0, 92, 4)
        return f"{prefix}{first}" if width == 1 else f"{prefix}[{first}:{first + width - 1}]"

    return re.sub(r"\b(?:([VS])(\d)|N)\b", fill, "\n".join(draw.choices(_LINES, k=count)).replace("DIM", dim))


def rate(job: Callable[[], Listing]) -> float:
    """Instructions a second."""
    rates = []
    for _ in range(_RUNS):
        start = time.process_time()
        listing = job()
        rates.append(listing.text.count("\n") / (time.process_time() - start))
    return max(rates)


def main(count: int) -> None:
    for gpu, dim in [("gfx900", ""), ("gfx1030", "dim:SQ_RSRC_IMG_2D")]:
        text = program(count, dim)
        data = assemble(text, gpu).data
        print(f"{gpu:8} {rate(partial(assemble, text, gpu)):8,.0f} lines assembled a second")
        print(f"{gpu:8} {rate(partial(disassemble, data, gpu)):8,.0f} instructions disassembled a second")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
