"""`grnbench infer`."""

from typing import Any

import click

from grnbench.cli import refuse_overwrite


@click.command("infer")
@click.argument("tables", metavar="TABLE...", nargs=-1, required=True)
@click.option("-m", "--method", required=True, help="NAME or NAME:key=value; see `methods`.")
@click.option("-e", "--estimator", help="NAME or NAME:key=value.  [default: the method's own]")
@click.option("-o", "--output", metavar="FILE", default="-", help="[default: standard output]")
@click.option(
    "--genes-in",
    type=click.Choice(["rows", "columns"], case_sensitive=False),
    help="Needed only where the table does not tell.",
)
@click.option("--pseudotime", metavar="FILE", help="A row for each cell, a column for each branch.")
@click.option("--regulators", metavar="FILE", help="The only genes that may regulate, one a line.")
@click.option(
    "--perturbed", type=click.Choice(["in-order"]), help="Sample k has gene k knocked out or down."
)
@click.option("--signs", is_flag=True, help="Add the column `sign`.")
@click.option("--permutations", type=int, help="Add `p_value` and `q_value`, from so many runs.")
@click.option("--fdr", type=float, help="Keep the edges within this false discovery rate.")
@click.option("--seed", type=int, default=0, show_default=True, help="Seeds every random draw.")
@click.option("--threads", type=click.IntRange(min=1), help="[default: one a core]")
def command(tables: tuple[str, ...], output: str, **options: Any) -> None:
    """Rank every ordered pair of genes in an expression table.

    Several tables are joined by gene name, as further series and samples.
    """
    from grnbench.api import infer_edges
    from grnbench.formats.files import require_table_name
    from grnbench.formats.tables import write_table

    refuse_overwrite(output, *tables, options["pseudotime"], options["regulators"])
    require_table_name(output)
    write_table(infer_edges(tables, **options), output)
