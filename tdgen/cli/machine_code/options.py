"""The options of both commands, the machine that they choose, and how results are printed."""

from __future__ import annotations

import argparse
import importlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.source import SourceFile, Span
from tdgen.base.wording import one_of
from tdgen.cli.gpu_options import load_package
from tdgen.cli.options import add_limit_option, usage_error
from tdgen.driver.settings import find_config
from tdgen.runtime.asm.machine import Machine
from tdgen.runtime.asm.program import Program, Statement

_GPU_PACKAGE = "gcn"


def add_machine_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", nargs="?", default="-", metavar="FILE", help="default: standard input")
    parser.add_argument("-o", dest="output", default="-", metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--tables", type=Path, metavar="DIR", help="a generated package, or a folder of them; default: the project's"
    )
    parser.add_argument("--mcpu", "-mcpu", metavar="CPU", help="a processor of the tables, or a GPU such as gfx900")
    parser.add_argument(
        "--mattr", "-mattr", action="append", default=[], metavar="+A,-B", help="turn features on or off"
    )
    parser.add_argument("--byte-order", choices=["little", "big"], help="default: what the tables say, or little")
    parser.add_argument("--syntax", metavar="VARIANT", help="the name or number of a syntax variant")
    parser.add_argument("--no-aliases", action="store_true", help="print each instruction in its own form")
    parser.add_argument("--origin", type=_address, metavar="ADDRESS", help="the address of the first byte; default: 0")
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each statement")
    add_limit_option(parser, ["program-size", "bad-lines"])
    parser.add_argument("--max-input-size", type=int, metavar="BYTES", help="the same as --limit program-size=BYTES")
    parser.set_defaults(size_limit="program_size")


def _address(text: str) -> int:
    try:
        if 0 <= (address := int(text, 0)) < 1 << 63:
            return address
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected an address such as 0x8000, not '{text}'")


def limit_arguments(args: argparse.Namespace) -> dict[str, Any]:
    """As keyword arguments of a machine's methods. Sets the size to which input is read."""
    limits = Limits(**dict(args.limits))
    if args.max_input_size is None:
        args.max_input_size = limits.program_size
    return {"max_size": args.max_input_size, "max_errors": limits.bad_lines}


def chosen_machine(args: argparse.Namespace, byte_order: Any = None) -> Machine:
    """`byte_order` is the input's own, if it has one."""
    package = _package(args)
    if package is None or _is_for_gpus(package):
        if args.mcpu is None:
            usage_error(args, "--mcpu is needed: a GPU such as tahiti, gfx900 or gfx1030")
        from tdgen.backend.assembler.machine import machine_for  # Other targets need not wait for the back end.

        return machine_for(package, args.mcpu, ",".join(args.mattr).split(","))
    try:
        return Machine(
            package,
            ",".join(args.mattr),
            processor=args.mcpu,
            byte_order=args.byte_order or byte_order,
            variant=args.syntax,
            aliases=not args.no_aliases,
        )
    except (ValueError, ImportError) as failure:
        raise TdgenError([error(str(failure), None)]) from None


def _package(args: argparse.Namespace) -> ModuleType | None:
    """None for tdgen's own tables, which its GPUs mean wherever the command is run."""
    folder = args.tables
    if folder is None:
        if args.mcpu and args.mcpu in _own_processors():
            return None
        if (folder := find_config().output) is None:
            if args.mcpu:
                return None
            usage_error(args, "give --tables DIR, or --mcpu with a GPU, or run this in a project that has [tool.tdgen]")
    found = [folder] if _is_package(folder) else sorted(filter(_is_package, folder.glob("*")))
    if not found:
        help = "give the folder that you passed to `tdgen -o`" if args.tables else "run `tdgen` to make them"
        raise TdgenError([error(f"'{folder}' has no generated package", None, help=help)])
    if len(found) == 1:
        return load_package(found[0], "machine")
    for each in sorted(found, key=lambda each: each.name != _GPU_PACKAGE):
        if args.mcpu in (package := load_package(each, "machine")).features.PROCESSORS:
            return package
    if folder / _GPU_PACKAGE in found:
        return load_package(folder, _GPU_PACKAGE)
    help = f"choose one with --tables {one_of(found)}"
    raise TdgenError([error(f"'{folder}' has {len(found)} packages", None, help=help)])


def _is_package(folder: Path) -> bool:
    return (folder / "instructions.py").is_file()


def _own_processors() -> Iterable[str]:
    packages = (importlib.import_module(f"tdgen.generated.{name}") for name in (_GPU_PACKAGE, "r600"))
    return [processor for package in packages for processor in package.features.PROCESSORS]


def _is_for_gpus(package: ModuleType) -> bool:
    """Whether it was made from tdgen's defs/, or from an edited copy. Most are told without loading their tables."""
    has_waves = any(feature.flag == "wavefrontsize64" for feature in package.features.FEATURES.values())
    return has_waves and "tables" in package.__all__ and "WaveSizes" in package.tables.TABLES


def diagnostics(program: Program, args: argparse.Namespace) -> Iterator[Diagnostic]:
    name = input_name(args)
    file = SourceFile(name, program.source)
    for message, start, end, help, limit in program.problems:
        if limit:
            yield error(message, None, help=f"raise the limit with --limit {limit.replace('_', '-')}=N")
        elif start is None or end is None:
            yield error(f"{name}: {message}", None, help=help)
        else:
            yield error(message, Span(file, start, end), help=help)


def input_name(args: argparse.Namespace) -> str:
    return "<stdin>" if args.input == "-" else str(args.input)


def as_json(statements: Iterable[Statement]) -> str:
    """`line` is left out where the input has no lines, and `name` is null for data."""
    rows = (
        {
            **({"line": line} if line else {}),
            "text": text.replace("\t", " "),
            "bytes": data.hex(),
            "address": address,
            "name": name,
        }
        for name, text, data, address, line in statements
    )
    return "".join([f"{json.dumps(row)}\n" for row in rows])
