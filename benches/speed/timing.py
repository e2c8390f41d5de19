"""Asks a feature's inputs through one interface, each once."""

import contextlib
import math
import signal
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field

from benches.speed.case import Case, Feature, Wrong
from benches.speed.draw import Draw
from benches.speed.interfaces import Request

# Longer than a server works on a query.
PATIENCE_SECONDS = 15
FEWEST_INPUTS = 3


@dataclass
class Times:
    milliseconds: list[float] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(self.milliseconds)

    @property
    def p95(self) -> float:
        """By nearest rank, so of fewer than 20 it is the slowest."""
        return sorted(self.milliseconds)[math.ceil(0.95 * len(self.milliseconds)) - 1]


@dataclass
class Row:
    feature: str
    interface: str
    times: Times = field(default_factory=Times)
    requests: list[str] = field(default_factory=list)
    # Each request whose answer failed or was wrong, with the reason.
    faults: list[tuple[str, str]] = field(default_factory=list)

    @property
    def slowest(self) -> str:
        return max(zip(self.times.milliseconds, self.requests, strict=True))[1]


@contextlib.contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raises `TimeoutError` in the block. A timeout of `subprocess` would poll, and blur times."""

    def give_up(*_: object) -> None:
        raise TimeoutError(f"no answer in {seconds} s")

    signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def measure(feature: Feature, interface: str, draw: Draw, count: int, seconds: float) -> Row:
    """Ends early once the answers have taken `seconds`. It is empty if the interface lacks it."""
    row = Row(feature.name, interface)
    for drawn in range(1 if feature.is_single else count):
        if drawn >= FEWEST_INPUTS and sum(row.times.milliseconds) > 1000 * seconds:
            break
        case = feature.draw(draw)
        request: Request | None = getattr(case, interface)
        if not request:
            break
        # A small tree gives some inputs twice.
        if str(request) not in row.requests:
            ask(row, case, request, draw)
    return row


def ask(row: Row, case: Case, request: Request, draw: Draw) -> None:
    milliseconds, fault = 1000.0 * PATIENCE_SECONDS, ""
    try:
        # A browser has its own limit, since only the script that started it can close it.
        # A language server may first have to index the tree.
        with deadline(0 if row.interface in ("browser", "editor") else PATIENCE_SECONDS):
            answer = request.ask(draw.site)
        milliseconds, fault = answer.milliseconds, answer.fault
        if not fault:
            case.check(answer)
    except (TimeoutError, RuntimeError, Wrong) as error:
        fault = str(error)
    row.times.milliseconds.append(milliseconds)
    row.requests.append(str(request))
    if fault:
        row.faults.append((str(request), fault))
