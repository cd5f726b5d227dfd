"""`tdgen diff` on records that use none of LLVM's classes."""

import pytest

BASE = """class Unit<int cycles> { int Cycles = cycles; bit Piped = 1; }
class Alias<string text> { string Text = text; }
class Port<int n> { int N = n; }
multiclass Pair<int cycles> {
  def _a : Unit<cycles>;
  def _b : Unit<!mul(cycles, 2)>;
}
defm X : Pair<1>;
defm Y : Pair<5>;
def : Alias<"x">;
def : Alias<"y">;
def User { Port P = Port<1>; }
defm : Pair<7>;
"""


def changes(result):
    return {(each["record"], each["field"]): (each["old"], each["new"]) for each in result.json()["changed"]}


def causes(result):
    return {each["record"]: each["cause"] and each["cause"]["line"] for each in result.json()["changed"]}


@pytest.mark.parametrize(
    "refactored",
    [
        BASE.replace('def : Alias<"x">;\n', "") + 'def : Alias<"x">;\n',
        BASE.replace("Unit", "Stage").replace("Alias", "Other").replace("Port", "Gate").replace("Pair", "Two"),
        "class Base { bit Piped = 1; }\n"
        + BASE.replace("> { int Cycles = cycles; bit Piped = 1;", "> : Base { int Cycles = cycles;"),
        "class Twice<int n> { int ret = !add(n, n); }\n" + BASE.replace("!mul(cycles, 2)", "Twice<cycles>.ret"),
        BASE.replace("defm X : Pair<1>;", "def X_b : Unit<2>;\ndef X_a : Unit<1>;"),
        BASE.replace('def : Alias<"x">;\ndef : Alias<"y">;', 'foreach t = ["y", "x"] in def : Alias<t>;'),
        "\ufeff// A comment.\n" + BASE.replace("\n", "\r\n").replace("  ", "\t"),
    ],
    ids=["reordered", "renamed classes", "base class", "helper class", "unrolled", "loop", "saved otherwise"],
)
def test_a_refactoring_is_no_change(diff, refactored):
    result = diff(BASE, refactored, "--exit-code")
    assert (result.status, result.out, result.err) == (0, "no changes\n", "")


def test_an_anonymous_def_at_the_top_is_one_addition(diff):
    new = BASE.replace("class Port", 'def : Alias<"z">;\nclass Port')
    report = diff(BASE, new, "--format", "json").json()
    assert (report["added"], report["removed"], report["changed"]) == (['Alias<"z">'], [], [])
    assert "new/t.td:3: 1 record added" in diff(BASE, new).out


def test_a_second_copy_of_an_anonymous_def_is_blamed_on_the_new_line(diff):
    assert "new/t.td:3: 1 record added" in diff(BASE, BASE.replace("class Port", 'def : Alias<"y">;\nclass Port')).out


def test_an_edited_anonymous_def_is_changed_and_not_replaced(diff):
    result = diff(BASE, BASE.replace('"y"', '"w"'), "--format", "json")
    assert changes(result) == {('Alias<"w">', "Text"): ("y", "w")}
    assert result.json()["added"] == result.json()["removed"] == []


def test_records_that_changed_alike_are_one_entry_under_their_line(diff):
    result = diff(BASE, BASE.replace("Piped = 1", "Piped = 0"), "--exit-code")
    assert result.status == 1
    assert result.out.splitlines() == [
        "records: 6 changed",
        "",
        "new/t.td:1: 6 records changed",
        "  - class Unit<int cycles> { int Cycles = cycles; bit Piped = 1; }",
        "  + class Unit<int cycles> { int Cycles = cycles; bit Piped = 0; }",
        "    X_a, X_b, Y_a, Y_b",
        "    Pair<7>_a",
        "    Pair<7>_b",
        "    Piped: 1 -> 0",
    ]


def test_each_of_several_edits_gets_its_own_records(diff):
    new = BASE.replace("Pair<1>", "Pair<3>").replace("Pair<5>", "Pair<6>").replace("Port<1>", "Port<2>")
    result = diff(BASE, new, "--format", "json")
    assert causes(result) == {"X_a": 8, "X_b": 8, "Y_a": 9, "Y_b": 9, "User": 12}
    assert changes(result)["Y_b", "Cycles"] == (10, 12)
    assert "P: Port<1> -> Port<2>" in diff(BASE, new).out


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("defvar n = 1;\ndef K;\ndef A { int V = n; }", "defvar n = 2;\ndef K;\ndef A { int V = n; }", 1),
        (
            "def P { int W = 1; }\ndef K;\ndef A { int V = P.W; }",
            "def P { int W = 2; }\ndef K;\ndef A { int V = P.W; }",
            1,
        ),
        ("class C<int n = 1>\n{ int V = n; }\ndef A : C;", "class C<int n = 2>\n{ int V = n; }\ndef A : C;", 1),
        ("class C {\nint W = 1;\nint V = W; }\ndef A : C;", "class C {\nint W = 2;\nint V = W; }\ndef A : C;", 2),
        ("class C { int V = 1; }\ndef A : C {\nlet V = 2;\n}", "class C { int V = 1; }\ndef A : C {\n}", 3),
        ("class C { int V = 1; }\n\ndef A : C;", "class C { int V = 1; }\nlet V = 2 in\ndef A : C;", 2),
        ("foreach n = [1] in\ndef A { int V = n; }", "foreach n = [2] in\ndef A { int V = n; }", 1),
        (
            "class C { int V = 1; }\nclass D { int V = 2; }\ndef A : C;",
            "class C { int V = 1; }\nclass D { int V = 2; }\ndef A : D;",
            3,
        ),
    ],
    ids=["defvar", "other record", "default", "other field", "deleted let", "outer let", "loop", "parent"],
)
def test_the_cause_is_found_beside_an_unrelated_edit(diff, old, new, line):
    other = "\ndef Gap;\ndef Other {{ int V = {}; }}"
    assert causes(diff(old + other.format(1), new + other.format(2), "--format", "json"))["A"] == line


