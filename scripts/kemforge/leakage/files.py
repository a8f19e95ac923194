"""Folders of traces in NumPy's format: what `--export` writes, and `--measured` reads."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kemforge.errors import InputError
from kemforge.leakage.batches import (
    GREATEST_SAMPLE,
    LEAST_TRACES,
    MOST_SAMPLES,
    MOST_TRACES,
    Batch,
    Bytes,
    Floats,
    batch_ranges,
)
from kemforge.leakage.ring import Ring

FORMAT = 1
DESCRIPTION = "traces.json"
TRACES, CLASSES, CIPHERTEXTS, KEY = (
    f"{name}.npy" for name in ("traces", "classes", "ciphertexts", "key")
)
_MOST_DESCRIPTION_BYTES = 1 << 20
# A sample's range may be so many times that of its middle four fifths.
_MOST_OUTLYING, _MIDDLE = 1000, (0.1, 0.9)
_SAMPLES_AT_ONCE = 1 << 14


def exported(
    batches: Iterable[Batch],
    folder: Path,
    traces: int,
    description: Mapping[str, object],
    key: Bytes | None = None,
) -> Iterator[Batch]:
    """Passes the batches on, and writes their last channel. With a key they are an attack's."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        names = TRACES, CLASSES if key is None else CIPHERTEXTS
        files = [stack.enter_context((folder / name).open("wb")) for name in names]
        for batch in batches:
            arrays: list[NDArray[Any]] = [batch.traces[:, :, -1], batch.labels]
            for file, rows in zip(files, arrays, strict=True):
                if not file.tell():
                    shape = (traces, *rows.shape[1:])
                    header = {"descr": rows.dtype.str, "fortran_order": False, "shape": shape}
                    np.lib.format.write_array_header_1_0(file, header)
                file.write(rows.tobytes())
            yield batch
    if key is not None:
        np.save(folder / KEY, key[0])
    (folder / DESCRIPTION).write_text(
        json.dumps({"format": FORMAT, **description}, indent=2) + "\n"
    )


