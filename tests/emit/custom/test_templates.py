"""Users' templates: what they see, what they write, and how their mistakes are reported."""

import ast
import json
import os
import runpy
from html.parser import HTMLParser
from pathlib import Path

import pytest

import tdgen
from tdgen.emit.output import HEADER

PLAIN = r"""
def pair;
class Op<int number> {
  bits<12> Opcode = number;
  bits<2> reg;
  bits<4> Word = {1, 0, reg};
  string Doc;
  string name = "field";
  dag Operands = (pair 1:$a, ?:$b);
  list<Op> Others = [];
}
def B : Op<1>;
def A : Op<26> { let Others = [B]; let Doc = "</p><script>\"it's\" & {{ 1 }} \\ é??/\n"; }
"""
DOC = '</p><script>"it\'s" & {{ 1 }} \\ é??/\n'
CPU = """include "tdgen/target.td"
def FeatureFast : SubtargetFeature<"fast", "", "", "">;
def : ProcessorModel<"big", NoSchedModel, [FeatureFast]>;
foreach i = 0...3 in def R#i : Register<"r"#i> { let HWEncoding = i; }
def GPR : RegisterClass<"T", [i32], 32, (sequence "R%u", 0, 3)>;
def NOT : Instruction {
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a);
  let Pattern = [(set GPR:$d, (ctpop GPR:$a))];
  bits<2> d;
  bits<2> a;
  bits<8> Inst = {1, 0, a{1}, d, ?, a{0}, 1};
}
class Row<int key> { int Key = key; }
def one : Row<1>;
def Rows : GenericTable { let FilterClass = "Row"; let Fields = ["Key"]; }
def Names : GenericEnum { let FilterClass = "Row"; }
"""


@pytest.fixture
def generate(tmp_path, monkeypatch, write):
    """`generate(templates)` gives the text of each file in the package."""
    monkeypatch.chdir(tmp_path)

    def run(templates, records=PLAIN, **options):
        write({"x.td": records} | {f"t/{name}": text for name, text in templates.items()})
        files = tdgen.generate("x.td", "out", templates="t", **options).files
        return {path.relative_to("out/x").as_posix(): path.read_text(encoding="utf-8") for path in files}

    return run


@pytest.fixture
def render(generate):
    return lambda text, *records, **options: generate({"a.jinja": text}, *records, **options)["a"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("package", "x"),
        ("records | list", "['pair', 'B', 'A']"),
        ("records.class_names | join", "Op"),
        ("records.of_class('Op') | join(',')", "A,B"),
        ("records.of_class('Op') | sort(attribute='Opcode') | first", "B"),
        ("records.of_class('Op') | selectattr('Opcode', 'eq', 26) | first", "A"),
        ("records.A.name, records.A['name'], records.A.anonymous, records.A.classes", "('A', 'field', False, ('Op',))"),
        ("records.A.is_a('Op'), 'Doc' in records.B, records.A.type_of('Word')", "(True, True, 'bits<4>')"),
        ("records.A.Others[0] == records.B", "True"),
        ("records.A.Opcode + 1, records.A.Opcode.width, '%x' % records.A.Opcode", "(27, 12, '1a')"),
        ("records.A.Opcode | hex, records.B.Opcode | bin(3), -5 | hex", "('0x01a', '0b001', '-0x5')"),
        ("records.A.Word", "{ 1, 0, reg{1}, reg{0} }"),
        ("records.A.Word.value, records.A.Word.known_mask, records.A.Word.holes[0].source", "(8, 12, 'reg')"),
        ("records.A.Operands", "(pair 1:$a, ?:$b)"),
        ("records.A.Operands.operator, records.A.Operands.args[0], records.A.Operands.names", "(pair, 1, ['a', 'b'])"),
        ("records.B.Doc is defined, records.B.Doc | default('none')", "(False, 'none')"),
        ("'class' | identifier, 'a\\nb' | comment", "('class_', 'a b')"),
    ],
)
def test_records(render, expression, text):
    assert render("{{ " + expression + " }}") == text


