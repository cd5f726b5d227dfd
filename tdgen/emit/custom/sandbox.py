"""Jinja's sandbox, with every loop, call and operator put on a `Budget`."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import Any

from jinja2 import BaseLoader, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import SandboxedEnvironment
from jinja2.visitor import NodeTransformer

from tdgen.emit.custom.budget import Budget
from tdgen.emit.custom.filters import FILTERS, as_json, error
from tdgen.emit.custom.folders import BUILT_IN_PREFIX
from tdgen.emit.custom.views import Missing, Refusal
from tdgen.records import Record, RecordSet

_MEASURE = "tdgen measure"  # A filter that no template can spell.
_RESPELLING = frozenset({"identifier", "replace", "title", "wordwrap", "truncate"})
"""Filters after which an address in memory could no longer be recognised."""


class _Metering(NodeTransformer):
    """Adds a look at the budget where the sandbox has no hook: in loops, in included templates, and after `~`."""

    def visit_For(self, node: nodes.For | nodes.Template) -> nodes.Node:
        self.generic_visit(node)
        line = node.lineno or 1
        # Jinja works out a filter of a constant when it compiles, so this one is given a name.
        node.body.insert(0, nodes.ExprStmt(_measured(nodes.Name("range", "load", lineno=line)), lineno=line))
        return node

    visit_Template = visit_For

    def visit_Concat(self, node: nodes.Concat) -> nodes.Node:
        self.generic_visit(node)
        return _measured(node)


def _measured(node: nodes.Expr) -> nodes.Filter:
    return nodes.Filter(node, _MEASURE, [], [], None, None, lineno=node.lineno)


class _MeteredCode(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(_Metering().visit(node).set_environment(self.environment), frame)


class Sandbox(SandboxedEnvironment):
    """Give it a new `budget` for each template."""

    code_generator_class = _MeteredCode
    intercepted_binops = frozenset({"+", "-", "*", "**", "%"})

    def __init__(self, loader: BaseLoader, budget: Budget, *, autoescape: bool) -> None:
        super().__init__(
            loader=loader,
            autoescape=autoescape,
            undefined=Missing,
            finalize=_printable,
            extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self.budget = budget
        # The same input must give the same bytes.
        del self.globals["lipsum"], self.filters["random"]
        self.globals["error"] = error
        self.policies["json.dumps_kwargs"] = {"default": as_json}
        filters: dict[str, Any] = {**self.filters, **FILTERS}
        self.filters = {name: self._metered(name, each) for name, each in filters.items()}
        self.filters[_MEASURE] = lambda value: self.budget.made(value)

    def concat(self, parts: Iterable[str]) -> str:
        return self.budget.join(parts)

    def join_path(self, template: str, parent: str) -> str:
        """Keeps a user's file from standing in for a part of tdgen's own templates."""
        return BUILT_IN_PREFIX + template if parent.startswith(BUILT_IN_PREFIX) else template

    def getattr(self, obj: Any, attribute: str) -> Any:
        # Most reads are of a row's own fields, and Jinja's checks would take ten times as long as the read.
        if isinstance(obj, tuple) and attribute in getattr(obj, "_fields", ()):
            return getattr(obj, attribute)
        return super().getattr(obj, attribute)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # The variables of tdgen's own templates lead to records, and those to paths, which can read and write.
        return not isinstance(obj, Record | RecordSet | PurePath) and super().is_safe_attribute(obj, attr, value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        self.budget.before_operator(operator, left, right)
        result = super().call_binop(context, operator, left, right)
        if isinstance(result, set):  # Of `a.keys() - b`, in an order that would differ from run to run.
            result = dict.fromkeys([each for each in left if each in result]).keys()
        return self.budget.made(result)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        self.budget.tick()
        if inspect.isbuiltin(method := getattr(function, "__wrapped__", function)):  # Jinja wraps `str.format`.
            self.budget.before_call(method.__name__, [method.__self__, *args, *kwargs.values()])
            result = super().call(context, function, *args, **kwargs)
            if method.__name__ == "extend":
                self.budget.made(method.__self__)
            return self.budget.made(result)
        return super().call(context, function, *args, **kwargs)

    def _metered(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        subject = int(hasattr(function, "jinja_pass_arg"))  # Some are given the context first.

        @functools.wraps(function)
        def metered(*args: Any, **kwargs: Any) -> Any:
            self.budget.before_call(name, [*args[subject:], *kwargs.values()])
            if name in _RESPELLING:
                _printable(args[subject])
            return self.budget.made(function(*args, **kwargs))

        return metered


def _printable(value: object) -> object:
    """Refuses what would print as an address in memory."""
    if isinstance(value, str | int):
        return value
    if inspect.isroutine(value):
        raise Refusal(
            f"'{value.__name__}' is a function: call it, or for a key of that name write [\"{value.__name__}\"]"
        )
    if isinstance(value, Iterator) and not isinstance(value, LoopContext):
        raise Refusal("this is a sequence that has not been run: add `| list` or `| join`")
    return value
