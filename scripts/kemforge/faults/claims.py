"""The campaigns that judge `crt` and `dual`, after controls that show they could have failed."""

from dataclasses import dataclass, replace

from kemforge.core.build import build_core
from kemforge.faults.campaign import Plan, Results, cached_campaign
from kemforge.faults.fault import Effect
from kemforge.faults.subjects import CoreSubject, KernelSubject, Operation, Subject
from kemforge.protect import dual
from kemforge.protect.kernel import build_kernel
from kemforge.protect.protections import Protections

LEAST_COVERAGE = 0.999
KERNEL_SET, CORE_SET, PROFILE = "rlwe-256", "ml-kem-512", "compact"
DECRYPTING_SET = "rlwe-256-cpa"  # The kernel's ring, in a core that is quick to simulate.

ARITHMETIC = Plan(100_000, tasks=("decryptor.first", "decryptor.second", "decryptor.operands"))
NOISE = Plan(400, tasks=("errors/last.out_data",), effects=(Effect.ZERO,), lasting=128)
COMPARISON = Plan(
    tasks=("bytes.collector", "bytes.collects"), effects=(Effect.FLIP, Effect.SKIP), sweep=True
)


@dataclass(frozen=True)
class Claim:
    """Without an operation, it is about the kernel."""

    name: str
    protect: str
    operation: Operation | None
    plan: Plan

    @property
    def set(self) -> str:
        if not self.operation:
            return KERNEL_SET
        return DECRYPTING_SET if self.operation == Operation.DECRYPT else CORE_SET

    @property
    def command(self) -> str:
        plan = self.plan
        words = [
            f"kemforge faults {self.set}",
            "" if self.set == CORE_SET else "--research",
            f"--profile {PROFILE} --operation {self.operation}" if self.operation else "--kernel",
            f"--protect {self.protect}" if self.protect else "",
            f"--task {','.join(plan.tasks)}" if plan.tasks else "",
            f"--kind {','.join(plan.effects)}" if plan.effects != Plan.effects else "",
            f"--lasting {plan.lasting}" if plan.lasting > 1 else "",
            "--sweep" if plan.sweep else f"--count {plan.count}",
        ]
        return " ".join(filter(None, words))

    def subject(self) -> Subject:
        if not self.operation:
            return KernelSubject(build_kernel(Protections.parse(self.protect), self.set))
        core = build_core(self.set, PROFILE, research=True, protect=self.protect)
        return CoreSubject(core, core.set.schemes[0], self.operation)

    def measure(self) -> Results:
        return cached_campaign(self.subject(), self.plan)


_PLAIN_OUTCOME = Plan(tasks=("bytes.collector/differs_q",), effects=(Effect.FLIP,), sweep=True)
_FEWER = replace(ARITHMETIC, count=20_000)
_AROUND_THE_ENGINES = Plan(tasks=(dual.INSTANCE,), effects=(Effect.FLIP, Effect.SKIP), sweep=True)
_TWIN = ("twin.second", "twin.script", "twin.verdicts", "twin.results")
CLAIMS = (
    Claim("kernel, plain", "", None, Plan(2000, tasks=("first",))),
    Claim("kernel, crt", "crt", None, _FEWER),
    Claim("arithmetic, crt", "crt", Operation.DECRYPT, ARITHMETIC),
    Claim("arithmetic, redundant and crt", "redundant,crt", Operation.DECRYPT, _FEWER),
    Claim("noise, plain", "", Operation.ENCAPS, NOISE),
    Claim("noise, crt", "crt", Operation.ENCAPS, NOISE),
    Claim("comparison, plain", "", Operation.REJECT, _PLAIN_OUTCOME),
    Claim("comparison, crt", "crt", Operation.REJECT, COMPARISON),
    Claim("comparison's twin, crt", "crt", Operation.REJECT, replace(COMPARISON, tasks=_TWIN)),
    Claim(
        "comparison at random, crt",
        "crt",
        Operation.REJECT,
        Plan(3000, tasks=(*COMPARISON.tasks, "twin")),
    ),
    Claim("whole core, plain", "", Operation.DECAPS, Plan(2000)),
    Claim("whole core, crt", "crt", Operation.DECAPS, Plan(2000)),
    Claim("whole core in encaps, crt", "crt", Operation.ENCAPS, Plan(2000)),
    Claim("whole core, dual", "dual", Operation.DECAPS, Plan(3000)),
    Claim("whole core in reject, dual", "dual", Operation.REJECT, Plan(3000)),
    Claim("comparison of the engines, dual", "dual", Operation.REJECT, _AROUND_THE_ENGINES),
)
