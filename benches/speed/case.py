"""What a feature is: a way to draw an input, ask it through each interface, and check the answer."""

from collections.abc import Callable
from dataclasses import dataclass

from benches.speed.draw import Draw
from benches.speed.interfaces import Answer, Request


class Wrong(Exception):
    """An answer lacks what the tree shows that it must have."""


@dataclass(frozen=True)
class Case:
    # A sane answer holds this text, in any case.
    shows: str
    # Called if it does not. Gives the text that will do instead, as when the first is rightly
    # on a later page, or raises `Wrong`.
    otherwise: Callable[[], str] | None = None
    terminal: Request | None = None
    page: Request | None = None
    api: Request | None = None
    mcp: Request | None = None
    browser: Request | None = None

    def check(self, answer: Answer) -> None:
        text = answer.text.lower()
        if self.shows.lower() not in text:
            instead = self.otherwise() if self.otherwise else self.shows
            if instead.lower() not in text:
                raise Wrong(f"lacks {instead}")


@dataclass(frozen=True)
class Feature:
    name: str
    draw: Callable[[Draw], Case]
    # The tree has only one such input.
    is_single: bool = False
