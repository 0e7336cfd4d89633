"""`grnbench init`."""

from pathlib import Path

import click


@click.command()
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
def command(directory: Path) -> None:
    """Start a project of your own: a study and a sample method."""
    import shlex
    import shutil

    from grnbench.core.errors import InputError
    from grnbench.core.plugins import WORKFLOW

    template = WORKFLOW / "workflow/template"
    names = ["study.yaml", "methods/lagged-correlation.py"]
    for name in names:
        if (directory / name).exists():
            raise InputError(f"{directory / name} already exists")
    (directory / "methods").mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.copyfile(template / name, directory / name)
    click.echo(f"cd {shlex.quote(str(directory))} && grnbench run study.yaml")
