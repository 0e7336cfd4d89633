"""Sizes past which grnbench refuses at once."""

from grnbench.core.errors import InputError

MAX_GENES = 20_000

MAX_EDGES = 200_000
"""The most edges that a generated or simulated network may have."""

MAX_VALUES = 500_000_000
"""The largest simulated table, 4 GB: room for every knockout of the largest network."""


def check_gene_count(genes: int) -> None:
    """Refuse a table or network whose score matrix would pass 3.2 GB."""
    if genes > MAX_GENES:
        raise InputError(f"{genes:,} genes is past the limit of {MAX_GENES:,}")


def check_table_size(name: str, samples: int, genes: int) -> None:
    """Refuse to simulate a table that is too large."""
    if samples * genes > MAX_VALUES:
        raise InputError(
            f"{name}: {samples:,} samples of {genes:,} genes is past the limit of "
            f"{MAX_VALUES:,} values"
        )
