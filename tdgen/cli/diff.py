"""`tdgen diff`: says what a change to `.td` files does."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from pathlib import Path

from tdgen.base.diagnostics import error
from tdgen.cli.options import add_read_options, configuration, read_options, usage_error
from tdgen.cli.report import Reporter, print_result, wants_colour
from tdgen.review.diff import compare, read_paths, read_revisions
from tdgen.review.diff.formats import as_json, as_markdown, as_text
from tdgen.review.diff.outline import EVERYTHING, Room


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] OLD NEW\n       %(prog)s [OPTION...] [--base REV] [--head REV] [PATH]"
    parser.add_argument(
        "paths",
        type=Path,
        nargs="*",
        metavar="PATH",
        help="two .td files or folders, or one to compare revisions of (default: 'sources' in [tool.tdgen])",
    )
    parser.add_argument("--base", metavar="REV", help="the old git revision (default: HEAD)")
    parser.add_argument("--head", metavar="REV", help="the new git revision (default: the working tree)")
    parser.add_argument("--format", choices=["text", "markdown", "json"], default="text")
    parser.add_argument("--all", action="store_true", help="name every record, in place of a few examples")
    parser.add_argument("--exit-code", action="store_true", help="exit 1 if anything changed")
    parser.add_argument(
        "--fail-on",
        choices=["breaking"],
        help="exit 1 if an instruction is removed or renamed, or its operands or encoding change",
    )
    add_read_options(parser)


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    options = dataclasses.replace(read_options(args, reporter), warn_unused_arguments=False)
    match args.paths or configuration(args).sources:
        case [path]:
            sides = read_revisions(path, "HEAD" if args.base is None else args.base, args.head, options)
        case [old, new] if args.paths and args.base is None and args.head is None:
            sides = read_paths(old, new, options)
        case _:
            usage_error(args, "give one PATH to compare revisions of, or else OLD and NEW without --base or --head")
    reporter.progress("comparing")
    comparison = compare(*sides)
    reporter.report(warning for root in comparison.roots for warning in root.warnings)
    room = EVERYTHING if args.all else Room()
    if args.format == "text":
        print_result(as_text(comparison, room, colour=wants_colour(sys.stdout)))
    else:
        print_result(as_json(comparison) if args.format == "json" else as_markdown(comparison, room))
    if args.fail_on and any(root.may_hide_breaking for root in comparison.roots):
        reporter.report([error("cannot tell whether the change is breaking, for the reason above", None)])
        return 1
    return int((args.exit_code and comparison.has_changes) or (bool(args.fail_on) and comparison.is_breaking))
