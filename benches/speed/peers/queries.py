"""The kinds of query on which the peers are compared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, get_args

from benches.speed import terms
from benches.speed.draw import Draw

Syntax = Literal["definition", "literal", "regex"]
ANY_SYNTAX: tuple[Syntax, ...] = get_args(Syntax)


@dataclass(frozen=True)
class Query:
    syntax: Syntax
    text: str


@dataclass(frozen=True)
class Kind:
    name: str
    syntax: Syntax
    text: Callable[[Draw], str]
    # The part of the usual number of queries that is asked.
    share: float = 1

    def draw(self, draw: Draw) -> Query:
        return Query(self.syntax, self.text(draw))


KINDS = [
    Kind("A definition", "definition", lambda draw: draw.call().name),
    Kind("A name as a substring", "literal", lambda draw: terms.substring(draw.call())),
    Kind("16 characters of a line", "literal", lambda draw: terms.piece_of_line(draw.call(), draw)),
    Kind("A regex with a literal", "regex", lambda draw: terms.regex_with_literal(draw.call())),
    Kind("A regex with none", "regex", lambda draw: terms.regex_without_literal(draw.call()), 0.2),
]
