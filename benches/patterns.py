"""Times `pattern:` beside ast-grep on the C files of a tree, and compares what they match.

    python3 -m benches.patterns FATHOM AST_GREP SOURCE DATA [--folder SUBFOLDER] [--differences]

DATA is an index of SOURCE. The patterns are made for the Linux kernel.
"""

import argparse
import json
import re
import statistics
from collections.abc import Iterable
from pathlib import Path

from benches.common.command import run

PATTERNS = [
    "kmalloc($_, GFP_ATOMIC)",
    "memset($X, 0, sizeof($X))",
    "copy_from_user(&$X, $_, sizeof($X))",
    "$_ = kzalloc(sizeof(struct $_), GFP_KERNEL)",
    "list_for_each_entry_safe_reverse(...)",
    "if ($_) kfree($_);",
    "spin_lock_irqsave(&$_->lock, flags)",
    "return -ENOTTY;",
]
FATHOM_RUNS = 5

Lines = set[tuple[str, int]]


def ask_fathom(args: argparse.Namespace, pattern: str) -> tuple[float, Lines]:
    within = "" if args.folder == "." else re.escape(args.folder).replace("/", r"\/") + r"\/"
    query = rf'pattern:"{pattern}" file:/^{within}.*\.[ch]$/'
    command = [args.fathom, "search", "--json", "--data", args.data, query]
    runs = [run(command, Path(args.source)).checked() for _ in range(FATHOM_RUNS)]
    files = json.loads(runs[0].output)["files"]
    lines = {(file["path"], line["number"]) for file in files for line in file["lines"]}
    return statistics.median(it.milliseconds for it in runs), lines


def ask_ast_grep(args: argparse.Namespace, pattern: str) -> tuple[float, Lines]:
    # Alone, tree-sitter reads a call as a declaration, so an expression gets a function around it.
    code = pattern.replace("...", "$$$")
    if not code.endswith(";"):
        kind = "assignment_expression" if " = " in code else "call_expression"
        selection = ["--pattern", f"void f() {{ {code}; }}", "--selector", kind]
    else:
        selection = ["--pattern", code]
    command = [args.ast_grep, "run", "--lang", "c", "--json=stream", *selection, args.folder]
    done = run(command, Path(args.source)).checked()
    return done.milliseconds, {
        (match["file"].removeprefix("./"), line + 1)
        for match in map(json.loads, done.output.splitlines())
        for line in range(match["range"]["start"]["line"], match["range"]["end"]["line"] + 1)
    }


def show(title: str, lines: Iterable[tuple[str, int]], source: str) -> None:
    for path, number in sorted(lines):
        with open(f"{source}/{path}", errors="replace") as file:
            print(f"    {title} {path}:{number}: {file.readlines()[number - 1].strip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ["fathom", "ast_grep", "source", "data"]:
        parser.add_argument(name)
    parser.add_argument("--folder", default=".", help="search only this folder of SOURCE")
    parser.add_argument("--differences", action="store_true", help="list what only one finds")
    args = parser.parse_args()

    print(
        "| Pattern | Fathom, ms | ast-grep, ms | Ratio | Lines: both | Fathom only | ast-grep only |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|")
    for pattern in PATTERNS:
        own_time, own = ask_fathom(args, pattern)
        their_time, theirs = ask_ast_grep(args, pattern)
        times = f"{own_time:.0f} | {their_time:.0f} | {their_time / own_time:.0f}"
        counts = f"{len(own & theirs)} | {len(own - theirs)} | {len(theirs - own)}"
        print(f"| `{pattern}` | {times} | {counts} |", flush=True)
        if args.differences:
            show("Fathom only", own - theirs, args.source)
            show("ast-grep only", theirs - own, args.source)


if __name__ == "__main__":
    main()
