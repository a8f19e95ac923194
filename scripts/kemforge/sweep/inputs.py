"""A kernel's files as they were when the sweep began.

They travel with the points, so a worker needs no shared file system. Points are always measured on
such a copy, so none can depend on a file that its key in the cache leaves out.
"""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kemforge.cache import cached_folder, digest
from kemforge.errors import InputError
from kemforge.kernels.description import KernelDescription, load_kernel
from kemforge.paths import HLS_SRC
from kemforge.sweep.imports import imported_files

MOST_BYTES = 16 << 20


def own_files(kernel: KernelDescription) -> list[Path]:
    """Those that its description names, and the neighbours that its model imports."""
    files = {*kernel.files(), *(imported_files(kernel.model) if kernel.model else ())}
    if sum(file.stat().st_size for file in files) > MOST_BYTES:
        raise InputError(f"{kernel.path}: its files may have at most {MOST_BYTES >> 20} MiB")
    return sorted(file for file in files if not file.is_relative_to(HLS_SRC))


def _links(folder: Path, files: Collection[Path]) -> Iterator[Path]:
    """Those through which a description in this folder may have named the files."""
    for entry in sorted(folder.iterdir()):
        if entry.is_symlink() and not any(file.is_relative_to(entry) for file in files):
            target = Path(os.path.realpath(entry))
            if any(file.is_relative_to(target) for file in files):
                yield entry


@dataclass(frozen=True)
class Inputs:
    """Files and symbolic links are named by their paths below `origin`."""

    origin: str = ""
    files: tuple[tuple[str, bytes], ...] = ()
    links: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, kernel: str) -> Inputs:
        if not kernel:
            return cls()
        files = own_files(load_kernel(Path(kernel)))
        origin = os.path.commonpath([file.parent for file in files])
        return cls(
            origin,
            tuple((os.path.relpath(file, origin), file.read_bytes()) for file in files),
            tuple(
                (os.path.relpath(link, origin), os.path.relpath(link.resolve(), link.parent))
                for link in _links(Path(kernel).parent, files)
            ),
        )

    @cached_property
    def key(self) -> str:
        return digest(self.files, self.links)

    def name_of(self, kernel: str) -> str:
        return os.path.relpath(kernel, self.origin) if kernel else ""

    def unpacked(self) -> Path:
        def fill(folder: Path) -> None:
            for name, content in self.files:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            for name, target in self.links:
                (folder / name).symlink_to(target)

        return cached_folder("inputs", self.key, fill)