class TraceFolder:
    """Its files are mapped, and not loaded."""

    def __init__(self, folder: Path, window: range | None = None) -> None:
        if not folder.is_dir():
            raise InputError(f"{folder}: no such folder")
        self.folder, self.description = folder, _description(folder / DESCRIPTION)
        traces = self._array(TRACES, "iuf")
        if traces.ndim != 2:
            raise self._error(TRACES, f"it must be traces × samples, not of shape {traces.shape}")
        self.count, self.samples = traces.shape
        if not LEAST_TRACES <= self.count <= MOST_TRACES:
            needed = f"{LEAST_TRACES:,} to {MOST_TRACES:,}"
            raise self._error(TRACES, f"it has {self.count:,} traces, and {needed} are needed")
        self.window = range(self.samples)[
            slice(window.start, window.stop) if window else slice(None)
        ]
        if not self.window:
            raise self._error(TRACES, f"the window is empty: a trace has {self.samples:,} samples")
        if len(self.window) > MOST_SAMPLES:
            raise self._error(
                TRACES, f"the limit is {MOST_SAMPLES:,} samples a trace: use --window"
            )
        self._traces = traces[:, self.window.start : self.window.stop]

    @property
    def is_simulated(self) -> bool:
        return self.description.get("simulated") is True

    @cached_property
    def classes(self) -> Bytes:
        classes = self._array(CLASSES, "biuf")
        if classes.squeeze().shape != (self.count,):
            wanted = f"({self.count},), one for each row of {TRACES}"
            raise self._error(CLASSES, f"its shape is {classes.shape}, not {wanted}")
        if not ((classes == 0) | (classes == 1)).all():
            raise self._error(CLASSES, "each class must be 0 (fixed) or 1 (random)")
        return classes.reshape(-1).astype(np.uint8)

    def with_classes(self) -> Iterator[Batch]:
        return self._batches(self.classes)

    def with_ciphertexts(self, ring: Ring) -> Iterator[Batch]:
        ciphertexts, shape = self._array(CIPHERTEXTS, "iu"), (self.count, ring.ciphertext_bytes)
        if ciphertexts.shape != shape:
            raise self._error(CIPHERTEXTS, f"its shape is {ciphertexts.shape}, not {shape}")
        return self._batches(self._bytes(CIPHERTEXTS, ciphertexts))

    def key(self, ring: Ring) -> Bytes:
        key = self._array(KEY, "iu").squeeze()
        if key.ndim != 1 or len(key) < ring.key_bytes:
            wanted = f"a dk, or its first {ring.key_bytes} bytes"
            raise self._error(KEY, f"it must be {wanted}, not of shape {key.shape}")
        return self._bytes(KEY, key)[None, : ring.key_bytes].astype(np.uint8)

    def _batches(self, labels: NDArray[Any]) -> Iterator[Batch]:
        """Samples that are not 16-bit integers are scaled to those, which moves no statistic."""
        scaling = None if np.can_cast(self._traces.dtype, np.int16) else self._scaling()
        for part in batch_ranges(self.count, len(self.window)):
            rows = slice(part.start, part.stop)
            traces = self._traces[rows]
            if scaling:
                traces = ((traces - scaling[0]) * scaling[1]).round()
            yield Batch(traces.astype(np.int16, "C")[:, :, None], labels[rows].astype(np.uint8))

    def _scaling(self) -> tuple[Floats, Floats]:
        """Each sample has its own middle and factor, so that a loud one flattens no other."""
        low, high = self._traces.min(axis=0).astype(float), self._traces.max(axis=0).astype(float)
        if not (finite := np.isfinite(low) & np.isfinite(high)).all():
            raise self._bad_value(int(finite.argmin()), "is a NaN or an infinity")
        some = self._traces[:: self.count // LEAST_TRACES]
        parts = np.array_split(some, -(-len(low) // _SAMPLES_AT_ONCE), axis=1)
        usual = np.ptp(np.hstack([np.quantile(x.astype(float), _MIDDLE, 0) for x in parts]), 0)
        if (wild := (usual > 0) & (high - low > _MOST_OUTLYING * usual)).any():
            raise self._bad_value(
                int(wild.argmax()), "lies so far from the other traces' that it would hide a leak"
            )
        return (low + high) / 2, GREATEST_SAMPLE / np.where(high > low, high - low, 1)

    def _bad_value(self, sample: int, problem: str) -> InputError:
        values = self._traces[:, sample].astype(float)
        trace = np.abs(values - np.median(np.nan_to_num(values, posinf=0, neginf=0))).argmax()
        place = f"sample {self.window[sample]} of trace {trace}, {values[trace]:g},"
        return self._error(TRACES, f"{place} {problem}: remove that trace, or use --window")

    def _bytes(self, name: str, array: NDArray[Any]) -> NDArray[Any]:
        if array.dtype != np.uint8 and not 0 <= array.min() <= array.max() <= 0xFF:
            raise self._error(name, "each value must be a byte, from 0 to 255")
        return array

    def _array(self, name: str, kinds: str) -> NDArray[Any]:
        try:
            array = np.lib.format.open_memmap(self.folder / name, mode="r")
        except FileNotFoundError:
            raise self._error(name, "no such file") from None
        except (ValueError, TokenError) as error:
            raise self._error(name, f"not a whole array of numpy.save ({error})") from None
        if array.dtype.kind not in kinds:
            raise self._error(name, f"it cannot be of type {array.dtype}")
        return np.asarray(array)

    def _error(self, name: str, problem: str) -> InputError:
        return InputError(f"{self.folder / name}: {problem}")


def _description(file: Path) -> dict[str, object]:
    least = f'{{"format": {FORMAT}}}'
    if not file.is_file():
        raise InputError(f"{file}: no such file; it must hold at least {least}")
    if file.stat().st_size > _MOST_DESCRIPTION_BYTES:
        raise InputError(f"{file}: larger than {_MOST_DESCRIPTION_BYTES:,} bytes")
    try:
        description = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: not JSON: {error}") from None
    if not isinstance(description, dict) or "format" not in description:
        raise InputError(f"{file}: it must hold at least {least}")
    if description["format"] != FORMAT:
        raise InputError(
            f"{file}: format {description['format']!r}, but this version reads {FORMAT}"
        )
    return description
