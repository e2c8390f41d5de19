"""Just enough of a language server client to ask where names lead."""

import json
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse


class Token(NamedTuple):
    line: int
    column: int
    length: int
    kind: str
    declares: bool


class Client:
    """One server process. Lines and characters count from 0 here, as in the protocol."""

    def __init__(
        self,
        command: list[str],
        root: Path,
        options: dict[str, Any],
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.program = command[0]
        self.root = root
        self.last_id = 0
        # By URI, the number of errors that the server has reported.
        self.errors: dict[str, int] = {}
        self.process = subprocess.Popen(
            command, cwd=root, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        parameters = {
            "processId": None,
            "rootUri": root.as_uri(),
            "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
            # The first is clangd's, and the second rust-analyzer's.
            "capabilities": {
                "offsetEncoding": ["utf-8"],
                "experimental": {"serverStatusNotification": True},
            },
            "initializationOptions": options,
        }
        self.capabilities = self.request("initialize", parameters)["capabilities"]
        self.send({"method": "initialized", "params": {}})

    def stop(self) -> None:
        self.request("shutdown", None)
        self.send({"method": "exit"})
        self.process.communicate()

    def open(self, path: str, language: str) -> None:
        text = (self.root / path).read_text(errors="replace")
        document = {**self.document(path), "languageId": language, "version": 1, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})

    def insert(self, path: str, line: int, character: int, text: str) -> None:
        point = {"line": line, "character": character}
        change = {"range": {"start": point, "end": point}, "text": text}
        document = {**self.document(path), "version": 2}
        parameters = {"textDocument": document, "contentChanges": [change]}
        self.send({"method": "textDocument/didChange", "params": parameters})

    def close(self, path: str) -> None:
        parameters = {"textDocument": self.document(path)}
        self.send({"method": "textDocument/didClose", "params": parameters})

    def document(self, path: str) -> dict[str, str]:
        return {"uri": (self.root / path).as_uri()}

    def ask(self, method: str, path: str, line: int, character: int) -> Any:
        point = {"line": line, "character": character}
        parameters = {"textDocument": self.document(path), "position": point}
        return self.request(f"textDocument/{method}", parameters)

    def places(self, method: str, path: str, line: int, column: int) -> list[tuple[Path, int, int]]:
        """Where the locations start that a method such as `definition` gives."""
        answer = self.ask(method, path, line, column) or []
        locations = answer if isinstance(answer, list) else [answer]
        starts = ((it["uri"], it["range"]["start"]) for it in locations)
        return [
            (Path(unquote(urlparse(uri).path)), start["line"], start["character"])
            for uri, start in starts
        ]

    def tokens(self, path: str) -> Iterator[Token]:
        """The semantic tokens of an open file."""
        legend = self.capabilities["semanticTokensProvider"]["legend"]
        parameters = {"textDocument": self.document(path)}
        numbers = self.request("textDocument/semanticTokens/full", parameters)["data"]
        declares = 1 << legend["tokenModifiers"].index("declaration")
        line = column = 0
        for first in range(0, len(numbers), 5):
            down, right, length, kind, modifiers = numbers[first : first + 5]
            line, column = line + down, right if down else column + right
            yield Token(line, column, length, legend["tokenTypes"][kind], modifiers & declares != 0)

    def wait_until_loaded(self) -> None:
        """rust-analyzer answers with nothing until it has said that it is ready."""
        while not self.receive().get("params", {}).get("quiescent"):
            pass

    def request(self, method: str, parameters: Any) -> Any:
        self.last_id += 1
        self.send({"id": self.last_id, "method": method, "params": parameters})
        while True:
            message = self.receive()
            if "method" not in message and message["id"] == self.last_id:
                if "error" in message:
                    raise Refusal(f"{method}: {message['error']['message']}")
                return message.get("result")

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        given = {
            key: value for key, value in message.items() if key != "params" or value is not None
        }
        body = json.dumps({"jsonrpc": "2.0", **given}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        """The next message. A request of the server's own has been acknowledged."""
        assert self.process.stdout
        length = None
        while header := self.process.stdout.readline().strip():
            if header.startswith(b"Content-Length:"):
                length = int(header.partition(b":")[2])
        if length is None:
            raise RuntimeError(f"{self.program} has ended")
        message = json.loads(self.process.stdout.read(length))
        if message.get("method") == "textDocument/publishDiagnostics":
            found = message["params"]
            self.errors[found["uri"]] = sum(it.get("severity") == 1 for it in found["diagnostics"])
        elif "method" in message and "id" in message:
            self.send({"id": message["id"], "result": None})
        return message


class Refusal(RuntimeError):
    """The server answered a request with an error."""
