"""Short, seeded runs of the generator and of each fuzzer."""

import random
from collections import Counter

import pytest

from tdgen.evaluate.operators.folding import MEANINGS

from .differential import compare
from .mutation import mutated
from .programs import program
from .readers import READERS, feed
from .shrinking import shrunk

ROUNDS = {"program": 500, "records": 300, "tables": 12, "ir": 200, "assembly": 200, "bytes": 500}


@pytest.mark.slow
def test_generated_programs_agree_with_llvm_tblgen(oracle):
    outcomes = {seed: compare(program(seed), oracle("llvm-tblgen")) for seed in range(200)}
    assert {seed: outcome for seed, outcome in outcomes.items() if outcome.is_difference} == {}
    assert Counter(outcome.kind for outcome in outcomes.values())["same records"] > 170


def test_the_comparison_sees_a_wrong_value(oracle, monkeypatch):
    monkeypatch.setitem(MEANINGS, "logtwo", lambda run, expr, value: 7)
    outcome = compare("class C { int n = !logtwo(8); } def X { C c = C<>; }", oracle("llvm-tblgen"))
    assert outcome.kind == "records differ"


def test_shrinking_keeps_what_is_asked_for():
    text = "def A;\ndef B {\n  int x = !add(!mul(2, 3), !not(99));\n}\n"
    assert shrunk(text, lambda text: "int x = " in text and "99" in text) == "  int x = 99;\n"


@pytest.mark.slow
@pytest.mark.parametrize("name", READERS)
def test_a_reader_accepts_or_refuses_each_mutated_input(name):
    reader, draw = READERS[name], random.Random(name)
    seeds = reader.seeds()

    def mutant():
        seed = draw.choice(seeds)
        if reader.is_text:
            return mutated(seed.decode(), draw.choice(seeds).decode(), draw).encode()
        return (int.from_bytes(seed) ^ 1 << draw.randrange(8 * len(seed))).to_bytes(len(seed))

    assert {feed(reader, mutant()) for _ in range(ROUNDS[name])} == {True, False}
