"""The files of ours that a C++ file needs."""

import os
import re
from pathlib import Path

from kemforge.paths import HLS_SRC

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)


def included_paths(*sources: Path) -> list[Path]:
    """The sources first. Both sides of an `#if` count; a missing file is left to the compiler."""
    files = list(sources)
    seen = set(files)
    for file in files:
        for name in map(bytes.decode, _INCLUDE.findall(file.read_bytes())):
            found = next(filter(Path.is_file, (file.parent / name, HLS_SRC / name)), None)
            if found and (found := Path(os.path.normpath(found))) not in seen:
                seen.add(found)
                files.append(found)
    return files


def included_files(*sources: Path) -> dict[str, Path]:
    """Each is named relative to hls/src, or by its bare name if it lies elsewhere."""
    return {
        file.relative_to(HLS_SRC).as_posix() if file.is_relative_to(HLS_SRC) else file.name: file
        for file in included_paths(*sources)
    }
