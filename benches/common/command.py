"""Times one run of a program."""

import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from benches.common.program import Arguments


@dataclass(frozen=True)
class Run:
    milliseconds: float
    status: int
    output: str
    errors: str

    def checked(self) -> "Run":
        """Raises if a search failed. One that only finds nothing exits with 1."""
        if self.status not in (0, 1):
            raise RuntimeError(f"exit status {self.status}: {self.errors.strip()[-300:]}")
        return self


def run(command: Arguments, folder: Path, environment: Mapping[str, str] | None = None) -> Run:
    """The time includes starting the program, and reading all that it prints from a pipe."""
    started = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    milliseconds = 1000 * (time.perf_counter() - started)
    output, errors = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    return Run(milliseconds, done.returncode, output, errors)
