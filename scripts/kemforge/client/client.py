"""The operations of a core, over any transport."""

import os
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from hmac import compare_digest
from random import Random
from typing import Self

from kemforge.client.answers import answers_of, attempts, stored_answers
from kemforge.client.discovery import discover
from kemforge.client.transport import Adjustable, Transport
from kemforge.core.protocol import (
    FIELDS,
    Op,
    Packet,
    Status,
    describe_status,
    final_status,
    operations,
    refresh_shares,
    request,
    require_operation,
    response_fields,
    split_key,
)
from kemforge.core.sets import ML_KEM, Scheme
from kemforge.errors import InputError, KemforgeError
from kemforge.sim.simulator import Response, Traffic

Fields = dict[str, bytes]


class StatusError(KemforgeError):
    """The core refused a request. `results` has the whole batch, with None for each refusal."""

    def __init__(self, op: Op, status: int, results: Sequence[Fields | None]) -> None:
        where = f" {results.index(None) + 1} of {len(results)}" if len(results) > 1 else ""
        advice = "; pass coins if the board has no source" if status == Status.BAD_ENTROPY else ""
        super().__init__(f"{op.label}{where} gave {describe_status(status)}{advice}")
        self.status = status
        self.results = results


class FaultyCoreError(KemforgeError):
    """The core failed its self-test or a pairwise check."""


