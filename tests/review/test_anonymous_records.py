"""Whatever the command, a person is shown an anonymous record as what it is."""

import re

import pytest

MORE = """
def X : Op<8, "x", (ins Operand<i32>:$b)>, Requires<[Predicate<"fast">]>;
def : Op<8, "twin $nothing", (ins GPR:$b)> { bit z; let Inst{0} = z; }
def : Pat<(or i32:$a, ImmLeaf<i32, [{ fits }]>:$b), (X $a, (SDNodeXForm<imm, [{ halve }]> imm:$b))>,
      Requires<[Predicate<"small">]>;
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("explain new.td X", "Operand<i32>:$b"),
        ("explain new.td X", 'if Predicate<"small">'),
        ("lint new.td", """'Op<0b1000, "twin $nothing", (ins GPR:$b)>'"""),
        ("diff old.td new.td", 'if Predicate<"small">'),
        ("graph new.td X", "Operand<i32>"),
    ],
)
def test_no_digest_or_serial_number_is_shown(tdgen, write, cpu, command, shown):
    write("old.td", cpu)
    write("new.td", cpu + MORE)
    result = tdgen(*command.split())
    assert shown in result.out + result.err
    assert not re.search(r"_[0-9a-f]{8}\b|anonymous_", result.out + result.err)
