"""Whether an answer is the entity that the oracle named, decided without Fathom's help.

clangd sees one file and its headers, so it often knows a declaration and not the definition. An
answer elsewhere counts if its text shows that it is another declaration of the same thing.
"""

import re
from functools import cache
from pathlib import Path

from benches.accuracy.sample import Position, Question

COMMENT = re.compile(r"/\*.*?\*/|//[^\n]*", re.DOTALL)
PIECE = re.compile(r"\w+|&&|\S")
QUALIFIER = re.compile(r"\w*(<[^<>]*>)?\s*::\s*")
NOISE = {"const", "struct", "class", "enum", "union", "typename", "register"}
BUILT_IN = {"void", "bool", "char", "short", "int", "long", "unsigned", "float", "double"}


@cache
def lines_of(path: Path) -> list[bytes]:
    return path.read_bytes().split(b"\n")


def around(root: Path, position: Position) -> tuple[str, str]:
    """The text of the statement before a position, and some lines from it on."""
    lines, at, column = lines_of(root / position.path), position.line - 1, position.column - 1
    before = b"\n".join([*lines[max(at - 1, 0) : at], lines[at][:column]])
    after = b"\n".join([lines[at][column:], *lines[at + 1 : at + 30]])
    head, tail = (COMMENT.sub(" ", text.decode(errors="replace")) for text in (before, after))
    return re.split(r"[;{}]|#.*\n", head)[-1], tail


def parameter_type(pieces: list[str]) -> list[str]:
    """Leaves out the name, the default, and attributes that follow the name."""
    pieces = pieces[: pieces.index("=")] if "=" in pieces else pieces
    kept: list[str] = []
    depth = 0
    for piece in (piece for piece in pieces if piece not in NOISE):
        depth += (piece in "<(") - (piece in ">)")
        is_word = piece.isidentifier() and piece not in BUILT_IN
        if not (is_word and kept and depth == 0):
            kept.append(piece)
    return kept


def signature(text: str) -> tuple[list[list[str]], bool] | None:
    """The parameters' types and the constness of the function whose name `text` begins with."""
    pieces = PIECE.findall(QUALIFIER.sub("", text))
    if pieces[1:2] != ["("]:
        return None
    parameters: list[list[str]] = [[]]
    depth = 0
    for index, piece in enumerate(pieces[2:], 2):
        if depth == 0 and piece == ")":
            return [parameter_type(it) for it in parameters], pieces[index + 1 :][:1] == ["const"]
        depth += (piece in "<({") - (piece in ">)}")
        if depth == 0 and piece == ",":
            parameters.append([])
        else:
            parameters[-1].append(piece)
    return None


def is_right(root: Path, question: Question, answer: Position) -> bool:
    if answer in question.targets:
        return True
    if not question.kind:  # The other oracles see the whole tree.
        return any(answer[:2] == target[:2] for target in question.targets)
    head, tail = around(root, answer)
    if not re.match(rf"{question.name}\b", tail) or "define" in head.split("\n")[-1]:
        return False
    if question.kind == "namespace":
        return "namespace" in head
    return any(completes(root, question, target, answer) for target in question.targets)


def completes(root: Path, question: Question, target: Position, answer: Position) -> bool:
    """Whether `answer` is the definition that goes with the declaration at `target`."""
    (known_head, known), (head, tail) = around(root, target), around(root, answer)
    if re.match(r"\w+\s*;", known) and re.search(r"\b(class|struct|union|enum)\s+$", known_head):
        return bool(re.match(r"\w+\s*(final\s*)?[:{]", tail))
    qualifiers = re.findall(r"(\w+)(?:<[^<>]*>)?::\s*$", head)
    is_member = "method" in question.kind or question.kind == "class" or "static" in known_head
    if qualifiers != [question.container.rpartition("::")[2]] and (qualifiers or is_member):
        return False
    if re.search(r"\b(static|typedef)\b", head) or answer.path.endswith(".h") and not qualifiers:
        return False
    if signature(known) is None:
        return question.kind == "variable" and ("extern" in known_head or bool(qualifiers))
    # C has no overloads.
    return question.use.path.endswith(".c") or signature(known) == signature(tail)
