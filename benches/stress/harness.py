"""Runs the program and asks its server, under a cap on time and on memory."""

import http.client
import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from benches.common.program import Index, address_of, running

MIB = 1 << 20
MOST_SECONDS = 180
USUAL_MIB = 1024
# Of an answer, this much of each end is kept.
KEPT_BYTES = MIB


@dataclass
class Outcome:
    """`status` is an exit status, less than 0 after a signal, or an HTTP status."""

    status: int
    text: str
    size: int

    def json(self) -> Any:
        return json.loads(self.text)


class Watch(threading.Thread):
    """Follows the peak memory of a process, and kills it past either cap."""

    def __init__(self, process: subprocess.Popen[bytes], most_mib: int) -> None:
        super().__init__()
        self.process, self.most_mib = process, most_mib
        self.started, self.peak_mib = time.monotonic(), 0
        self.done = threading.Event()
        self.start()

    def run(self) -> None:
        while not self.done.wait(0.01):
            self.look()
            if self.peak_mib > self.most_mib or self.seconds() > MOST_SECONDS:
                self.process.kill()

    def look(self) -> None:
        with suppress(OSError, IndexError):
            status = Path(f"/proc/{self.process.pid}/status").read_text()
            self.peak_mib = int(status.split("VmHWM:")[1].split()[0]) >> 10

    def seconds(self) -> float:
        return time.monotonic() - self.started

    def stop(self) -> str:
        self.done.set()
        self.join()
        return f"{self.seconds():6.1f} s {self.peak_mib:5} MiB"


def both_ends(pieces: Iterable[bytes]) -> tuple[str, int]:
    head, tail, size = b"", b"", 0
    for piece in pieces:
        size += len(piece)
        room = KEPT_BYTES - len(head)
        head, tail = head + piece[:room], (tail + piece[room:])[-KEPT_BYTES:]
    return (head + tail).decode(errors="replace"), size


class Bench:
    """One source tree with its index. It counts the expectations that are not met."""

    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.source, self.data = program, folder / "src", folder / "data"
        self.index = Index(program, self.source, self.data)
        self.source.mkdir()
        self.failures = 0
        self.is_quiet = False

    def write(self, path: str, *parts: bytes | tuple[bytes, int]) -> None:
        """A pair is some bytes, repeated up to a length."""
        (self.source / path).parent.mkdir(parents=True, exist_ok=True)
        with (self.source / path).open("wb") as file:
            for part in parts:
                unit, length = part if isinstance(part, tuple) else (part, len(part))
                block = unit * (MIB // len(unit) + 1) if length > len(unit) else unit
                for start in range(0, length, len(block) or 1):
                    file.write(block[: length - start])

    def commit(self, message: str) -> None:
        git = ["git", "-C", str(self.source), "-c", "user.name=Stress", "-c", "user.email="]
        for step in ["init", "-q"], ["add", "-A"]:
            subprocess.run(git + step, check=True)
        subprocess.run([*git, "commit", "-qF-"], input=message.encode(), check=True)

    def expect(self, holds: bool, what: str) -> None:
        self.failures += not holds
        if not (holds and self.is_quiet):
            print(f"{'ok' if holds else 'FAILED':6} {what[:300]}", flush=True)

    def run(
        self, *args: str, status: int | None = 0, has: str = "", mib: int = USUAL_MIB
    ) -> Outcome:
        """With a `status` of None, any exit status of the program's own will do."""
        command = self.index.command(*args)
        with tempfile.TemporaryFile() as out:
            process = subprocess.Popen(command, cwd=self.source, stdout=out, stderr=out)
            watch = Watch(process, mib)
            process.wait()
            cost = watch.stop()
            out.seek(0)
            outcome = Outcome(process.returncode, *both_ends(iter(lambda: out.read(MIB), b"")))
        wanted = (0, 1, 2) if status is None else (status,)
        self.judge(outcome, outcome.status in wanted, has, f"{cost}  {' '.join(args)[:70]}")
        return outcome

    def judge(self, outcome: Outcome, has_right_status: bool, has: str, what: str) -> None:
        is_right = has_right_status and has in outcome.text and "panicked" not in outcome.text
        detail = "" if is_right else f": {outcome.status} {outcome.text[:160]!r}"
        self.expect(is_right, what + detail)

    @contextmanager
    def serving(self) -> Iterator["Server"]:
        environment = {"HOME": str(self.data), "PATH": os.environ["PATH"]}
        with running(self.index.serve_command(), environment) as process:
            yield Server(self, process, urlsplit(address_of(process)).netloc)

    def get(
        self,
        route: str,
        status: int | None = 200,
        has: str = "",
        mib: int = USUAL_MIB,
        **query: Any,
    ) -> Outcome:
        """Asks a server of its own, so that the memory is that of this request."""
        with self.serving() as server:
            return server.get(route + (f"?{urlencode(query)}" if query else ""), status, has, mib)


@dataclass
class Server:
    bench: Bench
    process: subprocess.Popen[bytes]
    address: str

    def get(self, target: str, status: int | None, has: str = "", mib: int = USUAL_MIB) -> Outcome:
        """With a `status` of None, anything short of a server's error will do."""
        watch, connection = Watch(self.process, mib), http.client.HTTPConnection(self.address)
        try:
            connection.request("GET", target)
            reply = connection.getresponse()
            outcome = Outcome(reply.status, *both_ends(iter(lambda: reply.read(MIB), b"")))
        except (OSError, http.client.HTTPException) as error:
            outcome = Outcome(-1, repr(error), 0)
        connection.close()
        watch.look()
        is_right = 0 < outcome.status < 500 if status is None else outcome.status == status
        what = f"{watch.stop()}  GET {target[:70]} ({outcome.size / 1e6:.1f} MB)"
        self.bench.judge(outcome, is_right, has, what)
        return outcome
