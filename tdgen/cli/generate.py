"""`tdgen generate`: writes the Python tables, or checks that they are fresh."""

from __future__ import annotations

import argparse
import dataclasses
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.paths import real_path
from tdgen.base.wording import counted
from tdgen.cli.options import (
    add_part_options,
    add_read_options,
    add_source_argument,
    configuration,
    sources,
    start_from_root,
    usage_error,
)
from tdgen.cli.report import Reporter
from tdgen.driver.settings import Config

if TYPE_CHECKING:
    from tdgen.driver.workspace import Workspace
    from tdgen.emit.output import Change


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_argument(parser)
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="write the packages here")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing; show a diff and exit 1 if DIR is stale")
    mode.add_argument("--watch", action="store_true", help="run again whenever an input changes")
    add_part_options(parser)
    parser.add_argument(
        "--standalone",
        action=argparse.BooleanOptionalAction,
        help="copy the runtime into each package, so that it runs without tdgen",
    )
    parser.add_argument(
        "--templates", metavar="DIR", type=Path, action="append", help="also render the Jinja templates in this folder"
    )
    parser.add_argument("--templates-only", action=argparse.BooleanOptionalAction, help="write no Python tables")
    parser.add_argument("-d", "--depfile", metavar="FILE", type=Path, help="list the inputs here, for Make or Ninja")
    parser.add_argument(
        "--stamp", metavar="FILE", type=Path, help="touch this file after each good run; it is the depfile's target"
    )
    parser.add_argument("--tracked", action="store_true", help="exit 1 if git does not track every generated file")
    add_read_options(parser)


def has_no_action(args: argparse.Namespace) -> bool:
    """Whether a file is named and nothing is asked of it, for which llvm-tblgen prints the records."""
    asked = args.output, args.check, args.watch, args.templates, args.depfile, args.stamp, args.tracked
    chosen = args.skip, args.only, args.standalone, args.templates_only
    if not args.path or os.path.isdir(args.path) or any(asked + chosen):
        return False
    return configuration(args).output is None


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    if args.check and (args.depfile or args.stamp):
        usage_error(args, "--check writes nothing, so it takes neither -d nor --stamp")
    if args.watch:
        from tdgen.cli.watch import watch

        return watch(lambda: _settings(args)[0], lambda workspace: _generate(args, reporter, workspace), reporter)
    changes, _ = _generate(args, reporter)
    if not args.check:
        return 0
    for change in changes:
        sys.stdout.buffer.write(change.diff().encode(errors="replace"))
        sys.stdout.flush()
        help = "run the same command without --check" if change is changes[-1] else None
        reporter.report([error(f"'{change.path}' is {change.kind}", None, help=help)])
    return 1 if changes else 0


def _settings(args: argparse.Namespace) -> tuple[Config, Path]:
    """The project's, under the flags; and the output folder."""
    flags = {
        "sources": sources(args),
        "output": args.output,
        "standalone": args.standalone,
        "templates": args.templates and tuple(args.templates),
        "templates_only": args.templates_only,
    }
    config = dataclasses.replace(configuration(args), **{key: each for key, each in flags.items() if each is not None})
    if config.output is None:
        usage_error(args, "give -o DIR, or set 'output' in [tool.tdgen] of pyproject.toml")
    return config, config.output


def _generate(
    args: argparse.Namespace, reporter: Reporter, workspace: Workspace | None = None
) -> tuple[list[Change], list[Path]]:
    """What changed or would change, and the files that were read."""
    # Loaded here, so that `--help` need not wait for Jinja.
    from tdgen.driver import job
    from tdgen.driver.bookkeeping import bookkeeping, input_files, untracked
    from tdgen.emit.writer import check_output, write_output

    config, folder = _settings(args)
    try:
        generated = job.render(config, reporter.progress, workspace)
    except TdgenError:
        # Only now, so that a good run does not pay for the search.
        if not start_from_root(args, reporter):
            raise
        return _generate(args, reporter, workspace)
    reporter.report(generated.diagnostics)
    output = generated.output
    if _shares_the_folder(config.sources, folder, configuration(args)):
        output = dataclasses.replace(output, complete=False)
    with bookkeeping(config, generated, folder, args.depfile, args.stamp):
        changes = (check_output if args.check else write_output)(output, folder)
    if args.tracked and not (args.check and changes) and (strays := untracked(output.files(folder), folder)):
        message = f"git does not track {counted(len(strays), 'generated file')}, such as '{strays[0]}'"
        raise TdgenError([error(message, None, help=f"run `git add {shlex.quote(str(folder))}`")])
    return changes, input_files(config, generated)


def _shares_the_folder(paths: tuple[Path, ...], folder: Path, project: Config) -> bool:
    """Whether the project's own sources write there too. Their packages are no orphans."""
    if project.output is None or real_path(project.output) != real_path(folder):
        return False
    return not set(map(real_path, project.sources)) <= set(map(real_path, paths))
