import random
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from kemforge.paths import PACKAGE
from support.hashes import DIGEST_WORDS, RATE_WORDS, command, expected, streams
from support.kernel import Kernel
from support.words import word_bytes, words

SPONGE = Kernel(PACKAGE / "probing/tops/keccak.cpp", "sponge")
ROUNDS = 24


def shared(inputs, blocks, rng):
    """With masks for so many permutations, and for the rounds in between."""
    masks = [rng.getrandbits(64) for _ in inputs["message"]]
    return {
        "commands": inputs["commands"],
        "message_0": [x ^ mask for x, mask in zip(inputs["message"], masks, strict=True)],
        "message_1": masks,
        "more": inputs["more"],
        "masks": [rng.getrandbits(1600) for _ in range((ROUNDS + 2) * blocks)],
    }


def blocks_of(cases):
    return sum((len(m) // 8 + size) // RATE_WORDS[name] + 1 for name, m, size in cases)


def digest_shares(outputs):
    return list(zip(outputs["digest_0"], outputs["digest_1"], strict=True))


def unmasked(outputs):
    return word_bytes([first ^ second for first, second in digest_shares(outputs)])


def test_lengths_around_the_ends_of_words_and_blocks():
    rng = random.Random(1)
    cases = [
        (name, rng.randbytes(length), DIGEST_WORDS.get(name) or rng.randint(1, 3 * rate))
        for name, rate in RATE_WORDS.items()
        for length in (0, 7, 8, 8 * rate - 8, 8 * rate - 1, 8 * rate, 16 * rate + 1)
    ]
    rng.shuffle(cases)
    run = SPONGE.check(shared(streams(cases), blocks_of(cases), rng))
    assert unmasked(run.outputs) == expected(cases)


@settings(max_examples=10)
@given(
    st.lists(st.tuples(st.sampled_from(sorted(RATE_WORDS)), st.binary(max_size=400)), max_size=4),
    st.integers(),
)
def test_any_messages_back_to_back(messages, seed):
    cases = [(name, message, DIGEST_WORDS.get(name, 30)) for name, message in messages]
    inputs = shared(streams(cases), blocks_of(cases), random.Random(seed))
    assert unmasked(SPONGE.c(inputs)) == expected(cases)


def test_a_prefix_byte_and_blocks_on_demand():
    rng = random.Random(2)
    messages = [rng.randbytes(1 + 8 * size) for size in (0, 4, 21)]
    inputs = {
        "commands": [command("shake_128", x, 21, on_demand=True, prefixed=True) for x in messages],
        "message": [word for message in messages for word in words(message[1:])],
        "more": [1, 1, 0, 0, 1, 0],
    }
    cases = [("shake_128", x, 21 * blocks) for x, blocks in zip(messages, (3, 1, 2), strict=True)]
    assert unmasked(SPONGE.check(shared(inputs, 8, rng)).outputs) == expected(cases)


def test_a_message_in_the_clear_still_gives_fresh_shares():
    cases = [("shake_128", bytes(32), 42)] * 2
    inputs = shared(streams(cases), 4, random.Random(3)) | {
        "message_0": [0] * 8,
        "message_1": [0] * 8,
    }
    outputs = SPONGE.c(inputs)
    assert unmasked(outputs) == expected(cases)
    assert len({share for pair in digest_shares(outputs) for share in pair}) == 4 * 42


def test_a_block_takes_48_cycles_and_a_mask_a_round():
    cases = [("sha3_256", bytes(3 * 136 - 1), 4)] * 4
    times = SPONGE.rtl(shared(streams(cases), 12, random.Random(4))).times
    assert [b - a for a, b in pairwise(times["digest_0"][::4])] == [2 * (3 * ROUNDS + 1)] * 3
    assert len(times["masks"]) == 4 * (3 * ROUNDS + 1) + 1
