"""From a name to its definition, its uses and its relatives."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from benches.speed.case import Case, Feature, Wrong
from benches.speed.draw import CALL, Draw, NothingToDraw
from benches.speed.interfaces import Api, Command, Editor, FirstRequest, Page, Tool
from benches.speed.tree import Place

# The fewest uses or relatives that an interface has on its first page.
SHORTEST_PAGE = 20
CALLS_IN_A_PATH = 3
CONSTRUCTORS = {"__init__", "__new__", "constructor"}
INHERITANCE = re.compile(
    r"\b(?:class|struct|interface) (?P<derived>\w+)(?: final)?"
    r"(?:\(| ?: ?public | extends | implements )(?P<base>[A-Z]\w+)(?![\w.:])"
)
IMPLEMENTATION = re.compile(r"\bimpl(?:<.*>)? (?P<base>\w+)(?:<.*>)? for (?P<derived>[A-Z]\w+)")
EDITOR_REQUESTS = {
    "callers": ("prepareCallHierarchy", "callHierarchy/incomingCalls"),
    "callees": ("prepareCallHierarchy", "callHierarchy/outgoingCalls"),
    "bases": ("prepareTypeHierarchy", "typeHierarchy/supertypes"),
    "derived": ("prepareTypeHierarchy", "typeHierarchy/subtypes"),
}


def path_of_definition(draw: Draw, call: Place) -> str:
    """Empty for a library's function that only shares its name with one in the tree."""
    answer = draw.site.client.api("goto", **call.parameters)
    if not answer["target"] and not answer["is_external"]:
        raise Wrong(f"finds no {call.name}")
    return str(answer["target"]["path"]) if answer["target"] else ""


def goto(draw: Draw) -> Case:
    call, _ = draw.call_in_function()
    return Case(
        None,
        lambda: path_of_definition(draw, call),
        terminal=Command("goto", call.target),
        page=Page(f"/goto/{call.line.path}", **call.position),
        api=Api("goto", **call.parameters),
        mcp=Tool("goto", **call.parameters),
        editor=Editor("definition", call),
    )


def goto_while_typing(draw: Draw) -> Case:
    call, _ = draw.call_in_function()
    request = Editor("definition", call, is_typing=True)
    return Case(None, lambda: path_of_definition(draw, call), editor=request)


def goto_without_index(draw: Draw) -> Case:
    call, _ = draw.call_in_function()
    request = FirstRequest("definition", call)
    return Case(None, lambda: path_of_definition(draw, call), editor=request)


def hover(draw: Draw) -> Case:
    call, _ = draw.call_in_function()
    return Case(
        None,
        lambda: path_of_definition(draw, call),
        terminal=Command("hover", call.target),
        page=Page(f"/ui/name/{call.line.path}", **call.position),
        api=Api("hover", **call.parameters),
        editor=Editor("hover", call),
    )


def first_of_many(items: Callable[[], Any], wanted: str) -> Callable[[], str]:
    """If a list has several pages, the first need only start as the API's does."""

    def instead() -> str:
        answer = items()
        return str(answer["items"][0]["path"]) if answer["total"] > SHORTEST_PAGE else wanted

    return instead


def uses(draw: Draw) -> Case:
    call, _ = draw.call_in_function()
    path = call.line.path

    def items() -> Any:
        near = draw.site.client.api("uses", within=path, limit=0, **call.parameters)["items"]
        if not any(it["path"] == path and it["line"] == call.line.number for it in near):
            raise Wrong("lacks the use that was asked about")
        return draw.site.client.api("uses", limit=1, **call.parameters)

    return Case(
        path,
        first_of_many(items, path),
        terminal=Command("uses", call.target),
        page=Page(f"/uses/{path}", **call.position),
        api=Api("uses", **call.parameters),
        mcp=Tool("uses", **call.parameters),
        editor=Editor("references", call),
    )


def related(draw: Draw, relation: str, place: Place, shows: str) -> Case:
    asked = {"relation": relation, **place.parameters}
    hierarchy = EDITOR_REQUESTS.get(relation)
    return Case(
        shows,
        first_of_many(lambda: draw.site.client.api("related", limit=1, **asked), shows),
        terminal=Command(relation, place.target),
        page=Page(f"/related/{place.line.path}", relation=relation, **place.position),
        api=Api("related", **asked),
        mcp=Tool(relation, **place.parameters),
        editor=Editor(hierarchy[0], place, hierarchy[1]) if hierarchy else None,
    )


