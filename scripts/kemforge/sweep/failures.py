"""Which status a point gets for an error."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from kemforge.errors import InputError, KemforgeError, ToolError
from kemforge.kernels.check import WrongAnswerError
from kemforge.sweep.points import Status

# These say nothing about the design: a tool was killed, or the disk is full.
_MISHAP = re.compile(r"^$|exit code -(9|15)\b|No space left on device")


class PointError(Exception):
    """Its arguments are the status and the reason."""


@contextmanager
def failing_as(status: Status) -> Iterator[None]:
    try:
        yield
    except WrongAnswerError as error:
        raise PointError(Status.WRONG, str(error)) from None
    except KemforgeError as error:
        # A model that cannot run has not shown the design to be wrong.
        is_models = status is Status.WRONG and isinstance(error, InputError)
        is_mishap = is_models or isinstance(error, ToolError) or _MISHAP.search(str(error))
        raise PointError(Status.ERROR if is_mishap else status, str(error) or repr(error)) from None
