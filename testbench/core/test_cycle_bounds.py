"""Cycle counts are exact, so they are bounded here. reports/ has the measured ones."""

import pytest

from core.matrix import MASKED, chosen, cores, on
from kemforge.bench.cycles import MAIN_OPS, default_samples, measure_cycles
from kemforge.bench.thesis import THESIS_ROWS, entry_of, rows_for
from kemforge.core.protocol import Op
from kemforge.core.sets import SETS
from kemforge.masking.targets import MOST_CYCLES

# Median latency of key generation, encapsulation and decapsulation, by rank.
LATENCY = {
    "fast": {2: (550, 750, 1050), 3: (850, 1200, 1500), 4: (1350, 1700, 2050)},
    "balanced": {2: (650, 950, 1400), 3: (1300, 1650, 2050), 4: (2150, 2650, 2900)},
    "compact": {2: (1900, 2600, 3500), 3: (3000, 4000, 5200), 4: (4500, 5800, 7200)},
}
SABER_LATENCY = (2700, 3300, 4000)
MASKED_CYCLES = MOST_CYCLES | {"ml-kem-512": 2500}
# The core for all three sets may take this much longer.
ALL_SETS_ALLOWANCE = 1.1


def cycles_of(rtl, scheme, op):
    return measure_cycles(rtl, rtl.core.set, scheme, op, default_samples(scheme))


@on(cores(SETS))
def test_latency(rtl):
    allowance = ALL_SETS_ALLOWANCE if len(rtl.core.set.schemes) > 1 else 1
    for scheme in rtl.core.set.schemes:
        for op, bound in zip(MAIN_OPS, LATENCY[rtl.core.profile][scheme.rank], strict=True):
            assert cycles_of(rtl, scheme, op).median <= bound * allowance, (scheme.name, op)


@on(chosen([("ml-kem-768", "fast")]))
@pytest.mark.parametrize(
    ("op", "latency", "interval"),
    [(Op.ENCAPS, 1200, 700), (Op.ENCAPS_KEPT, 700, 400), (Op.DECAPS_KEPT, 1100, 550)],
)
def test_overlap_and_kept_keys(rtl, op, latency, interval):
    cycles = cycles_of(rtl, rtl.core.set.schemes[0], op)
    assert cycles.median <= latency
    assert cycles.interval <= interval


@on(chosen([("saber", "fast")]))
def test_latency_of_saber(rtl):
    (scheme,) = rtl.core.set.schemes
    for op, bound in zip(MAIN_OPS, SABER_LATENCY, strict=True):
        assert cycles_of(rtl, scheme, op).maximum <= bound, op


@on(chosen([MASKED], [(f"{name}+masked", "fast") for name in MOST_CYCLES]))
def test_masked_decapsulation_with_a_kept_key(rtl):
    (scheme,) = rtl.core.set.schemes
    assert cycles_of(rtl, scheme, Op.DECAPS_KEPT).maximum <= MASKED_CYCLES[scheme.name]


@on(chosen([], [(row.name, row.profile) for row in THESIS_ROWS]))
def test_half_the_time_of_the_thesis_at_the_clock_that_the_profile_aims_for(rtl):
    (scheme,), (row,) = rtl.core.set.schemes, rows_for(rtl.core.set.name)
    cycles = {op: cycles_of(rtl, scheme, op) for op in row.ops}
    assert entry_of(row, scheme.name, row.profile, cycles, synthesis=None).meets_time