@pytest.mark.parametrize("style", [("tojson", json.loads), ("literal", ast.literal_eval)], ids=["json", "python"])
def test_values_come_back_exactly(render, style):
    name, read = style
    a, b = read(render("{{ [records.A.fields, records.B.fields] | " + name + " }}"))
    assert (a["Doc"], a["Opcode"], a["Others"], b["Doc"]) == (DOC, 26, ["B"], None)


def test_the_model_has_the_rows_of_the_generated_modules(generate):
    tables = {
        "features": "features.FEATURES",
        "processors": "features.PROCESSORS",
        "predicates": "features.PREDICATES",
        "hw_modes": "features.HW_MODES",
        "registers": "registers.REGISTERS",
        "register_classes": "registers.REGISTER_CLASSES",
        "subreg_indices": "registers.SUBREG_INDICES",
        "operand_types": "instructions.OPERAND_TYPES",
        "instructions": "instructions.INSTRUCTIONS",
        "encodings.NOT[0]": "encodings.ENCODINGS",
        "rules": "selection.RULES",
    }
    lines = [f"rows[{name!r}] = {{{{ model.{name} | literal }}}}" for name in (*tables, "tables", "enums")]
    generate({"mine.py.jinja": "\n".join(["from {{ runtime }} import *", "rows = {}", *lines])}, CPU)
    rows = runpy.run_path("out/x/mine.py")["rows"]
    rows["encodings.NOT[0]"], rows["rules"] = {"NOT": rows["encodings.NOT[0]"]}, tuple(rows["rules"])
    for name, place in tables.items():
        module, variable = place.split(".")
        assert rows[name] == runpy.run_path(f"out/x/{module}.py")[variable], name
    assert (rows["tables"], rows["enums"]) == ({"Rows": [{"Key": 1}]}, {"Names": {"one": 0}})


def test_bit_runs(render):
    run = "{{ r.high }}:{{ r.low }}={{ r.bits or (r.operand, r.start) }} "
    text = "{% for r in model.encodings.NOT[0] | bit_runs(ROW) %}" + run + "{% endfor %}"
    ends = "7:6=10 5:5=('a', 1) ", " 2:2=(None, None) 1:1=('a', 0) 0:0=1 "
    assert render(text.replace("ROW", ""), CPU) == "4:3=('d', 0)".join(ends)
    assert render(text.replace("ROW", "4"), CPU) == "4:4=('d', 1) 3:3=('d', 0)".join(ends)


def test_which_files_are_written(generate):
    templates = ["a.h.jinja", "b.j2", "in/c.jinja2", "_part.jinja", "_parts/d.jinja", ".#e.jinja", "notes.txt"]
    files = generate(dict.fromkeys(templates, "text") | {"blank.jinja": "\n", "__init__.py.jinja": ""})
    assert files == {"a.h": "text", "b": "text", "in/c": "text", "__init__.py": HEADER}
    Path("t/in/c.jinja2").unlink()
    generate({})
    assert not Path("out/x/in").exists()


@pytest.mark.slow
def test_adding_to_and_replacing_the_built_in_templates(generate):
    usual = generate({"extra.txt.jinja": "text"}, CPU)
    extended = '{% include "tdgen/registers.py.jinja" %}\nCOUNT = {{ model.registers | length }}'
    files = generate({"registers.py.jinja": extended, "tables.py.jinja": "MINE = 1", "_rows.jinja": "{{ wrong }}"}, CPU)
    assert files == usual | {"registers.py": usual["registers.py"] + "COUNT = 4", "tables.py": HEADER + "MINE = 1"}
    assert sorted(generate({}, CPU, templates_only=True)) == ["extra.txt", "registers.py", "tables.py"]


@pytest.mark.slow
def test_a_copy_of_the_built_in_templates_gives_the_same_files(generate):
    usual = generate({"extra.txt.jinja": "text"}, CPU)
    copies = {path.name: path.read_text() for path in (Path(__file__).parents[3] / "templates").glob("*.py.jinja")}
    assert generate(copies, CPU) == usual


def test_a_file_for_each_record(generate):
    text = "{% for op in records.of_class('Op') %}{% call file('ops/' ~ op) %}{{ op.Opcode }}{% endcall %}{% endfor %}"
    assert generate({"each.jinja": text}) == {"ops/A": "26", "ops/B": "1"}


