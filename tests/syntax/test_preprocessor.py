import pytest

from tdgen.base.diagnostics import TdgenError


def test_a_macro_from_the_options_selects_a_region(load):
    text = "#ifdef FAST\ndef A;\n#else\ndef B;\n#endif"
    assert (list(load(text, defines=("FAST",))), list(load(text))) == (["A"], ["B"])


def test_a_hash_after_a_token_is_a_paste_and_not_a_directive(load):
    assert list(load("foreach define = [1] in def A #define ;")) == ["A1"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#ifdef A\n", "1:1: error: this #ifdef is never closed"),
        ("#endif\n", "#endif without #ifdef"),
        ("#ifdef A\n#else\n#else\n#endif", "3:1: error: a second #else"),
        ("#define\n", "expected a macro name"),
        ("#define A 1\n", "only a comment may follow"),
        ("/* /* */", "this comment is never closed"),
        ("include 3", "expected a file name"),
    ],
)
def test_a_faulty_directive_is_located(load, text, message):
    with pytest.raises(TdgenError, match=message):
        load(text)


def test_includes_are_found_beside_the_root_before_the_include_folders(load, tmp_path):
    (tmp_path / "lib").mkdir()
    for name, text in {"a.td": "def Beside;", "lib/a.td": "def Hidden;", "lib/b.td": "def Library;"}.items():
        (tmp_path / name).write_text(text)
    records = load('include "a.td" include "b.td"', include_dirs=(tmp_path / "lib",))
    assert list(records) == ["Beside", "Library"]


def test_a_file_may_include_itself_behind_a_guard(load):
    assert list(load('#ifndef SEEN\n#define SEEN\ninclude "test.td"\ndef A;\n#endif\n')) == ["A"]


def test_a_missing_include_suggests_a_near_name(load, tmp_path):
    (tmp_path / "registers.td").write_text("")
    with pytest.raises(TdgenError, match=r"did you mean 'registers\.td'"):
        load('include "regsters.td"')


def test_in_place_of_llvm_tblgen_the_root_s_folder_comes_last(load, tmp_path, write):
    write({tmp_path / "a.td": "def Beside;", tmp_path / "lib/a.td": "def Named;", tmp_path / "b.td": "def Only;"})
    records = load('include "a.td" include "b.td"', include_dirs=(tmp_path / "lib",), search_working_dir=True)
    assert list(records) == ["Named", "Only"]
