"""Mutates text by whole tokens and lines, so that most results get past the lexer."""

import re

_TOKEN = re.compile(r'\s+|"[^"\n]*"|[!$%@]?[\w.]+|.', re.DOTALL)
_NUMBERS = ["0", "1", "-1", "2", "3", "7", "31", "32", "63", "64", "65", "255", "256", "65535", "65536", "4294967296"]
_NUMBERS += ["9223372036854775807", "-9223372036854775808", "0xffffffffffffffff", "0b1", "1e999", "9" * 30]
_SCRAPS = [*'?#{}[]()<>,;:=.-"\\\t\0\u00e9\u0663', "...", '""', "[]", "/*", "*/", "[{", "}]"]


def mutated(text, donor, draw):
    """`text` after a few edits, some of which borrow from `donor`."""
    for _ in range(draw.choice([1, 1, 1, 2, 4])):
        edit = draw.choice([_replace_with_like] * 6 + [_edit_lines, _edit_lines, _edit_tokens])
        text = edit(text or " ", donor or " ", draw)
    return text


def _kind(token):
    return "0" if token[0].isdigit() else "a" if token[0].isalpha() else token[0]


def _replace_with_like(text, donor, draw):
    tokens = _TOKEN.findall(text)
    index = draw.choice([at for at, token in enumerate(tokens) if len(token.strip()) > 1 or token.isalnum()] or [0])
    kind = _kind(tokens[index])
    like = [token for token in draw.choice([tokens, _TOKEN.findall(donor)]) if _kind(token) == kind]
    tokens[index] = draw.choice(_NUMBERS if kind == "0" else like if like and draw.random() < 0.9 else ["?"])
    return "".join(tokens)


def _edit_lines(text, donor, draw):
    return _spliced(text.splitlines(True), draw.choice([text, donor]).splitlines(True), draw)


def _edit_tokens(text, donor, draw):
    return _spliced(_TOKEN.findall(text), draw.choice([_SCRAPS, _TOKEN.findall(donor)]), draw)


def _spliced(parts, others, draw):
    at, start = draw.randrange(len(parts)), draw.randrange(len(others))
    parts[at : at + draw.choice([0, 1, 1, 3])] = others[start : start + draw.choice([0, 1, 1, 3])]
    return "".join(parts)
