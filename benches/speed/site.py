"""Fathom on one tree, ready to be asked through every interface."""

import argparse
import contextlib
import functools
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benches.common import lsp
from benches.common.client import Client
from benches.common.command import Run, run
from benches.common.files import preload
from benches.common.program import Index
from benches.speed.cost import Cost, cost_of


@dataclass(frozen=True)
class Terminal:
    """One way in which commands reach the index."""

    label: str
    program: Path
    root: Path
    variables: dict[str, str]

    def run(self, *arguments: str) -> Run:
        return run([self.program, *arguments], self.root, self.environment())

    def language_server(self, **variables: str) -> lsp.Client:
        command = [str(self.program), "lsp", str(self.root)]
        return lsp.Client(command, self.root, {}, self.environment() | variables)

    def environment(self) -> dict[str, str]:
        """Without the settings of whoever runs the benchmark."""
        ours = ("FATHOM_", "RIPGREP_")
        kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        return kept | self.variables


@dataclass(frozen=True)
class Site:
    client: Client
    # The features are timed with the first, and the peers are held against all.
    terminals: list[Terminal]
    # Known only if this run made the index.
    index_cost: Cost | None = None

    @property
    def terminal(self) -> Terminal:
        return self.terminals[0]

    @functools.cached_property
    def editor(self) -> lsp.Client:
        """The language server, once it has its index. It ends with its input."""
        editor = self.terminal.language_server()
        editor.request("workspace/symbol", {"query": "main"})
        return editor

    def wait_until_idle(self) -> None:
        while any(it["activity"] for it in self.client.api("freshness")["projects"]):
            time.sleep(0.1)


@contextlib.contextmanager
def opened(options: argparse.Namespace) -> Iterator[Site]:
    def terminal(label: str, **variables: str) -> Terminal:
        return Terminal(label, options.fathom, options.tree, variables)

    # The watcher that the commands start ends when this folder, with its index, is removed.
    with tempfile.TemporaryDirectory(prefix="fathom-speed-") as cache:
        if options.server:
            remote = terminal("--server", FATHOM_SERVER=options.server, XDG_CACHE_HOME=cache)
            yield Site(Client(options.server), [remote])
            return
        data, terminals, cost = options.data, [], None
        if not data:
            watching = terminal("watcher", XDG_CACHE_HOME=cache)
            command = [options.fathom, "index", "--quiet", options.tree]
            cost = cost_of(command, Path(cache), watching.environment())
            [settings] = Path(cache).rglob("fathom.settings")
            data, terminals = settings.parent, [watching]
            start_watcher(watching)
        else:
            preload(data)
        terminals.append(terminal("--data", FATHOM_DATA=str(data)))
        with Index(options.fathom, options.tree, data).served() as client:
            yield Site(client, terminals, cost)


def start_watcher(terminal: Terminal) -> None:
    """The first command starts it, and the next ones look at every file until it is ready."""
    for _ in range(3):
        terminal.run("status").checked()