def test_fields_and_classes_that_come_and_go(diff):
    head = "class Mark; "
    report = diff(head + "def A { int Old = 1; }", head + "def A : Mark { int New = ?; }", "--format", "json").json()
    assert [(each["field"], each["kind"], each["old"], each["new"]) for each in report["changed"]] == [
        ("New", "added", None, None),
        ("Old", "removed", 1, None),
        ("!superclasses", "changed", [], ["Mark"]),
    ]


def test_strings_that_would_print_alike_differ(diff):
    assert diff(
        'def A { list<string> L = ["a", "b"]; }', r'def A { list<string> L = ["a\", \"b"]; }', "--exit-code"
    ).status


def test_a_rename_is_followed_through_references(diff):
    old = "class C { int V = 1; } def First : C; def User { C c = First; }"
    report = diff(old, old.replace("First", "Second"), "--format", "json").json()
    assert report["renamed"] == [{"root": "t.td", "old": "First", "new": "Second"}]
    assert (report["added"], report["removed"], report["changed"]) == (["Second"], ["First"], [])


def test_values_that_share_their_parts_are_compared_once(diff):
    head = "class N<list<N> next> { list<N> Next = next; }\ndefvar n0 = N<[]>;\n"
    chain = head + "".join(f"defvar n{i + 1} = N<[n{i}, n{i}]>;\n" for i in range(200)) + "def Top { N n = n200; }"
    assert diff(chain, "// moved down\n" + chain).out == "no changes\n"


def test_folders_compare_root_by_root(tdgen, write):
    for name, text in {"old/a.td": "def A;", "old/b.td": "def B;", "new/a.td": "def A; def A2;"}.items():
        write(name, text)
    report = tdgen("diff", "old", "new", "--format", "json").json()
    assert (report["added"], report["removed"]) == (["A2"], ["B"])


def test_an_include_folder_inside_one_copy_stands_for_each_copy_s_own(tdgen, write):
    for side, value in (("old", 1), ("new", 2)):
        write(f"{side}/lib/t.td", 'include "c.td"\ndef A : C;')
        write(f"{side}/include/c.td", f"class C {{ int V = {value}; }}")
    result = tdgen("diff", "old/lib/t.td", "new/lib/t.td", "-I", "new/include", "--format", "json")
    assert changes(result) == {("A", "V"): (1, 2)}


def test_bad_arguments(tdgen, write):
    write("a/t.td", "def A;")
    assert "there is no file or folder 'b'" in tdgen("diff", "a", "b").err
    assert "is a folder, and the other is a file" in tdgen("diff", "a", "a/t.td").err
    assert tdgen("diff", "a", "a", "--base", "HEAD").status == tdgen("diff").status == 2


def test_the_same_edit_on_many_lines_is_one_entry(diff):
    old = "".join(f"def R{i} {{ bit F = 0; }}\ndef Gap{i};\n" for i in range(50))
    lines = diff(old, old.replace("= 0", "= 1")).out.splitlines()
    assert lines[2] == "new/t.td:1: 50 records changed"
    assert lines[-2:] == ["    F: 0 -> 1", "    likewise at new/t.td:3, new/t.td:5, new/t.td:7 and 46 more"]


def test_lines_that_only_moved_are_not_blamed(diff):
    first, second = "class A<int n>\n{ int V = n; }\n", "class B {\nint W = 1;\n}\nclass D;\n"
    result = diff(first + second + "def X : A<1>;", second + first + "def X : A<2>;", "--format", "json")
    assert causes(result) == {"X": 7}


def test_two_files_with_different_names_are_lined_up(tdgen, write):
    head = "class C<int n> { int V = n; } "
    out = tdgen("diff", write("a.td", head + "def : C<1>;"), write("b.td", head + "def : C<2>;")).out
    assert "b.td:1: 1 record changed" in out


ACTIONS = """class Type; def i32 : Type; def i64 : Type; def f32 : Type; def ins;
class Action; class Variadic<Type t> : Type { Type Base = t; }
class Assign<list<int> regs> : Action { list<int> Regs = regs; }
class If<list<Type> types, Action then_> : Action { list<Type> Types = types; Action Then = then_; }
"""


