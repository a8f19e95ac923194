"""The jobs of `kemforge run`. Each reads all its input before anything is built."""

import atexit
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import SystemRandom

import typer

from kemforge.cli.output import print_json, print_table, say
from kemforge.client import connect
from kemforge.core.cases import Case, Outcome, input_fields, run_cases, with_key_loaded
from kemforge.core.exchange import exchange_keys
from kemforge.core.files import output_paths, read_field, write_fields
from kemforge.core.protocol import (
    FIELDS,
    Op,
    Status,
    decode_info,
    describe_status,
    info_of,
    refresh_shares,
    require_operation,
    split_key,
)
from kemforge.core.reference import reference_name
from kemforge.core.sets import CoreSet, Scheme
from kemforge.core.vectors import read_vectors
from kemforge.errors import InputError, KemforgeError
from kemforge.sim.simulator import Simulator, Traffic
from kemforge.tables import Table, figure

_SHOWN_FAILURES = 20


@dataclass(frozen=True)
class Session:
    set: CoreSet
    rank: int | None
    profile: str
    plain_cpp: bool
    traffic: Traffic
    waveform: Path | None
    json: bool
    device: str | None = None
    research: bool = False

    def simulator(self) -> Simulator:
        if self.device:
            client = connect(self.device, research=self.research)
            atexit.register(client.close)
            if list(map(info_of, client.set.schemes)) != list(map(info_of, self.set.schemes)):
                held = decode_info(info_of(client.set.schemes[0])).get("protections")
                name = f"{client.set.name} with {held}" if held else client.set.name
                raise InputError(f"{self.device} holds {name}, not {self.set.title}")
            return client

        # Imported late, because a board has none of the compiler's packages.
        from kemforge.core.build import build_core
        from kemforge.sim.cpp import CppSimulator
        from kemforge.sim.rtl import RtlSimulator

        if self.plain_cpp:
            return CppSimulator(self.set, self.profile)
        return RtlSimulator(build_core(self.set, self.profile), self.waveform)

    @property
    def schemes(self) -> tuple[Scheme, ...]:
        return self.set.with_rank(self.rank)

    @property
    def model(self) -> str:
        return "device" if self.device else "C++" if self.plain_cpp else "RTL"


def run_operation(
    session: Session, op: Op, files: Mapping[str, Path], out: Path | None, binary: bool
) -> None:
    require_operation(session.schemes[0], op)
    # A board keeps its key between runs.
    key_is_there = bool(session.device) and not files.keys() & {"ek", "dk"}
    fields_read = FIELDS[op][0] if key_is_there else input_fields(op)
    scheme, values = _read_inputs(session.schemes, op, fields_read, files)
    results = ["ek", "dk"] if op == Op.KEYGEN else FIELDS[op][1]
    if out and (op == Op.INFO or not results):
        raise InputError(f"{op.label} has nothing to write to --out")
    paths = output_paths(out, results, binary) if out else {}

    case = Case("", scheme, op, values)
    cases = [case] if key_is_there else with_key_loaded(case)
    outcomes = run_cases(session.simulator(), session.set, cases, session.traffic)
    for outcome in outcomes:
        if (status := outcome.response.packet.status) != Status.DONE:
            raise KemforgeError(f"{outcome.case.op.label} gave {describe_status(status)}")

    fields = outcomes[-1].fields
    if op == Op.KEYGEN:
        fields = {"ek": scheme.ek_inside(fields["dk"])} | fields
    write_fields(paths, fields)
    shown: Mapping[str, object] = paths or {name: value.hex() for name, value in fields.items()}
    if op == Op.INFO:
        shown = decode_info(fields["info"])
    cycles = outcomes[-1].response.cycles
    if session.json:
        print_json({"set": scheme.name, "operation": op.label, "cycles": cycles, **shown})
        return
    took = f"{cycles:,} cycles" if cycles else session.device or "C++ simulation"
    say(f"{scheme.name} {op.label}: done in {took}", style="bold")
    for name, value in shown.items():
        say(f"{name}: {value}")


