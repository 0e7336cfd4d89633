"""Sizes past which grnbench refuses at once."""

from grnbench.core.errors import InputError

MAX_GENES = 20_000


def check_gene_count(genes: int) -> None:
    """Refuse a table or network whose score matrix would pass 3.2 GB."""
    if genes > MAX_GENES:
        raise InputError(f"{genes:,} genes is past the limit of {MAX_GENES:,}")
