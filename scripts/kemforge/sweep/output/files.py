"""A folder in which only our own files are ever replaced."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from kemforge.errors import InputError

_MANIFEST = ".kemforge-sweep.json"
_FORMAT = 1


class OutputFolder:
    """Its manifest lists the files that sweeps have written there."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.ours: set[str] = set()
        if (manifest := path / _MANIFEST).is_file():
            try:
                self.ours = set(map(str, json.loads(manifest.read_bytes())["files"]))
            except ValueError, LookupError, TypeError:
                raise InputError(f"{manifest} is damaged; choose another --out") from None

    def check(self, names: Iterable[str]) -> None:
        paths = [self._path / name for name in names if name not in self.ours]
        if taken := [str(path) for path in paths if os.path.lexists(path)]:
            raise InputError(f"will not overwrite {', '.join(taken)}; choose another --out")

    def write(self, files: Mapping[str, bytes]) -> None:
        """The manifest goes first, so that a run that is killed here can be repeated."""
        self.check(files)
        self.ours |= files.keys()
        self._save_manifest()
        for name, content in files.items():
            self._replace(name, content)

    def prune(self, subfolder: str, keep: Iterable[str]) -> None:
        """Removes what earlier sweeps wrote there, but for `keep`."""
        present = {f"{subfolder}/{file.name}" for file in (self._path / subfolder).glob("*")}
        stale = (present & self.ours).difference(keep)
        for name in stale:
            (self._path / name).unlink()
        self.ours -= stale
        self._save_manifest()

    def _save_manifest(self) -> None:
        manifest = {"format": _FORMAT, "files": sorted(self.ours)}
        self._replace(_MANIFEST, json.dumps(manifest, indent=1).encode())

    def _replace(self, name: str, content: bytes) -> None:
        path = self._path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        partial.write_bytes(content)
        partial.replace(path)
