"""One statement to its instructions, and one instruction's bytes to its text."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from types import ModuleType
from typing import Any

from ..codec.codec import Codec
from ..codec.dispatch import ByteOrder, Dispatcher
from ..codec.operand_coding import Hook
from ..rows.assembly import Adjustment, Alias, Dialect
from ..rows.encodings import DecodeError, Encoding
from ..wording import hint, one_of, suggest
from .aliases import AliasForm, Rewriting
from .declarations import Declarations, assembly_of
from .equations import Equations, Values
from .expressions import AsmError, Grammar, declared
from .forms import MNEMONIC, Encoded, Form, InstructionForm, headed
from .lengths import Lengths
from .line import Line
from .matching import Match, Matcher, complaint, summary
from .templates import split
from .word_printing import MARK, Printed, WordPrinter

_STEM = re.compile(r"\s*+(\w*+)", re.ASCII)
_LONGEST_STEM = 64


class InstructionSet:
    """A subclass with operands of its own overrides `mnemonics`, `spelt`, `form`, `unknown`, `summary` and `skip`."""

    def __init__(
        self,
        package: ModuleType,
        features: Iterable[str] = (),
        *,
        processor: str | None = None,
        byte_order: ByteOrder | None = None,
        variant: int | str | None = None,
        aliases: bool = True,
        hooks: Mapping[str, Hook] | None = None,
        dialect: Dialect | None = None,
    ) -> None:
        self.package = package
        self._rows: Any = assembly_of(package)
        self.dialect = dialect = dialect or (self._rows.DIALECT if self._rows else Dialect())
        self.byte_order: ByteOrder = byte_order or ("big" if dialect.byte_order == "big" else "little")
        # Units that are stored highest first are turned round on the way in and out, and make a big-endian word.
        self._unit = dialect.unit if self.byte_order == "little" else 0
        order: ByteOrder = "big" if self._unit else self.byte_order
        if dialect.needs_processor and not processor:
            raise ValueError(f"choose a processor, such as {one_of(_examples(package.features.PROCESSORS))}")
        self.codec = Codec(package, features, processor=processor or dialect.processor, byte_order=order, hooks=hooks)
        self.lengths = Lengths(self._encodings, dialect.lengths, order, self._unit)
        self.declarations = Declarations(package, self.codec, dialect, hooks or {})
        self.variant = _variant(dialect, variant)
        self.grammar = _grammar(dialect)
        self._prints_aliases = aliases and dialect.prints_aliases and bool(self._rows)
        self._read_variants = [self.variant, *range(len(dialect.variants) * dialect.reads_all_variants)]
        self._form = cache(self.form)
        self._own_form = cache(self._new_form)
        self._spelt = cache(self.spelt)
        self._word_printer = cache(self._new_word_printer)
        self._matcher = cache(self._new_matcher)
        self._with_stem = cache(self._new_with_stem)
        self._printed_aliases = cache(self._new_printed_aliases)
        self._rewritings = cache(self._new_rewritings)

    @cached_property
    def mnemonics(self) -> Collection[str]:
        """To suggest in place of a misspelt one."""
        found = {mnemonic for stem in self._stems for mnemonic, _, _, _ in self._with_stem(stem)}
        return found | self._mnemonic_aliases.keys()

    def spelt(self, mnemonic: str) -> Sequence[Form]:
        """The forms that a statement with this first word may be, in the order in which to try them."""
        meant = self._mnemonic_aliases.get(mnemonic, mnemonic)
        forms: list[Form] = []
        for length in range(min(len(meant), _LONGEST_STEM), -1, -1):
            for head, is_glued, variant, row in (
                self._with_stem(meant[:length]) if meant[:length] in self._stems else ()
            ):
                if (meant == mnemonic and meant.startswith(head)) if is_glued else meant == head:
                    forms.append(self._own_form(row, variant) if isinstance(row, str) else self._alias(row, variant))
        return sorted(forms, key=_rank)

    def form(self, name: str) -> Form:
        """The form in which an instruction is decoded and printed."""
        return self._own_form(name, self.variant)

    def unknown(self, mnemonic: str) -> str:
        return f"unknown instruction '{mnemonic}'"

    def summary(self, expected: list[str]) -> str:
        """What would have fitted, in words."""
        return summary(expected)

    def skip(self, data: bytes, offset: int) -> int | None:
        """The size of an unknown instruction, or None if it cannot be told."""
        return self.lengths.at(data, offset)

    def may_continue(self, form: Form) -> bool:
        """Whether an instruction's bytes can also be the start of a longer one."""
        return self.lengths.may_continue(form.encoding)

    def sizes_by_first_byte(self) -> list[int]:
        return self.lengths.by_first_byte() if type(self).skip is InstructionSet.skip else []

    @property
    def longest(self) -> int:
        return self._dispatcher.longest

    def lacking_for(self, data: bytes) -> str:
        """If bytes would be an instruction under other features, what that is and needs. It is slow."""
        window = self.lengths.turned(data)
        for each in sorted(self._encodings, key=lambda each: -each.mask.bit_count()):
            word = int.from_bytes(window[: each.size], self.codec._byte_order)
            fits = each.decodable and each.size <= len(window) and not (word ^ each.value) & each.mask
            predicates = self.package.instructions.INSTRUCTIONS[each.name].predicates if fits else ()
            if lacking := self.declarations.lacking(predicates):
                return f"could be {each.name}, which needs {lacking}"
        return ""

    def suggestion(self, mnemonic: str) -> str | None:
        return suggest(mnemonic, self.mnemonics)

    def least_size(self, mnemonic: str) -> int:
        """0 if there is no such instruction."""
        return min((form.size for form in self._spelt(mnemonic.lower())), default=0)

    def read(self, line: Line, least: int = 0) -> tuple[list[Encoded], Match]:
        """The instructions that a statement stands for: of at least `least` bytes if it can be, else the longest.

        Raises an `AsmError` that has a place.
        """
        head = MNEMONIC.match(line.text)
        start, end = head.span(1) if head else (0, 0)
        mnemonic = line.text[start:end].lower()
        best: tuple[int, list[Encoded], Match] | None = None
        failure = None
        for match in self._matcher(mnemonic, False).matches(line, start, end):
            try:
                plain = match.form.assemble(match.values())
            except AsmError as error:
                where = match.place(line, error.operand) if error.start is None else (error.start, error.end)
                failure = failure or AsmError(str(error), None, *(where or (start, end)), error.help)
                continue
            for encoded in (self._compressed(plain), plain):
                size = sum([len(each.data) for each in encoded]) if least else 0
                if size >= least:
                    return encoded, match
                if best is None or size > best[0]:
                    best = size, encoded, match
        if best:
            return best[1:]
        raise failure or self._complaint(line, mnemonic, start, end)

    def stored(self, encoded: Encoded) -> bytes:
        return self.lengths.turned(encoded.data) if self._unit else encoded.data

    def find(self, data: bytes, offset: int) -> tuple[Form, Values, Printed]:
        """The instruction at `offset`. Raises a `DecodeError`, whose message goes on from "the bytes"."""
        window, start = (self.lengths.turned(data[offset : offset + self.longest]), 0) if self._unit else (data, offset)
        cause = "are no instruction"
        for encoding in self._ranked(self.codec.candidates(window, start)):
            form = self._additional(encoding) if encoding.decode_only else self._form(encoding.name)
            try:
                if found := form.decode(window, start):
                    form, values, size = found
                    if printed := self.printed(form, values, data[offset : offset + size]):
                        return form, values, printed
            except AsmError as failure:
                cause = f"would be {form.mnemonic}, but {failure}"
        left = len(data) - offset
        if self.lengths.sizes and left < (self.skip(data, offset) or self.lengths.sizes[0]):
            raise DecodeError("are cut short in the middle of an instruction", offset, truncated=True)
        raise DecodeError(cause, offset)

    def print_quickly(self, data: bytes, offset: int) -> Printed | None:
        """What `find` would print, or None where only that can tell."""
        stored = data[offset : offset + self._dispatcher.longest]
        window = self.lengths.turned(stored) if self._unit else stored
        candidates = self._dispatcher.matches(window)
        if len(candidates) > 1 and self._namespace_ranks:
            candidates = self._ranked(candidates)
        if not candidates:
            return None
        printer = None if candidates[0].decode_only else self._word_printer(candidates[0].name)
        return printer(window, stored) if printer else None

    def printed(self, form: Form, values: Values, data: bytes) -> Printed | None:
        """As an alias if one fits, or None if the values cannot be written."""
        name, text, own_form = form.name, None, (form, values)
        if self._prints_aliases:
            for rewrite in self._rewritings(name, 1):
                if (long := rewrite(values)) is not None:
                    form, values = rewrite.form, long
                    break
            for alias in self._printed_aliases(form.name):
                if (own := alias.match(values)) is not None and (text := alias.text(own)) is not None:
                    form, values = alias, own
                    break
        if text is None and (text := form.text(values)) is None:
            form, values = own_form  # The long instruction may have no room for them after all.
            if (text := form.text(values)) is None:
                return None
        if not form.relative:
            return Printed(name, text, data)
        marked = form.text(values, {slot.name: MARK for slot in form.relative}) or ""
        return Printed(name, text, data, marked.split(MARK), [(s.kind, s.getter(values)) for s in form.relative])

    def _complaint(self, line: Line, mnemonic: str, start: int, end: int) -> AsmError:
        forms = self._spelt(mnemonic)
        exact = [form for form in forms if not form.is_glued]
        some_usable = any(not form.problem for form in exact)
        unusable = [match.form for match in self._matcher(mnemonic, True).matches(line.cut(len(line.text)), start, end)]
        # An operand with no declaration takes any text, so a form that has one is only a guess at what was meant.
        sure = [form for form in unusable if not any(slot.kind.missing for slot in form.slots)]
        guessed = [form for form in unusable if not (line.refusal or form.problem.startswith("needs"))]
        if blamed := sure or (guessed if some_usable else unusable or exact):
            return AsmError(f"{mnemonic} {'with these operands ' * some_usable}{blamed[0].problem}", None, start, end)
        if not exact and line.furthest < end and not line.refusal:
            shown = line.text[start:end] or line.text[start : start + 1]
            return AsmError(self.unknown(mnemonic or shown), "mnemonic", start, start + len(shown))
        return complaint(line, self.declarations.register_words, self.summary)

    def _ranked(self, candidates: list[Encoding]) -> list[Encoding]:
        if ranks := self._namespace_ranks:
            candidates = [each for each in candidates if ranks[each.namespace] is not None]
            if len(candidates) > 1:
                candidates.sort(key=lambda each: ranks[each.namespace] or 0)
        return candidates

    @cached_property
    def _dispatcher(self) -> Dispatcher:
        return self.codec._dispatcher

    def _new_word_printer(self, name: str) -> WordPrinter | None:
        form = self._form(name)
        if (
            not isinstance(form, InstructionForm)
            or form.unsupported
            or self.declarations.hooks
            or self.may_continue(form)
        ):
            return None
        if not self._ranked([form.encoding]):
            return None
        if not self._prints_aliases:
            return WordPrinter(form, ())
        return None if self._rewritings(name, 1) else WordPrinter(form, self._printed_aliases(name))

    def _new_matcher(self, mnemonic: str, unusable: bool) -> Matcher:
        forms = [form for form in self._spelt(mnemonic) if bool(form.problem) == unusable]
        return Matcher(forms, self.dialect.number_prefix)

    def _compressed(self, plain: list[Encoded]) -> list[Encoded]:
        # The distances inside a sequence hold only for the sizes that it was written for.
        if not self._compressions or (len(plain) > 1 and any(each.form.relative for each in plain)):
            return plain
        return [
            next(filter(None, (rewrite.encoded(each.values) for rewrite in self._rewritings(each.form.name, 0))), each)
            for each in plain
        ]

    def _new_form(self, name: str, variant: int, encoding: Encoding | None = None) -> InstructionForm:
        instruction = self.package.instructions.INSTRUCTIONS[name]
        encoding = encoding or self.codec.encoding(name) or Encoding(name)
        return InstructionForm(self.declarations, instruction, encoding, self._adjustments.get(name, ()), variant)

    def _additional(self, encoding: Encoding) -> InstructionForm:
        return self._own_form(encoding.name, self.variant, encoding)

    def _encodable(self, name: str) -> InstructionForm | None:
        encoding = self.codec.encoding(name)
        return self._own_form(name, self.variant) if encoding and (encoding.mask or encoding.fields) else None

    def _alias(self, row: Alias, variant: int) -> AliasForm:
        return AliasForm(self.declarations, row, self._encodable, variant)

    def _new_printed_aliases(self, name: str) -> list[AliasForm]:
        rows = sorted(self._aliases_of.get(name, ()), key=lambda row: -row.priority)
        forms = [self._alias(row, self.variant) for row in rows if not self.declarations.lacking(row.predicates)]
        return [form for form in forms if not form.problem]

    def _new_rewritings(self, name: str, source: int) -> list[Rewriting]:
        """Those from an instruction as the long one of a compression (source 0), or as the short one (1)."""
        rewritings = []
        for row in self._compressions.get((name, source), ()):
            forms = [form for step in row[:2] if (form := self._encodable(step[0])) and not form.problem]
            if len(forms) == 2 and not self.declarations.lacking(row.predicates):
                rewritings.append(Rewriting(self.declarations, row, forms, source))
        return rewritings

    def _new_with_stem(self, stem: str) -> list[tuple[str, bool, int, str | Alias]]:
        """The mnemonic, whether an operand is glued to it, the variant and the source of each form."""
        found = []
        for text, variants, row in self._stems[stem]:
            seen = []
            for variant in self._read_variants:
                if (variants is None or variant in variants) and (pieces := split(text, variant)) not in seen:
                    seen.append(pieces)
                    mnemonic, _, is_glued = headed(pieces)  # type: ignore[arg-type]
                    found.append((mnemonic.lower(), is_glued, variant, row))
        return found

    @cached_property
    def _stems(self) -> dict[str, list[tuple[str, Sequence[int] | None, str | Alias]]]:
        """Instructions and aliases by the first letters of their text, so that only those in use are taken apart."""
        entries: list[tuple[str, Sequence[int] | None, str | Alias]] = []
        instructions = self.package.instructions.INSTRUCTIONS
        for instruction in [instructions[each.name] for each in self._encodings if each.mask or each.fields]:
            text, variants = instruction.asm, None
            for row in self._adjustments.get(instruction.name, ()):
                text = text if row.text is None else row.text
                variants = () if row.hidden else variants if row.variants is None else row.variants
            if text and "isCodeGenOnly" not in instruction.flags:
                entries.append((text, variants, instruction.name))
        aliases = (row for row in (self._rows.ALIASES if self._rows else ()) if row.read)
        entries += [(row.text, None if row.variant is None else (row.variant,), row) for row in aliases]
        stems: dict[str, list[tuple[str, Sequence[int] | None, str | Alias]]] = {}
        for entry in entries:
            stem = _STEM.match(entry[0])
            stems.setdefault(stem[1].lower()[:_LONGEST_STEM] if stem else "", []).append(entry)
        return stems

    @cached_property
    def _mnemonic_aliases(self) -> dict[str, str]:
        rows = self._rows.MNEMONIC_ALIASES if self._rows else ()
        usable = (row for row in rows if row.variant in (None, *self._read_variants))
        ranked = sorted(usable, key=lambda row: len(row.predicates))
        return {
            row.text.lower(): row.mnemonic.lower() for row in ranked if not self.declarations.lacking(row.predicates)
        }

    @cached_property
    def _aliases_of(self) -> dict[str, list[Alias]]:
        found: dict[str, list[Alias]] = {}
        for row in self._rows.ALIASES:
            if row.priority > 0 and len(row.steps) == 1 and row.variant in (None, self.variant):
                found.setdefault(row.steps[0][0], []).append(row)
        return found

    @cached_property
    def _compressions(self) -> dict[tuple[str, int], list[Any]]:
        found: dict[tuple[str, int], list[Any]] = {}
        for row in self._rows.COMPRESSIONS if self._rows else ():
            for source in range(1 if row.one_way else 2):
                found.setdefault((row[source][0], source), []).append(row)
        return found

    @cached_property
    def _adjustments(self) -> dict[str, list[Adjustment]]:
        found: dict[str, list[Adjustment]] = {}
        for name, row in self._rows.ADJUSTMENTS if self._rows else ():
            found.setdefault(name, []).append(row)
        return found

    @cached_property
    def _namespace_ranks(self) -> dict[str, int | None]:
        """None for one that is not decoded. Those that the dialect does not list come at its "*", or else last."""
        listed: dict[str, int | None] = {}
        for rank, (name, condition) in enumerate(self.dialect.namespaces):
            solve = Equations(self.declarations.scope, {}, condition).solver((), ())
            listed[name] = rank if solve and solve({}) is not None else None
        if not listed:
            return {}
        rows = (*self._encodings, *self.package.encodings.ALTERNATIVES)
        return dict.fromkeys({row.namespace for row in rows}, listed.get("*", len(listed))) | listed

    @cached_property
    def _encodings(self) -> list[Encoding]:
        return list(self.codec._encodings.values())


