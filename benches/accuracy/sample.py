"""Identifier uses with an oracle's answers, kept one JSON object a line."""

import json
from pathlib import Path
from typing import NamedTuple


class Position(NamedTuple):
    """Lines and byte columns count from 1."""

    path: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Question(NamedTuple):
    use: Position
    name: str
    # Only clangd gives these two.
    kind: str
    container: str
    # Empty for a name that is defined outside the tree.
    targets: list[Position]


def write(path: Path, questions: list[Question]) -> None:
    path.write_text("".join(json.dumps(question._asdict()) + "\n" for question in questions))


def read(path: Path) -> list[Question]:
    questions = []
    for line in path.read_text().splitlines():
        fields = json.loads(line)
        fields["use"] = Position(*fields["use"])
        fields["targets"] = [Position(*target) for target in fields["targets"]]
        questions.append(Question(**fields))
    return questions
