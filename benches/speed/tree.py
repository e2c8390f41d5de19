"""The source files of a tree, as text."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from benches.common import lexing
from benches.common.command import run

COMMENTS_AND_STRINGS = {
    **dict.fromkeys([".c", ".h", ".cc", ".cpp", ".cxx", ".hpp", ".java"], lexing.C_LIKE),
    **dict.fromkeys([".go", ".js", ".jsx", ".ts", ".tsx"], lexing.WITH_BACKTICKS),
    ".py": lexing.PYTHON,
    ".rs": lexing.RUST,
}
# Such a path reads the same in HTML, in a URL and in JSON, so every answer can be searched for it.
PLAIN_PATH = re.compile(r"[\w./-]+", re.ASCII)
LONGEST_LINE = 200


@dataclass(frozen=True)
class Line:
    path: str
    number: int
    text: str
    # The text with spaces in place of its comments and strings.
    code: str

    @property
    def file(self) -> PurePosixPath:
        return PurePosixPath(self.path)

    def place(self, start: int) -> "Place":
        """The name that starts at this offset."""
        [name, *_] = re.split(r"\W", self.text[start:])
        return Place(self, start + 1, name)


@dataclass(frozen=True)
class Place:
    """A name on a line."""

    line: Line
    column: int
    name: str

    @property
    def target(self) -> str:
        return f"{self.line.path}:{self.line.number}:{self.column}"

    @property
    def position(self) -> dict[str, object]:
        return {"line": self.line.number, "column": self.column}

    @property
    def parameters(self) -> dict[str, object]:
        return {"path": self.line.path, **self.position}


class Tree:
    def __init__(self, root: Path, ripgrep: str) -> None:
        self.root = root
        listed = run([ripgrep, "--no-config", "--files"], root).checked().output.splitlines()
        self.paths = sorted(filter(is_source, listed))
        self.documents = sorted(
            path for path in listed if path.endswith(".md") and PLAIN_PATH.fullmatch(path)
        )
        if not self.paths:
            raise RuntimeError(f"{root} has no file of these: {' '.join(COMMENTS_AND_STRINGS)}")

    def text(self, path: str) -> str:
        return (self.root / path).read_text(encoding="utf-8", errors="replace")

    def lines(self, path: str) -> Iterator[Line]:
        """The lines of a usual length in ASCII, where characters count as columns do."""
        text = self.text(path)
        ignored = re.compile(COMMENTS_AND_STRINGS[PurePosixPath(path).suffix], re.DOTALL)
        code = ignored.sub(lambda it: "\n".join(" " * len(x) for x in it[0].split("\n")), text)
        for number, pair in enumerate(zip(text.split("\n"), code.split("\n"), strict=True), 1):
            if pair[0].isascii() and len(pair[0]) <= LONGEST_LINE:
                yield Line(path, number, *pair)

    def size(self, path: str) -> int:
        return (self.root / path).stat().st_size

    @functools.cached_property
    def longest(self) -> tuple[str, int]:
        """Of the largest files, the one with the most lines, and their number."""
        largest = sorted(self.paths, key=self.size)[-20:]
        count, path = max(
            (self.text(path).removesuffix("\n").count("\n") + 1, path) for path in largest
        )
        return path, count


def is_source(path: str) -> bool:
    return PurePosixPath(path).suffix in COMMENTS_AND_STRINGS and bool(PLAIN_PATH.fullmatch(path))
