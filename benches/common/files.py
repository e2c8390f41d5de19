"""The files below a folder."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path


def files_in(folder: Path) -> Iterator[Path]:
    """The regular files below a folder, in a fixed order."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_dir(follow_symlinks=False):
            yield from files_in(Path(entry))
        elif entry.is_file(follow_symlinks=False):
            yield Path(entry)


def preload(folder: Path) -> None:
    """Reads the files, so that the system has them in memory."""
    for file in files_in(folder):
        with file.open("rb") as opened:
            while opened.read(1 << 20):
                pass


def size_of(folder: Path) -> int:
    total = 0
    for file in files_in(folder):
        # An update may be removing it.
        with contextlib.suppress(FileNotFoundError):
            total += file.stat().st_size
    return total
