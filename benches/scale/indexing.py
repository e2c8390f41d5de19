"""Follows one run of the indexer from outside, through /proc."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from benches.common.program import Index

INTERVAL = 0.2


@dataclass(frozen=True)
class Moment:
    """What the indexer has done so far."""

    gigabytes_read: float
    wall_seconds: float
    cpu_seconds: float
    peak_mib: float


def follow(index: Index) -> list[Moment]:
    """Makes the index. The last moment is the end, with the system's own account of the whole."""
    started = time.perf_counter()
    command = index.command("index", "--quiet", "--projects", "--no-history", index.source)
    indexer = subprocess.Popen(command)
    moments = [Moment(0, 0, 0, 0)]
    # Until it is reaped, a process that has ended still tells how much it read.
    while not os.waitid(os.P_PID, indexer.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        time.sleep(INTERVAL)
        moments.append(look_at(indexer.pid, time.perf_counter() - started))
    _, status, usage = os.wait4(indexer.pid, 0)
    indexer.returncode = os.waitstatus_to_exitcode(status)
    if indexer.returncode:
        raise subprocess.CalledProcessError(indexer.returncode, indexer.args)
    last = moments.pop()
    cpu_seconds, peak_mib = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    return [*moments, Moment(last.gigabytes_read, last.wall_seconds, cpu_seconds, peak_mib)]


def look_at(process: int, wall_seconds: float) -> Moment:
    def number(file: str, label: str) -> int:
        _, _, rest = Path(f"/proc/{process}/{file}").read_text().partition(label)
        return int(rest.split()[0]) if rest else 0

    after_name = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks = after_name[11:13]
    cpu_seconds = (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")
    gigabytes_read, peak_mib = number("io", "rchar:") / 1e9, number("status", "VmHWM:") / 1024
    return Moment(gigabytes_read, wall_seconds, cpu_seconds, peak_mib)


def at_quarters(moments: list[Moment]) -> list[Moment]:
    """The first moments at which each quarter of the bytes was read, and for the last the end."""
    end = moments[-1]
    bounds = [end.gigabytes_read * quarters / 4 for quarters in (1, 2, 3)]
    return [*(next(it for it in moments if it.gigabytes_read >= bound) for bound in bounds), end]
