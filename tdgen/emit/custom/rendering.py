"""Running a user's templates on one root, and reporting their faults at their own lines."""

from __future__ import annotations

import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from jinja2 import TemplateError, TemplateNotFound, TemplateSyntaxError

from tdgen.base.diagnostics import Diagnostic, Note, TdgenError, error
from tdgen.base.limits import Limits
from tdgen.base.providers import Provider
from tdgen.base.source import Span
from tdgen.emit.custom.budget import Budget
from tdgen.emit.custom.folders import TemplateFolders
from tdgen.emit.custom.model_view import ModelView
from tdgen.emit.custom.sandbox import Sandbox
from tdgen.emit.custom.views import RecordsView, Refusal
from tdgen.emit.output import HEADER, stays_inside
from tdgen.emit.render import BUILT_IN_FILES, built_in_variables
from tdgen.model.model import Model
from tdgen.records import RecordSet

_MARKUP = (".html", ".htm", ".xhtml", ".xml", ".svg")
_STACK_FRAMES = 2_000
_MAX_CALLERS = 4
_PYTHON_OBJECT = re.compile(r"(?i)[<;]((?:[\w.]+ object|function|built-in method)\b.{0,99}?) at 0x([0-9a-f]{8,})")


class CustomTemplates:
    def __init__(self, folders: Sequence[Path], limits: Limits, runtime: str, provider: Provider) -> None:
        self._loader = TemplateFolders(folders, limits, provider)
        self._outputs = self._loader.outputs()
        self._limits = limits
        self._runtime = runtime
        # Escaping goes by the file being written, not by each template's name, so that shared macros are escaped too.
        self._sandboxes = {flag: Sandbox(self._loader, Budget(limits), autoescape=flag) for flag in (False, True)}

    @property
    def inputs(self) -> list[Path]:
        return [Path(name) for name in self._loader.files]

    def package(self, name: str, model: Model, skip: frozenset[str]) -> dict[str, str]:
        """The text of each file that they write for one root, by its path inside the package."""
        records, view = model.records, ModelView(model, infer="selection" not in skip)
        shared = {"package": name, "runtime": self._runtime, "records": RecordsView(records), "model": view}
        files: dict[str, str] = {}
        errors: list[Diagnostic] = []
        for path, template in self._outputs.items():
            if path in {f"{part}.py" for part in skip}:
                continue
            sandbox = self._sandboxes[_is_markup(path)]
            variables = {**built_in_variables(path, model, skip), **shared}
            variables["file"] = _file_function(files, _is_markup(path))
            sandbox.budget = Budget(self._limits, len(records))
            try:
                with _shallow_stack():
                    text = sandbox.get_template(template).render(variables)
                if text.strip() or path in BUILT_IN_FILES:
                    _add(files, path, text)
            except TdgenError as failure:
                errors += failure.diagnostics
            except Exception as failure:  # A template can raise whatever Python's operators can.
                errors.append(self._diagnostic(failure, template, Note(f"while writing '{name}/{path}'")))
        errors += filter(None, (self._printed_address(f"{name}/{path}", files[path], records) for path in files))
        if errors:
            raise TdgenError(errors)
        return files

    def _printed_address(self, path: str, text: str, records: RecordSet) -> Diagnostic | None:
        """The same input must give the same bytes. The sandbox sees an object that is printed, but not one in text."""
        sources = [*records.files, *self._loader.files.values()]
        for match in _PYTHON_OBJECT.finditer(text) if " at 0x" in text or " AT 0X" in text else ():
            if not any(match[2] in source.text for source in sources):
                message = f"a template would write a Python {match[1]} into '{path}' as its address in memory"
                return error(message, None, help="call a function, and add `| list` or `| join` to a sequence")
        return None

    def _diagnostic(self, failure: Exception, template: str, context: Note) -> Diagnostic:
        # Jinja rewrites the traceback, so that its frames are the templates' own lines.
        lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(failure.__traceback__)]
        if isinstance(failure, TemplateSyntaxError):
            lines.append((failure.filename or "", failure.lineno))
        spans = [self._line(*line) for line in dict.fromkeys(reversed(lines)) if line[0] in self._loader.files]
        if not spans:
            return error(f"in the template '{template}': {_cause(failure)}", None, context)
        callers = [Note("reached from here", span) for span in spans[1 : 1 + _MAX_CALLERS]]
        notes = failure.notes if isinstance(failure, Refusal) else ()
        return error(_cause(failure), spans[0], *callers, *notes, context)

    def _line(self, name: str, number: int) -> Span:
        file = self._loader.files[name]
        *before, line = file.text.split("\n")[: max(number, 1)]
        end = sum(len(text) + 1 for text in before) + len(line)
        return Span(file, end - len(line.lstrip()), end)


def _cause(failure: Exception) -> str:
    if isinstance(failure, TemplateNotFound):
        return f"there is no template '{failure.name}' in the folders of templates"
    if isinstance(failure, TemplateError):
        return str(failure.message)
    if isinstance(failure, RecursionError):
        return "macros, includes or expressions are nested too deeply"
    return "out of memory" if isinstance(failure, MemoryError) else f"{type(failure).__name__}: {failure}"


def _is_markup(path: str) -> bool:
    return path.lower().endswith(_MARKUP)


def _file_function(files: dict[str, str], escapes: bool) -> Callable[..., str]:
    def file(name: object, caller: Callable[[], str]) -> str:
        if _is_markup(str(name)) and not escapes:
            raise Refusal(f"'{name}' would not be escaped: write it from a template whose name ends in .html.jinja")
        _add(files, str(name), str(caller()))
        return ""

    return file


def _add(files: dict[str, str], path: str, text: str) -> None:
    if not stays_inside(path):
        raise Refusal(f"{path!r} cannot be the name of a generated file, which must stay inside its package")
    if path in files:
        raise Refusal(f"'{path}' is written twice")
    text.encode()  # A lone surrogate fails here, where the template is known.
    is_module = path.endswith(".py") and not text.startswith("#!")
    files[path] = HEADER + text if is_module else text


@contextmanager
def _shallow_stack() -> Iterator[None]:
    """The evaluator's limit is so high that a macro that calls itself would overflow the C stack first."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(sum(1 for _ in traceback.walk_stack(None)) + _STACK_FRAMES)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
