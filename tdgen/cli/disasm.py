"""`tdgen disasm`: disassembles GPU instructions."""

from __future__ import annotations

import argparse

from tdgen.backend.assembler import disassemble, disassemble_text
from tdgen.cli.gpu_options import add_gpu_options, gpu_arguments, read_bytes, read_text, write_output
from tdgen.cli.report import Reporter


def configure(parser: argparse.ArgumentParser) -> None:
    add_gpu_options(parser)
    parser.add_argument("--binary", action="store_true", help="read raw bytes, not numbers such as 0x00,0xbf")


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    if args.binary:
        listing = disassemble(read_bytes(args), keep_going=True, **gpu_arguments(args))
    else:
        text = read_text(args, help="for raw bytes, add --binary")
        listing = disassemble_text(text, keep_going=True, **gpu_arguments(args))
    reporter.report(listing.diagnostics)
    write_output(args, listing.text.encode(), complete=not listing.diagnostics)
    return 1 if listing.diagnostics else 0
