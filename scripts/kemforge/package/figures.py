"""The figures of a data sheet, measured on the wrapped core that the package holds."""

from dataclasses import asdict, dataclass, replace

from kemforge import progress
from kemforge.bench.cycles import Cycles, cycles_of, interval_of, measured_ops, workload
from kemforge.core.protocol import FIELDS, Op, Packet, Status, header, seed_bytes
from kemforge.core.sets import CoreSet, Scheme
from kemforge.package.bench import Bench
from kemforge.package.ip import Ip
from kemforge.package.stimulus import Step, self_test, step_of
from kemforge.package.wrapper import wrap
from kemforge.synth.area import Area
from kemforge.synth.attribution import Blocks
from kemforge.synth.parts import Part
from kemforge.synth.xilinx import synthesize

# A set with a long key gets fewer samples, because each takes long to simulate.
_SAMPLES, _FEW_SAMPLES, _LONG_KEY = 16, 4, 4096
# It waits out the wipe after reset, and gives the core no work.
_WARM_UP = Step(Packet.of(header(0xFF)), Packet.of(header(0xFF, Status.UNKNOWN_OPERATION)))


@dataclass(frozen=True)
class Figures:
    """`entropy_cycles` is the time between 64-bit words that the hungriest operation needs."""

    cycles: dict[Scheme, dict[Op, Cycles]]
    samples: int
    wipe_cycles: int
    zeroize_request_cycles: int
    entropy_cycles: int
    area: Area | None
    delay_ns: float | None

    def usage(self, part: Part) -> dict[str, tuple[float, int]]:
        """What the core takes of each resource, and what the part has."""
        if self.area is None:
            return {}
        return {
            "LUTs": (self.area.luts, part.luts),
            "Flip-flops": (self.area.flip_flops, part.flip_flops),
            "DSPs": (self.area.dsps, part.dsps),
            "BRAMs": (self.area.brams, part.brams),
        }

    def shortage(self, part: Part) -> str:
        usage = self.usage(part).items()
        return ", ".join(f"{need:,} {name} of {has:,}" for name, (need, has) in usage if need > has)

    def record(self) -> dict[str, object]:
        cycles = {
            scheme.name: {op.label: asdict(each) for op, each in by_op.items()}
            for scheme, by_op in self.cycles.items()
        }
        return asdict(replace(self, cycles={})) | {"cycles": cycles}


def measure(ip: Ip, with_synthesis: bool) -> Figures:
    """Every answer is checked on the way, so a core that is wrong gets no package."""
    core_set = ip.core.set
    bench = Bench(ip.verilog, ip.wrapper, core_set)
    samples = _FEW_SAMPLES if core_set.schemes[-1].sizes["ek"] > _LONG_KEY else _SAMPLES
    timer = _Timer(bench, core_set, samples)
    with progress.step(f"Running the test bench, and timing {samples} inputs for each operation"):
        steps = self_test(core_set)
        spans = zip(steps, bench.run(steps), strict=True)
        zeroize = max(len(span) for step, span in spans if step.request.data[0] == Op.ZEROIZE)
        cycles = {
            scheme: {op: timer.cycles(scheme, op) for op in measured_ops(scheme)}
            for scheme in core_set.schemes
        }
        entropy = min(
            timer.interval_with_entropy(scheme, op) / words
            for scheme in core_set.schemes
            for op in measured_ops(scheme)
            if (words := _entropy_words(core_set, scheme, op))
        )
    wipe = ip.wrapper.wipe_cycles(ip.core.wipe_cycles)
    figures = Figures(cycles, samples, wipe, zeroize, int(entropy), None, None)
    if not with_synthesis:
        return figures
    # A prefix changes no logic, so its synthesis is shared.
    plain = replace(ip.wrapper, prefix="")
    verilog = wrap(ip.core.verilog, plain)
    synthesis = synthesize(verilog, plain.top, ip.part.family, Blocks("", [], {}))
    return replace(figures, area=synthesis.area, delay_ns=synthesis.delay_ns)


def _entropy_words(core_set: CoreSet, scheme: Scheme, op: Op) -> int:
    coins = sum(scheme.sizes[field] for field in FIELDS[op][0] if field.endswith("_coins"))
    return (coins + seed_bytes(core_set.protections, op)) // 8


@dataclass(frozen=True)
class _Timer:
    bench: Bench
    core_set: CoreSet
    samples: int

    def cycles(self, scheme: Scheme, op: Op) -> Cycles:
        alone, overlapped = (self._spans(scheme, op, overlap) for overlap in (False, True))
        return cycles_of([len(span) for span in alone], [span.stop for span in overlapped])

    def interval_with_entropy(self, scheme: Scheme, op: Op) -> float:
        spans = self._spans(scheme, op, overlap=True, entropy=True)
        return interval_of([span.stop for span in spans])

    def _spans(self, scheme: Scheme, op: Op, overlap: bool, entropy: bool = False) -> list[range]:
        cases = enumerate(workload(scheme, op, self.samples))
        steps = [_WARM_UP, *(step_of(self.core_set, case, tag, entropy) for tag, case in cases)]
        return self.bench.run(steps, overlap)[-self.samples :]
