"""The limits past which input is refused."""

from __future__ import annotations

from dataclasses import dataclass, field

TOO_LONG_A_CHAIN = "too many records are built on one another; raise the limit with --limit recursion=N"


def _limit(default: int, meaning: str) -> int:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True, slots=True)
class Limits:
    """Each is well above what LLVM's largest targets need. `--limit NAME=N` changes one."""

    source_size: int = _limit(64_000_000, "characters read, counting a file each time it is included")
    tokens: int = _limit(5_000_000, "tokens read")
    nesting: int = _limit(500, "levels of nesting")
    recursion: int = _limit(2_500, "levels of classes, multiclasses or values built on one another")
    expression_size: int = _limit(1_000_000, "operations in one value, counting a defvar at each use")
    bits_width: int = _limit(65_536, "bits in one value")
    list_size: int = _limit(1_000_000, "elements in one list or dag, counting those inside them")
    string_size: int = _limit(16_000_000, "characters in one string")
    iterations: int = _limit(1_000_000, "loop iterations and multiclass instantiations")
    records: int = _limit(1_000_000, "records")
    work: int = _limit(200_000_000, "steps of work")
    dump_size: int = _limit(5_000_000_000, "characters in one dump")
    errors: int = _limit(100, "different errors")
    rows: int = _limit(500_000, "rows in one module")
    class_members: int = _limit(5_000_000, "members of all register classes and tuples")
    output_size: int = _limit(200_000_000, "characters in one generated package")
    pattern_variants: int = _limit(10_000, "variants of one pattern")
    pattern_depth: int = _limit(100, "levels of nesting in one pattern")
    pattern_size: int = _limit(10_000, "nodes in one pattern")
    template_seconds: int = _limit(10, "seconds in one template, for each 5,000 records")
    template_size: int = _limit(64_000_000, "characters of text from one template")
    type_size: int = _limit(1_024, "members in one type or argument list")
    operations: int = _limit(200_000, "operations in one function, once its vectors are taken apart")
    input_size: int = _limit(8 << 20, "bytes of input")
    program_size: int = _limit(64_000_000, "bytes read or made by the assembler or disassembler")
    bad_lines: int = _limit(10_000, "bad lines or words in one program")

    def message(self, name: str) -> str:
        """Says that the named limit was passed, and how to raise it."""
        meaning = self.__dataclass_fields__[name].metadata["meaning"]
        return f"more than {getattr(self, name):,} {meaning}; raise the limit with --limit {name.replace('_', '-')}=N"
