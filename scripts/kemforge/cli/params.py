"""`kemforge params`: what Sage says about a set, and moduli for a new one."""

from pathlib import Path
from typing import Annotated

import typer

from kemforge import progress
from kemforge.cli.options import Json, examples, folder_option
from kemforge.cli.output import print_json, print_table, say
from kemforge.core.sets import find_set
from kemforge.errors import InputError

EXAMPLES = examples(
    "params ml-kem-768",
    "params my-set.toml --out my-set",
    "params --moduli 512 --bits 14",
)
_DEFAULT_KEYS = 4


def params(
    set_name: Annotated[
        str | None,
        typer.Argument(metavar="SET", help="A TOML parameter file, or a set of `kemforge list`."),
    ] = None,
    out: Annotated[
        Path | None, folder_option("Write the header, the facts and test vectors.")
    ] = None,
    keys: Annotated[
        int | None,
        typer.Option(
            min=1, max=100, show_default=str(_DEFAULT_KEYS), help="Key pairs in the test vectors."
        ),
    ] = None,
    moduli: Annotated[
        int | None, typer.Option(metavar="N", help="Instead, suggest NTT primes for this degree.")
    ] = None,
    bits: Annotated[
        int | None,
        typer.Option(min=2, max=30, help="The width of those primes. Without it, the least."),
    ] = None,
    json: Json = False,
) -> None:
    """Check a parameter set with Sage, and estimate its security and its failure rate."""
    if (set_name is None) == (moduli is None):
        raise InputError("give either a set, such as my-set.toml, or --moduli N")
    if (bits and moduli is None) or (keys and not out) or (out and set_name is None):
        raise InputError("--bits goes with --moduli, --out with a set, and --keys with --out")
    if moduli is not None:
        _suggest(moduli, bits, json)
    else:
        _describe(str(set_name), out, keys or _DEFAULT_KEYS, json)


def _suggest(n: int, bits: int | None, json: bool) -> None:
    from kemforge.params.report import moduli_table
    from kemforge.params.sage import ask_sage

    with progress.step("Searching with Sage"):
        found = ask_sage("moduli.suggest", n, bits)
    if json:
        print_json({"n": n, "moduli": found})
    else:
        print_table(moduli_table(n, found))


def _describe(set_name: str, out: Path | None, keys: int, json: bool) -> None:
    from kemforge.params.export import export_set, facts_record
    from kemforge.params.facts import read_facts
    from kemforge.params.report import set_tables
    from kemforge.params.settings import PARAMS

    scheme, *others = find_set(set_name).schemes
    if others:
        raise InputError(f"{set_name} holds several sets; name one, such as {scheme.name}")
    facts = scheme.facts or read_facts(PARAMS, scheme.name)
    written = []
    if out:
        with progress.step("Making test vectors with Sage"):
            written = export_set(facts, out, keys)
    if json:
        print_json(facts_record(facts) | {"written": written})
        return
    for table in set_tables(facts):
        print_table(table)
    for path in written:
        say(f"wrote {path}")
