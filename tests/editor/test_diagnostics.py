"""Errors and warnings as one types, and how the server finds a file's root."""

import os

import pytest


def lines(diagnostics):
    return [each["range"]["start"]["line"] + 1 for each in diagnostics]


@pytest.mark.slow
def test_an_included_file_has_no_false_errors(editor):
    assert editor.problems("ops.td") == editor.problems("formats.td") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("NEG : Op", "NEG : Opp", 3, "there is no class named 'Opp'"),
        ('"neg"', '"neg", favourite', 3, "'favourite' is not defined"),
        ('"neg"', '"neg", NOT', 3, "'NOT' is not defined"),
        ('<3, "not"', '<"not", 3', 4, "opcode"),
        ("NOT : Op", "NEG : Op", 4, "already"),
        ("Cost = 7", "Cots = 7", 2, "Cots"),
        ('"neg">;', '"neg">', 4, "found 'def'"),
        ("}\n", "\n", 6, "the end of the file"),
        ("defvar", "/* defvar", 6, "never closed"),
    ],
)
def test_the_first_answer_to_an_edit_is_that_of_the_whole_run(editor, files, old, new, line, message):
    editor.type("ops.td", files["ops.td"].replace(old, new))
    first = editor.problems("ops.td")
    assert (set(lines(first)), message in first[0]["message"]) == ({line}, True)
    assert editor.settled("ops.td") == first
    editor.type("ops.td", files["ops.td"])
    assert editor.problems("ops.td") == []


@pytest.mark.slow
def test_an_error_in_a_multiclass_shows_at_the_defm_too(editor, files):
    editor.type("ops.td", files["ops.td"] + 'defm BIG : Pair<15, "big">;')
    (echo,) = editor.problems("ops.td")
    (error,) = editor.settled("formats.td")
    assert lines([echo]) == [7]
    assert any(each["location"]["uri"].endswith("ops.td") for each in error["relatedInformation"])


@pytest.mark.slow
def test_lint_warnings_come_once_it_has_settled(editor, files):
    editor.type("ops.td", files["ops.td"].replace("Op<3", "Op<2"))
    assert [(each["severity"], "NEG" in each["message"]) for each in editor.settled("ops.td")] == [(2, True)]


@pytest.mark.slow
def test_a_misspelt_name_has_a_quick_fix_whose_place_is_in_utf_16_with_crlf(editor, files):
    editor.type("ops.td", (files["ops.td"] + '/* 😀é */ defm X : Pairr<4, "x">;').replace("\n", "\r\n"))
    (error,) = editor.problems("ops.td")
    assert error["range"] == {"start": {"line": 6, "character": 19}, "end": {"line": 6, "character": 24}}
    document, context = editor.document("ops.td"), {"diagnostics": [error]}
    (fix,) = editor.ask("textDocument/codeAction", textDocument=document, range=error["range"], context=context)
    assert fix["edit"]["changes"] == {document["uri"]: [{"range": error["range"], "newText": "Pair"}]}
    assert editor.at("hover", "ops.td", "😀é */ defm X : Pair|r") is None
    assert "Pair" in [each["label"] for each in editor.at("completion", "ops.td", "X : Pai|rr")["items"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "fixed"),
    [
        ('include "formts.td"', ['include "formats.td"']),
        ("defvar v = !lisconcat([1], [2]);", ["defvar v = !listconcat([1], [2]);"]),
        ('def LD : Op<4, "x"> { let AsmString = "x $dd"; }', []),
        ("def : Pat<(add i32:$src, 7), (NEG $scr)>;", []),
    ],
)
def test_a_quick_fix_replaces_only_the_misspelt_name(editor, files, line, fixed):
    editor.type("ops.td", files["ops.td"] + line)
    (shown,) = [each for each in editor.settled("ops.td") if "did you mean" in each["message"]]
    document, context = editor.document("ops.td"), {"diagnostics": [shown]}
    fixes = editor.ask("textDocument/codeAction", textDocument=document, range=shown["range"], context=context)
    edits = [edit for fix in fixes for edit in fix["edit"]["changes"][document["uri"]]]
    ends = [(each["range"]["start"]["character"], each["newText"], each["range"]["end"]["character"]) for each in edits]
    assert [line[:start] + text + line[end:] for start, text, end in ends] == fixed


