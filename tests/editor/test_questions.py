"""Definitions, references, symbols, hovers, completion and signature help."""

import pytest


def places(locations):
    return [(each["uri"].rpartition("/")[2], each["range"]["start"]["line"] + 1) for each in locations]


@pytest.mark.parametrize(
    ("name", "marked", "expected"),
    [
        ("ops.td", "Pa|ir", [("formats.td", 18)]),
        ("ops.td", "NEG : Op|", [("formats.td", 8)]),
        ("ops.td", "|Mul", [("formats.td", 5)]),
        ("ops.td", "let |Cost", [("formats.td", 12)]),
        ("ops.td", "= ADD_|rr", [("ops.td", 1), ("formats.td", 19)]),
        ("formats.td", "unit.Cy|cles", [("formats.td", 3)]),
        ("formats.td", "{op|code", [("formats.td", 8)]),
        ("formats.td", "= |n;", [("formats.td", 1)]),
        ("formats.td", "opcode on| top", []),
    ],
)
def test_definition(editor, name, marked, expected):
    assert places(editor.at("definition", name, marked)) == expected


@pytest.mark.parametrize("marked", ["class C<dag |outs>;", "class C { int |Mul; }", "def D { defvar |Alu = 1; }"])
def test_a_declaration_is_not_taken_for_the_record_of_the_same_name(editor, marked):
    assert places(editor.at("definition", "ops.td", marked, typed=True)) == [("ops.td", 7)]


def test_definition_follows_unsaved_edits_and_passes_broken_text(editor, files):
    editor.type("formats.td", "\n\n" + files["formats.td"])
    editor.type("ops.td", "def Half : : {{{\n" + files["ops.td"] + "class New; def N : New;")
    for _ in ("at once", "and once settled"):
        assert places(editor.at("definition", "ops.td", "Pa|ir")) == [("formats.td", 20)]
        assert places(editor.at("definition", "ops.td", ": N|ew")) == [("ops.td", 8)]
        editor.settle()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "marked", "expected"),
    [
        ("formats.td", "class O|p", [("formats.td", 19), ("formats.td", 20), ("ops.td", 3), ("ops.td", 4)]),
        ("formats.td", "int Cy|cles", [("formats.td", 5), ("formats.td", 12)]),
        ("formats.td", "def M|ul", [("ops.td", 4)]),
        ("formats.td", "<fi|rst", [("formats.td", 19), ("formats.td", 20)]),
        ("ops.td", "defm A|DD", [("ops.td", 6)]),
    ],
)
def test_references(editor, name, marked, expected):
    assert sorted(places(editor.at("references", name, marked, context={"includeDeclaration": False}))) == expected


def test_symbols_and_links(editor):
    outline = editor.ask("textDocument/documentSymbol", textDocument=editor.document("formats.td"))
    assert [each["name"] for each in outline] == ["R#n", "GPR", "Unit", "Alu", "Mul", "Op", "Pair"]
    assert [[inner["name"] for inner in each["children"]] for each in outline[-2:]] == [
        ["d", "a", "Inst", "Cost"],
        ["_rr", "_rs"],
    ]
    found = editor.ask("workspace/symbol", query="add_r")
    assert [(each["name"], *places([each["location"]])) for each in found] == [
        ("ADD_rr", ("ops.td", 1)),
        ("ADD_rs", ("ops.td", 1)),
    ]
    editor.type("cpu.td", (editor.folder / "cpu.td").read_text())
    links = editor.ask("textDocument/documentLink", textDocument=editor.document("cpu.td"))
    assert [link["target"].rpartition("/")[2] for link in links] == ["target.td", "formats.td", "ops.td"]


@pytest.mark.parametrize(
    ("name", "marked", "phrases"),
    [
        ("ops.td", "defm A|DD", ["2 records", "ADD_rr : Op", "ADD_rs : Op"]),
        ("ops.td", "def N|OT", ["| 0011 | d | a |"]),
        ("ops.td", "= ADD_|rr", ["defm ADD : Pair", "| 0000 | d | a |"]),
        ("ops.td", "let Co|st", ["NEG.Cost = 7", "wins", "let Cost = 7", "overridden", "NOT.Cost = 7"]),
        ("formats.td", "= un|it.", ["Unit unit = Alu  // of Op"]),
        ("formats.td", "int |Cost", ["int Cost = unit.Cycles"]),
        ("formats.td", "let Cy|cles", [" formats.td:5", "Mul.Cycles = 3"]),
        ("ops.td", "NEG : O|p", ["// One byte, with the opcode on top.\nclass Op<bits<4> opcode,", ": Instruction\n"]),
    ],
)
def test_hover(editor, name, marked, phrases):
    text = editor.at("hover", name, marked)["contents"]["value"]
    assert [phrase for phrase in phrases if phrase not in text] == [], text


