"""Verilog names made from C++ names."""

import copy
import re
from collections import Counter


def identifier(text: str) -> str:
    """`.units[1].state` becomes `units_1_state`."""
    name = "_".join(re.findall(r"[A-Za-z0-9]+", text))
    return name if name[:1].isalpha() else f"x{name}"


def snake_case(type_name: str) -> str:
    return identifier(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", type_name)).lower()


class Namer:
    """Hands out each name once; later takers get a number."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._counts: Counter[str] = Counter()

    def copy(self) -> Namer:
        return copy.deepcopy(self)

    def __call__(self, wish: str) -> str:
        name = base = identifier(wish)
        while name in self._taken:
            self._counts[base] += 1
            name = f"{base}_{self._counts[base] + 1}"
        self._taken.add(name)
        return name
