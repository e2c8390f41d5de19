"""Prints the times of the features, and the faults."""

from collections.abc import Iterable

from benches.common.table import figure, table
from benches.speed.timing import Row

SHOWN_SLOWEST = 15
LONGEST_REASON = 240


def print_times(rows: list[Row], scan: float) -> None:
    """The row with the worst 95th percentile comes first."""
    rows = sorted(rows, key=lambda row: -row.times.p95)
    head = ["Feature", "Interface", "Inputs", "Faults", "Median, ms", "95th percentile"]
    table(
        [*head, "Scan over median", "Scan over 95th"],
        (
            [
                row.feature,
                row.interface,
                str(len(row.requests)),
                str(len(row.faults) or ""),
                *map(figure, [row.times.median, row.times.p95]),
                *map(figure, [scan / row.times.median, scan / row.times.p95]),
            ]
            for row in rows
        ),
        labels=2,
    )
    print_list(
        "The slowest input of the first rows",
        (
            (row.slowest, f"{figure(max(row.times.milliseconds))} ms")
            for row in rows[:SHOWN_SLOWEST]
        ),
    )


def print_list(title: str, items: Iterable[tuple[str, str]]) -> None:
    """Requests, each with a remark."""
    lines = [
        f"- `` {request} ``: {' '.join(remark.split())[:LONGEST_REASON]}"
        for request, remark in items
    ]
    if lines:
        print(f"{title}:", "", *lines, "", sep="\n", flush=True)
