"""What it costs to make an index."""

import resource
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from benches.common.command import run
from benches.common.files import size_of
from benches.common.program import Arguments


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    mebibytes: float


def cost_of(command: Arguments, folder: Path, environment: Mapping[str, str] | None = None) -> Cost:
    """Runs an indexer that writes into `folder`."""
    before = cpu_seconds_of_children()
    done = run(command, folder, environment)
    if done.status:
        raise RuntimeError(f"{command[0]} failed: {done.errors.strip()[-300:]}")
    return Cost(cpu_seconds_of_children() - before, size_of(folder) / (1 << 20))


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
