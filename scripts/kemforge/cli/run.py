"""`kemforge run`: its arguments, and which of its jobs they ask for."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from kemforge.cli.options import (
    Json,
    Profile,
    Protect,
    Rank,
    Research,
    SetName,
    examples,
    file_option,
    folder_option,
)
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.core.protocol import Op, find_op
from kemforge.core.sets import permitted_set
from kemforge.errors import InputError

EXAMPLES = examples(
    "run ml-kem-768 exchange",
    "run ml-kem-768 keygen --out alice",
    "run ml-kem-768 encaps --ek alice/ek.hex --out bob",
    "run ml-kem-768 decaps --dk alice/dk.hex --ciphertext bob/ciphertext.hex",
    "run mlwe-512-cpa encrypt --research --ek alice/ek.hex --message message.hex",
    "run ml-kem --vectors encaps.jsonl --stalls 30",
    "run ml-kem-512 keygen --waveform keygen.fst",
    "run ml-kem --acvp prompt.json --out results",
    "run ml-kem-768 exchange --device serial:/dev/ttyUSB1",
)
_OPERATIONS = ", ".join(op.label for op in Op)
_EXCHANGE = "exchange"


class Model(StrEnum):
    RTL = "rtl"
    CPP = "cpp"


def _input_file(*names: str, help: str) -> Any:
    return typer.Option(
        *names, metavar="FILE", exists=True, dir_okay=False, help=help, rich_help_panel="Input"
    )


def run(
    set_name: SetName,
    operation: Annotated[
        str | None,
        typer.Argument(
            metavar="OPERATION",
            help=f"{_OPERATIONS}; or {_EXCHANGE}, a key exchange with kyber-py or Sage.",
        ),
    ] = None,
    profile: Profile = DEFAULT_PROFILE,
    research: Research = False,
    protect: Protect = "",
    rank: Rank = None,
    ek: Annotated[Path | None, _input_file(help="The encapsulation key, hex or binary.")] = None,
    dk: Annotated[Path | None, _input_file(help="The decapsulation key, or its shares.")] = None,
    ciphertext: Annotated[
        Path | None, _input_file("--ciphertext", "--ct", help="The ciphertext.")
    ] = None,
    message: Annotated[Path | None, _input_file(help="The message, for encrypt.")] = None,
    coins: Annotated[
        Path | None, _input_file(help="The operation's coins. Without it, the system's randomness.")
    ] = None,
    vectors: Annotated[
        list[Path] | None, _input_file(help="Check a JSON Lines file instead. May be repeated.")
    ] = None,
    acvp: Annotated[
        Path | None, _input_file(help="Answer a NIST ACVP prompt file instead.")
    ] = None,
    out: Annotated[Path | None, folder_option("Write the results here as files.")] = None,
    binary: Annotated[bool, typer.Option("--binary", help="Write raw bytes, not hex.")] = False,
    sim: Annotated[
        Model, typer.Option(case_sensitive=False, help="The Verilog in Verilator, or plain C++.")
    ] = Model.RTL,
    device: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Use a board: serial:PORT[@BAUD] or pynq:BITSTREAM[@DMA]."
        ),
    ] = None,
    stalls: Annotated[
        int,
        typer.Option(
            metavar="PERCENT", min=0, max=95, help="Stall both streams in this share of cycles."
        ),
    ] = 0,
    waveform: Annotated[
        Path | None, file_option("Record every signal of the RTL.", "FILE.fst")
    ] = None,
    json: Json = False,
) -> None:
    """Run one operation, a key exchange or a file of vectors through a simulator or a board."""
    from kemforge.cli.acvp import answer_prompt
    from kemforge.cli.jobs import Session, check_vectors, run_exchange, run_operation
    from kemforge.sim.simulator import Traffic

    # A board's core is built already, and needs no permission.
    core_set = permitted_set(set_name, research or bool(device), protect)
    if sim == Model.CPP and (stalls or waveform):
        raise InputError("--stalls and --waveform need the RTL, not --sim cpp")
    if waveform and waveform.suffix.lower() != ".fst":
        raise InputError(f"the waveform is in FST format: name it {waveform.stem}.fst")
    if device and (stalls or waveform or sim != Model.RTL or profile != DEFAULT_PROFILE):
        raise InputError("--sim, --profile, --stalls and --waveform do not go with --device")
    if sum(map(bool, (operation, vectors, acvp))) != 1:
        raise InputError(
            "give either an operation, such as keygen or exchange, or --vectors FILE, "
            "or --acvp FILE"
        )
    if binary and (acvp or not out):
        raise InputError("--binary is for the files of --out DIR")

    traffic = Traffic(overlap=not operation, idle_percent=stalls, back_pressure_percent=stalls)
    plain_cpp = sim == Model.CPP
    session = Session(core_set, rank, profile, plain_cpp, traffic, waveform, json, device, research)
    named = {"ek": ek, "dk": dk, "ciphertext": ciphertext, "message": message, "coins": coins}
    files = {option: path for option, path in named.items() if path}
    if operation and operation.lower() != _EXCHANGE:
        return run_operation(session, find_op(operation, _EXCHANGE), files, out, binary)
    if files or (out and not acvp):
        job = operation or ("--acvp" if acvp else "--vectors")
        raise InputError(f"{job} takes no --{next(iter(files), 'out')}")
    if acvp:
        return answer_prompt(session, acvp, out)
    return check_vectors(session, vectors) if vectors else run_exchange(session)
