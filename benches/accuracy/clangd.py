"""clangd as the oracle for C and C++."""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from benches.accuracy.sample import Position, Question
from benches.common.lsp import Client

IDENTIFIER = re.compile(rb"[A-Za-z_]\w*")
# clangd gives these a meaning too, but they are not names.
KEYWORDS = {b"auto", b"decltype", b"operator", b"new", b"delete", b"override", b"final", b"this"}


class Clangd:
    """One clangd process without a background index. Columns count bytes."""

    def __init__(self, program: str, root: Path, database: Path | None, flags: list[str]) -> None:
        command = [program, "--background-index=false", "--clang-tidy=false", "--log=error", "-j=1"]
        if database:
            command.append(f"--compile-commands-dir={database.resolve().parent}")
        self.root = root
        self.client = Client(command, root, {"fallbackFlags": flags})

    def stop(self) -> None:
        self.client.stop()

    def questions(self, path: str, chance: random.Random) -> Iterator[Question]:
        """Only uses with a target in the tree."""
        self.client.open(path, "cpp")
        uses = list(self.uses(path))
        chance.shuffle(uses)
        try:
            for use, name, kind in uses:
                targets = self.targets(use)
                if targets and use not in targets:
                    yield Question(use, name, kind, self.container(use), targets)
        finally:
            errors = self.client.errors.get(self.client.document(path)["uri"], 0)
            print(f"{path}: {errors} errors", file=sys.stderr)
            self.client.close(path)

    def uses(self, path: str) -> Iterator[tuple[Position, str, str]]:
        """Each identifier of an open file that declares nothing, with its text and its kind."""
        lines = (self.root / path).read_bytes().split(b"\n")
        for line, column, length, kind, declares in self.client.tokens(path):
            word = lines[line][column : column + length]
            is_name = IDENTIFIER.fullmatch(word) and word not in KEYWORDS and kind != "comment"
            if is_name and not declares:
                yield Position(path, line + 1, column + 1), word.decode(), kind

    def targets(self, use: Position) -> list[Position]:
        """The definition and the declaration of a name, as far as they are in the tree."""
        targets = {
            Position(path.relative_to(self.root).as_posix(), line + 1, column + 1)
            for method in ("definition", "declaration")
            for path, line, column in self.client.places(
                method, use.path, use.line - 1, use.column - 1
            )
            if path.is_relative_to(self.root)
        }
        return sorted(targets)

    def container(self, use: Position) -> str:
        """The qualified name of what holds the entity that a name stands for."""
        symbols = self.client.ask("symbolInfo", use.path, use.line - 1, use.column - 1)
        return str(symbols[0]["containerName"] or "").removesuffix("::") if symbols else ""
