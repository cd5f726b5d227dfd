SOURCE = """
class Base<int n> { int Cost = n; bits<4> Flags = 0; }
class Fast : Base<1> { let Flags{3...2} = 1; }
multiclass Family<string tag> {
  foreach width = [8] in
    def _ # width : Fast { let Cost = 2; string Tag = tag; }
}
let Cost = 3 in
  defm Add : Family<"a">;
"""


def test_a_record_knows_the_loops_and_defms_that_made_it(load):
    origins = load(SOURCE)["Add_8"].origins
    assert [(origin.kind, origin.name, origin.span.line, origin.arguments) for origin in origins] == [
        ("foreach", "width", 5, (("width", 8),)),
        ("defm", "Family", 9, (("NAME", "Add"), ("tag", "a"))),
    ]


def test_a_field_knows_each_assignment_in_order(load):
    record = load(SOURCE)["Add_8"]
    assert [(step.kind, step.owner, step.span.line, step.value_span.text) for step in record.history("Cost")] == [
        ("declaration", "Base", 2, "n"),
        ("let", None, 6, "2"),
        ("outer let", None, 8, "3"),
    ]
    assert record.history("Flags")[-1].bits == (2, 3)
