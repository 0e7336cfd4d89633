"""The `grnbench` command. Each module here holds one subcommand, as `command`.

`grnbench --help` imports them all, so each imports its heavy libraries inside its function.
"""

import pkgutil
import sys
import warnings
from importlib import import_module
from typing import Any, NoReturn

import click

from grnbench.core.errors import InputError, Notice


class Commands(click.Group):
    """Loads subcommands on demand, and reports their errors and notices one a line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(m.name for m in pkgutil.iter_modules(__path__) if m.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"{__name__}.{cmd_name}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings(record=True) as caught:
                result = super().invoke(ctx)
        except click.ClickException as error:
            _fail(error.format_message())
        except (InputError, OSError) as error:
            _fail(str(error))
        for warning in caught:
            if warning.category is Notice:
                click.echo(f"notice: {warning.message}", err=True)
        return result


def _fail(message: str) -> NoReturn:
    click.echo(f"error: {message}", err=True)
    sys.exit(2)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="grnbench", prog_name="grnbench")
def main() -> None:
    """Infer gene networks, and benchmark the methods that do."""
