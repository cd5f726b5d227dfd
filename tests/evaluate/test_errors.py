"""Errors, on the inputs in errors/. Each `//~ a | b` marks one error on its line whose text holds `a` and `b`."""

import re
from pathlib import Path

import pytest

from tdgen.base.diagnostics import Severity, TdgenError, render
from tdgen.evaluate import ReadOptions, read_file

INPUTS = Path(__file__).with_name("errors")


def errors_of(path):
    with pytest.raises(TdgenError) as caught:
        read_file(path, ReadOptions())
    return [diagnostic for diagnostic in caught.value.diagnostics if diagnostic.severity is Severity.ERROR]


@pytest.mark.parametrize("path", sorted(INPUTS.glob("*.td")), ids=lambda path: path.stem)
def test_each_marked_error_is_reported_and_no_other(path):
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    marks = [(number, mark.strip().split(" | ")) for number, line in lines for mark in line.split("//~")[1:]]
    errors = sorted(errors_of(path), key=lambda error: error.span.line)
    assert [error.span.line for error in errors] == [number for number, _ in marks]
    for error, (_, phrases) in zip(errors, marks, strict=True):
        said = " ".join([error.message, *(note.message for note in error.notes), error.help or ""])
        assert [phrase for phrase in phrases if phrase not in said] == [], said


def test_an_error_shows_each_defm_and_foreach_on_the_way(monkeypatch):
    monkeypatch.chdir(INPUTS)
    (error,) = errors_of(Path("chain.td"))
    assert re.sub(r" *//~.*", "", render(error)) + "\n" == Path("chain.stderr").read_text(encoding="utf-8")


def test_the_file_that_defines_a_name_is_suggested(load, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/shapes.td").write_text("class Shape;")
    with pytest.raises(TdgenError, match=r'add `include "lib/shapes\.td"`'):
        load("def X : Shape;")


def test_a_failed_assert_is_an_error_and_a_dump_is_a_note(load):
    text = 'class C<int n> { assert !lt(n, 2), NAME # " has " # n; dump "made " # NAME; } def A : C<1>;'
    assert [(d.severity, d.message) for d in load(text).diagnostics] == [(Severity.NOTE, "made A")]
    with pytest.raises(TdgenError, match="assertion failed: B has 2"):
        load(text + "def B : C<2>;")


def test_an_unused_template_argument_is_a_warning_that_can_be_switched_off(load):
    text = "class C<int used, int spare> { int x = used; }"
    assert [d.span.text for d in load(text).diagnostics] == ["spare"]
    assert load(text, warn_unused_arguments=False).diagnostics == ()
