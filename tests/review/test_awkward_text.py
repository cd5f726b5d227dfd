"""Text from a `.td` file stays text. markdown-it and Graphviz read back what is written for them."""

import itertools
import json
import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

AWKWARD = [
    'quote " and \\ and \\" and \\N',
    "``` ```` ` </details> <script>x</script> @user #1 | *a* _b_ [c](d)",
    '"]; evil -> x; } // &amp; &#35; #quot; --> %% $$x$$ fa:fa-x',
    "é 漢字 class {0} %s",
    "one\n```\n# two\tthree",
    "\x1b[31m\u202e\u2028",
]
each_text = pytest.mark.parametrize("text", AWKWARD, ids=range(len(AWKWARD)))


def literal(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def visible(text):
    """What cannot be printed shows as Python spells it."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


@each_text
def test_diff_json(diff, text):
    report = diff(
        'def A { string S = ""; }', f"def A {{ string S = {literal(text)}; }} def {literal(text)};", "--format", "json"
    )
    assert (report.json()["added"], report.json()["changed"][0]["new"]) == ([text], text)


@pytest.mark.slow
@each_text
def test_diff_markdown(diff, cpu, text):
    out = diff(cpu, cpu + f'def {literal(text)} : Op<9, "x", (ins GPR:$b)>;', "--format", "markdown").out
    blocks = MarkdownIt().parse(out)
    inline = [child for block in blocks for child in block.children or ()]
    assert [each.content for each in inline if each.type == "code_inline"] == ["t.td", visible(text)]
    assert [each.content for each in inline if each.type != "code_inline"] == ["Changes to ", "1 instruction added"]
    html = [block.content.strip() for block in blocks if block.type == "html_block"]
    assert html == ["<details><summary>Records: 1 added</summary>", "</details>"]
    (fence,) = [block.content for block in blocks if block.type == "fence"]
    assert fence.splitlines()[-1] == "  " + visible(text)


def test_markdown_fits_a_comment_however_much_changed(tdgen, write):
    for side, root in itertools.product(("old", "new"), "abcd"):
        bodies = ["".join(f'string F{i}{"x" * 150} = "{side}{n}";' for i in range(9)) for n in range(25)]
        write(f"{side}/{root}.td", "".join(f"def R{n} {{ {body} }}\n" for n, body in enumerate(bodies)))
    assert len(tdgen("diff", "old", "new").out) > 65_536
    out = tdgen("diff", "old", "new", "--format", "markdown").out
    assert len(out) < 65_536
    assert "more; --all shows them" in out


@each_text
def test_terminal_output_has_no_control_characters(tdgen, write, diff, text):
    source = f"def {literal(text)} {{ string S = {literal(text)}; }}"
    results = [diff("", source), tdgen("explain", write("t.td", source), "*"), tdgen("graph", "t.td")]
    for result in results:
        assert visible(text) in result.out
        assert result.out.replace("\n", "").isprintable()


@pytest.fixture
def drawn(tdgen, write):
    return lambda text, format: tdgen(
        "graph", write("t.td", f"class C; def {literal(text)} : C;"), "C", "--format", format
    )


@each_text
def test_graph_json(drawn, text):
    assert [node["names"] for node in drawn(text, "json").json()["nodes"]] == [["C"], [text]]


@each_text
@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_dot(drawn, text):
    laid_out = subprocess.run(["dot", "-Tjson"], input=drawn(text, "dot").out.encode(), capture_output=True, check=True)
    graph = json.loads(laid_out.stdout)
    labels = [[step["text"] for step in node["_ldraw_"] if "text" in step] for node in graph["objects"]]
    assert (labels, len(graph["edges"])) == ([["class C"], [visible(text)]], 1)


@each_text
def test_mermaid(drawn, text):
    """Mermaid's manual gives `#35;` for the character of that number."""
    _, _, node, edge = drawn(text, "mermaid").out.splitlines()
    label = re.fullmatch(r'  n1\["((?:[A-Za-z0-9_ ,.]|#[0-9]+;)*)"\]', node)[1]
    assert re.sub("#([0-9]+);", lambda code: chr(int(code[1])), label) == visible(text)
    assert edge == "  n1 -->|inherits| n0"
