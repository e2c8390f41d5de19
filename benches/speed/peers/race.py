"""Asks all the contenders the same queries of one kind, and compares times and counts."""

import math
from collections.abc import Iterator

from benches.common.table import figure
from benches.speed.draw import Draw
from benches.speed.peers.contender import Contender, Found
from benches.speed.peers.queries import Kind, Query
from benches.speed.timing import Times

HEAD = [
    *["Query", "Answer", "Program", "Median, ms", "95th percentile", "Best peer over this"],
    *["Files", "Lines", "Queries with the same count"],
]


class Race:
    def __init__(self, kind: Kind, contenders: list[Contender], ripgrep: Contender) -> None:
        self.kind = kind
        self.queries: list[Query] = []
        taking_part = [it for it in contenders if kind.syntax in it.takes]
        self.found: dict[Contender, list[Found]] = {it: [] for it in taking_part}
        # Whose counts the others are held against.
        self.reference = ripgrep if ripgrep in taking_part else taking_part[0]

    def run(self, draw: Draw, count: int) -> None:
        """One more query goes first, untimed, so that each program has its caches filled."""
        drawn = [self.kind.draw(draw) for _ in range(1 + math.ceil(count * self.kind.share))]
        warm_up, *others = dict.fromkeys(drawn)
        self.queries = others or [warm_up]
        for contender in self.found:
            contender.ask(warm_up)
        # One program after the other, since a scan would empty the processor's caches for the next.
        for contender, found in self.found.items():
            found += map(contender.ask, self.queries)

    def times(self, contender: Contender) -> Times:
        return Times([it.milliseconds for it in self.found[contender]])

    def rows(self) -> Iterator[list[str]]:
        for contender in sorted(self.found, key=lambda it: it.gives, reverse=True):
            found, times = self.found[contender], self.times(contender)
            peers = [it for it in self.found if it.gives == contender.gives and not it.is_fathom]
            best = min((self.times(it).median for it in peers), default=None)
            pairs = zip(found, self.found[self.reference], strict=True)
            yield [
                *[self.kind.name, contender.gives, contender.name],
                *[figure(times.median), figure(times.p95)],
                figure(best / times.median) if best and contender.is_fathom else "",
                f"{sum(it.files for it in found):,}",
                f"{sum(it.lines or 0 for it in found):,}" if contender.gives == "all lines" else "",
                f"{sum(own.files == other.files for own, other in pairs)} of {len(found)}",
            ]

    def faults(self) -> Iterator[tuple[str, str]]:
        """Fathom may find more than ripgrep, which leaves out hidden files, but never less."""
        for contender in filter(lambda it: it.is_fathom, self.found):
            answers = zip(
                self.queries, self.found[contender], self.found[self.reference], strict=True
            )
            for query, own, other in answers:
                if own.files < other.files or (own.lines or other.lines or 0) < (other.lines or 0):
                    yield query.text, f"{contender.name} has {own}, and ripgrep {other}"
