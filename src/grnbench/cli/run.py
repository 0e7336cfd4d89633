"""`grnbench run`."""

import os
import sys
from pathlib import Path

import click


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("study")
@click.option("-c", "--cores", default="all", show_default=True, help="Cores to use.")
@click.option(
    "-d",
    "--directory",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder in which results/ goes.",
)
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that the study's paths start from.",
)
@click.option("--slurm", is_flag=True, help="Submit the jobs to a SLURM cluster.")
@click.argument("snakemake_options", nargs=-1, type=click.UNPROCESSED)
def command(
    study: str,
    cores: str,
    directory: Path,
    data: Path | None,
    slurm: bool,
    snakemake_options: tuple[str, ...],
) -> None:
    """Run a study: a YAML file, or a shipped one such as table1.

    Other options, such as --dry-run, go to Snakemake.
    """
    from grnbench.core.plugins import SNAKEFILE, WORKFLOW, add_drop_in_root
    from grnbench.study.locations import find_study
    from grnbench.study.plan import Plan

    if cores != "all" and not (cores.isdecimal() and int(cores)):
        raise click.BadParameter(f"{cores!r} is not a number of cores", param_hint="--cores")
    add_drop_in_root(Path.cwd())
    add_drop_in_root(directory)
    path, folder = find_study(study), str(data.absolute()) if data else None
    Plan(path, folder)  # so that a mistake is the only line printed, without Snakemake's own
    config = [f"study={path}", *([f"data={folder}"] if folder else [])]
    profiles = WORKFLOW / "profiles"
    arguments = [
        *(sys.executable, "-m", "snakemake", *snakemake_options),
        *("--snakefile", SNAKEFILE, "--workflow-profile", profiles / "default"),
        *(("--profile", profiles / "slurm") if slurm else ()),
        *("--directory", directory, "--cores", cores, "--config", *config),
    ]
    os.execv(sys.executable, list(map(str, arguments)))
