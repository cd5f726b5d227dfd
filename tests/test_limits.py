"""Input past a limit gets a located error that names its flag, and large input within the limits works."""

import dataclasses
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tdgen
from tdgen.base.diagnostics import TdgenError
from tdgen.base.limits import Limits
from tdgen.emit.json_dump import dump_json
from tdgen.emit.record_dump import print_records
from tdgen.records import value_text

# Lower than the defaults, so that each case takes a moment.
LOW = Limits(tokens=50_000, list_size=10_000, string_size=100_000, records=2_000, iterations=20_000, work=1_000_000)
DEEP = 600
PRELUDE = 'include "tdgen/target.td"\n'


def chain(first, step, count=60):
    """`first`, then `step` for 1, 2 and so on. In it `@` is that number and `~` the one before."""
    return first + "".join(step.replace("@", str(n + 1)).replace("~", str(n)) for n in range(count))


def doubling(first, step, count=60):
    return chain(f"def op; defvar v0 = {first};", f"defvar v@ = {step};", count)


PAST_A_LIMIT = {
    "many tokens": ("tokens", "def;" * 30_000),
    "nested lists": ("nesting", "defvar v = " + "[" * DEEP + "1" + "]" * DEEP + ";"),
    "nested dags": ("nesting", "def op; defvar v = " + "(op " * DEEP + ")" * DEEP + ";"),
    "nested operators": ("nesting", "defvar v = " + "!not(" * DEEP + "1" + ")" * DEEP + ";"),
    "nested types": ("nesting", "deftype T = " + "list<" * DEEP + "int" + ">" * DEEP + ";"),
    "nested ifs": ("nesting", "if 1 then " * DEEP + "def;"),
    "nested loops": ("nesting", "foreach i = [1] in " * DEEP + "def;"),
    "pastes": ("nesting", "def a" + "#b" * DEEP + ";"),
    "types through names": ("nesting", chain("deftype T0 = int;", "deftype T@ = list<T~>;", DEEP)),
    "lists through names": ("nesting", doubling("1", "[v~]", DEEP)),
    "endless recursion": ("recursion", "class R<int n> { int v = !if(n, R<!add(n, 1)>.v, 0); } defvar v = R<1>;"),
    "a folded dag": ("recursion", "def op; defvar v = !foldl((op), !range(3000), d, i, (op d));"),
    "diamonds": ("recursion", chain("class C0;", "class A@ : C~; class B@ : C~; class C@ : A@, B@;")),
    "doubled defvars": ("expression-size", chain("class C<int v0> {", "defvar v@ = !add(v~, v~);") + "}"),
    "doubled unset fields": ("expression-size", chain("def { int v0;", "field int v@ = !add(v~, v~);") + "}"),
    "doubled bits": ("bits-width", doubling("0b1", "{v~, v~}")),
    "doubled strings": ("string-size", doubling('"ab"', "!strconcat(v~, v~)")),
    "squared strings": ("string-size", doubling('"aa"', '!subst("a", v~, v~)')),
    "doubled lists": ("list-size", doubling("[1]", "v~ # v~")),
    "doubled nested lists": ("list-size", doubling("[1]", "[v~, v~]")),
    "doubled dags": ("list-size", doubling("(op)", "(op v~, v~)")),
    "doubled dag fields": ("list-size", chain("def op; def { dag v0 = (op);", "dag v@ = (op v~, v~);") + "}"),
    "joined dags": ("list-size", doubling("(op !range(4000))", "!con(v~, v~)", 5)),
    "a list of one list": ("list-size", "defvar r = !range(1000); defvar v = !foreach(i, r, r);"),
    "a list of one string": ("list-size", f'defvar v = !listsplat("{"a" * 1000}", 1000);'),
    "many ranges": ("list-size", "foreach i = {0...5000, 0...5000, 0...5000} in {}"),
    "loops": ("iterations", "foreach a = 0...999 in foreach b = 0...999 in def;"),
    "computed loops": ("iterations", "foreach a = 0...999 in foreach b = !range(a) in {}"),
    "doubled multiclasses": (
        "iterations",
        chain("multiclass M0 { def a; }", "multiclass M@ { defm a : M~; defm b : M~; }") + "defm X : M60;",
    ),
    "many records": ("records", "foreach a = 0...3000 in def;"),
    "folds": ("work", "defvar r = !range(1000); defvar v = !foldl(0, r, a, i, !foldl(a, r, b, j, !add(b, 1)));"),
    "long loop bodies": ("work", "foreach a = 0...9999 in {" + "if a then {}" * 100 + "}"),
    "doubled waiting arguments": (
        "work",
        chain(
            "class C; multiclass M0<int n> { def a { int v = n; } }",
            "multiclass M@<int n> { defm a : M~<!add(n, n)>; }",
        )
        + 'defm X : M60<!exists<C>("c")>;',
    ),
    "a back reference": ("work", f'defvar v = !match("{"a" * 60}", "(a+)+\\\\1[b]");'),
}


def assert_names_the_limit(failure, limit):
    assert re.match(rf".*\.td:\d+:\d+: error: .*more than [\d,]+ .*--limit {limit}=N", str(failure.value))


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_past_a_limit(load, case):
    limit, text = PAST_A_LIMIT[case]
    with pytest.raises(TdgenError) as failure:
        load(text, limits=dataclasses.replace(LOW, recursion=1000))
    assert_names_the_limit(failure, limit)