class Client:
    """Finds the core's sets and, with `self_test`, tests each. It owns the transport.

    `rank` picks the set in a core that has several; the default is ML-KEM-768. Coins that a call is
    not given come from the operating system, or with `on_chip_coins` from the core's entropy port.
    A core with a research set is refused without `research`.

    A masked core gets every dk as fresh shares. Wherever a call takes dk, it also takes the result
    of `split_key` for such a core, and then never forms dk.
    """

    def __init__(
        self,
        transport: Transport,
        rank: int | None = None,
        *,
        self_test: bool = True,
        pairwise_check: bool = True,
        on_chip_coins: bool = False,
        research: bool = False,
    ) -> None:
        self.transport = transport
        self._pairwise_check = pairwise_check
        self._on_chip_coins = on_chip_coins
        self._fault: str | None = None
        self._tags = Random()
        try:
            self.set = discover(transport)
            self.select(3 if rank is None and len(self.set.schemes) > 1 else rank)
            if self.set.research_reasons and not research:
                raise InputError(
                    f"the core holds {self.set.name}, a research set that is not fit to protect "
                    "data; to use it, pass research=True or --research"
                )
            if isinstance(transport, Adjustable):
                transport.adjust(self.set.schemes[-1])
            if self_test:
                self.self_test()
        except BaseException:
            transport.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """The kept key stays in the core; `zeroize` removes it."""
        self.transport.close()

    def select(self, rank: int | None) -> None:
        self.scheme = self.set.with_rank(rank)[0]
        self._operations = frozenset(operations(self.scheme))

    def keygen(self, coins: bytes | None = None) -> tuple[bytes, bytes]:
        """ek and dk."""
        dk = self._one(Op.KEYGEN, keygen_coins=coins)["dk"]
        ek = self.scheme.ek_inside(dk)
        self._check_pair(ek, dk)
        return ek, dk

    def encaps(self, ek: bytes, coins: bytes | None = None) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret."""
        result = self._one(Op.ENCAPS, ek=ek, encaps_coins=coins)
        return result["ciphertext"], result["secret"]

    def decaps(self, dk: bytes, ciphertext: bytes) -> bytes:
        """A wrong ciphertext is no error: it gives a secret that nobody else has."""
        return self._one(Op.DECAPS, dk=dk, ciphertext=ciphertext)["secret"]

    def keygen_keep(self, coins: bytes | None = None) -> bytes:
        """ek. Unless they are given the coins are on-chip ones, so dk never exists outside."""
        ek = self._one(Op.KEYGEN_KEEP, keygen_coins=coins)["ek"]
        self._check_pair(ek, None)
        return ek

    def load_ek(self, ek: bytes) -> None:
        self._one(Op.LOAD_EK, ek=ek)

    def load_dk(self, dk: bytes) -> None:
        self._one(Op.LOAD_DK, dk=dk)

    def encaps_kept(self, coins: bytes | None = None) -> tuple[bytes, bytes]:
        result = self._one(Op.ENCAPS_KEPT, encaps_coins=coins)
        return result["ciphertext"], result["secret"]

    def decaps_kept(self, ciphertext: bytes) -> bytes:
        return self._one(Op.DECAPS_KEPT, ciphertext=ciphertext)["secret"]

    def encrypt(self, ek: bytes, message: bytes, coins: bytes | None = None) -> bytes:
        """Plain encryption, which is not safe against chosen ciphertexts."""
        return self._one(Op.ENCRYPT, ek=ek, message=message, encrypt_coins=coins)["ciphertext"]

    def decrypt(self, dk: bytes, ciphertext: bytes) -> bytes:
        return self._one(Op.DECRYPT, dk=dk, ciphertext=ciphertext)["message"]

    def zeroize(self) -> None:
        """Returns when the core holds no secret. It also works on a faulty core."""
        self._exchange(Op.ZEROIZE, [{}])

    def batch(self, op: Op, rows: Iterable[Mapping[str, bytes]]) -> list[Fields]:
        """One request for each row of fields, back to back. It makes no pairwise check."""
        if self._fault:
            raise FaultyCoreError(self._fault)
        return self._exchange(op, rows)

    def self_test(self) -> None:
        """Key generation, encapsulation, decapsulation and implicit rejection in every set, and
        encryption where there is any. The kept key stays. After a failure, work is refused until a
        test passes."""
        self._fault = "the core's self-test did not finish"
        for scheme in self.set.schemes:
            fault_in = self._fault_in_ml_kem if scheme.family == ML_KEM else self._fault_in_answers
            if fault := fault_in(scheme):
                self._fault = f"the core fails its self-test ({scheme.name} {fault})"
                raise FaultyCoreError(self._fault)
        self._fault = None

    def _fault_in_ml_kem(self, scheme: Scheme) -> str | None:
        from kemforge.core.exchange import exchange_keys

        outcomes = exchange_keys(self, self.set, scheme, Random(0), Traffic())
        return next((f"{each.case.origin}: {each.fault}" for each in outcomes if each.fault), None)

    def _fault_in_answers(self, scheme: Scheme) -> str | None:
        """Sage need not be here, so a set that is no standard is only checked against itself."""
        unchecked = copy(self)
        unchecked._fault, unchecked._pairwise_check = None, False
        try:
            answers = answers_of(scheme, unchecked)
        except StatusError as refusal:
            if refusal.status == Status.ABORTED:
                raise
            return str(refusal)
        if not answers:
            return "does not recover what it sent, or accepts a damaged ciphertext"
        return None if stored_answers(scheme) in (None, answers) else "gives the wrong secrets"

    def run(self, requests: Sequence[Packet], traffic: Traffic) -> list[Response]:
        """Stands in for a simulator. A real core has its own timing, so `traffic` is ignored."""
        return [Response(packet) for packet in self.transport.exchange(requests)]

    def _one(self, op: Op, **values: bytes | None) -> Fields:
        return self.batch(op, [{name: v for name, v in values.items() if v is not None}])[0]

    def _exchange(self, op: Op, rows: Iterable[Mapping[str, bytes]]) -> list[Fields]:
        if op not in self._operations:
            require_operation(self.scheme, op)
        first_tag = self._tags.getrandbits(31)
        requests = [self._request(op, row, first_tag + index) for index, row in enumerate(rows)]
        responses = self.transport.exchange(requests)
        statuses = [final_status(self.scheme, op, response) for response in responses]
        results = [
            None if status else response_fields(self.scheme, sent, response)
            for sent, response, status in zip(requests, responses, statuses, strict=True)
        ]
        if any(statuses):
            raise StatusError(op, next(filter(None, statuses)), results)
        return [result for result in results if result is not None]

    def _request(self, op: Op, row: Mapping[str, bytes], tag: int) -> Packet:
        names, sizes = FIELDS[op][0], self.scheme.sizes
        if unused := row.keys() - names:
            raise InputError(f"{op.label} takes {', '.join(names) or 'nothing'}, not {min(unused)}")
        values, on_chip = dict(row), False
        for name in names:
            if name == "dk" and self.scheme.masked and len(row.get(name, b"")) == 2 * sizes[name]:
                values["dk_shares"] = refresh_shares(row[name])
            elif name in row:
                if name == "dk" and self.scheme.masked:
                    values["dk_shares"] = split_key(row[name])
                if len(row[name]) != sizes[name]:
                    wanted = f"{self.scheme.name} takes {sizes[name]}"
                    raise InputError(f"{name} has {len(row[name])} bytes, but {wanted}")
            elif not name.endswith("_coins"):
                raise InputError(f"{op.label} needs {name}")
            elif self._on_chip_coins or op == Op.KEYGEN_KEEP:
                on_chip = True
            else:
                values[name] = os.urandom(sizes[name])
        return request(self.set, self.scheme, op, values, tag, entropy=on_chip)

    def _check_pair(self, ek: bytes, dk: bytes | None) -> None:
        """FIPS 203, 7.1, on ek as it arrived here. With no dk, the kept key must match."""
        if not self._pairwise_check:
            return
        try:
            if any(self._comes_back(ek, dk) for _ in range(attempts(self.scheme))):
                return
        except StatusError as refusal:
            if refusal.status != Status.BAD_KEY:
                raise
        self._fault = "a new key pair failed its pairwise check"
        self.zeroize()
        raise FaultyCoreError(self._fault)

    def _comes_back(self, ek: bytes, dk: bytes | None) -> bool:
        if dk and not self.scheme.kem:
            message = os.urandom(self.scheme.sizes["message"])
            return compare_digest(message, self.decrypt(dk, self.encrypt(ek, message)))
        ciphertext, sent = self.encaps(ek)
        received = self.decaps(dk, ciphertext) if dk else self.decaps_kept(ciphertext)
        return compare_digest(sent, received)
