"""`kemforge leakage`."""

import math
import re
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kemforge.cli import own_kernel
from kemforge.cli.options import (
    SET_OR_KERNEL_ARGUMENT,
    Json,
    Profile,
    Protect,
    Replace,
    Research,
    examples,
    folder_option,
)
from kemforge.cli.output import json_text, print_table, say
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.core.protocol import Op, require_operation
from kemforge.core.sets import CoreSet, permitted_set
from kemforge.errors import InputError

if TYPE_CHECKING:
    from kemforge.leakage.lockstep import Experiment
    from kemforge.leakage.targets import Target

EXAMPLES = examples(
    "leakage ml-kem-768",
    "leakage rlwe-256 --research --kernel --attack --traces 6000 --task multiplier",
    "leakage ml-kem-768 --protect blind,shuffle --noise 4 --export traces",
    "leakage ml-kem-512 --protect masked --traces 10000 --vary ciphertext",
    "leakage --measured traces",
)
RESULT_FORMAT = 1
_SIMULATION = "Simulation"
_MOST_NOISE = 4000
_OUT = Path("build", "leakage")


class Power(StrEnum):
    DISTANCE = "distance"
    WEIGHT = "weight"


class Vary(StrEnum):
    SECRET = "secret"
    CIPHERTEXT = "ciphertext"


def _option(*names: str, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel=_SIMULATION, **settings)


def leakage(
    set_name: Annotated[str | None, SET_OR_KERNEL_ARGUMENT] = None,
    attack: Annotated[
        bool, typer.Option("--attack", help="Recover the key by correlation, and run no t-test.")
    ] = False,
    measured: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Take the traces from this folder. An attack needs SET."),
    ] = None,
    window: Annotated[
        str | None, typer.Option(metavar="FROM:TO", help="Only these cycles, or samples.")
    ] = None,
    out: Annotated[Path, folder_option("Where the plot and the result go.")] = _OUT,
    research: Research = False,
    protect: Protect = "",
    own: Replace = None,
    as_json: Json = False,
    profile: Profile = DEFAULT_PROFILE,
    kernel: Annotated[
        bool, _option("--kernel", help="The decryption kernel alone, and not a whole core.")
    ] = False,
    masks_off: Annotated[
        bool, _option("--masks-off", help="A control: every mask is zero. It needs --research.")
    ] = False,
    vary: Annotated[
        Vary,
        _option(
            case_sensitive=False, help="Fixed or random secrets; valid or changed ciphertexts."
        ),
    ] = Vary.SECRET,
    kept: Annotated[
        bool, _option("--kept", help="Trace LOAD_DK and DECAPS_KEPT, and not DECAPS.")
    ] = False,
    plant_leak: Annotated[
        bool, _option("--plant-leak", help="A control: one flip-flop joins two shares of a bit.")
    ] = False,
    traces: Annotated[
        int | None, _option(metavar="N", show_default="2000", help="How many, in all.")
    ] = None,
    power: Annotated[
        Power | None,
        _option(case_sensitive=False, show_default="distance", help="The Hamming model."),
    ] = None,
    noise: Annotated[
        float | None,
        _option(metavar="BITS", help="The deviation of Gaussian noise on each sample."),
    ] = None,
    tasks: Annotated[
        list[str] | None,
        _option("--task", metavar="TEXT", help="Only tasks whose path holds this. Repeat it."),
    ] = None,
    seed: Annotated[
        int | None, _option(min=0, help="Chooses keys, inputs, masks and noise.")
    ] = None,
    export: Annotated[
        Path | None,
        folder_option("Write the traces to this new folder.", rich_help_panel=_SIMULATION),
    ] = None,
) -> None:
    """Test power traces for leaks, or attack them. They are simulated from the RTL, or your own."""
    from kemforge.kernels.leakage import KernelTarget
    from kemforge.leakage.attack import require_attackable
    from kemforge.leakage.batches import LEAST_TRACES, MOST_TRACES
    from kemforge.leakage.files import TraceFolder
    from kemforge.leakage.lockstep import LockstepBench
    from kemforge.leakage.simulation import Bench, Setup
    from kemforge.leakage.study import SIMULATED, study_folder, study_in_lockstep, study_simulation
    from kemforge.leakage.targets import ring_of
    from kemforge.sim.instrumented.meter import PowerModel

    settings: dict[str, Any] = {"traces": traces, "noise": noise, "tasks": tasks, "seed": seed}
    settings["power"] = power and PowerModel(power)
    settings = {name: value for name, value in settings.items() if value is not None}
    setup = Setup(**settings, window=_window(window))
    if not LEAST_TRACES <= setup.traces <= MOST_TRACES:
        raise InputError(f"--traces must be from {LEAST_TRACES} to {MOST_TRACES:,}")
    if not (math.isfinite(setup.noise) and 0 <= setup.noise <= _MOST_NOISE):
        raise InputError(f"--noise must be from 0 to {_MOST_NOISE:,}")
    of_decapsulations = vary != Vary.SECRET or kept or plant_leak
    if measured and (settings or kernel or masks_off or export or own or of_decapsulations):
        raise InputError("--measured takes no option of a simulation, such as --traces or --noise")
    if not set_name and (attack or not measured):
        raise InputError("name a SET, such as ml-kem-768; only a t-test of --measured needs none")
    if export and export.exists() and any(export.iterdir()):
        raise InputError(f"{export} is not empty: traces are exported only to a new folder")
    if kernel and own:
        raise InputError("--replace does not go with --kernel")

    for_cores: dict[str, object] = {"protect": protect, "replace": own, "kernel": kernel}
    for_cores |= {"masks_off": masks_off, "attack": attack, "measured": measured}
    alone = own_kernel.standing_alone(set_name, profile, **for_cores)
    core_set = None
    if set_name and not alone:
        core_set = _core_set(permitted_set(set_name, research, protect, own), research, masks_off)
    if of_decapsulations and (attack or kernel or alone):
        raise InputError("--vary, --kept and --plant-leak are for the t-test of a whole core")
    masked = bool(core_set and core_set.protections.masked)
    if plant_leak and not masked:
        raise InputError("--plant-leak needs --protect masked")
    ring = None
    if core_set and attack:
        ring = require_attackable(ring_of(core_set.facts, core_set.protections))
    if measured:
        folder = TraceFolder(measured, setup.window)
        out.mkdir(parents=True, exist_ok=True)
        report = study_folder(folder, ring, out)
    elif core_set and (of_decapsulations or masked) and not (attack or kernel):
        out.mkdir(parents=True, exist_ok=True)
        experiment = _experiment(core_set, profile, vary, kept, plant_leak, setup.seed)
        report = study_in_lockstep(LockstepBench(experiment, setup), out, export, masked)
    else:
        out.mkdir(parents=True, exist_ok=True)
        if alone:
            bench = Bench(KernelTarget(alone), setup)
        else:
            assert core_set
            bench = Bench(_target(core_set, profile, kernel), setup)
        report = study_simulation(bench, attack, out, export)

    result = {"format": RESULT_FORMAT, "title": report.title, "verdict": report.verdict}
    text = json_text(
        result | {"simulated": report.simulated, "plot": report.plot, **report.details}
    )
    report.plot.with_suffix(".json").write_text(text + "\n", encoding="utf-8")
    if as_json:
        print(text)
        return
    print_table(report.table)
    say(report.verdict, style="bold")
    if report.simulated:
        say(SIMULATED)
    say(f"Wrote {report.plot} and {report.plot.with_suffix('.json')}")


