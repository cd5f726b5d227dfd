"""The open documents, the roots that read them, and when each is evaluated again."""

from __future__ import annotations

import asyncio
import dataclasses
import gc
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar

from lsprotocol import types

from tdgen.base.paths import real_path
from tdgen.base.source import SourceFile
from tdgen.driver.workspace import Workspace
from tdgen.editor.analysis import Analysis
from tdgen.editor.positions import Units, uri_of
from tdgen.editor.problems import problems
from tdgen.editor.process import FORKS, Analyst, Ended, Inputs, Outcome, Texts, buffers, digest_at
from tdgen.editor.projects import Root, RootFinder, Setup
from tdgen.syntax.includes import written_includes

_T = TypeVar("_T")
_PAUSE_SECONDS = 0.25
"""How long the typing must stop before a whole run starts."""


class Client(Protocol):
    def publish(self, uri: str, version: int | None, diagnostics: list[types.Diagnostic]) -> None: ...
    def complain(self, message: str) -> None: ...
    def show_work(self, is_working: bool) -> None: ...


@dataclass(frozen=True, slots=True)
class Document:
    uri: str
    version: int
    file: SourceFile


@dataclass(eq=False)
class _Project:
    root: Root
    latest: Analyst | None = None
    """It gives the diagnostics."""
    guide: Analyst | None = None
    """It answers the questions: the latest, unless that stopped short and an earlier one did not."""
    inputs: Inputs = field(default_factory=dict)
    """Those of the latest."""
    started_with: Inputs = field(default_factory=dict)
    """What they had become when the run that is under way began."""
    has_whole_guide: bool = False
    reached: set[Path] = field(default_factory=set)
    running: asyncio.Task[None] | None = None
    is_ready: asyncio.Event = field(default_factory=asyncio.Event)
    found: dict[Path, list[types.Diagnostic]] = field(default_factory=dict)


