"""The entry point: picks a command, loads only that one, and turns its outcome into an exit code."""

from __future__ import annotations

import argparse
import importlib
import sys
from collections.abc import Sequence

from tdgen.cli.report import Reporter, add_report_options
from tdgen.diagnostics import TdgenError

# Each is a module of this package with `configure(parser)` and `run(args, reporter) -> int`.
COMMANDS = {
    "generate": "write Python tables from .td files (the default)",
    "patterns": "list the selection table",
    "asm": "assemble GPU instructions",
    "disasm": "disassemble GPU instructions",
    "compile": "compile shaders in LLVM's IR to GPU assembly",
}


def main(arguments: Sequence[str]) -> int:
    command, *rest = arguments if arguments and arguments[0] in COMMANDS else ["generate", *arguments]
    module = importlib.import_module(f"tdgen.cli.{command}")
    parser = argparse.ArgumentParser(prog=f"tdgen {command}", description=COMMANDS[command], allow_abbrev=False)
    module.configure(parser)
    add_report_options(parser)
    args = parser.parse_args(rest)
    reporter = Reporter(args.diagnostics)
    try:
        status: int = module.run(args, reporter)
    except TdgenError as failure:
        reporter.report(failure.diagnostics)
        return 1
    return status


def run() -> None:
    sys.exit(main(sys.argv[1:]))
