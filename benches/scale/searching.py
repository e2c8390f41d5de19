"""Times first pages."""

import contextlib
import statistics
from dataclasses import dataclass

from benches.common.client import Client
from benches.common.program import Index

RUNS = 15


@dataclass(frozen=True)
class Answer:
    milliseconds: float
    files: int


def first_page(client: Client, query: str) -> Answer:
    """Asks for 25 files with 10 lines each, and the total."""
    reply = client.get("/api/v1/search", full=query, maxresults=25, maxhitsperfile=10)
    answer = reply.json()
    if answer.get("partialResult"):
        raise RuntimeError(f"the answer to {query} was cut short")
    return Answer(reply.milliseconds, answer["resultCount"])


def cold(index: Index, query: str) -> Answer:
    """The first request to a server that has started with none of the index in memory."""
    index.evict()
    with index.served() as client:
        return first_page(client, query)


def warm(indexes: list[Index], queries: list[str]) -> list[list[Answer]]:
    """For each index, the median answer to each query. They take turns, so drift hits all alike."""
    medians: list[list[Answer]] = [[] for _ in indexes]
    with contextlib.ExitStack() as servers:
        clients = [servers.enter_context(index.served()) for index in indexes]
        for query in queries:
            turns = [[first_page(client, query) for client in clients] for _ in range(RUNS)]
            for own, runs in zip(medians, zip(*turns, strict=True), strict=True):
                own.append(sorted(runs, key=lambda run: run.milliseconds)[RUNS // 2])
    return medians


def mean(answers: list[Answer]) -> float:
    return statistics.geometric_mean(answer.milliseconds for answer in answers)
