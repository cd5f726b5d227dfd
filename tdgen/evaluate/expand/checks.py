"""Runs an `assert` or a `dump`."""

from __future__ import annotations

from collections.abc import Callable

from tdgen.base.diagnostics import Diagnostic, Severity
from tdgen.evaluate.casts import truth
from tdgen.evaluate.conversions import brief
from tdgen.evaluate.expand.causes import explain
from tdgen.evaluate.expand.fields import FieldTable
from tdgen.evaluate.expand.items import Check
from tdgen.evaluate.expressions import Const, Expr, as_value
from tdgen.evaluate.failures import Failure
from tdgen.evaluate.run import Run
from tdgen.records import Record
from tdgen.records.text import record_text


def perform(run: Run, check: Check, resolve: Callable[[Expr], Expr], table: FieldTable | None = None) -> None:
    if check.condition:
        condition = resolve(check.condition)
        if type(condition) is not Const:
            raise explain(run, condition, "the condition of this assert", table)
        if (holds := truth(condition)) is None:
            raise Failure(f"the condition of an assert must be a number, not {brief(condition.value)}", check.pos)
        if holds:
            return
    message = as_value(resolved := resolve(check.message))
    if check.condition:
        raise Failure(f"assertion failed: {message if isinstance(message, str) else brief(message)}", check.pos)
    if type(resolved) is not Const:
        raise explain(run, resolved, "the message of this dump", table)
    if not isinstance(message, (str, Record)):
        raise Failure(f"dump needs a string, not {brief(message)}", check.message.pos, help="pass it through !repr")
    text = message if isinstance(message, str) else record_text(message)
    run.spend(len(text) + 1000, check.pos)
    run.diagnostics.append(Diagnostic(Severity.NOTE, text, run.places.token(check.pos)))
