"""Evaluates a root in a process of its own, which then stays to answer questions.

So a newer edit cancels a run by ending its process, all of a run's memory goes back when the next has settled, and no
input can end the server. Where processes fork, each starts with the server's trees and parses only what was edited.
"""

from __future__ import annotations

import asyncio
import dataclasses
import gc
import hashlib
import multiprocessing
import os
import threading
import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from tdgen.base.diagnostics import Diagnostic, TdgenError
from tdgen.base.providers import Buffers, Provider
from tdgen.driver.workspace import Workspace
from tdgen.editor.analysis import Analysis
from tdgen.editor.positions import Documents, Units
from tdgen.editor.projects import Root
from tdgen.evaluate.reading import evaluation_settings
from tdgen.model.model import Model
from tdgen.review.lint import LintOptions, lint_records

_T = TypeVar("_T")
Texts: TypeAlias = Mapping[Path, tuple[str, str]]
"""The URI and the text of each open document."""
Inputs: TypeAlias = dict[Path, bytes | None]
"""The digest of the text at each path where a run looked for a file, or None if there was none."""

FORKS = "fork" in multiprocessing.get_all_start_methods()
_CONTEXT: Any = multiprocessing.get_context("fork" if FORKS else "spawn")
_ANSWERS_PER_COLLECTION = 10


class Ended(Exception):
    """The process is gone."""


@dataclass(frozen=True, slots=True)
class Outcome:
    inputs: Inputs
    is_whole: bool
    """Whether the run got to the end of every file."""


def buffers(texts: Texts) -> Buffers:
    return Buffers({path: text for path, (_, text) in texts.items()})


def digest(text: str) -> bytes:
    return hashlib.sha1(text.encode(errors="surrogatepass"), usedforsecurity=False).digest()


def digest_at(path: Path, provider: Provider, root: Root) -> bytes | None:
    try:
        return digest(provider.read(path, root.config.limits).text) if provider.is_file(path) else None
    except TdgenError:
        return b""


class Analyst:
    """The server's end of such a process."""

    def __init__(self, workspace: Workspace, root: Root, texts: Texts, units: Units) -> None:
        self._told = dict(texts)
        self._questions, questions = _CONTEXT.Pipe()
        self._events, events = _CONTEXT.Pipe(duplex=False)
        arguments = workspace if FORKS else None, root, self._told, units, questions, events
        self._process = _CONTEXT.Process(target=_serve, args=arguments)
        self._process.start()
        questions.close()
        events.close()
        self._asker, self._listener = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    async def event(self) -> Any:
        """First the `Outcome`, and then the diagnostics with those of the lint rules that need the model."""
        return await self._in(self._listener, self._events.recv)

    async def ask(self, texts: Texts, question: Callable[..., _T], *arguments: object) -> _T:
        """`question(analysis, *arguments)`. If it is cancelled while it waits for its turn, it is never asked."""

        def exchange() -> Any:
            paths = texts.keys() | self._told.keys()
            changes = {path: texts.get(path) for path in paths if texts.get(path) != self._told.get(path)}
            self._told = dict(texts)
            self._questions.send((changes, question, arguments))
            return self._questions.recv()

        failure, answer = await self._in(self._asker, exchange)
        if failure:
            raise RuntimeError(failure)
        result: _T = answer
        return result

    async def _in(self, thread: ThreadPoolExecutor, call: Callable[[], Any]) -> Any:
        try:
            return await asyncio.get_running_loop().run_in_executor(thread, call)
        except (EOFError, OSError, RuntimeError):
            raise Ended from None

    def end(self) -> None:
        self._process.kill()
        self._asker.submit(self._process.join)
        for thread, pipe in ((self._asker, self._questions), (self._listener, self._events)):
            thread.submit(pipe.close)
            thread.shutdown(wait=False)


def _end_with_parent() -> None:
    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()


def _serve(
    workspace: Workspace | None, root: Root, texts: Texts, units: Units, questions: Connection, events: Connection
) -> None:
    _end_with_parent()
    workspace = workspace or Workspace(follows_edits=True)
    documents, provider = Documents(units), buffers(texts)
    documents.update(texts)
    enabled = LintOptions.of(root.config).enabled()
    with evaluation_settings(root.config.limits):
        options = dataclasses.replace(root.config.read_options(), provider=provider, lint=True)
        evaluation = workspace.evaluate(root.path, options)
        analysis = Analysis(workspace, evaluation, documents, enabled)
        inputs = {path: digest(file.text) for path, file in evaluation.files.items()}
        others = {path: digest_at(path, provider, root) for path in set(evaluation.sought) - inputs.keys()}
        events.send(Outcome(others | inputs, evaluation.program.is_whole))
        gc.freeze()
        if evaluation.has_errors:
            events.send(analysis.diagnostics)
        else:
            (_CONTEXT.Process if FORKS else threading.Thread)(target=_lint, args=(analysis, root, events)).start()
        if FORKS:
            events.close()
        _answer(analysis, questions)


def _lint(analysis: Analysis, root: Root, events: Connection) -> None:
    """These rules need the tables, which may take a while, so the questions do not wait for them."""
    if FORKS:
        _end_with_parent()
    found: list[Diagnostic] = analysis.diagnostics
    try:
        found = lint_records(analysis.records, analysis.rules, Model(analysis.records))
    finally:
        events.send(found)


def _answer(analysis: Analysis, questions: Connection) -> None:
    for number in count(1):
        try:
            changes, question, arguments = questions.recv()
        except EOFError:
            os._exit(0)
        analysis.documents.update(changes)
        try:
            questions.send((None, question(analysis, *arguments)))
        except Exception:  # A fault of ours costs this one answer, and goes to the editor's log.
            questions.send((traceback.format_exc(), None))
        if number % _ANSWERS_PER_COLLECTION == 0:
            gc.collect()
