"""Inputs far beyond the usual, through the terminal, the pages and the APIs."""

import random
from pathlib import Path

from benches.stress.harness import MIB, Bench

GIANT = 100_000_000
DEPTH = 100_000
API = "/api/fathom/v1"
SAMPLES = Path(__file__).parents[2] / "crates/syntax/tests/languages"


def read_everywhere(bench: Bench, path: str, common: str, line: int, mib: int) -> None:
    """`line` of the file is `int needle;`, and `common` is a query with very many matches."""
    place = {"path": path, "line": line, "column": 5}
    bench.run("search", "defs:needle", has=f"{path}:{line}:int needle;", mib=mib)
    bench.run("search", "-l", f"{common} in:code", has=path, mib=mib)
    bench.run("symbols", path, has="needle", mib=mib)
    bench.run("goto", f"{path}:{line}:5", has="needle", mib=mib)
    bench.get("/search", has=path, mib=mib, full=common, xrd=1)
    bench.get(f"/more/{path}", mib=mib, full=common)
    bench.get(f"/xref/{path}", has="too large for one page", mib=mib)
    bench.get(f"/raw/{path}", has="needle", mib=mib)
    bench.get(f"/uses/{path}", has="needle", mib=mib, line=line, column=5)
    bench.get(f"{API}/search", has=path, mib=mib, q=common)
    bench.get(f"{API}/hover", 200, "needle", mib, **place)
    bench.get("/api/v1/search", has=path, mib=mib, full=common)
    bench.get("/api/v1/file/defs", None, mib=mib, path=path)


def long_line(bench: Bench) -> None:
    bench.write("line.c", (b"a ", GIANT), b";\nint needle;\n")
    bench.run("index", ".", mib=2048)
    read_everywhere(bench, "line.c", "a", 2, mib=2048)


def long_word(bench: Bench) -> None:
    bench.write(
        "word.c", b"struct ", (b"w", GIANT), b" {\n", (b"int m;\n", 700_000), b"};\nint needle;\n"
    )
    bench.run("index", ".", mib=2048)
    read_everywhere(bench, "word.c", "(m OR ww*)", 100_003, mib=2048)
    bench.get("/api/v1/suggest", None, field="full", full="ww", caret=2)


def dense_code(bench: Bench) -> None:
    line = b"a=b+c;f(a,b);\n"
    count = GIANT // len(line)
    bench.write("dense.c", b"void f() {\n", (line, count * len(line)), b"}\nint needle;\n")
    bench.run("index", ".", mib=2048)
    read_everywhere(bench, "dense.c", "a", count + 3, mib=2048)
    bench.get("/search", has="dense.c", full="re:/(?s)./", xrd=1)


def many_symbols(bench: Bench) -> None:
    count = 2_000_000
    bench.write("many.c", *(b"int v%d;\n" % number for number in range(count)), b"int needle;\n")
    bench.run("index", ".", mib=2048)
    read_everywhere(bench, "many.c", "int", count + 1, mib=2048)
    bench.get(f"{API}/symbols", has="needle", mib=2048, path="many.c")


def nesting(bench: Bench) -> None:
    """The names of the analysers' samples stand for all the languages."""
    pairs = ["( )", "[ ]", "{ }", "<a> </a>", "a( )", "a{\n }\n", '"${ }"', "/* */"]
    root, names = bench.source, sorted(sample.name for sample in SAMPLES.iterdir())
    for name in names:
        for number, (opener, closer) in enumerate(pair.split(" ") for pair in pairs):
            for folder, end in ("closed", closer), ("open", ""):
                text = f"x = {opener * DEPTH}x{end * DEPTH}\nneedle\n"
                bench.write(f"{name}/{folder}{number}/{name}", text.encode())
        bench.source, bench.data = root / name, root.parent / "indexes" / name
        print(f"       {name}")
        bench.run("index", ".", "--threads", "1", mib=512)
        bench.is_quiet = True
        files = bench.run("search", "-l", "needle").text.split()
        bench.expect(len(files) == 2 * len(pairs), f"needle is found in {files}")
        with bench.serving() as server:
            for path in files[: len(pairs)]:
                server.get(f"{API}/goto?path={path}&line=1&column=1", None)
            server.get(f"/xref/closed5/{name}", 200, "needle")
        bench.source, bench.is_quiet = root, False


def million_files(bench: Bench) -> None:
    for folder in ["flat", *(f"tree/{number}" for number in range(500))]:
        (bench.source / folder).mkdir(parents=True)
    for number in range(1_000_000):
        folder = "flat" if number % 2 else f"tree/{number // 2000}"
        (bench.source / folder / f"{number}.c").write_text(f"int v{number};\n")
    bench.run("index", ".", has="1,000,000 files")
    bench.run("index", ".", has="no change")
    bench.run("search", "defs:v999999", has="flat/999999.c:1:")
    bench.run("search", "int", has="tree/99/199998.c:1:")
    bench.run("status", has="1,000,000")
    bench.get("/", has="1,000,000")
    bench.get("/search", has="1,000,000", full="int")
    bench.get("/xref/flat/", has="500,000 files")
    bench.get("/xref/flat/999999.c", has="v999999")
    bench.get("/find", has="999999", q="999999")
    bench.get(f"{API}/search", has="next_offset", q="int", limit=0)
    bench.get(f"{API}/list", has="999999.c", path="flat")


def costly_queries(bench: Bench) -> None:
    """The server ends each within its budget of ten seconds."""
    letters = random.Random(0)
    bench.write("same.txt", (b"A", MIB), b"\n", (b"a ", 20 * MIB), b"\n", (b"x ", 400), b"b\n")
    bench.write("mixed.txt", *(bytes(letters.choices(b"ab", k=99)) + b"\n" for _ in range(10**5)))
    bench.run("index", ".")
    for query in [
        "re:/(A*)*(A|AA)+B/",
        "re:/.*[^A-Z]|[A-Z]/",
        "re:/[ab]*a[ab]{60}[^ab]/",
        "re:/(?s)a.{2000}[c-z]/",
        '"a a a a a a a a b"~100',
        "*a*b*a*b*a*b*a*b*a*b*a*b*a*b*c*",
        " OR ".join(f"re:/a[ab]{{{n}}}[^ab]/" for n in range(20, 220)),
    ]:
        for path, box in (f"{API}/search", "q"), ("/search", "full"), ("/more/same.txt", "full"):
            bench.get(path, None, "", 1024, **{box: query})


TRIALS = [long_line, long_word, dense_code, many_symbols, nesting, million_files, costly_queries]
