"""`tdgen generate`: writes the Python tables, or checks that they are fresh."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from tdgen.cli.options import add_read_options, read_options
from tdgen.cli.report import Reporter
from tdgen.diagnostics import error


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a .td file, or a folder of them")
    parser.add_argument("-o", dest="output", metavar="DIR", type=Path, required=True, help="write the packages here")
    parser.add_argument("--check", action="store_true", help="write nothing; show a diff and exit 1 if DIR is stale")
    parser.add_argument(
        "--standalone", action="store_true", help="copy the runtime into each package, so that it runs without tdgen"
    )
    add_read_options(parser)


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    # Loaded here, so that `--help` need not wait for Jinja.
    from tdgen.emit.writer import check_output, write_output
    from tdgen.pipeline import generate

    generated = generate(args.path, read_options(args, reporter), standalone=args.standalone)
    reporter.report(generated.diagnostics)
    if not args.check:
        write_output(generated.output, args.output)
        return 0
    changes = check_output(generated.output, args.output)
    for change in changes:
        sys.stdout.buffer.write(change.diff().encode(errors="replace"))
        sys.stdout.flush()
        help = "run the same command without --check" if change is changes[-1] else None
        reporter.report([error(f"'{change.path}' is {change.kind}", None, help=help)])
    return 1 if changes else 0
