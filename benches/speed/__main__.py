"""Runs the benchmark. The exit status is 1 if an answer failed or was wrong."""

import argparse
import signal
import statistics
import sys
from collections.abc import Iterator

from benches.common.command import run
from benches.common.table import figure
from benches.speed import options, peers, report
from benches.speed.draw import Draw, NothingToDraw
from benches.speed.features import FEATURES
from benches.speed.site import Site, opened
from benches.speed.timing import Row, measure
from benches.speed.tree import Tree

SCANS = 3


def time_scan(tree: Tree, ripgrep: str) -> float:
    """The milliseconds in which ripgrep reads every file, once the system has them in memory."""
    command = [ripgrep, "--no-config", "-uu", "--glob", "!.git", "-c", "-w", "no_such_word", "."]
    times = [run(command, tree.root).checked().milliseconds for _ in range(1 + SCANS)]
    return statistics.median(times[1:])


def time_features(tree: Tree, site: Site, chosen: argparse.Namespace) -> Iterator[Row]:
    for feature in FEATURES:
        if feature.name not in chosen.features:
            continue
        print(feature.name, end=" ", file=sys.stderr, flush=True)
        try:
            for interface in chosen.interfaces:
                # Each row has its own inputs, so that none meets what another left in a cache.
                draw = Draw(tree, site, f"{chosen.seed} {feature.name} {interface}")
                yield measure(feature, interface, draw, chosen.count, chosen.seconds)
        except NothingToDraw:
            print("(no input)", end=" ", file=sys.stderr)
    print(file=sys.stderr)


def main() -> int:
    chosen = options.parse()
    tree = Tree(chosen.tree, chosen.rg)
    with opened(chosen) as site:
        site.wait_until_idle()
        scan = time_scan(tree, chosen.rg)
        rows = [row for row in time_features(tree, site, chosen) if row.requests]
        print(f"{tree.root.name}, seed {chosen.seed}. One ripgrep scan takes {figure(scan)} ms.")
        print(f"The terminal reaches the index by: {site.terminal.label}.\n")
        if rows:
            report.print_times(rows, scan)
        if untimed := [it for it in chosen.features if it not in {row.feature for row in rows}]:
            print(f"With no input in this tree, or none of the interfaces: {', '.join(untimed)}.\n")
        faults = [fault for row in rows for fault in row.faults]
        if chosen.tgrep or chosen.zoekt:
            faults += peers.compare(tree, site, chosen)
    report.print_list("Failed or wrong", faults)
    return 1 if faults else 0


if __name__ == "__main__":
    # So that the servers are stopped and the temporary index is removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(main())
    except (OSError, RuntimeError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
