"""Updates on a small file system with less and less room. It needs `unshare` to mount one."""

import os
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benches.stress.harness import MIB, Bench

PAGE = 4096
IN_NAMESPACE = "STRESS_IN_NAMESPACE"
QUESTIONS = [("search", "defs:v*"), ("search", "v1 rev:*"), ("search", "hist:step")]


@contextmanager
def small_disk(folder: Path, size: int) -> Iterator[None]:
    folder.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "none", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", folder], check=True)


def start_again_in_namespace(bench: Bench) -> None:
    """No other process sees what is mounted there, and no rights are needed."""
    unshare = ["unshare", "--map-root-user", "--mount", "env", f"{IN_NAMESPACE}=1"]
    command = [*unshare, sys.executable, "-m", __package__, str(bench.program), "full_disk"]
    bench.failures += subprocess.run(command, check=False).returncode


def full_disk(bench: Bench) -> None:
    if IN_NAMESPACE not in os.environ:
        return start_again_in_namespace(bench)
    noise = random.Random(0)

    def advance(step: int) -> None:
        for number in range(step, step + 4):
            bench.write(
                f"{number}.c", f"int v{step}; // {noise.randbytes(4000).hex(' ', 4)}\n".encode()
            )
        bench.commit(f"Step {noise.randbytes(8000).hex(' ', 4)}")

    def answers() -> list[str]:
        return [bench.run(*question, status=None).text for question in QUESTIONS]

    disk = bench.source.parent / "disk"
    with small_disk(disk, 2 * MIB):
        bench.data, backup = disk / "index", bench.source.parent / "backup"
        update = ("index", ".", "--revisions", "*")
        bench.is_quiet = True
        advance(1)
        bench.run(*update)
        before = answers()
        shutil.copytree(bench.data, backup)
        advance(2)
        bench.run(*update)
        after = answers()
        bench.expect("v2" in after[0] and "5.c" in after[2], "the questions find the second step")

        for room in range(MIB // PAGE):
            shutil.rmtree(bench.data)
            shutil.copytree(backup, bench.data)
            (disk / "filler").write_bytes(bytes((os.statvfs(disk).f_bavail - room) * PAGE))
            outcome = bench.run(*update, status=None)
            is_told = outcome.status == 2 and "No space left" in outcome.text
            bench.expect(is_told or outcome.status == 0, f"{room} pages: {outcome}")
            bench.run("check")
            for answer, old, new in zip(answers(), before, after, strict=True):
                is_right = answer in (old, new) or is_told and "still being read" in answer
                bench.expect(is_right, f"{room} pages: {answer!r}")

            (disk / "filler").unlink()
            bench.run(*update)
            bench.expect(answers() == after, f"{room} pages: the next update is right")
            if outcome.status == 0:
                break
        bench.is_quiet = False
        bench.expect(room > 0 and outcome.status == 0, f"{room} updates met a full disk")


TRIALS = [full_disk]
