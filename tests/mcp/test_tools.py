"""Drives every tool with the official client, over each transport."""

import json
import re
from pathlib import Path

import pytest
from conftest import LONG_LINES, MANY_FILES, Project
from mcp import Client, MCPError
from mcp.types import TextContent

pytestmark = pytest.mark.anyio

LARGEST_ANSWER = 18_000
MAIN = "lib/main.cpp"


async def call(client: Client, tool: str, arguments: dict[str, object], fails: bool) -> str:
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    assert isinstance(content, TextContent)
    assert result.is_error == fails, content.text
    assert len(content.text.encode()) < LARGEST_ANSWER
    return content.text


async def ask(client: Client, tool: str, **arguments: object) -> str:
    return await call(client, tool, arguments, fails=False)


async def refusal(client: Client, tool: str, **arguments: object) -> str:
    return await call(client, tool, arguments, fails=True)


async def all_pages(client: Client, tool: str, pattern: str, **arguments: object) -> list[str]:
    """What matches in the answers to a call and to the calls that they say come next."""
    pages = [await call(client, tool, arguments, fails=False)]
    while following := re.search(r"^Next: (\w+) (.*)\Z", pages[-1], re.MULTILINE):
        pages.append(await call(client, following[1], json.loads(following[2]), fails=False))
    assert len(pages) > 1
    return re.findall(pattern, "\n".join(pages), re.MULTILINE)


def numbers(first: int, last: int) -> list[str]:
    return [str(number) for number in range(first, last + 1)]


def without_ids(text: str) -> str:
    return re.sub(r"\b[0-9a-f]{12,}\b", "ID", text)


async def test_each_listed_tool_has_a_test_and_only_reads(client: Client) -> None:
    tools = (await client.list_tools()).tools
    tested = {name.removeprefix("test_tool_") for name in globals() if "test_tool_" in name}
    assert {tool.name for tool in tools} == tested
    for tool in tools:
        assert tool.description and tool.annotations and tool.annotations.read_only_hint
        for argument in tool.input_schema["properties"].values():
            assert argument["description"] and argument["type"] in ("string", "integer", "boolean")
    assert client.instructions and "defs:" in client.instructions
    assert len(client.instructions) < 2048


async def test_tool_search(client: Client) -> None:
    assert await ask(client, "search", query="defs:Field::area") == (
        "1 file\nlib/shapes.h\n6: int area() { return 9; }  [function in Field]"
    )
    assert "(rev v1)\n4: return sum;" in await ask(client, "search", query='"sum;"', rev="v1")
    assert "Count the field" in await ask(client, "search", query="hist:forgotten")
    assert "é pin é" in await ask(client, "search", query="pin")
    assert "`needle` finds" in await ask(client, "search", query="needl")
    assert "`where`" in await ask(client, "search", query="nothing like this")
    paths = await all_pages(client, "search", r"^many/.*", query="needle", context=1)
    assert sorted(paths) == [f"many/{number:02}.txt" for number in range(MANY_FILES)]
    assert "The fault is at" in await refusal(client, "search", query="a (b")


async def test_tool_lines(client: Client) -> None:
    assert await ask(client, "lines", query="defs:sum", path=MAIN) == (
        "2 matching lines in lib/main.cpp\n"
        "3: int sum = shape.area();  [local in total]\n"
        "4: return sum + field.area();  [in total]"
    )
    found = await all_pages(client, "lines", r"^(\d+):", query="big", path="long.c")
    assert found == numbers(1, LONG_LINES + 1)


async def test_tool_read(client: Client) -> None:
    assert await ask(client, "read", path=MAIN, line=4, end_line=4, rev="v1") == (
        "lib/main.cpp, 6 lines\n4:   return sum;"
    )
    method = "lib/shapes.h, 7 lines\n6:   int area() { return 9; }"
    assert await ask(client, "read", name="Field::area") == method
    assert await ask(client, "read", name="area()", path="lib/shapes.h", line=6) == method
    assert (await ask(client, "read", path="wide.txt")).endswith("…")
    assert await all_pages(client, "read", r"^(\d+):", name="big") == numbers(1, LONG_LINES + 2)
    assert "lines 3, 6" in await refusal(client, "read", name="area", path="lib/shapes.h")
    assert "has 6 lines" in await refusal(client, "read", path=MAIN, line=99)
    assert "mean lib/main.cpp?" in await refusal(client, "read", path=f"/home/al/{MAIN}")


async def test_tool_outline(client: Client) -> None:
    assert await ask(client, "outline", path=MAIN) == (
        "lib/main.cpp, 6 lines, 2 definitions\n2-5 function total\n6 function guess"
    )
    assert "mean lib/shapes.h?" in await refusal(client, "outline", path="shapes.h")


