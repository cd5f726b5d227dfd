import pytest

from tdgen.base.diagnostics import TdgenError
from tdgen.evaluate import ReadOptions, read_roots
from tdgen.evaluate.roots import possible_includes, roots_of


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_each_file_that_no_other_includes_is_a_root(tmp_path):
    files = {"a.td": 'include "common.td"\ndef A : C;', "b.td": 'include "sub/x.td"', "common.td": "class C;"}
    write(tmp_path, {**files, "sub/x.td": "def X;", "sub/stray.td": "def Y;", ".hidden/z.td": "!"})
    roots = list(read_roots(tmp_path, ReadOptions()))
    assert [(root.path.name, list(root)) for root in roots] == [("a.td", ["A"]), ("b.td", ["X"])]
    assert [d.span.file.name for root in roots for d in root.diagnostics] == [str(tmp_path / "sub/stray.td")]


def test_the_errors_of_all_roots_come_together(tmp_path):
    write(tmp_path, {"a.td": "def A : Nope;", "b.td": "def B;", "c.td": "def C : Nope;"})
    with pytest.raises(TdgenError) as caught:
        list(read_roots(tmp_path, ReadOptions()))
    assert [d.span.file.name[-4:] for d in caught.value.diagnostics] == ["a.td", "c.td"]


def test_files_that_only_include_each_other_show_their_cycle(tmp_path):
    write(tmp_path, {"a.td": 'include "b.td"', "b.td": 'include "a.td"'})
    with pytest.raises(TdgenError, match=r"include cycle: a\.td -> b\.td -> a\.td"):
        list(read_roots(tmp_path, ReadOptions()))


def test_a_folder_without_td_files_is_an_error(tmp_path):
    with pytest.raises(TdgenError, match=r"no \.td file"):
        list(read_roots(tmp_path, ReadOptions()))


def test_possible_includes_has_those_in_skipped_regions(tmp_path):
    root = '#ifdef X\ninclude "sub/x.inc"\ninclude "absent.td"\n#endif\n// include "old.td"'
    write(tmp_path, {"a.td": root, "sub/x.inc": 'include /* and */ "y.td" include "a.td"', "y.td": "", "old.td": ""})
    found = possible_includes(tmp_path / "a.td", ReadOptions())
    assert found == [tmp_path / name for name in ("a.td", "sub/x.inc", "y.td")]


def test_the_roots_of_an_included_file_are_found_around_it(tmp_path):
    files = {"cpu.td": 'include "sub/a.td"', "more.td": 'include "cpu.td"', "dsp.td": 'include "lib.td" include "b.td"'}
    write(tmp_path / "cpu", {**files, "sub/a.td": 'include "b.td"', "b.td": "", "alone.td": "", "pyproject.toml": ""})

    def roots(name, *sources):
        found = roots_of(tmp_path / "cpu" / name, ReadOptions(), [tmp_path / "cpu" / source for source in sources])
        return [root.name for root in found]

    assert (roots("sub/a.td"), roots("b.td"), roots("cpu.td")) == (["cpu.td"], ["cpu.td", "dsp.td"], ["cpu.td"])
    assert (roots("alone.td"), roots("b.td", "more.td"), roots("b.td", "alone.td")[0]) == (
        ["alone.td"],
        ["more.td"],
        "cpu.td",
    )


def test_a_fault_in_one_file_does_not_make_roots_of_those_after_it(tmp_path):
    write(tmp_path, {"top.td": 'include "a.td" include "b.td"', "a.td": "class C; /*", "b.td": "def B : C;"})
    with pytest.raises(TdgenError) as caught:
        list(read_roots(tmp_path, ReadOptions()))
    assert [each.message for each in caught.value.diagnostics] == ["this comment is never closed"]
