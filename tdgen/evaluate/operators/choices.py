"""`!if`, `!cond` and `!switch`. Each evaluates only the arm that it takes, so `compile/` has their meaning."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tdgen.evaluate.casts import truth
from tdgen.evaluate.expressions import Const, Expr, Operation
from tdgen.evaluate.failures import Failure
from tdgen.evaluate.operators.call import ANYTHING, COMPARABLE, Call, type_rule
from tdgen.evaluate.operators.folding import adapted, fold
from tdgen.records import BIT, INT
from tdgen.syntax import tree


@type_rule("if")
def _if_type(call: Call) -> Expr:
    call.count(3, 3)
    condition = call.operand(0, ANYTHING)
    then, otherwise = call.operand(1, ANYTHING, call.expected), call.operand(2, ANYTHING, call.expected)
    common = call.common_type([then, otherwise])
    if (holds := truth(condition)) is not None:
        return then if holds else otherwise
    return Operation("if", common, (condition, then, otherwise), call.pos)


@type_rule("cond")
def _cond_type(call: Call) -> Expr:
    return _choice(call, call.args[::2], call.args[1::2], call.analysis.value)


@type_rule("switch")
def _switch_type(call: Call) -> Expr:
    key = call.operand(0, COMPARABLE)

    def matches(node: tree.Value | None) -> Expr:
        if node is None:
            return Const(1, INT, call.pos)
        case = call.analysis.value(node)
        if case.type is None:
            raise Failure("a case of !switch cannot be '?'", case.pos)
        call.common_type([key, case])
        return fold(call.run, "eq", BIT, (key, case), case.pos)

    return _choice(call, [*call.args[1:-1:2], None], [*call.args[2::2], call.args[-1]], matches)


def _choice(call: Call, tests: Sequence[Any], arms: Sequence[tree.Value], condition_of: Callable[[Any], Expr]) -> Expr:
    """A `!cond`, or its result if that is already decided."""
    run, cases, results = call.run, [], []
    was_untaken, is_decided = run.in_untaken_arm, False
    try:
        for test, arm in zip(tests, arms, strict=True):
            run.in_untaken_arm = was_untaken or is_decided
            cases.append(condition_of(test))
            run.in_untaken_arm |= truth(cases[-1]) is False
            results.append(call.analysis.value(arm, call.expected))
            is_decided |= truth(cases[-1]) is True
    finally:
        run.in_untaken_arm = was_untaken
    common = call.common_type(results)
    pairs = [(case, adapted(run, result, common)) for case, result in zip(cases, results, strict=True)]
    case, result = next((pair for pair in pairs if truth(pair[0]) is not False), pairs[-1])
    if truth(case):
        return result
    return Operation("cond", common, tuple([part for pair in pairs for part in pair]), call.pos)


def no_true_case(expr: Expr) -> Failure:
    return Failure(
        "no condition of this !cond is true", expr.pos, help="end it with a case for `true`", token_only=True
    )
