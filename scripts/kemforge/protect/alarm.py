"""The settings of rtl_wrappers/kemforge_alarm.v, which watches a core with `crt` or `dual`."""

from dataclasses import dataclass

from kemforge.core.protocol import BEAT_BYTES
from kemforge.core.sets import CoreSet
from kemforge.protect.protections import SEED_BYTES

_ML_KEM_DEGREE = 256
# For each coefficient of a (k + 1) by (k + 1) matrix. A silence spans at most three operations,
# and with a single butterfly each of those takes under a tenth of this.
_PATIENT_CYCLES = 128
_MASKED_SLOWDOWN = 4


@dataclass(frozen=True)
class Alarm:
    localparams: dict[str, int]
    is_dual: bool = False


def watchdog_cycles(core_set: CoreSet) -> int:
    """A core that is silent for so long has hung. It is a power of two."""
    scheme = core_set.schemes[-1]
    parameters = core_set.parameters or {"n": _ML_KEM_DEGREE, "k": scheme.rank}
    if scheme.facts and parameters.get("transform") != "ntt":  # Only `dual` takes such a set.
        return 1 << (scheme.silent_cycles - 1).bit_length()
    n, k = (int(str(parameters[key])) for key in "nk")
    slowdown = _MASKED_SLOWDOWN if core_set.protections.masked else 1
    return 1 << (slowdown * _PATIENT_CYCLES * n * (k + 1) ** 2 - 1).bit_length()


def alarm_settings(core_set: CoreSet) -> Alarm | None:
    if not core_set.protections.detects_faults:
        return None
    sizes = core_set.schemes[0].sizes
    localparams = {
        "TIMER_BITS": watchdog_cycles(core_set).bit_length() - 1,
        "KEYGEN_WORDS": sizes["keygen_coins"] // BEAT_BYTES,
        "ENCAPS_WORDS": sizes["encaps_coins"] // BEAT_BYTES,
        "SEED_WORDS": SEED_BYTES // BEAT_BYTES * core_set.protections.draws_masks,
        "MASKED": int(core_set.protections.masked),
    }
    return Alarm(localparams, core_set.protections.dual)
