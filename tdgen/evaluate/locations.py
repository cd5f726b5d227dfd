"""The places that `llvm-tblgen` gives for a record in `!locs`: its def, and some of the defms on the way to it.

LLVM unfolds a multiclass into each defm as it reads that, and adds the defm's place to each record in it. It passes
over those in a `foreach` or an `if` that could not be unfolded before, as it waits for one of the arguments.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from tdgen.base.source import Span
from tdgen.evaluate.expand.multiclasses import Foreach, If, MulticlassCall
from tdgen.evaluate.expand.record_bodies import RecordBody
from tdgen.records import Record


def locations(record: Record) -> list[Span]:
    assert isinstance(record._body, RecordBody)
    spans, awaited = [record.span], _awaited((), record._body.blocks)
    for origin in record.origins:
        if isinstance(call := origin.call, MulticlassCall):
            if not awaited and not call.is_parent:
                spans.append(origin.span)
            awaited = _awaited(_sources(awaited, call) if awaited else (), call.blocks)
    return spans


def _awaited(names: Iterable[str], blocks: Sequence[object]) -> set[str]:
    """The variables that some blocks wait for, with `names`, and each loop variable traced back to its list."""
    awaited = set(names)
    for block in reversed(blocks):
        if isinstance(block, If):
            awaited |= block.condition.free
        elif isinstance(block, Foreach) and (block.values.op != "list" or block.variable.name in awaited):
            awaited = awaited - {block.variable.name} | block.values.free
    return awaited


def _sources(names: set[str], call: MulticlassCall) -> set[str]:
    """What must be known outside a defm, for some variables to be known inside."""
    sources = {name for name in names if name.endswith("::NAME")}
    for name in names:
        if name in call.defaults:
            sources |= _sources(set(call.defaults[name].free), call)
        elif name in call.arguments and call.arguments[name].op != "list":
            sources |= call.arguments[name].free
    return sources
