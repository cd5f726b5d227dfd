"""Fuzzes one reader with atheris, guided by coverage.

    PYTHONPATH=tests python -m fuzzing.campaign READER FOLDER [SECONDS]

FOLDER keeps the corpus, and the first input and traceback of each distinct fault. The run goes on after a fault.
"""

import random
import signal
import sys
import traceback
from pathlib import Path

import atheris

from .mutation import mutated

with atheris.instrument_imports(include=["tdgen"], exclude=["tdgen.generated"]):
    from .readers import READERS, feed

_HANG_SECONDS = 60
_LONGEST_INPUT = 20_000


def _interrupt(signal_number, frame):
    raise TimeoutError(f"no answer after {_HANG_SECONDS} s of processor time")


def _keep_fault(folder, data, fault):
    place = traceback.extract_tb(fault.__traceback__)[-1]
    name = f"fault-{type(fault).__name__}-{Path(place.filename).stem}-{place.lineno}"
    if not (folder / f"{name}.input").exists():
        (folder / f"{name}.input").write_bytes(data)
        (folder / f"{name}.log").write_text("".join(traceback.format_exception(fault, limit=-12)), encoding="utf-8")
        print(name, file=sys.stderr)


def main(name, folder, seconds="900"):
    reader, corpus = READERS[name], Path(folder, "corpus")
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = reader.seeds()
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)

    def run(data):
        signal.setitimer(signal.ITIMER_PROF, _HANG_SECONDS)
        try:
            feed(reader, data)
        except Exception as fault:
            _keep_fault(corpus.parent, data, fault)

    def mutate(data, max_size, seed):
        draw = random.Random(seed)
        if not reader.is_text or draw.random() < 0.1:
            return atheris.Mutate(data, max_size)
        return mutated(data.decode(errors="replace"), draw.choice(seeds).decode(), draw).encode()[:max_size]

    signal.signal(signal.SIGPROF, _interrupt)
    flags = [f"-max_total_time={seconds}", f"-max_len={_LONGEST_INPUT if reader.is_text else 64}"]
    atheris.Setup([name, str(corpus), *flags, f"-artifact_prefix={folder}/"], run, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
