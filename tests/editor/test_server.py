"""The server as a process: cancelling, bad input, ending, random edits, and a real editor."""

import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.cli.main import main
from tdgen.evaluate import ReadOptions, read_file
from tdgen.model.model import Model
from tdgen.review.lint import LintOptions, lint_records

pytestmark = pytest.mark.slow
SLOW = "foreach a = 0...899 in foreach b = 0...999 in def { int x = !mul(a, b); }"
START = {"line": 0, "character": 0}


def test_a_request_can_be_cancelled_while_the_first_run_goes_on(start):
    editor = start({"a.td": SLOW})
    editor.type("a.td", SLOW)
    number = editor.request("textDocument/hover", textDocument=editor.document("a.td"), position=START)
    assert editor.ask("textDocument/documentSymbol", textDocument=editor.document("a.td")) == []
    editor.tell("$/cancelRequest", id=number)
    assert editor.reply(number)["error"]["code"] == -32800


def test_no_input_ends_the_server(start):
    editor = start({})
    editor.write(b"{ not json")
    editor.tell(
        "textDocument/didChange", textDocument={"uri": "file:///never/opened.td", "version": 2}, contentChanges=[]
    )
    assert editor.ask("textDocument/hover", textDocument={"uri": "untitled:1"}, position=START) is None
    assert editor.reply(editor.request("textDocument/hover", position="nowhere"))["error"]["code"] == -32602
    for text in (
        "",
        "\0\ud800\x0c\u2028",
        "[" * 5000,
        "let a = 1 in " * 5000 + "def;",
        'include "a.td"',
        "#endif",
        "/*",
    ):
        editor.type("a.td", text)
        for method in ("hover", "definition", "completion", "signatureHelp"):
            for position in (START, {"line": 0, "character": 3}, {"line": 99, "character": 99}):
                editor.ask(f"textDocument/{method}", textDocument=editor.document("a.td"), position=position)
        editor.ask("textDocument/documentSymbol", textDocument=editor.document("a.td"))
        assert bool(editor.settled("a.td")) == bool(text)
    editor.ask("shutdown")
    editor.write(b'{"jsonrpc": "2.0", "method": "exit"}')
    assert editor.process.wait(20) == 0


@pytest.mark.parametrize("says_so", [True, False])
def test_it_ends_when_the_editor_leaves_during_a_run(start, says_so):
    editor = start({"a.td": SLOW}, capabilities={"window": {"workDoneProgress": True}})
    editor.type("a.td", SLOW)
    editor.wait(lambda message: message.get("method") == "$/progress")
    if says_so:
        editor.write(b'{"jsonrpc": "2.0", "method": "exit"}')
    else:
        editor.process.stdin.close()
    assert editor.process.wait(30) == 1
    with pytest.raises(EOFError):  # The stream ends only when each of its processes has.
        editor.wait(lambda message: False)


def test_without_pygls_it_says_what_to_install(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "pygls", None)
    assert main(["lsp"]) == 1
    assert "tdgen[lsp]" in capsys.readouterr().err


def edited(text, original, draw):
    pieces = re.findall(r"\w+|\s+|.", text) or [""]
    at, lines = draw.randrange(len(pieces)), text.splitlines(keepends=True) or [""]
    match draw.randrange(8):
        case 0:
            pieces[at] = ""
        case 1:
            pieces[at] = draw.choice(pieces)
        case 2:
            pieces[at] += draw.choice(["{", "}", ";", '"', "/*", "x", "\n#ifdef X\n", " // 😀\n"])
        case 3:
            pieces = [*lines, draw.choice(lines)]
        case 4:
            pieces = draw.sample(lines, len(lines))
        case 5:
            pieces = [re.sub(r"Op<\d+", lambda _: f"Op<{draw.randrange(5)}", text)]
        case _:
            pieces = [original]
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(int(os.environ.get("TDGEN_EDIT_SEEDS", "1"))))
def test_once_settled_the_diagnostics_are_those_of_a_fresh_run(start, files, seed):
    editor, draw, texts = (
        start({**files, "pyproject.toml": '[tool.tdgen]\nsources = "cpu.td"'}),
        random.Random(seed),
        dict(files),
    )
    for name, text in texts.items():
        editor.type(name, text)
    for _ in range(6):
        texts = dict(files) if draw.random() < 0.5 else texts
        for name in [*texts, *draw.choices(["formats.td", "ops.td", "ops.td"], k=draw.randrange(3))]:
            if draw.random() < 0.5 and name != "cpu.td":
                texts[name] = edited(texts[name], files[name], draw)
            editor.type(name, texts[name])
            position = {"line": draw.randrange(8), "character": draw.randrange(30)}
            method = draw.choice(["hover", "definition", "completion", "signatureHelp"])
            editor.ask(f"textDocument/{method}", textDocument=editor.document(name), position=position)
        settled = {name: editor.settled(name) for name in texts}
        assert errors_shown(settled) == errors_of_a_run(editor.folder / "copy", texts)
    fresh = start({})
    for name, text in texts.items():
        fresh.type(name, text)
    assert {name: fresh.settled(name) for name in texts} == settled


def errors_shown(by_file):
    return {
        (name, each["range"]["start"]["line"] + 1, each["message"].partition("\n")[0])
        for name, shown in by_file.items()
        for each in shown
        if each["severity"] == 1 and "it arises here" not in str(each)
    }


def errors_of_a_run(folder, texts):
    folder.mkdir(exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    try:
        records = read_file(folder / "cpu.td", ReadOptions())
        found = lint_records(records, LintOptions().enabled(), Model(records))
    except TdgenError as failure:
        found = failure.diagnostics
    errors = [each for each in found if each.severity == "error" and Path(each.span.file.name).name in texts]
    return {(Path(each.span.file.name).name, each.span.line, each.message) for each in errors}


DRIVER = """
local client
local function ready() client = vim.lsp.buf_get_clients(0)[1]; return client and client.initialized end
assert(vim.wait(30000, ready), "no server is attached")
vim.api.nvim_buf_set_lines(0, -1, -1, false, { 'def X : Opp<9, "x">;' })
assert(vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end), "no diagnostics came")
local error = vim.diagnostic.get(0)[1]
vim.fn.search("Pair")
vim.lsp.buf.definition()
assert(vim.wait(30000, function() return vim.fn.expand("%:t") ~= "ops.td" end), "the cursor did not move")
io.stdout:write(string.format("%d %s|%s:%d", error.lnum + 1, error.message, vim.fn.expand("%:t"), vim.fn.line(".")))
"""


def test_neovim_with_the_set_up_of_the_manual(tmp_path, write, files):
    if not shutil.which("nvim"):
        (pytest.fail if os.environ.get("TDGEN_REQUIRE_ORACLES") else pytest.skip)("Neovim is not installed")
    manual = (Path(__file__).parents[2] / "docs/editor.md").read_text(encoding="utf-8")
    setup = re.search(r"```lua\n(.*?)```", manual, re.DOTALL)[1]
    write({tmp_path / name: text for name, text in {**files, "init.lua": setup, "driver.lua": DRIVER}.items()})
    homes = {f"XDG_{kind}_HOME": str(tmp_path / "home") for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    environment = {**os.environ, **homes, "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = ["nvim", "--headless", "-n", "-u", "init.lua", "ops.td", "-c", "luafile driver.lua", "-c", "qa!"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
    assert result.stdout == "7 there is no class named 'Opp'\nhelp: did you mean 'Op'?|formats.td:18", result.stderr
