"""`tdgen graph`."""

import pytest


@pytest.fixture
def graph(tdgen, write, cpu):
    return lambda *arguments, text=cpu: tdgen("graph", write("t.td", text), *arguments)


def names(result):
    return {name for node in result.json()["nodes"] for name in node["names"]}


def test_what_an_edit_to_a_class_reaches_is_folded_by_statement(graph):
    assert graph("Op").out.splitlines() == [
        "class Op  (t.td:5)",
        "├─ inherited by 2 records: ADD_r, SUB_r  (t.td:21)",
        "│  └─ selected by 2 records: Pat<(add i32:$x, i32:$y), (ADD_r $x, $y)>,"
        " Pat<(sub i32:$x, i32:$y), (SUB_r $x, $y)>  (t.td:23)",
        "└─ inherited by 2 records: ADD_i, SUB_i  (t.td:22)",
        "   └─ selected by 2 records: Pat<(add i32:$x, imm:$y), (ADD_i $x, $y)>,"
        " Pat<(sub i32:$x, imm:$y), (SUB_i $x, $y)>  (t.td:24)",
        "",
        "in all, an edit reaches 8 records",
    ]
    assert "├─ inherited by ADD_r" in graph("Op", "--no-fold").out


@pytest.mark.slow
def test_depth_direction_and_relation(graph):
    def shown(*arguments):
        return names(graph(*arguments, "--format", "json"))

    assert shown("ADD_r", "--relation", "inherits", "--depth", "1") == {"ADD_r", "Op"}
    assert shown("ADD_r", "--relation", "inherits") == {"ADD_r", "Op", "Instruction"}
    assert shown("Imm", "--reaches", "--depth", "1") == {"Imm", "ADD_i", "SUB_i"}
    assert shown("ADD_?", "--depth", "0") == {"ADD_r", "ADD_i"}
    assert {"Alu", "GPR", "RegisterClass"} < shown("ADD_r", "--depth", "all")


def test_edges_run_from_what_depends(graph):
    report = graph("Alu", "--depth", "1", "--format", "json").json()
    labels = {node["id"]: node["label"] for node in report["nodes"]}
    edges = {(labels[edge["source"]], edge["relation"], labels[edge["target"]]) for edge in report["edges"]}
    assert ("2 records: ADD_r, SUB_r", "instantiated by", "multiclass Alu") in edges
    assert {target for _, relation, target in edges if relation == "selects"} == {
        "2 records: ADD_r, SUB_r",
        "2 records: ADD_i, SUB_i",
    }


def test_hundreds_of_statements_fold_into_a_few_boxes_and_none_is_lost(graph):
    text = "class Base;\n" + "".join(f"class C{i} : Base; def A{i} : Base; def B{i} : C{i};\n" for i in range(200))
    report = graph("Base", "--depth", "1", "--format", "json", text=text)
    assert (len(report.json()["nodes"]) < 15, len(names(report))) == (True, 401)


def test_with_no_name_all_is_shown_but_the_unused_prelude(graph):
    shown = names(graph("--format", "json"))
    assert {"ADD_r", "Op", "Alu", "add", "Instruction"} < shown
    assert "fadd" not in shown
    assert graph(text="").status == 0


def test_an_unknown_name(graph):
    result = graph("Alo")
    assert (result.status, "did you mean 'Alu'" in result.err) == (1, True)
    assert graph("Op", "--depth", "-1").status == 2


def test_an_option_may_stand_among_the_names(graph):
    result = graph("--depth", "0", "A", "--format", "json", "B", text="def A; def B; def C;")
    assert names(result) == {"A", "B"}
