"""`tdgen asm`: assembles a program."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.paths import real_path
from tdgen.cli.gpu_options import read_text, write_output
from tdgen.cli.machine_code.options import add_machine_options, as_json, chosen_machine, diagnostics, limit_arguments
from tdgen.cli.options import usage_error
from tdgen.cli.report import Reporter
from tdgen.emit.single_file import write_file
from tdgen.runtime.asm.program import Program
from tdgen.runtime.rows.encodings import CodecError

_STANDARD_OUTPUT = Path("-")


def configure(parser: argparse.ArgumentParser) -> None:
    add_machine_options(parser)
    parser.add_argument("--binary", action="store_true", help="write raw bytes, and nothing if any line is bad")
    parser.add_argument("--hex", action="store_true", help="write Intel HEX, and nothing if any line is bad")
    parser.add_argument("--listing", type=Path, metavar="FILE", help="also write each line with its address and bytes")


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    if args.binary + args.hex + args.json > 1:
        usage_error(args, "choose one of --binary, --hex and --json")
    if args.listing and args.output != "-" and real_path(args.listing) == real_path(Path(args.output)):
        usage_error(args, "--listing and -o name the same file")
    if args.listing == _STANDARD_OUTPUT and args.output == "-" and (args.binary or args.hex or args.json):
        usage_error(args, "with --listing -, give the output a file with -o")
    limits = limit_arguments(args)
    machine = chosen_machine(args)
    program = machine.assemble(read_text(args), origin=args.origin or 0, keep_going=True, **limits)
    reporter.report(diagnostics(program, args))
    if program.problems and (args.binary or args.hex):
        return 1  # Bytes with some instructions missing would look like a whole program.
    output = _output(program, args)
    if args.listing == _STANDARD_OUTPUT:
        sys.stdout.buffer.write(program.listing.encode())
        if args.output == "-":
            return 1 if program.problems else 0
    elif args.listing and not program.problems:
        write_file(args.listing, [program.listing], [] if args.input == "-" else [Path(args.input)])
    write_output(args, output, complete=not program.problems)
    return 1 if program.problems else 0


def _output(program: Program, args: argparse.Namespace) -> bytes:
    if args.binary:
        return program.data
    try:
        return (program.intel_hex if args.hex else as_json(program.statements) if args.json else program.text).encode()
    except CodecError as failure:
        raise TdgenError([error(str(failure), None)]) from None
