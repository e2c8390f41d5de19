"""javac as the oracle for Java, through Uses.java."""

import random
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benches.accuracy.sample import Position, Question


class Javac:
    """Compiles all the `paths` at once, and keeps every use."""

    def __init__(self, program: str, root: Path, paths: list[str], flags: list[str]) -> None:
        command = [program, str(Path(__file__).resolve().with_name("Uses.java")), *flags]
        printed = subprocess.check_output(command, cwd=root, input="\n".join(paths), text=True)
        self.by_path: dict[str, list[Question]] = defaultdict(list)
        for row in printed.splitlines():
            name, *places = row.split("\t")
            parts = (place.rsplit(":", 2) for place in places)
            use, *targets = (Position(path, int(line), int(column)) for path, line, column in parts)
            self.by_path[use.path].append(Question(use, name, "", "", targets))

    def stop(self) -> None:
        self.by_path.clear()

    def questions(self, path: str, chance: random.Random) -> Iterator[Question]:
        yield from chance.sample(self.by_path[path], len(self.by_path[path]))
