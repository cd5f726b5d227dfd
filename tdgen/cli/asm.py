"""`tdgen asm`: assembles GPU instructions."""

from __future__ import annotations

import argparse

from tdgen.backend.assembler import assemble
from tdgen.cli.gpu_options import add_gpu_options, gpu_arguments, read_text, write_output
from tdgen.cli.report import Reporter


def configure(parser: argparse.ArgumentParser) -> None:
    add_gpu_options(parser)
    parser.add_argument("--binary", action="store_true", help="write raw bytes, and nothing if any line is bad")


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    # Raw bytes with some instructions missing would look like a whole program.
    listing = assemble(read_text(args), keep_going=not args.binary, **gpu_arguments(args))
    reporter.report(listing.diagnostics)
    write_output(args, listing.data if args.binary else listing.text.encode(), complete=not listing.diagnostics)
    return 1 if listing.diagnostics else 0
