"""How long work tells a listener, such as the command line, where it has got to."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

listener: ContextVar[Callable[[str, int], None] | None] = ContextVar("listener", default=None)


def counted(items: Iterable[Item], noun: str) -> Iterator[Item]:
    """The same items, each reported as it passes."""
    report = listener.get()
    for number, item in enumerate(items, 1):
        if report:
            report(noun, number)
        yield item
