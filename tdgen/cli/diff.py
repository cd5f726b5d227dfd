"""`tdgen diff`: says what a change to `.td` files does."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, TdgenError, error
from tdgen.base.providers import Provider
from tdgen.base.revisions import Revision, repository_of
from tdgen.base.wording import suggest
from tdgen.cli.options import add_part_options, add_read_options, configuration, usage_error
from tdgen.cli.report import Reporter, print_result, wants_colour
from tdgen.driver.settings import Config, key_span
from tdgen.evaluate.reading import evaluation_settings
from tdgen.review.diff import Comparison, Version, compare, read_paths, read_versions
from tdgen.review.diff.effects import CATEGORIES
from tdgen.review.diff.formats import as_json, as_markdown, as_text
from tdgen.review.diff.outline import EVERYTHING, Room
from tdgen.review.diff.working_tree import working_tree

_USAGE = "give one PATH to compare revisions of, or else OLD and NEW without --base or --head"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [OPTION...] OLD NEW\n       %(prog)s [OPTION...] [--base REV] [--head REV] [PATH]"
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = "categories of breaking change:\n" + "".join(f"  {n:14}{m}\n" for n, m in CATEGORIES.items())
    parser.add_argument(
        "paths",
        type=Path,
        nargs="*",
        metavar="PATH",
        help="two .td files or folders, or one to compare revisions of (default: 'sources' in [tool.tdgen])",
    )
    parser.add_argument("--base", metavar="REV", help="the old git revision (default: HEAD)")
    parser.add_argument("--head", metavar="REV", help="the new git revision (default: the working tree)")
    parser.add_argument("--format", choices=["text", "markdown", "json"], default="text")
    parser.add_argument("--all", action="store_true", help="name every record, in place of a few examples")
    parser.add_argument("--exit-code", action="store_true", help="exit 1 if anything changed")
    parser.add_argument("--fail-on", choices=["breaking"], help="exit 1 if the change is in a category below")
    help = "do not count these categories as breaking"
    parser.add_argument("--allow", metavar="CATEGORY,...", type=_categories, action="extend", default=[], help=help)
    add_part_options(parser)
    add_read_options(parser)


def _categories(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for name in names:
        if name not in CATEGORIES:
            raise argparse.ArgumentTypeError(f"there is no category '{name}'; {_category_help(name)}")
    return names


def _category_help(name: str) -> str:
    return suggest(name, CATEGORIES) or f"the categories are {', '.join(CATEGORIES)}"


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    match args.paths:
        case [] | [_]:
            old, new = read_versions(*_revisions(args), reporter.progress)
        case [old_path, new_path] if args.base is None and args.head is None:
            old, new = read_paths(old_path, new_path, configuration(args), reporter.progress)
        case _:
            usage_error(args, _USAGE)
    reporter.progress("comparing")
    comparison = compare(old, new, {*args.allow, *_allowed(new.config)}, tries_job=bool(args.fail_on))
    reporter.report(warning for root in comparison.roots for warning in root.warnings)
    room = EVERYTHING if args.all else Room()
    with evaluation_settings(new.config.limits):  # Values may be deeper than Python's usual stack.
        if args.format == "text":
            print_result(as_text(comparison, room, colour=wants_colour(sys.stdout)))
        else:
            print_result(as_json(comparison) if args.format == "json" else as_markdown(comparison, room))
    if args.fail_on and (refusal := _refusal(comparison)):
        sys.stdout.flush()
        reporter.report([refusal])
        return 1
    return int(args.exit_code and comparison.has_changes)


def _revisions(args: argparse.Namespace) -> tuple[Version, Version]:
    """Each with its own settings."""
    today = configuration(args) if args.head is None else None
    if today and not (args.paths or today.sources):
        usage_error(args, _USAGE)
    top = repository_of(Path.cwd() / (args.paths[0] if args.paths else today.file.name if today and today.file else ""))
    base = "HEAD" if args.base is None else args.base
    old = _version(args, f"revision {base}", Revision(top, base))
    if args.head is None:
        new = _version(args, "the working tree", working_tree(top))
    else:
        new = _version(args, f"revision {args.head}", Revision(top, args.head))
    if not (old.config.file or new.config.file or args.no_config):
        today = today or configuration(args)
    lender = next((each for each in (new.config, old.config, today) if each and each.file), new.config)
    if not (args.paths or lender.sources):
        usage_error(args, _USAGE)
    return _located(old, args.paths, lender), _located(new, args.paths, lender)


def _version(args: argparse.Namespace, label: str, provider: Provider) -> Version:
    if args.config and args.config.exists() and not provider.is_file(args.config):
        args = argparse.Namespace(**vars(args) | {"config": None, "no_config": True})
    try:
        return Version(label, configuration(args, provider))
    except TdgenError as failure:
        raise TdgenError(map(Version(label, Config()).labelled, failure.diagnostics)) from None


def _located(version: Version, paths: list[Path], lender: Config) -> Version:
    """A version with no settings yet is looked for where the other one is."""
    config = version.config
    if not config.file:
        config = dataclasses.replace(config, include_dirs=lender.include_dirs, limits=lender.limits)
    sources = tuple(paths) or config.sources or lender.sources
    return dataclasses.replace(version, config=dataclasses.replace(config, sources=sources))


def _allowed(config: Config) -> tuple[str, ...]:
    for name in config.diff_allow:
        if name not in CATEGORIES:
            span = key_span(config.file, "allow") if config.file else None
            raise TdgenError([error(f"there is no category '{name}'", span, help=_category_help(name))])
    return config.diff_allow


def _refusal(comparison: Comparison) -> Diagnostic | None:
    if categories := comparison.breaking:
        help = f"if that is meant, pass --allow {','.join(categories)}, or set 'allow' in [tool.tdgen.diff]"
        return error(f"the change is breaking: {', '.join(categories)}", None, help=help)
    if any(root.may_hide_breaking for root in comparison.roots) and "generation" not in comparison.allowed:
        help = "for a change that mends the old version, pass --allow generation"
        return error("cannot tell whether the change is breaking, for the reason above", None, help=help)
    return None
