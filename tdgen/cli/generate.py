"""`tdgen generate`: writes the Python tables, or checks that they are fresh."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tdgen.base.diagnostics import error
from tdgen.cli.options import add_read_options, add_source_argument, configuration, sources, usage_error
from tdgen.cli.report import Reporter
from tdgen.driver.settings import Config

if TYPE_CHECKING:
    from tdgen.emit.output import Change


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_argument(parser)
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="write the packages here")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="write nothing; show a diff and exit 1 if DIR is stale")
    mode.add_argument("--watch", action="store_true", help="run again whenever an input changes")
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
    add_read_options(parser)


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    if args.check and (args.depfile or args.stamp):
        usage_error(args, "--check writes nothing, so it takes neither -d nor --stamp")
    if args.watch:
        from tdgen.cli.watch import watch

        return watch(lambda: _settings(args)[0], lambda: _generate(args, reporter), reporter)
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
        usage_error(
            args, "give -o DIR, or set 'output' in [tool.tdgen] of pyproject.toml; --print-records needs neither"
        )
    return config, config.output


def _generate(args: argparse.Namespace, reporter: Reporter) -> tuple[list[Change], list[Path]]:
    """What changed or would change, and the files that were read."""
    # Loaded here, so that `--help` need not wait for Jinja.
    from tdgen.driver import job
    from tdgen.emit.writer import check_output, write_output

    config, folder = _settings(args)
    generated = job.render(config, reporter.progress)
    reporter.report(generated.diagnostics)
    output = generated.output
    if _shares_the_folder(config.sources, folder, configuration(args)):
        output = dataclasses.replace(output, complete=False)
    inputs = job.input_files(config, generated)
    targets = [args.stamp] if args.stamp else job.output_files(generated, folder)
    dependencies = job.dependencies(config, inputs, targets, [folder, args.depfile.parent]) if args.depfile else ""
    changes = (check_output if args.check else write_output)(output, folder)
    if args.depfile:
        job.write_beside(args.depfile, dependencies, inputs)
    if args.stamp:
        job.touch(args.stamp)
    return changes, inputs


def _shares_the_folder(paths: tuple[Path, ...], folder: Path, project: Config) -> bool:
    """Whether the project's own sources write there too. Their packages are no orphans."""
    if project.output is None or project.output.resolve() != folder.resolve():
        return False
    return not {path.resolve() for path in project.sources} <= {path.resolve() for path in paths}
