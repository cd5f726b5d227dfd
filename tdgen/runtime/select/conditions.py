"""The single questions that a rule asks about a node and its operands.

Asking is split in two so that the index can share the work. `observe` looks at the DAG, and is called once for all
conditions with the same `key`. `accepts` judges what was seen, and is called only while the index grows.
"""

from __future__ import annotations

import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import Any, TypeAlias

from ..rows.selection import Check, ComplexPattern
from .block import Block
from .dag import Memory, Value, constant_in, integer_width, signed

Slots: TypeAlias = dict[Hashable, Any]
"""The values reached so far, by path: "" is the root, and "1.0" the first operand of its second operand."""

Hook: TypeAlias = Callable[..., Any]
Shape: TypeAlias = tuple[str, tuple[str, ...], int]
"""A value's operator, types and number of operands."""

Known: TypeAlias = dict[Hashable, set[int | str]]
"""For each key, the operators or constants that any of some competing rules ask for. All others look alike to those
rules, and so share a branch of the index."""

_ADDRESS_TYPES = ["i8", "i16", "i32", "i64", "i128"]
_LANES = re.compile(r"^(?:nx)?v[0-9]+")


class Condition(ABC):
    known: Collection[int | str] = ()
    """See `Known`. Conditions with the same `key` and `known` observe alike."""
    wanted: Hashable = None
    """Conditions with the same `key` and `wanted` accept alike."""

    def __init__(self, path: str, *key: Hashable) -> None:
        self.path = path
        self.key = (type(self), path, *key)

    @abstractmethod
    def observe(self, slots: Slots, block: Block) -> Hashable: ...

    def accepts(self, seen: Any) -> bool:
        return bool(seen)

    @abstractmethod
    def complaint(self, seen: Any, value: Value) -> str:
        """Why `value` failed, as the rest of a sentence that starts with its place."""


class HasShape(Condition):
    """The value has these types and, if `operators` names any, is one of them with this many operands."""

    def __init__(
        self,
        path: str,
        known: Known,
        types: tuple[str, ...],
        operators: tuple[str, ...] = (),
        operands: range | None = None,
    ) -> None:
        super().__init__(path)
        parent, _, index = path.rpartition(".")
        self._parent, self._index = sys.intern(parent), int(index) if path else None
        self.wanted = self._types, self._operators, self._operands = types, operators, operands
        known.setdefault(self.key, set()).update(operators)
        self.known = known[self.key]

    def observe(self, slots: Slots, block: Block) -> Shape | str:
        """Of an operand whose operator no rule asks for, only the type matters, and that is quicker to look up."""
        if self._index is None:
            value = slots[""]
        else:
            value = slots[self.path] = slots[self._parent].operands[self._index]
            if value.op not in self.known and value.types:
                type: str = value.types[0]
                return type
        return value.op, value.types, len(value.operands)

    def accepts(self, seen: Shape | str) -> bool:
        op, types, count = ("", (seen,), 0) if isinstance(seen, str) else seen
        if self._operators and op not in self._operators:
            return False
        if self._operands is None:
            types = types[:1]
        elif count not in self._operands:
            return False
        if types == self._types or "iPTR" not in self._types:
            return types == self._types
        return len(types) == len(self._types) and all(map(_is_type, types, self._types))

    def complaint(self, seen: Shape | str, value: Value) -> str:
        op, types, count = value.op, value.types, len(value.operands)
        if self._operators and op not in self._operators:
            return f"is {value.op}, not {self._operators[0]}"
        if self._operands is not None and count not in self._operands:
            return f"has {count} operand{'' if count == 1 else 's'}, not {self._operands.start}"
        return f"has type {', '.join(types) or 'void'}, not {', '.join(self._types) or 'void'}"


class HasValue(Condition):
    """A leaf carries this number or name."""

    def __init__(self, path: str, known: Known, wanted: int | str, type: str | None) -> None:
        super().__init__(path)
        self.wanted, self._label = (wanted, type), wanted
        types = _ADDRESS_TYPES if type == "iPTR" else [type or ""]
        known.setdefault(self.key, set()).update(map(self._as_type, types))
        self.known = known[self.key]

    def _as_type(self, type: str) -> int | str:
        return signed(self._label, type) if isinstance(self._label, int) else self._label

    def observe(self, slots: Slots, block: Block) -> Hashable:
        leaf = slots[self.path]
        value = constant_in(leaf)
        return (value, leaf.types) if isinstance(value, (int, str)) and value in self.known else None

    def accepts(self, seen: tuple[int | str, tuple[str, ...]] | None) -> bool:
        return seen is not None and seen[0] == self._as_type("".join(seen[1][:1]))

    def complaint(self, seen: Hashable, value: Value) -> str:
        return f"is {value.op if value.value is None else value.value}, not {self._label}"


class IsSplat(Condition):
    """A vector is built from constants whose bits are all zeros, or all ones."""

    def __init__(self, path: str, ones: bool) -> None:
        super().__init__(path, ones)
        self._ones = ones

    def observe(self, slots: Slots, block: Block) -> bool:
        vector = slots[self.path]
        while vector.op == "bitconvert":
            vector = vector.operands[0]
        return vector.op in ("build_vector", "splat_vector") and all(map(self._is_lane, vector.operands))

    def _is_lane(self, lane: Value) -> bool:
        if lane.op != "imm" or not integer_width(lane.types[0]):
            return lane.op == "fpimm" and not self._ones and str(lane.value) == "0.0"
        return bool(constant_in(lane) == -self._ones)

    def complaint(self, seen: bool, value: Value) -> str:
        return f"is not a vector of {'ones' if self._ones else 'zeros'}"


