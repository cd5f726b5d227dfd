"""The rows of a generated `assembly` module, which imports them from here. The prelude's assembly.td explains them."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

_Row = TypeVar("_Row")


class ValueName(NamedTuple):
    """A name for a value of an operand. It needs all of `features`."""

    text: str
    value: int
    features: tuple[str, ...] = ()
    printed: bool = True


class Written(NamedTuple):
    """One way to write an operand. `where` has equations and conditions, between commas."""

    text: str
    where: str = ""


class SubField(NamedTuple):
    """`width` bits of an operand, from bit `offset` upward."""

    name: str
    offset: int
    width: int
    syntax: Syntax


class Syntax(NamedTuple):
    """How one type of operand is written and stored.

    `parts` has a label and a type for each part. `missing` has the hooks that it names and no declaration stands for.
    """

    register_class: str | None = None
    parts: tuple[tuple[str, str], ...] = ()
    missing: tuple[str, ...] = ()
    width: int | None = None
    signed: bool = False
    scale: int = 1
    add: int = 0
    wrap: int = 0
    nonzero: bool = False
    least: int | None = None
    most: int | None = None
    values: tuple[int, ...] = ()
    where: str = ""
    relative: bool = False
    base: int = 0
    page: int = 1
    notation: str = ""
    prefix: str | None = None
    names: tuple[ValueName, ...] = ()
    numbers: bool = False
    members: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()
    alt_name: str | None = None
    none: tuple[str, ...] = ()
    fields: tuple[SubField, ...] = ()
    forms: tuple[Written, ...] = ()


Step = tuple[str | int, ...]
"""An instruction's name, then a number, a register or an expression for each flat operand, or "" for none.

Either all tied operands are left out, or none is.
"""


class Alias(NamedTuple):
    """`text` stands for `steps`. `types` has `variable:type` for each of its variables.

    The alias of highest `priority` is printed, and none of priority 0. One with a `problem` cannot be used.
    """

    text: str
    steps: tuple[Step, ...]
    types: tuple[str, ...] = ()
    priority: int = 1
    where: str = ""
    predicates: tuple[str, ...] = ()
    variant: int | None = None
    read: bool = True
    preferred: bool = False
    problem: str = ""
    message: str = ""


class MnemonicAlias(NamedTuple):
    text: str
    mnemonic: str
    predicates: tuple[str, ...] = ()
    variant: int | None = None


class Compression(NamedTuple):
    """`short` is assembled in place of `long`, and unless it is `one_way` is printed as it."""

    long: Step
    short: Step
    types: tuple[str, ...] = ()
    predicates: tuple[str, ...] = ()
    one_way: bool = False


class Adjustment(NamedTuple):
    """What holds for some instructions besides what their definitions say.

    `missing` names a hook that nothing stands for, and `variants` are the only syntax variants that read them.
    """

    where: str = ""
    message: str = ""
    decodes: bool = False
    ones: int = 0
    text: str | None = None
    types: tuple[str, ...] = ()
    variants: tuple[int, ...] | None = None
    hidden: bool = False
    missing: str | None = None


class Dialect(NamedTuple):
    """What holds for all of a target's assembly. `lengths` has a mask, a value and a size in bytes for each length."""

    comments: tuple[str, ...] = (";", "//")
    separator: str = ""
    byte_order: str = "little"
    unit: int = 0
    lengths: tuple[tuple[int, int, int], ...] = ()
    namespaces: tuple[tuple[str, str], ...] = ()
    variants: tuple[str, ...] = ()
    variant: int = 0
    reads_all_variants: bool = False
    prints_aliases: bool = True
    number_prefix: str = ""
    spellings: tuple[str, ...] = ("$name",)
    alt_name: str | None = None
    reads_alt_names: bool = True
    register_names: tuple[tuple[str, str], ...] = ()
    functions: tuple[tuple[str, str], ...] = ()
    nop: str = ""
    word_size: int = 4
    aligns_in_bytes: bool = False
    ignored: tuple[str, ...] = ()
    ignored_blocks: tuple[tuple[str, str], ...] = ()
    blank_ends_operand: bool = False
    processor: str | None = None
    needs_processor: bool = False
    every_feature: str | None = None


def each_of(row: _Row, *names: str) -> list[tuple[str, _Row]]:
    """A row that several operand types or instructions share, paired with each."""
    return [(name, row) for name in names]