class Session:
    def __init__(self, setup: Setup, units: Units, client: Client) -> None:
        self.units = units
        self.documents: dict[Path, Document] = {}
        self._setup = setup
        self._client = client
        self._workspace = Workspace(follows_edits=True)
        self._projects: dict[Root, _Project] = {}
        self._roots: dict[Path, list[Root]] = {}
        self._includes: dict[Path, list[str]] = {}
        self._published: dict[Path, tuple[str, int | None, list[types.Diagnostic]]] = {}
        self._complaints: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._pause: asyncio.Task[None] | None = None
        self._must_look_around = False
        self._planning, self._publishing = asyncio.Lock(), asyncio.Lock()
        self._is_planned = asyncio.Event()

    # What the editor tells

    def open(self, path: Path, document: Document) -> None:
        self.documents[path] = document
        if path in self._published:  # Its version may be that of before, and it must still be told.
            self._published[path] = self._published[path][0], None, []
        self._is_planned.clear()
        self._start(self._plan())

    def change(self, path: Path, document: Document) -> None:
        self.documents[path] = document
        for project in self._projects.values():
            if project.running and project.latest and path in project.reached:  # A first run is left to finish.
                project.running.cancel()
                project.running = None
        self._start(self._publish())
        self._plan_after_a_pause()

    def close(self, path: Path) -> None:
        self.documents.pop(path, None)
        self._plan_after_a_pause()

    def disk_changed(self) -> None:
        self._must_look_around = True
        self._plan_after_a_pause()

    def end(self) -> None:
        for task in self._tasks:
            task.cancel()
        for project in self._projects.values():
            self._drop(project)

    # What it asks

    def uri(self, path: Path) -> str:
        return uri_of(path, {known: each.uri for known, each in self.documents.items()})

    async def root_of(self, path: Path) -> Root | None:
        if path not in self._roots:
            await self._is_planned.wait()
        return next(iter(self._roots.get(path, ())), None)

    async def ask(self, path: Path, question: Callable[..., _T], position: types.Position, *more: object) -> _T | None:
        """`question(analysis, path, offset, *more)`, once the file's root has been evaluated for the first time."""
        while path in self.documents and (root := await self.root_of(path)) and (project := self._projects.get(root)):
            await project.is_ready.wait()
            if (guide := project.guide) is None or path not in self.documents:
                break
            with suppress(Ended):
                offset = self.units.offset(self.documents[path].file, position)
                return await guide.ask(self._texts(), question, path, offset, *more)
            if project.guide is guide:  # and so it was not merely replaced
                break
        return None

    async def ask_all(self, question: Callable[..., list[_T]], *arguments: object) -> list[_T]:
        found: list[_T] = []
        if self.documents:
            await self._is_planned.wait()
        for project in list(self._projects.values()):
            await project.is_ready.wait()
            with suppress(Ended):
                answers = await project.guide.ask(self._texts(), question, *arguments) if project.guide else []
                found += [each for each in answers if each not in found]
        return found

    async def settled(self) -> None:
        """Returns when the published diagnostics are those of a fresh run."""
        while self._tasks:
            await asyncio.wait(self._tasks)

    # Deciding what to run

    def _texts(self) -> Texts:
        return {path: (each.uri, each.file.text) for path, each in self.documents.items()}

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        def finished(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and task.exception():
                logging.getLogger(__name__).error("an internal error", exc_info=task.exception())
            if not self._tasks:
                self._client.show_work(False)

        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(finished)
        return task

    def _plan_after_a_pause(self) -> None:
        async def pause() -> None:
            await asyncio.sleep(_PAUSE_SECONDS)
            self._start(self._plan())

        if self._pause:
            self._pause.cancel()
        self._pause = self._start(pause())

    async def _plan(self) -> None:
        """Gives each document its roots, and starts a run of each root that is out of date."""
        async with self._planning:  # No process is forked while the thread is at work.
            texts, looks_around, self._must_look_around = self._texts(), self._must_look_around, False
            try:
                self._roots, inputs, failures = await asyncio.to_thread(self._survey, texts, looks_around)
                for message in failures - self._complaints:
                    self._client.complain(message)
                self._complaints |= failures
                for root in self._projects.keys() - inputs.keys():
                    self._drop(self._projects.pop(root))
                for root, digests in inputs.items():
                    self._bring_up_to_date(self._projects.setdefault(root, _Project(root)), digests)
            finally:
                if self.documents.keys() <= texts.keys():
                    self._is_planned.set()
        await self._publish()

    def _survey(self, texts: Texts, looks_around: bool) -> tuple[dict[Path, list[Root]], dict[Root, Inputs], set[str]]:
        """The roots of each document, the present state of each one's inputs, and what is wrong with the settings.

        It reads files, so it runs in a thread.
        """
        provider, projects = buffers(texts), dict(self._projects)
        includes = {path: [name for name, _ in written_includes(SourceFile("", texts[path][1]))] for path in texts}
        looks_around |= any(self._includes.get(path, names) != names for path, names in includes.items())
        looks_around |= not all(provider.is_file(root.path) for root in projects)
        self._includes = includes
        finder = RootFinder(self._setup, provider, {root: each.reached for root, each in projects.items()})
        roots = {path: (not looks_around and self._roots.get(path)) or finder.roots(path) for path in texts}
        inputs: dict[Root, Inputs] = {root: {} for each in roots.values() for root in each}
        if FORKS and (looks_around or inputs.keys() - projects.keys()):
            for root in inputs:
                self._workspace.parse(root.path, dataclasses.replace(root.config.read_options(), provider=provider))
            self._workspace.sweep()
            gc.freeze()  # The collector would go through a million nodes, which are in no cycle, while a typist waits.
        for root in inputs.keys() & projects.keys():
            inputs[root] = {path: digest_at(path, provider, root) for path in projects[root].inputs}
        return roots, inputs, finder.failures

    def _bring_up_to_date(self, project: _Project, inputs: Inputs) -> None:
        if project.running and not project.running.done():
            if not project.latest or inputs == project.started_with:
                return  # When it ends, it plans again.
            project.running.cancel()
        if inputs != project.inputs or not project.latest:
            self._client.show_work(True)
            analyst = Analyst(self._workspace, project.root, self._texts(), self.units)
            project.running, project.started_with = self._start(self._run(project, analyst)), inputs
            project.running.add_done_callback(lambda _: None if analyst is project.latest else analyst.end())

    async def _run(self, project: _Project, analyst: Analyst) -> None:
        try:
            outcome: Outcome = await analyst.event()
        except Ended:
            self._client.complain(f"evaluating '{project.root.path}' ended unexpectedly; it may be out of memory")
            project.is_ready.set()
            return
        reached = {real_path(path) for path, digest in outcome.inputs.items() if digest is not None}
        reached |= set() if outcome.is_whole else project.reached
        self._must_look_around |= bool(project.latest) and reached != project.reached
        self._keep(project, analyst, project.guide if project.has_whole_guide and not outcome.is_whole else analyst)
        project.has_whole_guide |= outcome.is_whole
        project.inputs, project.reached, project.running = outcome.inputs, reached, None
        project.is_ready.set()
        self._start(self._publish())
        self._start(self._await_lint(analyst))
        if not self._pause or self._pause.done():
            self._start(self._plan())

    def _drop(self, project: _Project) -> None:
        if project.running:
            project.running.cancel()
        self._keep(project, None, None)
        project.is_ready.set()

    def _keep(self, project: _Project, latest: Analyst | None, guide: Analyst | None) -> None:
        for old in {project.latest, project.guide} - {latest, guide}:
            if old:
                old.end()
        project.latest, project.guide = latest, guide

    async def _await_lint(self, analyst: Analyst) -> None:
        with suppress(Ended):
            diagnostics = await analyst.event()
            await analyst.ask(self._texts(), Analysis.take_lint, diagnostics)
            await self._publish()

    async def _publish(self) -> None:
        async with self._publishing:
            documents, texts = dict(self.documents), self._texts()
            for project in list(self._projects.values()):
                with suppress(Ended):
                    project.found = await project.latest.ask(texts, problems) if project.latest else {}
            found: dict[Path, list[types.Diagnostic]] = {path: [] for path in (*self._published, *documents)}
            for project in self._projects.values():
                for path, shown in project.found.items():
                    found[path] = found.get(path, []) + [each for each in shown if each not in found.get(path, ())]
            for path, shown in found.items():
                document = documents.get(path)
                projects = [self._projects.get(root) for root in self._roots.get(path, ())]
                is_known = document is None or any(each and each.latest for each in projects)
                state = self.uri(path), document.version if document else None, shown
                if is_known and self.documents.get(path) is document and self._published.get(path) != state:
                    self._show(path, *state)

    def _show(self, path: Path, uri: str, version: int | None, shown: list[types.Diagnostic]) -> None:
        """The editor keeps diagnostics by URI, so those under another spelling of the path must go."""
        old = self._published.pop(path, None)
        if old and old[0] != uri:
            self._client.publish(old[0], None, [])
        self._client.publish(uri, version, shown)
        if shown or path in self.documents:
            self._published[path] = uri, version, shown