@pytest.mark.parametrize("name", ["../up", "../../up", "in/../../up", "TMP/up", "C:up", "..\\\\up", "", ".", "a\\nb"])
def test_no_record_names_a_file_outside_its_package(generate, name, tmp_path):
    records = f'def x {{ string Path = "{name.replace("TMP", str(tmp_path))}"; }}'
    with pytest.raises(tdgen.TdgenError, match=r"a\.jinja:1:1: error: .* must stay inside"):
        generate({"a.jinja": "{% call file(records.x.Path) %}text{% endcall %}"}, records)
    assert sorted(os.listdir()) == ["t", "x.td"]


@pytest.mark.parametrize("name", ["..\\up.jinja", "C:up.jinja", ".tdgen-files"])
def test_no_template_names_one_either(generate, name):
    text = '{% call file(".tdgen-files") %}x.td{% endcall %}'
    with pytest.raises(tdgen.TdgenError):
        generate({name: "text"} if name.endswith(".jinja") else {"a.jinja": text})
    assert sorted(os.listdir()) == ["t", "x.td"]


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, *attributes))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", ["a.html", "a.HTM", "a.svg", "a.xml"])
def test_text_stays_text_in_markup(generate, name):
    macro = "{% macro p(text) %}<p title='{{ text }}' id=\"{{ text ~ '' }}\">{{ text }}</p>{% endmacro %}"
    use = '{% from "_parts.jinja" import p %}{{ p(records.A.Doc) }}'
    files = generate({"_parts.jinja": macro, f"{name}.jinja": use, "a.txt.jinja": use})
    page = Page(files[name])
    assert (page.tags, page.text) == ([("p", ("title", DOC), ("id", DOC))], DOC)
    assert DOC in files["a.txt"]


def test_a_template_as_windows_saves_it(render):
    assert render("\ufeff{% for op in records.of_class('Op') %}\r\n{{ op }}é\r\n{% endfor %}\r\n") == "Aé\nBé\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{% for x in %}", "Expected an expression"),
        ("{{ 1 | hexx }}", "No filter named 'hexx'"),
        ("{{ record }}", "'record' is undefined; did you mean 'records'?"),
        ("{{ records.pear.name }}", "there is no record 'pear'; did you mean 'pair'?"),
        ("{{ records.A.Opcod | hex }}", "'A' has no field 'Opcod'; did you mean 'Opcode'?"),
        ("{{ records.B.Doc | literal }}", "the field 'Doc' of 'B' is not set"),
        ("{{ records.of_class('Ops') }}", "there is no class 'Ops'; did you mean 'Op'?"),
        ("{{ model.instruction }}", "this model has no 'instruction'; did you mean 'instructions'?"),
        ("{{ records.A.Word | int }}", "are unknown"),
        ("{{ records.A.is_a }}", "is a function"),
        ("{{ records | map('upper') }}", "add `| list`"),
        ("{{ [1, 2] | reverse }}", "add `| list`"),
        ("{{ 1 // 0 }}", "ZeroDivisionError"),
        ("{{ error('too large', records.A) }}", "too large"),
        ("{% include 'absent' %}", "there is no template 'absent'"),
        ("{% include '../x.td' %}", "there is no template '../x.td'"),
        ("{% call file('b.html') %}{% endcall %}", "would not be escaped"),
        ("{% for i in 1, 2 %}{% call file('b') %}{% endcall %}{% endfor %}", "'b' is written twice"),
        ("{{ records.__class__ }}", "unsafe"),
        ("{{ records._records.path }}", "unsafe"),
        ("{{ '{0._record}'.format(records.A) }}", "unsafe"),
        ("{{ error.__globals__ }}", "unsafe"),
        # What would never end, or fill the memory.
        ("{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}", "nested too deeply"),
        ("{% include 'a.jinja' %}", "nested too deeply"),
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "template-seconds"),
        ("{% macro f(n) %}{{ n and [f(n - 1), f(n - 1)] and '' }}{% endmacro %}{{ f(60) }}", "template-seconds"),
        ("{% for a in range(99999) %}some text here{% endfor %}", "template-size"),
        (
            "{% set n = namespace(s='x') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
            "template-size",
        ),
        ("{% set l = [1] %}{% for a in range(99) %}{% do l.extend(l) %}{% endfor %}", "template-size"),
        ("{% set s %}{% for a in range(99999) %}{{ 'x' * 99999 }}{% endfor %}{% endset %}", "template-size"),
        ("{{ 'x' * 10 ** 12 }}", "template-size"),
        ("{{ 'x'.ljust(10 ** 12) }}", "template-size"),
        ("{{ 'x' | center(width=10 ** 12) }}", "template-size"),
        ("{{ '%999999999999d' % 1 }}", "template-size"),
        ("{{ '{:>999999999999}'.format(1) }}", "template-size"),
        ("{{ ('x' * 99999) | replace('x', 'x' * 99999) }}", "template-size"),
        ("{{ range(99999) | join('x' * 99999) }}", "template-size"),
        ("{{ 9 ** (9 ** 9) }}", "bits-width"),
    ],
)
def test_a_mistake_is_reported_at_its_line(render, text, message):
    with pytest.raises(tdgen.TdgenError) as caught:
        render(f"first\n  {text}\nlast\n", limits={"template-seconds": 1, "template-size": 1_000_000})
    (diagnostic,) = caught.value.diagnostics
    assert message in diagnostic.message
    assert (str(diagnostic.span), diagnostic.span.text) == ("t/a.jinja:2:3", text)
    assert not Path("out").exists()


