"""`tdgen graph`: shows what a record depends on, or what an edit reaches."""

from __future__ import annotations

import argparse
import dataclasses
from collections.abc import Sequence
from pathlib import Path

from tdgen.base.diagnostics import TdgenError, error
from tdgen.cli.options import add_read_options, read_options
from tdgen.cli.report import Reporter, print_result
from tdgen.evaluate import read_roots
from tdgen.records import RecordSet
from tdgen.records.graph import RELATIONS
from tdgen.review.graph.formats import FORMATS
from tdgen.review.graph.picture import View, named_nodes, picture
from tdgen.review.lookup import near_names

_DEPTH = 2
_RELATIONS = {relation.replace(" ", "-"): relation for relation in RELATIONS}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a .td file, or a folder of them")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="records, classes or multiclasses; may be globs (default: everything)"
    )
    direction = parser.add_mutually_exclusive_group()
    direction.add_argument(
        "--depends",
        dest="reaches",
        action="store_false",
        default=None,
        help="what NAME depends on (default for records)",
    )
    direction.add_argument(
        "--reaches", action="store_true", default=None, help="what an edit to NAME reaches (default for the others)"
    )
    parser.add_argument("--depth", metavar="N", type=_depth, help=f"steps to follow, or 'all' (default: {_DEPTH})")
    parser.add_argument("--relation", choices=_RELATIONS, action="append", help="follow only this kind of edge")
    parser.add_argument("--no-fold", action="store_true", help="draw each record on its own")
    parser.add_argument("--format", choices=FORMATS, default="tree")
    add_read_options(parser)


def _depth(text: str) -> str:
    if text != "all" and not (text.isascii() and text.isdigit() and len(text) < 10):
        raise argparse.ArgumentTypeError(f"expected a whole number or 'all', not '{text}'")
    return text


def run(args: argparse.Namespace, reporter: Reporter) -> int:
    options = dataclasses.replace(read_options(args, reporter), warn_unused_arguments=False)
    roots = list(read_roots(args.path, options))
    _check_known(args.names, roots)
    depth = args.depth or (_DEPTH if args.names else "all")
    relations = [_RELATIONS[name] for name in args.relation or _RELATIONS]
    view = View(args.reaches, None if depth == "all" else int(depth), relations, fold=not args.no_fold)
    pictures = []
    for records in roots:
        starts = list(dict.fromkeys(node for name in args.names for node in named_nodes(records, name)))
        if starts or not args.names:
            pictures.append(picture(records, starts, view))
    reporter.clear_progress()
    print_result(FORMATS[args.format](pictures))
    return 0


def _check_known(names: Sequence[str], roots: Sequence[RecordSet]) -> None:
    for name in names:
        if not any(named_nodes(records, name) for records in roots):
            known = [each for records in roots for each in (*records, *records.classes, *records.multiclasses)]
            message = f"no record, class or multiclass is called '{name}'"
            raise TdgenError([error(message, None, help=near_names(name, known))])
