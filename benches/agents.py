"""Counts the bytes that ten questions cost an agent: by MCP, and by grep and reading.

    python3 -m benches.agents PROGRAM FOLDER

FOLDER holds checkouts named prometheus, redis, scrapy and tokio. Both ways know what to ask for, and
must show the answer in one call.
"""

import argparse
import itertools
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benches.common.client import Client
from benches.common.command import run
from benches.common.program import Index
from benches.common.table import table


@dataclass(frozen=True)
class Question:
    tree: str
    text: str
    # Both answers hold this.
    shows: str
    tool: str
    arguments: dict[str, object]
    # For the shell. With `-A` it reads what follows, which spares a second call.
    command: str


SEMAPHORE = "tokio/src/sync/batch_semaphore.rs"
QUESTIONS = [
    Question(
        "prometheus",
        "What does `Head.Truncate` do?",
        "truncateWAL",
        "read",
        {"name": "Head.Truncate"},
        r"rg -n -A20 'func \(h \*Head\) Truncate\('",
    ),
    Question(
        "prometheus",
        "Who calls `Head.Truncate`?",
        "tsdb/head_test.go",
        "callers",
        {"name": "Head.Truncate"},
        r"rg -n -t go '\.Truncate\('",
    ),
    Question(
        "prometheus",
        "What implements `Appendable.Appender`?",
        "fanout",
        "implementations",
        {"name": "Appendable.Appender"},
        r"rg -n '^func \(.*\) Appender\(.*context\.Context'",
    ),
    Question(
        "redis",
        "Where is `expireIfNeeded` defined, and with what signature?",
        "robj *key, int flags",
        "goto",
        {"name": "expireIfNeeded"},
        r"rg -n '\bexpireIfNeeded\('",
    ),
    Question(
        "redis",
        "Who calls `dbAdd`?",
        "t_set.c",
        "callers",
        {"name": "dbAdd"},
        r"rg -n '\bdbAdd\('",
    ),
    Question(
        "redis",
        "What does `setGenericCommand` call?",
        "notifyKeyspaceEvent",
        "callees",
        {"name": "setGenericCommand"},
        r"rg -n -A80 '^void setGenericCommand\('",
    ),
    Question(
        "redis",
        "Where is `server.maxmemory_policy` used?",
        "evict.c",
        "uses",
        {"name": "redisServer::maxmemory_policy"},
        "rg -n -w -t c maxmemory_policy",
    ),
    Question(
        "scrapy",
        "Which classes derive from `BaseItemExporter`?",
        "XmlItemExporter",
        "derived",
        {"name": "BaseItemExporter"},
        r"rg -n 'class \w+\(.*\bBaseItemExporter\b'",
    ),
    Question(
        "scrapy",
        "Which line logs `Gave up retrying <GET https://a.test/> (failed 3 times): 503`?",
        "retry.py",
        "where",
        {"text": "Gave up retrying <GET https://a.test/> (failed 3 times): 503"},
        "rg -n 'Gave up retrying'",
    ),
    Question(
        "tokio",
        "What does `batch_semaphore.rs` define?",
        "add_permits_locked",
        "outline",
        {"path": SEMAPHORE},
        r"rg -n '^\s*(pub\S* )?(unsafe )?(fn|struct|enum|impl|const|type)\b' " + SEMAPHORE,
    ),
]


def call(client: Client, question: Question) -> str:
    parameters = {"name": question.tool, "arguments": question.arguments}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": parameters}
    return str(client.post("/mcp", message).json()["result"]["content"][0]["text"])


def row(question: Question, client: Client, source: Path, is_verbose: bool) -> list[str]:
    by_grep = run(["sh", "-c", question.command], source).checked().output
    answers = call(client, question), by_grep
    for text in answers:
        if is_verbose:
            print(text, file=sys.stderr)
        if question.shows not in text or "\nNext: " in text:
            raise RuntimeError(f"an answer is wrong or not whole: {question.text}")
    return [question.tree, question.text, *(f"{len(text.encode()):,}" for text in answers)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m benches.agents", description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true", help="print the answers too")
    chosen, rows = parser.parse_args(), []
    for tree, questions in itertools.groupby(QUESTIONS, lambda question: question.tree):
        with tempfile.TemporaryDirectory(prefix="fathom-agents-") as data:
            index = Index(chosen.program.resolve(), chosen.folder.resolve() / tree, Path(data))
            run(index.command("index", "--no-history", index.source), index.source).checked()
            with index.served() as client:
                rows += [row(it, client, index.source, chosen.verbose) for it in questions]
    table(["Tree", "Question", "MCP, bytes", "ripgrep, bytes"], rows, labels=2)


if __name__ == "__main__":
    main()
