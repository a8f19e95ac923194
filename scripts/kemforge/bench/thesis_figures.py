"""The tables of Zijlstra's thesis, chapters 4 and 5. Vivado's figures, for Artix-7 unless named."""

from typing import NamedTuple

from kemforge.core.variants import CPA, HYBRID


class DotProduct(NamedTuple):
    slices: int
    dsps: int
    period_ns: float
    cycles: int
    nanoseconds: int


# Table 4.1: 20 products of 23 bits. Its MSC and MSR are our solinas and pseudo-mersenne, and its
# RIS and RSF reduce at every term and once.
DOT_PRODUCTS = {
    ("montgomery", "every-term"): DotProduct(194, 12, 2.6, 60, 156),
    ("montgomery", "once"): DotProduct(149, 7, 2.6, 64, 167),
    ("barrett", "every-term"): DotProduct(259, 12, 2.8, 53, 149),
    ("barrett", "once"): DotProduct(218, 10, 2.7, 52, 141),
    ("solinas", "every-term"): DotProduct(403, 4, 2.7, 55, 149),
    ("solinas", "once"): DotProduct(261, 4, 2.7, 47, 127),
    ("pseudo-mersenne", "every-term"): DotProduct(146, 8, 2.6, 31, 81),
    ("pseudo-mersenne", "once"): DotProduct(167, 6, 3.2, 46, 148),
}


class Product(NamedTuple):
    mhz: float
    cycles: int
    microseconds: int
    dsps: int
    luts: int


# Table 4.2, by unroll factor and target period: its schoolbook1, whose loop bounds are fixed.
SCHOOLBOOK_CLOCKS = {
    (1, 2): Product(1000 / 4.14, 65_556, 271, 4, 551),
    (1, 4): Product(1000 / 4.39, 65_551, 288, 4, 543),
    (1, 6): Product(1000 / 4.52, 65_548, 296, 4, 543),
    (1, 8): Product(1000 / 8.32, 65_543, 545, 4, 511),
    (2, 2): Product(1000 / 1.87, 71_169, 133, 6, 467),
    (2, 4): Product(1000 / 3.76, 36_609, 138, 6, 376),
    (2, 6): Product(1000 / 4.63, 35_841, 166, 6, 381),
    (2, 8): Product(1000 / 8.32, 34_817, 290, 6, 381),
    (4, 2): Product(1000 / 1.87, 39_169, 73, 10, 767),
    (4, 4): Product(1000 / 3.76, 20_737, 78, 10, 812),
    (4, 6): Product(1000 / 4.63, 19_457, 90, 10, 569),
    (4, 8): Product(1000 / 8.25, 18_689, 154, 10, 560),
}

# Table 4.3, by modulus, reduction and the products a cycle that its cycles imply. Of its two rows
# for Barrett at one product a cycle, this is the faster.
SCHOOLBOOK_MODULI = {
    (4096, "mask", 1): Product(283, 67_585, 239, 1, 294),
    (4096, "mask", 2): Product(361, 35_329, 98, 2, 279),
    (7681, "solinas", 1): Product(283, 68_609, 242, 1, 322),
    (7681, "solinas", 2): Product(508, 37_377, 74, 2, 412),
    (7681, "barrett", 1): Product(534, 72_706, 136, 2, 499),
    (7681, "barrett", 2): Product(508, 37_634, 74, 4, 346),
}


class Accelerator(NamedTuple):
    mhz: int
    microseconds: tuple[float, float]  # to encrypt and to decrypt
    dsps: int
    brams: int
    luts: int


# By set and form, from the most sequential design to the most parallel: Table 5.10, with RLWE-256
# from Table 5.3, and Table 5.9. LWE's are unrolled 1, 2 and 4 times.
ACCELERATORS = {
    ("lwe-640", CPA): (
        Accelerator(200, (2275, 232), 6, 16, 4_311),
        Accelerator(208, (1201, 223), 10, 16, 4_490),
        Accelerator(212, (698, 219), 17, 20, 5_360),
    ),
    ("lwe-976", CPA): (Accelerator(208, (1493, 340), 18, 20, 5_943),),
    ("lwe-1344", CPA): (Accelerator(212, (2574, 457), 18, 29, 4_960),),
    ("rlwe-256", CPA): (Accelerator(250, (15.1, 9.0), 6, 8, 5_616),),
    ("rlwe-1024", CPA): (
        Accelerator(206, (110, 47), 1, 11, 10_563),
        Accelerator(258, (63, 38), 4, 10, 10_112),
        Accelerator(251, (59, 35), 6, 16, 12_301),
    ),
    ("mlwe-512", CPA): (
        Accelerator(256, (30, 12), 4, 11, 5_538),
        Accelerator(204, (25, 14), 9, 17, 8_584),
    ),
    ("mlwe-768", CPA): (
        Accelerator(256, (44, 15), 4, 11, 6_031),
        Accelerator(196, (29, 16), 16, 25, 12_383),
    ),
    ("mlwe-1024", CPA): (
        Accelerator(250, (61, 17), 4, 11, 5_515),
        Accelerator(196, (32, 17), 25, 29, 16_803),
    ),
    ("lwe-640", HYBRID): (Accelerator(158, (2972, 3234), 5, 37, 39_077),),
    ("lwe-976", HYBRID): (Accelerator(166, (6317, 6698), 14, 37, 41_100),),
    ("lwe-1344", HYBRID): (Accelerator(166, (11606, 12130), 6, 62, 37_342),),
    ("rlwe-1024", HYBRID): (Accelerator(166, (137, 187), 9, 17, 42_062),),
    ("mlwe-512", HYBRID): (Accelerator(169, (60, 70), 11, 16, 34_206),),
    ("mlwe-768", HYBRID): (Accelerator(166, (88, 100), 11, 16, 34_145),),
    ("mlwe-1024", HYBRID): (Accelerator(169, (116, 129), 11, 16, 33_707),),
}

# Table 5.8: MLWE-1024's KEM with the hybrid generator.
ON_PARTS = {
    "xc7a100t": Accelerator(200, (99, 110), 11, 16, 35_607),
    "xczu9eg": Accelerator(417, (48, 53), 9, 16, 44_964),
}
