"""The entry point: picks a command, loads only that one, and turns its outcome into an exit code."""

from __future__ import annotations

import argparse
import gc
import importlib
import os
import re
import sys
from collections.abc import Sequence

from tdgen.cli.report import Reporter, add_report_options
from tdgen.diagnostics import TdgenError, error

# Each is a module of this package with `configure(parser)` and `run(args, reporter) -> int`.
COMMANDS = {
    "generate": "write Python tables from .td files (the default)",
    "patterns": "list the selection table",
    "asm": "assemble GPU instructions",
    "disasm": "disassemble GPU instructions",
    "compile": "compile shaders in LLVM's IR to GPU assembly",
}
_DUMP_MODE = re.compile(r"--?(dump-json|print-records|null-backend)")
_LLVM_BACK_END = re.compile(r"--?gen-[\w-]+")
_IN_PLACE_OF = {
    "instr": "`tdgen FILE -o DIR` writes the instructions module",
    "register": "`tdgen FILE -o DIR` writes the registers module",
    "searchable": "`tdgen FILE -o DIR` writes the tables module",
    "isel": "`tdgen FILE -o DIR` writes the selection module, and `tdgen patterns FILE` lists its rows",
    "emitter|disassembler|asm-": "`tdgen FILE -o DIR` writes the encodings module, for tdgen.runtime's codec",
    "": "`tdgen FILE -o DIR` writes Python tables, --templates renders your own, and --dump-json gives every record",
}
_RECURSION_LIMIT = 20_000


def main(arguments: Sequence[str]) -> int:
    command, rest = _command(arguments)
    module = importlib.import_module(f"tdgen.cli.{command}")
    parser = argparse.ArgumentParser(prog=f"tdgen {command}", description=COMMANDS.get(command), allow_abbrev=False)
    module.configure(parser)
    add_report_options(parser)
    args = parser.parse_args(rest)
    reporter = Reporter(args.diagnostics)
    try:
        status: int = module.run(args, reporter)
    except TdgenError as failure:
        reporter.report(failure.diagnostics)
        return 1
    except MemoryError:
        reporter.report([error("out of memory", None)])
        return 1
    finally:
        reporter.clear_progress()
    return status


def _command(arguments: Sequence[str]) -> tuple[str, Sequence[str]]:
    if arguments and arguments[0] in COMMANDS:
        return arguments[0], arguments[1:]
    for flag in filter(_LLVM_BACK_END.fullmatch, arguments):
        offer = next(text for word, text in _IN_PLACE_OF.items() if re.search(word, flag))
        Reporter("text").report(
            [error(f"{flag} is one of llvm-tblgen's C++ back ends, which tdgen lacks", None, help=offer)]
        )
        raise SystemExit(2)
    return "dump" if any(map(_DUMP_MODE.fullmatch, arguments)) else "generate", arguments


def run() -> None:
    """`main` as a whole process, which need not collect cycles or free a large target's records: that takes seconds."""
    gc.disable()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = 141
    except KeyboardInterrupt:
        status = 130
    except OSError as failure:
        Reporter("text").report([error(f"{failure.filename or 'standard output'}: {failure.strerror}", None)])
        status = 1
    os._exit(status)
