"""The options of every command that reads `.td` files."""

from __future__ import annotations

import argparse
from pathlib import Path

from tdgen.cli.report import Reporter
from tdgen.evaluate import ReadOptions


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading .td files")
    group.add_argument(
        "-I", dest="include_dirs", metavar="DIR", type=Path, action="append", default=[], help="look for includes here"
    )
    group.add_argument("-D", dest="defines", metavar="MACRO", action="append", default=[], help="define a macro")
    group.add_argument(
        "--no-warn-on-unused-template-args",
        "-no-warn-on-unused-template-args",
        action="store_true",
        help="do not warn of unused template arguments",
    )


def read_options(args: argparse.Namespace, reporter: Reporter) -> ReadOptions:
    return ReadOptions(
        include_dirs=tuple(args.include_dirs),
        defines=tuple(args.defines),
        warn_unused_arguments=not args.no_warn_on_unused_template_args,
    )
