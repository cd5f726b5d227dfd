"""Patterns of one shape share their work, and each must come out as if it had been read alone."""

import random

import pytest
from selection_testing import BASE

from tdgen.base.diagnostics import TdgenError
from tdgen.model.patterns.context import Context
from tdgen.model.patterns.rule_maker import RuleMaker
from tdgen.model.patterns.trees import PatternError

PARTS = """
def Is64 : Predicate<"wide">;
def Wide : HwMode<[Is64]>;
def Word : ValueTypeByHwMode<[DefaultMode, Wide], [i32, i64]>;
def Words : RegisterClass<"Test", [Word], 32, (add R0)>;
def Operand32 : RegisterOperand<GPR>;
def Operand64 : RegisterOperand<Pair>;
def Near : ComplexPattern<i32, 1, "near">;
def Far : ComplexPattern<i64, 1, "far">;
def twice : SDNodeXForm<imm, [{ twice }]>;
def half : SDNodeXForm<imm, [{ half }]>;
def shift : PatFrags<(ops node:$x, node:$n), [(srl node:$x, (i32 node:$n)), (sub node:$x, node:$n)]>;
foreach i = [1, 2] in {
  def small#i : ImmLeaf<i32, "small" # i, !if(!eq(i, 1), twice, half)>;
  def wide#i : ImmLeaf<i64, "wide" # i, twice>;
  def by#i : PatFrag<(ops node:$x, node:$y), (sub (shl node:$x, (i32 i)), node:$y), "by" # i>;
  def either#i : PatFrags<(ops node:$x, node:$y), [(sub $x, $y), (!cast<PatFrag>("by" # i) $y, $x)]>;
  def hinted#i : PatFrag<(ops node:$x, node:$y), (sra (!if(!eq(i, 1), i32, i64) node:$x), node:$y)>;
}
foreach registers = [GPR, FPR, Pair, Words] in {
  def B#registers : I<(outs registers:$d), (ins registers:$a, registers:$b)>;
  let CodeSize = 2 in def C#registers : I<(outs registers:$d), (ins registers:$a, registers:$b)>;
  let Defs = [FLAGS] in def D#registers : I<(outs registers:$d), (ins registers:$a, registers:$b)>;
}
"""
KINDS = {"i32": "GPR", "f32": "FPR", "i64": "Pair", "v2i32": "Pair", "Word": "Words"}
FORMS = [
    "def : Pat<({t} ({op} {r}:$a, ({t} {r}:$b))), ({i} $a, $b)>;",
    "def : Pat<({op} ({op} {t}:$a, ({t} {n})), {t}:$b), ({i} $a, ({t} ({i} $b, {n})))>;",
    "def : Pat<({op} ({t} (bitconvert {t}:$a)), {t}:$b), ({i} $a, $b)>;",
    "def : Pat<({op} {t}:$a, ({t} imm:$b)), ({i} $a, ({x} $b))>;",
    "def : Pat<({t} (load ({c} {t}:$a))), ({t} (COPY_TO_REGCLASS $a, {o}))>;",
    "def : Pat<({t} (load iPTR:$a)), ({i} $a, {n})>;",
    "def : Pat<(i32 (setcc {t}:$a, {t}:$b, {cc})), ({i} $a, $b)>;",
    "def : Pat<({t} (zext {t}:$a)), ({t} (EXTRACT_SUBREG $a, {s}))>;",
    "def : Pat<({t} ({f} {t}:$a, ({t} {l}:$b))), ({i} $a, {l}:$b)>;",
    "def : Pat<({t} (add ({f} {t}:$a, {t}:$b), ({f} {t}:$a, {t}:$b))), ({i} $a, $b)>;",
    "def : I<(outs {r}:$d), (ins {r}:$a, {r}:$b), [(set {t}:$d, ({op} {t}:$a, {t}:$b))]>;",
]
CHOICES = {
    "op": ["add", "sub", "shl", "sra", "smin", "umax", "fadd", "fsub", "shift"],
    "f": ["by1", "by2", "either1", "either2", "hinted1", "hinted2"],
    "l": ["small1", "small2", "wide1", "wide2"],
    "n": ["0", "1", "-7", "0b101", "0x1ffffffff"],
    "x": ["twice", "half"],
    "c": ["Near", "Far"],
    "o": ["GPR", "Operand32", "Operand64"],
    "cc": ["SETLT", "SETEQ"],
    "s": ["lo", "hi"],
}


