"""Between an operand's value and the bits of its field: for registers, for immediates, and through hooks."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from ..asm.expressions import AsmError
from ..rows.encodings import CodecError, EncodeError, MissingHookError
from ..rows.instructions import Instruction, Operand, OperandType
from .register_fields import RegisterField

Hook = Callable[..., Any]
Encoder = Callable[[Any], int]
Decoder = Callable[[int], Any]

Fixed = tuple[int, int]
"""The mask and the value of the bits of an operand that its format fixes."""

_TEMPLATE = re.compile(r"([^<]+)<(.*)>", re.DOTALL)


class Site(NamedTuple):
    """Where a hook is called. `mask` has the bits of the operand that are encoded, and is 0 for a printer.

    `arguments` are those of a hook named like `decodeSigned<12>`, and `modifier` is the `x` of `${name:x}`.
    """

    instruction: Instruction
    operand: Operand
    type: OperandType
    mask: int = 0
    arguments: tuple[int | str, ...] = ()
    modifier: str | None = None


def find_hook(hooks: Mapping[str, Hook], name: str, user: str, advice: str = "") -> tuple[Hook, tuple[int | str, ...]]:
    """A hook and the arguments in its name. A missing one raises only when called, as most are never needed."""
    template = _TEMPLATE.fullmatch(name)
    words = [word.strip() for word in template[2].split(",")] if template else []
    arguments = tuple(int(word) if re.fullmatch("-?[0-9]+", word) else word for word in words if word)
    hook = hooks.get(name) or (hooks.get(template[1].strip()) if template else None)

    def missing(*_: object) -> None:
        raise MissingHookError(f"{user} needs the hook '{name}', which the codec was not given{advice}", name)

    return hook or missing, arguments


def operand_hook(hooks: Mapping[str, Hook], name: str, site: Site) -> tuple[Hook, Site]:
    advice = ""
    if site.type.pointer and name == site.type.decoder:
        advice = (
            f": the definitions do not name the class of '{site.type.name}', so pass "
            f"hooks={{'{name}': lambda bits, site: ...}} to give the def name of the register with that number"
        )
    hook, arguments = find_hook(hooks, name, _describe(site), advice)
    return hook, site._replace(arguments=arguments)


class OperandCoding:
    """Makes the function that encodes an operand, and the one that decodes it or gives None."""

    def __init__(self, package: ModuleType, hooks: Mapping[str, Hook], modes: Sequence[str]) -> None:
        self._package = package
        self._hooks = hooks
        self._modes = modes
        self.declared: Callable[[Site, str | None], Any] = lambda site, hook: None
        """Gives the kind that an operand's declaration makes, if it has one and the named hook was not given."""
        self._register_fields: dict[tuple[str, int, Fixed], RegisterField] = {}

    def site(self, instruction: Instruction, operand: Operand, mask: int = 0) -> Site:
        return Site(instruction, operand, self._package.instructions.OPERAND_TYPES[operand.type], mask)

    def encoder(self, site: Site, hook_name: str | None, fixed: Fixed = (0, 0)) -> Encoder:
        """`site.mask` has the fixed bits too, and so has the function's result."""
        if not hook_name and (kind := self.declared(site, site.type.encoder)):
            return _keeping(fixed, _hook_encoder(lambda value, _: kind.encode(value), site), site)
        if hook_name := hook_name or site.type.encoder:
            return _keeping(fixed, _hook_encoder(*operand_hook(self._hooks, hook_name, site)), site)
        if site.operand.parts:
            return self._without_hook(site, self.encoder, "EncoderMethod", fixed)
        if site.type.register_class:
            return self._register_encoder(site, site.type.register_class, fixed)
        return _keeping(fixed, self._pointer_encoder(site) if site.type.pointer else _immediate_encoder(site), site)

    def decoder(self, site: Site, hook_name: str | None, fixed: Fixed = (0, 0)) -> Decoder:
        if not hook_name and (kind := self.declared(site, site.type.decoder)):
            return lambda bits: kind.decode(bits)
        if hook_name := hook_name or site.type.decoder:
            hook, site = operand_hook(self._hooks, hook_name, site)
            return lambda bits: hook(bits, site)
        if site.operand.parts:
            return self._without_hook(site, self.decoder, "DecoderMethod", fixed)
        if site.type.register_class:
            return self.register_field(site.type.register_class, site.mask, fixed).register
        sign = 1 << site.mask.bit_length() - 1
        return (lambda bits: (bits ^ sign) - sign) if site.type.signed else int

    def members(self, register_class: str) -> tuple[str, ...]:
        registers = self._package.registers
        if choices := registers.MODE_CLASSES.get(register_class):
            register_class = next((choices[mode] for mode in self._modes if mode in choices), "")
        row = registers.REGISTER_CLASSES.get(register_class)
        return row.members if row else ()

    def _without_hook(self, site: Site, make: Callable[[Site, None, Fixed], Hook], field: str, fixed: Fixed) -> Hook:
        """An operand with parts that has one field, and no hook to say how they share it."""
        if len(site.operand.parts) == 1:
            return make(self.site(site.instruction, site.operand.parts[0], site.mask), None, fixed)

        def refuse(_: object) -> None:
            raise CodecError(
                f"{_describe(site)} has several parts in one field, so '{site.type.name}' needs the field {field}"
            )

        return refuse

    def _register_encoder(self, site: Site, register_class: str, fixed: Fixed) -> Encoder:
        field = self.register_field(register_class, site.mask, fixed)

        def encode(name: Any) -> int:
            if isinstance(name, str) and name in field.bits:
                return field.bits[name]
            problem = field.problems.get(name) if isinstance(name, str) else None
            raise _refusal(site, problem or f"takes a register of {register_class}, not {name!r}")

        return encode

    def _pointer_encoder(self, site: Site) -> Encoder:
        """Its class is not known, so it takes any register that has a number, or the number."""
        registers, encode_number = self._package.registers.REGISTERS, _immediate_encoder(site)

        def encode(value: Any) -> int:
            if not isinstance(value, str):
                return encode_number(value)
            if value not in registers or not registers[value].has_encoding:
                raise _refusal(site, f"takes a register that has a HWEncoding, not {value!r}")
            return encode_number(registers[value].encoding)

        return encode

    def register_field(self, register_class: str, mask: int, fixed: Fixed = (0, 0)) -> RegisterField:
        key = (register_class, mask, fixed)
        if key not in self._register_fields:
            members = [self._package.registers.REGISTERS[name] for name in self.members(register_class)]
            self._register_fields[key] = RegisterField(members, mask, *fixed)
        return self._register_fields[key]