async def test_tool_goto(client: Client) -> None:
    found = await ask(client, "goto", path=MAIN, line=3, name="area")
    assert "How much it covers." in found
    assert "lib/shapes.h:3 function Shape::area (resolved)" in found
    assert await ask(client, "goto", path=MAIN, line=3, column=19) == found
    assert "Field::area (resolved)" in await ask(client, "goto", path=MAIN, line=4, name="area")
    assert "(by name)" in await ask(client, "goto", path=MAIN, line=6, name="area")
    assert "2 places" in await ask(client, "goto", name="area")
    assert "No definition" in await ask(client, "goto", path=MAIN, name="unknown")
    assert "Field::area (resolved)" in await ask(client, "goto", path=MAIN, name="Field::area")
    assert "but `area` is" in await refusal(client, "goto", name="Circle::area")
    assert "lines 3, 6" in await refusal(client, "goto", path="lib/shapes.h", name="area")
    assert "not indexed" in await ask(client, "goto", path=MAIN, name="sum", rev="main")
    advice = await refusal(client, "goto", path=MAIN, line=2, name="sum")
    assert "The nearest line with it is 3" in advice


async def test_tool_uses(client: Client) -> None:
    assert await ask(client, "uses", name="Shape::area") == (
        "lib/shapes.h:3 function Shape::area (resolved): 2 resolved, 1 by name only\n"
        "# Definitions, resolved\nlib/shapes.h\n3: virtual int area() { return 0; }\n"
        "# Calls, resolved\nlib/main.cpp\n3: int sum = shape.area();  [in total]\n"
        "# Calls, by name only\nlib/main.cpp\n"
        "6: int guess() { return unknown().area(); }  [in guess]"
    )
    assert await all_pages(client, "uses", r"^(\d+):", name="big") == numbers(1, LONG_LINES + 1)
    assert "lib/shapes.h:6:7 Field::area" in await refusal(client, "uses", name="area")
    calls = await ask(client, "uses", name="Shape::area", family=True, role="call", within="*.cpp")
    assert "1 resolved, 1 by name only\nA family of 1 method" in calls
    assert "no architecture vax" in await refusal(client, "uses", name="total", arch="vax")
    assert "defs:*Area*" in await refusal(client, "uses", name="Area")


async def test_tool_callers(client: Client) -> None:
    found = await ask(client, "callers", path="lib/shapes.h", line=6, name="area")
    assert "lib/main.cpp\n2-5 total\n  4: return sum + field.area();" in found
    assert "guess (by name)" in found
    assert f"14 and {LONG_LINES - 13} more" in await ask(client, "callers", name="big")
    assert "Shape::area" in await ask(client, "callers", name="total", relation="callees")
    assert "callees" in await refusal(client, "callers", name="total", relation="kin")
    assert "from 1 to 100" in await refusal(client, "callers", name="total", depth=0)


async def test_tool_callees(client: Client) -> None:
    found = await ask(client, "callees", name="total")
    assert "lib/shapes.h:3 Shape::area\n  3: int sum = shape.area();" in found


async def test_tool_implementations(client: Client) -> None:
    found = await ask(client, "implementations", name="Disk::sync")
    assert found.endswith("disks.h\n3 Tape::sync\n2 MockDisk::sync (test)")


async def test_tool_overrides(client: Client) -> None:
    assert "overrides: 2" in await ask(client, "overrides", name="Disk::sync")


async def test_tool_overridden(client: Client) -> None:
    assert "prototype Disk::sync" in await ask(client, "overridden", name="Tape::sync")


async def test_tool_derived(client: Client) -> None:
    assert "struct Tape" in await ask(client, "derived", name="Disk")


async def test_tool_bases(client: Client) -> None:
    assert "struct Disk" in await ask(client, "bases", name="Tape")


async def test_tool_type_of(client: Client) -> None:
    found = await ask(client, "type_of", path=MAIN, line=3, name="shape")
    assert found.endswith("lib/shapes.h\n1-4 struct Shape")


async def test_a_mock_is_no_equal_choice(client: Client) -> None:
    found = await ask(client, "uses", name="rewind")
    assert found.startswith("disks.h:3 function Tape::rewind")
    assert "tests and mocks define `rewind` too" in found
    complaint = await refusal(client, "uses", name="sync")
    assert "MockDisk" not in complaint and "1 in tests and mocks" in complaint


async def test_tool_path(client: Client) -> None:
    assert await ask(client, "path", **{"from": f"{MAIN}:2", "to": "Field::area"}) == (
        "1 call from total to Field::area\nlib/main.cpp:2-5 function total (resolved)\n"
        "  4: return sum + field.area();\nlib/shapes.h:6 function Field::area (resolved)"
    )
    assert "No chain" in await ask(client, "path", **{"from": "total", "to": "guess"})
    assert "2 meanings" in await refusal(client, "path", **{"from": "total", "to": "area"})


async def test_tool_list(client: Client) -> None:
    assert "Indexed revisions: v1\nlib/ 2 files\n" in await ask(client, "list")
    listing = "2 items in lib/\nmain.cpp 6 lines\nshapes.h 7 lines"
    assert await ask(client, "list", path="/lib/") == listing
    assert "`read` a file" in await refusal(client, "list", path=MAIN)
    assert "v9" in await refusal(client, "list", rev="v9")


