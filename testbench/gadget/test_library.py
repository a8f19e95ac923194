import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product
from operator import and_, xor
from pathlib import Path

import pytest

from kemforge.paths import HLS_SRC
from kemforge.tools import tool
from support.kernel import Kernel, pack, unpack
from support.shares import arithmetic_shares, boolean_shares, mask_beats

SOURCE = Path(__file__).with_name("library.cpp")


@dataclass(frozen=True)
class Case:
    """`model(a, b, carry)` gives the result: in Boolean shares, or in arithmetic ones `modulo`."""

    top: str
    q: int
    model: Callable[[int, int, int], int]
    shares: int = 2
    takes_residues: bool = False
    modulo: int = 0

    def __str__(self):
        return f"{self.top}-q{self.q}-shares{self.shares}"

    def check(self, run):
        rng, bits = random.Random(1), (self.q - 1).bit_length()
        limit = self.q if self.takes_residues else 2**bits
        if self.top in ("dom_and", "hpc_and", "adder", "mixture"):
            operands = list(product(range(limit), range(limit), (0, 1))) * 4
        else:
            operands = [(a % limit, 0, 0) for a in range(max(limit, 4000))]
        kernel = Kernel(SOURCE, self.top, {"DEGREE": 256, "MODULUS": self.q, "SHARES": self.shares})
        inputs = {"in": [self._beat(*x, bits, rng) for x in operands]}
        outputs = run(kernel, inputs | {"masks": mask_beats(kernel, len(operands), rng)})
        results = [unpack(beat, [bits + 1] * self.shares) for beat in outputs["out"]]
        assert [self._joined(x) for x in results] == [self.model(*x) for x in operands]

    def _beat(self, a, b, carry, bits, rng):
        shares = [
            boolean_shares(x, n, rng, self.shares) for x, n in ((a, bits), (b, bits), (carry, 1))
        ]
        if self.takes_residues:
            shares[0] = arithmetic_shares(a, self.q, rng, self.shares)
        return pack([pack(x, [bits, bits, 1]) for x in zip(*shares, strict=True)], 2 * bits + 1)

    def _joined(self, shares):
        if not self.modulo:
            return reduce(xor, shares)
        assert max(shares) < self.modulo
        return sum(shares) % self.modulo


def same(a, *_):
    return a


def mixed(a, b, carry):
    return ((~a ^ 5) << 1 ^ (b & 6) >> 1 ^ -carry) % 16


def with_any_shares(shares):
    return [
        Case("mixture", 16, mixed, shares),
        Case("dom_and", 16, lambda a, b, _: and_(a, b), shares),
        Case("adder", 16, lambda *x: sum(x), shares),
        Case("arithmetic_refresh", 3329, same, shares, takes_residues=True, modulo=3329),
        Case("hpc_and", 16, lambda a, b, _: and_(a, b), shares),
        Case("boolean_refresh", 16, same, shares),
    ]


def conversions(q):
    return [
        Case("a2b", q, same, takes_residues=True),
        Case("b2a", q, lambda a, *_: a % q, modulo=q),
    ]


SHIFT = Case("shift", 2**13, lambda a, *_: a >> 6, takes_residues=True, modulo=2**7)
# The codec's tests cover the other conversions, and its vote the adder with two shares.
QUICK = [*with_any_shares(3)[:4], conversions(3329)[0], SHIFT]
EVERY = [
    *(case for shares in (2, 3, 4) for case in with_any_shares(shares)),
    *(case for q in (5, 7, 12, 3329, 12289, 2**13) for case in conversions(q)),
    SHIFT,
]


@pytest.mark.parametrize("case", QUICK, ids=str)
def test_every_value_on_the_rtl(case):
    case.check(lambda kernel, inputs: kernel.rtl(inputs, stall=0.3).outputs)


@pytest.mark.campaign
@pytest.mark.parametrize("case", EVERY, ids=str)
def test_every_value_in_every_form(case):
    case.check(lambda kernel, inputs: kernel.check(inputs).outputs)


@pytest.mark.parametrize("q", [5, 13])
def test_a_residue_is_within_2_to_the_minus_12_of_uniform(q):
    kernel = Kernel(SOURCE, "arithmetic_refresh", {"DEGREE": 256, "MODULUS": q, "SHARES": 2})
    bits = (q - 1).bit_length()
    count = 2 ** next(port.width for port in kernel.design.ports if port.name == "masks")
    outputs = kernel.rtl({"in": [0] * count, "masks": range(count)}).outputs["out"]
    residues = [beat % 2**bits for beat in outputs]
    assert sum(abs(residues.count(x) / count - 1 / q) for x in range(q)) / 2 <= 2**-12
    assert max(residues) == q - 1


PRELUDE = """#include "gadget/convert.hpp"
#include "gadget/declassify.hpp"
#include "gadget/refresh.hpp"
using namespace kemforge;
using namespace kemforge::gadget;
SecretBits<8> x, y;
SecretBits<8, 3> three;
Arithmetic<UInt<8>> sum;
"""
ALLOWED = "return declassify(~(x ^ y) & 3, Because::IT_IS_PUBLISHED, true);"
# Each with the words of the compiler's refusal.
REFUSED = {
    "return x.shares_[0] ^ x.shares_[1];": "private member",
    "return Gadget::share(x, 0);": "protected member",
    "return Linear::share(x, 0);": "private member",
    "return BooleanRefresh<8>::share(x, 0);": "protected member",
    "return Declassifier::open(x, true, [](auto a, auto) { return a; });": "private member",
    "return x;": "no viable conversion",
    "return x ? 1 : 0;": "not contextually convertible",
    "return x == y;": "invalid operands",
    "x = x & y; return 0;": "invalid operands",
    "x = x + y; return 0;": "invalid operands",
    "x = x ^ three; return 0;": "invalid operands",
    "x = x ^ sum; return 0;": "invalid operands",
    "sum = sum ^ sum; return 0;": "invalid operands",
    "return declassify(x);": "no matching function",
    "return declassify(x, 0, true);": "no matching function",
    "return declassify(x, Because::IT_IS_PUBLISHED);": "no matching function",
    "UInt<8> all = 0; share_wise([&](UInt<8> a) { return all ^= a; }, x); return all;": "captures",
    "share_wise([](auto a, auto) { return a; }, x, sum); return 0;": "not shared in the same way",
}


def test_combining_shares_outside_a_gadget_does_not_compile(tmp_path):
    bodies = [ALLOWED, *REFUSED]
    source = tmp_path / "misuse.cpp"
    source.write_text(
        PRELUDE + "".join(f"UInt<8> f{i}() {{ {body} }}\n" for i, body in enumerate(bodies))
    )
    options = ["-std=c++14", "-fsyntax-only", "-ferror-limit=0", "-DKEMFORGE_BRIDGE"]
    command = [tool("clang++"), *options, f"-I{HLS_SRC}", source]
    errors = subprocess.run(command, capture_output=True, text=True).stderr.split(" error: ")
    # An error's place comes just before its words, and the place of the call after them.
    reports = [before.rpartition("\n")[2] + error for before, error in pairwise(errors)]
    for line, body in enumerate(bodies, PRELUDE.count("\n") + 1):
        own = [x for x in reports if f"misuse.cpp:{line}:" in x.rpartition("\n")[0]]
        assert any(REFUSED[body] in x for x in own) if body in REFUSED else not own, body
