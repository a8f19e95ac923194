"""Traces pass from their source to an analysis a few at a time, so that memory stays bounded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kemforge.errors import InputError

type Bytes = NDArray[np.uint8]
type Floats = NDArray[np.float64]
type Samples = NDArray[np.int16]

FIXED, RANDOM = 0, 1
LEAST_TRACES, MOST_TRACES = 100, 100_000_000
MOST_SAMPLES = 1 << 22  # In one trace, over all of its channels.
_BATCH_SAMPLES, _BATCH_TRACES = 1 << 23, 128
GREATEST_SAMPLE = np.iinfo(np.int16).max


@dataclass(frozen=True)
class Batch:
    """`traces` is indexed by trace, time and channel. `labels` has a row for each trace: its class
    in a t-test, and its ciphertext in an attack."""

    traces: Samples
    labels: Bytes


# Sees a test's traces on their way, as an export does.
type Passing = Callable[[Iterator[Batch]], Iterator[Batch]]


def as_samples(numbers: NDArray[Any]) -> Samples:
    """Rounded to 16 bits. None is clipped, since that would hide its leak."""
    if max(numbers.max(), -numbers.min()) >= GREATEST_SAMPLE:
        raise InputError(
            f"a sample reaches {GREATEST_SAMPLE:,}, the most that 16 bits hold: trace less of the "
            "design with --task"
        )
    return np.asarray(numbers.round(), np.int16)


def require_size(cycles: int, channels: int, most: int) -> None:
    if cycles * channels > most:
        raise InputError(
            f"a trace of {cycles:,} cycles would have {cycles * channels:,} samples, and the limit "
            f"is {most:,}: narrow it with --window or --task"
        )


def in_parallel[Part](
    simulate: Callable[[Part], Batch],
    parts: Iterable[Part],
    workers: int,
    start: Callable[[], None] | None = None,
) -> Iterator[Batch]:
    """In order, and only a little ahead of their use. Each thread first calls `start`."""
    with ThreadPoolExecutor(workers, initializer=start) as pool:
        yield from pool.map(simulate, parts, buffersize=workers + 1)


def batch_ranges(traces: int, samples: int) -> Iterator[range]:
    size = min(_BATCH_TRACES, _BATCH_SAMPLES // samples)
    return (range(first, min(first + size, traces)) for first in range(0, traces, size))


def cut_at(batches: Iterable[Batch], counts: Sequence[int]) -> Iterator[tuple[int, Batch]]:
    """Each piece with the number of traces up to its end. Some piece ends at each count."""
    done = 0
    for batch in batches:
        size = len(batch.traces)
        ends = sorted({size, *(count - done for count in counts if done < count < done + size)})
        for start, end in zip([0, *ends], ends, strict=False):
            yield done + end, Batch(batch.traces[start:end], batch.labels[start:end])
        done += size
