"""The options of every command that reads `.td` files, and how they combine with `[tool.tdgen]`."""

from __future__ import annotations

import argparse
import dataclasses
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.providers import DISK, Provider
from tdgen.base.wording import suggest
from tdgen.cli.report import Reporter
from tdgen.driver.settings import LIMIT_NAMES, Config, find_config, read_config

if TYPE_CHECKING:
    from tdgen.evaluate import ReadOptions

_PROGRAM_LIMITS = ("type-size", "operations", "input-size", "program-size", "bad-lines")


def add_source_argument(parser: argparse.ArgumentParser) -> None:
    """Read it with `sources`."""
    help = "a .td file, or a folder of them (default: 'sources' in [tool.tdgen])"
    parser.add_argument("path", nargs="?", type=Path, metavar="PATH", help=help)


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
    add_limit_option(group, [name for name in LIMIT_NAMES if name not in _PROGRAM_LIMITS])
    choice = group.add_mutually_exclusive_group()
    choice.add_argument("--config", type=Path, metavar="FILE", help="read [tool.tdgen] here, not in pyproject.toml")
    choice.add_argument("--no-config", action="store_true", help="ignore [tool.tdgen]")


def add_part_options(parser: argparse.ArgumentParser) -> None:
    """`configuration` reads them."""
    for flag, help in ("--skip", "leave out this module, such as selection"), ("--only", "write only this module"):
        parser.add_argument(flag, metavar="PART", type=lambda text: text.split(","), action="extend", help=help)


def add_limit_option(parser: argparse._ActionsContainer, names: Iterable[str]) -> None:
    """`names` are those that matter to the command. `args.limits` is then pairs of a field of `Limits` and a number."""
    help = "change a limit on the input: " + ", ".join(names)
    parser.add_argument("--limit", dest="limits", metavar="NAME=N", type=_limit, action="append", default=[], help=help)


def _limit(text: str) -> tuple[str, int]:
    name, _, number = text.partition("=")
    if name not in LIMIT_NAMES:
        raise argparse.ArgumentTypeError(f"there is no limit '{name}'; {suggest(name, LIMIT_NAMES) or 'see --help'}")
    if not re.fullmatch(r"[1-9][0-9_,]{0,18}", number):
        raise argparse.ArgumentTypeError(f"expected {name}=N with a positive whole number, not '{text}'")
    return name.replace("-", "_"), int(re.sub("[_,]", "", number))


def configuration(args: argparse.Namespace, provider: Provider = DISK) -> Config:
    """The project's settings, with the options of `add_read_options` over them."""
    if args.no_config:
        config = Config(provider=provider)
    else:
        config = read_config(args.config, provider) if args.config else find_config(provider)
    if args.config and not config.file:
        raise TdgenError([error(f"'{args.config}' has no [tool.tdgen] table", None)])
    skip, only = getattr(args, "skip", None), getattr(args, "only", None)
    if skip or only:
        config = dataclasses.replace(config, skip=tuple(skip or ()), only=tuple(only or ()))
    return dataclasses.replace(
        config,
        include_dirs=(*args.include_dirs, *config.include_dirs),
        defines=(*config.defines, *args.defines),
        warn_unused_template_args=config.warn_unused_template_args and not args.no_warn_on_unused_template_args,
        limits=dataclasses.replace(config.limits, **dict(args.limits)),
    )


def sources(args: argparse.Namespace) -> tuple[Path, ...]:
    """The command's optional PATH, or else the project's sources."""
    paths = (args.path,) if args.path else configuration(args).sources
    if not paths:
        usage_error(
            args, "give a PATH, or set 'sources' in [tool.tdgen] of pyproject.toml; `tdgen init` starts a project"
        )
    return paths


def start_from_root(args: argparse.Namespace, reporter: Reporter) -> bool:
    """Replaces each PATH that is only a piece of a root by that root. Returns whether it replaced any."""
    from tdgen.driver.entry import entry_file  # Loaded here, so that `--help` need not wait for the evaluator.

    def root(path: Path) -> Path:
        found, notes = entry_file(path, configuration(args))
        reporter.report(notes)
        return found

    given = dict(vars(args))
    if given.get("path"):
        args.path = root(args.path)
    if given.get("paths"):
        args.paths = list(map(root, args.paths))
    return vars(args) != given


def usage_error(args: argparse.Namespace, message: str) -> NoReturn:
    parser: argparse.ArgumentParser = args.parser
    parser.error(message)


def read_options(args: argparse.Namespace, reporter: Reporter) -> ReadOptions:
    return configuration(args).read_options(reporter.progress)
