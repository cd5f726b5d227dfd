"""Rules about encodings: bits that nothing defines, operands that have no bits, and words that mean two things."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tdgen.base.diagnostics import Note
from tdgen.base.wording import suggest
from tdgen.model.collisions import Collision
from tdgen.model.encodings import Encoding, size_warnings
from tdgen.model.instructions import Instruction
from tdgen.model.target import Target
from tdgen.records import UNSET, Bits, Hole
from tdgen.review.collisions import real_collisions
from tdgen.review.grouping import grouped
from tdgen.review.lint.registers import shared_encodings
from tdgen.review.lint.rules import Finding, warn_of
from tdgen.review.tracing import Tracer, written_bits
from tdgen.review.wording import bits_named, mask_of

RULES = frozenset(
    {
        "undefined-bits",
        "reserved-bits",
        "unencoded-operand",
        "bits-beyond-size",
        "shared-encoding",
        "encoding-collision",
    }
)
_LIST_LENGTH = 3
_USUAL = 2
"""So many instructions with no gap, for each that has one, make a custom."""


def check(target: Target, encodings: Sequence[Encoding], tracer: Tracer) -> Iterator[Finding]:
    # A hook that sees the whole word may fill in or read anything.
    plain = [each for each in encodings if each.decodable and not each.post_encoder]
    for family in grouped(plain, lambda each: (each.record.parents, each.size)).values():
        is_usually_whole = _is_usually_whole(family)
        for encoding in family:
            yield from _undefined_bits(target, encoding, is_usually_whole, tracer)
    yield from map(Finding, size_warnings(encodings))
    yield from shared_encodings(target, encodings)
    lists = {stem for encoding in plain for stem in _operand_lists(encoding)}
    for versions in grouped(plain, lambda encoding: encoding.name).values():
        yield from _unencoded_operands(target, versions, lists, tracer)
    # One for each instruction that the decoder passes over.
    by_loser = grouped(real_collisions(target, encodings), lambda collision: collision.second.name)
    yield from (_collision(collisions[0]) for collisions in by_loser.values())


def _is_usually_whole(family: Sequence[Encoding]) -> bool:
    """Whether most instructions of a class define every bit."""
    with_gaps = sum(bool(encoding.undefined) for encoding in family)
    return len(family) - with_gaps >= _USUAL * with_gaps


def _undefined_bits(target: Target, encoding: Encoding, is_usually_whole: bool, tracer: Tracer) -> Iterator[Finding]:
    inst = encoding.record["Inst"]
    if not encoding.undefined or not isinstance(inst, Bits):
        return
    undefined = encoding.undefined
    if target.mirrored_encodings:
        undefined = mask_of(inst.width - 1 - bit for bit in range(inst.width) if undefined >> bit & 1)
    history = tracer.history(encoding.record, "Inst")
    written = 0
    for assignment in history:
        if assignment.kind != "declaration" or assignment.value is not UNSET:
            written |= written_bits(assignment)
    # A `?` that a let wrote says that the bit does not matter.
    if forgotten := undefined & ~written:
        message = f"nothing defines {bits_named(forgotten)} of the encoding of '{encoding.label}'"
        help = "they are written as 0 and ignored when decoding; set them, or say so with `let Inst{...} = ?;`"
        slip = _sign_of_a_slip(encoding, is_usually_whole)
        notes = [Note("'Inst' is last set here", history[-1].span), *([Note(slip)] if slip else [])]
        diagnostic = warn_of(encoding.record, "undefined-bits" if slip else "reserved-bits", message, *notes, help=help)
        # The first let after the declaration stands for the format.
        yield Finding(diagnostic, (history[:2][-1].span, forgotten), encoding.name)
    for name, bits in _stray_fields(inst, undefined).items():
        if any(each.value_span for each in tracer.history(encoding.record, name)):
            continue
        message = f"'{name}' fills {bits_named(bits)} of '{encoding.label}', but is not set and is no operand"
        note = Note(f"'{name}' is declared here", encoding.record.fields[name].span)
        near = suggest(name, encoding.instruction.operand_list.names)
        yield Finding(warn_of(encoding.record, "undefined-bits", message, note, help=near), note.span, encoding.name)


def _sign_of_a_slip(encoding: Encoding, is_usually_whole: bool) -> str | None:
    """Most gaps are bits that the hardware reserves. One is a slip if something is there that would fill it."""
    if not encoding.mask:
        return "it has no fixed bit at all"
    if is_usually_whole:
        return "most other instructions with the same parents define every bit"
    gap = encoding.undefined
    for name in encoding.instruction.operand_list.by_name:
        if isinstance(declared := encoding.record.get(name), Bits) and not declared.known_mask:
            fields = [field for field in encoding.fields if field.operand == name]
            lacking = (1 << declared.width) - 1 - sum({(1 << field.width) - 1 << field.start for field in fields})
            # Had one of its ranges been longer, it would have taken just the bits that it lacks to just the gap.
            fits = any(lacking << field.offset == gap << field.start for field in fields)
            if fits or (name in encoding.unencoded and gap == lacking * (gap & -gap)):
                return f"Inst lacks {bits_named(lacking)} of '{name}', which would fill that"
    return None


def _stray_fields(inst: Bits, undefined: int) -> dict[str, int]:
    strays: dict[str, int] = {}
    for hole in inst.holes:
        if (name := _field_of(hole)) and (bits := undefined & (1 << hole.width) - 1 << hole.offset):
            strays[name] = strays.get(name, 0) | bits
    return strays


def _field_of(hole: Hole) -> str | None:
    return hole.source if hole.source is None or isinstance(hole.source, str) else hole.source.field


def _operand_lists(encoding: Encoding) -> list[str]:
    """Where `a0` is encoded and `a1`, `a2` and `a3` are not, `a` is a list that code writes after the word."""
    missing = Counter(map(_stem, encoding.unencoded))
    return [_stem(field.operand) for field in encoding.fields if missing[_stem(field.operand)] >= _LIST_LENGTH]


def _stem(name: str) -> str:
    return name.rstrip("0123456789")


def _unencoded_operands(
    target: Target, encodings: Sequence[Encoding], lists: set[str], tracer: Tracer
) -> Iterator[Finding]:
    """Those that no encoding of one instruction has. Some hardware modes may well lack an operand."""
    first, instruction = encodings[0], encodings[0].instruction
    if any(map(_is_finished_by_code, encodings)):
        return
    for name in first.unencoded:
        is_missing = _stem(name) not in lists and all(name in other.unencoded for other in encodings[1:])
        if is_missing and _needs_bits(target, instruction, name):
            message = f"the operand ${name} of '{first.label}' has no bits in its encoding"
            help = f"declare `bits<N> {name};` and put it into Inst, or tie ${name} to another operand in Constraints"
            diagnostic = warn_of(instruction.record, "unencoded-operand", message, help=help)
            yield Finding(diagnostic, (tracer.history(first.record, "Inst")[-1].span, name), first.name)


def _is_finished_by_code(encoding: Encoding) -> bool:
    """Whether code rearranges its operands, or writes bytes past the end of `Inst`."""
    inst, converter = encoding.record["Inst"], encoding.instruction.record.get("AsmMatchConverter")
    is_longer = isinstance(inst, Bits) and encoding.size > (inst.width + 7) // 8
    return bool(encoding.decoder) or is_longer or converter not in ("", UNSET)


def _needs_bits(target: Target, instruction: Instruction, name: str) -> bool:
    """Not one that can only be one register, nor one that has a default, or that the assembly text leaves out."""
    operand = instruction.operand_list.by_name[name]
    register_class = target.register_classes.get(operand.type.register_class or "")
    if register_class and len(register_class.members) < 2:
        return False
    whole = next(each for each in instruction.operands if each is operand or operand in each.parts)
    if any(each.type.defaults or each.type.optional for each in (operand, whole)):
        return False
    spellings = "|".join(map(re.escape, {name.partition(".")[0], whole.name}))
    return "$" not in instruction.asm or bool(re.search(rf"\$\{{?(?:{spellings})\b", instruction.asm))


def _collision(collision: Collision) -> Finding:
    first, second = collision.first, collision.second
    message = (
        f"'{second.label}' cannot be told from '{first.label}': both match {collision.word:#0{2 + first.size * 2}x}"
    )
    note = Note(f"the decoder takes '{first.label}'", first.instruction.record.span)
    help = "change an opcode, give them predicates that exclude each other, or mark one isAsmParserOnly"
    diagnostic = warn_of(second.instruction.record, "encoding-collision", message, note, help=help)
    return Finding(diagnostic, (diagnostic.span, note.span), second.name)
