"""The `punchbench` command. A subcommand's module is imported only when it runs, so `--help` is instant."""

import copy
import gc
import inspect
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

COMMANDS = {
    "run": "Play scenarios against a connector and say what became of every punch.",
    "prove": "Show each fix failing when reverted and passing when present.",
    "list": "List the bundled scenarios, fixes and firmware profiles.",
    "check": "Validate scenario files.",
    "schema": "Print the JSON Schema of scenario files.",
    "serve": "Serve terminals and the platform on real sockets, with a console.",
    "explore": "Generate scenarios, and shrink a failure to a file.",
    "probe": "Check a real terminal's firmware and write its profile.",
    "import": "Turn an exported punch log into a scenario.",
    "explain": "List the mistakes that shift punches by a given amount.",
    "shadow": "Compare day rules over a scenario or a platform database.",
    "connector": "Run the reference connector as a daemon.",
    "platform": "Run the platform stub as a daemon.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        gc.disable()  # importing makes many objects and no garbage
        command: click.Command = import_module(f".{cmd_name}_command", __name__).command
        gc.freeze()
        gc.enable()
        command = copy.copy(command)
        command.help = f"{COMMANDS[cmd_name]}\n\n{inspect.cleandoc(command.help or '')}"
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Left to click, each of these would exit with 1, which says that a check failed."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes again as it exits
        except OSError as error:
            click.echo(f"Error: {error}", err=True)
        except KeyboardInterrupt:
            click.echo("Error: interrupted", err=True)
        sys.exit(3)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group("punchbench", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="punchbench")
def main() -> None:
    """Simulators of attendance terminals, and a harness that says what became of every punch.

    It exits with 0 for a pass, 1 for a failed check, 2 for bad usage or a bad file, and 3 when there is no verdict.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the locale lacks must not end a run
