"""`tdgen lint`: warns of mistakes that the language lets pass, and reports what the main job would refuse."""

from __future__ import annotations

import argparse
import dataclasses
import sys
from collections import Counter
from pathlib import Path

from tdgen.base.diagnostics import Diagnostic, Severity, TdgenError
from tdgen.base.revisions import Revision, repository_of
from tdgen.base.wording import counted
from tdgen.cli.options import add_part_options, add_read_options, add_source_argument, configuration, sources
from tdgen.cli.report import Reporter, print_result
from tdgen.driver.settings import Config
from tdgen.review.lint import lint
from tdgen.review.lint.annotations import as_github, as_sarif
from tdgen.review.lint.rules import DEFAULT_RULES, OPT_IN_RULES, RULES, rule_help


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    default, others = ("".join(f"  {n:24}{m}\n" for n, m in rules.items()) for rules in (DEFAULT_RULES, OPT_IN_RULES))
    parser.epilog = (
        f"rules:\n{default}\nrules that run only if selected:\n{others}\n"
        "To silence a rule on one line, end it with: // tdgen: ignore[RULE]"
    )
    add_source_argument(parser)
    for flag, help in (
        ("--select", "run only these rules"),
        ("--extend-select", "run these rules too"),
        ("--ignore", "do not run these rules"),
    ):
        parser.add_argument(flag, metavar="RULE,...", type=_rule_names, action="extend", default=[], help=help)
    parser.add_argument("--strict", action=argparse.BooleanOptionalAction, help="exit 1 if there is any warning")
    parser.add_argument("--base", metavar="REV", help="leave out the warnings that this git revision has too")
    help = "sarif and github go to standard output, for a code host to put on the lines"
    parser.add_argument("--format", choices=["text", "sarif", "github"], default="text", help=help)
    add_part_options(parser)
    add_read_options(parser)


def _rule_names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for name in names:
        if name not in RULES:
            raise argparse.ArgumentTypeError(f"there is no rule '{name}'; {rule_help(name)}")
    return names


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    config = dataclasses.replace(_with_rules(configuration(args), args), sources=sources(args))
    diagnostics = lint(config, None if args.base is None else _base(args, config), reporter.progress)
    _print(diagnostics, args.format, config, reporter)
    rules = Counter(each.rule or "other" for each in diagnostics if each.severity is Severity.WARNING)
    if rules and args.diagnostics == "text":
        tally = ", ".join(f"{count} {rule}" for rule, count in rules.most_common())
        print(f"{counted(rules.total(), 'warning' if args.base is None else 'new warning')}: {tally}", file=sys.stderr)
    is_strict = config.lint_strict if args.strict is None else args.strict
    return int(any(each.severity is Severity.ERROR for each in diagnostics) or bool(rules and is_strict))


def _with_rules(config: Config, args: argparse.Namespace) -> Config:
    """To ask for a rule by name runs it even where the project ignores it."""
    if args.select:
        config = dataclasses.replace(config, lint_select=tuple(args.select), lint_extend_select=(), lint_ignore=())
    return dataclasses.replace(
        config,
        lint_extend_select=(*config.lint_extend_select, *args.extend_select),
        lint_ignore=(*(name for name in config.lint_ignore if name not in args.extend_select), *args.ignore),
    )


def _base(args: argparse.Namespace, config: Config) -> Config:
    """The revision's own settings. Those that cannot be read may be what the change mends, so today's stand in."""
    revision = Revision(repository_of(config.sources[0].absolute()), args.base)
    try:
        base = configuration(args, revision)
    except TdgenError:
        return dataclasses.replace(config, provider=revision)
    return dataclasses.replace(base, sources=config.sources if args.path else base.sources or config.sources)


def _print(diagnostics: list[Diagnostic], format: str, config: Config, reporter: Reporter) -> None:
    if format == "text":
        reporter.report(diagnostics)
        return
    reporter.clear_progress()
    try:
        top = repository_of(config.sources[0].absolute())
    except TdgenError:
        top = Path.cwd()
    for text in [as_sarif(diagnostics, top)] if format == "sarif" else as_github(diagnostics, top):
        print_result(text)
    sys.stdout.flush()
