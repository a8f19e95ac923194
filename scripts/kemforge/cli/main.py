"""The entry point: the commands, and how a failure becomes a message and an exit code."""

import sys
from typing import Annotated

import typer

from kemforge import progress
from kemforge.cli import (
    bench,
    build,
    faults,
    leakage,
    listing,
    output,
    package,
    params,
    probe,
    run,
    sweep,
    synth,
    vendor,
)
from kemforge.cli.options import examples
from kemforge.errors import InputError, KemforgeError

app = typer.Typer(
    help="Generate verified AXI-Stream cores for ML-KEM, FrodoKEM, Saber and your own "
    "lattice parameters from C++.\n\n"
    "Exit codes: 0 done, 1 a check or the build failed, 2 bad input, 3 a tool failed.",
    epilog=examples("build ml-kem-768", "run ml-kem-768 exchange", "bench ml-kem-768"),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("list")(listing.list_choices)
app.command(epilog=params.EXAMPLES)(params.params)
app.command(epilog=build.EXAMPLES)(build.build)
app.command(epilog=run.EXAMPLES)(run.run)
app.command(epilog=synth.EXAMPLES)(synth.synth)
app.command(epilog=bench.EXAMPLES)(bench.bench)
app.command(epilog=sweep.EXAMPLES)(sweep.sweep)
app.command(epilog=faults.EXAMPLES)(faults.faults)
app.command(epilog=leakage.EXAMPLES)(leakage.leakage)
app.command(epilog=probe.EXAMPLES)(probe.probe)
app.command(epilog=package.EXAMPLES)(package.package)
app.add_typer(vendor.app, name="vendor")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"kemforge {version('kemforge')}")
        raise typer.Exit


@app.callback()
def _common(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    progress.show_steps_with(output.show_step)


def main() -> None:
    try:
        app(prog_name="kemforge")
    except KemforgeError as error:
        _fail(error)
    except OSError as error:
        _fail(InputError(f"{error.filename}: {error.strerror}" if error.filename else str(error)))


def _fail(error: KemforgeError) -> None:
    output.err.print(f"error: {error}", style="red", soft_wrap=True)
    if "--json" in sys.argv:
        output.print_json({"error": str(error), "exit_code": error.exit_code})
    sys.exit(error.exit_code)
