"""`tdgen patterns`."""

import json

import pytest
from selection_testing import BASE

from tdgen.cli.main import main

CPU = """
def Fast : Predicate<"fast">;
def SUB : Selects<sub>, Requires<[Fast]>;
def LB : I<(outs GPR:$d), (ins GPR:$p), [(set GPR:$d, (sextloadi8 GPR:$p))]>;
def : Pat<(abs GPR:$a), (COPY (SUB $a, $a))>;
"""


@pytest.fixture
def patterns(tmp_path, capsys):
    (tmp_path / "cpu.td").write_text(f'include "tdgen/target.td"{BASE}{CPU}')
    return lambda *options: (main(["patterns", str(tmp_path), *options]), *capsys.readouterr())


def test_json_has_each_row_by_priority(patterns):
    rows = json.loads(patterns("--json")[1])
    assert [(row["root"], row["types"], row["emits"], row["complexity"], row["cost"]) for row in rows] == [
        ("ld", ["i32"], "LB", 4, 1),
        ("sub", ["i32"], "SUB", 3, 1),
        ("abs", ["i32"], "COPY", 3, 2),
    ]
    assert (rows[1]["predicates"], rows[1]["line"]) == (["Fast"], BASE.count("\n") + 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "roots"),
    [
        (["--root", "ld"], ["ld"]),
        (["--root", "load"], []),
        (["--root", "sextload", "--root", "a*"], ["ld", "abs"]),
        (["--instruction", "SUB"], ["sub", "abs"]),
        (["--instruction", "S*", "--root", "abs"], ["abs"]),
    ],
)
def test_filters(patterns, options, roots):
    assert [row["root"] for row in json.loads(patterns("--json", *options)[1])] == roots


def test_text_shows_the_trees_and_their_conditions(patterns):
    status, out, _ = patterns("--root", "sub")
    assert status == 0
    assert "(sub:i32 $a:i32, $b:i32)\n  -> (SUB:i32 $a, $b)\n  if Fast\n  complexity 3" in out


def test_a_misspelt_filter_is_an_error(patterns):
    status, out, err = patterns("--instruction", "sub")
    assert (status, out) == (1, "")
    assert "did you mean 'SUB'?" in err


def test_the_listing_shows_an_anonymous_record_as_what_it_is(patterns, tmp_path):
    with (tmp_path / "cpu.td").open("a") as file:
        file.write('def : Pat<(ctpop GPR:$a), (SUB $a, $a)>, Requires<[Predicate<"quick">]>;')
    assert 'if Predicate<"quick">\n' in patterns("--root", "ctpop")[1]
