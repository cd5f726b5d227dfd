"""The index of what names resolve to, and trying statements out at a place in a finished run."""

import re

import pytest

from tdgen.base.source import SourceFile, Span
from tdgen.evaluate import ReadOptions
from tdgen.evaluate.analyse.index import Index
from tdgen.evaluate.reading import evaluate_root
from tdgen.records import Record
from tdgen.syntax.lexer import Lexer
from tdgen.syntax.parser import parse
from tdgen.syntax.places import BASE_STEP, Places


def evaluated(text):
    return evaluate_root(SourceFile("test.td", text), ReadOptions(), Index())


def test_each_name_leads_to_its_declaration():
    # Each name ends in the number of the line that declares it.
    text = """deftype t1 = int;
        class c2<t1 a2> { t1 f2 = a2; list<int> l2 = !foreach(x2, [a2], !add(x2, f2)); }
        defvar g3 = 1;
        defset list<c2> s4 = { def r4 : c2<a2 = g3> { let f2 = 2; } }
        multiclass m5<c2 a5> { defvar v5 = a5.f2; def _x : c2<v5>; }
        let f2 = 3 in foreach i6 = s4 in defm X : m5<i6>;
        let l2 = [0] in def : c2<r4.f2> { list<c2> all = [r4, r4]; }
    """
    evaluator = evaluated(text).evaluator
    places = evaluator.run.places

    def declared(target):
        span = (
            target.span if isinstance(target, Record) else target if isinstance(target, Span) else places.token(target)
        )
        return span.text, span.line

    found = {places.token(pos).start: declared(target) for pos, target in evaluator.index.uses.items()}
    names, seen = {}, set()
    for match in re.finditer(r"\b[a-z](\d)\b", text):
        if match[0] in seen:
            names[match.start()] = match[0], int(match[1])
        seen.add(match[0])
    assert found == names


def test_a_miss_has_the_names_that_would_do():
    text = """class C<int n> { int f = n; C next = value; } class D<int n> { int f = n; } multiclass M { def a : D<1>; }
        def : Class; defm : Multi; def { Type t; } def : D<1> { let body = 1; int g = D<1>.dot; } def : D<arg = 1>;
        let outer = 1 in defm X : M;"""
    evaluator = evaluated(text).evaluator
    misses = {evaluator.run.places.token(pos).text: miss for pos, miss in evaluator.index.misses.items()}
    assert {name: (miss.kind, sorted(miss.candidates)) for name, miss in misses.items()} == {
        "value": ("value", ["NAME", "f", "n", "next"]),
        "Class": ("class", ["C", "D"]),
        "Multi": ("multiclass", ["M"]),
        "Type": ("type", ["C", "D", "bit", "code", "dag", "int", "string"]),
        "body": ("field", ["f"]),
        "dot": ("field", ["f"]),
        "arg": ("argument", ["n"]),
        "outer": ("field", ["f"]),
    }
    assert str(misses["value"].expected) == "C"


PROGRAM = """include "tdgen/target.td"
    class Later;
    class Half<int n> { int N = !div(n, 2); }
    class Base<int n> { int N = Half<n>.N; int Tag = 0; Later L = ?; Half H = !cast<Half>(NAME # "_half"); }
    let Tag = 7 in { defvar local = 8; let N = 1 in defvar x = 1; }
    def A_half : Half<2>;
    let Tag = 7 in { defvar local = 8; def A : Base<local>; defvar after = 1; }
    class Later<int n> : Half<n> { int M = N; }
    multiclass M { def _l : Later<4>; }
    defm B : M;
    defvar all = !instances<Later>();
"""


def resumed(evaluation, before, text):
    evaluator, options = evaluation.evaluator, ReadOptions()
    known = evaluator.run.places
    (pos,) = [
        pos
        for pos in evaluator.index.checkpoints
        if (span := known.span(pos, len(before))).text == before and span.file.name == "test.td"
    ]
    base = max(known.by_base) + BASE_STEP
    places = Places({**known.by_base, base: SourceFile("edit.td", text)})
    statements = parse(Lexer(options.limits).tokens(text, base, 1000), places, base + len(text)).statements
    return evaluator.resume(evaluator.index.checkpoints[pos], statements, places, options).run


@pytest.mark.parametrize("line", [line.strip() for line in PROGRAM.splitlines()[2:] if "let N" not in line])
def test_a_statement_passes_again_in_its_own_place(line):
    evaluation = evaluated(PROGRAM)
    before = {name: (each.name, each.values) for name, each in evaluation.result().items()}
    assert [resumed(evaluation, line, line).diagnostics for _ in range(2)] == [[], []]
    assert {name: (each.name, each.values) for name, each in evaluation.result().items()} == before


def test_a_new_statement_sees_what_stood_before_it_and_no_more():
    evaluation = evaluated(PROGRAM)
    new = resumed(evaluation, "def A :", "let Tag = 1 in def A : Base<!add(local, 12)>;").defs["A"]
    assert (new["N"], new["Tag"], new["H"].name) == (10, 1, "A_half")
    assert resumed(evaluation, "def A :", "def A : Base<2>;").defs["A"]["Tag"] == 7
    errors = resumed(evaluation, "def A :", "defvar a = after; defvar b = B_l; defm C : M;").diagnostics
    assert [each.span.text for each in errors] == ["after", "B_l", "M"]
    assert resumed(evaluation, "defm B", "def Z { list<Later> L = !instances<Later>(); }").defs["Z"]["L"] == ()
    assert resumed(evaluation, "defm B", "def add;").diagnostics == []
    assert evaluation.result()["add"].name == "add"
