"""`tdgen diff` builds only what a change reaches. Random edits must give what building everything gives."""

import random
import re

import pytest

from tdgen.review.diff import matching, sameness
from tdgen.review.diff.effects import models

MORE = """def Mul : SubtargetFeature<"mul", "HasMul", "true", "">;
def HasMul : Predicate<"mul">, AssemblerPredicate<(all_of Mul)>;
def small : ImmLeaf<i32, [{ return Imm < 4; }]>;
def inc : PatFrag<(ops node:$a), (add node:$a, 1)>;
class Cost<int n> { int Id = n; int Cycles = 2; }
def Costs : GenericTable { let FilterClass = "Cost"; let Fields = ["Id", "Cycles"]; }
def LD : Op<8, "ld", (ins GPR:$b)>, Cost<1>;
def MUL : Op<9, "mul", (ins GPR:$b)>, Cost<2>, Requires<[HasMul]>;
"""
LOOSE = """def : Pat<(inc i32:$x), (ADD_i $x, 1)>;
def : Pat<(add i32:$x, 1), (SUB_i $x, 3)>;
def : Pat<(add i32:$x, small:$y), (SUB_i $x, $y)>;
def : Pat<(i32 (load (add i32:$x, i32:$y))), (LD $x, $y)>;
def : Pat<(mul i32:$x, i32:$y), (MUL $x, $y)>, Requires<[HasMul]>;
def : Pat<(mul i32:$x, 2), (ADD_r $x, $x)>;
def : InstAlias<"inc $r", (ADD_i GPR:$r, GPR:$r, 1)>;
defm : Alu<10, "or", or>;
def : Cost<3>;
""".splitlines()
SWAPS = {"add": "sub", "mul": "xor", "GPR": "Imm", "ADD_i": "SUB_i", "HasMul": "", "i32": "i16"}


def edited(text, rng):
    """Another number or name, and a line that is dropped, repeated or moved."""
    lines = list(LOOSE)
    line = lines.pop(rng.randrange(len(lines)))
    for _ in range(rng.choice([0, 1, 1, 1, 2])):
        lines.insert(rng.randrange(len(lines) + 1), line)
    text += "\n".join(lines if rng.random() < 0.6 else LOOSE)
    word = rng.choice(list(re.finditer(rf"(?<![.{{\w])\d+\b(?!\.)|(?<=[(\[])({'|'.join(SWAPS)})\b", text)))
    return text[: word.start()] + (SWAPS[word[0]] if word[1] else str(int(word[0]) ^ 1)) + text[word.end() :]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(16))
def test_the_shortcuts_change_nothing(diff, cpu, monkeypatch, seed):
    old, new = cpu + MORE + "\n".join(LOOSE), edited(cpu + MORE, random.Random(seed))
    quick = diff(old, new, "--all")
    monkeypatch.setattr(sameness.Sameness, "holds", lambda self, old, new: False)
    monkeypatch.setattr(matching.Matching, "concerns", lambda self, *names, fields=None: True)
    monkeypatch.setattr(models, "_reaches_selection", lambda matching: True)
    whole = diff(old, new, "--all")
    assert quick.status == whole.status
    assert sorted(re.findall(r"[^\s,]+", quick.out)) == sorted(re.findall(r"[^\s,]+", whole.out))