@pytest.mark.slow
def test_an_editor_without_markdown_gets_plain_hovers(start):
    editor = start(capabilities={"textDocument": {"hover": {"contentFormat": ["plaintext"]}}})
    shown = editor.at("hover", "ops.td", "defm A|DD")["contents"]
    assert shown == {"kind": "plaintext", "value": "2 records\n  ADD_rr : Op\n  ADD_rs : Op"}


def test_text_in_a_hover_cannot_leave_its_fence(editor):
    text = editor.at("hover", "ops.td", '// ```\x1b\ndef |X { string s = "````"; }', typed=True)["contents"]["value"]
    assert text.startswith("````text\n// ```\\x1b\n")
    assert "`````text\nfields" in text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("marked", "wanted", "unwanted"),
    [
        ("def X : O|", {"Op"}, {"NOT", "opcode"}),
        ("defm X : |", {"Pair"}, {"Op"}),
        ('def X : Op<4, "x", |', {"Alu", "Mul"}, {"NEG", "GPR", "Op"}),
        ('def X : Op<4, "x", unit = |>;', {"Alu", "Mul"}, {"NEG"}),
        ('def X : Op<4, "x"> { let |', {"Cost", "AsmString"}, {"Op", "Cycles"}),
        ("let Co|", {"Cost"}, {"Cycles"}),
        ("def Fast : Predicate<[{ fast }]>; let Predicates = [|", {"Fast"}, {"Alu"}),
        ("defvar v = Mul.|", {"Cycles"}, {"Cost"}),
        ("class C<int width> { int x = !add(1, wi|", {"width"}, {"Alu"}),
        ("class C<int width> { int x = !if(wi|", {"width"}, {"Alu"}),
        ("class C { li|", {"list"}, set()),
        ("defvar v = !list|", {"listconcat", "listsplat"}, {"list", "add"}),
        ("multi|", {"multiclass"}, set()),
        ('include "tdgen/tar|', {"target.td"}, set()),
    ],
)
def test_completion(editor, marked, wanted, unwanted):
    labels = {item["label"] for item in editor.at("completion", "ops.td", marked, typed=True)["items"]}
    assert (wanted - labels, unwanted & labels) == (set(), set())


@pytest.mark.parametrize(
    "marked",
    [
        *("/|", "// O|", "// so!|", "/* /* */\n a.|\n*/", 'include "cpu.td"|', "#if|", "def N|", "foreach i = 0.|"),
        *('def X : Op<1, "a!|', 'def X : Op<1, "a"|', "def X : Op<1|", "def P : Predicate<[{\n return !|\n}]>;"),
    ],
)
def test_nothing_is_offered_where_no_known_name_can_come(editor, marked):
    assert editor.at("completion", "ops.td", marked, typed=True)["items"] == []


@pytest.mark.parametrize("start", ["def X", "class X"])
def test_records_of_the_expected_class_come_before_fields_of_other_types(editor, start):
    items = editor.at("completion", "ops.td", start + ' : Op<4, "/*"> { /**/ let Defs = [|', typed=True)["items"]
    assert [item["label"] for item in items[:4]] == ["R0", "R1", "R2", "R3"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("marked", "parameter"),
    [
        ("def X : Op<|", "bits<4> opcode"),
        ('def X : Op<!add(1, 2), "a,b", |', "Unit unit = Alu"),
        ("def X : Op<1, unit = |", "Unit unit = Alu"),
        ("defm X : Pair<4, !strconcat(|", "string text"),
    ],
)
def test_signature_help(editor, marked, parameter):
    help = editor.at("signatureHelp", "ops.td", marked, typed=True)
    assert help["signatures"][0]["parameters"][help["activeParameter"]]["label"] == parameter
