"""The client and `kemforge run` on a masked core: dk always leaves the host as fresh shares."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.matrix import MASKED, on_core
from core.oracles import ML_KEM
from core.protocol_model import SHARES, xor
from kemforge.client import connect, split_key
from kemforge.core.protocol import refresh_shares
from kemforge.errors import InputError
from support.command import as_json, kemforge

pytestmark = on_core(*MASKED)
EK, DK = ML_KEM[2].keygen(Random(1).randbytes(64))
CIPHERTEXT, SECRET = ML_KEM[2].encaps(EK, bytes(32))


@given(st.binary(min_size=1, max_size=64), st.randoms(use_true_random=False))
def test_shares_xor_to_the_key_however_often_they_are_refreshed(dk, rng):
    shares = refresh_shares(split_key(dk, rng.randbytes), rng.randbytes)
    assert xor(shares[: len(dk)], shares[len(dk) :]) == dk


def test_dk_or_its_shares_are_sent_as_new_shares_each_time(monkeypatch):
    shares, sent = split_key(DK), []
    with connect("rtl:ml-kem-512", protect="masked") as kem:
        exchange = kem.transport.exchange
        monkeypatch.setattr(kem.transport, "exchange", lambda x: exchange(sent.extend(x) or x))
        for key in DK, shares:
            assert kem.decaps(key, CIPHERTEXT) == SECRET
            kem.load_dk(key)
        assert {packet.data[1] for packet in sent} == {SHARES}
        assert len({DK[:32], shares[:32], *(packet.payload[:32] for packet in sent)}) == 6
        assert kem.decaps_kept(CIPHERTEXT) == SECRET
        ciphertext, secret = ML_KEM[2].encaps(kem.keygen_keep(), bytes(32))
        assert kem.decaps_kept(ciphertext) == secret
        with pytest.raises(InputError, match="takes 1632"):
            kem.load_dk(shares[:-8])


def test_a_board_takes_no_protections():
    with pytest.raises(InputError, match="protect is for rtl"):
        connect("serial:/nowhere", protect="masked")


def test_the_command_takes_either_form(tmp_path):
    core = "ml-kem-512", "--protect", "masked"
    (tmp_path / "ct").write_text(CIPHERTEXT.hex())
    files = "--dk", tmp_path / "dk", "--ct", tmp_path / "ct"
    for key in DK, split_key(DK):
        (tmp_path / "dk").write_text(key.hex())
        assert as_json("run", *core, "decaps-kept", *files)["secret"] == SECRET.hex()
    assert "1632 bytes" in kemforge("run", "ml-kem-512", "decaps", *files, exit_code=2).stderr
    assert as_json("run", *core, "info")["protections"] == "masked"
    assert as_json("run", *core, "exchange")["agreed"]
