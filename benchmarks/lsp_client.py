"""A small client of the Language Server Protocol, for the benchmark and the tests of `tdgen lsp`."""

from __future__ import annotations

import json
import queue
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]


class Client:
    def __init__(self, command: list[str], capabilities: Message | None = None, patience: float = 60) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.diagnostics: dict[str, Message] = {}
        """The last that were published for each URI."""
        self.others: list[Message] = []
        self._inbox: queue.Queue[Message | None] = queue.Queue()
        self._versions: dict[Path, int] = {}
        self._patience = patience
        self._count = 0
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask("initialize", processId=None, rootUri=None, capabilities=capabilities or {})
        self.tell("initialized")

    def _listen(self) -> None:
        assert self.process.stdout
        size = 0
        with self.process.stdout as stream:
            while line := stream.readline():
                if line.lower().startswith(b"content-length"):
                    size = int(line.split(b":")[1])
                elif not line.strip():
                    self._inbox.put(json.loads(stream.read(size)))
        self._inbox.put(None)

    def write(self, body: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def tell(self, method: str, **params: object) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def request(self, method: str, **params: object) -> int:
        self._count += 1
        self.write(
            json.dumps({"jsonrpc": "2.0", "id": self._count, "method": method, "params": params or None}).encode()
        )
        return self._count

    def wait(self, wanted: Callable[[Message], bool]) -> Message:
        while message := self._inbox.get(timeout=self._patience):
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]
            elif "method" in message:
                self.others.append(message)
                if "id" in message:
                    self.write(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": None}).encode())
            if wanted(message):
                return message
        raise EOFError("the server has ended")

    def reply(self, number: int) -> Message:
        return self.wait(lambda message: message.get("id") == number and "method" not in message)

    def ask(self, method: str, **params: object) -> Any:
        reply = self.reply(self.request(method, **params))
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply.get("result")

    def show(self, path: Path, text: str) -> None:
        """Opens a document, or changes it."""
        version = self._versions[path] = self._versions.get(path, 0) + 1
        document = {"uri": path.as_uri(), "version": version}
        if version == 1:
            self.tell("textDocument/didOpen", textDocument={**document, "languageId": "tablegen", "text": text})
        else:
            self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def close(self, path: Path) -> None:
        del self._versions[path]
        self.tell("textDocument/didClose", textDocument={"uri": path.as_uri()})

    def first_diagnostics(self, path: Path) -> list[Message]:
        """The first that are published for the document as it is now."""
        while self.diagnostics.get(path.as_uri(), {}).get("version") != self._versions[path]:
            self.wait(lambda message: True)
        return list(self.diagnostics[path.as_uri()]["diagnostics"])

    def settle(self) -> None:
        self.ask("workspace/executeCommand", command="tdgen.settle")

    def end(self) -> None:
        assert self.process.stdin
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
