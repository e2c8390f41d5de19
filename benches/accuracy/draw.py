"""Draws random identifier uses, and stores the answers of the language's own tooling."""

import argparse
import math
import random
import shlex
import sys
from collections.abc import Iterable
from pathlib import Path

from benches.accuracy import sample
from benches.accuracy.clangd import Clangd
from benches.accuracy.javac import Javac
from benches.accuracy.sample import Question
from benches.accuracy.servers import SERVERS, LanguageServer

# The share of a sample that leads out of the tree, where the oracle reports such uses.
OUTSIDE = 0.2


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the source tree")
    parser.add_argument("output", type=Path, help="the sample to write")
    parser.add_argument("--glob", required=True, help="the files to draw from, under the root")
    parser.add_argument("--files", type=int, default=25, help="how many of them to draw")
    parser.add_argument("--uses", type=int, default=1000, help="how many uses to draw")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--avoid", type=Path, action="append", default=[], help="a sample whose files to leave out"
    )
    parser.add_argument("--language", choices=["c", "java", *SERVERS], default="c")
    parser.add_argument("--program", help="the oracle to run, if not the language's usual one")
    build = parser.add_mutually_exclusive_group()
    build.add_argument("--flags", default="", help="flags of the C, C++ or Java compiler")
    build.add_argument("--compile-commands", type=Path, help="a compile_commands.json")
    return parser.parse_args()


def start_oracle(arguments: argparse.Namespace, root: Path) -> Clangd | Javac | LanguageServer:
    program, flags = arguments.program, shlex.split(arguments.flags)
    if arguments.language == "c":
        return Clangd(program or "clangd-19", root, arguments.compile_commands, flags)
    if arguments.language == "java":
        paths = [path for path in root.glob(arguments.glob) if path.name != "module-info.java"]
        return Javac(program or "java", root, [str(it.relative_to(root)) for it in paths], flags)
    return LanguageServer(arguments.language, program, root)


def take(questions: Iterable[Question], count: int) -> list[Question]:
    """The questions up to the one that makes `count` with a target in the tree."""
    taken = []
    for question in questions:
        taken.append(question)
        count -= bool(question.targets)
        if count <= 0:
            break
    return taken


def main() -> None:
    arguments = parse_arguments()
    root = arguments.root.resolve()
    chance = random.Random(arguments.seed)
    avoided = {question.use.path for other in arguments.avoid for question in sample.read(other)}
    paths = {path.relative_to(root).as_posix() for path in root.glob(arguments.glob)} - avoided
    if not paths:
        sys.exit(f"no file under {root} matches {arguments.glob}")
    chosen = chance.sample(sorted(paths), min(arguments.files, len(paths)))
    sizes = {path: (root / path).stat().st_size for path in chosen}

    oracle = start_oracle(arguments, root)
    questions = []
    for path, size in sizes.items():
        # By size, so that each use is about as likely; and a tenth more, as some files have few.
        share = math.ceil(1.1 * arguments.uses * size / sum(sizes.values()))
        questions += take(oracle.questions(path, chance), share)
    oracle.stop()

    chance.shuffle(questions)
    outside = [it for it in questions if not it.targets][: int(OUTSIDE * arguments.uses)]
    inside = [it for it in questions if it.targets][: arguments.uses - len(outside)]
    sample.write(arguments.output, inside + outside)
    print(f"{len(inside)} uses lead into the tree, and {len(outside)} out of it", file=sys.stderr)


if __name__ == "__main__":
    main()
