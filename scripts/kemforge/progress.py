"""Long steps announce themselves here, and the command decides how to show them."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

type Display = Callable[[str], AbstractContextManager[object]]

_display: Display = nullcontext


def show_steps_with(display: Display) -> None:
    global _display
    _display = display


def step(description: str) -> AbstractContextManager[object]:
    """Wrap a step that may take more than a second."""
    return _display(description)
