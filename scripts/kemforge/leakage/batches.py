"""Traces pass from their source to an analysis a few at a time, so that memory stays bounded."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Samples = NDArray[np.int16]

FIXED, RANDOM = 0, 1
LEAST_TRACES, MOST_TRACES = 100, 100_000_000
MOST_SAMPLES = 1 << 22  # In one trace, over all of its channels.
_BATCH_SAMPLES, _BATCH_TRACES = 1 << 23, 128
_RANGE = np.iinfo(np.int16)


@dataclass(frozen=True)
class Batch:
    """`traces` is indexed by trace, time and channel. `labels` has a row for each trace: its class
    in a t-test, and its ciphertext in an attack."""

    traces: Samples
    labels: Bytes


def as_samples(numbers: NDArray[Any]) -> Samples:
    """As a 16-bit oscilloscope would round and clip them."""
    return np.asarray(numbers.round().clip(_RANGE.min, _RANGE.max), np.int16)


def in_parallel[Part](
    simulate: Callable[[Part], Batch],
    parts: Iterable[Part],
    workers: int,
    start: Callable[[], None] | None = None,
) -> Iterator[Batch]:
    """In order, and only a little ahead of their use. Each thread first calls `start`."""
    pending: deque[Future[Batch]] = deque()
    with ThreadPoolExecutor(workers, initializer=start) as pool:
        for part in parts:
            pending.append(pool.submit(simulate, part))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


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
