"""The user's Python, which gives a kernel's inputs and the answers that it owes."""

import inspect
import operator
import runpy
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from kemforge.errors import InputError
from kemforge.hls import PortInfo

MOST_VALUES = 1_000_000
_SHAPE = "cases() must return (inputs, answers): two dicts with a list of integers for each stream"

type Streams = dict[str, list[int]]


class Case(NamedTuple):
    inputs: Streams
    expected: Streams


class KernelModel:
    """Its file defines `cases(parameters, rng)`, or `cases(parameters, rng, masks)`."""

    def __init__(
        self, file: Path, ports: Sequence[PortInfo], parameters: Mapping[str, object]
    ) -> None:
        self._file, self._ports, self._parameters = file, ports, parameters
        # What it prints must not end up in a command's JSON.
        given = {"print": partial(print, file=sys.stderr)}
        with self._blamed(), _importing_from(file.parent):
            self._names = runpy.run_path(str(file), given)
        self._cases = self._names.get("cases")
        if not callable(self._cases):
            raise InputError(f"{file}: it must define cases(parameters, rng)")
        self._takes_masks = "masks" in inspect.signature(self._cases).parameters

    def case(self, seed: object, mask_seed: object = None) -> Case:
        """Equal seeds give equal values. Only how they are masked depends on `mask_seed`."""
        assert self._cases
        masks = {"masks": Random(f"masks {seed} {mask_seed}")} if self._takes_masks else {}
        with self._blamed():
            found = self._cases(dict(self._parameters), Random(f"values {seed}"), **masks)
            inputs, expected = self._pair(found)
            case = Case(self._streams(inputs, "in"), self._streams(expected, "out"))
            if not any(case.expected.values()):
                raise InputError("cases() expects no value at all, which checks nothing")
        return case

    def optional[Result](self, function: str, kind: type[Result]) -> Result | None:
        """What `function(parameters)` gives, if the file defines it."""
        if function not in self._names:
            return None
        with self._blamed():
            if not isinstance(found := self._names[function](dict(self._parameters)), kind):
                raise InputError(f"{function}() must return a {kind.__name__}")
        return found

    @staticmethod
    def _pair(found: Any) -> Sequence[Mapping[str, Any]]:
        is_pair = isinstance(found, tuple | list) and len(found) == 2
        if not (is_pair and all(isinstance(each, Mapping) for each in found)):
            raise InputError(_SHAPE)
        return list(found)

    def _streams(self, given: Mapping[str, Any], direction: str) -> Streams:
        widths = {port.name: port.width for port in self._ports if port.direction == direction}
        if given.keys() != widths.keys():
            raise InputError(
                f"cases() gives the {direction}puts {list(given)}, but the top has {list(widths)}"
            )
        return {name: _fitted(name, given[name], width) for name, width in widths.items()}

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self._file}: {error}") from None
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f":{x.lineno}" for x in frames if x.filename == str(self._file)]
            place = f"{self._file}{''.join(lines[-1:])}"
            raise InputError(f"{place}: {type(error).__name__}: {error}") from None


def _fitted(name: str, values: Any, width: int) -> list[int]:
    """A negative value stands for its two's complement."""
    try:
        if len(values) > MOST_VALUES:
            raise InputError(f"{name} has {len(values):,} values, and the limit is {MOST_VALUES:,}")
        numbers = list(map(operator.index, values))
    except TypeError:
        raise InputError(f"{name} is no list of integers. {_SHAPE}") from None
    for extreme in (min(numbers, default=0), max(numbers, default=0)):
        if not -(1 << width - 1) <= extreme < 1 << width:
            raise InputError(f"the value {extreme} does not fit the {width} bits of {name}")
    return [number % (1 << width) for number in numbers]


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """The model may import its neighbours. Another model's may have the same names."""
    before = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            if Path(getattr(sys.modules[name], "__file__", None) or "/").parent == folder:
                del sys.modules[name]