def resolved_calls(draw: Draw) -> Iterator[tuple[Place, Place, Any]]:
    """Calls, each with the function that it is in and the one that it leads to."""
    for call, function in draw.calls_in_functions():
        callee = draw.definition(call)
        if callee and callee["kind"] == "function":
            yield call, function, callee


def callers(draw: Draw) -> Case:
    call, _ = draw.call_in_function()
    return related(draw, "callers", call, call.line.path)


def callees(draw: Draw) -> Case:
    _, function, callee = next(resolved_calls(draw))
    return related(draw, "callees", function, callee["name"])


def next_callee(draw: Draw, function: Any) -> Any:
    """What one of the calls in a function leads to, or None."""
    body = range(function["line"] + 1, function["end_line"] + 1)
    lines = [line for line in draw.tree.lines(function["path"]) if line.number in body]
    calls = [line.place(it.start("name")) for line in lines if (it := CALL.search(line.code))]
    callee = draw.definition(draw.random.choice(calls)) if calls else None
    return callee if callee and callee["kind"] == "function" else None


def call_path(draw: Draw) -> Case:
    _, function, end = next(resolved_calls(draw))
    for _ in range(CALLS_IN_A_PATH - 1):
        end = next_callee(draw, end) or end
    ends = {"from": function.target, "to": f"{end['path']}:{end['line']}:{end['column']}"}
    return Case(
        end["name"],
        empty=r'no chain of calls|"items":\[\]',
        terminal=Command("path", *ends.values()),
        page=Page("/path", **ends),
        api=Api("path", **ends),
        mcp=Tool("path", **ends),
    )


def inheritances(draw: Draw) -> Iterator[tuple[Place, Place, Any]]:
    """A type and its base where the one names the other, and the definition of the base."""
    is_rust = 2 * sum(path.endswith(".rs") for path in draw.tree.paths) > len(draw.tree.paths)
    others = [".cc", ".cpp", ".cxx", ".h", ".hpp", ".java", ".js", ".py", ".ts", ".tsx"]
    matches = draw.matches(IMPLEMENTATION, ".rs") if is_rust else draw.matches(INHERITANCE, *others)
    for line, match in matches:
        derived, base = line.place(match.start("derived")), line.place(match.start("base"))
        if (definition := draw.definition(base)) and draw.definition(derived):
            yield derived, base, definition


def bases(draw: Draw) -> Case:
    derived, _, definition = next(inheritances(draw))
    return related(draw, "bases", derived, definition["name"])


def derived(draw: Draw) -> Case:
    derived, base, _ = next(inheritances(draw))
    return related(draw, "derived", base, derived.name)


def overridden_method(draw: Draw) -> tuple[Place, Place]:
    """A method, and a derived type that has one of the same name."""

    def methods(path: str, container: str) -> dict[str, Any]:
        symbols = [it for it in draw.symbols(path) if it["kind"] in ("function", "prototype")]
        return {it["name"]: it for it in symbols if it["container"] == container}

    for derived, _, base in inheritances(draw):
        above = methods(base["path"], base["name"])
        below = methods(derived.line.path, derived.name)
        shared = sorted(above.keys() & below.keys() - CONSTRUCTORS)
        if shared and (method := draw.place_of(base["path"], above[draw.random.choice(shared)])):
            return method, derived
    raise NothingToDraw


def overrides(draw: Draw) -> Case:
    method, derived = overridden_method(draw)
    return related(draw, "overrides", method, derived.name)


def implementations(draw: Draw) -> Case:
    method, _ = overridden_method(draw)
    return Case(
        "",
        empty=r'^\[\]$|"items":\[\]|implementations: 0',
        api=Api("related", relation="implementations", **method.parameters),
        mcp=Tool("implementations", **method.parameters),
        editor=Editor("implementation", method),
    )


FEATURES = [
    Feature("goto", goto),
    Feature("goto-typing", goto_while_typing),
    Feature("goto-first", goto_without_index, is_single=True),
    Feature("hover", hover),
    Feature("uses", uses),
    Feature("callers", callers),
    Feature("callees", callees),
    Feature("path", call_path),
    Feature("bases", bases),
    Feature("derived", derived),
    Feature("overrides", overrides),
    Feature("implementations", implementations),
]
