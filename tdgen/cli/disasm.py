"""`tdgen disasm`: disassembles bytes or an ELF file."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from typing import Any

from tdgen.base.diagnostics import TdgenError, error, warning
from tdgen.base.source import decode
from tdgen.base.wording import counted, suggest
from tdgen.cli.gpu_options import read_bytes, write_output
from tdgen.cli.machine_code.images import ELF_MAGIC, Section, read_elf, read_hex
from tdgen.cli.machine_code.options import (
    add_machine_options,
    as_json,
    chosen_machine,
    diagnostics,
    input_name,
    limit_arguments,
)
from tdgen.cli.options import usage_error
from tdgen.cli.report import Reporter
from tdgen.runtime.asm.disassembling import Dumper
from tdgen.runtime.asm.machine import Machine
from tdgen.runtime.asm.program import Program, Statement


def configure(parser: argparse.ArgumentParser) -> None:
    add_machine_options(parser)
    parser.add_argument("--binary", action="store_true", help="read raw bytes, not numbers such as 0x00,0xbf")
    parser.add_argument("--hex", action="store_true", help="read Intel HEX, or pairs of hex digits such as 00bf")
    parser.add_argument(
        "--section", action="append", default=[], metavar="NAME", help="of an ELF file; default: all code"
    )
    parser.add_argument(
        "--addresses",
        action=argparse.BooleanOptionalAction,
        help="print as objdump does, or as text to assemble; the second is the default for numbers and for GPUs",
    )


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    if args.binary and args.hex:
        usage_error(args, "choose one of --binary and --hex")
    limits = limit_arguments(args)
    machine = chosen_machine(args)
    data, name = read_bytes(args), input_name(args)
    is_elf = data.startswith(ELF_MAGIC) and not args.binary
    if args.section and not is_elf:
        usage_error(args, "--section is for an ELF file")
    origin = args.origin or 0
    if is_elf:
        sections, byte_order = read_elf(name, data)
        sections = _chosen(sections, args.section, name)
        if byte_order != machine.byte_order and not args.byte_order:
            machine = chosen_machine(args, byte_order)
    elif args.binary:
        sections = [Section("", origin, data, {})]
    elif args.hex or _text(name, data).lstrip().startswith(":"):
        sections = read_hex(decode(name, _text(name, data).encode()), origin)
    else:
        program = machine.disassemble_text(_text(name, data), origin=origin, keep_going=True, **limits)
        if not args.addresses or program.problems:
            return _print([program], args, reporter)
        sections = [Section("", origin, program.data, {})]
    is_gpu = type(machine) is not Machine
    if args.addresses is False or (args.addresses is None and is_gpu and not is_elf):
        programs = [machine.disassemble(each.data, origin=each.address, keep_going=True, **limits) for each in sections]
        return _print(programs, args, reporter)
    return _dump(machine, sections, args, reporter)


def _text(name: str, data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as failure:
        message = f"{name} is not UTF-8 text: {failure.reason} at offset {failure.start}"
        raise TdgenError([error(message, None, help="for raw bytes, add --binary")]) from None


def _chosen(sections: list[Section], wanted: list[str], name: str) -> list[Section]:
    names = [section.name for section in sections]
    for each in wanted:
        if each not in names:
            raise TdgenError([error(f"{name} has no section of code '{each}'", None, help=suggest(each, names))])
    if not sections:
        raise TdgenError([error(f"{name} has no section of code", None)])
    return [section for section in sections if not wanted or section.name in wanted]


def _print(programs: list[Program], args: argparse.Namespace, reporter: Reporter) -> int:
    """Bytes that are no instruction are errors, since the text would not give them back."""
    problems = [each for program in programs for each in diagnostics(program, args)]
    reporter.report(problems)
    text = "".join([as_json(program.statements) if args.json else program.text for program in programs])
    write_output(args, text.encode(), complete=not problems)
    return 1 if problems else 0


def _dump(machine: Machine, sections: list[Section], args: argparse.Namespace, reporter: Reporter) -> int:
    """Bytes that are no instruction stand in the listing, as code often has data among it."""
    dumper = Dumper(machine)
    parts: list[Any] = []
    for section in sections:
        dumper.name_addresses(section.symbols)
        if args.json:
            parts.append(as_json(_statements(dumper, section)))
        else:
            parts += [f"\nDisassembly of section {section.name}:\n"] * bool(section.name)
            parts += dumper.dump(section.data, section.address, section.marks)
    write_output(args, "".join(parts).removeprefix("\n").encode(), complete=True)
    if dumper.unknown:
        message = f"{input_name(args)} has bytes that are no instruction in {counted(dumper.unknown, 'place')}"
        reporter.report([warning(message, None, help=f"the first {dumper.first_unknown}")])
    return 0


def _statements(dumper: Dumper, section: Section) -> Iterator[Statement]:
    for address, printed in dumper.instructions(section.data, section.address, section.marks):
        yield Statement(printed.name or None, dumper.text(printed, address), printed.data, address)
