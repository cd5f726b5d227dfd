"""Runs a random function with control flow in the emulator, and compares it with the function's own interpreter.

python -m shader_testing.launch COUNT      (in tests/) does that for as many seeds.
"""

import re
import sys

from tdgen.backend import compile_ir

from .emulator import Wave
from .random_flow import IMAGE, KINDS, LOCAL_SIZE, OUTPUT, SAMPLER, RandomFlow
from .snippets import GPUS
from .world import LANES, World

ARGUMENTS = 0x5000


def run_kernel(assembly, gpu, world, arguments, items):
    """One work-group, a quad to a wave. Each wave runs alone until a barrier."""
    for number, dword in enumerate(arguments):
        world.constants.update({("global", ARGUMENTS + 4 * number + n): dword >> 8 * n & 0xFF for n in range(4)})
    scalars = [ARGUMENTS, 0] * bool(re.search(r"kernarg_segment_ptr 1", assembly)) + [0]
    waves = [Wave(gpu, world, scalars, [range(n, n + LANES)], 2**LANES - 1) for n in range(0, items, LANES)]
    runs = [wave.until_barriers(assembly) for wave in waves]
    while any(waiting := [next(run, False) for run in runs]):
        assert all(waiting), "only some waves come to a barrier"


def check_flow(seed):
    """The seed also chooses the kind of function, the GPU and the size of a wave. Returns the assembly."""
    kind, gpus = KINDS[seed % len(KINDS)], GPUS[1:] if KINDS[seed % len(KINDS)] == "kernel" else GPUS
    function, gpu, world = RandomFlow(seed, kind), gpus[seed // len(KINDS) % len(gpus)], World()
    features = ["+wavefrontsize64"] * (seed % 5 == 0)
    assembly = compile_ir(function.text(), gpu, features=features).text
    arguments = [OUTPUT % 2**32, OUTPUT >> 32, *function.inputs]
    if kind == "kernel":
        run_kernel(assembly, gpu, world, arguments, LOCAL_SIZE)
        assert world.written == function.expected([True] * LOCAL_SIZE)[0], seed
        return assembly
    live = function.random.choice([0b1111, 0b0111, 0b1010, 0b0110])
    wave = Wave(gpu, world, arguments + IMAGE + SAMPLER, [range(LANES)], live).run(assembly)
    written, survivors = function.expected([bool(live >> lane & 1) for lane in range(LANES)])
    assert world.written == written, seed
    assert kind != "killing" or (set(wave.active) == survivors if "exp null" in assembly else survivors), seed
    assert wave.exports == ([] if survivors else [("null", {})]), seed
    return assembly


if __name__ == "__main__":
    for seed in (seeds := range(*map(int, sys.argv[1:]))):
        check_flow(seed)
    print(f"{len(seeds)} right")
