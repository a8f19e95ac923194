"""A core behind an AXI DMA in simple mode, on a board that runs PYNQ."""

from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic
from typing import Any

from kemforge.client.transport import LinkError, longest_packet, working_seconds
from kemforge.core.protocol import Packet
from kemforge.core.sets import Scheme
from kemforge.errors import InputError

_LEAST_BUFFER_BYTES = 8192


class PynqTransport:
    """`dma` is a `pynq.lib.DMA`. `reset` must reset both it and the core; it is called before the
    first exchange after one that failed. `timeout` is the seconds in which nothing may move,
    beyond what the core needs."""

    def __init__(self, dma: Any, reset: Callable[[], object], timeout: float = 1.0) -> None:
        self._dma, self._send, self._receive = dma, dma.sendchannel, dma.recvchannel
        self._reset = reset
        self._timeout = self._patience = timeout
        self._allocate(_LEAST_BUFFER_BYTES)
        self._transfer_is_open = False

    @classmethod
    def load(cls, bitstream: Path | str, dma: str = "dma") -> PynqTransport:
        """Programs the FPGA. The design's .hwh file must lie beside the bitstream."""
        try:
            from pynq import Overlay
        except ImportError:
            raise LinkError("the package pynq is missing; run this on the board") from None
        overlay = Overlay(str(bitstream))
        if dma not in overlay.ip_dict:
            raise InputError(f"{bitstream} has no {dma!r}, only {', '.join(overlay.ip_dict)}")
        return cls(getattr(overlay, dma), overlay.download)

    def adjust(self, scheme: Scheme) -> None:
        self._patience = self._timeout + working_seconds(scheme)
        if (size := longest_packet(scheme)) <= len(self._request):
            return
        if size > self._dma.buffer_max_size:
            raise LinkError(
                f"{scheme.name} has packets of {size} bytes, but the DMA moves at most "
                f"{self._dma.buffer_max_size}; widen its buffer length register"
            )
        self.close()
        self._allocate(size)

    def _allocate(self, size: int) -> None:
        from pynq import allocate

        self._request = allocate((size,), dtype="u1")
        self._response = allocate((size,), dtype="u1")

    def exchange(self, requests: Sequence[Packet]) -> list[Packet]:
        if any(len(packet.data) > len(self._request) for packet in requests):
            raise InputError(f"the DMA's buffer holds packets of up to {len(self._request)} bytes")
        self._recover()
        self._transfer_is_open = True
        try:
            responses = self._stream(requests)
        except RuntimeError as error:
            raise LinkError(f"the DMA failed: {error}") from None
        finally:
            # The system hands these pages to others without clearing them.
            for buffer in (self._request, self._response):
                buffer[:] = 0
                buffer.flush()
        self._transfer_is_open = False
        return responses

    def close(self) -> None:
        self._recover()  # An open transfer would write into memory that is no longer ours.
        self._request.freebuffer()
        self._response.freebuffer()

    def _recover(self) -> None:
        if self._transfer_is_open:
            self._reset()
            self._send.start()
            self._receive.start()
            self._transfer_is_open = False

    def _stream(self, requests: Sequence[Packet]) -> list[Packet]:
        """Keeps both channels busy. PYNQ's `wait` has no time-out, so it only collects."""
        responses: list[Packet] = []
        sent, sending, receiving = 0, False, False
        deadline = monotonic() + self._patience
        while len(responses) < len(requests) or sending:
            expired = monotonic() > deadline
            before = sent, sending, len(responses)
            if not receiving and len(responses) < len(requests):
                self._receive.transfer(self._response)
                receiving = True
            if sending and (self._send.idle or self._send.error):
                self._send.wait()
                sending = False
            if not sending and sent < len(requests):
                self._start_sending(requests[sent])
                sent, sending = sent + 1, True
            if receiving and (self._receive.idle or self._receive.error):
                self._receive.wait()
                responses.append(Packet.of(bytes(self._response[: self._receive.transferred])))
                receiving = False

            if (sent, sending, len(responses)) != before:
                deadline = monotonic() + self._patience
            elif expired:
                raise LinkError(
                    f"no response came in {self._patience:.1f} s, after {len(responses)} of "
                    f"{len(requests)}; on-chip coins need a live entropy port"
                )
        return responses

    def _start_sending(self, packet: Packet) -> None:
        length = int.from_bytes(packet.keep).bit_count()
        self._request[:length] = memoryview(packet.data)[:length]
        self._send.transfer(self._request, nbytes=length)
