import random
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from support.hashes import DIGEST_WORDS, RATE_WORDS, command, expected, hashed, streams
from support.kernel import Kernel
from support.words import word_bytes, words

SPONGE = Kernel(Path(__file__).with_name("sponge.cpp"))


def test_every_length_around_the_ends_of_words_and_blocks():
    rng = random.Random(1)
    cases = [
        (name, rng.randbytes(length), DIGEST_WORDS.get(name) or rng.randint(1, 4 * rate))
        for name, rate in RATE_WORDS.items()
        for end in (0, 8 * rate, 16 * rate)
        for length in range(max(end - 9, 0), end + 10)
    ]
    rng.shuffle(cases)
    assert word_bytes(SPONGE.check(streams(cases)).outputs["digest"]) == expected(cases)


def test_a_prefix_byte_shifts_the_message_and_a_digest_may_be_long():
    rng = random.Random(2)
    messages = [rng.randbytes(1 + 8 * size) for size in (0, 1, 4, 8, 20, 21, 22, 42)]
    inputs = {
        "commands": [command("shake_128", message, 300, prefixed=True) for message in messages],
        "message": [word for message in messages for word in words(message[1:])],
        "more": [],
    }
    digests = b"".join(hashed("shake_128", message, 300) for message in messages)
    assert word_bytes(SPONGE.check(inputs).outputs["digest"]) == digests


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.sampled_from(sorted(RATE_WORDS)), st.binary(max_size=600)), min_size=1)
)
def test_any_messages_back_to_back(messages):
    cases = [(name, message, DIGEST_WORDS.get(name, 30)) for name, message in messages]
    assert word_bytes(SPONGE.c(streams(cases))["digest"]) == expected(cases)


def test_the_longest_message():
    cases = [("sha3_256", random.Random(2).randbytes(511 * 8 + 7), 4)]
    assert word_bytes(SPONGE.rtl(streams(cases)).outputs["digest"]) == expected(cases)


def test_wrong_padding_is_seen():
    inputs = {"commands": [command("sha3_256", b"", 4, padding=b"\x1f")], "message": [], "more": []}
    assert word_bytes(SPONGE.c(inputs)["digest"]) != hashed("sha3_256", b"", 4)


def test_blocks_on_demand():
    inputs = {
        "commands": [command("shake_128", seed, 63, on_demand=True) for seed in (b"a", b"b", b"c")],
        "message": [],
        "more": [1, 1, 0, 0, 1, 0],
    }
    wanted = [("shake_128", b"a", 5 * 21), ("shake_128", b"b", 3 * 21), ("shake_128", b"c", 4 * 21)]
    assert word_bytes(SPONGE.check(inputs).outputs["digest"]) == expected(wanted)


def test_a_block_takes_24_cycles_and_a_message_one_more():
    cases = [("sha3_256", bytes(3 * 136 - 1), 4)] * 4
    times = SPONGE.rtl(streams(cases)).times["digest"][::4]
    assert [b - a for a, b in pairwise(times)] == [3 * 24 + 1] * 3
