"""Encoding, decoding and printing the instructions of a generated package."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple

from ..rows.encodings import CodecError, DecodeError, EncodeError, Encoding
from ..rows.features import HwMode, Predicate, enabled_features
from ..rows.instructions import Instruction
from ..wording import hint
from .dispatch import ByteOrder, Dispatcher
from .operand_coding import Hook, OperandCoding, Site
from .printing import Printer
from .word_coding import WordCoding


class Decoded(NamedTuple):
    """An instruction's name, its operands' values by name, and its size in bytes."""

    name: str
    operands: dict[str, Any]
    size: int


class Codec:
    """The instructions of one package under one set of features. A register is its def's name.

    `features` are added to those of `processor`, as `enabled_features` does it. `hooks` has the functions that the
    definitions name. `namespaces` limits decoding to some decoder namespaces, `mode` names a hardware mode that the
    features cannot settle, and `variant` chooses among `{a|b}` in assembly strings.
    """

    def __init__(
        self,
        package: ModuleType,
        features: Iterable[str] = (),
        *,
        processor: str | None = None,
        byte_order: ByteOrder = "little",
        hooks: Mapping[str, Hook] | None = None,
        namespaces: Collection[str] | None = None,
        mode: str | None = None,
        variant: int = 0,
    ) -> None:
        if byte_order not in ("little", "big"):
            raise ValueError(f'the byte order is "little" or "big", not {byte_order!r}')
        self.features = enabled_features(package, processor, features)
        self._package = package
        self._instructions: Mapping[str, Instruction] = package.instructions.INSTRUCTIONS
        self._byte_order: ByteOrder = byte_order
        self._hooks = {} if hooks is None else hooks
        self._namespaces = [namespaces] if isinstance(namespaces, str) else namespaces
        self._variant = variant
        self._modes = _active_modes(package, self.features, self._hooks, mode)
        self._failing: dict[str, Predicate] = {
            name: row for name, row in package.features.PREDICATES.items() if row.holds(self.features) is False
        }
        self._coding = OperandCoding(package, self._hooks, self._modes)
        self._coding.declared = self._declared
        self._by_name: dict[str, WordCoding] = {}
        self._by_identity: dict[int, WordCoding] = {}
        self._printers: dict[str, Printer] = {}

    def available(self, name: str) -> bool:
        """Whether the features satisfy the instruction's predicates. One that declares no condition is passed over."""
        return self._failing.keys().isdisjoint(self._instruction(name).predicates)

    def encoding(self, name: str) -> Encoding | None:
        """The instruction's encoding in this hardware mode, if it has one."""
        return self._encodings.get(name)

    def encode(self, name: str, operands: Mapping[str, Any] | None = None) -> bytes:
        """Raises an `EncodeError` for a value that its field cannot hold."""
        coding = self._by_name.get(name) or self._prepare(name)
        if stray := coding.encoding.stray:
            raise EncodeError(f"the Inst of {name} has bits of '{stray[0]}', which is not set and is no operand")
        return coding.encode(operands or {}).to_bytes(coding.encoding.size, self._byte_order)

    def decode(self, data: bytes | bytearray | memoryview, offset: int = 0) -> Decoded:
        """The instruction at `offset`: the first of `candidates` whose operands are valid."""
        window = _window(data, offset, self._dispatcher.longest)
        for encoding in self._dispatcher.matches(window):
            coding = self._by_identity.get(id(encoding)) or self._word_coding(encoding)
            operands = _operands(coding, int.from_bytes(window[: encoding.size], self._byte_order), offset)
            if operands is not None:
                return Decoded(encoding.name, operands, encoding.size)
        if size := self._dispatcher.size_if_truncated(window):
            raise _truncated(offset, size, window)
        raise DecodeError(f"the bytes at offset {offset} are no instruction: {window[:8].hex(' ')}", offset)

    def decode_as(self, name: str, data: bytes | bytearray | memoryview, offset: int = 0) -> Decoded:
        """Reads the bytes as a given instruction, even one that `decode` never chooses."""
        coding = self._by_name.get(name) or self._prepare(name)
        encoding = coding.encoding
        window = _window(data, offset, encoding.size)
        if len(window) < encoding.size:
            raise _truncated(offset, encoding.size, window)
        word = int.from_bytes(window, self._byte_order)
        operands = None if (word ^ encoding.value) & encoding.mask else _operands(coding, word, offset)
        if operands is None:
            raise DecodeError(f"the bytes at offset {offset} are not {name}: {window.hex(' ')}", offset)
        return Decoded(name, operands, encoding.size)

    def candidates(self, data: bytes | bytearray | memoryview, offset: int = 0) -> list[Encoding]:
        """The encodings whose fixed bits match: those with most of them first, and then by name."""
        return self._dispatcher.matches(_window(data, offset, self._dispatcher.longest))

    def format(self, name: str, operands: Mapping[str, Any] | None = None) -> str:
        """The instruction's assembly string, with its operands printed."""
        if name not in self._printers:
            instruction = self._instruction(name)
            self._printers[name] = Printer(self._package, instruction, self._coding, self._hooks, self._variant)
        return self._printers[name].format(operands or {})

    @cached_property
    def _encodings(self) -> dict[str, Encoding]:
        encodings: dict[str, Encoding] = dict(self._package.encodings.ENCODINGS)
        for mode in reversed(self._modes):
            encodings |= {row.name: row for row in self._package.encodings.ALTERNATIVES if row.mode == mode}
        return encodings

    @cached_property
    def _in_all_modes(self) -> dict[str, list[Encoding]]:
        found: dict[str, list[Encoding]] = {}
        for row in (*self._package.encodings.ENCODINGS.values(), *self._package.encodings.ALTERNATIVES):
            found.setdefault(row.name, []).append(row)
        return found

    @cached_property
    def _dispatcher(self) -> Dispatcher:
        additional = [row for row in self._package.encodings.ALTERNATIVES if row.decode_only]
        usable = (
            encoding
            for encoding in (*self._encodings.values(), *additional)
            if encoding.decodable
            and (self._namespaces is None or encoding.namespace in self._namespaces)
            and self._failing.keys().isdisjoint(encoding.predicates)
            and self.available(encoding.name)
        )
        return Dispatcher(usable, self._byte_order)

    @cached_property
    def _declarations(self) -> Any:
        """None if the package declares no operand, which spares loading the assembler."""
        if "assembly" not in getattr(self._package, "__all__", ()) or not getattr(
            self._package.assembly, "OPERANDS", None
        ):
            return None
        from ..asm.declarations import Declarations, assembly_of

        rows = assembly_of(self._package)
        return rows and Declarations(self._package, self, rows.DIALECT, self._hooks)

    def _declared(self, site: Site, hook: str | None) -> Any:
        return self._declarations and self._declarations.for_codec(site, hook)

    def _instruction(self, name: str) -> Instruction:
        if name not in self._instructions:
            raise CodecError(f"there is no instruction '{name}'{hint(name, self._instructions)}")
        return self._instructions[name]

    def _prepare(self, name: str) -> WordCoding:
        instruction, encoding = self._instruction(name), self._encodings.get(name)
        if encoding is None or not (encoding.mask or encoding.fields):
            raise EncodeError(f"{name} has no encoding")
        if encoding.cut:
            raise EncodeError(f"the Inst of {name} has bits past its Size of {encoding.size}")
        unmet = [self._failing[each] for each in instruction.predicates + encoding.predicates if each in self._failing]
        if unmet:
            raise EncodeError(f"{name} needs {' and '.join(each.description or each.name for each in unmet)}")
        coding = self._by_name[name] = self._word_coding(encoding)
        return coding

    def _word_coding(self, encoding: Encoding) -> WordCoding:
        # By identity, since hashing a row with all its fields would cost more than decoding it.
        if id(encoding) not in self._by_identity:
            instruction = self._instructions[encoding.name]
            fields = (field for each in self._in_all_modes[encoding.name] for field in each.fields)
            absent = {field.operand for field in fields} - encoding.operand_masks().keys()
            self._by_identity[id(encoding)] = WordCoding(encoding, instruction, self._coding, self._hooks, absent)
        return self._by_identity[id(encoding)]


