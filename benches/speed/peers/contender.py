"""A program in one set-up, which answers queries."""

import dataclasses
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from benches.common.command import Run, run
from benches.common.program import Arguments
from benches.speed.cost import Cost, cost_of
from benches.speed.peers.queries import Query, Syntax


@dataclass(frozen=True)
class Found:
    milliseconds: float
    # All that match, and not only those of a first page.
    files: int
    lines: int | None = None


@dataclass(frozen=True)
class Contender:
    name: str
    # Those that give the same are compared.
    gives: Literal["first page", "all lines"]
    ask: Callable[[Query], Found]
    is_fathom: bool = False
    takes: tuple[Syntax, ...] = ("literal", "regex")


def printed(done: Run) -> Found:
    """What a command found that prints `PATH:LINE:TEXT`."""
    # tgrep prints dashes between lines that are apart.
    lines = [line for line in done.checked().output.split("\n") if line not in ("", "--")]
    return Found(done.milliseconds, len({line.partition(":")[0] for line in lines}), len(lines))


def grep_arguments(query: Query) -> list[str]:
    fixed = ["-F"] if query.syntax == "literal" else []
    return ["-n", "--no-heading", *fixed, "--", query.text, "."]


def grep_like(name: str, command: Arguments, root: Path) -> Contender:
    def ask(query: Query) -> Found:
        return printed(run([*command, *grep_arguments(query)], root))

    return Contender(name, "all lines", ask)


def index_once(command: Arguments, root: Path, folder: Path) -> Cost:
    """Makes an index in a folder, unless a note beside that says what making it there has cost."""
    note = folder.with_suffix(".json")
    if not note.exists():
        folder.mkdir(parents=True)
        try:
            cost = cost_of(command, folder)
        except BaseException:
            shutil.rmtree(folder)
            raise
        note.write_text(json.dumps({"tree": str(root), "cost": dataclasses.asdict(cost)}))
    noted = json.loads(note.read_text())
    if noted["tree"] != str(root):
        raise RuntimeError(f"{folder} is an index of another tree, {noted['tree']}")
    return Cost(**noted["cost"])