@pytest.mark.parametrize(
    ("type", "old", "new", "said"),
    [
        ("list<int>", "[1, 33]", "[33]", ["F: removed 1"]),
        ("list<int>", "[1, 1]", "[1, -1, 1]", ["F: added -1"]),
        ("list<int>", "[1, 2]", "[2, 1]", ["F: [1, 2] -> [2, 1]"]),
        ("list<Action>", "[Assign<[1]>]", "[If<[f32], Assign<[2]>>, Assign<[1]>]", ["F: added If<[f32], Assign<[2]>>"]),
        (
            "list<Action>",
            "[If<[i32], Assign<[1, 2]>>, Assign<[7]>, If<[i64], Assign<[3]>>]",
            "[If<[f32], Assign<[1]>>, Assign<[7]>, If<[i64], Assign<[4]>>]",
            [
                "F[0]: If<[i32], Assign<[1, 2]>> -> If<[f32], Assign<[1]>>",
                "F[2]: If<[i64], Assign<[3]>> -> If<[i64], Assign<[4]>>",
            ],
        ),
        (
            "Action",
            "If<[i32, i64], If<[f32], Assign<[10, 11, 12, 13, 14]>>>",
            "If<[i32], If<[f32], Assign<[10, 11, 12, 13]>>>",
            [
                "F.Types: removed i64",
                "F.Then: If<[f32], Assign<[10, 11, 12, 13, 14]>> -> If<[f32], Assign<[10, 11, 12, 13]>>",
            ],
        ),
        (
            "list<Action>",
            "[If<[i32], Assign<[1]>>, If<[i64], Assign<[2]>>, Assign<[3]>]",
            "[Assign<[3]>, If<[i32], Assign<[1]>>, If<[i64], Assign<[2]>>]",
            ["F: moved Assign<[3]>"],
        ),
        ("dag", "(ins i32:$a)", "(ins f32:$b, i64:$a)", ["F[$a]: i32 -> i64", "F: added f32:$b"]),
        ("dag", "(ins i32:$a)", "(ins i32:$a, Variadic<i64>:$rest)", ["F: added Variadic<i64>:$rest"]),
        (
            "dag",
            "(ins Variadic<i32>:$first, f32:$second, i32:$third, f32:$x, i32:$y)",
            "(ins Variadic<i64>:$first, f32:$second, i64:$third, f32:$x, i32:$z)",
            ["F[$first]: Variadic<i32> -> Variadic<i64>", "F[$third]: i32 -> i64", "F[4]: i32:$y -> i32:$z"],
        ),
    ],
)
def test_each_difference_inside_a_field_is_named_by_its_content(diff, type, old, new, said):
    old, new = (f"{ACTIONS}def X {{ {type} F = {value}; }}" for value in (old, new))
    assert [line.strip() for line in diff(old, new).out.splitlines()[6:]] == said
    report = diff(old, new, "--format", "json")
    assert ["{place}: {text}".format(**each) for each in report.json()["changed"][0]["differences"]] == said
    assert "anonymous" not in report.out


def test_two_edits_to_a_long_string_both_show(diff):
    text = 'def X {{ string S = "{0}start {1} {0} {2} end{0}"; }}'
    out = diff(text.format("." * 40, "one", "two"), text.format("." * 40, "uno", "dos"), "--all").out.splitlines()[-1]
    assert all(word in out for word in ("one", "two", "uno", "dos"))


def test_records_that_one_line_changes_in_different_ways_each_show(diff):
    out = diff(BASE, BASE.replace("!mul(cycles, 2)", "!mul(cycles, 3)")).out
    assert all(line in out for line in ("Cycles: 2 -> 3  (in X_b)", "Cycles: 10 -> 15  (in Y_b)", "14 -> 21"))


def test_an_anonymous_def_that_moves_under_a_let_is_changed(diff):
    head = "class C<int n> { int N = n; bit On = 0; }\n"
    result = diff(head + "def : C<1>;\ndef Gap;", head + "def Gap;\nlet On = 1 in def : C<1>;", "--format", "json")
    assert changes(result) == {("C<1>", "On"): (0, 1)}


def test_a_name_that_only_looks_like_a_serial_number_counts(diff):
    text = 'def X {{ string S = "anonymous_{0}"; }} def anonymous_4{0};'
    report = diff(text.format(1), text.format(2), "--format", "json")
    assert (changes(report), report.json()["added"]) == ({("X", "S"): ("anonymous_1", "anonymous_2")}, ["anonymous_42"])


@pytest.mark.parametrize(("old", "new", "value"), [("int", "bit", "1"), ("list<int>", "list<string>", "[]")])
def test_a_field_that_changes_only_its_type(diff, old, new, value):
    result = diff(f"def X {{ {old} V = {value}; }}", f"def X {{ {new} V = {value}; }}", "--exit-code")
    assert (result.status, result.out.splitlines()[-1]) == (1, f"    V: type {old} -> {new}")
