"""The options of every command that reads `.td` files."""

from __future__ import annotations

import argparse
import dataclasses
import re
from pathlib import Path

from tdgen.cli.report import Reporter
from tdgen.diagnostics import suggest
from tdgen.evaluate import ReadOptions
from tdgen.limits import Limits

_LIMIT_NAMES = [field.name.replace("_", "-") for field in dataclasses.fields(Limits)]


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
    group.add_argument(
        "--limit",
        dest="limits",
        metavar="NAME=N",
        type=_limit,
        action="append",
        default=[],
        help="change a limit on the input: " + ", ".join(_LIMIT_NAMES),
    )


def _limit(text: str) -> tuple[str, int]:
    name, _, number = text.partition("=")
    if name not in _LIMIT_NAMES:
        raise argparse.ArgumentTypeError(f"there is no limit '{name}'; {suggest(name, _LIMIT_NAMES) or 'see --help'}")
    if not re.fullmatch(r"[1-9][0-9_,]{0,18}", number):
        raise argparse.ArgumentTypeError(f"expected {name}=N with a positive whole number, not '{text}'")
    return name.replace("-", "_"), int(re.sub("[_,]", "", number))


def read_options(args: argparse.Namespace, reporter: Reporter) -> ReadOptions:
    return ReadOptions(
        include_dirs=tuple(args.include_dirs),
        defines=tuple(args.defines),
        warn_unused_arguments=not args.no_warn_on_unused_template_args,
        limits=Limits(**dict(args.limits)),
        progress=reporter.progress,
    )