class Draws(dict):
    """Types mostly agree, or few patterns would have rules."""

    def __init__(self, chance):
        self.chance, self.usual = chance, chance.choice(list(KINDS))

    def __missing__(self, field):
        type = self.usual if self.chance.random() < 0.9 else self.chance.choice(list(KINDS))
        typed = {"t": type, "r": KINDS[type], "i": self.chance.choice("BBCD") + KINDS[type]}
        return typed.get(field) or self.chance.choice(CHOICES[field])


def outcome(make, record, maker):
    try:
        rules = make(record)
    except (PatternError, TdgenError) as fault:
        return str(fault)
    return maker.warnings.get(record), [
        (r.row, r.written, r.root, r.emits, r.priority, r.source, r.result, r.key, r.template.properties, names)
        for r in rules
        for names in [[signature.instruction.name for signature in r.instructions]]
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_a_pattern_gives_the_same_rules_through_a_shared_shape(model_of, seed):
    chance = random.Random(seed)
    model = model_of(BASE + PARTS + "\n".join(chance.choice(FORMS).format_map(Draws(chance)) for _ in range(400)))
    shared, alone = RuleMaker(Context(model.target)), RuleMaker(Context(model.target))
    with_arguments = 0
    for record in model.patterns.records:
        for shape in shared._known.values():
            shape.has_failed = False  # Or one bad pattern would send all its kin the slow way.
        assert outcome(shared.rules, record, shared) == outcome(alone.plain_rules, record, alone), record
        with_arguments += not any(shape.has_failed for shape in shared._known.values())
    assert with_arguments > 100
    assert len(shared._known) < 200


def test_fragments_that_differ_only_in_their_arguments_share_a_shape(model_of):
    text = "foreach f = [by1, by2] in def : Pat<(i32 (f i32:$a, i32:$b)), (BGPR $a, $b)>;"
    model = model_of(BASE + PARTS + text)
    assert sorted(rule.row.source for rule in model.selection.rules) == [
        "(sub:i32[by1] (shl:i32 $a:i32, 1:i32), $b:i32)",
        "(sub:i32[by2] (shl:i32 $a:i32, 2:i32), $b:i32)",
    ]
    assert list(model.selection.checks) == ["by1", "by2"]
    assert len({rule.template for rule in model.selection.rules}) == 1


def test_each_unused_fragment_is_verified_though_its_body_is_like_anothers(model_of):
    text = """
    foreach i = [1, 2, 3] in def f#i : PatFrag<(ops node:$x), (load node:$x), "node"> {
      let ImmediateCode = !if(!eq(i, 1), "", "value");
    }"""
    with pytest.raises(TdgenError) as failure:
        _ = model_of(BASE + text).selection
    assert [each.message for each in failure.value.diagnostics] == [
        f"the fragment '{name}' has both PredicateCode and ImmediateCode" for name in ("f2", "f3")
    ]


def test_braces_in_a_name_or_a_constant_stay_text(selection_of):
    (rule,) = selection_of(
        'def U : Unary; def : Pat<!con(!dag(sub, [GPR], ["{0}"]), (sub 0b10)), !dag(U, [GPR], ["{0}"])>;'
    ).rules
    assert rule.written == "(sub GPR:${0}, { 1, 0 })"
    assert rule.row[:2] == ("(sub:i32 $%7B0%7D:i32, 2:i32)", "(U:i32 $%7B0%7D)")
