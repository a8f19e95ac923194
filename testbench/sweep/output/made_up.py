"""Results with made-up figures, for the tests of what is written from them."""

from random import Random

from kemforge.sweep.points import Figures, Point, Result, Status, Sweep, Timing
from kemforge.synth.area import Area

OPERATIONS = ["keygen", "encaps", "decaps"]
HOSTILE = [
    "</script><script>document.title='taken'</script>",
    '"><img src=x onerror="document.title=\'taken\'">',
    "<!--<script> {{ 7 * 7 }} &amp;",
    "=HYPERLINK(1)",
    '\'@SUM(1), "two"; three',
    r"\input{missing} $x^2_ & 50% #1 ~ \\[2em] }",
    "[exit 3] $(false) `false` \\",
    "two\nlines é 漢",
]


def result(labels, cycles=100, luts=1000, dsps=4, brams=2.5, routed=False, flat=True, **point):
    """Its latency is 3 × `cycles` / 200 µs."""
    figures = Figures(
        cycles={name: Timing(cycles, cycles + 7, cycles / 2) for name in OPERATIONS},
        main_operations=OPERATIONS,
        area=Area(luts, 10, 2 * luts, None, dsps, brams),
        delay_ns=3.33,
        mhz=200.0,
        routed=routed,
        flat=flat,
        tools={"yosys": "0.69"},
        checked_against="kyber-py",
        samples=8,
    )
    return Result(_point(labels, point), Status.OK, figures, seconds=1.5)


def failure(labels, reason, status=Status.REFUSED, **point):
    return Result(_point(labels, point), status, reason=reason)


def _point(labels, fields):
    fields = {"group": "", "set": "ml-kem-768", "directives": "set_parameter LANES 2\n"} | fields
    return Point(labels={name: str(value) for name, value in labels.items()}, **fields)


def sweep_of(results, title="Made up", source="made-up.tcl"):
    return Sweep("made-up", source, title, f"About {title}", [each.point for each in results])


def cloud(count, seed=0):
    """Larger points tend to be faster."""
    rng = Random(seed)
    sizes = [rng.uniform(1, 10) for _ in range(count)]
    return [
        result(
            {"lanes": 2 ** (i % 4), "period": 3 + i // 4 % 5, "variant": i // 20},
            cycles=round(rng.uniform(4000, 12000) / size),
            luts=round(4000 * size),
            dsps=2 * rng.randint(0, round(6 * size)),
            brams=rng.randint(4, 60) / 2,
            directives="set_directive_stream -depth 128 Core coins\n" * 12,
        )
        for i, size in enumerate(sizes)
    ]


def hostile():
    """Each text as a label's name, as its value, and as a reason."""
    group = HOSTILE[0]
    results = [
        result({text: text, "n": i}, 100 + i, 1000 - i, group=group, directives=f"# {text}")
        for i, text in enumerate(HOSTILE)
    ]
    results += [failure({"n": text}, text, group=group) for text in HOSTILE]
    return sweep_of(results, " ".join(HOSTILE), HOSTILE[6]), results


def unbeaten(costs):
    """The Pareto front, by its definition."""
    return {a for a in costs if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in costs)}
