"""A core's generators all get one seed, so two with the same IV would give the same masks."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

from core.matrix import EVERY_MASKED, MASKED, MASKED_MIXES, chosen, set_named
from kemforge.core.build import ENGINE, build_core
from kemforge.core.profiles import directives_for, find_profile
from kemforge.core.protocol import Op
from kemforge.hls.compiler import emit_llvm
from kemforge.hls.directives import RuleBook
from kemforge.hls.llvm.module import Module
from kemforge.hls.network import elaborate
from kemforge.leakage.targets import inputs_for
from kemforge.probing.subject import Subject
from kemforge.sim.lockstep import LANES, Lockstep, circuit_of_core, circuit_of_design

TWINS = Subject("twins", "", Path(__file__).with_name("twin_sources.cpp"), "top")
# With these two, every generator of hls/src/masked is in some core.
FAMILIES = [("lightsaber+masked", "fast"), MASKED_MIXES[-1]]
_NONCE = re.compile(r"10MaskSourceILi\d+ELi(\d+)E.*11MaskCiphers4step")


def clashes(values):
    groups = defaultdict(list)
    for name, value in values.items():
        groups[value].append(name)
    return [sorted(names) for names in groups.values() if len(names) > 1]


def nonces(source, top, defines):
    """By task, in the network that the flow turns into Verilog."""
    tasks = elaborate(Module(emit_llvm(source, defines)), top, RuleBook([])).tasks
    return {x.path: _NONCE.search(x.step)[1] for x in tasks if x.class_name == "MaskCiphers"}


def loaded_keys(machine):
    """By cipher, the first key and IV that it loads in the RTL."""
    signals = {x.path: x for x in machine.circuit.signals}
    waiting = {
        f"{x.task}/{x.name.partition('_pending')[0]}": (signals[path.replace("_iv_", "_key_")], x)
        for path, x in signals.items()
        if path.endswith("_pending_iv_q")
    }
    loaded = {}
    while waiting:
        assert machine.run(1), f"these never start: {[*waiting]}"
        for name, registers in [*waiting.items()]:
            bits = np.concatenate([machine.read(x)[0, 0] for x in registers])
            if bits.any():
                loaded[name] = bits.tobytes()
                del waiting[name]
    return loaded


@pytest.mark.parametrize("core", chosen(FAMILIES, EVERY_MASKED))
def test_no_two_sources_have_one_nonce(core):
    core_set = set_named(core[0])
    directives = directives_for(core_set, find_profile(core_set, core[1]))
    found = nonces(core_set.source, ENGINE, {**directives.defines, **core_set.defines})
    assert len(found) >= 8
    assert clashes(found) == []


@pytest.mark.parametrize("core", chosen([MASKED], EVERY_MASKED))
def test_no_two_ciphers_load_one_key_and_iv(core):
    """With `blind` or `shuffle` that includes the Decryptors', whose seeds must differ."""
    core = build_core(set_named(core[0]), core[1])
    machine, coins = Lockstep(circuit_of_core(core)), core.set.schemes[0].sizes["keygen_coins"]
    fields, rng = {"keygen_coins": bytes(coins)}, np.random.default_rng(0)
    machine.feed([inputs_for(core.set, [Op.KEYGEN], fields, rng)] * LANES, {"response": 1})
    found = loaded_keys(machine)
    generators = {x.path for x in core.tasks if re.match("MaskCiphers|TriviumGenerator", x.type)}
    assert {name.partition("/")[0] for name in found} == generators
    assert clashes(found) == []


def test_both_checks_find_equal_nonces():
    twins = ["first.generator", "twin.generator"]
    assert clashes(nonces(TWINS.source, TWINS.top, {})) == [twins]
    machine = Lockstep(circuit_of_design(TWINS.design, TWINS.verilog))
    machine.feed([{"seed": np.array([3, 5], np.uint64)}] * LANES, {"a": 1})
    assert clashes(loaded_keys(machine)) == [[f"{task}/ciphers_0" for task in twins]]
