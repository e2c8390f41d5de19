"""microsoft/tgrep in the terminal, with its server running and watching the tree."""

import contextlib
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benches.common.command import run
from benches.common.program import Arguments, running
from benches.speed.cost import Cost
from benches.speed.peers.contender import Contender, grep_like, index_once
from benches.speed.tree import COMMENTS_AND_STRINGS

# What its server logs when it has checked the index against the files, and is idle.
READY = "gitignore matcher build complete"


def index(program: Path, root: Path, indexes: Path) -> Cost:
    folder = indexes / "tgrep"
    return index_once([program, "index", root, "--index-path", folder], root, folder)


def fill_cache(command: Arguments, root: Path) -> None:
    """Its server keeps the 50,000 files that it read last. With no trigram, it reads them all."""
    globs = [f"--glob=*{suffix}" for suffix in COMMENTS_AND_STRINGS]
    run([*command, "--quiet", *globs, "--", "@@[0-9]{40}", "."], root).checked()


@contextlib.contextmanager
def served(program: Path, root: Path, indexes: Path) -> Iterator[list[Contender]]:
    place: list[str | Path] = ["--index-path", indexes / "tgrep"]
    # It logs every search, so a pipe would fill up.
    with (
        tempfile.NamedTemporaryFile() as log,
        running([program, "serve", root, *place], errors=log.fileno()) as server,
    ):
        while READY not in (logged := Path(log.name).read_text()):
            if server.poll() is not None:
                raise RuntimeError(f"tgrep's server ended: {logged}")
            time.sleep(0.1)
        fill_cache([program, *place], root)
        yield [grep_like("tgrep", [program, *place], root)]
