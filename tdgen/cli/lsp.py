"""`tdgen lsp`: the language server, on standard input and output."""

from __future__ import annotations

import argparse
from importlib.util import find_spec
from pathlib import Path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.cli.options import add_read_options, configuration
from tdgen.cli.report import Reporter
from tdgen.driver.settings import Config


def configure(parser: argparse.ArgumentParser) -> None:
    add_read_options(parser)
    group = parser.add_argument_group("in place of tblgen-lsp-server")
    database, extra = "tablegen-compilation-database", "tablegen-extra-dir"
    help = "the roots and include folders of an LLVM build (default: the nearest tablegen_compile_commands.yml)"
    group.add_argument(f"--{database}", f"-{database}", dest="database", type=Path, metavar="FILE", help=help)
    group.add_argument(
        f"--{extra}", f"-{extra}", dest="include_dirs", type=Path, action="append", metavar="DIR", help="the same as -I"
    )
    group.add_argument("--stdio", "--pretty", action="store_true", help="accepted, and ignored")
    group.add_argument("--log", metavar="LEVEL", help="accepted, and ignored")


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    if find_spec("pygls") is None:
        help = "install it with `pip install 'tdgen[lsp]'`"
        raise TdgenError([error("the language server needs the package pygls", None, help=help)])
    from tdgen.editor.projects import Setup
    from tdgen.editor.server import serve

    def settings(pyproject: Path | None) -> Config:
        """The nearest pyproject.toml is that of each file, and not that of the working directory."""
        if fixed:
            return fixed
        return configuration(argparse.Namespace(**{**vars(args), "config": pyproject, "no_config": not pyproject}))

    fixed = configuration(args) if args.config or args.no_config else None
    return serve(Setup(settings, args.database and args.database.absolute()))