class IsSame(Condition):
    """A name that the rule uses twice stands for one value."""

    def __init__(self, path: str, first: str, name: str) -> None:
        super().__init__(path, first)
        self._first, self._name = first, name

    def observe(self, slots: Slots, block: Block) -> bool:
        return bool(slots[self.path] == slots[self._first])

    def complaint(self, seen: bool, value: Value) -> str:
        return f"is not the same value as the first ${self._name}"


class AccessesMemory(Condition):
    """The declared part of a load, store or atomic fragment."""

    def __init__(self, path: str, name: str, check: Check) -> None:
        super().__init__(path)
        self._name, self._check = name, check
        self.wanted = name

    def observe(self, slots: Slots, block: Block) -> Hashable:
        node = slots[self.path]
        return node.memory, node.operands[0].types if node.operands else ()

    def accepts(self, seen: tuple[Memory | None, tuple[str, ...]]) -> bool:
        return not any(self._faults(*seen))

    def complaint(self, seen: tuple[Memory | None, tuple[str, ...]], value: Value) -> str:
        return f"fails {self._name}: {next(self._faults(*seen))}"

    def _faults(self, memory: Memory | None, stored_types: tuple[str, ...]) -> Iterator[str]:
        check = self._check
        if memory is None:
            yield "it has no `memory`"
            return
        facts: list[tuple[str, object, Collection[object]]] = [
            ("type in memory", memory.type, [check.memory_type]),
            ("lane type in memory", _LANES.sub("", memory.type), [check.memory_element_type]),
            ("address space", memory.address_space, check.address_spaces),
            ("extension", memory.extension or "none", [check.extension]),
            ("ordering", memory.ordering, check.orderings),
        ]
        for fact, actual, allowed in facts:
            if allowed and None not in allowed and actual not in allowed:
                yield f"its {fact} is {actual}, not {' or '.join(map(str, allowed))}"
        if memory.alignment < (check.min_alignment or 0):
            yield f"its alignment is {memory.alignment}, less than {check.min_alignment}"
        if check.unindexed and memory.indexed:
            yield "it is indexed"
        if check.truncating == (stored_types[:1] == (memory.type,)):
            yield "it does not truncate" if check.truncating else "it truncates"


class HasUses(Condition):
    def __init__(self, path: str, name: str, count: int) -> None:
        super().__init__(path, count)
        self._name, self._count = name, count

    def observe(self, slots: Slots, block: Block) -> bool:
        return block.uses.get(slots[self.path], 0) == self._count

    def complaint(self, seen: bool, value: Value) -> str:
        return f"fails {self._name}: it must have {'one user' if self._count else 'no users'}"


class IsUnshared(Condition):
    """A node that the rule folds has no uses but the `count` in the rule."""

    def __init__(self, path: str, count: int) -> None:
        super().__init__(path, count)
        self._count = count

    def observe(self, slots: Slots, block: Block) -> bool:
        # A complex pattern can reach through a shared node and make its operand wanted, with no new edge.
        node = slots[self.path]
        return block.users(node) == self._count and node not in block.wanted

    def complaint(self, seen: bool, value: Value) -> str:
        return "has other users, so it cannot be folded"


class KeepsOrder(Condition):
    """The memory operations that the rule folds can move down to the root."""

    def __init__(self, paths: tuple[str, ...]) -> None:
        super().__init__(paths[0], paths)
        self._paths = paths

    def observe(self, slots: Slots, block: Block) -> bool:
        return block.may_sink([slots[path] for path in self._paths], slots[""])

    def complaint(self, seen: bool, value: Value) -> str:
        return "cannot be folded, as it would cross another memory operation"


class PassesHook(Condition):
    def __init__(self, path: str, name: str, hook: Hook, on_value: bool, operand_paths: tuple[str, ...]) -> None:
        super().__init__(path, name, operand_paths)
        self._name, self._hook, self._on_value, self._operand_paths = name, hook, on_value, operand_paths

    def observe(self, slots: Slots, block: Block) -> bool:
        value = slots[self.path]
        if self._on_value:
            return bool(self._hook(constant_in(value)))
        if self._operand_paths:
            return bool(self._hook(value.node, *[slots[path] for path in self._operand_paths]))
        return bool(self._hook(value.node))

    def complaint(self, seen: bool, value: Value) -> str:
        return f"fails the hook {self._name}"


class Decomposes(Condition):
    """A complex pattern's hook takes the value apart. Its operands are left in the slot `output`."""

    def __init__(self, path: str, name: str, hook: Hook, pattern: ComplexPattern) -> None:
        super().__init__(path, name)
        self.output = sys.intern(f"{path}@{name}")
        self._name, self._hook, self._count = name, hook, pattern.operands
        wishes = [("root", "", pattern.wants_root), ("parent", path.rpartition(".")[0], pattern.wants_parent)]
        self._keywords = {keyword: source for keyword, source, wanted in wishes if wanted}

    def observe(self, slots: Slots, block: Block) -> bool:
        if self._keywords:
            operands = self._hook(slots[self.path], **{word: slots[path] for word, path in self._keywords.items()})
        else:
            operands = self._hook(slots[self.path])
        if operands is None:
            return False
        if not isinstance(operands, (tuple, list)) or len(operands) != self._count:
            raise TypeError(f"the hook {self._name} must return None or {self._count} operands, not {operands!r}")
        slots[self.output] = operands
        return True

    def complaint(self, seen: bool, value: Value) -> str:
        return f"does not match the complex pattern {self._name}"


def _is_type(actual: str, wanted: str) -> bool:
    return actual == wanted or (wanted == "iPTR" and integer_width(actual) > 0)
