"""What `--protect` takes, and what it refuses."""

import re
from dataclasses import replace
from random import Random

import pytest

from kemforge.client.discovery import discover
from kemforge.core.protocol import Op, Packet, Status, decode_info, header, info_of
from kemforge.core.sets import find_set, permitted_set
from kemforge.errors import InputError
from kemforge.protect import Protections, Shuffle, Split
from support.command import as_json, kemforge


def test_any_choice_is_read_back_from_its_spelling_and_has_a_label_of_its_own():
    rng, labels = Random(0), {}
    for _ in range(300):
        redundant, crt = rng.random() < 0.5, rng.random() < 0.3
        fields = {"blind": rng.random() < 0.5, "shift": rng.random() < 0.5}
        fields |= {"shuffle": rng.choice([None, *Shuffle]), "redundant": redundant, "crt": crt}
        if redundant or crt:
            fields["cofactor"] = rng.choice([17, 263, 2039, *([] if crt else [2, 256])])
        else:
            fields["split"] = rng.choice([None, *Split])
        chosen = Protections(**fields)
        assert Protections.parse(str(chosen)) == chosen
        assert labels.setdefault(chosen.label, chosen) == chosen


def test_case_spaces_order_and_repeats_do_not_matter():
    sloppy = Protections.parse(" CRT = 263, Shuffle=Fisher_Yates,,redundant ,crt\r\n")
    assert str(sloppy) == "shuffle,redundant=263,crt=263"


@pytest.mark.parametrize(
    ("set_name", "protect", "cause"),
    [
        ("ml-kem-768", "mask", "unknown protection 'mask'"),
        ("ml-kem-768", "masks_off", "unknown protection"),
        ("ml-kem-768", "blind=3", "blind takes no value"),
        ("ml-kem-768", "shuffle=fast", "fisher-yates, network, lfsr"),
        ("ml-kem-768", "shuffle=lfsr,shuffle=network", "as both lfsr and network"),
        ("ml-kem-768", "redundant=263,crt=2039", "q' as both 263 and 2039"),
        ("ml-kem-768", "redundant=1001", "must be a prime"),
        ("ml-kem-768", "redundant=0", "must be a prime"),
        ("ml-kem-768", "redundant=-3", "as a prime or as 2^R"),
        ("ml-kem-768", "redundant=2^9", "r from 1 to 8"),
        ("ml-kem-768", "redundant=2^4,crt", "odd prime"),
        ("ml-kem-768", "crt=3329", "must differ from q"),
        ("ml-kem-768", "split,crt", "does not go with"),
        ("ml-kem", "blind", "choose one of ml-kem-512"),
        ("oder-1024", "split", "no repeated bits"),
        ("frodokem-640", "shift", "needs a ring"),
        ("frodokem-640", "redundant", "power of two"),
        ("frodokem-640", "crt", "rings with an NTT"),
        ("frodokem-640", "shuffle=lfsr", "only fisher-yates"),
        ("frodokem-640", "split=remask", "only the deterministic"),
        ("saber", "blind", "Saber has no"),
        ("saber", "masked,shuffle", "takes masked alone"),
        ("ml-kem", "masked", "choose one of ml-kem-512"),
        ("ml-kem-768", "masked=2", "masked takes no value"),
        ("ml-kem-768", "masked,split", "does not go with split"),
        ("ml-kem-768", "masked,redundant", "does not go with redundant"),
        ("ml-kem-768", "masked,dual", "does not go with dual"),
        ("ml-kem-768", "dual=2", "dual takes no value"),
        ("ml-kem", "crt,dual", "with crt has one rank"),
        ("saber", "crt,dual", "Saber has no"),
        ("frodokem-640", "masked", "not for plain LWE"),
        ("seo-256", "masked", "only binomial noise"),
        ("rlwe-256-cpa", "masked", "without the KEM"),
        ("rlwe-256-cpa", "masked", "comes from Trivium"),
    ],
)
def test_a_refusal_names_its_cause(set_name, protect, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        permitted_set(set_name, True, protect)


@pytest.mark.parametrize(
    ("changes", "protect", "cause"),
    [
        ({"transform": "schoolbook"}, "blind", "needs an NTT"),
        ({"transform": "schoolbook"}, "masked", "needs an NTT"),
        ({"bits_per_coefficient": 2}, "masked", "one bit a coefficient"),
        ({"q": 8380417}, "crt", "q' can be at most 128"),
        ({"bits_per_coefficient": 2}, "split=reparaz", "only the deterministic"),
    ],
)
def test_so_does_one_for_a_set_of_ones_own(changes, protect, cause):
    parameters = find_set("mlwe-768").facts.parameters | changes
    with pytest.raises(InputError, match=re.escape(cause)):
        Protections.parse(protect).check("mine", parameters)


@pytest.mark.parametrize(
    "broken",
    [
        *(Protections(split=decoder) for decoder in Split),
        Protections.parse("redundant=2^8"),
        replace(Protections.parse("blind"), masks_off=True),
    ],
    ids=str,
)
def test_a_broken_form_needs_research_and_says_so_in_info(broken):
    with pytest.raises(InputError, match="only with --research"):
        find_set("ml-kem-768").protected(broken)
    (scheme,) = find_set("ml-kem-768").protected(broken, research=True).schemes
    assert decode_info(info_of(scheme))["research"]


@pytest.mark.parametrize("set_name", ["ml-kem-768", "mlwe-768"])
def test_a_client_learns_the_protections_from_info(set_name):
    (scheme,) = permitted_set(set_name, False, "shuffle,crt").schemes

    class Device:
        def exchange(self, requests):
            unknown = Packet.of(header(Op.INFO, Status.UNKNOWN_OPERATION))
            return [Packet.of(header(Op.INFO) + info_of(scheme)), *[unknown] * (len(requests) - 1)]

    (found,) = discover(Device()).schemes
    assert (found.name, found.rank) == (scheme.name, scheme.rank)
    assert decode_info(info_of(found))["protections"] == "shuffle,crt"


def test_a_client_finds_all_three_ranks_of_a_dual_core():
    schemes = permitted_set("ml-kem", False, "dual").schemes

    class Device:
        def exchange(self, requests):
            unknown = Packet.of(header(Op.INFO, Status.UNKNOWN_OPERATION))
            return [unknown, *(Packet.of(header(Op.INFO) + info_of(x)) for x in schemes)]

    found = discover(Device()).schemes
    assert [decode_info(info_of(x))["protections"] for x in found] == ["dual"] * 3


def test_the_command_lists_the_protections_and_refuses_before_it_builds():
    listed = as_json("list")["protections"]
    assert all(Protections.parse(name).names == (name,) for name in listed)
    result = kemforge("build", "ml-kem-768", "--protect", "split", exit_code=2)
    assert "--research" in result.stderr
