"""`import tdgen`, as a program uses it."""

import gc
import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import tdgen

RECORDS = """
def pair;
class Op<int code_, int unused> {
  bits<4> Opcode = code_;
  bits<2> reg;
  bits<6> Word = {Opcode, reg};
  string Doc;
  dag Operands = (pair 1:$a);
  list<string> Tags = ["x"];
}
def OP10 : Op<10, 0>;
def OP9 : Op<9, 0>;
#ifdef MORE
include "more.td"
#endif
"""
CPU = 'include "tdgen/target.td"\ndef R0 : Register<"r0">;\n'


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ops.td").write_text(RECORDS)
    Path("cpu.td").write_text(CPU)


def test_the_public_names():
    """Programs rely on each of these for ever, so the list may only grow, and only on purpose."""
    names = """
        Bits Code Dag Diagnostic Generation Hole Note Record RecordSet Severity Span TdgenError UNSET Unresolved Unset
        Value __version__ generate load record_graph
    """
    assert dir(tdgen) == sorted(tdgen.__all__) == names.split()
    assert all(hasattr(tdgen, name) for name in tdgen.__all__)
    assert not hasattr(tdgen, "Config")
    assert " ".join(inspect.signature(tdgen.load).parameters) == "path include_dirs defines limits"
    assert " ".join(inspect.signature(tdgen.generate).parameters) == (
        "sources output include_dirs defines templates templates_only skip only standalone check limits"
    )


def test_the_manual_names_each():
    manual = (Path(__file__).parents[2] / "docs/api.md").read_text(encoding="utf-8")
    assert [name for name in tdgen.__all__ if name not in manual] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "unwanted"),
    [
        ("import tdgen.runtime", "jinja2 networkx ply tdgen.records tdgen.base.diagnostics"),
        ("import tdgen; tdgen.load('ops.td')", "jinja2 networkx watchfiles"),
        ("from tdgen.cli.main import parse; parse([])", "jinja2 networkx ply watchfiles tdgen.evaluate"),
    ],
)
def test_only_what_is_used_is_imported(script, unwanted):
    report = f"{script}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", report], capture_output=True, text=True, check=True).stdout.split()
    assert set(unwanted.split()) & set(loaded) == set()


def test_records_as_python_values():
    records = tdgen.load("ops.td")
    nine, ten = records.of_class("Op")
    assert (nine.name, ten) == ("OP9", records["OP10"])
    assert int(ten["Opcode"]) == 10
    assert ten["Word"] == tdgen.Bits(6, 0b101000, (tdgen.Hole(0, 2, "reg", 0),))
    assert ten["Doc"] is tdgen.UNSET
    assert ten["Operands"] == tdgen.Dag(records["pair"], (1,), ("a",))
    assert ten["Tags"] == ("x",)
    assert (ten.span.file.name, ten.span.line) == ("ops.td", 11)
    assert tdgen.record_graph(records).edges[("def", "OP9"), ("class", "Op")]["relation"] == "inherits"


@pytest.mark.parametrize(("include_dirs", "defines"), [("lib", "MORE"), ([Path("lib")], iter(["MORE"]))])
def test_includes_and_macros(include_dirs, defines):
    Path("lib").mkdir()
    Path("lib/more.td").write_text("def extra;")
    assert "extra" not in tdgen.load("ops.td")
    assert "extra" in tdgen.load("ops.td", include_dirs=include_dirs, defines=defines)


def test_a_folder_needs_one_root():
    with pytest.raises(tdgen.TdgenError, match=r"load one of 'cpu\.td', 'ops\.td'"):
        tdgen.load(".")
    Path("cpu.td").unlink()
    assert "OP9" in tdgen.load(".")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tdgen.load("absent.td"), "cannot read 'absent.td'"),
        (lambda: tdgen.load("ops.td", defines=["A=1"]), "not a macro name"),
        (lambda: tdgen.load("ops.td", limits={"records": 1}), "more than 1 records"),
        (lambda: tdgen.load("ops.td", limits={"record": 1}), "did you mean 'records'"),
        (lambda: tdgen.load("ops.td", limits={"records": 0}), "positive"),
        (lambda: tdgen.generate([], "out"), "no sources"),
        (lambda: tdgen.generate("ops.td", "out"), "--templates"),
        (lambda: tdgen.generate("cpu.td", "ops.td"), "cannot write"),
    ],
)
def test_every_fault_is_one_exception(call, message):
    with pytest.raises(tdgen.TdgenError, match=message) as caught:
        call()
    assert caught.value.diagnostics[-1].severity is tdgen.Severity.ERROR


def test_generate_says_what_it_did():
    Path("pyproject.toml").write_text("[tool.tdgen]\nstandalone = true")
    planned = tdgen.generate("cpu.td", "out", check=True)
    assert not Path("out").exists()
    done = tdgen.generate("cpu.td", "out")
    assert set(planned.changed) == set(done.changed) == set(done.files) == set(Path("out/cpu").iterdir())
    assert done.inputs[0] == Path("cpu.td")
    assert tdgen.generate("cpu.td", "out").changed == ()


@pytest.mark.parametrize("collecting", [True, False])
def test_nothing_is_printed_or_left_changed(collecting, capfd, request):
    def settings():
        return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), sys.getrecursionlimit(), sys.path[:]

    def use():
        assert "unused" in tdgen.load("ops.td").diagnostics[0].message
        assert tdgen.generate("ops.td", "out", templates="good").diagnostics
        with pytest.raises(tdgen.TdgenError):
            tdgen.generate("ops.td", "out", templates="bad")

    for folder, text in (("good", "{{ records | length }}"), ("bad", "{{ 1 / 0 }}")):
        Path(folder).mkdir()
        Path(folder, "a.txt.jinja").write_text(text)
    request.addfinalizer(gc.enable)
    (gc.enable if collecting else gc.disable)()
    before = settings()
    with ThreadPoolExecutor(3) as threads:
        for job in [threads.submit(use) for _ in range(3)]:
            job.result()
    assert settings() == before
    assert capfd.readouterr() == ("", "")
