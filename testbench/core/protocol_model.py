"""What a core answers, written from docs/protocol.md over the schemes of oracles.py.

It takes one request at a time, and shares no code with kemforge's side of the protocol.
"""

import struct
from collections import deque, namedtuple

INFO, KEYGEN, ENCAPS, DECAPS, LOAD_EK, LOAD_DK, KEYGEN_KEEP, ENCAPS_KEPT, DECAPS_KEPT = range(9)
ZEROIZE, ENCRYPT, DECRYPT = range(9, 12)
DONE, UNKNOWN, WRONG_LENGTH, BAD_KEY, NO_KEY, FAULT, ABORTED, BAD_ENTROPY = range(8)
DRAW, SHARES = 1, 2
REMEMBERED_WORDS = 16
SEED_WORDS = 2
PROTECTION_BITS = {"blind": 4, "shift": 8, "shuffle": 16, "redundant": 32, "crt": 64, "split": 128}
PROTECTION_BITS |= {"masked": 256, "dual": 512}
REQUEST_FIELDS = {
    INFO: [],
    KEYGEN: ["keygen_coins"],
    ENCAPS: ["ek", "encaps_coins"],
    DECAPS: ["dk", "ciphertext"],
    LOAD_EK: ["ek"],
    LOAD_DK: ["dk"],
    KEYGEN_KEEP: ["keygen_coins"],
    ENCAPS_KEPT: ["encaps_coins"],
    DECAPS_KEPT: ["ciphertext"],
    ZEROIZE: [],
    ENCRYPT: ["ek", "message", "encrypt_coins"],
    DECRYPT: ["dk", "ciphertext"],
}

KeptKey = namedtuple("KeptKey", "scheme ek dk is_unpredictable", defaults=[False])
NO_KEPT_KEY = KeptKey(None, None, None)


class RefusedError(Exception):
    """Its argument is the status."""


def operations(scheme):
    kem = range(ENCAPS, ZEROIZE) if scheme.kem else ()
    return [INFO, KEYGEN, *kem, ZEROIZE, *((ENCRYPT, DECRYPT) if scheme.cpa else ())]


def coin_bytes(op, scheme):
    return sum(scheme.sizes[name] for name in REQUEST_FIELDS[op] if name.endswith("coins"))


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def _checked_key(key, is_valid):
    if not is_valid(key):
        raise RefusedError(BAD_KEY)
    return key


