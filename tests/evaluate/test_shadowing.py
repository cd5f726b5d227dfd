"""A file may define a name that the prelude has too, before or after the include. Its own definition wins."""

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.evaluate import shadowing

LIBRARY = """
    class Shape<int sides> { int Sides = sides; }
    class Square : Shape<4> { Shape Half = Shape<3>; }
    def unit : Shape<1>;
    defvar count = 2;
    deftype Width = int;
    multiclass Pair { def _a : Shape<count> { Shape Of = unit; Width W = true; } }
    defm library : Pair;
"""
OWN = """
    class Shape<string name> { string Name = name; }
    foreach name = ["unit", "count"] in def "" # name : Shape<name>;
    deftype Width = string;
    multiclass Pair<Width w> { def _b : Shape<w> { list<Shape> Of = [unit, count]; } }
    def true;
"""
INCLUDE = 'include "library.td"\n'


@pytest.fixture
def load_with_prelude(load, tmp_path, monkeypatch):
    prelude = tmp_path / "prelude"
    prelude.mkdir()
    (prelude / "library.td").write_text(LIBRARY)
    monkeypatch.setattr(shadowing, "PRELUDE_DIR", prelude)
    return lambda text, **options: load(text, include_dirs=(prelude,), **options)


@pytest.mark.parametrize("start", [INCLUDE + OWN, OWN + INCLUDE], ids=["after", "before"])
def test_each_side_keeps_its_own_meaning(load_with_prelude, start):
    records = load_with_prelude(start + 'defm mine : Pair<"wide">; def square : Square;')
    assert [each["Name"] for each in (records["mine_b"], *records["mine_b"]["Of"])] == ["wide", "unit", "count"]
    assert [each.name for each in records.of_class("Shape")] == ["count", "mine_b", "unit"]
    theirs = records["library_a"]
    assert (theirs["Sides"], theirs["W"], theirs["Of"]["Sides"]) == (2, 1, 1)
    assert records[theirs["Of"].name] is theirs["Of"]
    assert (records["square"]["Sides"], records["square"]["Half"]["Sides"]) == (4, 3)


def test_a_record_is_the_files_own_even_before_it_is_finished(load_with_prelude):
    early = 'class Own; class Early { Own O = !cast<Own>("unit"); }'
    records = load_with_prelude(INCLUDE + early + "def unit : Own { Own Me = unit; } def X : Early;")
    assert records["unit"]["Me"] is records["X"]["O"] is records["unit"]


@pytest.mark.parametrize(
    "text",
    [
        'class P : Base { list<string> TuneFeatures = []; } def X : P { let TuneFeatures = ["a"]; OWN }',
        'def X : Base { list<string> TuneFeatures = ["a"]; OWN }',
        'class T { list<string> TuneFeatures = ["a"]; } def X : Base, T { OWN }',
        'class T { list<string> TuneFeatures = ["a"]; } def X : T, Base { OWN }',
        'class P<list<string> TuneFeatures> : Base { OWN } def X : P<["a"]>;',
        'defvar TuneFeatures = ["a"]; def X : Base { OWN }',
    ],
)
def test_a_field_that_the_prelude_gained_gives_way(load, text):
    start = 'include "tdgen/target.td"\nclass Base : Processor<"p", NoItineraries, []>;'
    assert load(start + text.replace("OWN", "list<string> Own = TuneFeatures;"))["X"]["Own"] == ("a",)


def test_any_other_field_of_the_prelude_keeps_its_type(load):
    with pytest.raises(TdgenError, match="field 'isBranch' is bit"):
        load('include "tdgen/target.td"\ndef X : Instruction { string isBranch = "yes"; }')


def test_a_variable_hides_a_record(load_with_prelude):
    assert load_with_prelude(INCLUDE + "defvar unit = 7; def X { int n = unit; }")["X"]["n"] == 7


def test_a_declaration_is_not_a_definition(load_with_prelude):
    records = load_with_prelude("class Shape; class Box { Shape S; }\n" + INCLUDE + "def X : Box { let S = unit; }")
    assert records["X"]["S"].name == "unit"


@pytest.mark.parametrize("text", ["def unit;", "class Shape { int x; }", "multiclass Pair { def a; }"])
def test_the_file_still_cannot_define_a_name_twice(load_with_prelude, text):
    for source in (INCLUDE + text + text, text + INCLUDE + text):
        with pytest.raises(TdgenError, match="already exists"):
            load_with_prelude(source)


def test_lint_warns_where_the_record_is_of_another_kind(load_with_prelude):
    def rules(text):
        return [each.rule for each in load_with_prelude(INCLUDE + text, lint=True).diagnostics]

    assert (rules("def unit;"), rules("def unit : Shape<2>;")) == (["hides-prelude"], [])
