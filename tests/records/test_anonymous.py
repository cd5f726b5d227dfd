"""Anonymous records: what a person reads in place of their names, and which text came from their serial numbers."""

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.records import Code, is_numbered, numbered_name, record_label, value_text, without_serials

START = """
    def Index; def op;
    class Variadic<list<int> sizes, string note = "", dag d = (op)> { list<int> L = sizes; string N = note; dag D = d; }
    class Box<Variadic v> { Variadic V = v; }
"""


def test_a_value_is_shown_as_it_was_written(load):
    records = load(START + 'def X { Box B = Box<Variadic<[1, 2], "n", (op Index:$i, $j)>>; dag D = (op B); }')
    label = 'Box<Variadic<[1, 2], "n", (op Index:$i, $j)>>'
    assert (repr(records["X"]["B"]), repr(records["X"]["D"])) == (f"<def {label}>", f"<dag (op {label})>")
    assert record_label(records["X"]["B"], 20) == "Box<Variadic<[1, ..."
    assert record_label(records["X"], 0) == "X"


def test_a_def_is_shown_with_the_values_of_its_arguments(load):
    records = load(START + "multiclass M<int n> { def : Variadic<[n]>; def _x; } defm : M<5>; def { bits<2> b = 1; }")
    labels = [each.label for each in records.values() if is_numbered(each)]
    assert labels == ["Variadic<[5]>", "M<5>_x", "def { b = 0b01; }"]


def test_messages_show_it_so(load):
    with pytest.raises(TdgenError, match=r"'Variadic<\[1\]>' has no field 'Size'"):
        load(START + "def X { int n = Variadic<[1]>.Size; }")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('"anonymous_0"', "anonymous_0"),
        ('"anonymous_" # 0', "anonymous_0"),
        ('"anonymous_0/" # NAME # "1"', "anonymous_0/*1"),
        ('!interleave(["anonymous_0", NAME], NAME)', "anonymous_0**"),
        ('!subst("%", NAME, "anonymous_0:%")', "anonymous_0:*"),
        ('!subst("a.", "b", "a." # NAME)', "b*"),
        ('!substr("é-" # NAME, 2)', "-*"),
        ('!toupper("x" # NAME)', "X*"),
        ('!cast<string>(Tag<>) # "x"', "*x"),
        ('!repr([Tag<>]) # "anonymous_0"', "[*]anonymous_0"),
    ],
)
def test_a_string_knows_its_serial_numbers_by_origin(load, expression, expected):
    (record,) = load(f"class Tag; class C {{ string S = {expression}; }} def : C;").of_class("C")
    assert without_serials(record.get_str("S"), "*") == expected


def test_code_stays_code(load):
    (record,) = load("class C { code S = [{f(}] # NAME # [{)}]; } def : C;").values()
    assert isinstance(without_serials(record["S"]), Code)
    assert (value_text(record["S"]), value_text(record["S"], record_label)) == (
        "[{f(anonymous_0)}]",
        "[{f(anonymous)}]",
    )


def test_a_name_knows_its_serial_numbers_by_origin(load):
    records = load("multiclass M { def _anonymous_7; } defm : M; def anonymous_42; def;")
    names = [(is_numbered(each), without_serials(numbered_name(each), "*")) for each in records.values()]
    assert names == [(True, "*_anonymous_7"), (False, "anonymous_42"), (True, "*")]
    assert {type(each.name) for each in records.values()} == {str}
