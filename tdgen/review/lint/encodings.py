"""Rules about encodings: bits that nothing defines, operands that have no bits, and words that mean two things."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from tdgen.base.diagnostics import Note
from tdgen.base.wording import suggest
from tdgen.model.collisions import Collision, find_collisions
from tdgen.model.encodings import Encoding
from tdgen.model.operands import Operand
from tdgen.model.target import Target
from tdgen.records import UNSET, Bits, Record
from tdgen.review.grouping import grouped
from tdgen.review.lint.rules import Finding, warn_of
from tdgen.review.tracing import Tracer, written_bits
from tdgen.review.wording import bits_named, mask_of
from tdgen.runtime import Field

RULES = frozenset({"undefined-bits", "unencoded-operand", "encoding-collision"})
_LIST_LENGTH = 3
_MOST_TWINS = 32


def check(target: Target, encodings: Sequence[Encoding], tracer: Tracer) -> Iterator[Finding]:
    # A hook that sees the whole word may fill in or read anything.
    plain = [each for each in encodings if each.decodable and not each.post_encoder]
    for encoding in plain:
        yield from _undefined_bits(target, encoding, tracer)
    lists = {stem for encoding in plain for stem in _operand_lists(encoding)}
    for versions in grouped(plain, lambda encoding: encoding.name).values():
        yield from _unencoded_operands(target, versions, lists, tracer)
    yield from map(_collision, _collisions(target, encodings))


def _undefined_bits(target: Target, encoding: Encoding, tracer: Tracer) -> Iterator[Finding]:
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
        message = f"nothing defines {bits_named(forgotten)} of the encoding of '{encoding.name}'"
        help = "they are written as 0 and ignored when decoding; set them, or say so with `let Inst{...} = ?;`"
        note = Note("'Inst' is last set here", history[-1].span)
        diagnostic = warn_of(encoding.record, "undefined-bits", message, note, help=help)
        # The first let after the declaration stands for the format.
        yield Finding(diagnostic, (history[:2][-1].span, forgotten), encoding.name)
    for name, bits in _stray_fields(inst, undefined).items():
        if any(each.value_span for each in tracer.history(encoding.record, name)):
            continue
        message = f"'{name}' fills {bits_named(bits)} of '{encoding.name}', but is not set and is no operand"
        note = Note(f"'{name}' is declared here", encoding.record.fields[name].span)
        near = suggest(name, encoding.instruction.operand_list.names)
        yield Finding(warn_of(encoding.record, "undefined-bits", message, note, help=near), note.span, encoding.name)


def _stray_fields(inst: Bits, undefined: int) -> dict[str, int]:
    strays: dict[str, int] = {}
    for offset, width, source, _ in inst.holes:
        name = source if source is None or isinstance(source, str) else source.field
        if name and (bits := undefined & (1 << width) - 1 << offset):
            strays[name] = strays.get(name, 0) | bits
    return strays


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
        if is_missing and _needs_bits(target, instruction.operand_list.by_name[name], instruction.asm):
            message = f"the operand ${name} of '{first.name}' has no bits in its encoding"
            help = f"declare `bits<N> {name};` and put it into Inst, or tie ${name} to another operand in Constraints"
            diagnostic = warn_of(instruction.record, "unencoded-operand", message, help=help)
            yield Finding(diagnostic, (tracer.history(first.record, "Inst")[-1].span, name), first.name)


def _is_finished_by_code(encoding: Encoding) -> bool:
    """Whether code rearranges its operands, or writes bytes past the end of `Inst`."""
    inst, converter = encoding.record["Inst"], encoding.instruction.record.get("AsmMatchConverter")
    is_longer = isinstance(inst, Bits) and encoding.size > (inst.width + 7) // 8
    return bool(encoding.decoder) or is_longer or converter not in ("", UNSET)


def _needs_bits(target: Target, operand: Operand, asm: str) -> bool:
    """Not one that can only be one register, nor one that has a default, or that the assembly text leaves out."""
    register_class = target.register_classes.get(operand.type.register_class or "")
    if register_class and len(register_class.members) < 2:
        return False
    parser = operand.type.record.get("ParserMatchClass")
    if operand.type.defaults or (isinstance(parser, Record) and parser.get("IsOptional") == 1):
        return False
    whole = operand.name.partition(".")[0]
    return "$" not in asm or bool(re.search(rf"\$\{{?{re.escape(whole)}\b", asm))


def _collisions(target: Target, encodings: Sequence[Encoding]) -> Iterable[Collision]:
    """One for each instruction that the decoder passes over."""
    plain = (each for each in encodings if each.decodable and not each.decoder)
    twins = grouped(plain, lambda each: (each.namespace, each.mode, each.size, each.mask, each.value)).values()
    found: dict[str, Collision] = {}
    # Pairs grow with the square of the instructions that share a word, and a few tell the story.
    for collision in find_collisions(target, [each for group in twins for each in group[:_MOST_TWINS]]):
        if _allows(target, collision.first, collision.second) and _allows(target, collision.second, collision.first):
            found.setdefault(collision.second.name, collision)
    return found.values()


def _allows(target: Target, encoding: Encoding, other: Encoding) -> bool:
    """Whether each register operand has a register that agrees with the fixed bits of `other`."""
    for name, fields in grouped(encoding.fields, lambda field: field.operand).items():
        operand_type = encoding.instruction.operand_list.by_name[name].type
        register_class = target.register_classes.get(operand_type.register_class or "")
        if register_class and not operand_type.encoder:
            numbers = [target.registers[member].encoding for member in register_class.members]
            if not any(all(_agrees(field, number, other) for field in fields) for number in numbers):
                return False
    return True


def _agrees(field: Field, number: int, other: Encoding) -> bool:
    mask = (1 << field.width) - 1 << field.offset & other.mask
    return (number >> field.start << field.offset) & mask == other.value & mask


def _collision(collision: Collision) -> Finding:
    first, second = collision.first, collision.second
    message = f"'{second.name}' cannot be told from '{first.name}': both match {collision.word:#0{2 + first.size * 2}x}"
    note = Note(f"the decoder takes '{first.name}'", first.instruction.record.span)
    help = "change an opcode, give them predicates that exclude each other, or mark one isAsmParserOnly"
    diagnostic = warn_of(second.instruction.record, "encoding-collision", message, note, help=help)
    return Finding(diagnostic, (diagnostic.span, note.span), second.name)
