"""`tdgen lint`: warns of mistakes that the language lets pass."""

from __future__ import annotations

import argparse
import sys
from collections import Counter

from tdgen.base.diagnostics import Severity
from tdgen.base.wording import counted
from tdgen.cli.options import add_read_options, add_source_argument, configuration, sources
from tdgen.cli.report import Reporter
from tdgen.review.lint import RULES, LintOptions, lint
from tdgen.review.lint.rules import rule_help


def configure(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    rules = "".join(f"  {name:20}{meaning}\n" for name, meaning in RULES.items())
    parser.epilog = f"rules:\n{rules}\nTo silence a rule on one line, end it with: // tdgen: ignore[RULE]"
    add_source_argument(parser)
    for flag, help in (("--select", "run only these rules"), ("--ignore", "do not run these rules")):
        parser.add_argument(flag, metavar="RULE,...", type=_rule_names, action="extend", default=[], help=help)
    parser.add_argument("--strict", action=argparse.BooleanOptionalAction, help="exit 1 if there is any warning")
    add_read_options(parser)


def _rule_names(text: str) -> list[str]:
    names = text.replace(",", " ").split()
    for name in names:
        if name not in RULES:
            raise argparse.ArgumentTypeError(f"there is no rule '{name}'; {rule_help(name)}")
    return names


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    config = configuration(args)
    # To ask for a rule by name runs it even where the project ignores it.
    chosen = LintOptions(
        tuple(args.select or config.lint_select), (*args.ignore, *(() if args.select else config.lint_ignore))
    )
    diagnostics = [
        each for path in sources(args) for each in lint(path, config.read_options(reporter.progress), chosen)
    ]
    reporter.report(diagnostics)
    rules = Counter(each.rule or "other" for each in diagnostics if each.severity is Severity.WARNING)
    if rules and args.diagnostics == "text":
        tally = ", ".join(f"{count} {rule}" for rule, count in rules.most_common())
        print(f"{counted(rules.total(), 'warning')}: {tally}", file=sys.stderr)
    is_strict = config.lint_strict if args.strict is None else args.strict
    return 1 if rules and is_strict else 0
