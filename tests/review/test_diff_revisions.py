"""`tdgen diff` between git revisions."""

import shutil
from pathlib import Path

import pytest

ROOT = 'include "parts/units.td"\ndef A : Unit;\n'
UNITS = "class Unit {\n  int Cycles = 1;\n  bit Piped = 0;\n}\n"


@pytest.fixture(autouse=True)
def repository(commit, write):
    commit()
    write("defs/cpu.td", ROOT)
    write("defs/parts/units.td", UNITS)
    commit()


@pytest.fixture
def outcome(tdgen):
    def run(*arguments):
        result = tdgen("diff", *arguments, "--format", "json")
        assert result.status == 0, result.err
        report = result.json()
        return report["added"], report["removed"], [(c["record"], c["old"], c["new"]) for c in report["changed"]]

    return run


@pytest.mark.slow
def test_head_is_compared_with_the_working_tree(tdgen, outcome, write, monkeypatch):
    assert tdgen("diff", "defs").out == "no changes\n"
    write("defs/parts/units.td", UNITS.replace("= 1", "= 2"))
    assert outcome("defs") == outcome("defs/cpu.td") == ([], [], [("A", 1, 2)])
    monkeypatch.chdir("defs/parts")
    assert outcome("..") == ([], [], [("A", 1, 2)])


def test_two_revisions_ignore_the_working_tree_and_name_the_user_s_files(tdgen, write, commit):
    write("defs/parts/units.td", UNITS.replace("= 1", "= 2"))
    commit()
    shutil.rmtree("defs")
    out = tdgen("diff", "--base", "HEAD~1", "--head", "HEAD", "defs").out
    assert "\ndefs/parts/units.td:2: 1 record changed" in out
    assert "Cycles: 1 -> 2" in out


def test_a_renamed_include_is_no_change_and_an_edit_in_it_is_found(tdgen, write, git, commit):
    git("mv", "defs/parts/units.td", "defs/parts/stages.inc")
    write("defs/cpu.td", ROOT.replace("units.td", "stages.inc"))
    commit()
    assert tdgen("diff", "--base", "HEAD~1", "--head", "HEAD", "defs").out == "no changes\n"
    write("defs/parts/stages.inc", UNITS.replace("= 1", "= 2"))
    assert "stages.inc:2: 1 record changed\n  - int Cycles = 1;\n" in tdgen("diff", "--base", "HEAD~1", "defs").out


def test_a_renamed_root_is_the_same_root(tdgen, git):
    git("mv", "defs/cpu.td", "defs/core.td")
    result = tdgen("diff", "defs")
    assert (result.out, "the root 'cpu.td' is now 'core.td'" in result.err) == ("no changes\n", True)


def test_added_and_deleted_files(outcome, write, commit):
    write("defs/parts/more.td", "def B : Unit;")
    write("defs/cpu.td", ROOT + 'include "parts/more.td"')
    write("defs/dsp.td", "def D;")
    assert outcome("defs") == (["B", "D"], [], [])
    commit()
    assert outcome("--base", "HEAD", "--head", "HEAD~1", "defs") == ([], ["B", "D"], [])


def test_a_folder_that_one_side_lacks(tdgen, outcome):
    assert outcome("--base", "HEAD~1", "defs/") == outcome("--base", "HEAD~1", "defs/cpu.td") == (["A"], [], [])
    shutil.rmtree("defs")
    assert outcome("defs") == ([], ["A"], [])
    result = tdgen("diff", "dfes")
    assert (result.status, "'dfes' holds no .td file" in result.err) == (1, True)


def test_a_side_that_does_not_parse_is_named(tdgen, write, commit):
    write("defs/cpu.td", ROOT + "def B : ;")
    result = tdgen("diff", "defs")
    assert (result.status, result.out) == (1, "")
    assert result.err.startswith("defs/cpu.td:3:9: error")
    assert "this is in the working tree" in result.err
    commit()
    write("defs/cpu.td", ROOT)
    result = tdgen("diff", "defs")
    assert result.err.startswith("defs/cpu.td:3:9: error")
    assert "this is in revision HEAD" in result.err


def test_an_include_that_was_never_committed_is_not_taken_from_the_working_tree(tdgen, write, commit):
    write("defs/cpu.td", ROOT + 'include "late.td"')
    commit()
    write("defs/late.td", "def L;")
    assert "cannot find the included file 'late.td'" in tdgen("diff", "defs/cpu.td").err


@pytest.mark.parametrize("revision", ["mian", "HEAD~9", "--output=x", "", "HEAD~1..HEAD", "HEAD:defs/cpu.td"])
def test_an_unknown_revision(tdgen, revision):
    result = tdgen("diff", f"--base={revision}", "defs")
    assert (result.status, f"unknown revision '{revision}'" in result.err) == (1, True)
    assert ("did you mean 'main'" in result.err) == (revision == "mian")


