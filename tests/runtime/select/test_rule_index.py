"""Seeded properties of the index. The oracle is a plain scan, written here from docs/selection.md."""

import importlib
import random
import zlib

import pytest
from selection_testing import BASE, given, imm, op

from benchmarks.sample_dags import DagMaker, constant_hooks
from tdgen.runtime import Selector, enabled_features
from tdgen.runtime.select.notation import Form, parse

OPERATORS = ["add", "sub", "mul", "and", "shl"]
CONSTANTS = [0, 1, 2, 7, -1]


def coin(name, node):
    """A hook's answer: arbitrary, but the same each time."""
    return zlib.crc32(f"{name} {node!r}".encode()) % 3 > 0


HOOKS = {
    "even": lambda value: value % 2 == 0,
    "lucky": lambda node: coin("lucky", node),
    "Split": lambda value: (value, 0) if coin("Split", value) else None,
}


def random_source(rng, names, depth):
    choice = rng.random()
    if depth == 2 or (depth == 1 and choice < 0.35):
        name = rng.choice([*OPERATORS, "lucky"])
        return f"({name} {random_source(rng, names, depth - 1)}, {random_source(rng, names, depth - 1)})"
    if choice < 0.5:
        return f"(i32 {rng.choice(CONSTANTS)})"
    if choice < 0.6 and "GPR:$v0" in names:
        return "GPR:$v0"
    names.append(f"{rng.choice(['GPR', 'GPR', 'GPR', 'imm', 'even', 'Split'])}:$v{len(names)}")
    return f"(i32 {names[-1]})"


def random_target(rng):
    lines = [
        "def even : ImmLeaf<i32, [{ even }]>;",
        "def lucky : PatFrag<(ops node:$a, node:$b), (add node:$a, node:$b), [{ lucky }]>;",
        'def Split : ComplexPattern<i32, 2, "split">;',
    ]
    for index in range(150):
        names = []
        source = random_source(rng, names, 2)
        lines.append(f"def I{index} : I<(outs GPR:$d), (ins variable_ops)> {{ let CodeSize = {rng.randrange(2)}; }}")
        lines.append(f"let AddedComplexity = {rng.randrange(4)} in def : Pat<{source}, (I{index} {', '.join(names)})>;")
    return BASE + "\n".join(lines)


def random_dag(rng, made, depth):
    choice = rng.random()
    if made and choice < 0.15:
        return rng.choice(made)
    if depth == 2 or (depth and choice < 0.55):
        node = op(rng.choice(OPERATORS), random_dag(rng, made, depth - 1), random_dag(rng, made, depth - 1))
    else:
        node = (
            imm(rng.choice([*CONSTANTS, 4, 9])) if rng.random() < 0.4 else given("x", rng.choice(["i32"] * 9 + ["f32"]))
        )
    made.append(node)
    return node


def uses_in(root):
    uses, pending = {}, [root]
    while pending:
        for operand in pending.pop().operands:
            uses[operand] = uses.get(operand, 0) + 1
            pending += [operand] * (uses[operand] == 1)
    return uses


def matches(term, node, uses, bound):
    if term.types != node.types or (term.name and bound.setdefault(term.name, node) is not node):
        return False
    if term.form is Form.NUMBER:
        return node.op == "imm" and node.value == int(term.head)
    if term.form is Form.HOOK:
        return HOOKS[term.head](node) is not None
    if term.form is not Form.OPERATOR:
        return True
    return (
        term.head == node.op
        and (not node.operands or uses.get(node, 1) == 1)
        and all(matches(*pair, uses, bound) for pair in zip(term.operands, node.operands, strict=True))
        and all(HOOKS[check.name](node.value if check.name == "even" else node) for check in term.checks)
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_index_picks_what_a_scan_in_priority_order_picks(package_of, seed):
    rng = random.Random(seed)
    package = package_of(random_target(rng))
    selector, rows = Selector(package, hooks=HOOKS), [(rule, parse(rule.source)) for rule in package.selection.RULES]
    winners = set()
    for _ in range(1500):
        node = random_dag(rng, [], 2)
        uses = uses_in(node)
        expected = next((rule for rule, source in rows if matches(source, node, uses, {})), None)
        assert selector.match(node) == expected, node
        winners.add(expected)
    assert None in winners and len(winners) > 30


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gcn", "r600"])
def test_the_dag_of_each_of_our_rows_selects_that_row_or_a_better_one(name):
    package = importlib.import_module(f"tdgen.generated.{name}")
    rules, maker, hooks = package.selection.RULES, DagMaker(package), constant_hooks(package)
    rank = {rule: index for index, rule in reversed(list(enumerate(rules)))}
    reached = set()
    for processor in package.features.PROCESSORS or [None]:
        selector = Selector(package, enabled_features(package, processor), hooks)
        for rule in selector.rules:
            winner = selector.match(maker.make(rule).node)
            assert winner is not None and rank[winner] <= rank[rule], (processor, rule, winner)
        reached.update(selector.rules)
    assert reached == set(rules)
