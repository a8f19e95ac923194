"""The measurements behind reports/: which are wanted, in what order, and which the cache has."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from kemforge.bench.benchmark import Benchmark, run_benchmark
from kemforge.bench.cycles import default_samples
from kemforge.bench.thesis import THESIS_ROWS
from kemforge.cache import NotCachedError, without_filling
from kemforge.core.build import Core, build_core
from kemforge.core.profiles import shipped_profiles
from kemforge.core.sets import ML_KEM, SETS, find_set, set_names
from kemforge.errors import KemforgeError
from kemforge.synth.cores import route_core, synthesize_core

ML_KEM_SAMPLES = 200
FEATURED = "ml-kem-768"  # The set that is also routed, drawn and mapped to UltraScale+.
HEADLINE_SETS = (FEATURED, "saber", "frodokem-640")
_COSTLY_KINDS = ("cores", "cycles", "yosys", "nextpnr")


def _benchmark(core: Core) -> Benchmark:
    schemes = core.set.schemes
    samples = ML_KEM_SAMPLES if core.set.family == ML_KEM else default_samples(schemes[0])
    return run_benchmark(core, schemes, samples)


CYCLES, AREA, ULTRASCALE, ROUTING = "Cycles", "Synthesis", "Synthesis for UltraScale+", "Routing"


@dataclass(frozen=True)
class Job:
    kind: str
    set: str
    profile: str

    @property
    def title(self) -> str:
        return f"{self.set} {self.profile}"

    def run(self) -> object:
        core = build_core(find_set(self.set), self.profile)
        if self.kind == CYCLES:
            return _benchmark(core)
        if self.kind == ROUTING:
            return route_core(core)
        return synthesize_core(core) if self.kind == AREA else synthesize_core(core, "xcup")


def jobs_by_importance(routed_profiles: Sequence[str]) -> list[Job]:
    """All cycles come first, because they are cheap."""

    def cores(names: Sequence[str]) -> list[tuple[str, str]]:
        return [(name, profile) for name in names for profile in shipped_profiles(find_set(name))]

    thesis = [(row.name, row.profile) for row in THESIS_ROWS]
    first = dict.fromkeys([*cores(HEADLINE_SETS), *thesis, *cores([*SETS])])
    rest = [core for core in cores(set_names()) if core not in first]
    rest.sort(key=lambda core: core[1] != "fast")
    return [
        *(Job(CYCLES, *core) for core in [*first, *rest]),
        *(Job(AREA, *core) for core in first),
        *(Job(ULTRASCALE, *core) for core in cores([FEATURED])),
        *(Job(ROUTING, FEATURED, profile) for profile in routed_profiles),
        *(Job(AREA, *core) for core in rest),
    ]


@dataclass
class Survey:
    jobs: list[Job]
    results: dict[Job, Any] = field(default_factory=dict)
    failures: dict[Job, KemforgeError] = field(default_factory=dict)

    def of_kind(self, kind: str) -> dict[str, Any]:
        """The results so far, by the core's title, in the order of the jobs."""
        done = (job for job in self.jobs if job.kind == kind and job in self.results)
        return {job.title: self.results[job] for job in done}

    @property
    def missing(self) -> list[Job]:
        return [job for job in self.jobs if job not in self.results]

    def recall(self, *other_costly_kinds: str) -> None:
        """Takes what the cache has for today's sources, and starts no tool."""
        for job in self.jobs:
            # A job that fails here fails again in `measure`, which says why.
            costly = without_filling(*_COSTLY_KINDS, *other_costly_kinds)
            with suppress(NotCachedError, KemforgeError), costly:
                self.results[job] = job.run()

    def measure(self, minutes: float | None, syntheses: int | None) -> Iterator[Job]:
        """Yields each job as it ends. None starts after `minutes`, or beyond so many syntheses."""
        cheap = [job for job in self.missing if job.kind == CYCLES]
        costly = [job for job in self.missing if job.kind != CYCLES][:syntheses]
        start = monotonic()

        def attempt(job: Job) -> object:
            return job.run() if minutes is None or monotonic() - start < 60 * minutes else None

        # Each run of Yosys or nextpnr takes one processor and a few GB.
        pool = ThreadPoolExecutor(min(os.process_cpu_count() or 1, 4))
        try:
            futures = {pool.submit(attempt, job): job for job in [*cheap, *costly]}
            for future in as_completed(futures):
                job = futures[future]
                try:
                    if result := future.result():
                        self.results[job] = result
                        yield job
                except KemforgeError as error:
                    self.failures[job] = error
        finally:
            pool.shutdown(cancel_futures=True)
