"""Measures Fathom on several trees at once, and prints Markdown tables. It needs Linux.

The trees become the projects of one source, by hard links in the temporary folder (TMPDIR), or by
copies if that is on another file system. Their content is only read.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benches.common.files import files_in, size_of
from benches.common.program import Index
from benches.common.table import table
from benches.scale import ageing, chart, indexing, searching


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m benches.scale", description=__doc__)
    parser.add_argument("trees", metavar="TREE", type=Path, nargs="+")
    parser.add_argument("--fathom", type=Path, default="target/release/fathom", help="the program")
    parser.add_argument("--chart", type=Path, help="where to write a chart of the indexing, as SVG")
    parser.add_argument(
        "--queries",
        type=Path,
        default=Path(__file__).with_name("queries.txt"),
        help="a file with one query a line",
    )
    parser.add_argument("--updates", type=int, default=1000, help="how many files to edit in turn")
    arguments = parser.parse_args()
    if not arguments.fathom.is_file():
        parser.error(f"there is no program {arguments.fathom}")
    for tree in arguments.trees:
        if not tree.is_dir():
            parser.error(f"{tree} is not a folder")
    if len({tree.resolve().name for tree in arguments.trees}) < len(arguments.trees):
        parser.error("each tree needs a name of its own")
    if arguments.updates < 1:
        parser.error("--updates must be 1 or more")
    return arguments


def gather(program: Path, trees: list[Path], folder: Path) -> Index:
    """An index that is yet to be made, of a source with these projects."""
    source = folder / "source"
    source.mkdir(parents=True)
    for tree in trees:
        linking = ["--link"] if tree.stat().st_dev == source.stat().st_dev else []
        subprocess.run(["cp", "--archive", *linking, tree.resolve(), source], check=True)
    return Index(program.resolve(), source, folder / "data")


def report_indexing(index: Index, chart_file: Path | None) -> None:
    sizes = [file.stat().st_size for file in files_in(index.source)]
    moments = indexing.follow(index)
    size = size_of(index.data)
    print(f"{len(sizes):,} files and {sum(sizes) / 1e6:,.0f} MB make an index", end=" ")
    print(f"of {size / 1e6:,.0f} MB, {size / sum(sizes):.2f} times the source.\n")
    table(
        ["Read, GB", "Wall, s", "CPU, s", "CPU, s a GB", "Peak memory, MiB"],
        (
            [
                f"{it.gigabytes_read:.2f}",
                f"{it.wall_seconds:.0f}",
                f"{it.cpu_seconds:.0f}",
                f"{it.cpu_seconds / it.gigabytes_read:.0f}",
                f"{it.peak_mib:.0f}",
            ]
            for it in indexing.at_quarters(moments)
        ),
    )
    if chart_file:
        chart_file.write_text(chart.draw(moments))


def report_searching(index: Index, queries: list[str]) -> None:
    [warm] = searching.warm([index], queries)
    cold = [searching.cold(index, query) for query in queries]
    rows = [
        [f"`{query}`", f"{hot.files:,}", f"{hot.milliseconds:.1f}", f"{first.milliseconds:.0f}"]
        for query, hot, first in zip(queries, warm, cold, strict=True)
    ]
    means = ["Geometric mean", "", f"{searching.mean(warm):.1f}", f"{searching.mean(cold):.0f}"]
    table(["Query", "Files", "Warm, ms", "Cold, ms"], [*rows, means])


def report_ageing(index: Index, updates: int, queries: list[str]) -> None:
    aged = ageing.measure(index, updates, queries)
    ratios = [f"{it:.2f}" for it in (aged.size_ratio, aged.worst_size_ratio, aged.latency_ratio)]
    head = ["Updates", "Size over fresh", "At its largest", "Latency over fresh"]
    table(head, [[f"{updates:,}", *ratios]])


def main() -> None:
    arguments = parse_arguments()
    queries = [line for line in arguments.queries.read_text().splitlines() if line.strip()]
    with tempfile.TemporaryDirectory(prefix="fathom-scale-") as folder:
        index = gather(arguments.fathom, arguments.trees, Path(folder, "all"))
        report_indexing(index, arguments.chart)
        report_searching(index, queries)
        report_ageing(index, arguments.updates, queries)


if __name__ == "__main__":
    try:
        main()
    except (OSError, RuntimeError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
