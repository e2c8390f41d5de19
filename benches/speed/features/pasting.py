"""`where`, with each kind of text."""

import re

from benches.speed.case import Case, Feature
from benches.speed.draw import Draw
from benches.speed.interfaces import Api, Command, Page, Tool

MESSAGE = re.compile(
    r'(?i:print|log|err|warn|info|debug|panic|fatal|exception)[\w!]*\([^"]*'
    r'"(?P<format>[A-Za-z][^"\\]* [^"\\]+ [^"\\]+ [^"\\]+)(?:\\n)?"[,)]'
)
HOLE = re.compile(r"%[-+#\d.]*(?:[lhz]*[diuxXf]|(?P<text>[svqwr]))|\$?\{[^{}]*\}")
GDB_FRAME = "#3  0x000055d0c41a2b7e in {name} () at /build/{path}:{number}"
NODE_FRAME = "    at {name} (/build/{path}:{number}:5)"
FRAMES = {
    ".go": "{folder}.{name}(...)\n\t/build/{path}:{number} +0x1d",
    ".java": "\tat {dotted}.{name}({file}:{number})",
    ".py": '  File "/build/{path}", line {number}, in {name}',
    ".rs": "   3: {name}\n             at /build/{path}:{number}:5",
    **dict.fromkeys([".js", ".jsx", ".ts", ".tsx"], NODE_FRAME),
}


def where(draw: Draw, text: str, path: str) -> Case:
    """A text that came from this file."""

    def best_of_many() -> str:
        items = draw.site.client.api("where", text=text)
        return str(items[0]["places"][0]["path"]) if items and items[0]["has_more"] else path

    return Case(
        path,
        best_of_many,
        echo=f"/build/{path}",
        terminal=Command("where", "--", text),
        page=Page("/search", full=text, xrd=1, **{"as": "text"}),
        api=Api("where", text=text),
        mcp=Tool("where", text=text),
    )


def code(draw: Draw) -> Case:
    line = draw.call().line
    return where(draw, line.text.strip(), line.path)


def log_line(draw: Draw) -> Case:
    def value(hole: re.Match[str]) -> str:
        return "eth0" if hole["text"] else str(draw.random.randrange(1000))

    messages = (
        (line, HOLE.sub(value, match["format"]))
        for line, match in draw.matches(MESSAGE, in_strings=True)
    )
    # A test quotes the messages of other code.
    line, message = next(it for it in messages if "%" not in it[1] and "test" not in it[0].path)
    return where(draw, message, line.path)


def frame(draw: Draw) -> Case:
    call, function = draw.call_in_function()
    file = call.line.file
    text = FRAMES.get(file.suffix, GDB_FRAME).format(
        name=function.name,
        number=call.line.number,
        path=file,
        file=file.name,
        folder=file.parent.name or "main",
        dotted=".".join(file.with_suffix("").parts).rpartition("java.")[2],
    )
    return where(draw, text, call.line.path)


def question(draw: Draw) -> Case:
    _, function = draw.call_in_function()
    names = f"{function.name} in {function.line.file.stem}"
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", names)
    return where(draw, f"where do we {' '.join(words).lower()}", function.line.path)


FEATURES = [
    Feature("where-code", code),
    Feature("where-log", log_line),
    Feature("where-frame", frame),
    Feature("where-question", question),
]
