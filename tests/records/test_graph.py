"""The record graph. The expected edges are read off the source below."""

import subprocess
import sys

import networkx

from tdgen.records.graph import Node, record_graph

SOURCE = """
class Instruction;
class Alu : Instruction;
class Pattern<dag source, dag result> { dag PatternToMatch = source; list<dag> ResultInstrs = [result]; }
def add;
multiclass Inner { def _r : Alu; }
multiclass Alu { defm "" : Inner; def _i : Alu; }
defm ADD : Alu;
def P : Pattern<(add 1), (ADD_r (ADD_i))>;
def Self { dag d = (add Self); }
"""


def test_each_edge_has_its_relation(load):
    graph = record_graph(load(SOURCE))
    assert {(a.name, relation, b.kind, b.name) for a, b, relation in graph.edges(data="relation")} == {
        ("Alu", "inherits", "class", "Instruction"),
        ("ADD_r", "inherits", "class", "Alu"),
        ("ADD_r", "instantiated by", "multiclass", "Inner"),
        ("ADD_r", "instantiated by", "multiclass", "Alu"),
        ("ADD_i", "inherits", "class", "Alu"),
        ("ADD_i", "instantiated by", "multiclass", "Alu"),
        ("P", "inherits", "class", "Pattern"),
        ("P", "refers to", "def", "add"),
        ("P", "selects", "def", "ADD_r"),
        ("P", "selects", "def", "ADD_i"),
        ("Self", "refers to", "def", "add"),
    }
    assert graph.nodes[Node("multiclass", "Alu")]["span"].line == 7


def test_an_edit_to_a_multiclass_reaches_only_what_it_made(load):
    reached = networkx.ancestors(record_graph(load(SOURCE)), Node("multiclass", "Inner"))
    assert reached == {Node("def", "ADD_r"), Node("def", "P")}


def test_networkx_is_imported_only_when_used():
    code = "import sys, tdgen.records.graph; sys.exit('networkx' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
