"""Writing a core into the user's folder, without harm to anything else there."""

import json
import os
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from kemforge.errors import InputError

MANIFEST = "kemforge_core.json"


def export_rtl(files: Sequence[Path], description: Mapping[str, object], folder: Path) -> bool:
    """Make `folder/rtl` hold exactly `files`. False if it already did."""
    return export_files({f"rtl/{file.name}": file for file in files}, description, folder)


def export_files(
    files: Mapping[str, Path], description: Mapping[str, object], folder: Path
) -> bool:
    """Put `files` at their relative paths, in place of what was exported there before.

    The manifest has the hash of each file written. Only a file that still has that hash is ever
    replaced or removed. Unchanged files keep their dates, for the user's makefiles.
    """
    wanted = {name: _hash(file) for name, file in files.items()}
    written = _written_before(folder / MANIFEST)
    names = {*wanted, *written, *(f"rtl/{entry.name}" for entry in folder.glob("rtl/*"))}
    present = {name: _hash(folder / name) for name in names if os.path.lexists(folder / name)}
    foreign = sorted(
        name
        for name, content in present.items()
        if content not in (written.get(name), wanted.get(name))
    )
    if foreign:
        listed = ", ".join(foreign[:5]) + (", ..." if len(foreign) > 5 else "")
        raise InputError(
            f"{folder} holds files that kemforge did not write, or that were edited since: "
            f"{listed}. Nothing was changed. Move them away, or choose another --out."
        )

    for name in wanted:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name in present.keys() - wanted.keys():
        (folder / name).unlink()
    for name, file in files.items():
        if present.get(name) != wanted[name]:
            _replace(folder / name, file.read_bytes(), folder)
    record = json.dumps({**description, "files": wanted}, indent=2) + "\n"
    _replace(folder / MANIFEST, record.encode(), folder)
    return present != wanted


def _hash(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest() if path.is_file() else "not a file"


def _written_before(manifest: Path) -> dict[str, str]:
    if not manifest.exists():
        return {}
    try:
        files = dict(json.loads(manifest.read_bytes())["files"])
        if any(Path(name).is_absolute() or ".." in Path(name).parts for name in files):
            raise ValueError("a file outside the folder")
        return files
    except ValueError, KeyError, TypeError:
        raise InputError(
            f"{manifest} is not a manifest of kemforge's. Move it away, or choose another --out."
        ) from None


def _replace(path: Path, content: bytes, scratch: Path) -> None:
    """In one step: half a file, left by an interrupt, would look like the user's edit."""
    partial = scratch / f".{MANIFEST}.partial"
    partial.write_bytes(content)
    partial.replace(path)
