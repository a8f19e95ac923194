"""Whether what was read from a file has the types that its dataclass declares."""

from dataclasses import fields, is_dataclass
from typing import Any, Union, get_args, get_origin


def check_fields(record: Any) -> None:
    for field in fields(record):
        if not _fits(value := getattr(record, field.name), field.type):
            raise ValueError(f"{field.name} cannot be {value!r:.60}")


def _fits(value: Any, kind: Any) -> bool:
    if type(value) is kind and not is_dataclass(kind):
        return True
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Union:
        return any(_fits(value, part) for part in parts)
    if origin in (list, dict) and type(value) is origin:
        # JSON's keys are always text.
        return all(_fits(x, parts[-1]) for x in (value.values() if origin is dict else value))
    if type(value) is kind:
        check_fields(value)
        return True
    return kind is Any or (kind is float and type(value) is int)
