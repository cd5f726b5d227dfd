"""Files as people save them, in the places and locales where they keep them, give the same bytes as clean ones."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import tdgen

SOURCES = {
    "cpu.td": (Path(__file__).parent / "fuzzing" / "small_target.td").read_text(encoding="utf-8")
    + 'include "più.td"\n',
    "più.td": "#ifndef MORE\n#define MORE\n// größer\ndef : Port<Adder, [{ één\ntwee }]>;\n#endif\n",
}
WAYS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte order mark": lambda text: "\ufeff" + text,
    "tabs": lambda text: text.replace("\n  ", "\n\t").replace(" = ", "\t=\t").replace(" MORE", "\tMORE\t"),
    "no final newline": str.rstrip,
}


def saved(folder, way=str):
    folder.mkdir()
    for name, text in SOURCES.items():
        (folder / name).write_bytes(way(text).encode())
    return folder


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.py")}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    tdgen.generate(saved(folder / "defs"), folder / "out")
    assert "twee" in (folder / "out" / "cpu" / "tables.py").read_text(encoding="utf-8")
    return contents(folder / "out")


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_a_way_of_saving(clean, tmp_path, way):
    tdgen.generate(saved(tmp_path / "defs", WAYS[way]), tmp_path / "out")
    assert contents(tmp_path / "out") == clean


@pytest.mark.slow
@pytest.mark.parametrize("locale", [{"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "ascii"}])
def test_any_locale_and_an_awkward_path(clean, tmp_path, locale):
    defs, out = saved(tmp_path / "mes défs [1]"), tmp_path / "sortie générée"
    subprocess.run([sys.executable, "-m", "tdgen", defs, "-o", out], env=os.environ | locale, check=True)
    assert contents(out) == clean


@pytest.mark.slow
def test_a_checkout_with_crlf_passes_the_check(tmp_path):
    defs, out = saved(tmp_path / "defs"), tmp_path / "out"
    for path in tdgen.generate(defs, out).files:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert tdgen.generate(defs, out, check=True).changed == ()


@pytest.mark.parametrize(("encoding", "place"), [("latin-1", "4:22"), ("utf-16", "1:1")])
def test_text_that_is_not_utf8_is_refused_where_it_starts(tmp_path, encoding, place):
    defs = saved(tmp_path / "defs")
    (defs / "più.td").write_bytes(SOURCES["più.td"].encode(encoding))
    with pytest.raises(tdgen.TdgenError, match=f"più.td:{place}: error: this file is not UTF-8"):
        tdgen.generate(defs, tmp_path / "out")
