"""Using a core from Python: in a simulator, over a serial port, or through PYNQ's DMA."""

from kemforge.client.client import Client, FaultyCoreError, StatusError
from kemforge.client.devices import connect
from kemforge.client.transport import LinkError, Transport
from kemforge.core.protocol import split_key

__all__ = [
    "Client",
    "FaultyCoreError",
    "LinkError",
    "StatusError",
    "Transport",
    "connect",
    "split_key",
]
