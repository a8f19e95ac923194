import random
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, product
from operator import and_, xor

import pytest

from kemforge.paths import HLS_SRC, PACKAGE
from kemforge.tools import tool
from support.kernel import Kernel, pack, unpack
from support.shares import arithmetic_shares, boolean_shares, mask_beats

LEAST_BEATS = 2000
TOPS = PACKAGE / "probing/tops/library.cpp"
# Every share-wise operator at once, and then a refresh.
MIXTURE = (
    f'#include "{TOPS}"'
    + """
struct Mixture : BitwiseRefresh {
  static Bitwise of(const Bitwise& a, const Bitwise& b, const Bit& c, Dealer<RANDOM_BITS>& dealer) {
    Boolean<Vec<UInt<W>, 2>, SHARES> beat{};
    set_lane(beat, 0, (~a ^ 5) << 1);
    set_lane(beat, 1, select(false, a, (b & 6) >> 1));
    return BitwiseRefresh::of(lane_of(beat, 0) ^ lane_of(beat, 1) ^ spread<W>(c), dealer);
  }
};
void mixture(Stream<Bitwise>& a, Stream<Bitwise>& b, Stream<Bit>& carry, Stream<Bitwise>& out,
             Masks<Mixture>& masks) {
  call<Mixture>(a, b, carry, out, masks);
}
"""
)


def kernel_of(top, q, shares=2):
    return Kernel(MIXTURE if top == "mixture" else TOPS, top, {"MODULUS": q, "SHARES": shares})


@dataclass(frozen=True)
class Case:
    """`model(operands...)` gives the result: in Boolean shares, or in arithmetic ones `modulo`."""

    top: str
    q: int
    model: Callable[..., int]
    shares: int = 2
    takes_residues: bool = False
    modulo: int = 0

    def __str__(self):
        return f"{self.top}-q{self.q}-shares{self.shares}"

    def check(self):
        rng, kernel = random.Random(1), kernel_of(self.top, self.q, self.shares)
        bits = {x.name: x.width // self.shares for x in kernel.design.ports if x.name != "masks"}
        result_bits = bits.pop("out")
        ranges = [range(self.q if self.takes_residues else 2**width) for width in bits.values()]
        operands = list(product(*ranges))
        operands *= -(-LEAST_BEATS // len(operands))
        inputs = {
            port: [self._shared(x[index], width, rng) for x in operands]
            for index, (port, width) in enumerate(bits.items())
        }
        run = kernel.rtl(inputs | {"masks": mask_beats(kernel, len(operands), rng)}, stall=0.3)
        results = [unpack(beat, [result_bits] * self.shares) for beat in run.outputs["out"]]
        assert [self._joined(x) for x in results] == [self.model(*x) for x in operands]

    def _shared(self, value, bits, rng):
        if self.takes_residues:
            return pack(arithmetic_shares(value, self.q, rng, self.shares), bits)
        return pack(boolean_shares(value, bits, rng, self.shares), bits)

    def _joined(self, shares):
        if not self.modulo:
            return reduce(xor, shares)
        assert max(shares) < self.modulo
        return sum(shares) % self.modulo


def same(a):
    return a


def mixed(a, b, carry):
    return ((~a ^ 5) << 1 ^ (b & 6) >> 1 ^ -carry) % 16


def with_any_shares(shares):
    return [
        Case("mixture", 16, mixed, shares),
        Case("dom_and", 16, and_, shares),
        Case("adder", 16, lambda *x: sum(x), shares),
        Case("arithmetic_refresh", 3329, same, shares, takes_residues=True, modulo=3329),
        Case("hpc_and", 16, and_, shares),
        Case("boolean_refresh", 16, same, shares),
    ]


def conversions(q):
    return [
        Case("a2b", q, same, takes_residues=True),
        Case("b2a", q, lambda a: a % q, modulo=q),
    ]


SHIFT = Case("shift", 2**13, lambda a: a >> 8, takes_residues=True, modulo=2**5)
# The codec's tests cover the other conversions, and its vote the adder with two shares.
QUICK = [*with_any_shares(3)[:4], conversions(3329)[0], SHIFT]
OTHERS = [
    *with_any_shares(2),
    *with_any_shares(3)[4:],
    *with_any_shares(4),
    *(case for q in (5, 7, 12, 12289, 2**13) for case in conversions(q)),
]


@pytest.mark.parametrize(
    "case", [*QUICK, *(pytest.param(x, marks=pytest.mark.campaign) for x in OTHERS)], ids=str
)
def test_every_operand_on_the_rtl(case):
    case.check()


@pytest.mark.parametrize("q", [5, 13])
def test_a_residue_is_within_2_to_the_minus_12_of_uniform(q):
    kernel = kernel_of("arithmetic_refresh", q)
    bits = (q - 1).bit_length()
    count = 2 ** next(port.width for port in kernel.design.ports if port.name == "masks")
    outputs = kernel.rtl({"a": [0] * count, "masks": range(count)}).outputs["out"]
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
