"""Damaged IR gives assembly or a located error, and nothing else."""

import pytest
from shader_testing.mutations import mutate, samples
from shader_testing.snippets import GPUS

from tdgen.backend import compile_ir


def attempt(texts, seed):
    """Whether a mutant compiled."""
    text = texts[seed % len(texts)]
    gpu = "redwood" if "R600" in text or seed % 11 == 0 else GPUS[seed // len(texts) % len(GPUS)]
    compilation = compile_ir(mutate(text, seed), gpu, keep_going=True)
    for diagnostic in compilation.diagnostics:
        assert diagnostic.span is not None
        assert "bad machine code" not in diagnostic.message
    return not compilation.diagnostics


@pytest.mark.slow
def test_mutants():
    texts = samples()
    compiled = sum(attempt(texts, seed) for seed in range(600))
    assert 30 < compiled < 570, "the mutants should reach both the reader's errors and the later passes"
