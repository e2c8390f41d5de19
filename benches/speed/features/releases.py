"""`timeline`, `contains` and `compare`. Git and the tree say what to expect."""

from pathlib import PurePosixPath

from benches.common.command import run
from benches.speed.case import Case, Feature
from benches.speed.draw import Draw, NothingToDraw
from benches.speed.features.history import change
from benches.speed.interfaces import Api, Command, Page, Tool

# A comparison spans this many commits, where the history has them.
DISTANCE = 500


def git(draw: Draw, path: str, *arguments: str) -> list[str]:
    """The words of git's answer, in the repository that a file is in."""
    return run(["git", *arguments], (draw.tree.root / path).parent).output.split()


def timeline(draw: Draw) -> Case:
    tags = [it["name"] for it in draw.site.client.api("revisions")["items"] if it["is_tag"]]
    if not tags:
        raise NothingToDraw
    for call in draw.calls():
        # A function that two releases define is no experiment's.
        found = draw.site.client.api("search", q=f"defs:{call.name} kind:function case:yes rev:*")
        if sum(len(file["revisions"]) for file in found["files"]) > 1:
            return Case(
                "added",
                empty="no indexed release",
                terminal=Command("timeline", call.name),
                page=Page("/timeline/", name=call.name),
                api=Api("timeline", name=call.name),
                mcp=Tool("timeline", name=call.name),
            )
    raise NothingToDraw


def contains(draw: Draw) -> Case:
    last = change(draw)
    tags = git(draw, last.path, "tag", "--sort=version:refname", "--contains", last.commit)
    return Case(
        tags[0] if tags else None,
        terminal=Command("contains", last.commit, "--path", last.path),
        page=Page(f"/contains/{last.path}", id=last.commit),
        api=Api("contains", rev=last.commit, path=last.path, limit=0),
        mcp=Tool("contains", commit=last.commit, path=last.path),
    )


def compare(draw: Draw) -> Case:
    last = change(draw)
    folder, new = last.path.rpartition("/")[0], last.commit
    old = git(draw, last.path, "rev-list", "--first-parent", f"-{DISTANCE}", last.parent)[-1]
    # The first file, since a long list is cut.
    differing = git(draw, last.path, "diff", "--name-only", "--no-renames", old, new, "--", ".")
    return Case(
        PurePosixPath(differing[0]).name if differing else None,
        terminal=Command("compare", old, new, folder or "."),
        page=Page(f"/compare/{folder}", old=old, new=new),
        api=Api("compare", old=old, new=new, path=folder),
        mcp=Tool("compare", old=old, new=new, path=folder),
    )


FEATURES = [
    Feature("timeline", timeline),
    Feature("contains", contains),
    Feature("compare", compare),
]