def test_outside_a_repository(tdgen, monkeypatch, tmp_path):
    shutil.rmtree(".git")
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    assert "cannot read revisions of" in tdgen("diff", "defs").err


def test_includes_come_from_the_revision_wherever_they_lie_in_it(outcome, write, tmp_path_factory, commit):
    outside = tmp_path_factory.mktemp("outside")
    write(outside / "far.td", "def Far;")
    write(".gitignore", "build\n")
    write("build/made.td", "def Made;")
    names = {"lib é/by flag.td": "F", "shared/up.td": "U", "real/linked.td": "L"}
    for name, record in names.items():
        write(name, f"def {record} {{ int V = 1; }}")
    Path("defs/link").symlink_to("../real")
    includes = ["by flag.td", "../shared/up.td", "link/linked.td", "far.td", "made.td"]
    write("defs/cpu.td", "".join(f'include /* a */ "{name}"\n' for name in includes))
    commit()
    for name, record in names.items():
        write(name, f"def {record} {{ int V = 2; }}")
    changed = outcome("defs/cpu.td", "-I", "lib é", "-I", str(outside), "-I", "build")
    assert changed == ([], [], [("F", 1, 2), ("U", 1, 2), ("L", 1, 2)])


def test_a_submodule_is_read_at_the_commit_that_the_revision_records(outcome, write, git, commit):
    git("init", "-q", "vendor")
    write("vendor/v.td", "def V { int N = 1; }")
    commit("-C", "vendor")
    write("defs/cpu.td", 'include "v.td"')
    commit()
    write("vendor/v.td", "def V { int N = 2; }")
    commit("-C", "vendor")
    assert outcome("defs/cpu.td", "-I", "vendor") == ([], [], [("V", 1, 2)])


def test_nothing_is_written_and_no_filter_runs(tdgen, write, git, commit):
    write(".gitattributes", "*.td filter=spy diff=spy\n")
    commit()
    for key in ("filter.spy.smudge", "filter.spy.clean", "diff.spy.textconv", "core.fsmonitor"):
        git("config", key, "touch ran; cat")
    write("defs/cpu.td", ROOT + "def B;")

    def state():
        return {path: path.stat().st_mtime_ns for path in Path().rglob("*")}

    before = state()
    assert "1 record added" in tdgen("diff", "defs").out
    assert state() == before


def test_the_project_s_sources_are_the_default(outcome, write):
    write("pyproject.toml", '[tool.tdgen]\nsources = ["defs"]\n')
    assert outcome("--base", "HEAD~1") == (["A"], [], [])


def test_each_revision_has_its_own_settings(outcome, write, commit):
    write("defs/cpu.td", "#ifdef WIDE\ndef Wide;\n#endif\n")
    write("other/dsp.td", "def Dsp;")
    write("pyproject.toml", '[tool.tdgen]\nsources = ["defs/cpu.td", "other"]\ndefines = "WIDE"\n')
    commit()
    write("pyproject.toml", '[tool.tdgen]\nsources = "defs/cpu.td"\n')
    assert outcome() == ([], ["Wide", "Dsp"], [])
    commit()
    write("pyproject.toml", "[tool.tdgen]\nbroken = 1")
    assert outcome("--base", "HEAD", "--head", "HEAD~1") == (["Wide", "Dsp"], [], [])


def test_a_revision_s_faulty_settings_are_named(tdgen, write, commit):
    write("pyproject.toml", "[tool.tdgen]\nbroken = 1")
    commit()
    write("pyproject.toml", "[tool.tdgen]")
    assert "this is in revision HEAD" in tdgen("diff", "defs").err


def test_each_revision_has_its_own_links(outcome, write, commit):
    write("defs/cpu.td", 'include "c.td"')
    for number in (1, 2):
        write(f"v{number}/c.td", f"def C {{ int V = {number}; }}")
        Path("current").unlink(missing_ok=True)
        Path("current").symlink_to(f"v{number}")
        commit()
    assert outcome("defs/cpu.td", "-I", "current", "--base", "HEAD~1") == ([], [], [("C", 1, 2)])


def test_what_a_sparse_checkout_leaves_out_is_not_removed(outcome, write, git, commit):
    write("mine/top.td", 'include "parts/units.td"\ndef T : Unit;')
    write("mine/gone.td", "def Gone;")
    commit()
    git("sparse-checkout", "set", "mine")
    assert not Path("defs").exists()
    assert outcome("defs") == ([], [], [])
    Path("mine/gone.td").unlink()
    write("mine/top.td", 'include "parts/units.td"\ndef T : Unit { let Cycles = 3; }')
    assert outcome("mine", "-I", "defs") == ([], ["Gone"], [("T", 1, 3)])
