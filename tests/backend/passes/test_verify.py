"""The verifier's refusals, shown by breaking a function between two passes."""

import pytest
from shader_testing.snippets import RESOURCE, refusal

from tdgen.backend import compiler
from tdgen.backend.gcn.target import Gcn
from tdgen.backend.machine import PRESET, Bank, Register, Unit

LOAD = "%v = call {<2 x float>, i32} @llvm.amdgcn.image.load.1d(i32 3, i32 %i, <8 x i32> %r, i32 1, i32 0)"


def widen_dmask(image):
    image.inputs["dmask"] = 0x7


def claim_four_halves(image):
    image.inputs |= {"dmask": 0xF, "d16": 1}


def drop_the_tie(image):
    del image.inputs[PRESET]


def empty_the_tie(image):
    image.inputs[PRESET] = ()


def move_the_result(image):
    image.outputs["vdata"] = Register(Bank.VECTOR, 3, first=100).parts


def read_from_nowhere(image):
    image.inputs["vaddr"] = Register(Bank.VECTOR, 1).parts


def shorten_the_resource(image):
    image.inputs["srsrc"] = image.inputs["srsrc"][:4]


def misalign_the_resource(image):
    image.inputs["srsrc"] = Register(Bank.SCALAR, 8, first=2).parts


def address_by_a_scalar(image):
    image.inputs["vaddr"] = image.inputs["srsrc"][:1]


@pytest.mark.parametrize(
    ("after", "damage", "message"),
    [
        ("remove_dead_code", widen_dmask, "dmask 0x7 with tfe needs 4 data registers, not 3"),
        ("remove_dead_code", claim_four_halves, "dmask 0xf with d16 with tfe needs 5 data registers, not 3"),
        ("remove_dead_code", read_from_nowhere, "it reads a register that nothing has written"),
        ("remove_dead_code", shorten_the_resource, "'srsrc' has 4 dwords, not 8"),
        ("zero_results", drop_the_tie, "its error flag is not zeroed: it has no tied register"),
        ("zero_results", empty_the_tie, "the register tied to 'vdata' is not set"),
        ("scalarize_descriptors", address_by_a_scalar, "'vaddr' is not a register or a constant that it can take"),
        ("allocate_registers", move_the_result, "'vdata' is not in the register that is tied to it"),
        ("allocate_registers", misalign_the_resource, "'srsrc' is not a register or a constant that it can take"),
    ],
)
def test_refusals(monkeypatch, after, damage, message):
    def faulty_pass(function, target):
        damage(next(item for item in function.instructions if item.form.unit is Unit.IMAGE))

    passes = list(compiler._PASSES[Gcn])
    passes.insert([run.__name__ for run in passes].index(after) + 1, faulty_pass)
    monkeypatch.setitem(compiler._PASSES, Gcn, passes)
    diagnostic = refusal("tonga", f"{RESOURCE}, i32 %i", LOAD, "ret {<2 x float>, i32} %v")
    assert diagnostic.message == f"bad machine code after faulty_pass: IMAGE_LOAD_V3_V1: {message}"
    assert diagnostic.span.line == 2
