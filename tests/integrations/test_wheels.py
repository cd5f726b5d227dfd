"""tdgen as others get it, and the wheels that they build with it. These need pip's package index."""

import os
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

REPO = Path(__file__).parents[2]
BACKENDS = {"hatchling": "hatchling.build", "setuptools": "setuptools.build_meta"}
pytestmark = pytest.mark.slow
each_backend = pytest.mark.parametrize("backend", BACKENDS)

SHADER = """
define amdgpu_ps float @read(ptr addrspace(3) %p) {
  %value = load float, ptr addrspace(3) %p
  ret float %value
}
"""
USE_THE_CPU = """
import importlib.util, mycpu
assert importlib.util.find_spec("tdgen") is None
print(mycpu.codec.encode("ADDI", {"d": "R1", "a": "R2", "imm": -1}).hex())
"""
ADDI = (0b0001_001_010_111111).to_bytes(2, "little").hex()


def run(*command, status=0, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment, **options
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def new_environment(folder):
    venv.create(folder, symlinks=True)
    return folder / "bin"


def pip(programs, *arguments):
    return run(sys.executable, "-m", "pip", "--python", programs / "python", "--disable-pip-version-check", *arguments)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the sdist, so that it shows that to be whole too."""
    folder = tmp_path_factory.mktemp("tdgen")
    leftovers = shutil.ignore_patterns(".git", ".venv", ".*_cache", "__pycache__", "*.egg-info", "build", "dist")
    shutil.copytree(REPO, folder / "source", ignore=leftovers)
    log = run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, folder / "source")
    assert "Warning" not in log
    shutil.rmtree(folder / "source")
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel):
    """The programs of a clean environment that has the wheel, and what the two back ends need."""
    programs = new_environment(wheel.parent / "environment")
    pip(programs, "install", wheel, "hatchling", "editables", "setuptools>=77")
    return programs


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def starter(installed, backend):
    run(installed / "tdgen", "init", "mycpu", "--backend", backend)
    os.chdir("mycpu")


@pytest.fixture
def build(installed, backend):
    """`build("wheel")` calls the back end as pip would, and gives what it made."""

    def call(kind, status=0):
        script = f"import {BACKENDS[backend]} as backend; print(backend.build_{kind}('dist'))"
        log = run(installed / "python", "-c", script, status=status)
        return log if status else Path("dist", log.split()[-1]).absolute()

    return call


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def unpacked(wheel, folder):
    """Unpacks a wheel into a new environment, which is all that installing one of plain modules does."""
    programs = new_environment(folder)
    shutil.unpack_archive(wheel, next(folder.glob("lib/*/site-packages")), "zip")
    return programs / "python"


def test_everything_is_under_tdgen(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"tdgen"}
    for folder in ("tdgen", "defs", "generated", "templates"):
        files = [path for path in (REPO / folder).rglob("*") if path.is_file() and "__pycache__" not in path.parts]
        assert {Path("tdgen", path.relative_to(REPO / "tdgen" if folder == "tdgen" else REPO)) for path in files} <= {
            Path(name) for name in names
        }


def test_the_installed_tdgen_generates_and_compiles_a_shader(installed):
    package = Path(run(installed / "python", "-m", "tdgen", "--print-include-dir").strip()).parent
    assert package.is_relative_to(installed.parent)
    run(installed / "tdgen", package / "defs", "-o", "tables")
    assert Path("tables/gcn/selection.py").read_bytes() == (package / "generated/gcn/selection.py").read_bytes()
    for tables in ([], ["--tables", "tables"]):
        # llc gives the same instruction.
        assert "ds_read_b32 v0, v0" in run(installed / "tdgen", "compile", "--mcpu", "gfx900", *tables, input=SHADER)


@each_backend
def test_a_wheel_built_through_an_sdist_runs_without_tdgen(starter, build, tmp_path, write):
    edit("pyproject.toml", "standalone = true", 'standalone = true\ntemplates = "templates"')
    write({"templates/names [all].txt.jinja": "{{ model.instructions | join }}"})
    with tarfile.open(build("sdist")) as sdist:
        write({tmp_path / each.name: sdist.extractfile(each).read().decode() for each in sdist if each.isfile()})
    os.chdir(tmp_path / "mycpu-0.1.0")
    shutil.rmtree("src/mycpu/generated", ignore_errors=True)
    wheel = build("wheel")
    assert b"ADDI" in zipfile.ZipFile(wheel).read("mycpu/generated/cpu/names [all].txt")
    assert run(unpacked(wheel, tmp_path / "user"), "-c", USE_THE_CPU).strip() == ADDI


@each_backend
def test_a_project_with_no_src_folder(starter, build, tmp_path):
    Path("src/mycpu").rename("mycpu")
    edit(".gitignore", "/src/", "/")
    edit("pyproject.toml", "src/mycpu", "mycpu")
    edit("pyproject.toml", "[tool.tdgen]", '[tool.setuptools]\npackages = ["mycpu"]\n[tool.tdgen]')
    assert run(unpacked(build("wheel"), tmp_path / "user"), "-c", USE_THE_CPU, cwd=tmp_path / "user").strip() == ADDI


@each_backend
def test_an_editable_install(starter, build, tmp_path):
    python = unpacked(build("editable"), tmp_path / "user")
    assert run(python, "-c", USE_THE_CPU).strip() == ADDI
    assert Path("src/mycpu/generated/cpu/encodings.py").is_file()


@each_backend
def test_a_second_build_has_no_stale_table(starter, build):
    build("wheel")
    Path("defs/cpu.td").rename("defs/dsp.td")
    packages = {name.split("/")[2] for name in zipfile.ZipFile(build("wheel")).namelist() if "/generated/" in name}
    assert packages == {"dsp"}


@each_backend
def test_a_mistake_stops_the_build_with_its_place(starter, build):
    edit("defs/cpu.td", '"add", 0, add', '"add", 0, ad')
    log = build("wheel", status=1)
    assert "cpu.td:" in log
    assert "Traceback" not in log


@each_backend
def test_a_hook_does_nothing_unless_asked(starter, build, backend):
    edit(
        "pyproject.toml", "setuptools-hook = true" if backend == "setuptools" else "[tool.hatch.build.hooks.tdgen]", ""
    )
    edit("pyproject.toml", "standalone", "a-key-of-some-later-version")
    assert not [name for name in zipfile.ZipFile(build("wheel")).namelist() if "generated" in name]
    assert not Path("src/mycpu/generated").exists()


@pytest.mark.parametrize("backend", ["hatchling"])
def test_hatchling_refuses_tables_that_would_miss_the_wheel(starter, build):
    edit("pyproject.toml", "src/mycpu/generated", "generated")
    assert "in none of the wheel's packages" in build("wheel", status=1)


@pytest.mark.parametrize("backend", ["hatchling"])
def test_pip_builds_the_starter_as_the_tutorial_says(starter, installed, tmp_path):
    pip(installed, "wheel", ".", "-w", "dist")
    python = unpacked(Path("dist/mycpu-0.1.0-py3-none-any.whl"), tmp_path / "user")
    assert run(python, "-c", USE_THE_CPU).strip() == ADDI


@pytest.mark.parametrize("backend", ["setuptools"])
def test_the_hook_leaves_the_commands_of_setup_cfg_on(starter, build, write):
    commands = """from setuptools.command.build_py import build_py
class Mine(build_py):
    def run(self):
        open("ran", "w").close()
        super().run()
"""
    write({"src/steps.py": commands})
    write({"setup.cfg": "[options]\npackage_dir =\n  =src\ncmdclass =\n  build_py = steps.Mine\n"})
    assert "mycpu/generated/cpu/encodings.py" in zipfile.ZipFile(build("wheel")).namelist()
    assert Path("ran").exists()


@each_backend
def test_an_sdist_has_what_other_macros_would_include(starter, build, write):
    write({"defs/more/extra.td": 'include "more/deeper.inc"', "defs/more/deeper.inc": "def Deep;"})
    with Path("defs/cpu.td").open("a") as file:
        file.write('#ifdef EXTRA\ninclude "more/extra.td"\n#endif\n')
    with tarfile.open(build("sdist")) as sdist:
        assert "mycpu-0.1.0/defs/more/deeper.inc" in sdist.getnames()
