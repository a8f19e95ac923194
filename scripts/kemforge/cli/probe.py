"""`kemforge probe`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from kemforge.cli import own_kernel
from kemforge.cli.options import Json, Profile, Replace, Research, examples
from kemforge.cli.output import print_json, print_table, say
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.errors import InputError
from kemforge.synth.parts import DEFAULT_PART, find_part

if TYPE_CHECKING:
    from kemforge.core.build import Core
    from kemforge.probing.subject import Subject

EXAMPLES = examples(
    "probe ml-kem-768",
    "probe rlwe-1024 --protect masked,blind,shuffle --mapped",
    "probe a2b --traces 100000",
    "probe gadgets",
    "probe examples/gadget",
)
_ALL = "gadgets"
_LEAST_TRACES, _MOST_TRACES = 256, 50_000_000


def probe(
    name: Annotated[
        str,
        typer.Argument(
            metavar="SET",
            help=f"A set; a gadget of the library, or `{_ALL}` for all; or your own kernel.",
            show_default=False,
        ),
    ],
    profile: Profile = DEFAULT_PROFILE,
    protect: Annotated[
        str, typer.Option(metavar="A,B", show_default="masked", help="A core's countermeasures.")
    ] = "",
    research: Research = False,
    own: Replace = None,
    mapped: Annotated[
        bool,
        typer.Option(
            "--mapped", help="Check a core's LUT netlist even if it must first be synthesised."
        ),
    ] = False,
    part: Annotated[
        str, typer.Option("--part", metavar="PART", help="An AMD part of `kemforge list`.")
    ] = DEFAULT_PART,
    traces: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=_LEAST_TRACES,
            max=_MOST_TRACES,
            help="Also t-test a gadget, with so many traces in each of two sets.",
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Check on the netlist that a masked core keeps its shares apart, or a gadget its secret."""
    from kemforge.probing.catalogue import probed_gadgets, tested_gadgets
    from kemforge.probing.subject import subject_of

    if (family := find_part(part).family) == "ecp5":
        raise InputError("the checks read netlists for AMD's parts, and not for ECP5")
    wanted = name.strip().lower().replace("_", "-")
    probed, tested = (
        [gadget for gadget in each if wanted in (gadget.name, _ALL)]
        for each in (probed_gadgets(), tested_gadgets())
    )
    if probed or tested:
        if protect or own or research or profile != DEFAULT_PROFILE:
            raise InputError(f"{name} is no core: it takes only --part, --traces and --json")
    elif kernel := own_kernel.standing_alone(name, profile, protect=protect, replace=own):
        probed = tested = [subject_of(kernel)]
    elif traces:
        raise InputError("--traces is for gadgets; `kemforge leakage` t-tests a whole core")
    else:
        core = _core_named(name, profile, research, protect, own)
        raise typer.Exit(0 if _check_core(core, family, mapped, json) else 1)
    raise typer.Exit(0 if _check_gadgets(probed, tested, family, traces, json) else 1)


def _core_named(
    name: str, profile: str, research: bool, protect: str, own: list[str] | None
) -> Core:
    from kemforge.core.build import build_core
    from kemforge.core.sets import permitted_set

    core_set = permitted_set(name, research, protect or "masked", own)
    if not core_set.protections.masked:
        raise InputError(f"only a masked core has shares: give --protect masked,{protect}")
    return build_core(core_set, profile)


def _check_core(core: Core, family: str, mapped: bool, json: bool) -> bool:
    from kemforge.cache import NotCachedError, without_filling
    from kemforge.probing.report import structure_tables
    from kemforge.probing.structure import check_core

    try:
        with without_filling(*["yosys"] * (not mapped)):
            netlist, structure = family, check_core(core, family)
    except NotCachedError:
        netlist, structure = "word-level", check_core(core)
    if json:
        heading = {"set": core.set.name, "profile": core.profile, "netlist": netlist}
        print_json(heading | asdict(structure) | {"public": sorted(structure.public)})
        return not structure.faults
    for table in structure_tables(core.title, netlist, structure):
        print_table(table)
    if structure.faults:
        say("The shares are not kept apart.", style="red")
    else:
        say("Shares meet only inside gadgets, and no handshake or port depends on one.")
    return not structure.faults


def _check_gadgets(
    probed: list[Subject], tested: list[Subject], family: str, traces: int | None, json: bool
) -> bool:
    from kemforge.probing import report
    from kemforge.probing.checker import Verdict
    from kemforge.probing.t_tests import t_test_gadget

    outcomes = [(gadget, gadget.probe(family)) for gadget in probed]
    tests = [(gadget, t_test_gadget(gadget, traces)) for gadget in tested] if traces else []
    if json:
        probing = [{"gadget": x.title, "verdict": y.verdict} | asdict(y) for x, y in outcomes]
        t_tests = [{"gadget": x.title, "verdict": y.verdict} | asdict(y) for x, y in tests]
        print_json({"probing": probing, "t_tests": t_tests})
    else:
        for gadget, outcome in outcomes:
            if outcome.findings:
                print_table(report.findings_table(gadget, outcome))
        print_table(report.probing_table(outcomes))
        if tests:
            print_table(report.t_test_table(tests))
    verdicts = [x.verdict for _, x in outcomes] + [x.verdict for _, x in tests]
    return all(verdict == Verdict.SECURE for verdict in verdicts)
