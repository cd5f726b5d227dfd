"""A running `tdgen lsp`, and a small project to edit in it."""

import sys
from pathlib import Path

import pytest

from benchmarks.lsp_client import Client

pytest.importorskip("pygls")

FILES = {
    "cpu.td": 'include "tdgen/target.td"\ninclude "formats.td"\ninclude "ops.td"\n',
    "formats.td": """\
foreach n = 0...3 in def R#n : Register<"r"#n> { let HWEncoding = n; }
def GPR : RegisterClass<"CPU", [i32], 32, (sequence "R%u", 0, 3)>;
class Unit { int Cycles = 1; }
def Alu : Unit;
def Mul : Unit { let Cycles = 3; }

// One byte, with the opcode on top.
class Op<bits<4> opcode, string text, Unit unit = Alu> : Instruction {
  bits<2> d;
  bits<2> a;
  bits<8> Inst = {opcode, d, a};
  int Cost = unit.Cycles;
  let Size = 1;
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a);
  let AsmString = text # " $d, $a";
}
multiclass Pair<int first, string text> {
  def _rr : Op<first, text>;
  def _rs : Op<!add(first, 1), text # "s">;
}
""",
    "ops.td": """\
defm ADD : Pair<0, "add">;
let Cost = 7 in {
  def NEG : Op<2, "neg">;
  def NOT : Op<3, "not", Mul>;
}
defvar favourite = ADD_rr;
""",
}


class Editor(Client):
    """In a text that is given to it, `|` marks the cursor."""

    def __init__(self, folder, *flags, capabilities=None):
        super().__init__([sys.executable, "-m", "tdgen", "lsp", *flags], capabilities)
        self.folder = folder
        self.texts = {}

    def type(self, name, text):
        if self.texts.get(name) != text:
            self.texts[name] = text
            self.show(self.folder / name, text)

    def at(self, method, name, marked, typed=None, **more):
        """Asks at the first place where the file, with `typed` added, has the marked text."""
        text = FILES[name] + (marked.replace("|", "") if typed else "") if typed is not None else None
        text = text or self.texts.get(name) or FILES[name]
        self.type(name, text)
        offset = (text.rindex if typed else text.index)(marked.replace("|", "")) + marked.index("|")
        column = len(text[:offset].rpartition("\n")[2].encode("utf-16-le")) // 2
        position = {"line": text.count("\n", 0, offset), "character": column}
        return self.ask(f"textDocument/{method}", textDocument=self.document(name), position=position, **more)

    def document(self, name):
        return {"uri": (self.folder / name).as_uri()}

    def problems(self, name):
        return self.first_diagnostics(self.folder / name)

    def settled(self, name):
        self.settle()
        return self.diagnostics.get((self.folder / name).as_uri(), {}).get("diagnostics", [])


def save(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


@pytest.fixture(scope="session")
def files():
    return FILES


@pytest.fixture
def start(tmp_path):
    """`start(files, *flags)` saves some files, and gives an editor on their folder."""
    started = []

    def start_editor(files=FILES, *flags, **options):
        save(tmp_path, files)
        (tmp_path / ".git").mkdir(exist_ok=True)
        started.append(Editor(tmp_path.resolve(), *flags, **options))
        return started[-1]

    yield start_editor
    for each in started:
        each.end()


@pytest.fixture(scope="session")
def shared_editor(tmp_path_factory):
    folder = Path(tmp_path_factory.mktemp("project")).resolve()
    save(folder, FILES)
    editor = Editor(folder)
    yield editor
    editor.end()


@pytest.fixture
def editor(shared_editor):
    """One server for many tests. Each finds the project's files open, unchanged and settled."""
    for name in ("ops.td", "formats.td"):
        shared_editor.type(name, FILES[name])
    shared_editor.settle()
    return shared_editor
