"""Long steps announce themselves here, and the command decides how to show them."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

type Display = Callable[[str], AbstractContextManager[object]]

_display: Display = nullcontext


def show_steps_with(display: Display) -> None:
    global _display
    _display = display


@contextmanager
def unannounced() -> Iterator[None]:
    """For steps that only look into the cache."""
    display = _display
    show_steps_with(nullcontext)
    try:
        yield
    finally:
        show_steps_with(display)


def step(description: str) -> AbstractContextManager[object]:
    """Wrap a step that may take more than a second."""
    return _display(description)
