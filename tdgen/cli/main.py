"""The entry point: picks a command, loads only that one, and turns its outcome into an exit code."""

from __future__ import annotations

import argparse
import gc
import importlib
import os
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from tdgen import __version__
from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import TOO_LONG_A_CHAIN
from tdgen.base.wording import suggest
from tdgen.cli import generate
from tdgen.cli.arguments import Parser, with_response_files
from tdgen.cli.options import start_from_root
from tdgen.cli.report import Reporter, add_report_options

# Each is a module of this package with `configure(parser)` and `run(args, reporter) -> int`.
COMMANDS = {
    "generate": "write Python tables from .td files (the default)",
    "init": "write a starter project",
    "patterns": "list the selection table",
    "diff": "say what a change to .td files does",
    "explain": "show where a record came from, and why a field has its value",
    "graph": "show what a record depends on, or what an edit reaches",
    "query": "choose records, and list or count their fields",
    "lint": "warn of mistakes that the language lets pass",
    "lsp": "serve errors, definitions and completion to an editor",
    "asm": "assemble a program, for any target",
    "disasm": "disassemble bytes or an ELF file, for any target",
    "compile": "compile shaders and kernels in LLVM's IR to GPU assembly",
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
_OVERVIEW = """\
TableGen for Python: reads .td records, and writes tables or any other text.

examples:
  tdgen init mycpu                      start a project with a tiny CPU
  tdgen defs/ -o generated/             write a package for each root in defs/
  tdgen                                 the same, as [tool.tdgen] says
  tdgen --check                         fail with a diff if the tables are stale
  tdgen isa.td -o out/ --templates t/   render your own Jinja templates
  tdgen isa.td --dump-json              as llvm-tblgen; also --print-records
                                        and --null-backend

commands (each takes --help):
{commands}
"""


def main(arguments: Sequence[str]) -> int:
    reporter = Reporter("text")
    try:
        arguments = with_response_files(arguments)
        args = parse(arguments)
        reporter = Reporter(args.diagnostics)
        if args.parser.prog == "tdgen" and args.run is generate.run and generate.has_no_action(args):
            args = parse(["--print-records", *arguments])
        if args.run is not generate.run and "include_dirs" in args:
            start_from_root(args, reporter)
        status: int = args.run(args, reporter)
    except TdgenError as failure:
        reporter.report(failure.diagnostics)
        return 1
    except (MemoryError, RecursionError) as failure:
        reporter.report([error("out of memory" if isinstance(failure, MemoryError) else TOO_LONG_A_CHAIN, None)])
        return 1
    finally:
        reporter.clear_progress()
    return status


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    """The result also has the command's `parser` and its `run`."""
    if arguments and arguments[0] in COMMANDS:
        command, *arguments = arguments
        parser = Parser(prog=f"tdgen {command}", description=COMMANDS[command], allow_abbrev=False)
    else:
        _refuse_other_commands(arguments)
        command = "dump" if any(map(_DUMP_MODE.fullmatch, arguments)) else "generate"
        parser = _top_parser(command)
    module = importlib.import_module(f"tdgen.cli.{command}")
    module.configure(parser)
    add_report_options(parser)
    parser.set_defaults(parser=parser, run=module.run)
    args, unknown = parser.parse_known_args(arguments)
    if unknown:  # An option may stand among a list of names, as in `tdgen graph PATH -I DIR NAME`.
        args, unknown = parser.parse_known_intermixed_args(arguments)
    if unknown:
        flags = re.findall(r"--[\w-]+", parser.format_help())
        hint = suggest(unknown[0].partition("=")[0], flags)
        parser.error(f"unrecognized arguments: {' '.join(unknown)}" + (f"; {hint}" if hint else ""))
    return args


def _top_parser(command: str) -> Parser:
    parser = Parser("tdgen", formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False)
    if command == "generate":
        parser.usage = "tdgen [COMMAND] [PATH] [-o DIR] [options]"
        commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
        parser.description = _OVERVIEW.format(commands=commands)
    parser.add_argument("--version", "-version", action="version", version=f"tdgen {__version__}")
    parser.add_argument("--print-include-dir", action=_PrintIncludeDir, nargs=0, help="print the prelude's folder")
    return parser


class _PrintIncludeDir(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from tdgen.evaluate import PRELUDE_DIR

        sys.stdout.buffer.write(os.fsencode(PRELUDE_DIR) + b"\n")
        parser.exit()


def _refuse_other_commands(arguments: Sequence[str]) -> None:
    """One of llvm-tblgen's, or a misspelling of ours, would otherwise be an unknown flag or a missing file."""
    for flag in filter(_LLVM_BACK_END.fullmatch, arguments):
        offer = next(text for word, text in _IN_PLACE_OF.items() if re.search(word, flag))
        _refuse(f"{flag} is one of llvm-tblgen's C++ back ends, which tdgen lacks", offer)
    if arguments and arguments[0].isalpha() and not os.path.lexists(word := arguments[0]):
        near = suggest(word, COMMANDS)
        if near or word in ("help", "version", "check", "watch"):
            _refuse(f"'{word}' is not a command, a file or a folder", near or f"did you mean '--{word}'?")


def _refuse(message: str, help: str) -> NoReturn:
    Reporter("text").report([error(message, None, help=help)])
    raise SystemExit(2)


def _fill_closed_streams() -> None:
    """Python makes a closed stream None. Using standard input or output must then fail, and messages go nowhere."""
    for name, flag, mode in (("stdin", os.O_WRONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flag), mode))


def run() -> None:
    """`main` as a whole process, which need not collect cycles or free a large target's records: that takes seconds."""
    gc.disable()
    _fill_closed_streams()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = 141
    except KeyboardInterrupt:
        status = 130
    except OSError as failure:
        Reporter("text").report([error(f"{failure.filename or 'standard input or output'}: {failure.strerror}", None)])
        status = 1
    os._exit(status)