async def test_tool_history(client: Client) -> None:
    log = await ask(client, "history", path=MAIN)
    assert without_ids(log) == (
        "2 commits\nID 2024-03-01 Al Ash: Count the field\n"
        "ID 2024-03-01 Al Ash: Add the shapes (tag v1) [added lib/main.cpp]"
    )
    newest = log.splitlines()[1].split()[0]
    assert "It was forgotten.\n1 file" in await ask(client, "history", commit=newest)
    diff = "@@ -4 +4\n-  return sum;\n+  return sum + field.area();"
    assert (await ask(client, "history", commit=newest, path=MAIN)).endswith(diff)
    assert diff in await ask(client, "history", path=MAIN, name="total")
    assert newest not in await ask(client, "history", path=MAIN, line=6)
    assert newest in await ask(client, "history", query="hist:forgotten")
    added = await all_pages(client, "history", r"^\+  big", commit="v1", path="long.c")
    assert len(added) == LONG_LINES
    assert "abcdef1" in await refusal(client, "history", commit="abcdef1")


async def test_tool_where(client: Client) -> None:
    trace = "#0  total (shape=...) at /build/lib/main.cpp:3\n#1  0x01 in main () at start.c:9"
    assert await ask(client, "where", text=trace) == (
        "frame: #0  total (shape=...) at /build/lib/main.cpp:3\n"
        "  lib/main.cpp:3: int sum = shape.area();  [line in total]\n"
        "frame: #1  0x01 in main () at start.c:9\n"
        "  no place"
    )
    assert "repeat the call with offset" in await ask(client, "where", text=f"{trace}\n" * 200)
    assert "256 KiB" in await refusal(client, "where", text="x" * 300_000)


async def test_tool_timeline(client: Client) -> None:
    events = without_ids(await ask(client, "timeline", name="total"))
    assert events.startswith("1 event\n# v1 added lib/main.cpp:2")
    assert "ID 2024-03-01 Al Ash: Add the shapes\n@@ -1 +2\n+int total(" in events
    assert "none matches" in await refusal(client, "timeline", name="total", revisions="w*")


async def test_tool_contains(client: Client) -> None:
    holders = "2 revisions\n# Tags\nv1 (first release)\n# Branches\nmain"
    assert await ask(client, "contains", commit="v1") == holders
    assert "unknown revision" in await refusal(client, "contains", commit="abcdef1")


async def test_tool_compare(client: Client) -> None:
    assert without_ids(await ask(client, "compare", old="v1", new="main")) == (
        "1 file\nmodified lib/main.cpp\n1 symbol\nchanged lib/main.cpp:2 function total\n"
        "1 commit\nID 2024-03-01 Al Ash: Count the field"
    )
    assert await ask(client, "compare", old="main", new="v1", only="commits") == "0 commits"
    assert "`files`" in await refusal(client, "compare", old="v1", new="main", only="lines")


async def test_tool_blame(client: Client) -> None:
    assert without_ids(await ask(client, "blame", path=MAIN, line=3, end_line=4)) == (
        "lib/main.cpp, 6 lines\n"
        "# ID 2024-03-01 Al Ash: Add the shapes (first released in v1)\n"
        "3: int sum = shape.area();\n"
        "# ID 2024-03-01 Al Ash: Count the field\n4: return sum + field.area();"
    )
    found = await all_pages(client, "blame", r"^(\d+):", path="long.c", name="big")
    assert found == numbers(1, LONG_LINES + 2)


async def test_a_faulty_call_is_told_what_the_tool_takes(client: Client) -> None:
    calls: list[tuple[dict[str, object], str]] = [
        ({}, "`query`"),
        ({"q": "area"}, "`q` is no argument"),
        ({"query": "area", "offset": -1}, "`offset` must be a whole number"),
        ({"query": "a" * 100_000}, "too long"),
    ]
    for arguments, cause in calls:
        complaint = await call(client, "search", arguments, fails=True)
        assert cause in complaint and "query (required)" in complaint
    lenient = await ask(client, "search", query="needle", limit="1", files_only="true", rev=None)
    assert lenient.startswith(f"{MANY_FILES} files\nmany/00.txt\nNext: ")
    with pytest.raises(MCPError, match="the tools are search"):
        await client.call_tool("grep", {})


async def test_stdio_follows_updates(tmp_path: Path) -> None:
    project = Project(tmp_path / "source", tmp_path / "data")
    project.write("a.c", "int old;\n")
    project.index()
    async with Client(project.over_stdio()) as client:
        assert (await ask(client, "search", query="fresh")).startswith("0 files")
        project.write("b.c", "int fresh;\n")
        project.index()
        assert "b.c" in await ask(client, "search", query="fresh")


async def test_stdio_with_a_source_indexes_it_and_sees_new_files(tmp_path: Path) -> None:
    project = Project(tmp_path / "source", tmp_path / "data")
    project.write("a.c", "int old;\n")
    server = project.over_stdio()
    server.args.append(str(project.source))
    async with Client(server) as client:
        assert "a.c" in await ask(client, "search", query="old")
        project.write("b.c", "int fresh;\n")
        assert "b.c" in await ask(client, "search", query="fresh")
