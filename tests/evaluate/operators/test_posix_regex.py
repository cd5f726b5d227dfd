"""Regular expressions. Short texts are checked against Python's `re`, on syntax that it shares with POSIX."""

import random
import re

import pytest

from tdgen.evaluate.operators import posix_regex


def random_pattern(draw, depth):
    def piece():
        if draw.random() < 0.1:
            return draw.choice("^$")
        atom = f"({random_pattern(draw, depth - 1)})" if depth and draw.random() < 0.3 else None
        atom = atom or draw.choice(["a", "b", ".", "[^a]", "[ab]", r"\.", "[]a]"])
        return atom + draw.choice(["", "", "", "*", "+", "?", "{2}", "{1,2}", "{2,}"])

    return "|".join("".join(piece() for _ in range(draw.randint(1, 3))) for _ in range(draw.choice([1, 1, 2])))


def test_the_search_without_backtracking_agrees_with_re(monkeypatch):
    monkeypatch.setattr(posix_regex, "_FEW_WAYS", 0)
    draw = random.Random(0)
    for _ in range(400):
        pattern = random_pattern(draw, 2)
        texts = ["".join(draw.choices("aab.]", k=draw.randrange(6))) for _ in range(10)]
        found = posix_regex.Regex(pattern).matching(texts, lambda amount: None)
        assert found == [text for text in texts if re.search(pattern, text)], pattern


@pytest.mark.parametrize("pattern", ["^(a+)+", ".*" * 20, "(a|aa|a?)*", "(a|a|a)*", "(a|a)" * 50])
def test_patterns_that_would_backtrack_for_ever(load, pattern):
    name = "a" * 100
    pattern += "[b]"  # a plain letter would rule out the name without it before any search
    text = f'class C; def {name} : C; def {name}b : C; def X {{ list<C> l = !instances<C>("{pattern}"); }}'
    assert [record.name for record in load(text)["X"]["l"]] == [name + "b"]


def test_a_back_reference(load):
    records = load(r'def X { bit yes = !match("abab", "^(ab)\\1$"); bit no = !match("abba", "^(ab)\\1$"); }')
    assert list(records["X"].values) == [1, 0]
