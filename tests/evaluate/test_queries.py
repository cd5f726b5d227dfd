"""An expression over each record's fields."""

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.evaluate.queries import NoSuchField, Query
from tdgen.records import UNSET, Unresolved

TEXT = """
    class Inst<int size> { int Size = size; bits<2> Mode = 2; string Note = ?; }
    class Load; class Twice<int n> { int N = !mul(n, 2); }
    defvar wide = 4;
    def A : Inst<2>; def B : Inst<4>, Load; def other;
"""


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("!eq(Size, wide)", [0, 1]),
        ('NAME # ":" # Size', ["A:2", "B:4"]),
        ("!isa<Load>(SELF)", [0, 1]),
        ("!add(Mode, Twice<Size>.N, B.Size)", [10, 14]),
        ("!initialized(Note)", [0, 0]),
        ("Note", [UNSET, UNSET]),
    ],
)
def test_values(load, text, values):
    records = load(TEXT)
    assert list(map(Query(records, text, "--where"), records.of_class("Inst"))) == values
    assert list(records) == ["A", "B", "other"]


def test_a_class_with_arguments_is_the_record_that_the_file_has(load):
    records = load(TEXT + "def C { Twice T = Twice<1>; }")
    assert [Query(records, f"!eq(T, Twice<{n}>)", "--where")(records["C"]) for n in (1, 2)] == [1, 0]


def test_what_depends_on_an_unset_field_stays_unresolved(load):
    records = load(TEXT)
    assert isinstance(Query(records, '!eq(Note, "x")', "--where")(records["A"]), Unresolved)


def test_a_record_without_the_field(load):
    records = load(TEXT)
    with pytest.raises(NoSuchField) as caught:
        Query(records, "!gt(Size, 1)", "--where")(records["other"])
    assert caught.value.span.text == "Size"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!eq(Size 4)", "--where:1:10: error: expected"),
        ("", "--where:1:1: error: expected a value"),
        ("1; def X", "expected one value"),
        ("!div(8, !sub(Size, 2))", "--where:1:1: error: division by zero"),
        ("!isa<Lod>(SELF)", "did you mean 'Load'"),
        ('Twice<"x">.N', "argument 'n' of 'Twice' is int"),
    ],
)
def test_errors(load, text, message):
    records = load(TEXT)
    with pytest.raises(TdgenError, match=message):
        Query(records, text, "--where")(records["A"])