class ProtocolModel:
    def __init__(self, schemes, entropy=b"", protections=None):
        names = protections.names if protections else ()
        self.features = sum(PROTECTION_BITS[name] for name in names)
        self.features |= bool(protections and protections.research_reasons)
        self.seed_words = SEED_WORDS if {*names} - {"crt", "dual"} else 0
        self.masked = "masked" in names
        self.scheme_of_byte = {each.rank * (len(schemes) > 1): each for each in schemes}
        self.operations = operations(schemes[0])
        self.entropy = entropy
        self.words_taken = 0
        self.wipe()

    def wipe(self):
        self.kept, self.owes_failure = NO_KEPT_KEY, False
        self.recent_words = deque([bytes(8)] * REMEMBERED_WORDS, REMEMBERED_WORDS)

    def answer(self, data, keep, seen=b""):
        """The bytes of the response to a packet with one tkeep byte for each beat.

        What a masked core makes of drawn coins cannot be predicted, so that is taken as `seen`.
        """
        if data[0] in (LOAD_EK, LOAD_DK, KEYGEN_KEEP):
            self.kept = NO_KEPT_KEY
        try:
            status, payload = DONE, self._checked(data, keep)
        except RefusedError as refusal:
            status, payload = refusal.args[0], b""
        uses_kept_key = data[0] in (ENCAPS_KEPT, DECAPS_KEPT)
        if self.masked and (data[1] & DRAW or (uses_kept_key and self.kept.is_unpredictable)):
            payload = (seen[8:] + payload[len(seen[8:]) :])[: len(payload)]
            if data[0] == KEYGEN_KEEP:
                self.kept = self.kept._replace(is_unpredictable=True)
        return bytes([data[0], status]) + data[2:8] + payload

    def _checked(self, data, keep):
        op, flags, set_byte, reserved = data[:4]
        scheme, payload = self.scheme_of_byte.get(set_byte), data[8:]
        if op not in self.operations or reserved or not scheme:
            raise RefusedError(UNKNOWN)
        names = REQUEST_FIELDS[op]
        if flags not in (
            0,
            DRAW * bool(coin_bytes(op, scheme)),
            SHARES * (self.masked and "dk" in names),
        ):
            raise RefusedError(UNKNOWN)
        is_seeded = bool(names) if self.masked else "ciphertext" in names
        _, seed_is_healthy = self._draw(self.seed_words * is_seeded)
        if is_seeded:
            seed_is_healthy, self.owes_failure = seed_is_healthy and not self.owes_failure, False
        sizes = [scheme.sizes[name] for name in names]
        sizes = sizes[:1] * (flags == SHARES) + sizes
        drawn_bytes = sizes[-1] if flags == DRAW else 0
        if set(keep) != {0xFF} or len(payload) + drawn_bytes != sum(sizes):
            self.owes_failure |= flags == DRAW and not seed_is_healthy
            raise RefusedError(WRONG_LENGTH)

        coins, healthy = self._draw(drawn_bytes // 8)
        fields = struct.unpack("".join(f"{size}s" for size in sizes), payload + coins)
        if flags == SHARES:
            fields = xor(*fields[:2]), *fields[2:]
        try:
            result = self._serve(op, scheme, *fields)
        except RefusedError as refusal:
            if not self.masked or refusal.args[0] != BAD_KEY or (healthy and seed_is_healthy):
                raise
        if not (healthy and seed_is_healthy):
            self.kept = NO_KEPT_KEY if op in (LOAD_EK, LOAD_DK, KEYGEN_KEEP) else self.kept
            raise RefusedError(BAD_ENTROPY)
        return result

    def _draw(self, count):
        coins, healthy = b"", True
        for _ in range(count):
            word = self.entropy[8 * self.words_taken :][:8]
            assert word, "the test offers too little entropy"
            healthy &= word not in self.recent_words
            self.recent_words.append(word)
            self.words_taken += 1
            coins += word
        return coins, healthy

    def _serve(self, op, scheme, first=None, *rest):
        if op == INFO:
            names = "ek", "dk", "ciphertext", "secret", "keygen_coins", "encaps_coins"
            sizes = [scheme.sizes[name] for name in names]
            features = scheme.features | self.features
            return struct.pack("<8I32s", 1, features, *sizes, scheme.name.encode())
        if op == KEYGEN:
            return scheme.keygen(first)[1]
        if op == ENCAPS:
            return b"".join(scheme.encaps(_checked_key(first, scheme.ek_is_valid), *rest))
        if op == DECAPS:
            return scheme.decaps(_checked_key(first, scheme.dk_is_valid), *rest)
        if op == ENCRYPT:
            return scheme.encrypt(_checked_key(first, scheme.ek_is_valid), *rest)
        if op == DECRYPT:
            return scheme.decrypt(first, *rest)
        if op == KEYGEN_KEEP:
            self.kept = KeptKey(scheme, *scheme.keygen(first))
            return self.kept.ek
        if op in (ENCAPS_KEPT, DECAPS_KEPT):
            key = self.kept.ek if op == ENCAPS_KEPT else self.kept.dk
            if key is None or scheme is not self.kept.scheme:
                raise RefusedError(NO_KEY)
            return self._serve(ENCAPS if op == ENCAPS_KEPT else DECAPS, scheme, key, first)

        if op == LOAD_EK:
            self.kept = KeptKey(scheme, _checked_key(first, scheme.ek_is_valid), None)
        elif op == LOAD_DK:
            dk = _checked_key(first, scheme.dk_is_valid)
            self.kept = KeptKey(scheme, scheme.ek_inside(dk), dk)
        else:
            self.wipe()
        return b""
