"""The modes that stand in for `llvm-tblgen`: `--dump-json`, `--print-records` and `--null-backend`."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from collections.abc import Iterable
from pathlib import Path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.providers import read_stream
from tdgen.cli.options import add_read_options, configuration
from tdgen.cli.report import Reporter
from tdgen.emit.depfile import depfile_text
from tdgen.emit.json_dump import dump_json
from tdgen.emit.record_dump import print_records
from tdgen.emit.single_file import write_file
from tdgen.evaluate import ReadOptions, read_file, read_text
from tdgen.evaluate.reading import evaluation_settings
from tdgen.records import RecordSet

_MODES = {
    "dump-json": (dump_json, "write every record as JSON"),
    "print-records": (print_records, "write every class and record as text"),
    "null-backend": (lambda records: (), "only evaluate and check the file"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="a .td file (default: standard input)")
    modes = parser.add_mutually_exclusive_group(required=True)
    for mode, (_, help) in _MODES.items():
        modes.add_argument(f"--{mode}", f"-{mode}", dest="mode", action="store_const", const=mode, help=help)
    parser.add_argument("-o", "--o", dest="output", default="-", metavar="FILE", help="(default: standard output)")
    parser.add_argument("-d", "--d", dest="depfile", type=Path, metavar="FILE", help="list the included files here")
    parser.add_argument(
        "--write-if-changed", "-write-if-changed", action="store_true", help="leave the output alone if it is the same"
    )
    add_read_options(parser)


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    if args.depfile and args.output == "-":
        args.parser.error("-d needs -o")
    config = configuration(args)
    options = dataclasses.replace(config.read_options(reporter.progress), search_working_dir=True)
    records = _read(args.file, options)
    reporter.report(records.diagnostics)
    names = [file.name for file in (*records.files, config.file) if file]
    sources = list(map(Path, names))
    dependencies = depfile_text([args.output], sorted(names[1:])) if args.depfile else ""
    text: Iterable[str] = _MODES[args.mode][0](records)
    with evaluation_settings(options.limits):  # a class's values are worked out as they are printed
        if args.output == "-":
            sys.stdout.buffer.writelines(part.encode() for part in text)
        else:
            write_file(Path(args.output), text, sources, only_if_changed=args.write_if_changed)
    if args.depfile:
        write_file(args.depfile, [dependencies], sources)
    return 0


def _read(file: str, options: ReadOptions) -> RecordSet:
    if file == "-":
        return read_text(read_stream("<stdin>", sys.stdin.buffer, options.limits), options)
    if Path(file).is_dir():
        raise TdgenError(
            [error(f"'{file}' is a folder", None, help="name one of its .td files: each has its own records")]
        )
    return read_file(Path(file), options)
