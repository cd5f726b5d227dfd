"""How many small shaders the compiler gets through in a second, and how its time grows with a function's length.

python -m benchmarks.compile_speed [--mcpu GPU] [FILE.ll ...]
"""

from __future__ import annotations

import argparse
import time
from pathlib import Path

from tdgen.backend import compile_ir

_PARAMETERS = "<8 x i32> inreg %image, <4 x i32> inreg %other, ptr addrspace(3) %local, float %x0, i32 %i"
_SAMPLER = "<8 x i32> %image, <4 x i32> %other, i1 0, i32 0, i32 0"
# Each turns the float {a} into the float {b}.
_STEPS = [
    [
        "{b}.v = call <4 x float> @llvm.amdgcn.image.sample.2d(i32 15, float {a}, float %x0, " + _SAMPLER + ")",
        "{b} = extractelement <4 x float> {b}.v, i32 2",
    ],
    [
        "{b}.i = bitcast float {a} to i32",
        "{b}.v = call {{float, i32}} @llvm.amdgcn.image.load.1d(i32 1, i32 {b}.i, <8 x i32> %image, i32 1, i32 0)",
        "{b} = extractvalue {{float, i32}} {b}.v, 0",
    ],
    [
        "{b}.i = fptoui float {a} to i32",
        "{b} = call float @llvm.amdgcn.struct.tbuffer.load(<4 x i32> %other, i32 {b}.i, i32 %i, i32 0, i32 22, i32 0)",
    ],
    [
        "{b}.p = getelementptr float, ptr addrspace(3) %local, i32 4",
        "store float {a}, ptr addrspace(3) {b}.p",
        "{b} = load float, ptr addrspace(3) %local",
    ],
]


def shader(name: str, steps: range) -> tuple[str, int]:
    """A function, and the instructions in it."""
    lines = [
        line.format(a=f"%x{count}", b=f"%x{count + 1}")
        for count, step in enumerate(steps)
        for line in _STEPS[step % len(_STEPS)]
    ]
    head = f"define amdgpu_ps float @{name}({_PARAMETERS}) {{"
    return "\n".join([head, *lines, f"ret float %x{len(steps)}", "}\n"]), len(lines) + 1


def kernel(pieces: int) -> tuple[str, int]:
    """Five blocks to a piece: a divergent loop around a branch, which depends on the piece before."""
    lines = ["%v0 = call i32 @llvm.amdgcn.workitem.id.x()", "br label %start0"]
    for n in range(pieces):
        sums = [f"%s{n}.{k + 1} = {('add', 'xor', 'mul')[k % 3]} i32 %s{n}.{k}, %v{n}" for k in range(38)]
        lines += [
            f"start{n}:",
            f"br label %head{n}",
            f"head{n}:",
            f"%s{n}.0 = phi i32 [%v{n}, %start{n}], [%v{n + 1}, %tail{n}]",
        ]
        lines += [*sums, f"%odd{n} = trunc i32 %s{n}.38 to i1", f"br i1 %odd{n}, label %load{n}, label %tail{n}"]
        lines += [f"load{n}:", f"%w{n} = load i32, ptr addrspace(1) %out", f"br label %tail{n}", f"tail{n}:"]
        lines += [f"%v{n + 1} = phi i32 [%w{n}, %load{n}], [%s{n}.38, %head{n}]", f"%c{n} = icmp ult i32 %v{n + 1}, 9"]
        lines += [f"br i1 %c{n}, label %head{n}, label %end{n}", f"end{n}:"]
        lines += [f"store i32 %v{n + 1}, ptr addrspace(1) %out", f"%u{n} = freeze i32 0", f"br label %start{n + 1}"]
    lines += [f"start{pieces}:", "ret void"]
    head = 'target triple = "amdgcn-amd-amdhsa"\ndefine amdgpu_kernel void @long(ptr addrspace(1) %out) {'
    return "\n".join([head, *lines, "}\n"]), sum(not line.endswith(":") for line in lines)


def seconds(text: str, gpu: str) -> tuple[float, int]:
    """The best processor time of three runs, and the functions compiled."""
    times = []
    for _ in range(3):
        start = time.process_time()
        assembly = compile_ir(text, gpu, keep_going=True).text
        times.append(time.process_time() - start)
    return min(times), assembly.count("; vector registers")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mcpu", default="gfx1030")
    parser.add_argument("files", nargs="*", type=Path, help="time these in place of the built-in small shaders")
    args = parser.parse_args()
    small = "".join(shader(f"f{n}", range(n, n + 1))[0] for n in range(400))
    runs = [seconds(text, args.mcpu) for text in [path.read_text(encoding="utf-8") for path in args.files] or [small]]
    total, functions = map(sum, zip(*runs, strict=True))
    print(f"{functions} functions: {functions / total:.0f} a second")
    straight = [(1, *shader("long", range(steps))) for steps in (500, 1000, 2000, 4000)]
    for blocks, text, instructions in straight + [(5 * pieces, *kernel(pieces)) for pieces in (25, 50, 100, 200)]:
        elapsed, compiled = seconds(text, args.mcpu)
        if not compiled:
            raise SystemExit(f"the function of {instructions} instructions did not compile")
        each = elapsed / instructions * 1e6
        print(f"{instructions:6} instructions in {blocks:4} blocks: {elapsed:5.2f} s, {each:4.0f} us each")


if __name__ == "__main__":
    main()