def _read_inputs(
    schemes: Sequence[Scheme], op: Op, fields: Sequence[str], files: Mapping[str, Path]
) -> tuple[Scheme, dict[str, bytes]]:
    """The request's fields, and the scheme that their sizes point to."""
    options = {field: field.rpartition("_")[2] for field in fields}
    if unused := [option for option in files if option not in options.values()]:
        raise InputError(f"{op.label} takes no --{unused[0]}")
    values = {}
    for field, option in options.items():
        if option == "dk" and option in files and schemes[0].masked:
            size = schemes[0].sizes[field]
            value = read_field(files[option], field, [size, 2 * size])
            field, value = "dk_shares", (split_key if len(value) == size else refresh_shares)(value)
        elif option in files:
            value = read_field(files[option], field, [scheme.sizes[field] for scheme in schemes])
            schemes = [scheme for scheme in schemes if scheme.sizes[field] == len(value)]
        elif option == "coins":
            value = SystemRandom().randbytes(schemes[0].sizes[field])
        else:
            raise InputError(f"{op.label} needs --{option} FILE")
        values[field] = value
    if len(schemes) > 1:
        raise InputError(f"{op.label} on this set needs --rank 2, 3 or 4")
    return schemes[0], values


def run_exchange(session: Session) -> None:
    schemes, simulator = session.schemes, session.simulator()
    outcomes = [
        outcome
        for scheme in schemes
        for outcome in exchange_keys(
            simulator, session.set, scheme, SystemRandom(), session.traffic
        )
    ]
    agreed = not any(outcome.fault for outcome in outcomes)
    if session.json:
        print_json({"agreed": agreed, "steps": [_record(outcome) for outcome in outcomes]})
    else:
        rows = [
            [
                outcome.case.scheme.name,
                outcome.case.origin,
                figure(outcome.response.cycles),
                outcome.fault or "agrees",
            ]
            for outcome in outcomes
        ]
        peer = reference_name(schemes[0])
        columns = ["Set", f"The {session.model}", ">Cycles", peer]
        print_table(Table(f"Key exchange with {peer}", columns, rows))
    raise typer.Exit(0 if agreed else 1)


def check_vectors(session: Session, paths: Sequence[Path]) -> None:
    files = [read_vectors(path, session.schemes) for path in paths]
    vectors = [vector for found, _ in files for vector in found]
    skipped = sum(count for _, count in files)
    if not vectors:
        raise InputError(f"no line is for {session.set.name} ({skipped} are for other sets)")

    cases = [case for vector in vectors for case in vector.cases]
    outcomes = run_cases(session.simulator(), session.set, cases, session.traffic)
    failures = [outcome for outcome in outcomes if outcome.fault]
    failed_lines = {outcome.case.origin for outcome in failures}
    failed = sum(vector.origin in failed_lines for vector in vectors)
    passed = len(vectors) - failed
    if session.json:
        counts = {"passed": passed, "failed": failed, "skipped": skipped, "requests": len(cases)}
        print_json(counts | {"failures": [_record(outcome) for outcome in failures]})
    else:
        for outcome in failures[:_SHOWN_FAILURES]:
            say(f"{outcome.case.origin}: {outcome.case.op.label}: {outcome.fault}", style="red")
        say(
            f"{passed} lines right and {failed} wrong, in {len(cases)} requests to the "
            f"{session.model}; {skipped} lines are for other sets"
        )
    raise typer.Exit(1 if failures else 0)


def _record(outcome: Outcome) -> dict[str, object]:
    return {
        "case": outcome.case.origin,
        "set": outcome.case.scheme.name,
        "operation": outcome.case.op.label,
        "cycles": outcome.response.cycles,
        "fault": outcome.fault,
    }
