"""`tdgen query`: chooses records, and lists or counts their fields."""

from __future__ import annotations

import argparse
import dataclasses
from pathlib import Path

from tdgen.cli.options import add_read_options, read_options
from tdgen.cli.report import Reporter, print_result
from tdgen.evaluate import read_roots
from tdgen.evaluate.reading import evaluation_settings
from tdgen.review.query import FORMATS, Asker, Choice, chosen, sheet_of


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a .td file, or a folder of them")
    parser.add_argument("names", nargs="*", metavar="NAME", help="records to choose; may be globs (default: all)")
    choosing = parser.add_argument_group("choosing records (each may be repeated, and all must hold)")
    for flags, dest, metavar, help in (
        (("-c", "--class"), "classes", "CLASS", "derives from this class"),
        (("-w", "--where"), "conditions", "EXPR", "this TableGen expression over its fields is not 0"),
        (("--used-by",), "used_by", "CLASS", "a field of a record of this class holds it"),
        (("--unused-by",), "unused_by", "CLASS", "no field of a record of this class holds it"),
    ):
        choosing.add_argument(*flags, dest=dest, metavar=metavar, action="append", default=[], help=help)
    choosing.add_argument("--no-pattern", action="store_true", help="is an instruction that no pattern selects")
    printing = parser.add_argument_group("printing")
    help = "fields or globs between commas, or one expression; may be repeated"
    printing.add_argument("-f", "--fields", metavar="FIELDS", action="append", default=[], help=help)
    printing.add_argument("--count", action="store_true", help="count the records, or by the values of --fields")
    printing.add_argument("--format", choices=FORMATS, default="table")
    add_read_options(parser)


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    options = dataclasses.replace(read_options(args, reporter), warn_unused_arguments=False)
    asker = Asker(list(read_roots(args.path, options)))
    choice = Choice(args.names, args.classes, args.conditions, args.used_by, args.unused_by, args.no_pattern)
    with evaluation_settings(options.limits):
        text = FORMATS[args.format](sheet_of(asker, chosen(asker, choice), args.fields, count=args.count))
    reporter.report(asker.notes)
    if text:
        print_result(text)
    return 0
