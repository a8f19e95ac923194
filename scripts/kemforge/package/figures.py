"""The figures of a data sheet, measured on the wrapped core that the package holds."""

from dataclasses import asdict, dataclass, replace

from kemforge.bench.area import total_area
from kemforge.bench.cycles import Cycles
from kemforge.core.protocol import Op
from kemforge.core.sets import Scheme
from kemforge.package.ip import Ip
from kemforge.package.timing import time_core
from kemforge.synth.area import Area
from kemforge.synth.parts import Part

# A set with a long key gets fewer samples, because each takes long to simulate.
_SAMPLES, _FEW_SAMPLES, _LONG_KEY = 16, 4, 4096


@dataclass(frozen=True)
class Figures:
    """`method` is that of the synthesis, if there was one."""

    cycles: dict[Scheme, dict[Op, Cycles]]
    samples: int
    wipe_cycles: int
    zeroize_request_cycles: int
    entropy_cycles: int
    area: Area | None = None
    delay_ns: float | None = None
    method: str | None = None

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


def measure(ip: Ip) -> Figures:
    """Every answer is checked on the way, so a core that is wrong gets no package."""
    samples = _FEW_SAMPLES if ip.core.set.schemes[-1].sizes["ek"] > _LONG_KEY else _SAMPLES
    timing, wipe = time_core(ip, samples), ip.wrapper.wipe_cycles(ip.core.wipe_cycles)
    return Figures(
        timing.cycles, samples, wipe, timing.zeroize_request_cycles, timing.entropy_cycles
    )


def with_area(ip: Ip, figures: Figures, flat: bool) -> Figures:
    found = total_area(ip.core, flat, ip.wrapper, ip.part.family)
    return replace(figures, area=found.area, delay_ns=found.delay_ns, method=found.method)
