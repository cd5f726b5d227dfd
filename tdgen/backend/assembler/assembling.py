"""From assembly text to instructions: lines, labels, and the place of each error."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType
from typing import NamedTuple

from tdgen.backend.assembler import words as syntax
from tdgen.backend.assembler.checks import Checks
from tdgen.backend.assembler.errors import InvalidError
from tdgen.backend.assembler.form import Form, Slot
from tdgen.backend.assembler.forms import Forms
from tdgen.backend.assembler.gpu import Gpu
from tdgen.backend.assembler.listing import (
    MAX_ERRORS,
    MAX_INPUT_SIZE,
    ListedInstruction,
    Listing,
    checked,
    source_file,
    too_many_errors,
)
from tdgen.backend.assembler.matching import Matcher
from tdgen.backend.assembler.notations.numbers import Branch
from tdgen.base.diagnostics import Diagnostic, error
from tdgen.base.source import SourceFile, Span
from tdgen.base.wording import suggest

MAX_LINE_LENGTH = 1000
# Finding a near miss takes milliseconds, so only the first errors get one.
_ERRORS_WITH_HINTS = 20
# These only concern an object file's symbols, and add no bytes.
_IGNORED_DIRECTIVES = frozenset([".text", ".globl", ".global", ".type", ".size"])


def assemble(
    text: str,
    gpu: str,
    *,
    features: Iterable[str] = (),
    package: ModuleType | None = None,
    name: str = "<string>",
    keep_going: bool = False,
    max_size: int = MAX_INPUT_SIZE,
) -> Listing:
    """Assembles text for a GPU such as "gfx900". `package` is a generated one, by default tdgen's own.

    Raises a `TdgenError` with every bad line, unless `keep_going`: then they are the listing's `diagnostics`.
    """
    forms = Forms(Gpu(package, gpu, features))
    return checked(_Assembler(forms, source_file(name, text, max_size)).run(), keep_going)


class _Jump(NamedTuple):
    """The instruction at `place` in the listing waits for a label."""

    place: int
    form: Form
    slot: Slot
    values: dict[str, int]
    label: Span


class _Assembler:
    def __init__(self, forms: Forms, source: SourceFile) -> None:
        self._forms = forms
        self._source = source
        self._matcher = Matcher(forms)
        self._checks = Checks(forms.gpu)
        self._instructions: list[ListedInstruction] = []
        self._labels: dict[str, int] = {}
        self._jumps: list[_Jump] = []
        self._errors: list[Diagnostic] = []
        self._offset = 0

    def run(self) -> Listing:
        start = 0
        for line in syntax.without_comments(self._source.text).split("\n"):
            if stripped := line.rstrip():
                self._line(stripped, start)
                if len(self._errors) >= MAX_ERRORS:
                    return Listing(tuple(self._instructions), (*self._errors, too_many_errors()), self._labels)
            start += len(line) + 1
        unresolved = {jump.place for jump in self._jumps if not self._resolve(jump)}
        instructions = [each for place, each in enumerate(self._instructions) if place not in unresolved]
        errors = sorted(self._errors, key=lambda each: each.span.start if each.span else 0)
        return Listing(tuple(instructions), tuple(errors), self._labels)

    def _line(self, line: str, start: int) -> None:
        if len(line) > MAX_LINE_LENGTH:
            self._report(f"a line can have at most {MAX_LINE_LENGTH} characters", start, start + MAX_LINE_LENGTH)
            return
        position = 0
        while label := syntax.LABEL_DEFINITION.match(line, position):
            name = syntax.label_name(label[1])
            if name in self._labels:
                self._report(f"the label '{name}' is already defined", start + label.start(1), start + label.end(1))
            self._labels.setdefault(name, self._offset)
            position = label.end()
        head = syntax.MNEMONIC.match(line, position)
        if head is None or (mnemonic := head[1].lower()) in _IGNORED_DIRECTIVES:
            return
        if mnemonic not in self._forms.mnemonics:
            self._unknown(mnemonic, start + head.start(1), start + head.end(1))
            return
        try:
            self._instruction(mnemonic, line, head.end(), start)
        except InvalidError as failure:
            first, last = head.span(1) if failure.word is None else _word_span(line, head.end(), failure.word)
            self._report(str(failure), start + first, start + last)

    def _instruction(self, mnemonic: str, line: str, position: int, start: int) -> None:
        words = syntax.WORD.findall(line, position)
        match = self._matcher.match(mnemonic, words)
        form, values = match.form, match.values(words)
        try:
            self._checks.check(form, values)
        except InvalidError as failure:
            raise InvalidError(str(failure), word=match.word_of(failure.operand)) from None
        if match.label is not None and (slot := match.slots[match.label]):
            first, last = _word_span(line, position, match.label)
            label = Span(self._source, start + first, start + last)
            self._jumps.append(_Jump(len(self._instructions), form, slot, values, label))
        data = form.encode(values)
        self._instructions.append(ListedInstruction(form.name, form.print(values), data, self._offset))
        self._offset += len(data)

    def _resolve(self, jump: _Jump) -> bool:
        label = syntax.label_name(jump.label.text)
        waiting, notation = self._instructions[jump.place], jump.slot.notation
        try:
            if label not in self._labels or not isinstance(notation, Branch):
                raise InvalidError(f"the label '{label}' is not defined")
            jump.values[jump.slot.name] = notation.distance(self._labels[label] - waiting.offset - len(waiting.data))
        except InvalidError as failure:
            self._errors.append(error(str(failure), jump.label))
            return False
        text = jump.form.print_with(jump.values, {jump.slot.name: label})
        self._instructions[jump.place] = waiting._replace(text=text, data=jump.form.encode(jump.values))
        return True

    def _unknown(self, mnemonic: str, start: int, end: int) -> None:
        if mnemonic in self._forms.mnemonics_of_any_gpu:
            self._report(f"{self._forms.gpu.name} has no instruction {mnemonic}", start, end)
        elif mnemonic.startswith("."):
            self._report(f"the directive {mnemonic} is not supported", start, end)
        else:
            hint = suggest(mnemonic, self._forms.mnemonics) if len(self._errors) < _ERRORS_WITH_HINTS else None
            self._report(f"unknown instruction '{mnemonic}'", start, end, hint)

    def _report(self, message: str, start: int, end: int, help: str | None = None) -> None:
        self._errors.append(error(message, Span(self._source, start, end), help=help))


def _word_span(line: str, position: int, word: int) -> tuple[int, int]:
    """Where a word is, or the end of the line for the word after the last."""
    spans = [match.span(1) for match in syntax.WORD.finditer(line, position)]
    return spans[word] if word < len(spans) else (len(line), len(line))
