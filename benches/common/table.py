"""Prints Markdown tables."""

from collections.abc import Iterable


def table(head: list[str], rows: Iterable[list[str]], labels: int = 1) -> None:
    """The first `labels` columns are set to the left, and the others to the right."""
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [head, *rows]]
    rule = "|" + "---|" * labels + "--:|" * (len(head) - labels)
    print(f"| {lines[0]} |", rule, *(f"| {line} |" for line in lines[1:]), "", sep="\n", flush=True)


def figure(value: float) -> str:
    """About three significant digits, which is all that a timing is good for."""
    return f"{value:,.{sum(value < bound for bound in (100, 10))}f}"
