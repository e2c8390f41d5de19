"""Completion, the file finder, and the pages of files and folders."""

from pathlib import PurePosixPath

from benches.speed.case import Case, Feature
from benches.speed.draw import Draw, NothingToDraw
from benches.speed.interfaces import Api, Command, Page, Tool, Visit

# The most lines that the page of a file shows.
MOST_LINES = 300_000


def completion(draw: Draw) -> Case:
    prefix = draw.call().name[:3]
    return Case(
        prefix,
        page=Page("/ui/complete", field="full", prefix=prefix),
        api=Api("/api/v1/suggest", field="full", full=prefix, caret=len(prefix)),
    )


def finder(draw: Draw) -> Case:
    path = draw.path()
    letters = PurePosixPath(path).name[::2]
    # Other paths may fit the letters better, but some path must show.
    return Case(path, lambda: letters[-1], page=Page("/ui/files", name=letters))


def file(draw: Draw) -> Case:
    # The first word is sought, since MCP gives only the start of a long file.
    path = draw.call().line.path
    words = (word for line in draw.tree.lines(path) for word in line.code.split() if word.isalpha())
    return Case(
        next(words, ""),
        page=Page(f"/xref/{path}"),
        api=Api("content", path=path),
        mcp=Tool("read", path=path),
    )


def excerpt(draw: Draw) -> Case:
    call = draw.call()
    return Case(call.name, page=Page(f"/ui/excerpt/{call.line.path}", **call.position))


def document(draw: Draw) -> Case:
    if not draw.tree.documents:
        raise NothingToDraw
    path = draw.random.choice(draw.tree.documents)
    words = (word for word in draw.tree.text(path).split() if word.isalpha())
    return Case(next(words, ""), page=Page(f"/xref/{path}"))


def outline(draw: Draw) -> Case:
    _, function = draw.call_in_function()
    path = function.line.path
    return Case(
        function.name,
        lambda: "Next: outline",
        terminal=Command("symbols", path),
        api=Api("symbols", path=path),
        mcp=Tool("outline", path=path),
    )


def folder(draw: Draw) -> Case:
    path, _, name = draw.path().rpartition("/")
    return Case(
        name,
        lambda: "Next: list",
        page=Page(f"/xref/{path}/" if path else "/xref/"),
        api=Api("list", path=path),
        mcp=Tool("list", path=path),
    )


def longest_file(draw: Draw, is_whole: bool = False) -> Case:
    path, lines = draw.tree.longest
    return Case(f"ends with line {min(lines, MOST_LINES)}.", browser=Visit(path, is_whole))


FEATURES = [
    Feature("completion", completion),
    Feature("finder", finder),
    Feature("file", file),
    Feature("excerpt", excerpt),
    Feature("document", document),
    Feature("outline", outline),
    Feature("folder", folder),
    Feature("longest-file", longest_file, is_single=True),
    Feature("longest-file-whole", lambda draw: longest_file(draw, True), is_single=True),
]
