"""The language servers of Go, Python, Rust and TypeScript as oracles.

Not all of them can list a file's identifiers, so each word outside comments and strings is asked
about, and those that lead to a definition of the same name are uses.
"""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from benches.accuracy.sample import Position, Question
from benches.common import lexing
from benches.common.lsp import Client, Refusal

WORD = r"(?P<word>[^\W\d][\w$]*)|\w+"
# Folders that hold other projects' code.
LIBRARIES = {"node_modules", "site-packages"}


class Server(NamedTuple):
    command: list[str]
    options: dict[str, Any]
    # Comments and strings.
    ignored: str
    # Statements at which the server may stop, though they only import a name.
    imports: str = r"(?!)"


SERVERS = {
    "go": Server(["gopls"], {}, lexing.WITH_BACKTICKS, r"^import (\([^)]*\)|[^\n]*)"),
    "python": Server(
        ["pyright-langserver", "--stdio"],
        {},
        lexing.PYTHON,
        r"^ *(from [\w.]+ )?import (\([^)]*\)|[^\n]*)",
    ),
    "rust": Server(
        ["rust-analyzer"],
        {
            "cachePriming": {"enable": False},
            "cargo": {"features": "all", "buildScripts": {"enable": False}},
            "checkOnSave": False,
            "diagnostics": {"enable": False},
            "procMacro": {"enable": False},
        },
        lexing.RUST + r"|\bself\b",
    ),
    "typescript": Server(
        ["typescript-language-server", "--stdio"],
        {"disableAutomaticTypingAcquisition": True, "tsserver": {"useSyntaxServer": "never"}},
        lexing.C_LIKE,
        r"^import [^;'\"]*",
    ),
}


@cache
def text_of(path: Path) -> str:
    return path.read_text(errors="replace")


class LanguageServer:
    def __init__(self, language: str, program: str | None, root: Path) -> None:
        self.language, self.root, self.server = language, root, SERVERS[language]
        command = [program or self.server.command[0], *self.server.command[1:]]
        self.client = Client(command, root, self.server.options)
        if language == "rust":
            self.client.wait_until_loaded()

    def stop(self) -> None:
        self.client.stop()

    def questions(self, path: str, chance: random.Random) -> Iterator[Question]:
        text = text_of(self.root / path)
        found = re.finditer(f"{self.server.ignored}|{WORD}", text, re.DOTALL)
        words = [word for word in found if word["word"]]
        chance.shuffle(words)
        self.client.open(path, self.language + ("react" if path.endswith(".tsx") else ""))
        # From a name that a pattern declares, TypeScript leads on to the property.
        tokens = self.client.tokens(path) if self.language == "typescript" else []
        declared = {(token.line, token.column) for token in tokens if token.declares}
        try:
            for word in words:
                line = text.count("\n", 0, word.start())
                before = text[text.rfind("\n", 0, word.start()) + 1 : word.start()]
                use = Position(path, line + 1, len(before.encode()) + 1)
                character = len(before.encode("utf-16-le")) // 2
                if (line, character) in declared:
                    continue
                targets = self.targets(use, character, word[0])
                if targets is not None and use not in targets:
                    yield Question(use, word[0], "", "", targets)
        finally:
            self.client.close(path)

    def targets(self, use: Position, character: int, name: str) -> list[Position] | None:
        """The definitions in the tree; `None` if the server names no definition anywhere."""
        try:
            places = self.client.places("definition", use.path, use.line - 1, character)
        except Refusal:  # gopls's answer for a keyword, or for a file of another platform
            return None
        inside, is_outside = set(), False
        for path, line, start in places:
            if not path.is_relative_to(self.root) or LIBRARIES.intersection(path.parts):
                is_outside = True
            elif column := self.column_of(name, path, line, start):
                inside.add(Position(path.relative_to(self.root).as_posix(), line + 1, column))
        return sorted(inside) if inside or is_outside else None

    def column_of(self, name: str, path: Path, line: int, character: int) -> int | None:
        """The byte column of a place, if `name` is defined there and not merely imported."""
        text = text_of(path)
        lines = text.split("\n")
        before = lines[line].encode("utf-16-le")[: 2 * character].decode("utf-16-le")
        offset = sum(len(it) + 1 for it in lines[:line]) + len(before)
        imports = re.finditer(self.server.imports, text, re.MULTILINE)
        is_imported = any(it.start() <= offset < it.end() for it in imports)
        is_named = re.compile(re.escape(name) + r"(?![\w$])").match(text, offset)
        return len(before.encode()) + 1 if is_named and not is_imported else None
