"""Tries a release build at its limits and far beyond usual sizes. Needs Linux and git."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benches.stress import boundaries, full_disk, giants
from benches.stress.harness import Bench

TRIALS: dict[str, Callable[[Bench], None]] = {
    trial.__name__: trial for trial in [*boundaries.TRIALS, *giants.TRIALS, *full_disk.TRIALS]
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m benches.stress", description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("trials", nargs="*", help=f"all by default: {', '.join(TRIALS)}")
    args = parser.parse_args()
    if unknown := set(args.trials) - set(TRIALS):
        parser.error(f"there is no trial {', '.join(unknown)}")

    failures = 0
    for name in args.trials or TRIALS:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(args.program.resolve(), Path(folder))
            TRIALS[name](bench)
            failures += bench.failures
    print(f"\n{failures} failed")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main())
