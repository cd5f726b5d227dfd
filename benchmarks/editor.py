"""Times `tdgen lsp` beside tblgen-lsp-server on a file that a root includes, and measures its memory over many edits.

    python -m benchmarks.editor [--edits N] [--settle-every N] [--other PATH] FILE.td [-I DIR]...

Each edit misspells the parent of a def or defm, or undoes that. Times are by the clock, so run nothing beside it.
Memory is the proportional set size of the server and its processes, which only Linux reports.
"""

from __future__ import annotations

import argparse
import random
import re
import shutil
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.lsp_client import Client
from benchmarks.processes import TDGEN

_PARENT = re.compile(r"^defm? +\w+ *: *([A-Z]\w+)<", re.MULTILINE)


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def megabytes(pid: int) -> float:
    try:
        own = re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    except OSError:  # It has ended.
        return 0
    children = [
        child for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]
    return (int(own[1]) / 1024 if own else 0) + sum(megabytes(int(child)) for child in children)


def megabytes_at_rest(client: Client) -> float:
    time.sleep(2)  # for the processes that are ending
    return megabytes(client.process.pid)


def measure(name: str, command: list[str], file: Path, edits: int, settle_every: int | None) -> None:
    """A server that has no `settle_every` gives its last word at once."""
    text, draw, started = file.read_text(encoding="utf-8"), random.Random(0), time.perf_counter()
    uses = list(_PARENT.finditer(text))
    client = Client(command, {"textDocument": {"publishDiagnostics": {"versionSupport": True}}}, patience=600)

    def definition(use: re.Match[str]) -> object:
        place = {"line": text.count("\n", 0, use.start(1)), "character": use.start(1) - use.start()}
        return client.ask("textDocument/definition", textDocument={"uri": file.as_uri()}, position=place)

    def errors(edited: str) -> int:
        client.show(file, edited)
        return sum(each["severity"] == 1 for each in client.first_diagnostics(file))

    false_errors = errors(text)
    definition(uses[0])
    print(f"{name}: first answer {time.perf_counter() - started:.2f} s, {false_errors} errors in the unchanged file")
    if settle_every:
        client.settle()
    sample = draw.sample(uses, min(20, len(uses)))
    answer = statistics.median(seconds(partial(definition, use)) for use in sample)
    print(f"  definition {answer * 1000:.1f} ms, {sum(map(bool, map(definition, sample)))} of {len(sample)} found")
    before, first, settled = megabytes_at_rest(client), [], []
    for number in range(1, edits + 1):
        end = draw.choice(uses).end(1)
        edited = f"{text[:end]}Qq{text[end:]}" if number % 2 else f"{text}// {number}\n"
        first.append(seconds(partial(errors, edited)))
        if settle_every and (number % settle_every == 0 or number == edits):
            settled.append(first[-1] + seconds(client.settle))
    print(
        f"  an edit's first diagnostics {statistics.median(first) * 1000:.0f} ms, at worst {max(first) * 1000:.0f} ms"
    )
    if settled:
        print("  settled after " + ", ".join(f"{each:.1f}" for each in settled) + " s")
    print(f"  memory {before:.0f} MB, and {megabytes_at_rest(client):.0f} MB after {edits} edits", flush=True)
    client.end()


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("file", type=Path)
    parser.add_argument("-I", dest="folders", action="append", default=[])
    parser.add_argument("--edits", type=int, default=500)
    parser.add_argument(
        "--settle-every", type=int, default=125, help="after an odd edit there is an error, and no lint"
    )
    parser.add_argument("--other", default=shutil.which("tblgen-lsp-server-22") or shutil.which("tblgen-lsp-server"))
    options = parser.parse_args()
    file = options.file.resolve()
    flags = [f"--tablegen-extra-dir={folder}" for folder in (*options.folders, file.parent)]
    measure("tdgen lsp", [*TDGEN, "lsp", *flags], file, options.edits, options.settle_every)
    if options.other:
        measure("tblgen-lsp-server", [options.other, "--log=error", *flags], file, min(options.edits, 50), None)


if __name__ == "__main__":
    main()
