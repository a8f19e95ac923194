"""The code that decides a simulated result, and so belongs in the key of one that is cached."""

from kemforge.paths import PACKAGE

_ONLY_SHOW_RESULTS = ("files", "plots", "study")
LEAKAGE_MAKERS = [
    PACKAGE / "core" / "protocol.py",
    *(
        file
        for folder in ("leakage", "sim/instrumented", "sim/lockstep")
        for file in sorted((PACKAGE / folder).glob("*.*"))
        if file.suffix in (".py", ".cpp", ".hpp") and file.stem not in _ONLY_SHOW_RESULTS
    ),
]