def test_tuples_of_tuples(package_of):
    first = 'def lo : SubRegIndex<1>; def hi : SubRegIndex<1>; def T0 : Register<"r">;'
    with pytest.raises(TdgenError) as failure:
        package_of(chain(first, "def T@ : RegisterTuples<[lo, hi], [(add T~), (add T~)]>;"), limits=LOW)
    assert_names_the_limit(failure, "string-size")


def test_a_long_chain_of_register_classes(package_of):
    classes = chain('def G0 : Register<"r">;', 'def G@ : RegisterClass<"T", [i32], 32, (add G~)>;', 1000)
    with pytest.raises(
        TdgenError, match=r"td:2:\d+: error: too many records are built on one another.* --limit recursion=N"
    ):
        package_of(
            classes + 'def A : RegisterClass<"T", [i32], 32, (add G1000)>;', limits=Limits(recursion=40, nesting=40)
        )


def test_a_set_that_stands_in_many_places_is_read_once(package_of):
    registers = 'foreach n = 0...999 in def R#n : Register<"r">; defvar v0 = (sequence "R%u", 0, 999);'
    text = chain(registers, "defvar v@ = (add v~, v~);", 16) + 'def G : RegisterClass<"T", [i32], 32, v16>;'
    assert len(package_of(text).registers.REGISTER_CLASSES["G"].members) == 1000


def test_includes_that_double(load, tmp_path):
    for n in range(40):
        (tmp_path / f"{n}.td").write_text(f'include "{n + 1}.td"\n' * 2 * (n < 39))
    with pytest.raises(TdgenError) as failure:
        load('include "0.td"', limits=Limits(source_size=500_000))
    assert_names_the_limit(failure, "source-size")


@pytest.mark.parametrize("dump", [dump_json, print_records])
def test_a_dump_of_one_value_many_times(load, dump):
    records = load(
        "class C { list<int> l = !range(1000); } foreach i = 0...99 in def : C;", limits=Limits(dump_size=50_000)
    )
    with pytest.raises(TdgenError) as failure:
        list(dump(records))
    assert_names_the_limit(failure, "dump-size")


def test_a_limit_can_be_raised(load):
    text = "def X { int v = " + "!not(" * DEEP + "1" + ")" * DEEP + "; }"
    assert load(text, limits=Limits(nesting=DEEP))["X"]["v"] == 1


def test_an_error_in_a_long_loop_stops_the_run(load):
    with pytest.raises(TdgenError) as failure:
        load("foreach i = 0...500000 in def X;")
    assert [each.message for each in failure.value.diagnostics] == [
        "a record named 'X' already exists",
        "stopping after 10,000 errors",
    ]


def test_an_error_above_very_deep_statements(load):
    with pytest.raises(TdgenError, match="'y' is not defined"):
        load("if y then " + "if 1 then " * 5000 + "def;", limits=Limits(nesting=10, recursion=10))


@pytest.mark.slow
def test_operators_take_many_operands(load):
    count = 5000
    record = load(f"""
        class C<int n, string s, list<int> l> {{
          int sum = !add({", ".join(["n"] * count)});
          string text = !strconcat({", ".join(['s, "b"'] * count)});
          string adjacent = {'"ab" ' * count};
          list<int> joined = !listconcat({", ".join(["l"] * count)});
          list<int> sliced = l[{", ".join(["0, 1"] * count)}];
        }}
        def X : C<2, "a", [1, 2]>;
    """)["X"]
    assert list(record.values) == [2 * count, "ab" * count, "ab" * count, (1, 2) * count, (1, 2) * count]


def test_a_name_with_thousands_of_digits_sorts(load):
    assert len(load(f"class C; def a{'1' * 5000} : C; def a2 : C;").of_class("C")) == 2


@pytest.mark.slow
def test_recursion_a_thousand_deep_through_the_api(tmp_path):
    path = tmp_path / "deep.td"
    path.write_text("""
        def op;
        class R<int n> { dag d = !if(n, (op R<!sub(n, 1)>.d), (op)); }
        def X { dag called = R<1000>.d; dag folded = !foldl((op), !range(1000), d, i, (op d)); }
    """)
    called, folded = tdgen.load(path)["X"].values
    assert called is not folded
    assert {called} == {folded}
    assert value_text(called) == "(op " * 1000 + "(op)" + ")" * 1000
    assert value_text(called) in repr(called)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["--dump-json", "--print-records"])
def test_a_dag_a_thousand_deep_through_the_dumps(mode):
    text = "def op; def X { dag deep = !foldl((op), !range(1000), d, i, (op d)); }"
    dump = subprocess.run([sys.executable, "-m", "tdgen", mode], input=text, capture_output=True, text=True, check=True)
    assert "(op " * 1000 + "(op)" + ")" * 1000 in dump.stdout


def test_a_register_class_a_thousand_deep_through_the_api(tmp_path):
    path = tmp_path / "deep.td"
    members = "!foldl((add R), !range(1000), d, i, (add d))"
    path.write_text(PRELUDE + f'def R : Register<"r">; def G : RegisterClass<"T", [i32], 32, {members}>;')
    assert tdgen.generate(path, tmp_path / "out").changed


def test_the_docs_give_each_default():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    documented = dict(re.findall(r"^\| `([a-z-]+)` \| ([\d,]+) \|", page, re.MULTILINE))
    assert documented == {name.replace("_", "-"): f"{n:,}" for name, n in dataclasses.asdict(Limits()).items()}
