"""Stated limits, from just below and just above."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Callable

from benches.stress.harness import MIB, Bench

PROSE = b"The quick brown fox jumps over the lazy dog, and then it does all that once more.\n"
LAST = b"\nneedle\n"
API = "/api/fathom/v1"


def incomplete(bench: Bench) -> set[str]:
    return {file["path"] for file in bench.run("status", "--json").json()["incomplete"]}


def text_size(bench: Bench) -> None:
    for name, size in ("below", 1 << 30), ("above", (1 << 30) + 1):
        bench.write(name, (PROSE, size - len(LAST)), LAST)
    bench.run("index", ".", has="above is left out", mib=1536)
    bench.run("search", "needle", has="below:13094414:needle")
    bench.expect(bench.get("/raw/below", has="needle", mib=128).size == 1 << 30, "all is sent")
    bench.get("/xref/below", has="too large for one page", mib=384)


def decoded_size(bench: Bench) -> None:
    # After a byte order mark, each stray byte is decoded to three.
    line, decoded_length = b"\xff" * 340 + b"abc\n", 1024
    lines = (line, ((1 << 31) // decoded_length - 1) * len(line))
    for name, rest in ("below", decoded_length - 1), ("above", decoded_length):
        bench.write(name, b"\xef\xbb\xbf", lines, LAST.rjust(rest))
    bench.run("index", ".", "--threads", "1", has="above is left out", mib=6144)
    bench.run("search", "needle", has="below:2097153:needle")
    bench.get("/xref/below", has="too large for one page", mib=384)


def archives(bench: Bench) -> None:
    # A class named A that has nothing else.
    empty_class = bytes.fromhex("cafebabe00000034 0003 01000141 070001 0001 0002") + bytes(10)
    for name, more in ("below", 0), ("above", 1):
        text = (PROSE * (64 * MIB // len(PROSE) + 1))[: 64 * MIB + more]
        bench.write(f"{name}/text.gz", gzip.compress(text, 1))

        packed = PROSE
        for _ in range(3 + more):
            packed = gzip.compress(packed)
        bench.write(f"{name}/layers.gz", packed)

        with zipfile.ZipFile(bench.source / name / "class.jar", "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("A.class", empty_class.ljust(16 * MIB + more, b"\0"))

        with tarfile.open(bench.source / name / "bytes.tar.gz", "w:gz", compresslevel=1) as tar:
            member = tarfile.TarInfo("zeros")
            member.size = 512 * MIB - (0 if more else 16 << 10)
            with open("/dev/zero", "rb") as zeros:
                tar.addfile(member, zeros)
            tar.addfile(tarfile.TarInfo("last"), io.BytesIO())
    bench.run("index", ".")
    above = {f"above/{file.name}" for file in (bench.source / "above").iterdir()}
    found = incomplete(bench)
    bench.expect(found == above, f"incomplete: {sorted(found)}")


def history(bench: Bench) -> None:
    sizes = {"old": 64 * MIB, "compared": 32 * MIB}
    for end in b"first\n", b"second\n":
        for name, size in sizes.items():
            bench.write(f"{name}_below", (PROSE, size - len(end)), end)
            bench.write(f"{name}_above", (PROSE, size + 1 - len(end)), end)
        bench.commit("x" * ((512 << 10) - 5) + " kept" + " lost")
    bench.run("index", ".")
    bench.run("lines", "re:/first/", "old_below", "--rev", "HEAD~1", has="first")
    bench.run("lines", "re:/first/", "old_above", "--rev", "HEAD~1", status=2, has="64 MiB")
    bench.run("search", "-l", "hist:kept")
    bench.run("search", "-l", "hist:lost", status=1)
    for name, has in ("compared_below", "second"), ("compared_above", "too large"):
        bench.get(f"/diff/{name}", has=has, r1=f"/{name}@HEAD~1", r2=f"/{name}@HEAD")
    bench.get(f"{API}/blame", path="old_below")
    bench.get(f"{API}/blame", path="old_above", status=400, has="64 MiB")


def pages(bench: Bench) -> None:
    for name, more in ("below", 0), ("above", 1):
        bench.write(f"{name}/lines.txt", (b"\n", 300_000 + more))
        bench.write(f"{name}/text.txt", (b"word " * 40 + b"\n", 24 * MIB + more))
        bench.write(f"{name}/line.txt", (b"x", 4096 + more))
        bench.write(f"{name}/README", (PROSE, (512 << 10) + more))
        for number in range(300 + more):
            bench.write(f"{name}/tree/{number}", b"")
    bench.run("index", ".")
    for path, sign, is_sign_of_excess in [
        ("/xref/{}/lines.txt", "too large for one page", True),
        ("/xref/{}/text.txt", "too large for one page", True),
        ("/xref/{}/line.txt", 'class="piece"', True),
        ("/xref/{}/", 'class="readme"', False),
        ("/ui/tree/{}/tree", "1 more", True),
    ]:
        shows = [sign in bench.get(path.format(name)).text for name in ("below", "above")]
        bench.expect(shows == [not is_sign_of_excess, is_sign_of_excess], f"{sign}: {shows}")


def outlines(bench: Bench) -> None:
    for name, count in ("below", 500), ("above", 501):
        bench.write(f"{name}.toml", "".join(f"k{n} = 1\n" for n in range(count)).encode())
    bench.run("index", ".")
    for name in "below.toml", "above.toml":
        count = len(bench.run("symbols", "--json", name).json())
        bench.expect(count == 500, f"{count} keys")


def regex_size(bench: Bench) -> None:
    bench.write("a.txt", "größe\n".encode())
    bench.run("index", ".")
    shapes: list[tuple[Callable[[int], str], str]] = [
        (lambda count: f"re:/\\w{{{count}}}/", "over 10 MiB"),
        (lambda count: " OR ".join(f"re:/\\w{{50}}{n}/" for n in range(count)), "over 32 MiB"),
    ]
    for query, message in shapes:
        fits, exceeds = 1, 512
        bench.is_quiet = True
        while exceeds - fits > 1:
            middle = (fits + exceeds) // 2
            is_refused = bench.run("search", query(middle), status=None).status == 2
            fits, exceeds = (fits, middle) if is_refused else (middle, exceeds)
        bench.is_quiet = False
        bench.run("search", query(fits), status=1, mib=256)
        bench.run("search", query(exceeds), status=2, has=message, mib=256)


TRIALS = [text_size, decoded_size, archives, history, pages, outlines, regex_size]
