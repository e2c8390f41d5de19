"""sourcegraph/zoekt through the JSON API of its web server, with symbols from Universal Ctags."""

import contextlib
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benches.common.client import Client
from benches.common.program import Arguments, running
from benches.speed.cost import Cost
from benches.speed.peers.contender import Contender, Found, index_once
from benches.speed.peers.queries import ANY_SYNTAX, Query
from benches.speed.terms import quoted

# The limit on a shard is the one that Zoekt chooses for a large tree. Naming it saves Zoekt the
# search with which it would choose. So unlike Fathom, it need not count all the files that match.
FIRST_PAGE = {"MaxDocDisplayCount": 25, "MaxMatchDisplayCount": 250, "ShardMaxMatchCount": 125}
ONLY_COUNTING = {"MaxDocDisplayCount": 1, "ShardMaxMatchCount": 10**9, "TotalMaxMatchCount": 10**9}


def index(programs: Path, root: Path, indexes: Path) -> Cost:
    folder = indexes / "zoekt"
    command: Arguments = [programs / "zoekt-index", "-require_ctags", "-index", folder, root]
    return index_once(command, root, folder)


def term(query: Query) -> str:
    if query.syntax == "definition":
        return "case:yes sym:" + quoted(rf"\b{query.text}\b")
    regex = query.text if query.syntax == "regex" else re.sub(r"[^\w\s]", r"\\\g<0>", query.text)
    return f"case:yes content:{quoted(regex)}"


def ask(client: Client, query: str) -> Found:
    def search(options: dict[str, int]) -> tuple[float, Any]:
        reply = client.post("/api/search", {"Q": query, "Opts": options})
        return reply.milliseconds, reply.json()["Result"]

    milliseconds, result = search(FIRST_PAGE)
    if result["FilesSkipped"] or result["ShardsSkipped"]:
        _, result = search(ONLY_COUNTING)
    return Found(milliseconds, result["FileCount"])


def contenders(client: Client) -> list[Contender]:
    def exactly(query: Query) -> Found:
        return ask(client, term(query))

    def within_names(query: Query) -> Found:
        """This needs no regex, and so is quicker, though it finds more."""
        return ask(client, f"case:yes sym:{query.text}")

    return [
        Contender("Zoekt", "first page", exactly, takes=ANY_SYNTAX),
        Contender("Zoekt, also within names", "first page", within_names, takes=("definition",)),
    ]


@contextlib.contextmanager
def served(programs: Path, root: Path, indexes: Path) -> Iterator[list[Contender]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    flags: Arguments = ["-rpc", "-listen", address, "-index", indexes / "zoekt"]
    with running([programs / "zoekt-webserver", *flags], errors=subprocess.DEVNULL) as server:
        client = Client(f"http://{address}")
        while not is_ready(client):
            if server.poll() is not None:
                raise RuntimeError(f"Zoekt's server of {root} ended")
            time.sleep(0.1)
        yield contenders(client)


def is_ready(client: Client) -> bool:
    try:
        return client.get("/readyz").status == 200
    except ConnectionError:
        return False
