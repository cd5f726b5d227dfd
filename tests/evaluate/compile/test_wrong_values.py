"""A value of any kind can reach any operator, as `?` or as a defm's argument. None may end in a Python exception."""

import itertools

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.base.source import SourceFile
from tdgen.evaluate import ReadOptions, read_text

START = "class R { int n = 1; bits<2> b = 1; } def r : R; def other; class Box<int n> { int N = !add(n, 1); }"
VALUES = ["?", "7", "0b101", "{1, ?}", '"s"', "[{c}]", "r", "other", "(r 1)", "[1]", '["s", ?]', "[r]", "[[1]]"]
USES = {
    "int": "!add(x, 1); !and(x, x); !not(x); !shl(1, x); !eq(x, 1); !lt(x, x); !if(x, 1, 2); !cond(x: 1); [1, 2][x]; "
    '!cast<bits<3>>(x); !cast<bit>(x); "a" # x; !range(x); !listsplat(1, x); Box<x>.N; !substr("ab", x)',
    "string": 'x # "a"; !subst("a", "b", x); !subst(x, "b", "a"); !subst("a", x, "a"); !cast<R>(x); !exists<R>(x); '
    '!size(x); !eq(x, "a"); !toupper(x); !find(x, x); !interleave([x], x); !match(x, x); !dag(r, [1], [x])',
    "list<int>": "x[0]; x[!size(x)]; x[x]; x # x; !head(x); !tail(x); !foreach(i, x, !add(i, 1)); !filter(i, x, i); "
    '!foldl(0, x, a, i, !add(a, i)); !sort(i, x, i); !interleave(x, ""); !listremove(x, x); !listflatten([x])',
    "R": "x.n; x.b; {x.b{0}}; !isa<R>(x); !cast<string>(x); !eq(x, r); (x x); !setdagop((r), x); !subst(x, r, r)",
    "dag": "!con(x, x); !foreach(i, x, i); !getdagop(x); !getdagarg<int>(x, 0); !setdagarg(x, 0, 1); !size(x)",
    "bits<2>": "x{1}; {x, 0}; !add(x, 1); !if(x{0}, x, 0)",
}


@pytest.mark.slow
@pytest.mark.parametrize("declared", USES)
def test_each_use_gives_a_value_or_an_error(declared):
    outcomes = set()
    for use, value in itertools.product(USES[declared].split("; "), VALUES):
        text = f"{START} multiclass M<{declared} x> {{ def _a {{ dag d = (r {use}); }} }} defm X : M<{value}>;"
        try:
            outcomes.add(read_text(SourceFile("test.td", text), ReadOptions())["X_a"].get_dag("d").operator.name)
        except TdgenError as failure:
            outcomes.add(failure.diagnostics[0].severity.value)
    assert outcomes == {"r", "error"}
