"""Known-answer cases: requests, and the responses that a right core gives."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from kemforge.core.protocol import (
    FIELDS,
    LOADED_BY,
    Op,
    Packet,
    Status,
    describe_status,
    request,
    response_fields,
    seed_bytes,
)
from kemforge.core.sets import CoreSet, Scheme
from kemforge.sim.simulator import Response, Simulator, Traffic


@dataclass(frozen=True)
class Case:
    """`values` has the request's fields, and those of the response that are known."""

    origin: str
    scheme: Scheme
    op: Op
    values: Mapping[str, bytes]
    status: Status = Status.DONE


@dataclass(frozen=True)
class Outcome:
    case: Case
    response: Response
    fields: dict[str, bytes]

    @property
    def fault(self) -> str | None:
        """How the response differs from the known answer."""
        status = self.response.packet.status
        if status != self.case.status:
            return f"{describe_status(status)}, expected {describe_status(self.case.status)}"
        for field, value in self.fields.items():
            if (expected := self.case.values.get(field, value)) != value:
                first = next(
                    i for i in range(len(value)) if value[i : i + 1] != expected[i : i + 1]
                )
                return f"{field} differs from byte {first}"
        return None


def with_key_loaded(case: Case) -> list[Case]:
    """The case, after the one that loads its key if it needs a kept key."""
    if case.op not in LOADED_BY:
        return [case]
    return [Case(case.origin, case.scheme, LOADED_BY[case.op], case.values), case]


def input_fields(op: Op) -> tuple[str, ...]:
    """What `with_key_loaded` needs for this operation."""
    return (FIELDS[LOADED_BY[op]][0] if op in LOADED_BY else ()) + FIELDS[op][0]


def requests_for(core_set: CoreSet, cases: Sequence[Case]) -> list[Packet]:
    return [
        request(core_set, case.scheme, case.op, case.values, tag) for tag, case in enumerate(cases)
    ]


def outcomes_of(
    cases: Sequence[Case], requests: Sequence[Packet], responses: Sequence[Response]
) -> list[Outcome]:
    return [
        Outcome(case, response, response_fields(case.scheme, sent, response.packet))
        for case, sent, response in zip(cases, requests, responses, strict=True)
    ]


def with_mask_seeds(core_set: CoreSet, requests: Sequence[Packet], traffic: Traffic) -> Traffic:
    """The traffic, with the system's randomness for a protected core if it has no entropy."""
    if traffic.entropy or not core_set.protections.draws_masks:
        return traffic
    needed = sum(seed_bytes(core_set.protections, packet.data[0]) for packet in requests)
    return replace(traffic, entropy=os.urandom(needed))


def run_cases(
    simulator: Simulator, core_set: CoreSet, cases: Sequence[Case], traffic: Traffic
) -> list[Outcome]:
    requests = requests_for(core_set, cases)
    responses = simulator.run(requests, with_mask_seeds(core_set, requests, traffic))
    return outcomes_of(cases, requests, responses)
