"""Logs, blame, commits, diffs and the commit search, in Git's repositories. Git says what to expect."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from benches.common.command import run
from benches.speed.case import Case, Feature, Wrong
from benches.speed.draw import Draw, NothingToDraw
from benches.speed.features.searching import search
from benches.speed.interfaces import Api, Command, Page, Tool
from benches.speed.terms import quoted

# Every interface shows at least this much of a commit's id.
SHORT_ID = 7
# Not every commit both adds and removes a word.
ATTEMPTS = 20


@dataclass(frozen=True)
class Change:
    """The last commit that edited a file."""

    path: str
    commit: str
    parent: str
    author: str
    subject: str


def git(draw: Draw, path: str, *arguments: str) -> str:
    """Asks the repository that a file is in about it. The answer is empty if there is none."""
    file = draw.tree.root / path
    return run(["git", *arguments, "--", file.name], file.parent).output


def change(draw: Draw) -> Change:
    repositories = draw.site.client.api("status")["repositories"]
    if any(it["system"] == "Git" and it["history"] == "ready" for it in repositories):
        for path in draw.paths():
            printed = git(draw, path, "log", "-1", "--name-status", "--format=%H%n%P%n%an%n%s")
            if match := re.fullmatch(r"(\w+)\n(\w+)\n(.+)\n(.+)\n\nM\t.*\n", printed):
                return Change(path, *match.groups())
    raise NothingToDraw


def history_of(path: str, commit: str) -> Case:
    return Case(
        commit[:SHORT_ID],
        terminal=Command("log", path or ".", "--limit", "25"),
        page=Page(f"/history/{path}"),
        api=Api("history", path=path),
        mcp=Tool("history", path=path),
    )


def file_log(draw: Draw) -> Case:
    last = change(draw)
    return history_of(last.path, last.commit)


def folder_log(draw: Draw) -> Case:
    path = change(draw).path
    folder = draw.tree.root / PurePosixPath(path).parent
    newest = run(["git", "log", "-1", "--no-merges", "--format=%H", "--", "."], folder).output
    return history_of(path.rpartition("/")[0], newest)


def blame(draw: Draw) -> Case:
    path = change(draw).path
    return Case(
        git(draw, path, "blame", "--porcelain", "-L1,1")[:SHORT_ID],
        terminal=Command("blame", path),
        page=Page(f"/xref/{path}", a="true"),
        api=Api("blame", path=path),
        mcp=Tool("blame", path=path),
    )


def commit(draw: Draw) -> Case:
    last = change(draw)
    return Case(
        last.author,
        page=Page(f"/commit/{last.path}", id=last.commit),
        api=Api("commit", path=last.path, rev=last.commit),
        mcp=Tool("history", commit=last.commit),
    )


def diff(draw: Draw) -> Case:
    last = change(draw)
    patch = git(draw, last.path, "diff", "--unified=0", last.parent, last.commit)
    # The first change, since a long diff is cut.
    word = re.search(r"^[-+](?![-+]{2} ).*?\b([A-Za-z]{3,})\b", patch, re.MULTILINE)
    old, new = f"{last.path}@{last.parent}", f"{last.path}@{last.commit}"
    return Case(
        word[1] if word else "",
        page=Page(f"/diff/{last.path}", r1=old, r2=new),
        api=Api("diff", path=last.path, old_rev=last.parent, rev=last.commit),
        mcp=Tool("history", commit=last.commit, path=last.path),
    )


def message(draw: Draw) -> Case:
    last = change(draw)
    words = re.findall(r"\b[A-Za-z]{4,}\b", last.subject) or [last.commit]
    return search(draw, f"hist:{draw.random.choice(words)}", last.path)


def author(draw: Draw) -> Case:
    last = change(draw)
    return search(draw, f"author:{quoted(last.author)}", last.path)


def changed_line(field: str, sign: str) -> Feature:
    """The commits that added or removed a word, as the last commit of some file did."""

    def case(draw: Draw) -> Case:
        for last in (change(draw) for _ in range(ATTEMPTS)):
            patch = git(draw, last.path, "diff", "--unified=0", last.parent, last.commit)
            lines = re.findall(rf"^[{sign}](?![-+]{{2}} )(.*)", patch, re.MULTILINE)
            if words := re.findall(r"\b[A-Za-z_]\w{2,}\b", "\n".join(lines)):
                return finding(draw, f"{field}:{max(words, key=len)}", last.commit)
        raise NothingToDraw

    return Feature(field, case)


def finding(draw: Draw, query: str, commit: str) -> Case:
    def newest() -> str:
        if not draw.site.client.api("commits", q=f"{query} hist:{commit}")["total"]:
            raise Wrong(f"does not find {commit}")
        return str(draw.site.client.api("commits", q=query, limit=1)["items"][0]["id"][:SHORT_ID])

    return Case(
        commit[:SHORT_ID],
        newest,
        terminal=Command("search", "--limit", "25", "--", query),
        page=Page("/search", full=query, **{"as": "query"}),
        api=Api("commits", q=query, limit=25, line_limit=10),
        mcp=Tool("search", query=query),
    )


FEATURES = [
    Feature("log", file_log),
    Feature("folder-log", folder_log),
    Feature("blame", blame),
    Feature("commit", commit),
    Feature("diff", diff),
    Feature("hist", message),
    Feature("author", author),
    changed_line("added", "+"),
    changed_line("removed", "-"),
]
