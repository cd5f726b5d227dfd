"""Random programs for a CPU in one page of .td: running the selected code must give what the DAG means."""

import operator
import random
from collections import Counter
from pathlib import Path

import pytest
from selection_testing import given, imm, load, op, store

from tdgen.runtime import Node, Selector

ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "and": operator.and_, "xor": operator.xor}
COMPARISONS = {"SETLT": operator.lt, "SETGT": operator.gt, "SETGE": operator.ge}
WORDS = 4  # Addresses wrap around a memory so small that loads and stores often meet.


def signed(value):
    return (value + 2**31) % 2**32 - 2**31


def fits(value):
    return -128 <= value < 128


def indexed(address):
    if address.op == "add" and address.operands[1].op == "imm" and fits(address.operands[1].value):
        return address.operands[0], address.operands[1].value
    return address, 0


HOOKS = {"simm8": fits, "indexed": indexed, "upper": lambda v: v >> 16 & 0xFFFF, "lower": lambda v: v & 0xFFFF}


def random_program(rng):
    block, values = [], [given(rng.getrandbits(31)) for _ in range(3)]

    def expression(depth):
        choice = rng.random()
        if depth == 0 or choice < 0.15:
            return rng.choice(values)
        if choice < 0.35:
            return imm(rng.choice([0, -1, -1, rng.randrange(-130, 130), signed(rng.getrandbits(32))]))
        if choice < 0.5:
            block.append(load(expression(depth - 1)))
            return block[-1]
        operands = expression(depth - 1), expression(depth - 1)
        if choice < 0.57:
            return op("setcc", *operands, Node("cond", "OtherVT", value=rng.choice(list(COMPARISONS))))
        node = op(rng.choice(["add", *ARITHMETIC]), *operands)
        values.extend([node] * (rng.random() < 0.3))
        return node

    for _ in range(8):
        node = store(expression(3), expression(2)) if rng.random() < 0.4 else expression(4)
        block.extend([node] * (node not in block))
        values.extend([node] * len(node.types))
    return block, values[-4:]


def meaning(block, live_out):
    memory, known = list(range(100, 100 + WORDS)), {}

    def value(node):
        if node not in known:
            inputs = list(map(value, node.operands))
            if node.op == "st":
                known[node] = memory[inputs[1] % WORDS] = inputs[0]
            elif node.op == "ld":
                known[node] = memory[inputs[0] % WORDS]
            elif node.op == "setcc":
                known[node] = int(COMPARISONS[inputs[2]](*inputs[:2]))
            else:
                known[node] = signed(ARITHMETIC[node.op](*inputs)) if inputs else node.value
        return known[node]

    for node in block:
        value(node)
    return list(map(value, live_out)), memory


def run(selection):
    memory, registers = list(range(100, 100 + WORDS)), {"R0": 0}
    instructions = {
        **{name.upper() + form: function for name, function in ARITHMETIC.items() for form in ("", "I")},
        "ANDN": lambda a, b: a & ~b,
        "MAD": lambda a, b, c: a * b + c,
        "SLT": operator.lt,
        "LW": lambda base, offset: memory[(base + offset) % WORDS],
        "SW": lambda a, base, offset: memory.__setitem__((base + offset) % WORDS, a) or 0,
        "ADDM": lambda a, base, offset: a + memory[(base + offset) % WORDS],
        "LUI": lambda upper: upper << 16,
        "ORL": operator.or_,
        "COPY": int,
    }

    def read(operand):
        if isinstance(operand, int):
            return operand
        return operand.value if isinstance(operand, Node) and operand.op == "input" else registers[operand]

    for node in selection.instructions:
        registers[node] = signed(instructions[node.op](*map(read, node.operands)))
    return list(map(read, selection.live_out)), memory


@pytest.mark.slow
@pytest.mark.parametrize("features", [[], ["FeatureMad"]])
def test_the_selected_code_computes_the_dags_value(package_of, features):
    package = package_of((Path(__file__).parent / "toy_cpu.td").read_text(encoding="utf-8"))
    selector, rng, used = Selector(package, features, HOOKS), random.Random(4), Counter()
    for _ in range(300):
        block, live_out = random_program(rng)
        selection = selector.select(block, live_out)
        assert run(selection) == meaning(block, live_out)
        used.update(selection.rules.values())
    assert set(used) == set(selector.rules)
    assert any("MAD" in rule.result for rule in used) == bool(features)
