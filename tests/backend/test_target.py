"""What a pass asks of the tables must be there."""

import pytest

from tdgen.backend.choice import find_target
from tdgen.base.diagnostics import TdgenError


def test_a_trait_of_other_gpus_is_zero():
    assert [find_target(gpu, (), None).trait("VectorWriteToMemoryRead") for gpu in ("gfx900", "gfx1030")] == [5, 0]


@pytest.mark.parametrize("question", ["trait", "role", "named", "has"])
def test_an_unknown_name_is_an_error(question):
    with pytest.raises(TdgenError, match=r"the tables have no \w+ 'Misspelt'"):
        getattr(find_target("gfx900", (), None), question)("Misspelt")
