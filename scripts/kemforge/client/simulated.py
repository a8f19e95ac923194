"""A simulated core that lives from one call to the next, as a real one does."""

import os
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from kemforge.core.protocol import DRAW_COINS, Packet
from kemforge.core.sets import Scheme
from kemforge.protect.protections import SEED_BYTES
from kemforge.sim.simulator import Traffic, job_text, parse_responses, simulation_error

_ML_KEM_COINS = 64


class SimulatorTransport:
    """`command` is that of an RtlSimulator or a CppSimulator. The entropy port gets the operating
    system's randomness. After a failure or an interrupt, the next call starts a new core."""

    def __init__(self, command: Sequence[str]) -> None:
        self._command = command
        self._most_coins = _ML_KEM_COINS
        self._seed = 0
        self._process: subprocess.Popen[str] | None = None

    def adjust(self, scheme: Scheme) -> None:
        self._most_coins = max(size for name, size in scheme.sizes.items() if "coins" in name)
        self._seed = SEED_BYTES if scheme.protection_features else 0

    def exchange(self, requests: Sequence[Packet]) -> list[Packet]:
        try:
            return self._exchange(requests)
        except BaseException:
            self.close()
            raise

    def _exchange(self, requests: Sequence[Packet]) -> list[Packet]:
        pipe = subprocess.PIPE
        process = self._process = self._process or subprocess.Popen(
            self._command, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        )
        assert process.stdin
        assert process.stdout
        coins = sum(self._most_coins for each in requests if each.data[1] & DRAW_COINS)
        traffic = Traffic(overlap=True, entropy=os.urandom(coins + self._seed * len(requests)))
        # The simulator reads a whole job before it prints, so neither pipe can block the other.
        with suppress(BrokenPipeError):
            process.stdin.write(job_text(requests, traffic) + "more\n")
            process.stdin.flush()
        responses = parse_responses(takewhile(lambda line: line != "done\n", process.stdout))
        if len(responses) < len(requests):
            complaint = process.communicate()[1]
            raise simulation_error(requests, len(responses), process.returncode, complaint)
        return [response.packet for response in responses]

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process as process:
                process.kill()
        self._process = None
