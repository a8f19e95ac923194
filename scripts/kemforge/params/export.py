"""A set's header, facts and test vectors, as files in the user's folder."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict
from hashlib import sha256, shake_256
from pathlib import Path
from typing import Any

from kemforge.errors import InputError
from kemforge.params.facts import FACTS_FORMAT, SetFacts, facts_path
from kemforge.params.model import Model


def facts_record(facts: SetFacts) -> dict[str, Any]:
    record = {key: value for key, value in asdict(facts).items() if key != "header"}
    return {"format": FACTS_FORMAT, **record, "research": bool(facts.research_reasons)}


def known_answers(facts: SetFacts, keys: int) -> Iterator[dict[str, str]]:
    """Lines for `kemforge run --vectors`. The same set always gives the same ones."""
    for index in range(keys):
        for fields in _answers_of_one_key(facts, index):
            yield {"set": facts.name} | {name: value.hex() for name, value in fields.items()}


def _answers_of_one_key(facts: SetFacts, index: int) -> Iterator[dict[str, bytes]]:
    def drawn(field: str) -> bytes:
        return shake_256(f"{field} {index}".encode()).digest(facts.sizes[field])

    model = Model(facts)
    coins = drawn("keygen_coins")
    ek, dk = model.keygen(coins)
    line = {"keygen_coins": coins, "pk": ek, "sk": dk}
    # A line says that decryption succeeds too, so a message that it loses is left out.
    if facts.cpa:
        message, coins = drawn("message"), drawn("encrypt_coins")
        ciphertext = model.encrypt(ek, message, coins)
        if model.decrypt(dk, ciphertext) == message:
            line |= {"message": message, "encrypt_coins": coins, "cpa_ct": ciphertext}
    if facts.kem:
        coins = drawn("encaps_coins")
        ciphertext, secret = model.encaps(ek, coins)
        if model.decaps(dk, ciphertext) == secret:
            line |= {"encaps_coins": coins, "ct": ciphertext, "ss": secret}
        else:
            yield {"ek": ek, "m": coins, "c": ciphertext, "k": secret}
        changed = bytearray(ciphertext)
        changed[int.from_bytes(secret) % len(changed)] ^= 1
        yield {"dk": dk, "c": bytes(changed), "k": model.decaps(dk, bytes(changed))}
    yield line


def export_set(facts: SetFacts, folder: Path, keys: int) -> list[Path]:
    """The facts' file holds the hashes of the other two, so that only our own are replaced."""
    record = facts_path(folder, facts.name)
    header, vectors = record.with_suffix(".hpp"), record.with_suffix(".jsonl")
    if foreign := _foreign_files(record, [header, vectors]):
        raise InputError(
            f"kemforge params did not write {', '.join(map(str, foreign))} as it is now. Nothing "
            "was changed. Move it away, or choose another --out."
        )
    lines = "".join(f"{json.dumps(line)}\n" for line in known_answers(facts, keys))
    folder.mkdir(parents=True, exist_ok=True)
    header.write_bytes(facts.header.read_bytes())
    vectors.write_text(lines)
    hashes = {path.name: _hash(path) for path in (header, vectors)}
    record.write_text(json.dumps(facts_record(facts) | {"files": hashes}, indent=2) + "\n")
    return [header, record, vectors]


def _hash(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _foreign_files(record: Path, others: list[Path]) -> list[Path]:
    try:
        hashes = dict(json.loads(record.read_bytes())["files"]) if os.path.lexists(record) else {}
    except ValueError, KeyError, TypeError:
        return [record]
    present = filter(os.path.lexists, others)
    return [path for path in present if hashes.get(path.name) != _hash(path)]
