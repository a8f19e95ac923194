"""A sponge's streams for cases of (hashlib's name, message, words of output), and its answers."""

import hashlib

from support.kernel import pack
from support.words import words

RATE_WORDS = {"sha3_256": 17, "sha3_512": 9, "shake_128": 21, "shake_256": 17}
DIGEST_WORDS = {"sha3_256": 4, "sha3_512": 8}


def hashed(name, message, output_words):
    state = hashlib.new(name, message)
    return state.digest() if name in DIGEST_WORDS else state.digest(8 * output_words)


def command(name, message, output_words, on_demand=False, padding=None, prefixed=False):
    prefix, message = (message[0], message[1:]) if prefixed else (0, message)
    rate, whole = RATE_WORDS[name], len(message) // 8
    padding = padding or (b"\x06" if name in DIGEST_WORDS else b"\x1f")
    tail = int.from_bytes(message[8 * whole :] + padding, "little") << 8 * prefixed
    last_block, last_word = divmod(output_words - 1, rate)
    fields = [whole, rate, tail, last_block, rate - 1, last_word, on_demand, 0, prefixed, prefix]
    return pack(fields, [16, 8, 64, 16, 8, 8, 1, 8, 1, 8])


def streams(cases):
    return {
        "commands": [command(*case) for case in cases],
        "message": [w for _, message, _ in cases for w in words(message)[: len(message) // 8]],
        "more": [],
    }


def expected(cases):
    return b"".join(hashed(*case) for case in cases)
