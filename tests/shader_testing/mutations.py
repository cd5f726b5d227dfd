"""Damages valid IR a few tokens at a time, so that much of it still gets past the reader."""

import random
import re
from pathlib import Path

from .random_shaders import RandomShader

TOKEN = re.compile(r"<\d+ x \w+>|ptr addrspace\(\d\)|[%@!#]?[-\w.]+|\s+|.")
TYPES = [
    "i1",
    "i3",
    "i8",
    "i16",
    "i32",
    "i48",
    "i64",
    "i128",
    "half",
    "float",
    "double",
    "void",
    "ptr",
    "{}",
    "[0 x i8]",
]
TYPES += ["<3 x i1>", "<1 x i32>", "<5 x half>", "<3 x i8>", "<2 x i64>", "<4 x i32>", "<20 x float>", "{float, i32}"]
TYPES += ["[2 x float]", "ptr addrspace(3)", "ptr addrspace(8)", "<2 x ptr addrspace(3)>"]
VALUES = ["0", "1", "-1", "3", "16", "4096", "2147483648", "poison", "zeroinitializer", "null"]
OTHERS = [*'(){}[]<>,="%@\0é', "volatile", "define", "inreg"]
EVERGREEN = """define amdgpu_ps float @f() {
  %a = call float @llvm.R600.load.input.linear(i32 5)
  %b = call float @llvm.R600.load.input.position(i32 7)
  %c = call i1 @llvm.R600.load.input.face(i32 8)
  %d = select i1 %c, float %a, float %b
  ret float %d
}"""


def samples():
    unusual = (Path(__file__).parents[1] / "backend/unusual.ll").read_text(encoding="utf-8")
    head, *functions = re.split(r"(?=^define)", unusual, flags=re.M)
    shaders = [RandomShader(seed, "gfx1010", 2).finish(9)[0] for seed in range(20)]
    return [EVERGREEN, *(head + function for function in functions * 3), *shaders]


def mutate(text, seed):
    rng = random.Random(seed)
    for _ in range(rng.choice([1, 1, 2, 3])):
        tokens = TOKEN.findall(text)
        position = rng.choice([n for n, token in enumerate(tokens) if not token.isspace()])
        kind = rng.randrange(6)
        if kind == 0:  # one type for another, everywhere
            old, new = rng.choice([token for token in tokens if token in TYPES] or TYPES), rng.choice(TYPES)
            tokens = [new if token == old else token for token in tokens]
        elif kind in (1, 2):  # one operand for another
            operands = [n for n, token in enumerate(tokens[:-3]) if token in TYPES and tokens[n + 3][0] in ",)"]
            position = rng.choice(operands or [0])
            type = rng.choice(TYPES) if kind == 1 else tokens[position]
            tokens[position : position + 3] = [f"{type} {rng.choice(VALUES)}"]
        elif kind == 3:
            tokens[position] = rng.choice([rng.choice(tokens), *rng.sample(OTHERS + TYPES + VALUES, 2)])
        else:
            del tokens[position : position + rng.choice([1, 5, 10])]
        text = "".join(tokens) + " ;"
    return text
