"""Puts an index through many small updates, and holds it against what it was before."""

import dataclasses
import random
import shutil
import time
from pathlib import Path

from benches.common.client import Client
from benches.common.files import files_in, size_of
from benches.common.program import Index
from benches.scale import searching

SOURCE_SUFFIXES = {".c", ".cc", ".cpp", ".go", ".h", ".java", ".js", ".py", ".rs", ".td", ".ts"}
PATIENCE_SECONDS = 120


@dataclasses.dataclass(frozen=True)
class Ageing:
    size_ratio: float
    # The most that it was after any of the updates.
    worst_size_ratio: float
    latency_ratio: float


def measure(index: Index, updates: int, queries: list[str]) -> Ageing:
    """Adds a line to one random file after another, each once a server has found the last."""
    fresh = dataclasses.replace(index, data=index.data.with_name(f"{index.data.name}-fresh"))
    shutil.copytree(index.data, fresh.data)
    files = [file for file in files_in(index.source) if file.suffix in SOURCE_SUFFIXES]
    if not files:
        raise RuntimeError("the trees hold no source file to edit")
    chosen = random.Random(1).choices(files, k=updates)

    sizes = []
    with index.served("--projects", index.source) as client:
        for number, file in enumerate(chosen):
            append(file, f"\nint added_by_edit_{number};\n")
            wait_for(client, f"added_by_edit_{number}")
            sizes.append(size_of(index.data) / size_of(fresh.data))

    # An index that had lost something would be small and quick for the wrong reason.
    with index.served() as client:
        if searching.first_page(client, "added_by_edit_*").files != len(set(chosen)):
            raise RuntimeError("the updates missed an edit")
    before, after = searching.warm([fresh, index], queries)
    for query, old, new in zip(queries, before, after, strict=True):
        if old.files != new.files:
            raise RuntimeError(f"{query} found {old.files} files, and now finds {new.files}")
    latency_ratio = searching.mean(after) / searching.mean(before)
    return Ageing(sizes[-1], max(sizes), latency_ratio)


def wait_for(client: Client, word: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not searching.first_page(client, word).files:
        if time.monotonic() > deadline:
            raise RuntimeError(f"{word} was never found")
        time.sleep(0.05)


def append(file: Path, line: str) -> None:
    """Replaces the file, since it may be a hard link to the original."""
    content = file.read_bytes()
    file.unlink()
    file.write_bytes(content + line.encode())
