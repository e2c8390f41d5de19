"""Runs the program on one index: its commands and its server."""

import contextlib
import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from benches.common.client import Client
from benches.common.files import files_in

Arguments = Sequence[str | Path]


@contextlib.contextmanager
def running(
    command: Arguments, environment: Mapping[str, str] | None = None, errors: int | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """A process that lives as long as the block. `errors` takes its standard error."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=environment) as child:
        try:
            yield child
        finally:
            child.kill()


def address_of(server: subprocess.Popen[bytes]) -> str:
    """Waits for the address that `fathom serve` prints."""
    line = server.stdout.readline().decode() if server.stdout else ""
    if not line.startswith("Listening on "):
        raise RuntimeError("the server did not start")
    return line.split()[2]


@dataclass(frozen=True)
class Index:
    program: Path
    source: Path
    data: Path

    def command(self, verb: str, *arguments: str | Path) -> Arguments:
        return [self.program, verb, "--data", self.data, *arguments]

    def serve_command(self, *arguments: str | Path) -> Arguments:
        return self.command("serve", "--listen", "127.0.0.1:0", "--log-level", "error", *arguments)

    @contextlib.contextmanager
    def served(self, *arguments: str | Path) -> Iterator[Client]:
        with running(self.serve_command(*arguments)) as server:
            client = Client(address_of(server))
            # Keeps the connecting out of the first request's time.
            client.get("/healthz")
            yield client

    def evict(self) -> None:
        """Drops the index from the system's cache. What a running server has mapped would stay."""
        for file in files_in(self.data):
            with file.open("rb") as opened:
                os.fsync(opened.fileno())
                os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
