"""Parameter files, as docs/sets.md describes them. Sage judges whether the values fit."""

import functools
import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kemforge.errors import InputError
from kemforge.params.keys import FORMAT, checked_keys, hint, spelling
from kemforge.paths import HLS_SRC, SAGE

type Settings = dict[str, Any]
"""Every key of a set, with its base and the defaults filled in."""

PARAMS = HLS_SRC / "params"
_SETS = SAGE / "sets"
_LARGEST_FILE = 64 << 10
_STANDARD = ("frodokem", "lightsaber", "saber", "firesaber")
# These change no byte of a key or a ciphertext.
_HARDWARE_KEYS = {"name", "reduction", "accumulate"}


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE:
            raise InputError("the file may have at most 64 KiB")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(str(error.strerror)) from None
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not TOML: {error}") from None


def read_keys(path: Path) -> dict[str, Any]:
    given = read_toml(path)
    if "source" in given:
        raise InputError("it describes a kernel, and here a set is needed")
    keys = checked_keys(given)
    if "format" not in keys:
        raise InputError(f"start the file with the line: format = {FORMAT}")
    return keys


def name_of_file(path: Path) -> str:
    return re.sub(r"[^a-z0-9]+", "-", path.stem.lower()).strip("-")[:31] or "custom"


def read_settings(path: Path) -> Settings:
    return complete(read_keys(path), default_name=name_of_file(path))


def _base_keys(name: str) -> dict[str, Any]:
    if _letters(name) == "mlkem512":
        raise InputError("ml-kem-512 has two noise distributions, so it is no base; ml-kem-768 is")
    if size := re.fullmatch(r"mlkem(768|1024)", _letters(name)):
        known = json.loads((PARAMS / f"ml_kem_{size[1]}.json").read_text())["parameters"]
        noise = {"kind": "binomial", "lambda": known["noise"]["lambda"]}
        return {key: known[key] for key in ("n", "q", "k", "du", "dv")} | {"noise": noise}
    return read_keys(_SETS / f"{shipped_name(name)}.toml")


def complete(keys: Mapping[str, Any], default_name: str) -> Settings:
    given = checked_keys(keys)
    if "base" in given:
        given = _base_keys(given["base"]) | given
    if missing := [key for key in ("n", "q", "noise") if key not in given]:
        raise InputError(f"it lacks {', '.join(missing)}; give them, or a shipped set as base")
    family = given.get("family", "lwe" if given["n"] == 1 else "module")
    bits = (given["q"] - 1).bit_length()
    transform = given.get("transform", "ntt" if family == "module" else "schoolbook")
    # A schoolbook sum is cheapest reduced once, if it fits the kernels' 63 bits.
    largest_sum = given.get("k", 1) * given["n"] * (given["q"] - 1) ** 2
    fits = given["q"].bit_count() == 1 or largest_sum < 2**63
    reduces_once = family != "module" or (transform == "schoolbook" and fits)
    defaults = {
        "name": default_name,
        "family": family,
        "n": None,
        "q": None,
        "k": 1,
        "m": 8 if family == "lwe" else 1,
        "noise": None,
        "bits_per_coefficient": 1,
        "repeats": 1,
        "du": bits,
        "dv": bits,
        "prng": "shake",
        "transform": transform,
        "rejection": "exact",
        "operations": ["kem"],
        "reduction": "tables",
        "accumulate": "once" if reduces_once else "every-term",
    }
    return {key: given.get(key, default) for key, default in defaults.items()}


@functools.cache
def shipped_sets() -> tuple[str, ...]:
    """The names of the sets in sage/sets/, each series by its size."""
    names = (path.stem for path in _SETS.glob("*.toml"))
    return tuple(sorted(names, key=_place))


def _place(name: str) -> tuple[int, str, int]:
    series, _, size = name.partition("-")
    return (*_STANDARD, series).index(series), series, int(size or 0)


@functools.cache
def shipped_settings() -> dict[str, Settings]:
    return {name: read_settings(_SETS / f"{name}.toml") for name in shipped_sets()}


def _letters(name: str) -> str:
    return spelling(name).replace("-", "").removesuffix("shake")


def shipped_name(name: str) -> str:
    """MLWE_512 and mlwe512 both mean mlwe-512."""
    for shipped in shipped_sets():
        if _letters(shipped) == _letters(name):
            return shipped
    raise InputError(f"unknown set {name!r}; {hint(name, shipped_sets())}")


def is_reserved(name: str) -> bool:
    is_ml_kem = re.fullmatch(r"mlkem(512|768|1024)?", _letters(name))
    return bool(is_ml_kem) or _letters(name) in map(_letters, shipped_sets())


def is_standard(settings: Settings) -> bool:
    """Whether the set is a FrodoKEM or a Saber, under whatever name."""
    return any(
        all(settings[key] == other[key] for key in settings.keys() - _HARDWARE_KEYS)
        for name, other in shipped_settings().items()
        if name.startswith(_STANDARD)
    )
