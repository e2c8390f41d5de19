"""A request through each interface, and how it is timed."""

import html
import json
import re
import shlex
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from benches.common import lsp
from benches.common.client import NATIVE_API, Reply, target_of
from benches.common.command import run
from benches.speed.site import Site
from benches.speed.tree import Place

INTERFACES = ["terminal", "page", "api", "mcp", "editor", "browser"]


@dataclass(frozen=True)
class Answer:
    milliseconds: float
    text: str
    # Why it is an error, or not whole.
    fault: str = ""


class Request(Protocol):
    """`str` gives it in a form that can be asked again by hand."""

    def ask(self, site: Site) -> Answer: ...


class Command:
    """The answer is what it prints, with standard error only if `with_notes` is set."""

    def __init__(self, *arguments: str, with_notes: bool = False) -> None:
        self.arguments, self.with_notes = arguments, with_notes

    def __str__(self) -> str:
        return shlex.join(["fathom", *self.arguments])

    def ask(self, site: Site) -> Answer:
        done = site.terminal.run(*self.arguments)
        fault = "" if done.status in (0, 1) else f"exit status {done.status}: {done.errors}"
        return Answer(
            done.milliseconds, done.output + (done.errors if self.with_notes else ""), fault
        )


class Page:
    """A page or a part of one, without its assets. A redirect is not followed."""

    def __init__(self, route: str, /, **parameters: object) -> None:
        self.route, self.parameters = route, parameters

    def __str__(self) -> str:
        return f"GET {target_of(self.route, self.parameters)}"

    def ask(self, site: Site) -> Answer:
        reply = site.client.get(self.route, **self.parameters)
        text = self.text(reply)
        fault = f"status {reply.status}: {text}" if reply.status >= 400 else self.shortfall(reply)
        return Answer(reply.milliseconds, text, fault)

    def text(self, reply: Reply) -> str:
        """The words and links of the main part, without those that only repeat the request."""
        main = reply.text.partition("<main")[2].partition("</main>")[0] or reply.text
        main = re.sub(r'(?s)<nav class="crumbs".*?</nav>', "", main)
        links = re.findall(r'href="[^"?]*/xref/([^"]*)"', main)
        return "\n".join([html.unescape(re.sub("<[^>]*>", "", main)), reply.location, *links])

    def shortfall(self, reply: Reply) -> str:
        return ""


class Api(Page):
    """An endpoint of the native API, or any other if it starts with a slash."""

    def __init__(self, endpoint: str, /, **parameters: object) -> None:
        super().__init__(endpoint if endpoint[0] == "/" else NATIVE_API + endpoint, **parameters)

    def text(self, reply: Reply) -> str:
        return reply.text

    def shortfall(self, reply: Reply) -> str:
        # Inside a string of JSON, these quotes would have backslashes.
        mark = re.search(r'"is_complete":false|"cut_short":"\w+"|"partialResult":true', reply.text)
        return f"not whole: {mark[0]}" if mark else ""


class Tool:
    """A call of an MCP tool, over HTTP."""

    def __init__(self, name: str, /, **arguments: object) -> None:
        self.name, self.arguments = name, arguments

    def __str__(self) -> str:
        return f"{self.name} {json.dumps(self.arguments)}"

    def ask(self, site: Site) -> Answer:
        call = {"name": self.name, "arguments": self.arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        reply = site.client.post("/mcp", message)
        result = reply.json().get("result")
        if not result:
            return Answer(reply.milliseconds, "", reply.text)
        text = "\n".join(part["text"] for part in result["content"])
        return Answer(reply.milliseconds, text, text if result["isError"] else "")


@dataclass(frozen=True)
class Editor:
    """A request to the language server, about a name in a file that has just been opened."""

    method: str
    place: Place
    # For a hierarchy: the request to make with the item that `method` prepares.
    then: str = ""
    # Whether a key is typed first, on the clock.
    is_typing: bool = False

    def __str__(self) -> str:
        return f"lsp {self.then or self.method} {self.place.target}"

    def ask(self, site: Site) -> Answer:
        return self.ask_of(site.editor)

    def ask_of(self, editor: lsp.Client) -> Answer:
        line = self.place.line
        editor.open(line.path, "")
        started = time.perf_counter()
        if self.is_typing:
            editor.insert(line.path, line.number - 1, len(line.text.rstrip("\r")), " ")
        result = editor.ask(self.method, line.path, line.number - 1, self.place.column - 1)
        if self.then and result:
            result = editor.request(self.then, {"item": result[0]})
        milliseconds = 1000 * (time.perf_counter() - started)
        editor.close(line.path)
        return Answer(milliseconds, json.dumps(result))


class FirstRequest(Editor):
    """The first request to a new language server that has no index, from the program's start."""

    def ask(self, site: Site) -> Answer:
        with tempfile.TemporaryDirectory(prefix="fathom-speed-") as data:
            started = time.perf_counter()
            editor = site.terminal.language_server(FATHOM_DATA=data, FATHOM_SERVER="")
            text = self.ask_of(editor).text
            milliseconds = 1000 * (time.perf_counter() - started)
            editor.stop()
        return Answer(milliseconds, text)


@dataclass(frozen=True)
class Visit:
    """A file's page in Chromium, until it answers a key. The answer is its last line's number."""

    path: str
    # Whether the time runs on until all lines are parsed.
    is_whole: bool = False

    def __str__(self) -> str:
        return f"Chromium /xref/{self.path}"

    def ask(self, site: Site) -> Answer:
        script = Path(__file__).with_name("visit.js")
        until = "whole" if self.is_whole else "usable"
        done = run(["node", script, f"{site.client.url}/xref/{self.path}", until], script.parent)
        if done.status:
            return Answer(done.milliseconds, "", done.errors)
        milliseconds, last_line = done.output.split()
        return Answer(float(milliseconds), f"ends with line {last_line}.")
