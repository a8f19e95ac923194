"""A key exchange between a core and its reference, in both directions."""

from random import Random

from kemforge.core import reference
from kemforge.core.cases import Case, Outcome, run_cases
from kemforge.core.protocol import Op, split_key
from kemforge.core.sets import CoreSet, Scheme
from kemforge.sim.simulator import Simulator, Traffic


def exchange_keys(
    simulator: Simulator, core_set: CoreSet, scheme: Scheme, rng: Random, traffic: Traffic
) -> list[Outcome]:
    """Each side makes a key pair, and the other encapsulates to it, or encrypts to it, or both.

    A scheme is deterministic given its coins, so the reference can say beforehand what the core
    must send. Every byte that the core returns is compared with that.
    """
    peer = reference.reference_name(scheme)
    cores_key, peers_key = (reference.random_key(scheme, rng) for _ in range(2))
    steps = [("makes a key pair", Op.KEYGEN, cores_key)]
    if scheme.kem:
        to_core = reference.random_exchange(scheme, cores_key, rng)
        to_peer = reference.random_exchange(scheme, peers_key, rng)
        received = reference.as_decapsulated(scheme, to_core)
        steps += [
            (f"decapsulates {peer}'s ciphertext", Op.DECAPS, received),
            ("rejects a damaged ciphertext", Op.DECAPS, reference.rejection_of(scheme, to_core)),
            (f"encapsulates to {peer}'s key", Op.ENCAPS, to_peer),
        ]
    if scheme.masked:
        shared = received | {"dk_shares": split_key(received["dk"], rng.randbytes)}
        steps += [("decapsulates with dk as shares", Op.DECAPS, shared)]
    if scheme.cpa:
        to_core = reference.random_encryption(scheme, cores_key, rng)
        to_peer = reference.random_encryption(scheme, peers_key, rng)
        steps += [
            (f"decrypts {peer}'s ciphertext", Op.DECRYPT, reference.as_decrypted(scheme, to_core)),
            (f"encrypts to {peer}'s key", Op.ENCRYPT, to_peer),
        ]
    cases = [Case(what, scheme, op, values) for what, op, values in steps]
    return run_cases(simulator, core_set, cases, traffic)
