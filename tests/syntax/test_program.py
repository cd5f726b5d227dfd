"""A tree for each file: extents, includes, and what two runs share."""

import random
from pathlib import Path

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.base.providers import DISK
from tdgen.base.source import SourceFile
from tdgen.driver.workspace import Workspace
from tdgen.evaluate import ReadOptions
from tdgen.syntax.preprocessor import Preprocessor
from tdgen.syntax.program import Trees


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def program(text, trees=None, macros=()):
    root = Preprocessor(DISK, [Path()], macros, Limits()).read(SourceFile("root.td", text))
    return (trees or Trees()).program(root, Limits())


def test_each_statement_has_its_exact_extent():
    texts = [
        *("class A<int n>;", "class B : A<1> { int x; }", "def;", "multiclass M { def a; }", "multiclass N : M;"),
        *("defm X : M;", "let x = 1 in def Y;", "let x = 1 in { }", "foreach i = [1] in /* } */ { def; }"),
        *("if 1 then def; else { def; }", "if 0 then def;", "defset list<A> S = { }", "deftype T = int;"),
        *("defvar v = [{ ; }];", 'assert 1, ";";', 'dump "d";', "def Broken : : B { int x; }"),
    ]
    made = program(" // ;\n".join(texts))
    assert [made.places.span(node.pos, node.end - node.pos).text for node in made.statements] == texts


@pytest.mark.parametrize(
    "value",
    [
        *("x {3...0}", "x{1}{0}", "a.b.c[1, 2]", "a # b /* , */ # 1", '"a" "b"', "!cast<list<A>>(x).y", "[]<int>"),
        *("C<[1], (a b:$c)>", "{1, 0}", "(op a, b)", "[{ ; }]", "-1", "!if(a, b, c){2}"),
    ],
)
@pytest.mark.parametrize("after", [" ;", ", x", " in def;", " { int x; }", " {}", " y)", ":$n"])
def test_the_extent_of_a_value(value, after):
    made = program(value + after)
    assert made.places.value(next(iter(made.places.by_base))).text == value


def test_a_tree_is_shared_for_as_long_as_its_live_text_is_the_same(write):
    write({"a.td": "#ifdef X\ndef One;\n#else\ndef Two;\n#endif"})
    trees = Trees()
    first, same, other = (
        program(f'include "a.td" {rest}', trees, macros).statements[0]
        for rest, macros in [("", []), ("def More;", ["UNTESTED"]), ("", ["X"])]
    )
    assert (same is first, first.name.text, other.name.text) == (True, "Two", "One")


def test_two_copies_share_their_trees_and_keep_their_own_names(write):
    write({f"{side}/{name}": text for side in "ab" for name, text in [("r.td", "let x = 1 in def A { int y; }")]})
    workspace = Workspace()
    for side in "ab":
        with pytest.raises(TdgenError, match=rf"{side}/r\.td:1:5: error"):
            list(workspace.read(Path(side), ReadOptions()))


def test_two_files_of_one_text_in_one_run_are_told_apart(load, write):
    write({"a.td": "def { int x = 1; }", "b.td": "def { int x = 1; }"})
    records = load('include "a.td" include "b.td" include "a.td"')
    assert [Path(each.span.file.name).name for each in records.values()] == ["a.td", "b.td", "a.td"]


def test_an_include_inside_a_block_takes_its_lets(load, write):
    write({"a.td": "foreach i = [1] in def : C;"})
    records = load('class C { int x; } let x = 1 in { include "a.td" } if 1 then { let x = 2 in { include "a.td" } }')
    assert [each["x"] for each in records.values()] == [1, 2]


@pytest.mark.parametrize(
    ("root", "part"),
    [
        ('def A { include "p.td" }', 'string s = "ab";'),
        ('def A { string s = "a" include "p.td"; }', '"b"'),
        ('def A { string s = "a" include "p.td"; }', "# b"),
        ('include "p.td" string s = "ab"; }', "def A {"),
        ('class C { string s; } include "p.td" def A : C;', 'let s = "ab" in'),
        ('class C { string s; } let s = "ab" in include "p.td"', "def A : C; def B;"),
        ('if 0 then def B; include "p.td"', 'else def A { string s = "ab"; }'),
    ],
)
def test_a_statement_may_go_on_in_another_file(load, write, root, part):
    write({"p.td": part})
    assert load(root)["A"]["s"] == "ab"


def test_an_error_stays_in_its_own_file(load, write):
    write({"p.td": "let x = 1 in {"})
    with pytest.raises(TdgenError) as caught:
        load('include "p.td" def A;')
    assert [Path(each.span.file.name).name for each in caught.value.diagnostics] == ["p.td"]


def test_a_brace_that_is_never_closed_does_not_hide_the_rest():
    made = program("def A : : {{{ ;\ndef B;\n")
    assert [type(node).__name__ for node in made.statements] == ["Broken", "Def"]


def test_words_that_became_keywords_are_names_where_only_a_name_can_stand(load):
    records = load("def dump; def A { bit true = 0; bit if = 1; bit x = if; dag d = (dump); }", lint=True)
    assert (records["A"]["x"], {each.rule for each in records.diagnostics}) == (1, {"old-syntax"})


@pytest.mark.slow
def test_any_run_of_tokens_is_parsed_or_refused_with_a_place(write):
    write({"p.td": "def P;"})
    words = [*"{}{};;:,<>()[]#=", *("def", "class", "let", "in", "if", "then", "else", "multiclass", "int", "dump")]
    words += ["a", "b", "1", '"s"', "$", 'include "p.td"', "\n", "true"]
    draw = random.Random(0)
    for _ in range(1500):
        made = program(" ".join(draw.choices(words, k=draw.randrange(1, 14))))
        assert all(each.span.start <= each.span.end for each in made.errors)
        assert all(node.end - node.pos >= 0 for node in made.statements if len(made.places.files) == 1)
