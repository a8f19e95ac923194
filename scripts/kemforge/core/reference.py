"""Right answers: for ML-KEM from kyber-py, which shares nothing with this project, and for the
other sets from their models in Sage."""

from functools import cache
from random import Random
from typing import TYPE_CHECKING, Protocol

from kemforge.core.sets import Scheme

if TYPE_CHECKING:
    from kemforge.params import Model

Fields = dict[str, bytes]


class Kem(Protocol):
    def keygen(self, coins: bytes) -> tuple[bytes, bytes]:
        """ek and dk."""

    def encaps(self, ek: bytes, coins: bytes) -> tuple[bytes, bytes]:
        """The ciphertext and the shared secret."""

    def decaps(self, dk: bytes, ciphertext: bytes) -> bytes: ...


class _KyberPy:
    def __init__(self, scheme: Scheme) -> None:
        from kyber_py import ml_kem

        self._library = getattr(ml_kem, scheme.name.upper().replace("-", "_"))

    def keygen(self, coins: bytes) -> tuple[bytes, bytes]:
        ek, dk = self._library.key_derive(coins)
        return ek, dk

    def encaps(self, ek: bytes, coins: bytes) -> tuple[bytes, bytes]:
        # Only this method of kyber-py takes its coins as an argument.
        secret, ciphertext = self._library._encaps_internal(ek, coins)
        return ciphertext, secret

    def decaps(self, dk: bytes, ciphertext: bytes) -> bytes:
        return bytes(self._library.decaps(dk, ciphertext))


@cache
def sage_model(scheme: Scheme) -> Model:
    from kemforge.params import Model

    assert scheme.facts
    return Model(scheme.facts)


def reference(scheme: Scheme) -> Kem:
    return sage_model(scheme) if scheme.facts else _KyberPy(scheme)


def reference_name(scheme: Scheme) -> str:
    return "Sage" if scheme.facts else "kyber-py"


def random_key(scheme: Scheme, rng: Random) -> Fields:
    coins = rng.randbytes(scheme.sizes["keygen_coins"])
    ek, dk = reference(scheme).keygen(coins)
    return {"keygen_coins": coins, "ek": ek, "dk": dk}


def random_exchange(scheme: Scheme, key: Fields, rng: Random) -> Fields:
    """Every field of the KEM's operations, for one encapsulation to `key`."""
    coins = rng.randbytes(scheme.sizes["encaps_coins"])
    ciphertext, secret = reference(scheme).encaps(key["ek"], coins)
    return key | {"encaps_coins": coins, "ciphertext": ciphertext, "secret": secret}


def random_encryption(scheme: Scheme, key: Fields, rng: Random) -> Fields:
    """Every field of ENCRYPT, for one message to `key`."""
    message, coins = (rng.randbytes(scheme.sizes[name]) for name in ("message", "encrypt_coins"))
    ciphertext = sage_model(scheme).encrypt(key["ek"], message, coins)
    return key | {"message": message, "encrypt_coins": coins, "ciphertext": ciphertext}


def as_decapsulated(scheme: Scheme, values: Fields) -> Fields:
    """With the secret that dk finds. In a research set that need not be the one that was sent."""
    return values | {"secret": reference(scheme).decaps(values["dk"], values["ciphertext"])}


def as_decrypted(scheme: Scheme, values: Fields) -> Fields:
    """Likewise, with the message."""
    return values | {"message": sage_model(scheme).decrypt(values["dk"], values["ciphertext"])}


def rejection_of(scheme: Scheme, exchange: Fields) -> Fields:
    """The exchange with a damaged ciphertext, and the secret that rejects it."""
    damaged = bytes([exchange["ciphertext"][0] ^ 1]) + exchange["ciphertext"][1:]
    return as_decapsulated(scheme, exchange | {"ciphertext": damaged})
