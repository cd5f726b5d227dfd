"""Compares tdgen with llvm-tblgen on generated programs.

    PYTHONPATH=tests python -m fuzzing.differential COUNT [--first SEED] [--shrink]

It prints each program on which they differ, and a count of each outcome.
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
from collections import Counter
from typing import NamedTuple

from tdgen.base.diagnostics import Severity, TdgenError
from tdgen.base.source import SourceFile
from tdgen.emit.json_dump import dump_json
from tdgen.evaluate import ReadOptions, read_text

from .explanations import explanation
from .programs import program
from .shrinking import shrunk

_ANONYMOUS = re.compile(r"anonymous_\d+")

_DIFFERENCES = ("records differ", "only tdgen refuses", "only llvm-tblgen refuses")


class Outcome(NamedTuple):
    kind: str
    detail: str = ""

    @property
    def is_difference(self):
        return self.kind in _DIFFERENCES


def _comparable(dump):
    """The fields of the records that a `def` wrote. Anonymous names are unspecified, so a digest stands for one."""
    records = {name: record for name, record in json.loads(dump).items() if not name.startswith("!")}

    def fields(name, outer=()):
        record = {key: value for key, value in records[name].items() if key not in ("!locs", "!name")}
        record["!fields"] = sorted(record["!fields"])
        return {key: unnumbered(json.dumps(value, sort_keys=True), (*outer, name)) for key, value in record.items()}

    def unnumbered(text, outer):
        return _ANONYMOUS.sub(lambda match: "itself" if match[0] in outer else digest(match[0], outer), text)

    def digest(name, outer):
        content = sorted(fields(name, outer).items()) if name in records else None
        return hashlib.sha256(repr(content).encode()).hexdigest()[:8]

    written = [name for name, each in records.items() if not each["!anonymous"] or "Written" in each["!superclasses"]]
    return Counter((_ANONYMOUS.sub("anonymous", name), *item) for name in written for item in fields(name).items())


def compare(text, tblgen):
    outcome = _compare(text, tblgen)
    reason = explanation(f"{outcome.kind}: {outcome.detail}", text)
    return Outcome(reason, outcome.detail) if reason else outcome


def _compare(text, tblgen):
    theirs = subprocess.run([tblgen, "--dump-json"], input=text, capture_output=True, encoding="utf-8", timeout=60)
    try:
        ours, refusal = "".join(dump_json(read_text(SourceFile("<stdin>", text), ReadOptions()))), None
    except TdgenError as failure:
        refusal = next(each.message for each in failure.diagnostics if each.severity is Severity.ERROR)
    if theirs.returncode not in (0, 1):
        return Outcome("llvm-tblgen crashes")
    if theirs.returncode:
        message = re.search(r"error: *(.*)|$", theirs.stderr)[1] or "(no message)"
        return Outcome("both refuse" if refusal else "only llvm-tblgen refuses", message)
    if refusal:
        return Outcome("only tdgen refuses", refusal)
    wanted, found = _comparable(theirs.stdout), _comparable(ours)
    if wanted != found:
        return Outcome("records differ", f"{min(wanted - found, default=())} became {min(found - wanted, default=())}")
    return Outcome("same records")


def _gist(outcome):
    """What must stay the same while a program shrinks."""
    return outcome.kind, "refuses" in outcome.kind and re.sub(r"'.*'|\d+", "", outcome.detail)[:12]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--shrink", action="store_true", help="print a small program for each difference")
    parser.add_argument("--tblgen", default="llvm-tblgen-22")
    args = parser.parse_args()
    outcomes = Counter()
    for seed in range(args.first, args.first + args.count):
        outcome = compare(program(seed), args.tblgen)
        outcomes[outcome.kind] += 1
        if outcome.is_difference:
            print(f"// seed {seed}: {outcome.kind}: {outcome.detail[:300]}", flush=True)
            if args.shrink:
                print(shrunk(program(seed), lambda text, o=outcome: _gist(compare(text, args.tblgen)) == _gist(o)))
    print(*(f"{count:7,} {kind}" for kind, count in outcomes.most_common()), sep="\n")
    sys.exit(any(Outcome(kind).is_difference for kind in outcomes))


if __name__ == "__main__":
    main()
