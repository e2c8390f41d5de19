"""Draws inputs from a tree at random."""

import json
import random
import re
from collections.abc import Iterator
from typing import Any

from benches.speed.site import Site
from benches.speed.tree import Line, Place, Tree

# A tree that gives no fitting input in this many files is taken to have none.
ATTEMPTS = 300
LARGEST_FILE = 1 << 20
# Names are long enough to cut prefixes and suffixes from.
CALL = re.compile(r"^[ \t].*?(?<![\w$#@])(?P<name>[A-Za-z_]\w{6,})\(", re.MULTILINE)
SHORTEST_CALL = 20


class NothingToDraw(Exception):
    """The tree has no input for a feature."""


class Draw:
    def __init__(self, tree: Tree, site: Site, seed: str) -> None:
        self.tree, self.site, self.random = tree, site, random.Random(seed)

    def paths(self, *suffixes: str) -> Iterator[str]:
        """Random files, of any language unless suffixes are given. Raises when it gives up."""
        paths = self.tree.paths
        if suffixes:
            paths = [path for path in paths if path.endswith(suffixes)]
        yield from self.random.choices(paths, k=ATTEMPTS) if paths else []
        raise NothingToDraw

    def path(self) -> str:
        return next(self.paths())

    def matches(
        self, pattern: re.Pattern[str], *suffixes: str, in_strings: bool = False
    ) -> Iterator[tuple[Line, re.Match[str]]]:
        """A random line of code that matches, from one random file after another."""
        for path in self.paths(*suffixes):
            if self.tree.size(path) > LARGEST_FILE or not pattern.search(self.tree.text(path)):
                continue
            lines = [line for line in self.tree.lines(path) if line.code.strip()]
            self.random.shuffle(lines)
            for line in lines:
                if match := pattern.search(line.text if in_strings else line.code):
                    yield line, match
                    break

    def calls(self) -> Iterator[Place]:
        """Names before a parenthesis, on indented lines. Only the text is consulted."""
        for line, match in self.matches(CALL):
            # The preprocessor's operator looks like a call.
            if len(line.text.strip()) >= SHORTEST_CALL and match["name"] != "defined":
                yield line.place(match.start("name"))

    def call(self) -> Place:
        return next(self.calls())

    def calls_in_functions(self) -> Iterator[tuple[Place, Place]]:
        """Calls of names that the tree defines, each with the function that it is in."""
        for call in self.calls():
            function = self.function_around(call.line)
            if function and self.count(f"defs:{call.name} kind:function kind:macro"):
                yield call, function

    def call_in_function(self) -> tuple[Place, Place]:
        return next(self.calls_in_functions())

    def function_around(self, line: Line) -> Place | None:
        around = [
            it
            for it in self.symbols(line.path)
            if it["kind"] == "function" and it["line"] <= line.number <= it["end_line"]
        ]
        if not around or around[-1]["line"] == line.number:
            return None
        return self.place_of(line.path, around[-1])

    def place_of(self, path: str, symbol: Any) -> Place | None:
        """Where a symbol of the API has its name, if that is a plain word on a plain line."""
        line = next((it for it in self.tree.lines(path) if it.number == symbol["line"]), None)
        place = line.place(symbol["column"] - 1) if line else None
        return place if place and place.name == symbol["name"] else None

    def symbols(self, path: str) -> Any:
        return self.site.client.api("symbols", path=path)

    def count(self, query: str) -> int:
        """How many files a query finds."""
        return int(
            self.site.client.api("search", q=query, limit=1, files_only="true")["total_files"]
        )

    def definition(self, place: Place) -> Any:
        """The one definition in a source file that a name resolves to, or None.

        The terminal is asked, so that the server has not met the name before it is timed.
        """
        answer = self.site.terminal.run("goto", "--json", place.target)
        found = json.loads(answer.output) if answer.status == 0 else []
        sure = [it for it in found if it["certainty"] != "by_name" and not it["is_declaration"]]
        return sure[0] if len(sure) == 1 and sure[0]["path"] in self.tree.paths else None