def _window(text: str | None) -> range | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{0,18}):([0-9]{0,18})", text.replace(" ", ""))
    if not match or not (window := range(int(match[1] or 0), int(match[2] or 10**18))):
        raise InputError(f"--window takes FROM:TO with FROM below TO, as in 100:500, not {text!r}")
    return window


def _core_set(core_set: CoreSet, research: bool, masks_off: bool) -> CoreSet:
    if len(core_set.schemes) > 1:
        names = ", ".join(scheme.name for scheme in core_set.schemes)
        raise InputError(f"traces are of one set: choose one of {names}")
    if not masks_off:
        return core_set
    if not core_set.protections.draws_masks:
        raise InputError("--masks-off needs a protection that has masks, such as --protect blind")
    return core_set.protected(replace(core_set.protections, masks_off=True), research)


def _experiment(
    core_set: CoreSet, profile: str, vary: Vary, kept: bool, plant_leak: bool, seed: int
) -> Experiment:
    from kemforge.core.build import build_core
    from kemforge.leakage.decapsulations import Decapsulations, Varied

    op = Op.DECAPS_KEPT if kept else Op.DECAPS
    require_operation(core_set.schemes[0], op)
    return Decapsulations(build_core(core_set, profile), op, Varied(vary), seed, plant_leak)


def _target(core_set: CoreSet, profile: str, kernel: bool) -> Target:
    from kemforge.core.build import build_core
    from kemforge.leakage.ring import Ring
    from kemforge.leakage.targets import Decapsulation, Decryption
    from kemforge.protect.kernel import build_kernel

    if not kernel:
        return Decapsulation(build_core(core_set, profile))
    facts = core_set.facts
    ring = Ring.of(facts)
    if not (ring and ring.has_ntt and core_set.schemes[0].facts):
        raise InputError("--kernel is for the RLWE and MLWE sets that have an NTT")
    return Decryption(build_kernel(core_set.protections, facts))
