"""`tdgen explain`: shows where a record came from, and why a field has its value."""

from __future__ import annotations

import argparse
import dataclasses
from pathlib import Path

from tdgen.cli.options import add_read_options, read_options
from tdgen.cli.report import Reporter, print_result
from tdgen.evaluate import read_roots
from tdgen.review.explain import explain


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a .td file, or a folder of them")
    parser.add_argument("names", nargs="+", metavar="RECORD[.FIELD]", help="either part may be a glob")
    parser.add_argument("--all", action="store_true", help="show every match and every pattern, not the first ten")
    add_read_options(parser)


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    options = dataclasses.replace(read_options(args, reporter), warn_unused_arguments=False)
    text = explain(list(read_roots(args.path, options)), args.names, everything=args.all)
    reporter.clear_progress()
    print_result(text)
    return 0