LIBRARY = {"lib/cpu/cpu.td": 'include "base/unit.td"\ninclude "part.td"', "lib/cpu/part.td": "def A : Unit;"}
UNIT = "#ifndef BARE\nclass Unit;\n#endif"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("more", "flags", "errors"),
    [
        ({"include/base/unit.td": UNIT}, [], 0),
        ({"far/base/unit.td": UNIT}, ["--tablegen-extra-dir={}/far"], 0),
        ({"far/base/unit.td": UNIT}, ["-I", "{}/far", "-DBARE"], 1),
        (
            {"far/base/unit.td": UNIT, "pyproject.toml": '[tool.tdgen]\nsources = "lib/cpu"\ninclude-dirs = "far"'},
            [],
            0,
        ),
        (
            {
                "far/base/unit.td": UNIT,
                "db.yml": '--- !FileInfo:\n  filepath: "lib/cpu/cpu.td"\n  includes: "no;far"\n',
            },
            ["--tablegen-compilation-database={}/db.yml"],
            0,
        ),
    ],
)
def test_the_root_and_its_include_folders_are_found(start, tmp_path, more, flags, errors):
    editor = start(LIBRARY | more, *[flag.format(tmp_path) for flag in flags])
    editor.type("lib/cpu/part.td", LIBRARY["lib/cpu/part.td"])
    assert (len(editor.settled("lib/cpu/part.td")), editor.settled("lib/cpu/cpu.td")) == (errors, [])
    assert bool(editor.at("definition", "lib/cpu/part.td", "def |A")) == (errors == 0)


@pytest.mark.slow
def test_changes_on_the_disk_and_to_includes_are_followed(start):
    editor = start({"cpu.td": 'class C;\ninclude "late.td"', "new.td": "def N : C;"})
    editor.type("cpu.td", 'class C;\ninclude "late.td"')
    editor.type("new.td", "def N : C;")
    assert (lines(editor.settled("cpu.td")), lines(editor.settled("new.td"))) == ([2], [1])
    (editor.folder / "late.td").write_text("def L : Nope;")
    editor.tell("workspace/didChangeWatchedFiles", changes=[{**editor.document("late.td"), "type": 1}])
    assert (editor.settled("cpu.td"), lines(editor.settled("late.td"))) == ([], [1])
    editor.type("cpu.td", 'class C;\ninclude "new.td"')
    assert editor.settled("cpu.td") == editor.settled("new.td") == editor.settled("late.td") == []


@pytest.mark.slow
def test_a_root_that_is_renamed_is_found_again(start, files):
    editor = start()
    editor.type("ops.td", files["ops.td"])
    editor.settle()
    (editor.folder / "cpu.td").rename(editor.folder / "core.td")
    editor.type("ops.td", files["ops.td"] + "def X : Nope;")
    assert (lines(editor.settled("ops.td")), editor.settled("cpu.td")) == ([7], [])


@pytest.mark.slow
def test_a_broken_root_keeps_its_files_and_their_answers(start):
    editor = start(LIBRARY | {"include/base/unit.td": UNIT})
    for name, text in LIBRARY.items():
        editor.type(name, text)
    editor.settle()
    editor.type("lib/cpu/cpu.td", 'include "half\n' + LIBRARY["lib/cpu/cpu.td"].replace('"part', '"pa'))
    editor.tell("textDocument/didSave", textDocument=editor.document("lib/cpu/cpu.td"))
    assert (lines(editor.settled("lib/cpu/cpu.td")), editor.settled("lib/cpu/part.td")) == ([1], [])
    assert editor.at("definition", "lib/cpu/part.td", "Un|it")[0]["uri"].endswith("unit.td")


@pytest.mark.slow
def test_it_works_where_processes_cannot_fork(start, files, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import multiprocessing as m; m.get_all_start_methods = lambda: ['spawn']"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    editor = start()
    editor.type("ops.td", files["ops.td"].replace("Op<3", "Op<2"))
    assert [each["severity"] for each in editor.settled("ops.td")] == [2]
    assert "ADD_rs" in editor.at("hover", "ops.td", "A|DD")["contents"]["value"]


@pytest.mark.slow
def test_files_keep_the_editors_spelling_and_no_diagnostics_stay_under_another(start, files):
    editor = start({f"é #1/{name}": text for name, text in files.items()})
    (editor.folder / "link").symlink_to("é #1")
    editor.type("link/ops.td", files["ops.td"] + "def X : Nope;")
    assert editor.at("definition", "link/ops.td", "Pa|ir")[0]["uri"] == editor.document("link/formats.td")["uri"]
    assert lines(editor.settled("link/ops.td")) == [7]
    editor.type("é #1/ops.td", files["ops.td"] + "\ndef X : Nope;")
    assert (editor.settled("link/ops.td"), lines(editor.settled("é #1/ops.td"))) == ([], [8])
    editor.close(editor.folder / "é #1/ops.td")
    assert (lines(editor.settled("link/ops.td")), editor.settled("é #1/ops.td")) == ([7], [])
    editor.close(editor.folder / "link/ops.td")
    assert editor.settled("link/ops.td") == []
