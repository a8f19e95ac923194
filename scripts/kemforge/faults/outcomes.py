"""What a fault can come to, and the counts of a campaign."""

from collections import Counter
from enum import StrEnum
from math import sqrt
from statistics import NormalDist

CONFIDENCE = 0.95
CLASSES = ("harmless", "detected", "hung", "wrong")


class Outcome(StrEnum):
    HARMLESS = "harmless"
    ALARM = "alarm"  # Status 5 and no payload; or the kernel's flag, beside a right message.
    CAUGHT = "caught"  # The kernel's flag, beside a wrong or unfinished message.
    TIMED_OUT = "timed-out"  # Status 5 and no payload, from the watchdog.
    REFUSED = "refused"  # Another error status, and no payload.
    CUT_SHORT = "cut-short"  # Status 0 and only right words, and then an abort.
    HUNG = "hung"
    WRONG = "wrong"
    ACCEPTED = "accepted"  # A ciphertext that must be rejected gave a word of its true secret.

    @property
    def counts_as(self) -> str:
        if self == Outcome.ACCEPTED:
            return "wrong"
        return self.value if self in CLASSES else "detected"


class Tally(Counter[Outcome]):
    def of_class(self, name: str) -> int:
        return sum(count for outcome, count in self.items() if outcome.counts_as == name)

    @property
    def answered(self) -> int:
        """The effective faults after which the design answered."""
        return self.of_class("detected") + self.of_class("wrong")

    def record(self) -> dict[str, object]:
        detected, wrong = self.of_class("detected"), self.of_class("wrong")
        return {
            "faults": self.total(),
            **{name: self.of_class(name) for name in CLASSES},
            "outcomes": {outcome.value: self[outcome] for outcome in Outcome},
            "wrong_share_bounds": bounds(wrong, self.total()),
            "coverage": detected / self.answered if self.answered else None,
            "coverage_bounds": bounds(detected, self.answered),
        }


def bounds(hits: int, trials: int) -> tuple[float, float]:
    """Wilson's interval for a share, at CONFIDENCE."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    spread = z * sqrt(hits * (trials - hits) / max(trials, 1) + z * z / 4)
    centre, scale = hits + z * z / 2, trials + z * z
    return max((centre - spread) / scale, 0), min((centre + spread) / scale, 1)
