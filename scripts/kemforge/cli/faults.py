"""`kemforge faults`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kemforge.cli import own_kernel
from kemforge.cli.options import (
    PROFILE_OPTION,
    Json,
    Protect,
    Rank,
    Replace,
    Research,
    SetOrKernel,
    examples,
)
from kemforge.cli.output import print_json, print_table, say
from kemforge.core.profiles import DEFAULT_PROFILE
from kemforge.core.sets import permitted_set
from kemforge.errors import InputError, KemforgeError
from kemforge.tables import Table, figure

if TYPE_CHECKING:
    from kemforge.faults.campaign import Results
    from kemforge.faults.subjects import Subject

EXAMPLES = examples(
    "faults mlwe-768 --kernel --protect crt --count 10000",
    "faults ml-kem-512 --protect crt --list",
    "faults ml-kem-512 --protect crt --operation reject --task collector --kind flip,skip",
    "faults mlwe-768 --kernel --protect crt --replay 0:skip:decryptor.first.router@600",
)
_SHOWN_EXAMPLES = 3


def faults(
    set_name: SetOrKernel,
    profile: Annotated[str | None, PROFILE_OPTION] = None,
    research: Research = False,
    protect: Protect = "",
    replace: Replace = None,
    rank: Rank = None,
    kernel: Annotated[
        bool, typer.Option("--kernel", help="Strike the decrypt-only kernel, which is far quicker.")
    ] = False,
    operation: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            show_default="decaps, or else decrypt",
            help="keygen, encaps, decaps, encrypt, decrypt; or reject, of a damaged ciphertext.",
        ),
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Strike only these tasks, FIFOs or registers of --list."),
    ] = None,
    kind: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", show_default="all", help="flip, random, zero, stale, skip."),
    ] = None,
    count: Annotated[
        int | None, typer.Option(min=1, max=10**8, show_default="1000", help="Random faults.")
    ] = None,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Every register of --task, whenever its task works.")
    ] = False,
    lasting: Annotated[
        int, typer.Option(min=1, max=100_000, help="The cycles for which each fault holds.")
    ] = 1,
    seed: Annotated[int, typer.Option(min=0, help="Of the inputs and of the faults.")] = 0,
    replay: Annotated[
        str | None,
        typer.Option(metavar="FAULT", help="Run this one fault of a campaign with the same seed."),
    ] = None,
    list_sites: Annotated[
        bool, typer.Option("--list", help="Show the tasks, or with --task their registers.")
    ] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if any fault is silently wrong.")
    ] = False,
    json: Json = False,
) -> None:
    """Inject faults into the RTL, and count the harmless, detected, hung and silently wrong."""
    from kemforge.faults.campaign import Plan, run_campaign
    from kemforge.faults.fault import Effect, find_effect

    tasks = _items(task)
    effects = tuple(dict.fromkeys(map(find_effect, _items(kind)))) or tuple(Effect)
    if sweep and (count or not tasks):
        raise InputError("--sweep needs --task, and takes no --count")
    if replay is not None and (tasks or kind or count or sweep or list_sites or lasting > 1):
        raise InputError("--replay takes all but the design and --seed from the fault's name")
    if kernel and (profile or operation or rank or replace):
        raise InputError("--profile, --operation, --rank and --replace do not go with --kernel")
    subject = _subject(set_name, profile, research, protect, replace, rank, kernel, operation)
    if list_sites:
        return _list(subject, tasks, json)
    if replay is not None:
        wrong = _replay(subject, seed, replay, json)
    else:
        plan = Plan(count or Plan.count, seed, tasks, effects, lasting, sweep)
        results = run_campaign(subject, plan)
        if not results.tallies:
            raise InputError(f"no register of {', '.join(tasks)} changes in this operation")
        if json:
            print_json({"seed": seed} | results.record())
        else:
            _print_results(results)
        wrong = results.total.of_class("wrong") > 0
    if strict and wrong:
        raise typer.Exit(KemforgeError.exit_code)
    return None


def _items(options: list[str] | None) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, ",".join(options or []).split(","))))


def _subject(
    set_name: str,
    profile: str | None,
    research: bool,
    protect: str,
    replace: list[str] | None,
    rank: int | None,
    kernel: bool,
    operation_name: str | None,
) -> Subject:
    from kemforge.core.build import build_core
    from kemforge.core.protocol import require_operation
    from kemforge.faults.subjects import CoreSubject, KernelSubject, Operation
    from kemforge.kernels.faults import OwnKernelSubject
    from kemforge.protect.kernel import build_kernel

    for_cores = {"protect": protect, "replace": replace, "rank": rank, "kernel": kernel}
    if own := own_kernel.standing_alone(set_name, profile, **for_cores, operation=operation_name):
        return OwnKernelSubject(own)
    core_set = permitted_set(set_name, research, protect, replace)
    schemes = core_set.with_rank(rank)
    if len(schemes) > 1:
        raise InputError(f"{core_set.name} has several sets: name one, or give --rank")
    scheme = schemes[0]
    if kernel:
        facts = scheme.facts
        if not facts or facts.family != "module" or facts.parameters["transform"] != "ntt":
            raise InputError("--kernel is for the RLWE and MLWE sets that have an NTT")
        return KernelSubject(build_kernel(core_set.protections, facts))
    name = operation_name or ("decaps" if scheme.kem else "decrypt")
    if name.upper() not in Operation.__members__:
        raise InputError(f"--operation is one of {', '.join(Operation)}, not {name!r}")
    operation = Operation[name.upper()]
    require_operation(scheme, operation.op)
    return CoreSubject(build_core(core_set, profile or DEFAULT_PROFILE), scheme, operation)


def _list(subject: Subject, tasks: tuple[str, ...], json: bool) -> None:
    from collections import Counter

    from kemforge.faults.campaign import sites_of

    bits: Counter[str] = Counter()
    for site in sites_of(subject.model, tasks):
        bits[str(site) if tasks else site.task] += site.bits
    if json:
        return print_json({"subject": subject.title, "bits": bits})
    rows = [[name, figure(count)] for name, count in sorted(bits.items())]
    return print_table(Table(subject.title, ["Site" if tasks else "Task", ">Bits"], rows))


def _replay(subject: Subject, seed: int, name: str, json: bool) -> bool:
    """Whether the fault is silently wrong."""
    from kemforge.faults.fault import Fault
    from kemforge.faults.rig import Rig

    fault = Fault.parse(name, subject.model)
    rig = Rig(subject, seed, fault.input)
    outcome = rig.run(fault, shortcuts=False)
    if json:
        cycles = {"cycles": rig.cycles, "judged_in_cycle": rig.machine.cycle}
        print_json({"fault": str(fault), "class": outcome.counts_as, "outcome": outcome, **cycles})
    else:
        detail = "" if outcome == outcome.counts_as else f" ({outcome})"
        say(f"{fault}: {outcome.counts_as}{detail}", style="bold")
        say(f"Judged in cycle {rig.machine.cycle:,}. Unharmed, the operation takes {rig.cycles:,}.")
    return outcome.counts_as == "wrong"


def _print_results(results: Results) -> None:
    from kemforge.faults.outcomes import Outcome
    from kemforge.faults.tables import kind_table, task_table

    print_table(task_table(results))
    print_table(kind_table(results))
    for outcome in (Outcome.ACCEPTED, Outcome.WRONG, Outcome.HUNG):
        for name in results.examples[outcome][:_SHOWN_EXAMPLES]:
            say(f"{outcome:<8} --replay '{name}'")
