"""Fathom's ways to answer what its peers do."""

import json

from benches.speed.features.searching import first_page
from benches.speed.peers.contender import Contender, Found, grep_arguments, printed
from benches.speed.peers.queries import ANY_SYNTAX, Query
from benches.speed.site import Site, Terminal
from benches.speed.terms import quoted


def term(query: Query) -> str:
    if query.syntax == "regex":
        return f"re:/{query.text}/"
    return f"{'defs' if query.syntax == 'definition' else 'text'}:{quoted(query.text)}"


def contenders(site: Site) -> list[Contender]:
    def ask(query: Query) -> Found:
        answer = first_page(term(query)).ask(site)
        if answer.fault:
            raise RuntimeError(f"{term(query)}: {answer.fault}")
        return Found(answer.milliseconds, json.loads(answer.text)["total_files"])

    commands = [contender for terminal in site.terminals for contender in commands_of(terminal)]
    return [
        Contender("Fathom's API", "first page", ask, is_fathom=True, takes=ANY_SYNTAX),
        *commands,
    ]


def commands_of(terminal: Terminal) -> list[Contender]:
    def grep(query: Query) -> Found:
        return printed(terminal.run("grep", *grep_arguments(query)))

    def search(query: Query) -> Found:
        return printed(terminal.run("search", term(query)))

    return [
        Contender(f"`fathom grep` ({terminal.label})", "all lines", grep, is_fathom=True),
        Contender(f"`fathom search` ({terminal.label})", "all lines", search, is_fathom=True),
    ]
