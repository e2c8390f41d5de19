"""Scores a running Fathom's first answers on a sample, beside those of a search by name."""

import argparse
import random
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any

from benches.accuracy import sample
from benches.accuracy.judge import is_right
from benches.accuracy.sample import Position, Question
from benches.common.client import NATIVE_API, Client

# The answers that claim nothing.
UNSURE = ("by_name", "no answer")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="the source tree that Fathom serves")
    parser.add_argument("sample", type=Path, help="what draw.py wrote")
    parser.add_argument("--server", default="127.0.0.1:8080", help="Fathom's host and port")
    parser.add_argument("--wrong", action="store_true", help="list the wrong answers")
    parser.add_argument("--hidden", type=int, default=200, help="how many uses to seek in `uses`")
    return parser.parse_args()


class Fathom:
    def __init__(self, server: str) -> None:
        self.client = Client(f"http://{server}")
        self.symbols: dict[str, Any] = {}

    def get(self, route: str, **parameters: object) -> Any:
        """The answer, which is empty if the question is refused."""
        reply = self.client.get(NATIVE_API + route, **parameters)
        return {} if reply.status == 400 else reply.json()

    def goto(self, use: Position) -> tuple[Position | None, str]:
        for item in self.get("goto", **use._asdict()).get("items", []):
            return Position(item["path"], item["line"], item["column"]), item["certainty"]
        return None, "no answer"

    def lists(self, question: Question) -> bool:
        """Whether `uses` of one of the question's targets has the use, on any page."""
        for target in question.targets:
            offset = 0
            while offset is not None:
                page = self.get("uses", limit=0, offset=offset, **target._asdict())
                items = page.get("items", [])
                if any((it["path"], it["line"], it["column"]) == question.use for it in items):
                    return True
                offset = page.get("next_offset")
        return False

    def by_name(self, question: Question) -> Position | None:
        """The last definition of the name above the use, or else the first hit of `defs:`."""
        use, name = question.use, question.name
        if above := [it for it in self.definitions(use.path, name) if it < use]:
            return max(above)
        for file in self.get("search", q=f"defs:{name}", limit=1).get("files", []):
            return min(self.definitions(file["path"], name), default=None)
        return None

    def definitions(self, path: str, name: str) -> list[Position]:
        if path not in self.symbols:
            self.symbols[path] = self.get("symbols", path=path)
        named = (symbol for symbol in self.symbols[path] if symbol["name"] == name)
        return [Position(path, symbol["line"], symbol["column"]) for symbol in named]


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / whole:.1f}%)"


def main() -> None:
    arguments = parse_arguments()
    root, questions = arguments.root, sample.read(arguments.sample)
    fathom = Fathom(arguments.server)
    inside = [question for question in questions if question.targets]
    seconds = []
    given: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for question in questions:
        start = time.perf_counter()
        answer, certainty = fathom.goto(question.use)
        seconds.append(time.perf_counter() - start)
        if not question.targets and certainty in UNSURE:
            continue
        given[certainty] += 1
        if answer and is_right(root, question, answer):
            right[certainty] += 1
        elif arguments.wrong:
            wanted = " ".join(map(str, question.targets)) or "outside the tree"
            print(f"{question.use} {question.name}: {answer} ({certainty}), not {wanted}")

    sought = random.Random(1).sample(inside, min(arguments.hidden, len(inside)))
    hidden = [question for question in sought if not fathom.lists(question)]
    for question in hidden if arguments.wrong else []:
        print(f"{question.use} {question.name}: not among the uses of", *question.targets)

    baseline = ((question, fathom.by_name(question)) for question in inside)
    by_name = sum(bool(answer and is_right(root, it, answer)) for it, answer in baseline)
    resolved = [certainty for certainty in given if certainty not in UNSURE]
    print(f"right: {share(right.total(), len(inside))}")
    for certainty, count in given.most_common():
        print(f"  {certainty}: {share(right[certainty], count)}")
    print(f"right and resolved: {share(sum(right[it] for it in resolved), len(inside))}")
    print(f"wrong and resolved: {sum(given[it] - right[it] for it in resolved)}")
    print(f"hidden by uses: {len(hidden)} of {len(sought)}")
    print(f"name only: {share(by_name, len(inside))}")
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"goto takes {1000 * median:.2f} ms at the median, {1000 * slow:.1f} ms at 95%")


if __name__ == "__main__":
    main()
