"""`tdgen lint` with a base revision, and in the formats of code hosts."""

import os
import re

import pytest

TWICE = "def {} {{ int A = 1; int A = 2; }}\n"


def lines(result):
    return [int(line) for line in re.findall(r":(\d+):\d+: (?:warning|error)", result.err)]


def test_only_what_is_new_is_shown(tdgen, write, commit):
    write("t.td", TWICE.format("Old"))
    commit()
    write("t.td", TWICE.format("New") + "\n  " + TWICE.format("Old"))
    result = tdgen("lint", "t.td", "--base", "HEAD", "--strict")
    assert (result.status, lines(result)) == (1, [1])
    write("t.td", 'include "moved.inc"\n')
    write("moved.inc", TWICE.format("Old"))
    assert tdgen("lint", "t.td", "--base", "HEAD", "--strict").status == 0


@pytest.mark.slow
def test_a_new_record_that_an_old_mistake_reaches_is_new(tdgen, write, commit, cpu):
    write("t.td", text := cpu.replace("let Inst{9...8} = a;", "let Inst{9} = a{1};"))
    commit()
    assert tdgen("lint", "t.td", "--base", "HEAD").err == ""
    write("t.td", text + 'defm XOR : Alu<4, "xor", xor>;')
    err = tdgen("lint", "t.td", "--base", "HEAD").err
    assert "'XOR_i'" in err
    assert "SUB_i" not in err


def test_the_base_has_its_own_settings_and_errors_always_show(tdgen, write, commit, cpu):
    write("pyproject.toml", '[tool.tdgen]\nsources = "t.td"')
    write("t.td", f"#ifdef MORE\n{TWICE.format('X')}#endif\n{cpu}def : Pat<(add i32:$x, 1), (ADD_r $x)>;")
    commit()
    write("pyproject.toml", '[tool.tdgen]\nsources = "t.td"\ndefines = ["MORE"]')
    result = tdgen("lint", "--base", "HEAD")
    assert (result.status, lines(result)) == (1, [2, 31])
    assert "unknown revision 'nowhere'" in tdgen("lint", "--base", "nowhere").err


def test_sarif_has_places_from_the_top_of_the_repository(tdgen, write, commit, monkeypatch):
    write("my defs/t.td", "\n" + TWICE.format("X"))
    commit()
    monkeypatch.chdir("my defs")
    (run,) = tdgen("lint", "t.td", "--format", "sarif").json()["runs"]
    (result,) = run["results"]
    assert (result["ruleId"], result["level"]) == ("duplicate-field", "warning")
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20defs/t.td", "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": 2, "startColumn": 24, "endLine": 2, "endColumn": 25},
    }
    assert result["relatedLocations"][0]["physicalLocation"]["region"]["startColumn"] == 13


def test_errors_are_results_too(tdgen, write):
    result = tdgen("lint", write("t.td", "def X : Missing;"), "--format", "sarif")
    assert (result.status, [each["level"] for each in result.json()["runs"][0]["results"]]) == (1, ["error"])


@pytest.mark.skipif(os.name == "nt", reason="the file's name")
def test_text_from_a_file_cannot_start_a_workflow_command(tdgen, write):
    result = tdgen("lint", write("a,b::c.td", 'assert 0, "50%\\n::error::forged";'), "--format", "github")
    (line,) = result.out.splitlines()
    assert line.startswith("::error file=a%2Cb%3A%3Ac.td,line=1,")
    assert "50%25" in line