def _keeping(fixed: Fixed, encode: Encoder, site: Site) -> Encoder:
    mask, wanted = fixed

    def checked(value: Any) -> int:
        bits = encode(value)
        if bits & mask != wanted:
            raise _refusal(site, f"cannot be {value!r}: the format fixes its bits {mask:#x} at {wanted:#x}")
        return bits

    return checked if mask else encode


def _immediate_encoder(site: Site) -> Encoder:
    mask, span = site.mask, 1 << site.mask.bit_length()
    low = -span // 2 if site.type.signed else 0

    def encode(value: Any) -> int:
        if not isinstance(value, int):
            raise _refusal(site, f"takes an integer, not {value!r}")
        if not low <= value < low + span or value % span & ~mask:
            raise _refusal(site, f"takes {_values(mask, low)}, not {value}")
        return value & mask

    return encode


def _values(mask: int, low: int) -> str:
    step = mask & -mask
    if (mask + step) & mask:
        return f"only the bits in {mask:#x}"
    return f"{f'a multiple of {step} from ' if step > 1 else ''}{low} to {low + mask}"


def _hook_encoder(hook: Hook, site: Site) -> Encoder:
    span = 1 << site.mask.bit_length()

    def encode(value: Any) -> int:
        try:
            bits: int = hook(value, site)
        except ValueError as failure:
            if isinstance(failure, CodecError) and not isinstance(failure, AsmError):
                raise
            raise _refusal(site, f"cannot be {value!r}: {failure}") from failure
        if not -span // 2 <= bits < span or bits % span & ~site.mask:
            raise _refusal(site, f"has no room for {value!r}, which is {bits:#x} in a field of {site.mask:#x}")
        return bits & site.mask

    return encode


def _describe(site: Site) -> str:
    return f"'{site.operand.name}' of {site.instruction.name}"


def _refusal(site: Site, problem: str) -> EncodeError:
    return EncodeError(f"{_describe(site)} {problem}", site.operand.name)