def _active_modes(
    package: ModuleType, features: Collection[str], hooks: Mapping[str, Hook], chosen: str | None
) -> list[str]:
    """The hardware modes that hold, and last the default one. Hooks settle them as they do for a `Selector`."""
    modes, predicates = package.features.HW_MODES, package.features.PREDICATES

    def holds(row: HwMode | Predicate) -> bool:
        if row.name in hooks:
            return bool(hooks[row.name]())
        if isinstance(row, HwMode) and not hooks.keys().isdisjoint(row.predicates):
            return all(holds(predicates[name]) for name in row.predicates)
        return bool(row.holds(features))

    if chosen is not None and chosen not in (*modes, "DefaultMode"):
        raise ValueError(f"unknown hardware mode '{chosen}'{hint(chosen, modes)}")
    return [*([chosen] if chosen else (name for name, mode in modes.items() if holds(mode))), "DefaultMode"]


def _operands(coding: WordCoding, word: int, offset: int) -> dict[str, Any] | None:
    try:
        return coding.decode(word)
    except DecodeError as failure:
        raise DecodeError(f"{coding.encoding.name} at offset {offset}: {failure}", offset, failure.truncated) from None


def _window(data: bytes | bytearray | memoryview, offset: int, size: int) -> bytes:
    if offset < 0:
        raise DecodeError(f"the offset {offset} is negative", offset)
    return bytes(data[offset : offset + size])


def _truncated(offset: int, size: int, window: bytes) -> DecodeError:
    message = f"the instruction at offset {offset} is cut short: it needs {size} bytes, and has {len(window)}"
    return DecodeError(message, offset, truncated=True)
