"""`tdgen init`: writes a starter project."""

from __future__ import annotations

import argparse
import os
import shlex
import sys
from pathlib import Path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.paths import real_path
from tdgen.base.wording import one_line
from tdgen.cli.report import Reporter


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", default=Path(), type=Path, metavar="DIR", help="default: here")
    parser.add_argument(
        "--backend", choices=["hatchling", "setuptools"], default="hatchling", help="what builds its wheel"
    )


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    # Loaded here, so that `--help` need not wait for Jinja.
    from tdgen.integrations.starter import starter_files

    files = {
        args.folder / name: text for name, text in starter_files(real_path(args.folder).name, args.backend).items()
    }
    ignore_list = args.folder / ".gitignore"
    if taken := [path for path in files if os.path.lexists(path) and path != ignore_list]:
        help = "name a new folder, as in `tdgen init mycpu`; to set up a project that exists, copy from that"
        raise TdgenError(error(f"'{path}' exists", None, help=help if path is taken[-1] else None) for path in taken)
    for path, text in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8", newline="\n") as file:  # A new repository may have its ignore list.
                file.write("\n" * bool(file.tell()) + text)
        except OSError as failure:
            raise TdgenError([error(f"cannot write '{path}': {failure.strerror}", None)]) from None
    move = [] if args.folder == Path() else [f"cd {shlex.quote(str(args.folder))}"]
    steps = [
        *move,
        "tdgen",
        "tdgen asm programs/sum.s",
        "python -m pip install pytest",
        "python -m pytest",
        "python -m pip wheel . -w dist",
    ]
    lines = [*(f"wrote {path}" for path in files), "", "Next:", *(f"  {step}" for step in steps)]
    sys.stdout.buffer.write(os.fsencode("".join(f"{one_line(line)}\n" for line in lines)))
    return 0
