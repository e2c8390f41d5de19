"""Each kind of search term, and `grep`. Every query matches the line that it was cut from."""

import re
from collections.abc import Callable

from benches.speed import terms
from benches.speed.case import Case, Feature, Wrong
from benches.speed.draw import Draw
from benches.speed.interfaces import Api, Command, Page, Tool
from benches.speed.terms import quoted
from benches.speed.tree import Place

# The fewest files that an interface has on its first page.
SHORTEST_PAGE = 20


def first_page(query: str) -> Api:
    """As much as the page of results shows."""
    return Api("search", q=query, line_limit=10, width=240)


def search(draw: Draw, query: str, path: str) -> Case:
    """A first page of a query that must find this file."""

    def best_file() -> str:
        if not draw.count(f"({query}) file:^{re.escape(path)}$"):
            raise Wrong(f"does not find {path}")
        answer = draw.site.client.api("search", q=query, limit=1, files_only="true")
        return str(answer["files"][0]["path"]) if answer["total_files"] > SHORTEST_PAGE else path

    return Case(
        path,
        best_file,
        terminal=Command("search", "--limit", "25", "--", query),
        page=Page("/search", full=query, xrd=1, **{"as": "query"}),
        api=first_page(query),
        mcp=Tool("search", query=query),
    )


def term(name: str, query: Callable[[Place], str]) -> Feature:
    def case(draw: Draw) -> Case:
        call = draw.call()
        return search(draw, query(call), call.line.path)

    return Feature(name, case)


def matching_call(draw: Draw, regex: Callable[[Place], str]) -> Place:
    return next(call for call in draw.calls() if re.search(regex(call), call.line.text))


def regex_term(name: str, regex: Callable[[Place], str]) -> Feature:
    def case(draw: Draw) -> Case:
        call = matching_call(draw, regex)
        return search(draw, f"re:/{regex(call)}/", call.line.path)

    return Feature(name, case)


def words_of(call: Place) -> tuple[str, str]:
    """The name, and the longest other word of its line."""
    others = [word for word in re.findall(r"\w+", call.line.text) if word != call.name]
    return call.name, quoted(max(others, key=len, default=call.name))


def near(call: Place) -> str:
    words = re.findall(r"\w+", call.line.text)
    return quoted(" ".join(words[:2])) + "~9"


def literal(draw: Draw) -> Case:
    call = draw.call()
    return search(draw, f"text:{quoted(terms.piece_of_line(call, draw))}", call.line.path)


def definition(draw: Draw) -> Case:
    _, function = draw.call_in_function()
    return search(draw, f"defs:{quoted(function.name)}", function.line.path)


def pattern(draw: Draw) -> Case:
    def with_two_arguments(call: Place) -> str:
        return rf"\b{call.name}\([\w &*.>-]+,[^()]*\)"

    call = matching_call(draw, with_two_arguments)
    return search(draw, f'pattern:"{call.name}($_, ...)"', call.line.path)


def misspelt(draw: Draw) -> Case:
    name = draw.call().name
    query = f"{name[:3]}q{name[3:]}"
    return Case(
        name,
        # A commoner word may be as near.
        lambda: "misspelt",
        terminal=Command("search", query, with_notes=True),
        page=Page("/search", full=query),
        api=first_page(query),
        mcp=Tool("search", query=query),
    )


def as_you_type(draw: Draw) -> Case:
    query = draw.call().name[:4] + "*"
    return Case("Results 1", page=Page("/ui/results", full=query))


def all_lines(draw: Draw) -> Case:
    call = draw.call()
    query = f"text:{quoted(terms.piece_of_line(call, draw))}"
    return Case(f"{call.line.path}:{call.line.number}:", terminal=Command("search", query))


def lines_of_file(draw: Draw) -> Case:
    call = draw.call()
    query, path = f"refs:{call.name}", call.line.path
    return Case(
        str(call.line.number),
        terminal=Command("lines", query, path),
        page=Page(f"/more/{path}", full=query),
        api=Api("lines", q=query, path=path),
        mcp=Tool("lines", query=query, path=path),
    )


def grep(call: Place, *arguments: str) -> Case:
    return Case(f"{call.line.path}:{call.line.number}:", terminal=Command("grep", "-n", *arguments))


def grep_literal(draw: Draw) -> Case:
    call = draw.call()
    return grep(call, "-F", "-e", terms.piece_of_line(call, draw))


def grep_regex(draw: Draw) -> Case:
    call = matching_call(draw, terms.regex_with_literal)
    return grep(call, "-e", terms.regex_with_literal(call))


FEATURES = [
    term("word", lambda call: call.name),
    Feature("defs", definition),
    term("refs", lambda call: f"refs:{call.name}"),
    term("phrase", lambda call: quoted(call.line.text.strip())),
    term("near", near),
    term("and", lambda call: "{} {} -no_such_word".format(*words_of(call))),
    term("or", lambda call: "{} OR {}".format(*words_of(call))),
    term("line", lambda call: "line:({} {})".format(*words_of(call))),
    term("modifiers", lambda call: f"{call.name} in:code case:yes"),
    term("prefix", lambda call: f"{call.name[:5]}*"),
    term("suffix", lambda call: f"*{call.name[-6:]}"),
    term("word-regex", lambda call: f"/{call.name[:3]}.*{call.name[-3:]}/"),
    term("range", lambda call: f"[{call.name[:5]} TO {call.name}]"),
    term("fuzzy", lambda call: f"{call.name[:3]}{call.name[4:]}~1"),
    term("substring", lambda call: f"text:{terms.substring(call)}"),
    Feature("literal", literal),
    regex_term("regex", terms.regex_with_literal),
    regex_term("regex-no-literal", terms.regex_without_literal),
    Feature("pattern", pattern),
    term("path-term", lambda call: f"path:{quoted(call.line.file.name)}"),
    term("path-glob", lambda call: f"path:*{call.line.file.name[-8:]}"),
    term("file-regex", lambda call: rf"file:{re.escape(call.line.file.stem)}\.\w+$"),
    Feature("misspelt", misspelt),
    Feature("as-you-type", as_you_type),
    Feature("all-lines", all_lines),
    Feature("lines-of-file", lines_of_file),
    Feature("grep", grep_literal),
    Feature("grep-regex", grep_regex),
]
