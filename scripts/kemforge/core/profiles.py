"""Profiles: the directives files that ship with kemforge, or one of the user's."""

from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from kemforge.core.sets import ML_KEM, CoreSet
from kemforge.errors import InputError
from kemforge.paths import DIRECTIVES

if TYPE_CHECKING:
    from kemforge.hls import Directives

DEFAULT_PROFILE = "fast"


def shipped_profiles(core_set: CoreSet) -> dict[str, Path]:
    """Those of the set's family, by name, the default first."""
    folder = DIRECTIVES if core_set.family == ML_KEM else DIRECTIVES / core_set.family
    if core_set.protections.masked:
        folder = DIRECTIVES / core_set.masked_folder
    files = sorted(folder.glob("*.tcl"), key=lambda file: (file.stem != DEFAULT_PROFILE, file))
    return {file.stem: file for file in files}


def find_profile(core_set: CoreSet, name_or_file: str) -> Path:
    shipped = shipped_profiles(core_set)
    if name_or_file.lower() in shipped:
        return shipped[name_or_file.lower()]
    if Path(name_or_file).is_file():
        return Path(name_or_file).resolve()
    raise InputError(
        f"{name_or_file!r} is neither a profile ({', '.join(shipped)}) nor a directives file"
    )


def directives_for(core_set: CoreSet, profile: str | Path) -> Directives:
    """What a profile says about this set."""
    from kemforge.hls import read_directives

    return read_directives(find_profile(core_set, str(profile)), core_set.parameters)


def summary_of(profile: Path) -> str:
    """The first paragraph of the file's opening comment."""
    lines = profile.read_text(encoding="utf-8-sig").splitlines()
    return " ".join(line[2:] for line in takewhile(lambda line: line.startswith("# "), lines))
