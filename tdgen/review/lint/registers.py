"""Rules about registers: numbers that two of them share, parts that do not fit, and ties that none can satisfy."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tdgen.base.diagnostics import Note
from tdgen.model.encodings import Encoding
from tdgen.model.operands import Operand
from tdgen.model.registers import Register, RegisterClass
from tdgen.model.target import Target
from tdgen.review.grouping import grouped
from tdgen.review.lint.rules import Finding, warn_of
from tdgen.review.wording import bits_named

RULES = frozenset({"shared-dwarf-number", "oversized-sub-register", "disjoint-tie"})
_CROWDED = 1.125
"""Registers in a class, for each number that a field can hold."""


def check(target: Target) -> Iterator[Finding]:
    for register_class in target.register_classes.values():
        yield from _shared_dwarf_numbers(target, register_class)
    yield from _oversized_parts(target)
    yield from _disjoint_ties(target)


def parts_of(target: Target, register: Register) -> dict[str, str]:
    """The index of each register inside it, to any depth, within the register that directly holds it."""
    parts: dict[str, str] = {}
    pending = [register]
    for whole in pending:
        for index, name in whole.sub_registers:
            if name not in parts:
                parts[name] = index
                pending.append(target.registers[name])
    return parts


def _separate(target: Target, registers: Sequence[Register]) -> list[Register]:
    """The first, and those that share no storage with it. Two views of one register rightly share its numbers."""

    def storage(register: Register) -> set[str]:
        return {register.name, *register.aliases, *parts_of(target, register)}

    first, *others = sorted(registers, key=lambda register: register.record.order)
    taken = storage(first) if others else set()
    return [first, *(other for other in others if taken.isdisjoint(storage(other)))]


def _shared_dwarf_numbers(target: Target, register_class: RegisterClass) -> Iterator[Finding]:
    # Each place in the list is a numbering of its own, and a negative number says that there is none.
    users: dict[tuple[int, int], list[Register]] = {}
    for name in register_class.members:
        for flavour, number in enumerate(target.registers[name].dwarf_numbers):
            if number >= 0:
                users.setdefault((flavour, number), []).append(target.registers[name])
    for (_, number), registers in users.items():
        first, *others = _separate(target, registers)
        for other in others:
            message = f"'{other.name}' has the DWARF number of '{first.name}', {number}"
            note = Note(
                f"both are in '{register_class.record.label}', and a debugger cannot tell them apart", first.record.span
            )
            diagnostic = warn_of(other.record, "shared-dwarf-number", message, note)
            yield Finding(diagnostic, (other.record.span, first.record.span), other.name)


def shared_encodings(target: Target, encodings: Sequence[Encoding]) -> Iterator[Finding]:
    """Only the bits of a register's number that an instruction holds count, so a field that is too narrow shows too."""
    users: dict[tuple[str, int], tuple[Encoding, str]] = {}
    for encoding in encodings:
        if encoding.decodable and not encoding.post_encoder and not encoding.decoder:
            for name, fields in grouped(encoding.fields, lambda field: field.operand).items():
                type = encoding.instruction.operand_list.by_name[name].type
                class_name = type.register_class or ""
                if class_name in target.register_classes and not (type.encoder or fields[0].encoder):
                    mask = sum({(1 << field.width) - 1 << field.start for field in fields})
                    users.setdefault((class_name, mask), (encoding, name))
    told: set[str] = set()
    for (class_name, mask), (encoding, operand) in users.items():
        # A tuple has the number of its first part, and an artificial register is never an operand.
        members = [target.registers[name] for name in target.register_classes[class_name].members]
        members = [each for each in members if not _is_tuple(target, each) and each.record.get("isArtificial") != 1]
        for first, other in _twins(target, members, -1):
            if other.name not in told:
                told.add(other.name)
                message = f"'{other.name}' has the HWEncoding of '{first.name}', {first.encoding}"
                help = None if other.has_encoding else "nothing sets its HWEncoding"
                where = f"both are in '{class_name}', so ${operand} of '{encoding.label}' mixes them up"
                diagnostic = warn_of(
                    other.record, "shared-encoding", message, Note(where, first.record.span), help=help
                )
                yield Finding(diagnostic, first.record.span, other.name)
        # A class often has a few members that only some of its fields can name, so it must be far too large.
        is_low_end = not mask & mask + 1
        if is_low_end and len({each.encoding for each in members}) >= _CROWDED * (mask + 1):
            for first, other in _twins(target, members, mask):
                message = f"${operand} of '{encoding.label}' cannot tell '{other.name}' from '{first.name}'"
                note = Note(f"it holds {bits_named(mask)} of their numbers, {other.encoding} and {first.encoding}")
                help = f"widen the field, or use a class with fewer registers than '{class_name}'"
                diagnostic = warn_of(encoding.record, "shared-encoding", message, note, help=help)
                yield Finding(diagnostic, (class_name, mask), other.name)


def _twins(target: Target, registers: Sequence[Register], mask: int) -> Iterator[tuple[Register, Register]]:
    for group in grouped(registers, lambda register: register.encoding & mask).values():
        first, *others = _separate(target, group)
        yield from ((first, other) for other in others)


def _is_tuple(target: Target, register: Register) -> bool:
    return target.names.of(register.record) != register.name


def _oversized_parts(target: Target) -> Iterator[Finding]:
    """A register has no size of its own, so it takes the largest that a class gives it in any mode."""
    sizes: dict[str, int] = {}
    for register_class in target.register_classes.values():
        size = max(register_class.sizes.values(), default=0)
        sizes.update({name: size for name in register_class.members if size > sizes.get(name, 0)})
    for name, size in sizes.items():
        for index_name, _ in target.registers[name].sub_registers:
            index = target.subreg_indices[index_name]
            # A tuple may skip registers, and its indices then count the gaps in their offsets.
            offset = 0 if _is_tuple(target, target.registers[name]) else index.offset or 0
            if index.size and offset + index.size > size:
                where = f"{index.size} bits" + (f" at offset {offset}" if offset else "")
                message = f"'{index.name}' is {where}, which does not fit in the {size} bits of '{name}'"
                note = Note(f"'{name}' has that part", target.registers[name].record.span)
                yield Finding(warn_of(index.record, "oversized-sub-register", message, note), index.name, name)


def _disjoint_ties(target: Target) -> Iterator[Finding]:
    def members(operand: Operand) -> tuple[str, ...]:
        register_class = target.register_classes.get(operand.type.register_class or "")
        return register_class.members if register_class else ()

    for operands, instructions in grouped(target.instructions.values(), lambda each: each.operand_list).items():
        for source in dict.fromkeys(operands.by_name.values()):
            result = operands.by_name[source.tied_to] if source.tied_to else None
            if not result or not members(source) or not members(result):
                continue
            if set(members(source)).isdisjoint(members(result)):
                classes = source.type.register_class, result.type.register_class
                for each in instructions:
                    message = (
                        f"'{each.record.label}' ties ${source.name} to ${result.name}, "
                        f"but no register is in both '{classes[0]}' and '{classes[1]}'"
                    )
                    yield Finding(warn_of(each.record, "disjoint-tie", message), each.record.span, each.name)