def _rank(form: Form) -> tuple[int, int, int]:
    """The shortest first; then instructions, and of those the one with more registers; then aliases."""
    if isinstance(form, AliasForm) and form.row.preferred:
        return 0, 0, 0
    registers = sum(bool(kind.registers) for kind in form.kinds.values()) if isinstance(form, InstructionForm) else -1
    return form.count, form.size, -registers


def _examples(processors: Collection[str]) -> list[str]:
    return sorted(processors, key=lambda name: ("generic" not in name, len(name)))[:4] or ["none"]


def _variant(dialect: Dialect, chosen: int | str | None) -> int:
    if isinstance(chosen, str) and not chosen.isdecimal():
        if chosen not in dialect.variants:
            raise ValueError(f"unknown syntax variant '{chosen}'{hint(chosen, dialect.variants)}")
        return dialect.variants.index(chosen)
    if chosen is not None and dialect.variants and not 0 <= int(chosen) < len(dialect.variants):
        raise ValueError(f"there is no syntax variant {chosen}")
    return dialect.variant if chosen is None else int(chosen)


def _grammar(dialect: Dialect) -> Grammar:
    functions = [(*text.lower().partition("$x")[::2], declared(meaning)) for text, meaning in dialect.functions]
    return Grammar(
        blank_ends=dialect.blank_ends_operand,
        prefixes=tuple([(before, tree) for before, _, tree in functions if before]),
        suffixes=tuple(
            sorted([(after, tree) for before, after, tree in functions if not before], key=lambda f: -len(f[0]))
        ),
    )
