"""`tdgen compile`: compiles shaders in LLVM's IR to GPU assembly."""

from __future__ import annotations

import argparse
import sys
from functools import partial

from tdgen.backend import compile_ir
from tdgen.base.diagnostics import warning
from tdgen.base.limits import Limits
from tdgen.cli.gpu_options import add_gpu_options, gpu_arguments, read_text, write_output
from tdgen.cli.options import add_limit_option
from tdgen.cli.report import Reporter


def configure(parser: argparse.ArgumentParser) -> None:
    add_gpu_options(parser)
    parser.add_argument("--keep-going", action="store_true", help="after an error, go on to the next function")
    parser.add_argument(
        "--print-after-all", "-print-after-all", action="store_true", help="show each stage on standard error"
    )
    add_limit_option(parser, ["input-size", "type-size", "operations"])
    for older in ("--max-type-size", "--max-operations"):
        parser.add_argument(older, type=int, help=argparse.SUPPRESS)


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    args.max_input_size = dict(args.limits).get("input_size", args.max_input_size)
    compilation = compile_ir(
        read_text(args, help="bitcode must first be turned into text, with llvm-dis"),
        keep_going=args.keep_going,
        trace=partial(print, file=sys.stderr) if args.print_after_all else None,
        limits=Limits(**dict(args.limits)),
        max_type_size=args.max_type_size,
        max_operations=args.max_operations,
        **gpu_arguments(args, packages=("gcn", "r600")),
    )
    reporter.report(compilation.diagnostics)
    if not compilation.text and not compilation.diagnostics:
        reporter.report([warning("the input defines no function, so there is nothing to compile", None)])
    write_output(args, compilation.text.encode(), complete=not compilation.diagnostics)
    return 1 if compilation.diagnostics else 0
