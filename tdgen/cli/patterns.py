"""`tdgen patterns`: lists the selection table, for people or as JSON."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from tdgen.base.diagnostics import TdgenError, error
from tdgen.base.wording import suggest
from tdgen.cli.options import add_read_options, add_source_argument, read_options, sources
from tdgen.cli.report import Reporter
from tdgen.evaluate import read_roots
from tdgen.model.patterns import Rule, build_selection
from tdgen.model.target import Target
from tdgen.model.value_types import llvm_name
from tdgen.records import RecordSet
from tdgen.review.winners import conditions_of, readable

_DIGEST = re.compile(r"_[0-9a-f]{8}")
"""Most rows have no anonymous record, and need not be searched for one."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_argument(parser)
    parser.add_argument(
        "--root",
        metavar="NAME",
        action="append",
        default=[],
        help="only rows with this operator or fragment at the root of their source; may be a glob",
    )
    parser.add_argument(
        "--instruction",
        metavar="NAME",
        action="append",
        default=[],
        help="only rows that emit this instruction; may be a glob",
    )
    parser.add_argument("--json", action="store_true", help="print a list with one object for each row")
    add_read_options(parser)


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    entries: list[str] = []
    operators: set[str] = set()
    instructions: set[str] = set()
    options = read_options(args, reporter)
    for records in (records for path in sources(args) for records in read_roots(path, options)):
        reporter.report(records.diagnostics)
        target = Target(records)
        selection = build_selection(target)
        reporter.report(selection.warnings)
        operators.update(record.name for record in records.of_class("SDPatternOperator"))
        operators.update(rule.root for rule in selection.rules)
        instructions.update(target.instructions)
        rules = [rule for rule in selection.table if _is_wanted(rule, args.root, args.instruction)]
        entries += _as_json(rules, records) if args.json else _as_text(rules, records)
    _check_known(args.root, operators, "operator")
    _check_known(args.instruction, instructions, "instruction")
    text = "[\n" + ",\n".join(entries) + "\n]" if args.json else "\n".join(entries)
    sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
    return 0


def _is_wanted(rule: Rule, roots: Sequence[str], instructions: Sequence[str]) -> bool:
    if roots and not _matches([rule.root, *(check.name for check in rule.source.checks)], roots):
        return False
    return not instructions or _matches([emitted.instruction.name for emitted in rule.instructions], instructions)


def _matches(names: Iterable[str], globs: Sequence[str]) -> bool:
    return any(fnmatchcase(name, glob) for name in names for glob in globs)


def _check_known(globs: Iterable[str], names: Collection[str], noun: str) -> None:
    unknown = [glob for glob in globs if not _matches(names, [glob])]
    if unknown:
        raise TdgenError(error(f"no {noun} is called '{glob}'", None, help=suggest(glob, names)) for glob in unknown)


def _as_text(rules: Sequence[Rule], records: RecordSet) -> Iterator[str]:
    yield f"{records.path}: {len(rules):,} {'row' if len(rules) == 1 else 'rows'}, by priority"
    for rule in rules:
        row, span = rule.row, rule.record.span
        text = f"\n{row.source}\n  -> {row.result}"
        if conditions := conditions_of(row):
            text += f"\n  if {', '.join(conditions)}"
        yield readable(text, rule) if _DIGEST.search(text) else text
        yield f"  complexity {row.complexity}, cost {rule.priority.cost}, from {span.file.name}:{span.line}"


def _as_json(rules: Iterable[Rule], records: RecordSet) -> Iterator[str]:
    for rule in rules:
        row, span = rule.row, rule.record.span
        fields = {
            "root": rule.root,
            "types": [llvm_name(records[type]) if type in records else type for type in rule.source.types],
            "emits": rule.emits,
            **row._asdict(),
            "cost": rule.priority.cost,
            "size": rule.priority.code_size,
            "written": rule.written,
            "target": records.path.stem,
            "file": span.file.name,
            "line": span.line,
        }
        yield json.dumps(fields)
