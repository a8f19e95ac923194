"""NIST's ACVP files for ML-KEM: a prompt becomes requests, and their outcomes the response."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kemforge.core.cases import Case, Outcome
from kemforge.core.files import parse_hex
from kemforge.core.protocol import Op, Status, describe_status
from kemforge.core.sets import SCHEMES, Scheme, canonical_name
from kemforge.errors import InputError, KemforgeError

_LARGEST_FILE = 64 << 20
_REVISIONS = ("FIPS203", "FIPS203-tr1")
_KEY_CHECKS = {
    "encapsulationKeyCheck": (Op.LOAD_EK, "ek"),
    "decapsulationKeyCheck": (Op.LOAD_DK, "dk"),
}
_ECHOED = ("vsId", "algorithm", "mode", "revision", "isSample")
_KINDS = {int: "an integer", str: "a string", list: "a list"}


@dataclass(frozen=True)
class _Test:
    """The outcome of the last case is the answer."""

    group: int
    number: int
    cases: list[Case]


@dataclass
class Prompt:
    heading: dict[str, Any]
    # What stands before the vector set, if the file is a list as the server sends it.
    preamble: list[Any] | None
    tests: list[_Test] = field(default_factory=list)
    skipped: int = 0  # tests of other parameter sets

    @property
    def cases(self) -> list[Case]:
        return [case for test in self.tests for case in test.cases]

    def response(self, outcomes: Sequence[Outcome]) -> Any:
        """In the form of the prompt, given the outcome of each of `cases`."""
        groups: dict[int, list[dict[str, Any]]] = {}
        remaining = iter(outcomes)
        for test in self.tests:
            *setup, last = [next(remaining) for _ in test.cases]
            for outcome in setup:
                _require_done(outcome)
            groups.setdefault(test.group, []).append({"tcId": test.number} | _answer(last))
        listed = [{"tgId": number, "tests": tests} for number, tests in groups.items()]
        vector_set = self.heading | {"testGroups": listed}
        return vector_set if self.preamble is None else [*self.preamble, vector_set]


class _Object:
    """A JSON object that names its place in the file when a field is wrong."""

    def __init__(self, fields: object, origin: str) -> None:
        if not isinstance(fields, dict):
            raise InputError(f"{origin}: expected a JSON object")
        self.fields: dict[str, Any] = fields
        self.origin = origin

    def get(self, name: str, kind: type) -> Any:
        if type(value := self.fields.get(name)) is not kind:
            raise InputError(f"{self.origin}: {name!r} must be there, and be {_KINDS[kind]}")
        return value

    def choice(self, name: str, *choices: str) -> str:
        for choice in choices:
            if self.get(name, str).strip().lower() == choice.lower():
                return choice
        known = " or ".join(choices)
        raise InputError(f"{self.origin}: {name!r} must be {known}, not {self.fields[name]!r}")

    def hex(self, name: str, size: int | None = None) -> bytes:
        value = parse_hex(self.get(name, str), f"{self.origin}, {name!r}")
        if size is not None and len(value) != size:
            raise InputError(f"{self.origin}: {name!r} has {len(value)} bytes, not {size}")
        return value

    def children(self, name: str, id_name: str) -> dict[int, _Object]:
        found = {}
        for fields in self.get(name, list):
            number = _Object(fields, f"{self.origin}, in {name!r}").get(id_name, int)
            if number in found:
                raise InputError(f"{self.origin}: {id_name} {number} comes twice")
            found[number] = _Object(fields, f"{self.origin}, {id_name} {number}")
        return found


def read_prompt(path: Path, schemes: Collection[Scheme]) -> Prompt:
    with path.open("rb") as file:
        content = file.read(_LARGEST_FILE + 1)
    if len(content) > _LARGEST_FILE:
        raise InputError(f"{path} is larger than 64 MiB")
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    preamble = None
    if isinstance(parsed, list) and parsed:
        *preamble, parsed = parsed
        if any(isinstance(each, dict) and "testGroups" in each for each in preamble):
            raise InputError(f"{path} holds several vector sets; put each in a file of its own")
    root = _Object(parsed, str(path))
    root.choice("algorithm", "ML-KEM")
    root.choice("revision", *_REVISIONS)
    mode = root.choice("mode", "keyGen", "encapDecap")

    prompt = Prompt({name: root.fields[name] for name in _ECHOED if name in root.fields}, preamble)
    for group_number, group in root.children("testGroups", "tgId").items():
        names = [name.upper() for name in SCHEMES]
        scheme = SCHEMES[canonical_name(group.choice("parameterSet", *names))]
        functions = "encapsulation", "decapsulation", *_KEY_CHECKS
        function = mode if mode == "keyGen" else group.choice("function", *functions)
        tests = group.children("tests", "tcId")
        if scheme not in schemes:
            prompt.skipped += len(tests)
            continue
        for number, test in tests.items():
            # Older files give one dk for a whole group.
            inherited = _Object(group.fields | test.fields, test.origin)
            prompt.tests.append(_Test(group_number, number, _cases(function, scheme, inherited)))
    return prompt


def _cases(function: str, scheme: Scheme, test: _Object) -> list[Case]:
    def case(op: Op, **names: str) -> Case:
        values = {ours: test.hex(theirs, scheme.sizes[ours]) for ours, theirs in names.items()}
        return Case(test.origin, scheme, op, values)

    def from_seed(op: Op) -> Case:
        # The specification calls it `seed`; NIST's own files give its halves.
        whole = "seed" in test.fields
        seed = test.hex("seed", 64) if whole else test.hex("d", 32) + test.hex("z", 32)
        return Case(test.origin, scheme, op, {"keygen_coins": seed})

    if function in _KEY_CHECKS:
        op, name = _KEY_CHECKS[function]
        return [Case(test.origin, scheme, op, {name: test.hex(name)})]
    if function == "keyGen":
        return [from_seed(Op.KEYGEN)]
    if function == "encapsulation":
        return [case(Op.ENCAPS, ek="ek", encaps_coins="m")]
    if "keyFormat" in test.fields and test.choice("keyFormat", "expanded", "seed") == "seed":
        return [from_seed(Op.KEYGEN_KEEP), case(Op.DECAPS_KEPT, ciphertext="c")]
    return [case(Op.DECAPS, dk="dk", ciphertext="c")]


def _answer(outcome: Outcome) -> dict[str, Any]:
    is_key_check = outcome.case.op in (Op.LOAD_EK, Op.LOAD_DK)
    if is_key_check and outcome.response.packet.status in (Status.WRONG_LENGTH, Status.BAD_KEY):
        return {"testPassed": False}
    _require_done(outcome)
    if is_key_check:
        return {"testPassed": True}
    fields = outcome.fields
    if outcome.case.op == Op.KEYGEN:
        fields = {"ek": outcome.case.scheme.ek_inside(fields["dk"])} | fields
    theirs = {"ek": "ek", "dk": "dk", "ciphertext": "c", "secret": "k"}
    return {theirs[name]: value.hex().upper() for name, value in fields.items()}


def _require_done(outcome: Outcome) -> None:
    if (status := outcome.response.packet.status) != Status.DONE:
        case = outcome.case
        raise KemforgeError(f"{case.origin}: {case.op.label} gave {describe_status(status)}")
