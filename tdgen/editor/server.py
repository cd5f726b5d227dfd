"""The protocol's messages, each handed to the session."""

from __future__ import annotations

import gc
import os
import re
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol
from pygls.uris import to_fs_path

from tdgen import __version__
from tdgen.base.paths import real_path
from tdgen.base.source import SourceFile
from tdgen.driver.settings import Config
from tdgen.editor import completion, hover, navigation, outline, signatures
from tdgen.editor.positions import Units
from tdgen.editor.problems import quick_fixes
from tdgen.editor.projects import DATABASE, Setup
from tdgen.editor.session import Document, Session

SETTLE = "tdgen.settle"
_LINE_END = re.compile(r"\r\n?")


class _Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """pygls only logs a malformed request, and the editor would wait for ever."""
        try:
            return super().structure_message(data)
        except JsonRpcException as failure:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=failure.to_response_error())
            raise


class _Server(LanguageServer):
    """It asks for whole texts: pygls applies ranges by `splitlines`, which also splits at a form feed."""

    session: Session

    def __init__(self) -> None:
        sync = types.TextDocumentSyncKind.Full
        super().__init__("tdgen", __version__, text_document_sync_kind=sync, protocol_cls=_Protocol)
        self.has_shut_down = False
        self._work: str | None = None

    def report_server_error(self, error: Exception, source: object) -> None:
        """pygls has logged it. It would also tell the editor, and so loop if the error is that the editor has gone."""

    def publish(self, uri: str, version: int | None, diagnostics: list[types.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))

    def complain(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Error, message))

    def hover_kind(self) -> types.MarkupKind:
        document = self.client_capabilities.text_document
        kinds = document.hover.content_format if document and document.hover else None
        is_plain = kinds and types.MarkupKind.Markdown not in kinds
        return types.MarkupKind.PlainText if is_plain else types.MarkupKind.Markdown

    def show_work(self, is_working: bool) -> None:
        window = self.client_capabilities.window
        if is_working and not self._work and window and window.work_done_progress:
            self._work = str(uuid4())
            self.window_work_done_progress_create(types.WorkDoneProgressCreateParams(self._work))
            self.progress(types.ProgressParams(self._work, types.WorkDoneProgressBegin("evaluating")))
        elif self._work and not is_working:
            self.progress(types.ProgressParams(self._work, types.WorkDoneProgressEnd()))
            self._work = None


def serve(setup: Setup) -> int:
    """Speaks on the standard streams until the editor ends it. Gives the exit code."""
    # Our own copies: a forked process closes `sys.stdin`, and nothing that is printed may get among the messages.
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(sys.stderr.fileno(), 1)
    gc.enable()
    server = _Server()
    _follow_documents(server, setup)
    _answer_questions(server)
    try:
        server.start_io(reader, writer)
    finally:
        if hasattr(server, "session"):
            server.session.end()
    return int(not server.has_shut_down)


def _path(uri: str) -> Path:
    """A document that is no file, such as a new one, counts as one in the working directory."""
    return real_path(Path((to_fs_path(uri) or quote(uri, safe="")).replace("\0", "")))


def _document(uri: str, version: int, text: str) -> Document:
    """No line or column moves. A byte order mark that the editor left in counts as a space."""
    text = _LINE_END.sub("\n", " " + text[1:] if text.startswith("\ufeff") else text)
    return Document(uri, version, SourceFile(str(_path(uri)), text))


def _follow_documents(server: _Server, setup: Setup) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        encoding = types.PositionEncodingKind(server.workspace.position_encoding or "utf-16")
        server.session = Session(setup, Units(encoding.value), server)

    @server.feature(types.INITIALIZED)
    def watch_the_disk(params: types.InitializedParams) -> None:
        workspace = server.client_capabilities.workspace
        if workspace and workspace.did_change_watched_files and workspace.did_change_watched_files.dynamic_registration:
            watchers = [types.FileSystemWatcher(f"**/{name}") for name in ("*.td", "pyproject.toml", DATABASE)]
            options = types.DidChangeWatchedFilesRegistrationOptions(watchers)
            registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.SHUTDOWN)
    def shut_down(params: None) -> None:
        server.has_shut_down = True

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        server.session.open(_path(item.uri), _document(item.uri, item.version, item.text))

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        item = params.text_document
        text = server.workspace.get_text_document(item.uri).source
        server.session.change(_path(item.uri), _document(item.uri, item.version, text))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        path = _path(params.text_document.uri)
        server.session.close(path)
        for item in server.workspace.text_documents.values():
            if _path(item.uri) == path:  # It is open through a link too.
                server.session.open(path, _document(item.uri, item.version or 0, item.source))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        server.session.disk_changed()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def did_change_files(params: types.DidChangeWatchedFilesParams) -> None:
        server.session.disk_changed()

    @server.command(SETTLE)
    async def settle() -> None:
        await server.session.settled()


def _answer_questions(server: _Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        return await server.session.ask(_path(params.text_document.uri), navigation.definition, params.position)

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location] | None:
        path, with_declaration = _path(params.text_document.uri), params.context.include_declaration
        return await server.session.ask(path, navigation.references, params.position, with_declaration)

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def show_hover(params: types.HoverParams) -> types.Hover | None:
        kind = server.hover_kind()
        return await server.session.ask(_path(params.text_document.uri), hover.hover, params.position, kind)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["!", ".", '"', "/"]))
    async def complete(params: types.CompletionParams) -> types.CompletionList | None:
        return await server.session.ask(_path(params.text_document.uri), completion.complete, params.position)

    @server.feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(["<", ","]))
    async def signature_help(params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        return await server.session.ask(_path(params.text_document.uri), signatures.signature_help, params.position)

    @server.feature(types.WORKSPACE_SYMBOL)
    async def workspace_symbols(params: types.WorkspaceSymbolParams) -> list[types.WorkspaceSymbol]:
        return await server.session.ask_all(navigation.symbols, params.query)

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    async def document_symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol] | None:
        session, path = server.session, _path(params.text_document.uri)
        root, document = await session.root_of(path), session.documents.get(path)
        options = (root.config if root else Config()).read_options()
        return outline.document_symbols(document.file, options, session.units) if document else None

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        session, path = server.session, _path(params.text_document.uri)
        root, document = await session.root_of(path), session.documents.get(path)
        if root is None or document is None:
            return None
        found = outline.included_files(document.file, root.path, root.config.read_options())
        return [types.DocumentLink(session.units.range(span), session.uri(file)) for span, file in found]

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def code_actions(params: types.CodeActionParams) -> list[types.CodeAction] | None:
        document, shown = server.session.documents.get(_path(params.text_document.uri)), params.context.diagnostics
        return list(quick_fixes(document.uri, document.file, list(shown), server.session.units)) if document else None
