"""Seeded requests, right and wrong."""

from random import Random

from core import protocol_model as model
from core.oracles import oracles_of
from kemforge.core.protocol import Packet

# How often a mix has each operation.
_WEIGHTS = (1, 2, 4, 4, 2, 3, 2, 6, 6, 1, 4, 4)


def flip_bit(data, position):
    number = int.from_bytes(data, "little") ^ 1 << position % (8 * len(data))
    return number.to_bytes(len(data), "little")


class Requests:
    """Makes packets for one core. Each has a tag of its own. A scheme is one of oracles.py."""

    def __init__(self, core_set, seed):
        self.schemes = oracles_of(core_set)
        self.operations = model.operations(self.schemes[0])
        self.masked = core_set.protections.masked
        self.rng = Random(seed)
        self.loaded = None

    def packet(self, op, scheme, payload=b"", flags=0):
        set_byte = scheme.rank if len(self.schemes) > 1 else 0
        return Packet.of(bytes([op, flags, set_byte, 0]) + self.rng.randbytes(4) + payload)

    def random(self, scheme, field):
        return self.rng.randbytes(scheme.sizes[field])

    def key(self, scheme):
        return scheme.keygen(self.random(scheme, "keygen_coins"))

    def ciphertext(self, scheme, dk):
        """One that was made for dk."""
        ek = scheme.ek_inside(dk)
        if scheme.kem:
            return scheme.encaps(ek, self.random(scheme, "encaps_coins"))[0]
        message, coins = self.random(scheme, "message"), self.random(scheme, "encrypt_coins")
        return scheme.encrypt(ek, message, coins)

    def valid(self, op, scheme, dk=None, draws=False, shares=False, **given):
        """A well-formed request. An operation on a kept key is made for `dk`."""
        names = model.REQUEST_FIELDS[op][: -1 if draws else None]
        if {"ek", "dk", "ciphertext"} & {*names}:
            dk = dk or self.key(scheme)[1]
            given = {"ek": scheme.ek_inside(dk), "dk": dk} | given
        if "ciphertext" in names and "ciphertext" not in given:
            given["ciphertext"] = self.ciphertext(scheme, dk)
        flags = model.DRAW if draws else 0
        if shares and "dk" in names:
            mask, flags = self.random(scheme, "dk"), model.SHARES
            given["dk"] = mask + model.xor(mask, given["dk"])
        payload = b"".join(given.get(name) or self.random(scheme, name) for name in names)
        return self.packet(op, scheme, payload, flags)

    def entropy(self, words, repeats=0.0):
        """With `repeats`, that share of the words copies one of the 20 before it."""
        stream = [self.rng.randbytes(8) for _ in range(words)]
        for index in range(20, words):
            if self.rng.random() < repeats:
                stream[index] = stream[index - self.rng.randint(1, 20)]
        return b"".join(stream)

    def mix(self, count):
        """Any operations in any order, about a third of them with something wrong."""
        keys = {each: [self.key(each)[1] for _ in range(2 + count // 100)] for each in self.schemes}
        return [self._misframed(self._any(keys)) for _ in range(count)]

    def _any(self, keys):
        rng = self.rng
        op = rng.choices(self.operations, [_WEIGHTS[op] for op in self.operations])[0]
        scheme = rng.choice(self.schemes)
        dk = self._perhaps_odd(scheme, rng.choice(keys[scheme]))
        if op in (model.ENCAPS_KEPT, model.DECAPS_KEPT) and self.loaded and rng.random() < 0.9:
            scheme, dk = self.loaded
        given = {}
        if "ciphertext" in model.REQUEST_FIELDS[op]:
            given["ciphertext"] = self._perhaps_damaged(self.ciphertext(scheme, dk))
        draws = model.coin_bytes(op, scheme) and rng.random() < 0.3
        packet = self.valid(op, scheme, dk, draws, self.masked and rng.random() < 0.5, **given)
        if op in (model.LOAD_EK, model.LOAD_DK):
            self.loaded = scheme, dk
        elif op == model.KEYGEN_KEEP and not draws:
            self.loaded = scheme, scheme.keygen(packet.payload)[1]
        return packet

    def _perhaps_odd(self, scheme, dk):
        rng, ek = self.rng, scheme.ek_inside(dk)
        match rng.randrange(16), scheme.checks_modulus:
            case 0, True:  # Fails the modulus check, by one coefficient.
                index = rng.randrange(8 * (len(ek) - 32) // scheme.bits)
                value = rng.randrange(scheme.q, 2**scheme.bits)
                return scheme.with_ek(dk, scheme.with_coefficient(ek, index, value))
            case (1, _) | (
                3 | 4,
                False,
            ):  # One bit of ek or of what follows it, which a KEM's check finds.
                end = scheme.hash_place.stop if scheme.kem else len(dk)
                return flip_bit(dk, rng.randrange(8 * scheme.ek_offset, 8 * end))
            case 2, True:  # Legal as a dk.
                return scheme.unreduced(dk[: scheme.ek_offset]) + dk[scheme.ek_offset :]
            case 3, True:  # Legal as a dk, but not as an ek.
                return scheme.with_ek(dk, scheme.unreduced(ek[:-32]) + ek[-32:])
            case 0 | 2, False:  # Any bytes are an ek.
                return scheme.with_ek(dk, rng.randbytes(len(ek)))
        return dk

    def _perhaps_damaged(self, ciphertext):
        match self.rng.randrange(8):
            case 0 | 1:
                return flip_bit(ciphertext, self.rng.randrange(8 * len(ciphertext)))
            case 2:
                return self.rng.choice([b"\x00", b"\xff"]) * len(ciphertext)
        return ciphertext

    def _misframed(self, packet):
        rng = self.rng
        data, keep = bytearray(packet.data), bytearray(packet.keep)
        while rng.random() < 0.2:
            match rng.randrange(7):
                case 0:
                    data[0] = rng.choice([10, 11, 15, 16 + data[0] % 16, rng.randrange(10, 256)])
                case 1:
                    data[rng.randrange(1, 4)] ^= 1 << rng.randrange(8)
                case 2:
                    beats = rng.choice([1, max(len(keep) - 1, 1), rng.randint(1, len(keep))])
                    del data[8 * beats :], keep[beats:]
                case 3:
                    beats = rng.choice([1, 1, 2, 700])
                    data += rng.randbytes(8 * beats)
                    keep += b"\xff" * beats
                case 4:
                    keep[rng.randrange(len(keep))] ^= 1 << rng.randrange(8)
                case 5:
                    keep[rng.choice([0, -1])] = rng.choice([0x00, 0x0F, 0x7F])
                case 6:  # Another operation's payload.
                    data[0] = rng.choice(self.operations)
        return Packet(bytes(data), bytes(keep))
