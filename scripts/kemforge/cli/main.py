"""The entry point: the commands, and how a failure becomes a message and an exit code."""

import sys
from importlib import import_module
from typing import Annotated, Any, override

import typer
from typer.core import TyperGroup

from kemforge import progress
from kemforge.cli import output
from kemforge.cli.options import examples
from kemforge.errors import InputError, KemforgeError

# Each command's module in this package, and its function or its own Typer.
_COMMANDS = {
    "list": ("listing", "list_choices"),
    "params": ("params", "params"),
    "build": ("build", "build"),
    "run": ("run", "run"),
    "synth": ("synth", "synth"),
    "bench": ("bench", "bench"),
    "sweep": ("sweep", "sweep"),
    "faults": ("faults", "faults"),
    "leakage": ("leakage", "leakage"),
    "probe": ("probe", "probe"),
    "package": ("package", "package"),
    "vendor": ("vendor", "app"),
}


class _LazyCommands(TyperGroup):
    """Imports only the command that is asked for."""

    def __init__(self, **settings: Any) -> None:
        settings["commands"] = dict.fromkeys(_COMMANDS)  # The names, for help and for hints.
        super().__init__(**settings)

    @override
    def get_command(self, ctx: object, cmd_name: str) -> Any:
        if cmd_name not in _COMMANDS:
            return None
        module_name, member = _COMMANDS[cmd_name]
        module = import_module(f"kemforge.cli.{module_name}")
        command, holder = getattr(module, member), typer.Typer()
        if isinstance(command, typer.Typer):
            holder.add_typer(command, name=cmd_name)
        else:
            holder.command(cmd_name, epilog=getattr(module, "EXAMPLES", None))(command)
        return typer.main.get_group(holder).commands[cmd_name]


app = typer.Typer(
    cls=_LazyCommands,
    help="Generate verified AXI-Stream cores for ML-KEM, FrodoKEM, Saber and your own "
    "lattice parameters from C++.\n\n"
    "Exit codes: 0 done, 1 a check or the build failed, 2 bad input, 3 a tool failed.",
    epilog=examples("build ml-kem-768", "run ml-kem-768 exchange", "bench ml-kem-768"),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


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
