"""Times the selector on seeded random blocks, made from the rows of the table that it selects with.

    python -m benchmarks.selection [PACKAGE_FOLDER [PROCESSOR]]

The package is generated/gcn unless given. Hooks give constant answers, so that any table can be timed. A node counts
if it is selected or folded: inputs and other leaves that are passed through do not. No block is selected twice.
"""

from __future__ import annotations

import gc
import importlib
import random
import sys
import time
from pathlib import Path
from types import ModuleType

from benchmarks.sample_dags import DagMaker, constant_hooks, new_input
from tdgen.runtime import Node, Rule, SelectionError, Selector, Value, enabled_features

_ROWS_IN_BLOCK = 100
_BLOCKS = 200
_ROUNDS = 5
_PASSED_THROUGH = ("input", "timm", "cond")


def usable_rules(package: ModuleType, selector: Selector) -> list[Rule]:
    """Those whose DAG can be selected whole. Some tables leave certain constants to code of their own."""
    maker, usable = DagMaker(package), []
    for rule in selector.rules:
        try:
            if selector.select([maker.make(rule).node]).instructions:
                usable.append(rule)
        except SelectionError:
            continue
    return usable


def random_block(package: ModuleType, rules: list[Rule], rng: random.Random) -> list[Node]:
    """Half of the operands are the results of earlier rows, so that nodes are shared and some can be folded."""
    results: dict[str, list[Value]] = {}

    def operand(type: str) -> Value:
        return rng.choice(results[type][-8:]) if type in results and rng.random() < 0.5 else new_input(type)

    maker, block = DagMaker(package, operand), []
    for rule in rng.choices(rules, k=_ROWS_IN_BLOCK):
        block.append(maker.make(rule).node)
        if block[-1].types:
            results.setdefault(block[-1].types[0], []).append(block[-1])
    return block


def count_nodes(block: list[Node]) -> int:
    seen, pending = set(block), list(block)
    while pending:
        fresh = {operand.node for operand in pending.pop().operands} - seen
        seen |= fresh
        pending += fresh
    return sum(node.op not in _PASSED_THROUGH for node in seen)


def nodes_a_second(selector: Selector, blocks: list[list[Node]]) -> float:
    """A block that fails, because a shared node cannot be folded, counts in the time but not in the nodes."""
    counts, nodes = list(map(count_nodes, blocks)), 0
    gc.collect()
    gc.freeze()  # Or the collector's passes over the blocks that wait would be timed too.
    start = time.process_time()
    for block, count in zip(blocks, counts, strict=True):
        try:
            selector.select(block)
        except SelectionError:
            continue
        nodes += count
    return nodes / (time.process_time() - start)


def main(folder: str = str(Path(__file__).parents[1] / "generated/gcn"), processor: str = "gfx900") -> None:
    sys.path.insert(0, str(Path(folder).parent))
    package = importlib.import_module(Path(folder).name)
    features, hooks = enabled_features(package, processor), constant_hooks(package)
    rules = usable_rules(package, Selector(package, features, hooks))
    start = time.process_time()
    selector = Selector(package, features, hooks)
    elapsed = time.process_time() - start
    print(f"{len(package.selection.RULES):,} rows, {len(selector.rules):,} switched on, {len(rules):,} drawn from")
    print(f"building the selector: {elapsed:.3f} s")
    rng = random.Random(0)
    for round in range(_ROUNDS):
        speed = nodes_a_second(selector, [random_block(package, rules, rng) for _ in range(_BLOCKS)])
        print(f"round {round + 1}: {speed:9,.0f} nodes a second" + ("" if round else " (the index is being built)"))


if __name__ == "__main__":
    main(*sys.argv[1:])
