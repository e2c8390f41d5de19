"""What a feature is: a way to draw an input, ask it through each interface, and check the answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from benches.speed.draw import Draw
from benches.speed.interfaces import Answer, Request


class Wrong(Exception):
    """An answer lacks what the tree shows that it must have."""


@dataclass(frozen=True)
class Case:
    # A sane answer holds this text, in any case. None leaves it to `otherwise`.
    shows: str | None
    # Called if it does not. Gives the text that will do instead, as when the first is rightly
    # on a later page, or raises `Wrong`.
    otherwise: Callable[[], str] | None = None
    # A part of the input that the answer repeats, which proves nothing.
    echo: str = ""
    # A regex that marks an answer as empty, where `shows` cannot tell.
    empty: str | None = None
    terminal: Request | None = None
    page: Request | None = None
    api: Request | None = None
    mcp: Request | None = None
    editor: Request | None = None
    browser: Request | None = None

    def check(self, answer: Answer) -> None:
        text = answer.text.replace(self.echo, "").lower()
        if self.empty and re.search(self.empty, text):
            raise Wrong("finds nothing")
        if self.shows is not None and self.shows.lower() in text:
            return
        wanted = self.otherwise() if self.otherwise else self.shows
        if wanted and wanted.lower() not in text:
            raise Wrong(f"lacks {wanted}")


@dataclass(frozen=True)
class Feature:
    name: str
    draw: Callable[[Draw], Case]
    # The tree has only one such input.
    is_single: bool = False
