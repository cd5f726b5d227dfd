"""The options of `compile`, and the input, output and tables that it has in common with `asm` and `disasm`."""

from __future__ import annotations

import argparse
import importlib.util
import sys
from contextlib import nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.limits import Limits
from tdgen.emit.single_file import write_file

_STANDARD_STREAM = "-"
_CHUNK_SIZE = 1 << 20


def add_gpu_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", nargs="?", default=_STANDARD_STREAM, metavar="FILE", help="default: standard input")
    parser.add_argument("-o", dest="output", default=_STANDARD_STREAM, metavar="FILE", help="default: standard output")
    parser.add_argument("--mcpu", "-mcpu", required=True, metavar="GPU", help="such as tahiti, gfx900 or gfx1030")
    parser.add_argument(
        "--mattr", "-mattr", action="append", default=[], metavar="+A,-B", help="turn features on or off"
    )
    parser.add_argument("--tables", type=Path, metavar="DIR", help="use the packages that `tdgen -o DIR` generated")
    parser.add_argument(
        "--max-input-size", type=int, default=Limits().input_size, metavar="N", help="the same as --limit input-size=N"
    )
    parser.set_defaults(size_limit="input_size")


def gpu_arguments(args: argparse.Namespace, packages: tuple[str, ...] = ("gcn",)) -> dict[str, Any]:
    """What the options say, as keyword arguments of `compile_ir`."""
    return {
        "gpu": args.mcpu,
        "features": [change for changes in args.mattr for change in changes.split(",")],
        "package": args.tables and _package_for(args.mcpu, args.tables, packages),
        "name": _input_name(args),
        "max_size": args.max_input_size,
    }


def _package_for(gpu: str, folder: Path, names: tuple[str, ...]) -> ModuleType:
    """Of the named packages in a folder, the one that describes a GPU, or else the first."""
    present = [name for name in names if (folder / name).is_dir()] or names[:1]
    packages = [load_package(folder, name) for name in present]
    return next((package for package in packages if gpu in package.features.PROCESSORS), packages[0])


def load_package(folder: Path, name: str) -> ModuleType:
    """Imports the generated package `name` in a folder, or the one that the folder is."""
    candidates = (folder / name, folder)
    path = next((each for each in candidates if (each / "instructions.py").is_file()), None)
    spec = path and importlib.util.spec_from_file_location(f"_tdgen_tables_{name}", path / "__init__.py")
    if not spec or not spec.loader:
        help = "give the folder that you passed to `tdgen -o`"
        raise TdgenError([error(f"'{folder}' has no generated package '{name}'", None, help=help)])
    for stale in [module for module in sys.modules if module.startswith(f"{spec.name}.")]:
        del sys.modules[stale]  # An earlier command in this process may have loaded another folder's.
    package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(package)
    except (ImportError, OSError, SyntaxError) as failure:
        raise TdgenError([error(f"cannot load the tables in '{path}': {failure}", None)]) from None
    return package


def read_bytes(args: argparse.Namespace) -> bytes:
    """At most `args.max_input_size` of them, which is the limit that `args.size_limit` names."""
    data = bytearray()
    try:
        with nullcontext(sys.stdin.buffer) if args.input == _STANDARD_STREAM else open(args.input, "rb") as stream:
            while chunk := stream.read(_CHUNK_SIZE):
                data += chunk
                if len(data) > args.max_input_size:
                    passed = Limits(**{args.size_limit: args.max_input_size}).message(args.size_limit)
                    raise TdgenError([error(f"{_input_name(args)}: {passed}", None)])
    except OSError as failure:
        raise TdgenError([error(f"cannot read '{args.input}': {failure.strerror}", None)]) from None
    return bytes(data)


def read_text(args: argparse.Namespace, help: str | None = None) -> str:
    try:
        return read_bytes(args).decode()
    except UnicodeDecodeError as failure:
        message = f"{_input_name(args)} is not UTF-8 text: {failure.reason} at offset {failure.start}"
        raise TdgenError([error(message, None, help=help)]) from None


def write_output(args: argparse.Namespace, data: bytes, *, complete: bool) -> None:
    """A file is left as it was unless the output is complete, and the input is never replaced."""
    if args.output == _STANDARD_STREAM:
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
    elif complete:
        sources = [] if args.input == _STANDARD_STREAM else [Path(args.input)]
        write_file(Path(args.output), [data.decode(errors="surrogateescape")], sources)


def _input_name(args: argparse.Namespace) -> str:
    return "<stdin>" if args.input == _STANDARD_STREAM else str(args.input)
