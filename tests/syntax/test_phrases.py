"""Phrases change nothing but speed. The oracle is the grammar on plain tokens."""

import dataclasses
import random
from collections import Counter

import pytest

from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile
from tdgen.syntax import tree
from tdgen.syntax.lexer import Lexer
from tdgen.syntax.parser import parse, parse_with_phrases
from tdgen.syntax.phrases import Opener
from tdgen.syntax.places import BASE_STEP, Places

LEAVES = ["a", "B_2", "true", "0", "007", "-3"] * 6 + ["0x1f", "0b1", "8bit", '"s"', "?", "in", "int", "9" * 19]
GAPS = ["", " ", " ", " ", "\n  ", "\t"] * 8 + [" // c]\n"]
STRAYS = [",", "<", ">", "[", "]", "(", ")", ":", "$x", "#", "-", "a"]
PLACES = ["defvar x = @;", "def @ : C<@>;", "foreach i = @ in def X;", "def X { let a{@} = @; bits<2> b = @; }"]


def tokens_of_value(draw, depth):
    def several(make):
        return [token for _ in range(draw.randrange(4)) for token in (",", *make())][1:]

    def inner():
        return tokens_of_value(draw, depth - 1)

    def reference():
        return ["C", "<", *several(inner), ">"]

    def argument():
        return draw.choice([inner(), [*inner(), ":", "$n"], [f"{draw.choice(LEAVES)}:$n"], ["$n"]])

    forms = [
        lambda: ["[", *several(inner), "]"],
        lambda: ["(", draw.choice(LEAVES), *several(argument), ")"],
        reference,
        lambda: ["[", *several(reference), "]"],
        lambda: [*inner(), "[", *several(inner), "]"],
        lambda: ["[", *several(inner), "]", "<", "int", ">"],
        lambda: ["!f", "(", *several(inner), ")"],
        lambda: [*inner(), "#", *inner()],
    ]
    if depth == 0 or draw.random() < 0.15 * (4 - depth):
        return [draw.choice(LEAVES)]
    return draw.choices(forms, [4, 4, 3, 3, 1, 1, 1, 1])[0]()


def statement(draw):
    def value():
        tokens = tokens_of_value(draw, draw.randint(1, 4))
        if draw.random() < 0.1:
            tokens.insert(draw.randrange(len(tokens)), draw.choice(STRAYS))
        return "".join(token + draw.choice(GAPS) for token in tokens)

    first, *rest = draw.choice(PLACES).split("@")
    return first + "".join(value() + part for part in rest)


def spelt_out(node, kinds):
    if isinstance(node, tree.Phrase):
        kinds[type(node)] += 1
        names = [token.text for token in Lexer(Limits()).tokens(node.wording.text, 0, 1000).items if token.type == "ID"]
        assert set(names) - {"C"} <= set(node.wording.names)
        return spelt_out(Opener().opened(node), kinds)
    if isinstance(node, (list, tuple)):
        return [spelt_out(each, kinds) for each in node]
    if dataclasses.is_dataclass(node):
        return type(node), [spelt_out(getattr(node, field.name), kinds) for field in dataclasses.fields(node)]
    return node


def both_ways(text):
    places, lexer = Places({BASE_STEP: SourceFile("test.td", text)}), Lexer(Limits())
    phrased, plain = [lexer.tokens(text, BASE_STEP, 10_000, with_phrases=flag) for flag in (True, False)]
    counts = phrased.count, len(plain.items)
    return parse_with_phrases(phrased, places), parse(plain, places, BASE_STEP + len(text)), counts


@pytest.mark.slow
def test_a_text_that_parses_with_phrases_has_the_same_tree_without():
    draw, kinds, refused = random.Random(1), Counter(), 0
    for text in (statement(draw) for _ in range(9000)):
        phrased, plain, counts = both_ways(text)
        if phrased is None:
            refused += 1
            continue
        assert plain.errors == [], text
        assert spelt_out(phrased.statements, kinds) == spelt_out(plain.statements, Counter()), text
        assert counts[0] == counts[1], text
    assert min(refused, kinds[tree.ListPhrase], kinds[tree.DagPhrase], kinds[tree.ReferencePhrase]) > 50


def test_a_quote_in_a_later_comment_does_not_close_a_string():
    phrased, plain, _ = both_ways('defvar x = "open\n// closed"\n;')
    assert phrased is None
    assert "not closed" in plain.errors[0].message
