"""Asking for only some patterns, and the limits on the whole table."""

import pytest
from selection_testing import BASE

from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.model.model import Model

CPU = """
def SUB : Selects<sub>;
def U : Unary; def B : Binary; def Other : Binary; def Unused : Unary;
def twice : OutPatFrag<(ops node:$x), (U (U $x))>;
def same : PatFrag<(ops node:$x), (i32 node:$x)>;
def Twice : Pat<(abs GPR:$a), (twice $a)>;
def Load : Pat<(i32 (load GPR:$p)), (U $p)>;
def Left : Pat<(smin (abs GPR:$a), GPR:$b), (B $a, $b)>;
def Right : Pat<(smin GPR:$a, (abs GPR:$b)), (Other $a, $b)>;
def Alone : Pat<(smax (abs GPR:$a), GPR:$b), (B $a, $b)>;
def Cast : Pat<(i32 (bitconvert (same (ctpop GPR:$a)))), (B $a, $a)>;
def Five : Pat<(i32 5), (B R0, R0)>;
"""
BROKEN = "def Broken : Pat<(smin FPR:$a, GPR:$b), (Other $a, $b)>;"
ANY = "def any : PatFrags<(ops node:$x), [(ctpop node:$x), (ctlz node:$x)]>; def B : Binary;"


@pytest.mark.slow
def test_some_patterns_have_the_rules_that_they_have_in_the_whole(model_of):
    whole = model_of(BASE + CPU).selection
    model = model_of(BASE + CPU + BROKEN)
    patterns = model.patterns
    for record in patterns.records:
        if record.name != "Broken":
            rules = patterns.rules([record])
            assert [rule.row for rule in rules] == [rule.row for rule in whole.rules if rule.record.name == record.name]
            assert {rule.root for rule in rules} <= patterns.roots(record)
    # Left's variant gives way to Right, which was not asked for.
    assert [len(patterns.rules([model.records[name]])) for name in ("Left", "Alone")] == [1, 2]
    with pytest.raises(TdgenError, match="type contradiction"):
        patterns.rules([model.records["Broken"]])


def test_an_instruction_leads_to_its_patterns_and_its_effects(model_of):
    model = model_of(BASE + CPU + BROKEN)
    patterns, records = model.patterns, model.records
    assert [record.name for record in patterns.emitting(records["U"])] == ["Load", "Twice"]
    assert [record.name for record in patterns.with_roots(["sub", "ld"])] == ["SUB", "Load"]
    assert patterns.deciding_rule(records["U"]).record.name == "Load"
    assert patterns.effects(records["U"]) == (True, False, False)
    assert patterns.deciding_rule(records["Unused"]) is None
    assert patterns.effects(records["Unused"]) == (False, False, True)
    part = patterns.selection([records["Twice"]])
    assert (list(part.operators), part.effects) == (["abs"], {"U": (True, False, False)})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "limits"),
    [
        ("(sub (any (any GPR:$a)), n)", {"rows": 199}),
        ("(smin (sub GPR:$a, n), (smin (abs GPR:$a), GPR:$a))", {"rows": 199}),
        ("(sub GPR:$a, n)", {"output_size": 1000}),
    ],
)
def test_the_table_has_limits(load, source, limits):
    text = f'include "tdgen/target.td"\n{BASE}{ANY} foreach n = 1...50 in def : Pat<{source}, (B $a, $a)>;'
    with pytest.raises(TdgenError, match=f"--limit {next(iter(limits)).replace('_', '-')}=N"):
        _ = Model(load(text, limits=Limits(**limits))).selection
    assert len(Model(load(text, limits=Limits(rows=600))).selection.rules) <= 600


def test_errors_stop_at_the_limit(load):
    text = f'include "tdgen/target.td"\n{BASE}{ANY} foreach n = 1...50 in def : Pat<(sub GPR:$a, n), (B $a, $b)>;'
    with pytest.raises(TdgenError, match="--limit errors=N") as failure:
        _ = Model(load(text, limits=Limits(errors=5))).selection
    assert len(failure.value.diagnostics) == 6
