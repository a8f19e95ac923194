"""SCALib's own settings exist only in the thread that first imported it. These serve any."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from scalib.config import Config

_CONFIG = Config(n_threads=os.process_cpu_count() or 1, show_progress=False)


@contextmanager
def scalib_configured() -> Iterator[None]:
    with _CONFIG.activate():
        yield
