"""The terms that are cut from a call, for Fathom and for its peers."""

from benches.speed.draw import Draw
from benches.speed.tree import Place


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def substring(call: Place) -> str:
    return call.name[1:-1]


def piece_of_line(call: Place, draw: Draw) -> str:
    """16 characters, cut anywhere."""
    text = call.line.text.strip()
    start = draw.random.randrange(len(text) - 15)
    return text[start : start + 16]


def regex_with_literal(call: Place) -> str:
    r"""Like `spin\w*ck\(.*,`, which matches the call if a comma follows on its line."""
    return rf"{call.name[:4]}\w*{call.name[-2:]}\(.*,"


def regex_without_literal(call: Place) -> str:
    r"""Like `\bt\w{17}re\([a-z]+\)`, which matches the call if its argument is one short name."""
    return rf"\b{call.name[0]}\w{{{len(call.name) - 3}}}{call.name[-2:]}\([a-z]+\)"
