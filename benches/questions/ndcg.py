"""Scores `fathom where` on the benchmark of MinishLab/semble, by NDCG@10.

Each repository's `benchmark_root` is indexed by itself, and each query is given as a user would.
"""

import argparse
import json
import math
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

DEPTH = 10


@dataclass(frozen=True)
class Place:
    path: PurePosixPath
    line: int


@dataclass(frozen=True)
class Target:
    """A file that answers a query, or some of its lines."""

    path: str
    first: int = 1
    last: float = math.inf

    @staticmethod
    def parse(label: str | dict[str, Any]) -> "Target":
        if isinstance(label, str):
            return Target(label)
        return Target(label["path"], label.get("start_line", 1), label.get("end_line", math.inf))

    def holds(self, place: Place) -> bool:
        return f"/{place.path}".endswith(f"/{self.path}") and self.first <= place.line <= self.last


def ndcg(places: list[Place], targets: list[Target]) -> float:
    """As in the benchmark, each target gains 1 at its first place, be it primary or secondary."""
    ranks = {
        next((rank for rank, place in enumerate(places[:DEPTH]) if target.holds(place)), DEPTH)
        for target in targets
    }
    gains = [1 / math.log2(rank + 2) for rank in range(DEPTH)]
    return sum(gains[rank] for rank in ranks - {DEPTH}) / sum(gains[: len(targets)])


def score(program: str, checkout: Path, root: str, labels: Path) -> Iterator[float]:
    with tempfile.TemporaryDirectory() as data:
        index = [program, "index", str(checkout / root), "--data", data, "--no-history"]
        subprocess.run(index, check=True, capture_output=True)
        for task in json.loads(labels.read_text()):
            where = [program, "where", "--data", data, "--json", "--", task["query"]]
            done = subprocess.run(where, check=False, capture_output=True, text=True)
            if done.returncode > 1:
                raise RuntimeError(f"{task['query']}: {done.stderr}")
            places = [
                Place(PurePosixPath(root, place["path"]), place["line"])
                for item in json.loads(done.stdout)
                for place in item["places"]
            ]
            targets = task.get("relevant", []) + task.get("secondary", [])
            yield ndcg(places, [Target.parse(target) for target in targets])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the fathom to run")
    parser.add_argument("benchmark", type=Path, help="the folder with repos.json and annotations")
    parser.add_argument("checkouts", type=Path, help="a folder with each repository, by its name")
    parser.add_argument("names", nargs="*", help="the repositories to score; all unless given")
    arguments = parser.parse_args()

    listed = json.loads((arguments.benchmark / "repos.json").read_text())
    roots = {repository["name"]: repository.get("benchmark_root") or "" for repository in listed}
    scores: dict[str, list[float]] = defaultdict(list)
    for name in arguments.names or roots:
        labels = arguments.benchmark / "annotations" / f"{name}.json"
        scores[name] += score(arguments.program, arguments.checkouts / name, roots[name], labels)
        print(f"{statistics.mean(scores[name]):.3f} {len(scores[name]):5} {name}", flush=True)
    every = [value for own in scores.values() for value in own]
    print(f"{statistics.mean(every):.3f} {len(every):5} all queries")


if __name__ == "__main__":
    main()
