"""The neighbours that a Python file imports, found without running it."""

import ast
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path


def imported_files(script: Path) -> list[Path]:
    """Itself first. `modulefinder` would crash on a package that has no __init__.py."""
    files = [script]
    for file in files:
        for folder, name in _imports(file, script.parent):
            for place in accumulate(name.split("."), lambda x, y: f"{x}/{y}"):
                candidates = folder / f"{place}.py", folder / place / "__init__.py"
                files += [each for each in candidates if each.is_file() and each not in files]
    return files


def _imports(file: Path, top: Path) -> Iterator[tuple[Path, str]]:
    """Each dotted name, with the folder in which it starts."""
    try:
        tree = ast.parse(file.read_bytes())
    except SyntaxError:
        return  # It fails when it runs, with its line.
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from ((top, each.name) for each in names)
            case ast.ImportFrom(module, names, level) if level <= len(file.parents):
                folder = file.parents[level - 1] if level else top
                yield from ((folder, f"{module or ''}.{x.name}".lstrip(".")) for x in names)
