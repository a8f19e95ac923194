"""From a device's name to its transport."""

from typing import Any

from kemforge.client.client import Client
from kemforge.client.transport import Transport
from kemforge.errors import InputError

FORMS = "serial:PORT[@BAUD], pynq:BITSTREAM[@DMA], rtl:SET[@PROFILE] or cpp:SET[@PROFILE]"


def connect(device: str, protect: str = "", **options: Any) -> Client:
    """A client for a device named in one of the FORMS. The options are those of Client.

    `protect` is as `--protect` takes it, for a simulator. A board's core is built already.
    """
    return Client(open_transport(device, options.get("research", False), protect), **options)


def open_transport(device: str, research: bool = False, protect: str = "") -> Transport:
    # Each transport is imported late: a board lacks the simulators' tools, and a PC lacks PYNQ.
    kind, _, rest = device.partition(":")
    name, _, option = rest.rpartition("@") if "@" in rest else (rest, "", "")
    if protect and kind.lower() in ("serial", "pynq"):
        raise InputError("protect is for rtl: and cpp:; a board's INFO says what its core has")
    match kind.lower() if name else "":
        case "serial":
            from kemforge.client.uart import DEFAULT_BAUD, SerialTransport

            if option and not option.isdecimal():
                raise InputError(f"the baud rate must be a number, not {option!r}")
            return SerialTransport(name, int(option or DEFAULT_BAUD))
        case "pynq":
            from kemforge.client.pynq_dma import PynqTransport

            return PynqTransport.load(name, option or "dma")
        case "rtl" | "cpp" as model:
            return _simulator(model, name, option, research, protect)
    raise InputError(f"a device is {FORMS}, not {device!r}")


def _simulator(model: str, set_name: str, profile: str, research: bool, protect: str) -> Transport:
    from kemforge.client.simulated import SimulatorTransport
    from kemforge.core.build import build_core
    from kemforge.core.profiles import DEFAULT_PROFILE
    from kemforge.core.sets import permitted_set
    from kemforge.sim.cpp import CppSimulator
    from kemforge.sim.rtl import RtlSimulator

    core_set, profile = permitted_set(set_name, research, protect), profile or DEFAULT_PROFILE
    if model == "rtl":
        return SimulatorTransport(RtlSimulator(build_core(core_set, profile)).command)
    return SimulatorTransport(CppSimulator(core_set, profile).command)
