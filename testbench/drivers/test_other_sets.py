"""The C driver on cores that are not ML-KEM's, against their models in Sage."""

import re
import subprocess
from random import Random

import pytest

from core.matrix import set_named
from drivers.system import (
    BAD_ARGUMENT,
    DRIVERS,
    INCLUDES,
    NO_SUCH_SET,
    OK,
    RESEARCH_SET,
    STRICT,
    TEST_FAILED,
    UNKNOWN,
    Out,
    firmware,
    soc_program,
)
from kemforge.core import reference
from kemforge.core.sets import INFO_FIELDS
from kemforge.package.assemble import write_driver_header
from kemforge.paths import ROOT
from kemforge.tools import run_tool

ALLOW, REFUSE = 1, 0


@pytest.fixture
def probed(boot, other_core):
    """It knows the set from INFO alone."""
    c = boot(*other_core)
    assert c.mmio(1) == OK
    return c


@pytest.fixture
def packaged(boot, other_core, scheme, tmp_path):
    """It has the header of the set's package."""
    c = boot(*other_core, headers=(write_driver_header(scheme, "", tmp_path),))
    assert c.mmio(1) == OK
    return c


def room(scheme, *fields):
    return [Out(scheme.sizes[field]) for field in fields]


def test_info_gives_the_sizes(probed, scheme):
    status, name, *words = probed.probe()
    sizes = [scheme.sizes.get(field, 0) for field in (*INFO_FIELDS, "message")]
    assert (status, name.rstrip(b"\0").decode()) == (OK, scheme.name)
    numbers = [int.from_bytes(word, "little") for word in words]
    assert numbers == [*sizes, scheme.ek_offset, bool(scheme.research_reasons)]


def test_every_call_gives_the_answers_of_sage(probed, scheme):
    c, rng = probed, Random(0)
    assert c.open_scheme(ALLOW, 0) == OK
    key = reference.random_key(scheme, rng)
    ek, dk = key["ek"], key["dk"]
    assert c.keypair_derand(*room(scheme, "ek", "dk"), key["keygen_coins"]) == (OK, ek, dk)
    assert c.keypair(*room(scheme, "ek", "dk"))[0] == OK
    if scheme.kem:
        sent = reference.random_exchange(scheme, key, rng)
        answer = c.encaps_derand(*room(scheme, "ciphertext", "secret"), ek, sent["encaps_coins"])
        assert answer == (OK, sent["ciphertext"], sent["secret"])
        assert c.keypair_keep_derand(*room(scheme, "ek"), key["keygen_coins"]) == (OK, ek)
        for known in sent, reference.rejection_of(scheme, sent):
            found = c.decaps_kept(*room(scheme, "secret"), known["ciphertext"])
            assert found == (OK, known["secret"])
    else:
        assert c.load_dk(dk) == UNKNOWN
    if scheme.cpa:
        sent = reference.random_encryption(scheme, key, rng)
        inputs = sent["message"], ek, sent["encrypt_coins"]
        assert c.encrypt_derand(*room(scheme, "ciphertext"), *inputs) == (OK, sent["ciphertext"])
        _, fresh = c.encrypt(*room(scheme, "ciphertext"), *inputs[:2])
        assert fresh != sent["ciphertext"]
        assert c.decrypt(*room(scheme, "message"), fresh, dk) == (OK, sent["message"])
        assert c.encrypt(*room(scheme, "ciphertext"), None, ek) == (BAD_ARGUMENT, bytes(len(fresh)))


def test_it_opens_only_for_a_caller_who_is_ready_for_it(packaged, scheme):
    assert packaged.open_scheme(REFUSE, 0) == (RESEARCH_SET if scheme.research_reasons else OK)
    assert packaged.open_scheme(ALLOW, 1) == BAD_ARGUMENT  # The workspace is a byte short.
    assert packaged.start() == NO_SUCH_SET


def test_the_header_of_another_set_is_refused(boot, other_core, tmp_path):
    header = write_driver_header(set_named("lightsaber").schemes[0], "", tmp_path)
    c = boot(*other_core, headers=(header,))
    assert (c.mmio(1), c.open_scheme(ALLOW, 0)) == (OK, NO_SUCH_SET)


def test_one_wrong_bit_in_the_key_or_the_ciphertext_fails_the_known_answers(packaged, scheme):
    assert packaged.open_scheme(ALLOW, 0) == OK
    dk_words = scheme.sizes["dk"] // 4
    for word in 3, 2 + dk_words // 2, 2 + dk_words, dk_words + 20:
        packaged.flip_read(word)
        assert packaged.self_test() == TEST_FAILED
    assert packaged.self_test() == OK


def test_a_damaged_new_key_fails_the_pairwise_check(probed, scheme):
    assert probed.open_scheme(ALLOW, 0) == OK
    probed.flip_read(3 + scheme.ek_offset // 4)  # The first word of ek.
    nothing = [bytes(size) for size in room(scheme, "ek", "dk")]
    assert probed.keypair(*room(scheme, "ek", "dk")) == (TEST_FAILED, *nothing)


def test_the_linux_example_serves_any_set(other_core, scheme, tmp_path):
    device = tmp_path / "uio"
    device.write_bytes(bytes(4096))
    command = [soc_program(*other_core), firmware(DRIVERS / "linux" / "example.c"), device]
    if scheme.research_reasons:
        assert b"research set" in subprocess.run(command, capture_output=True).stdout
    result = subprocess.run([*command, "--research"], capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "both sides have the same secret\n")


def test_the_headers_of_two_packages_serve_the_manuals_code_as_c_or_cpp(tmp_path):
    sets = {"": "firesaber", "other_": "rlwe-256-cpa"}
    headers = [write_driver_header(set_named(x).schemes[0], p, tmp_path) for p, x in sets.items()]
    source = "".join(f'#include "{header.name}"\n' for header in headers)
    source += (
        "char fits[KEMFORGE_SCHEME_WORKSPACE_BYTES > KEMFORGE_OWN_WORKSPACE_BYTES ? -1 : 1];\n"
    )
    source += re.search(r"```c\n(.*?)```", (ROOT / "docs" / "drivers.md").read_text(), re.S)[1]
    for language in ["-xc", *STRICT], ["-xc++", *STRICT[1:]]:
        run_tool("clang", *language, *INCLUDES, f"-I{tmp_path}", "-fsyntax-only", "-", stdin=source)
