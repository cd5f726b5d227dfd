"""Cuts a program down while it keeps some property."""

import re

_STRUCTURE = re.compile(r'"(?:\\.|[^"\\])*"|(?:![a-z]+(?:<[\w<>]*>)?)?\(|[\[{<)\]}>,]')


def _statements(text):
    """Each run of lines whose braces balance, as the text without it and, for a block, with only its inside."""
    lines, opened = text.splitlines(True), []
    for number, line in enumerate(lines):
        first = number
        if line.startswith("}") and opened:
            first = opened.pop()
            yield "".join(lines[:first] + lines[first + 1 : number] + lines[number + 1 :])
        if line.endswith("{\n"):
            opened.append(first)
        else:
            yield "".join(lines[:first] + lines[number + 1 :])


def _operands(text):
    """The text with a bracketed value replaced by one of its operands or by a constant, or with one operand less."""
    opened = []
    for match in _STRUCTURE.finditer(text):
        mark = match[0][-1]
        if mark in "([{<":
            opened.append((match.start(), [match.end()]))
        elif mark == "," and opened:
            opened[-1][1].append(match.end())
        elif mark in ")]}>" and opened:
            start, cuts = opened.pop()
            parts = [text[first : last - 1] for first, last in zip(cuts, [*cuts[1:], match.end()], strict=True)]
            simpler = [part.split(" : ")[-1].strip() for part in parts] + ["1", '"a"'] if mark == ")" else []
            yield from (text[:start] + value + text[match.end() :] for value in simpler)
            for index in range(len(parts) * (mark != ")")):
                yield text[: cuts[0]] + ",".join(parts[:index] + parts[index + 1 :]) + text[match.start() :]


def shrunk(text, keeps):
    while True:
        before = text
        for candidates in (_statements, _operands):
            tried = 0
            while tried < len(shorter := sorted(set(candidates(text)), key=lambda each: (len(each), each))):
                if len(shorter[tried]) < len(text) and keeps(shorter[tried]):
                    text = shorter[tried]
                else:
                    tried += 1
        if text == before:
            return text