@pytest.mark.parametrize(
    "expression",
    [
        "[[1] | reverse]",
        "'' ~ 'a'.upper",
        "'%s' % error",
        "cycler(1)",
        "records | unique | upper",
        "[joiner()] | e",
    ],
)
def test_no_memory_address_is_written(render, expression):
    with pytest.raises(tdgen.TdgenError, match="as its address in memory"):
        render("{{ " + expression + " }}")


def test_no_memory_address_is_written_in_another_spelling(render):
    with pytest.raises(tdgen.TdgenError, match="is a function"):
        render("{{ 'a'.upper | identifier }}")


def test_a_difference_of_keys_keeps_their_order(render):
    assert render("{{ ({}.fromkeys('qwertyuiop').keys() - ['e']) | join }}") == "qwrtyuiop"


def test_text_that_looks_like_an_address_stays(render):
    text = "<uart object at 0x40001000>"
    assert render("{{ records.A.Text }}", f'def A {{ string Text = "{text}"; }}') == text


def test_a_module_in_a_subfolder_stays_ours(generate):
    generate({"sub/x.py.jinja": "X = 1"})
    Path("out/x/.tdgen-files").unlink()  # Format 1 did not list it.
    assert generate({"sub/x.py.jinja": "X = 2", "y.jinja": "y"})["sub/x.py"].endswith("X = 2")
    Path("t/sub/x.py.jinja").unlink()
    generate({})
    assert not Path("out/x/sub").exists()


def test_a_mistake_in_a_macro_shows_its_caller_and_its_record(generate):
    macro = "{% macro check(op) %}\n{{ error('bad', op) }}\n{% endmacro %}"
    with pytest.raises(tdgen.TdgenError) as caught:
        generate({"_m.jinja": macro, "a.jinja": '{% import "_m.jinja" as m %}\n\n{{ m.check(records.B) }}'})
    (diagnostic,) = caught.value.diagnostics
    places = [diagnostic.span, *(note.span for note in diagnostic.notes[:2])]
    assert [(span.file.name, span.line) for span in places] == [("t/_m.jinja", 2), ("t/a.jinja", 3), ("x.td", 12)]


def test_the_built_in_variables_lead_to_no_file(generate):
    with pytest.raises(tdgen.TdgenError, match="'span' of 'Record' object is unsafe"):
        generate({"selection.py.jinja": "{{ selection.rules[0].record.span }}"}, CPU)


@pytest.mark.parametrize(
    ("templates", "message"),
    [
        ({}, "there is no folder of templates 't'"),
        ({"a.h": ""}, "there is no template in 't'"),
        ({"a.j2": "", "a.jinja": ""}, "would write one file"),
        ({"a.jinja": "text", "A.j2": "text"}, "ignores case"),
        ({"a.jinja": "{{ '\\ud800' }}"}, "surrogates"),
    ],
)
def test_a_wrong_folder(generate, templates, message):
    with pytest.raises(tdgen.TdgenError, match=message):
        generate(templates)
